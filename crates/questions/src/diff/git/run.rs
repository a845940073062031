//! Runs git's plumbing, which writes nothing and ignores the user's settings for diffs.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, io, path};

use base_db::Db;

use super::child;
use crate::Error;

/// Git sets these for its hooks. They describe one repository as seen from one folder.
#[rustfmt::skip]
const HOOK_VARIABLES: [&str; 9] = [
    "GIT_DIR", "GIT_WORK_TREE", "GIT_IMPLICIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE",
    "GIT_PREFIX", "GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_QUARANTINE_PATH",
];

/// Git, in one folder.
pub(super) struct Git<'a> {
    /// Its cancellation ends a command.
    db: &'a dyn Db,
    pub(super) folder: PathBuf,
    /// What goes before each command.
    options: Vec<OsString>,
}

impl<'a> Git<'a> {
    pub(super) fn in_folder(db: &'a dyn Db, folder: &Path) -> Git<'a> {
        Git { db, folder: folder.to_owned(), options: Vec::new() }
    }

    /// For a work tree that has no `.git`, and whose repository only `GIT_DIR` names.
    pub(super) fn named_by_environment(db: &'a dyn Db, folder: &Path) -> Option<Git<'a>> {
        let repository = path::absolute(env::var_os("GIT_DIR")?).ok()?;
        let work_tree = path::absolute(env::var_os("GIT_WORK_TREE").unwrap_or(".".into())).ok()?;
        if !folder.starts_with(work_tree.canonicalize().ok()?) {
            return None;
        }
        let options =
            ["--git-dir".into(), repository.into(), "--work-tree".into(), work_tree.into()];
        Some(Git { db, folder: folder.to_owned(), options: options.into() })
    }

    /// For a repository that the user's own `git diff` never enters, so runs no program of.
    pub(super) fn without_filters(mut self) -> Result<Git<'a>, Error> {
        for key in self.setting_keys()?.iter().filter(|key| key.starts_with("filter.")) {
            if key.contains('=') {
                return Err(Error::Git(format!("cannot turn off {key:?}")));
            }
            self.options.extend(["-c".into(), format!("{key}=").into()]);
        }
        Ok(self)
    }

    pub(super) fn runs_filters(&self) -> bool {
        !self.options.iter().any(|option| option == "-c")
    }

    /// Git passes over a `.git` that is no repository, and finds the one around it.
    pub(super) fn is_at_top(&self) -> Result<bool, Error> {
        Ok(self.word(&["rev-parse", "--show-prefix"])?.is_empty())
    }

    pub(super) fn setting_keys(&self) -> Result<BTreeSet<String>, Error> {
        let keys = self.text(&["config", "-z", "--list", "--name-only"])?;
        Ok(keys.split_terminator('\0').map(str::to_owned).collect())
    }

    /// The output of a command that prints one word.
    pub(super) fn word(&self, args: &[&str]) -> Result<String, Error> {
        Ok(self.text(args)?.trim().to_owned())
    }

    pub(super) fn text(&self, args: &[&str]) -> Result<String, Error> {
        Ok(String::from_utf8_lossy(&self.bytes(args, "")?).into_owned())
    }

    /// The outputs of two commands, which run side by side.
    pub(super) fn both_texts(&self, commands: [&[&str]; 2]) -> Result<[String; 2], Error> {
        let [first, second] = commands.map(|args| child::start(self.command().args(args), ""));
        let outputs = [self.output_of(first)?, self.output_of(second)?];
        Ok(outputs.map(|bytes| String::from_utf8_lossy(&bytes).into_owned()))
    }

    pub(super) fn bytes(&self, args: &[&str], input: &str) -> Result<Vec<u8>, Error> {
        self.output_of(child::start(self.command().args(args), input))
    }

    fn output_of(&self, started: io::Result<child::Started>) -> Result<Vec<u8>, Error> {
        let failed = |error| Error::Git(format!("cannot run git: {error}"));
        let output = started.and_then(|it| it.finish(self.db)).map_err(failed)?;
        if !output.status.success() {
            let said = String::from_utf8_lossy(&output.stderr);
            let complaint = said.lines().find(|line| !line.starts_with("warning: "));
            let complaint = complaint.unwrap_or("git failed").trim_start_matches("fatal: ");
            return Err(Error::Git(base_db::printable(complaint).into()));
        }
        Ok(output.stdout)
    }

    fn command(&self) -> Command {
        let mut command = Command::new("git");
        for variable in HOOK_VARIABLES {
            command.env_remove(variable);
        }
        // A partial clone goes online for what it lacks. An older git knows only the second.
        command.env("GIT_NO_LAZY_FETCH", "1").env("GIT_ALLOW_PROTOCOL", "none");
        // A repository's settings may name a monitor to run.
        command.args(["-c", "core.fsmonitor=false", "--no-optional-locks"]).args(&self.options);
        command.current_dir(&self.folder);
        command
    }
}
