//! Where each agent keeps its MCP servers, skills and hooks, and how it wants them described.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use clap::ValueEnum;
use etcetera::BaseStrategy;
use etcetera::base_strategy::{Xdg, choose_base_strategy, choose_native_strategy};
use serde_json::{Value, json};

use super::NAME;
use crate::program;

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Agent {
    #[value(alias = "claude-code")]
    Claude,
    Cline,
    Codex,
    #[value(alias = "copilot-cli")]
    Copilot,
    Cursor,
    #[value(alias = "gemini-cli")]
    Gemini,
    #[value(alias = "jetbrains")]
    Junie,
    Kiro,
    Opencode,
    #[value(alias = "vs-code")]
    Vscode,
    Windsurf,
    Zed,
}

#[derive(Clone, Copy)]
pub(crate) enum Scope<'a> {
    Project(&'a Path),
    User,
}

/// The format of a settings file, and the key under which it lists servers.
pub(super) enum Syntax {
    Json(&'static str),
    Toml(&'static str),
}

impl Agent {
    pub(crate) fn name(self) -> String {
        self.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
    }

    pub(super) fn syntax(self) -> Syntax {
        match self {
            Agent::Codex => Syntax::Toml("mcp_servers"),
            Agent::Opencode => Syntax::Json("mcp"),
            Agent::Vscode => Syntax::Json("servers"),
            Agent::Zed => Syntax::Json("context_servers"),
            _ => Syntax::Json("mcpServers"),
        }
    }

    /// The agent's own folder, in a project or for the user.
    pub(crate) fn folder(self, scope: Scope<'_>) -> anyhow::Result<PathBuf> {
        let base = scope.folder()?;
        Ok(match (self, scope) {
            (Agent::Claude, Scope::User) if let Some(folder) = variable("CLAUDE_CONFIG_DIR") => {
                folder
            }
            (Agent::Codex, Scope::User) if let Some(folder) = variable("CODEX_HOME") => folder,
            (Agent::Copilot, Scope::User) if let Some(folder) = variable("COPILOT_HOME") => folder,
            (Agent::Copilot, Scope::Project(_)) => base.join(".github"),
            (Agent::Gemini, Scope::User) if let Some(home) = variable("GEMINI_CLI_HOME") => {
                home.join(".gemini")
            }
            (Agent::Opencode, Scope::User) => Xdg::new()?.config_dir().join("opencode"),
            (Agent::Vscode, Scope::User) if cfg!(target_os = "macos") => {
                choose_native_strategy()?.data_dir().join("Code/User")
            }
            (Agent::Vscode, Scope::User) => {
                choose_native_strategy()?.config_dir().join("Code/User")
            }
            (Agent::Windsurf, Scope::User) => base.join(".codeium/windsurf"),
            (Agent::Zed, Scope::User) => choose_base_strategy()?.config_dir().join("zed"),
            _ => base.join(format!(".{}", self.name())),
        })
    }

    pub(crate) fn settings_file(self, scope: Scope<'_>) -> anyhow::Result<PathBuf> {
        let (base, own) = (scope.folder()?, self.folder(scope)?);
        Ok(match (self, scope) {
            (Agent::Cline | Agent::Windsurf, Scope::Project(_)) => {
                bail!("{} has no servers for one project: add --user", self.name())
            }
            (Agent::Claude, Scope::Project(_)) => base.join(".mcp.json"),
            (Agent::Claude, Scope::User) => {
                variable("CLAUDE_CONFIG_DIR").unwrap_or(base).join(".claude.json")
            }
            (Agent::Cline, _) => variable("CLINE_MCP_SETTINGS_PATH")
                .unwrap_or(own.join("data/settings/cline_mcp_settings.json")),
            (Agent::Codex, _) => own.join("config.toml"),
            (Agent::Copilot, Scope::User) => own.join("mcp-config.json"),
            (Agent::Copilot | Agent::Cursor | Agent::Vscode, _) => own.join("mcp.json"),
            (Agent::Gemini | Agent::Zed, _) => own.join("settings.json"),
            (Agent::Junie, _) => own.join("mcp/mcp.json"),
            (Agent::Kiro, _) => own.join("settings/mcp.json"),
            (Agent::Opencode, Scope::Project(_)) => opencode_file(&base),
            (Agent::Opencode, Scope::User) => opencode_file(&own),
            (Agent::Windsurf, _) => own.join("mcp_config.json"),
        })
    }

    pub(super) fn entry(self, scope: Scope<'_>) -> anyhow::Result<Value> {
        let command = scope.command()?;
        let args = match (self, scope) {
            // These may start a server outside the project, but they expand this variable.
            (Agent::Cursor, _) | (Agent::Vscode, Scope::Project(_)) => {
                json!(["mcp", "--path", "${workspaceFolder}"])
            }
            _ => json!(["mcp"]),
        };
        Ok(match self {
            Agent::Copilot => {
                json!({ "type": "stdio", "command": command, "args": args, "tools": ["*"] })
            }
            Agent::Opencode => json!({ "type": "local", "command": [command, "mcp"] }),
            Agent::Vscode => json!({ "type": "stdio", "command": command, "args": args }),
            _ => json!({ "command": command, "args": args }),
        })
    }

    /// The folder that holds its `skills`; `None` if it has no skills.
    pub(super) fn skills_folder(self, scope: Scope<'_>) -> anyhow::Result<Option<PathBuf>> {
        Ok(match self {
            Agent::Zed => None,
            Agent::Codex => Some(scope.folder()?.join(".agents")),
            Agent::Vscode => Some(Agent::Copilot.folder(scope)?),
            _ => Some(self.folder(scope)?),
        })
    }

    /// The file of its hooks within its folder, and the events on which a hook can add context.
    pub(super) fn hooks(self) -> Option<(&'static str, &'static [&'static str])> {
        match self {
            Agent::Claude => Some(("settings.json", &["SessionStart", "SubagentStart"])),
            Agent::Codex => Some(("hooks.json", &["SessionStart", "SubagentStart"])),
            Agent::Gemini => Some(("settings.json", &["SessionStart"])),
            _ => None,
        }
    }
}

fn variable(name: &str) -> Option<PathBuf> {
    env::var_os(name).filter(|it| !it.is_empty()).map(PathBuf::from)
}

fn opencode_file(folder: &Path) -> PathBuf {
    let with_comments = folder.join("opencode.jsonc");
    if with_comments.exists() { with_comments } else { folder.join("opencode.json") }
}

impl Scope<'_> {
    pub(super) fn folder(self) -> anyhow::Result<PathBuf> {
        match self {
            Scope::Project(root) => Ok(root.into()),
            Scope::User => Ok(etcetera::home_dir()?),
        }
    }

    /// A project's settings are shared with other machines, so they get the bare name if that
    /// finds this program. A user's get a full path: a desktop app does not see the shell's `PATH`.
    pub(super) fn command(self) -> anyhow::Result<String> {
        let command = match (self, program::on_path(NAME).filter(|found| program::is_this(found))) {
            (Scope::Project(_), Some(_)) => NAME.into(),
            // A package manager's link survives an upgrade, and the file behind it does not.
            (Scope::User, Some(link)) => link,
            (_, None) => env::current_exe()?,
        };
        command.to_str().map(Into::into).with_context(|| format!("{command:?} is not Unicode"))
    }
}
