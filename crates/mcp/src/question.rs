//! The one table of questions.
//!
//! A variant is a command (through clap), an MCP tool (whose description and schema are read from
//! that command) and a message to another process (through serde). So its doc comments are what
//! both people and models read.

mod context;
mod explore;
pub(crate) mod export;
mod json;

use ide::Error;
use serde::{Deserialize, Serialize};

pub(crate) use self::context::Context;
pub(crate) use self::explore::Word;
use crate::Reply;

/// The help heading of the arguments that a tool does not offer.
pub(crate) const COMMAND_LINE_ONLY: &str = "Command line only";

/// Something to ask about a project.
#[derive(clap::Subcommand, Serialize, Deserialize)]
#[serde(tag = "name", content = "arguments", rename_all = "camelCase")]
pub enum Question {
    /// Print every definition and call, as one JSON object a line
    Export,
}

impl Question {
    /// Whether the answer is for a program to read, even when JSON was not asked for.
    pub fn is_answered_with_data(&self) -> bool {
        match self {
            Question::Export => true,
            _ => false,
        }
    }

    /// The arguments that are paths: absolute, or relative to the project's root.
    pub fn paths_mut(&mut self) -> &mut [String] {
        match self {
            _ => &mut [],
        }
    }

    pub(crate) fn answer(&self, context: &Context<'_>) -> Result<Reply, Error> {
        match self {
            Question::Export => export::answer(context),
        }
    }
}

/// A field's name as it is spelled in JSON.
pub(crate) fn camel_case(field: &str) -> String {
    let mut words = field.split('_');
    let mut name = words.next().unwrap_or_default().to_owned();
    for mut letters in words.map(str::chars) {
        name.extend(letters.next().map(|first| first.to_ascii_uppercase()));
        name.extend(letters);
    }
    name
}
