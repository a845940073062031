//! Adds the MCP server to agents' settings, and takes it out again.
//!
//! Installing only ever inserts text, in a form that tells uninstalling how much was inserted. So
//! the round trip restores every byte, and nothing has to be remembered in between.

mod agent;
mod agents_md;
mod block;
mod file;
mod json;
mod toml;

use std::path::Path;

use anyhow::{Context, ensure};
use serde_json::Value;

pub(crate) use self::agent::Agent;
use self::agent::{Scope, Syntax};
use self::file::Change;
use crate::args::InstallArgs;
use crate::terminal;

/// The name of the server in every agent's settings.
const NAME: &str = "codegraph";

#[derive(Clone, Copy)]
pub(crate) enum Action {
    Install,
    Uninstall,
}

pub(crate) fn run(action: Action, args: &InstallArgs, root: &Path) -> anyhow::Result<()> {
    ensure!(root.is_dir(), "{root:?} is not a folder");
    let scope = if args.user { Scope::User } else { Scope::Project(root) };
    // Everything is planned first, so that one file that is refused leaves all as they were.
    let mut changes = Vec::new();
    for &agent in &args.agents {
        changes.push(plan(action, agent, scope)?);
    }
    if args.agents_md {
        changes.push(Change::plan(root, root.join("AGENTS.md"), |text| match action {
            Action::Install => agents_md::add(text).map(Some),
            Action::Uninstall => text.map_or(Ok(None), agents_md::remove),
        })?);
    }
    if args.print {
        return Ok(terminal::print(&changes.iter().map(Change::diff).collect::<String>())?);
    }
    for change in &changes {
        change.write().with_context(|| format!("cannot write {:?}", change.path))?;
    }
    Ok(terminal::print(&changes.iter().map(Change::summary).collect::<String>())?)
}

fn plan(action: Action, agent: Agent, scope: Scope<'_>) -> anyhow::Result<Change> {
    let entry = agent.entry(scope)?;
    Change::plan(&scope.folder()?, agent.settings_file(scope)?, |text| {
        match (action, agent.syntax(), text) {
            (Action::Install, Syntax::Json(key), _) => json::add(text, key, &entry).map(Some),
            (Action::Install, Syntax::Toml(key), _) => toml::add(text, key, &entry).map(Some),
            (Action::Uninstall, Syntax::Json(key), Some(text)) => json::remove(text, key),
            (Action::Uninstall, Syntax::Toml(key), Some(text)) => toml::remove(text, key),
            (Action::Uninstall, _, None) => Ok(None),
        }
    })
}

/// Accepts an entry that the user has added fields to, but never overwrites one that differs.
fn ensure_same_entry(
    wanted: &Value,
    has_field: impl Fn(&str, &Value) -> bool,
) -> anyhow::Result<()> {
    ensure!(
        wanted.as_object().into_iter().flatten().all(|(key, value)| has_field(key, value)),
        "it has a different `{NAME}` entry, which `codegraph uninstall` would remove"
    );
    Ok(())
}

/// The line ending that `text` uses.
fn newline_of(text: &str) -> &'static str {
    if text.contains("\r\n") { "\r\n" } else { "\n" }
}
