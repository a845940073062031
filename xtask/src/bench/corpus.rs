//! The pinned repositories on disk.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, anyhow, ensure};

use super::git;
use crate::{output, project_root};

pub(crate) fn data() -> PathBuf {
    project_root().join("test-data/benchmarks")
}

pub(super) fn folder() -> PathBuf {
    let folder = env::var_os("CODEGRAPH_CORPUS")
        .map_or_else(|| project_root().join("target/corpus"), PathBuf::from);
    std::path::absolute(&folder).unwrap_or(folder)
}

pub(crate) fn repository(name: &str) -> Result<PathBuf> {
    let path = folder().join(name);
    ensure!(path.is_dir(), "{} is missing: run `cargo xtask bench corpus`", path.display());
    Ok(path)
}

/// The rows of a file of tab-separated benchmark data, without its heading.
pub(super) fn table<const N: usize>(file: &str) -> Result<Vec<[String; N]>> {
    let text = fs::read_to_string(data().join(file))?;
    let cells = |row: &str| {
        let cells: Vec<_> = row.split('\t').map(str::to_owned).collect();
        cells.try_into().map_err(|_| anyhow!("{file} has a bad row: {row}"))
    };
    text.lines().skip(1).map(cells).collect()
}

pub(super) fn lay_out(clones: Option<&Path>, all: bool) -> Result<()> {
    fs::create_dir_all(folder())?;
    for [name, source, revision] in &table("corpus.tsv")? {
        let has_data = |set: &str| data().join(set).join(format!("{name}.jsonl")).exists();
        if !all && (has_data("tuning") || has_data("held-out")) {
            continue;
        }
        let destination = folder().join(name);
        if !destination.exists() {
            // Moved into place when whole, so that an interrupted run leaves nothing that looks done.
            let scratch = tempfile::tempdir_in(folder())?;
            let tree = scratch.path().join("tree");
            fs::create_dir(&tree)?;
            match source.strip_prefix("pypi:") {
                Some(package) => unpack_release(package, revision, scratch.path(), &tree)?,
                None => check_out(source, revision, clones, scratch.path(), &tree)?,
            }
            fs::rename(tree, &destination)?;
        }
        println!("{}", destination.display());
    }
    Ok(())
}

fn unpack_release(package: &str, version: &str, scratch: &Path, tree: &Path) -> Result<()> {
    let downloads = scratch.join("downloads");
    let pip = [
        "-m",
        "pip",
        "download",
        "--no-deps",
        "--no-binary",
        package,
        &format!("{package}=={version}"),
        "-d",
    ];
    output(Command::new("python3").args(pip).arg(&downloads))?;
    let archive = downloads.read_dir()?.next().context("pip downloaded nothing")??.path();
    output(
        Command::new("tar").args(["--strip-components=1", "-xf"]).arg(archive).arg("-C").arg(tree),
    )
    .map(drop)
}

fn check_out(
    url: &str,
    commit: &str,
    clones: Option<&Path>,
    scratch: &Path,
    tree: &Path,
) -> Result<()> {
    let git = |repository: &Path| {
        let mut git = Command::new("git");
        git.arg("-C").arg(repository).env("GIT_INDEX_FILE", scratch.join("index"));
        git
    };
    let repository = match clones {
        Some(clones) => git::find_clone(clones, url)?,
        None => {
            output(git(scratch).args(["init", "--bare", "clone"]))?;
            output(git(&scratch.join("clone")).args(["fetch", "--depth=1", url, commit]))?;
            scratch.join("clone")
        }
    };
    output(git(&repository).args(["read-tree", commit]))?;
    // A partial clone may lack its largest blobs, none of them source.
    if let Err(error) = output(git(&repository).arg("--work-tree").arg(tree).args([
        "checkout-index",
        "--all",
        "--force",
    ])) {
        eprintln!("some files of {url} are left out: {error}");
    }
    Ok(())
}

pub(crate) fn copy(from: &Path, to: &Path) -> Result<()> {
    output(Command::new("cp").arg("-RPp").arg(from).arg(to)).map(drop)
}
