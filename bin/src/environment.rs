//! What the environment says: variables, and the project that the current folder is in.

use std::path::{Path, PathBuf};
use std::{env, io};

use anyhow::Context;
use mcp::{Sockets, Tool};
use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use crate::question::tools;
use crate::terminal;

/// Either of these marks the root of a project.
const ROOT_MARKERS: [&str; 2] = ["codegraph.json", ".git"];
/// What clients call the project's folder in their settings. Some pass it on unexpanded.
const PROJECT_PLACEHOLDERS: [&str; 4] =
    ["${workspaceFolder}", "${workspaceRoot}", "${CLAUDE_PROJECT_DIR}", "${CURSOR_PROJECT_DIR}"];
/// How the log target of each of our crates starts.
const OWN_CRATES_PREFIX: &str = "codegraph";

/// The folder that was named, or else the project around the current folder. An answer about one
/// subfolder would miss the callers outside it.
pub(crate) fn project_root(named: Option<PathBuf>) -> anyhow::Result<PathBuf> {
    let Some(folder) = named else { return enclosing_project() };
    match PROJECT_PLACEHOLDERS.iter().find_map(|it| folder.strip_prefix(it).ok()) {
        Some(inside) if !folder.exists() => Ok(enclosing_project()?.iter().chain(inside).collect()),
        _ => Ok(folder),
    }
}

fn enclosing_project() -> anyhow::Result<PathBuf> {
    let current = env::current_dir().context("cannot read the current folder")?;
    // A home folder under version control holds settings, not a project.
    let home = env::home_dir().and_then(|home| dunce::canonicalize(&home).ok());
    let root = current
        .ancestors()
        .take_while(|folder| home.is_none() || dunce::canonicalize(folder).ok() != home)
        .find(|folder| ROOT_MARKERS.iter().any(|marker| folder.join(marker).exists()))
        .map(Path::to_owned);
    Ok(root.unwrap_or(current))
}

pub(crate) fn adaptive_explore() -> bool {
    !is_switched_off("CODEGRAPH_ADAPTIVE_EXPLORE")
}

/// Where to meet other processes, unless sharing is off or would not be private.
pub(crate) fn sockets() -> Option<Sockets> {
    if is_switched_off("CODEGRAPH_SHARE") {
        return None;
    }
    let folder = env::var_os("CODEGRAPH_SOCKET_DIR").filter(|it| !it.is_empty());
    let report = |error: &io::Error| match error.kind() {
        // A sandbox refuses this to every command, and nothing is wrong.
        io::ErrorKind::PermissionDenied | io::ErrorKind::ReadOnlyFilesystem => {
            tracing::info!("not sharing with other processes: {error}");
        }
        _ => tracing::warn!("not sharing with other processes: {error}"),
    };
    Sockets::open(folder.map(PathBuf::from)).inspect_err(report).ok()
}

pub(crate) fn tools() -> Vec<Tool> {
    let mut tools = tools::all();
    for complaint in tools::list(&mut tools, &env::var("CODEGRAPH_MCP_TOOLS").unwrap_or_default()) {
        terminal::complain(format_args!("CODEGRAPH_MCP_TOOLS: {complaint}"));
    }
    tools
}

pub(crate) fn start_logging() {
    let filter = env::var("CODEGRAPH_LOG").ok().filter(|it| !it.is_empty()).and_then(|filter| {
        let parsed = filter.parse::<Targets>();
        parsed.inspect_err(|error| terminal::complain(format_args!("CODEGRAPH_LOG: {error}"))).ok()
    });
    let filter = filter.map_or(Targets::new().with_default(LevelFilter::WARN), quieten_libraries);
    let format = tracing_subscriber::fmt::layer()
        .with_timer(tracing_subscriber::fmt::time::uptime())
        .log_internal_errors(false)
        .with_writer(io::stderr);
    tracing_subscriber::registry().with(filter).with(format).init();
}

/// Under `ulimit -f`, a write past the limit then fails as on a full disk, which the cache outlives.
#[cfg(unix)]
pub(crate) fn survive_file_size_limit() {
    use std::sync::{Arc, atomic::AtomicBool};

    let ignored = Arc::new(AtomicBool::default());
    if let Err(error) = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, ignored) {
        tracing::warn!("a limit on file size would end this process: {error}");
    }
}

/// Huge pages spare a short command some faults, and leave a long one holding a sixth more memory.
pub(crate) fn use_small_pages() {
    #[cfg(target_os = "linux")]
    if let Err(error) = rustix::thread::disable_transparent_huge_pages(true) {
        tracing::debug!("huge pages stay in use: {error}");
    }
}

/// A bare `info` or `debug` means our own crates: salsa alone logs a line for every query.
fn quieten_libraries(filter: Targets) -> Targets {
    match filter.default_level() {
        Some(level) if level == LevelFilter::INFO || level == LevelFilter::DEBUG => Targets::new()
            .with_default(LevelFilter::WARN)
            .with_target(OWN_CRATES_PREFIX, level)
            .with_targets(filter.iter()),
        _ => filter,
    }
}

fn is_switched_off(variable: &str) -> bool {
    env::var(variable).is_ok_and(|it| matches!(&*it.to_lowercase(), "0" | "false" | "off" | "no"))
}
