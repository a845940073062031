//! Reads the history of a repository.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use crate::output;

/// The clone of a GitHub repository, given by its address or as `OWNER/NAME`, in a folder of clones.
pub(super) fn find_clone(clones: &Path, source: &str) -> Result<PathBuf> {
    let clone = clones.join(source.trim_start_matches("https://github.com/").replace('/', "+"));
    ensure!(clone.is_dir(), "there is no clone of {source} at {}", clone.display());
    Ok(if clone.join("repo").exists() { clone.join("repo") } else { clone })
}

pub(super) fn command(repository: &Path) -> Command {
    let mut git = Command::new("git");
    git.arg("-C").arg(repository);
    git
}

pub(super) fn run(repository: &Path, args: &[&str]) -> Result<String> {
    output(command(repository).args(args))
}

/// What a commit changed. Being plumbing, `diff-tree` is not altered by a user's taste in diffs.
pub(super) fn patch(repository: &Path, commit: &str) -> Result<String> {
    run(repository, &["diff-tree", "--patch", &format!("{commit}^"), commit])
}
