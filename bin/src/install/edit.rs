//! The things that `install` can put in a file, and which of them each request means.

use std::path::PathBuf;

use anyhow::ensure;
use serde_json::{Value, json};

use super::agent::{Agent, Scope, Syntax};
use super::json::{Entry, Slot};
use super::{NAME, agents_md, json, toml};

/// Claude Code's rules for the server's tools, and for the command that the skill teaches first.
const PERMISSIONS: [&str; 2] = ["mcp__codegraph", "Bash(codegraph explore:*)"];

const SKILL_HEADER: &str = "\
---
name: codegraph
description: Find how code works, where something is used, or what a change may break. Use it before grep or reading files.
---
";

pub(super) struct Edit {
    pub(super) path: PathBuf,
    pub(super) content: Content,
}

pub(super) enum Content {
    Json(Entry),
    Toml(&'static str, Value),
    /// Marked lines among the user's own.
    Lesson,
    /// A file of its own.
    Skill,
}

/// What makes an agent reach for the server.
#[derive(Clone, Copy)]
pub(super) enum Extra {
    Allow,
    Skill,
    Hook,
}

impl Extra {
    pub(super) const ALL: [Extra; 3] = [Extra::Allow, Extra::Skill, Extra::Hook];

    pub(super) fn flag(self) -> &'static str {
        match self {
            Extra::Allow => "--allow",
            Extra::Skill => "--skill",
            Extra::Hook => "--hook",
        }
    }

    /// None if the agent has no such thing.
    pub(super) fn edits(self, agent: Agent, scope: Scope<'_>) -> anyhow::Result<Vec<Edit>> {
        match self {
            Extra::Allow => permissions(agent, scope),
            Extra::Skill => {
                let path =
                    agent.skills_folder(scope)?.map(|it| it.join("skills/codegraph/SKILL.md"));
                Ok(Vec::from_iter(path.map(|path| Edit { path, content: Content::Skill })))
            }
            Extra::Hook => hooks(agent, scope),
        }
    }
}

pub(super) fn server(agent: Agent, scope: Scope<'_>) -> anyhow::Result<Edit> {
    let (path, value) = (agent.settings_file(scope)?, agent.entry(scope)?);
    Ok(match agent.syntax() {
        Syntax::Json(key) => in_json(path, &[key, NAME], Slot::Member, value),
        Syntax::Toml(key) => Edit { path, content: Content::Toml(key, value) },
    })
}

fn permissions(agent: Agent, scope: Scope<'_>) -> anyhow::Result<Vec<Edit>> {
    let servers = agent.settings_file(scope)?;
    Ok(match agent {
        Agent::Claude => {
            let settings = agent.folder(scope)?.join("settings.json");
            let rule = |rule: &str| {
                in_json(settings.clone(), &["permissions", "allow"], Slot::Element, rule.into())
            };
            PERMISSIONS.map(rule).into()
        }
        Agent::Gemini => {
            vec![in_json(servers, &["mcpServers", NAME, "trust"], Slot::Member, true.into())]
        }
        Agent::Cline | Agent::Kiro => {
            let keys = ["mcpServers", NAME, "autoApprove"];
            vec![in_json(servers, &keys, Slot::Element, "codegraph_explore".into())]
        }
        _ => Vec::new(),
    })
}

fn hooks(agent: Agent, scope: Scope<'_>) -> anyhow::Result<Vec<Edit>> {
    let Some((file, events)) = agent.hooks() else { return Ok(Vec::new()) };
    let (path, command) = (agent.folder(scope)?.join(file), scope.command()?);
    // A shell runs it.
    let command =
        if command == NAME { command } else { format!("'{}'", command.replace('\'', r"'\''")) };
    let hook = |&event: &&'static str| {
        let hooks = json!({ "hooks": [{ "type": "command", "command": format!("{command} hook {event}") }] });
        in_json(path.clone(), &["hooks", event], Slot::Element, hooks)
    };
    Ok(events.iter().map(hook).collect())
}

fn in_json(path: PathBuf, keys: &[&'static str], slot: Slot, value: Value) -> Edit {
    Edit { path, content: Content::Json(Entry { keys: keys.to_vec(), slot, value }) }
}

impl Content {
    pub(super) fn add(&self, text: Option<&str>) -> anyhow::Result<String> {
        match self {
            Content::Json(entry) => json::add(text, entry),
            Content::Toml(key, entry) => toml::add(text, key, entry),
            Content::Lesson => agents_md::add(text),
            Content::Skill => {
                ensure!(text.is_none_or(is_our_skill), "it holds another skill");
                let newest = format!("{SKILL_HEADER}\n{}", agents_md::add(None)?);
                text.map_or(Ok(newest), |text| agents_md::add(Some(text)))
            }
        }
    }

    /// Returns `None` if the file was made for this.
    pub(super) fn remove(&self, text: &str) -> anyhow::Result<Option<String>> {
        match self {
            _ if !text.contains(NAME) => Ok(Some(text.into())),
            Content::Json(entry) => json::remove(text, entry),
            Content::Toml(key, _) => toml::remove(text, key),
            Content::Lesson => agents_md::remove(text),
            Content::Skill => Ok(agents_md::remove(text)?.filter(|rest| rest != SKILL_HEADER)),
        }
    }
}

fn is_our_skill(text: &str) -> bool {
    text.contains(agents_md::START)
}
