//! The commands that fill, show and clear the disk cache.

use std::mem;
use std::path::Path;
use std::process::ExitCode;
use std::time::Instant;

use ide::{CacheLocation, RoutesOptions, Snapshot, Status, Workspace, WorkspaceOptions};
use indicatif::HumanCount;
use serde_json::json;

use crate::args::CacheAction;
use crate::{ask, environment, hook, question, terminal};

pub(crate) fn index(root: &Path, json: bool) -> anyhow::Result<ExitCode> {
    let start = Instant::now();
    environment::use_small_pages();
    let workspace = Workspace::open(root, &WorkspaceOptions::default().with_watch(false))?;
    let status = terminal::with_progress(|options| workspace.request(options, prepared_status))?;
    let root = workspace.root().to_owned();
    let stored = workspace.check_cache();
    mem::forget(workspace);

    let (files, skipped) = (status.files, status.skipped.len());
    if files == 0 && skipped == 0 {
        return ask::print(&ide::Error::NoSource(Some(root)).into(), None);
    }
    status.config_problems.iter().for_each(terminal::complain);
    stored?;
    let seconds = start.elapsed().as_secs_f64();
    let noun = if files == 1 { "file" } else { "files" };
    let mut text = format!("Indexed {} {noun} in {seconds:.2} s", HumanCount(files as u64));
    if json {
        text = json!({ "files": files, "skipped": skipped, "seconds": seconds }).to_string();
    } else if skipped > 0 {
        text += &format!("; {skipped} skipped, see `codegraph status`");
    }
    terminal::print(&text)?;
    Ok(ExitCode::SUCCESS)
}

/// Asking for the routes leaves their table in the cache, which most questions need.
fn prepared_status(snapshot: &Snapshot) -> Result<Status, ide::Error> {
    let status = snapshot.status()?;
    if status.files > 0 {
        snapshot.routes(&RoutesOptions::default())?;
    }
    Ok(status)
}

pub(crate) fn run(action: CacheAction, json: bool) -> anyhow::Result<()> {
    if let CacheAction::Clear = action {
        CacheLocation::User.clear()?;
        hook::told::clear()?;
    }
    Ok(terminal::print(&question::cache(json)?)?)
}
