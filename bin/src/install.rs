//! Adds the MCP server to agents' settings, and takes it out again.
//!
//! Installing only ever inserts text, in a form that tells uninstalling how much was inserted. So
//! the round trip restores every byte, and nothing has to be remembered in between.

mod agent;
mod agents_md;
mod block;
mod edit;
mod file;
mod json;
mod toml;

use std::fs;
use std::path::Path;

use anyhow::{Context, ensure};
use serde_json::Value;

use self::agent::Syntax;
pub(crate) use self::agent::{Agent, Scope};
pub(crate) use self::agents_md::LESSON;
use self::edit::{Content, Edit, Extra};
use self::file::Change;
use crate::args::InstallArgs;
use crate::terminal;

/// The name of the server in every agent's settings.
pub(crate) const NAME: &str = "codegraph";

#[derive(Clone, Copy)]
pub(crate) enum Action {
    Install,
    Uninstall,
}

pub(crate) fn run(action: Action, args: &InstallArgs, root: &Path) -> anyhow::Result<()> {
    ensure!(root.is_dir(), "{root:?} is not a folder");
    let scope = if args.user { Scope::User } else { Scope::Project(root) };
    // Everything is planned first, so that one file that is refused leaves all as they were.
    let mut edits = Vec::new();
    for &agent in &args.agents {
        edits.extend(edits_for(action, agent, scope, args)?);
    }
    let mut changes = plan(action, &scope.folder()?, &edits)?;
    if args.agents_md {
        changes.extend(plan(
            action,
            root,
            &[Edit { path: root.join("AGENTS.md"), content: Content::Lesson }],
        )?);
    }
    if args.print {
        return Ok(terminal::print(&changes.iter().map(Change::diff).collect::<String>())?);
    }
    for change in &changes {
        change.write().with_context(|| format!("cannot write {:?}", change.path))?;
    }
    Ok(terminal::print(&changes.iter().map(Change::summary).collect::<String>())?)
}

/// Uninstalling takes out the extras whether or not it is told of them.
fn edits_for(
    action: Action,
    agent: Agent,
    scope: Scope<'_>,
    args: &InstallArgs,
) -> anyhow::Result<Vec<Edit>> {
    let mut edits = vec![edit::server(agent, scope)?];
    for (extra, is_asked) in Extra::ALL.into_iter().zip([args.allow, args.skill, args.hook]) {
        let mut more = extra.edits(agent, scope)?;
        match action {
            Action::Install if !is_asked => continue,
            Action::Install if more.is_empty() => {
                terminal::remark(&format!("{} has no setting for {}", agent.name(), extra.flag()));
            }
            Action::Install => {}
            Action::Uninstall => {
                more.retain(|edit| fs::read_to_string(&edit.path).is_ok_and(|it| it.contains(NAME)))
            }
        }
        edits.extend(more);
    }
    Ok(edits)
}

/// One change for each file.
fn plan(action: Action, base: &Path, edits: &[Edit]) -> anyhow::Result<Vec<Change>> {
    let mut changes: Vec<Change> = Vec::new();
    for Edit { path, .. } in edits {
        if changes.iter().any(|change| change.path == *path) {
            continue;
        }
        let contents: Vec<_> =
            edits.iter().filter(|it| it.path == *path).map(|it| &it.content).collect();
        changes.push(Change::plan(base, path.clone(), |text| match action {
            Action::Install => {
                let add = |text: Option<String>, content: &&Content| {
                    content.add(text.as_deref()).map(Some)
                };
                contents.iter().try_fold(text.map(str::to_owned), add)
            }
            Action::Uninstall => without(text, &contents),
        })?);
    }
    Ok(changes)
}

/// Only the reverse of the order in which they came leaves nothing behind, so each order is tried.
fn without(text: Option<&str>, contents: &[&Content]) -> anyhow::Result<Option<String>> {
    let Some(text) = text else { return Ok(None) };
    let mut outcomes = Vec::new();
    for (index, first) in contents.iter().enumerate() {
        let removed = first.remove(text)?;
        if removed.as_deref() != Some(text) {
            let others = [&contents[..index], &contents[index + 1..]].concat();
            outcomes.push(without(removed.as_deref(), &others)?);
        }
    }
    let shortest = outcomes.into_iter().min_by_key(|outcome| outcome.as_ref().map(String::len));
    Ok(shortest.unwrap_or(Some(text.into())))
}

/// The server's entry in an agent's settings; null if it has none.
pub(crate) fn entry_in(agent: Agent, settings: &Path) -> anyhow::Result<Value> {
    if !settings.is_file() {
        return Ok(Value::Null);
    }
    let text = fs::read_to_string(settings)?;
    let text = text.trim_start_matches('\u{feff}');
    match agent.syntax() {
        Syntax::Json(key) => Ok(json::read(text)?[key][NAME].clone()),
        Syntax::Toml(key) => toml::read(text, key),
    }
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
