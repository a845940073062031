//! Where each agent keeps its MCP servers, and how it wants one described.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::Context;
use etcetera::BaseStrategy;
use etcetera::base_strategy::{Xdg, choose_base_strategy, choose_native_strategy};
use serde_json::{Value, json};

use super::NAME;

#[derive(Clone, Copy, clap::ValueEnum)]
pub(crate) enum Agent {
    #[value(alias = "claude-code")]
    Claude,
    Codex,
    Cursor,
    #[value(alias = "gemini-cli")]
    Gemini,
    Opencode,
    #[value(alias = "vs-code")]
    Vscode,
    Zed,
}

#[derive(Clone, Copy)]
pub(super) enum Scope<'a> {
    Project(&'a Path),
    User,
}

/// The format of a settings file, and the key under which it lists servers.
pub(super) enum Syntax {
    Json(&'static str),
    Toml(&'static str),
}

impl Agent {
    pub(super) fn syntax(self) -> Syntax {
        match self {
            Agent::Claude | Agent::Cursor | Agent::Gemini => Syntax::Json("mcpServers"),
            Agent::Codex => Syntax::Toml("mcp_servers"),
            Agent::Opencode => Syntax::Json("mcp"),
            Agent::Vscode => Syntax::Json("servers"),
            Agent::Zed => Syntax::Json("context_servers"),
        }
    }

    pub(super) fn settings_file(self, scope: Scope<'_>) -> anyhow::Result<PathBuf> {
        let folder = scope.folder()?;
        let variable = |name| env::var_os(name).filter(|it| !it.is_empty()).map(PathBuf::from);
        Ok(match (self, scope) {
            (Agent::Claude, Scope::Project(_)) => folder.join(".mcp.json"),
            (Agent::Claude, Scope::User) => {
                variable("CLAUDE_CONFIG_DIR").unwrap_or(folder).join(".claude.json")
            }
            (Agent::Codex, Scope::Project(_)) => folder.join(".codex/config.toml"),
            (Agent::Codex, Scope::User) => {
                variable("CODEX_HOME").unwrap_or(folder.join(".codex")).join("config.toml")
            }
            (Agent::Cursor, _) => folder.join(".cursor/mcp.json"),
            (Agent::Gemini, _) => folder.join(".gemini/settings.json"),
            (Agent::Opencode, Scope::Project(_)) => opencode_file(&folder),
            (Agent::Opencode, Scope::User) => {
                opencode_file(&Xdg::new()?.config_dir().join("opencode"))
            }
            (Agent::Vscode, Scope::Project(_)) => folder.join(".vscode/mcp.json"),
            (Agent::Vscode, Scope::User) => {
                let native = choose_native_strategy()?;
                let base =
                    if cfg!(target_os = "macos") { native.data_dir() } else { native.config_dir() };
                base.join("Code/User/mcp.json")
            }
            (Agent::Zed, Scope::Project(_)) => folder.join(".zed/settings.json"),
            (Agent::Zed, Scope::User) => {
                choose_base_strategy()?.config_dir().join("zed/settings.json")
            }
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
            Agent::Opencode => json!({ "type": "local", "command": [command, "mcp"] }),
            Agent::Vscode => json!({ "type": "stdio", "command": command, "args": args }),
            _ => json!({ "command": command, "args": args }),
        })
    }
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
    fn command(self) -> anyhow::Result<String> {
        let executable = env::current_exe()?;
        let on_path = env::split_paths(&env::var_os("PATH").unwrap_or_default())
            .map(|folder| folder.join(NAME).with_extension(env::consts::EXE_EXTENSION))
            .find(|found| found.is_absolute() && found.is_file())
            .filter(|found| found.canonicalize().ok() == executable.canonicalize().ok());
        let command = match (self, on_path) {
            (Scope::Project(_), Some(_)) => NAME.into(),
            // A package manager's link survives an upgrade, and the file behind it does not.
            (Scope::User, Some(link)) => link,
            (_, None) => executable,
        };
        command.to_str().map(Into::into).with_context(|| format!("{command:?} is not Unicode"))
    }
}
