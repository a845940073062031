//! The two programs under measurement, behind one interface.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use super::corpus;
use crate::output;

const PEER: &str = "@colbymchenry/codegraph@1.6.1";
/// Turn off the peer's telemetry, update check and daemon.
const PEER_SWITCHES: [&str; 4] = [
    "DO_NOT_TRACK",
    "CODEGRAPH_NO_UPDATE_CHECK",
    "CODEGRAPH_NO_INSTALL_REFRESH",
    "CODEGRAPH_NO_DAEMON",
];

#[derive(Clone)]
pub(crate) struct Tool {
    pub(super) is_peer: bool,
    pub(super) program: PathBuf,
    pub(super) env: Vec<(&'static str, OsString)>,
}

impl Tool {
    pub(crate) fn ours(binary: &Path) -> Result<Tool> {
        let program = binary
            .canonicalize()
            .context("no binary: run `cargo build --release`, or pass --bin")?;
        Ok(Tool { is_peer: false, program, env: Vec::new() })
    }

    pub(super) fn peer() -> Result<Tool> {
        let home = corpus::folder().join(".peer");
        let packages = home.join("node_modules/@colbymchenry");
        if !packages.exists() {
            fs::create_dir_all(&home)?;
            output(
                Command::new("npm")
                    .args(["install", "--silent", "--ignore-scripts", PEER, "--prefix"])
                    .arg(&home),
            )?;
        }
        let mut programs =
            packages.read_dir()?.flatten().map(|package| package.path().join("bin/codegraph"));
        let program = programs
            .find(|program| program.is_file())
            .context("the peer has no program for this platform")?;
        let env = PEER_SWITCHES
            .into_iter()
            .map(|switch| (switch, "1".into()))
            .chain([("HOME", home.into())])
            .collect();
        Ok(Tool { is_peer: true, program, env })
    }

    pub(super) fn name(&self) -> &'static str {
        if self.is_peer { "peer" } else { "ours" }
    }

    pub(crate) fn with_cache(&self, folder: &Path) -> Tool {
        let mut tool = self.clone();
        tool.env.push(("CODEGRAPH_CACHE_DIR", folder.into()));
        tool
    }

    pub(crate) fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.envs(self.env.iter().cloned());
        command
    }

    /// The root to ask about. The peer writes into the tree, so it indexes a copy.
    pub(super) fn prepare(&self, name: &str) -> Result<PathBuf> {
        let repository = corpus::repository(name)?;
        if !self.is_peer {
            return Ok(repository);
        }
        let copy = corpus::folder().join(".peer/indexed").join(name);
        if !copy.exists() {
            fs::create_dir_all(copy.parent().context("a copy has a folder")?)?;
            corpus::copy(&repository, &copy)?;
            self.prepare_in_place(&copy)?;
        }
        Ok(copy)
    }

    /// Readies a tree that may be written into.
    pub(super) fn prepare_in_place(&self, root: &Path) -> Result<()> {
        if self.is_peer {
            output(self.command().args(["init", "-y"]).arg(root))?;
        }
        Ok(())
    }
}
