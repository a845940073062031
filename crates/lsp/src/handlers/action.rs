//! "Explore this symbol": a code action whose command opens the answer as a document, so that an
//! editor needs no plugin.

use std::path::PathBuf;
use std::{fs, io};

use lsp_server::ErrorCode;
use lsp_types::{
    CodeAction, CodeActionKind, CodeActionOrCommand, CodeActionParams, Command,
    ExecuteCommandParams, TextDocumentPositionParams,
};
use serde_json::json;
use tempfile::TempDir;

use super::explore::{ExploreParams, explore};
use super::{Reply, parse};
use crate::failure::Failure;
use crate::world::World;

/// A source action is offered on request, and puts no light bulb on every line.
pub(crate) const KIND: &str = "source.codegraph.explore";
/// Its one argument is the params of `codegraph/explore`.
pub(crate) const COMMAND: &str = "codegraph.showAnswer";
const TITLE: &str = "Explore this symbol";
/// Enough to tell tabs apart.
const MAX_NAME_CHARS: usize = 40;

pub(super) fn code_actions(
    world: &World,
    CodeActionParams { text_document, range, context, .. }: CodeActionParams,
) -> Result<Vec<CodeActionOrCommand>, ide::Error> {
    let includes_ours = |kind: &CodeActionKind| {
        KIND.strip_prefix(kind.as_str()).is_some_and(|rest| !rest.starts_with(char::is_alphabetic))
    };
    if context.only.is_some_and(|kinds| !kinds.iter().any(includes_ours)) {
        return Ok(Vec::new());
    }
    let at = TextDocumentPositionParams::new(text_document, range.start);
    let symbol = world.ask_at(&at, |scope, path, offset| scope.snapshot.symbol_at(path, offset))?;
    let Some(symbol) = symbol.flatten() else { return Ok(Vec::new()) };

    let query = query_for(&symbol);
    let argument = json!({ "query": query, "uri": at.text_document.uri });
    let command = Command::new(TITLE.into(), COMMAND.into(), Some(vec![argument]));
    if !world.settings.takes_action_literals {
        return Ok(vec![command.into()]);
    }
    let (title, kind) = (TITLE.into(), Some(KIND.into()));
    Ok(vec![CodeAction { title, kind, command: Some(command), ..CodeAction::default() }.into()])
}

/// The location picks this symbol out of all that share its name.
fn query_for(symbol: &ide::Symbol) -> String {
    let ide::Location { path, line, .. } = &symbol.location;
    let is_plain = path.chars().all(|c| c.is_ascii_alphanumeric() || "/._-".contains(c));
    let quote = if is_plain {
        ""
    } else if path.contains('"') {
        "'"
    } else {
        "\""
    };
    format!("{} {quote}{path}:{line}{quote}", symbol.qualified_name())
}

pub(super) fn execute(world: &World, params: ExecuteCommandParams) -> Result<Reply, Failure> {
    if params.command != COMMAND {
        let reason = format!("unknown command: {}", params.command);
        return Err(Failure::new(ErrorCode::InvalidParams, reason));
    }
    let params: ExploreParams = parse(params.arguments.into_iter().next().unwrap_or_default())?;
    let title = params.query.split_whitespace().next().unwrap_or_default().to_owned();
    Ok(Reply::Document { title, markdown: explore(world, params)?.markdown })
}

/// Answers as files, in a private temporary folder that is removed when this is dropped.
#[derive(Default)]
pub(crate) struct AnswerFiles {
    folder: Option<TempDir>,
    written: usize,
}

impl AnswerFiles {
    /// Each answer gets a new file, since an editor would go on showing what it had of an old one.
    pub(crate) fn write(&mut self, title: &str, markdown: &str) -> io::Result<PathBuf> {
        // Systems clean their temporary folder while an editor stays open.
        let folder = match self.folder.take().filter(|folder| folder.path().is_dir()) {
            Some(folder) => folder,
            None => private_folder()?,
        };
        self.written += 1;
        let safe = |c: char| if c.is_alphanumeric() || c == '.' { c } else { '_' };
        let name: String = title.chars().map(safe).take(MAX_NAME_CHARS).collect();
        let path = self.folder.insert(folder).path().join(format!("{name}-{}.md", self.written));
        fs::write(&path, markdown)?;
        Ok(path)
    }
}

fn private_folder() -> io::Result<TempDir> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    builder.prefix("codegraph-answers-").tempdir()
}
