//! Lays out many trees of one repository, with one copy of each version of a file.

use std::fs;
use std::io::{BufRead, BufReader, Read, Seek, Write};
use std::path::Path;
use std::process::Stdio;

use anyhow::{Context, Result, ensure};

use crate::bench::git;

/// Makes `destination` the tree of a commit, of hard links into the folder `blobs`.
pub(super) fn link(clone: &Path, commit: &str, blobs: &Path, destination: &Path) -> Result<()> {
    let listing = git::run(clone, &["ls-tree", "-r", "-z", commit])?;
    let files: Vec<_> = listing.split('\0').filter_map(regular_file).collect();
    fs::create_dir_all(blobs)?;
    store(clone, files.iter().map(|&(id, _)| id).filter(|id| !blobs.join(id).exists()), blobs)?;

    // Moved into place when whole, so that an interrupted run leaves nothing that looks done.
    let scratch = tempfile::tempdir_in(blobs)?;
    let tree = scratch.path().join("tree");
    // A partial clone may lack its largest blobs, none of them source.
    for (id, path) in files.into_iter().filter(|(id, _)| blobs.join(id).exists()) {
        let link = tree.join(path);
        fs::create_dir_all(link.parent().context("a file has a folder")?)?;
        fs::hard_link(blobs.join(id), link)?;
    }
    Ok(fs::rename(tree, destination)?)
}

/// The id and path in an entry of `ls-tree`, unless it is a symbolic link or a submodule.
fn regular_file(entry: &str) -> Option<(&str, &str)> {
    let (_, id_and_path) = entry.strip_prefix("100")?.split_once(" blob ")?;
    id_and_path.split_once('\t')
}

fn store<'a>(clone: &Path, ids: impl Iterator<Item = &'a str>, blobs: &Path) -> Result<()> {
    let mut requests = tempfile::tempfile()?;
    requests.write_all(ids.flat_map(|id| [id, "\n"]).collect::<String>().as_bytes())?;
    requests.rewind()?;
    let mut command = git::command(clone);
    command.args(["cat-file", "--batch"]).stdin(requests).stdout(Stdio::piped());
    let mut process = command.spawn()?;
    let mut replies = BufReader::new(process.stdout.take().context("no stdout")?);
    while let Some(header) = (&mut replies).lines().next() {
        let header = header?;
        let Some((id, size)) = header.split_once(" blob ") else { continue };
        let mut blob = vec![0; size.parse()?];
        replies.read_exact(&mut blob)?;
        replies.skip_until(b'\n')?;
        let partial = blobs.join(format!("{id}.partial"));
        fs::write(&partial, blob)?;
        fs::rename(partial, blobs.join(id))?;
    }
    ensure!(process.wait()?.success(), "cannot read the files of {}", clone.display());
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn trees_have_their_own_versions_and_share_the_rest() {
        let scratch = tempfile::tempdir().unwrap();
        let [clone, blobs] = ["clone", "blobs"].map(|name| scratch.path().join(name));
        fs::create_dir_all(clone.join("src")).unwrap();
        git::run(&clone, &["init"]).unwrap();
        fs::write(clone.join("same file.py"), "").unwrap();
        for version in ["old", "new"] {
            fs::write(clone.join("src/cart.py"), version).unwrap();
            git::run(&clone, &["add", "."]).unwrap();
            let tree = git::run(&clone, &["write-tree"]).unwrap();
            link(&clone, tree.trim(), &blobs, &scratch.path().join(version)).unwrap();
        }
        let read = |path: &str| fs::read_to_string(scratch.path().join(path)).unwrap();
        let files = ["old/src/cart.py", "new/src/cart.py", "new/same file.py"];
        assert_eq!(files.map(read), ["old", "new", ""]);
        assert_eq!(blobs.read_dir().unwrap().count(), 3);
    }
}
