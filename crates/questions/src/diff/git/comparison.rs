//! Which files of one repository differ from a commit. It goes by hashes, so it needs no old text,
//! which a partial clone may lack.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::run::Git;
use crate::Error;

const SUBMODULE_MODE: &str = "160000";
const ABSENT_MODE: &str = "000000";
/// As many paths as fit on a command line of any system.
const PATHS_PER_COMMAND: usize = 100;

/// Paths are relative to the folder that git runs in.
#[derive(Default)]
pub(super) struct Comparison {
    /// Edited, added or deleted, committed or not.
    pub(super) changed: BTreeSet<String>,
    /// Changed too, but left out by a sparse checkout.
    pub(super) not_checked_out: BTreeSet<String>,
    /// The hash of each file that the commit has.
    pub(super) old_blobs: FxHashMap<String, String>,
    /// Each with the commit that it was at, unless it is new.
    pub(super) submodules: BTreeMap<String, Option<String>>,
}

/// A file in git's index.
struct Entry<'a> {
    mode: &'a str,
    hash: &'a str,
}

/// What `git ls-files` says.
#[derive(Default)]
struct Listing<'a> {
    index: FxHashMap<&'a str, Entry<'a>>,
    /// Those that differ from the index.
    edited: FxHashSet<&'a str>,
    /// Those that git was told not to look at.
    unwatched: Vec<&'a str>,
    untracked: Vec<&'a str>,
}

impl<'a> Listing<'a> {
    /// A row is `? PATH`, or `TAG MODE HASH STAGE`, a tab and the path.
    fn parse(rows: &'a str) -> Listing<'a> {
        let mut listing = Listing::default();
        for row in rows.split_terminator('\0') {
            if let Some(path) = row.strip_prefix("? ") {
                listing.untracked.push(path);
                continue;
            }
            let Some((fields, path)) = row.split_once('\t') else { continue };
            let [tag, mode, hash, _] = fields.split(' ').collect::<Vec<_>>()[..] else { continue };
            listing.index.insert(path, Entry { mode, hash });
            match tag {
                "H" => {}
                "h" | "S" | "s" => listing.unwatched.push(path),
                _ => _ = listing.edited.insert(path),
            }
        }
        listing
    }
}

impl Comparison {
    pub(super) fn with(git: &Git<'_>, commit: &str) -> Result<Comparison, Error> {
        let kinds = ["--stage", "--cached", "--modified", "--others", "--exclude-standard"];
        let list = [&["ls-files", "-z", "-v"], &kinds[..]].concat();
        // The last option overrides the settings that hide a submodule. Its files are compared apart.
        let options = ["--raw", "-z", "--relative", "--no-renames", "--ignore-submodules=dirty"];
        let compare = [&["diff-index"], &options[..], &[commit, "--"]].concat();
        let [rows, differences] = git.both_texts([&list, &compare])?;
        let listing = Listing::parse(&rows);
        let mut comparison = Comparison::default();
        for (&path, entry) in &listing.index {
            comparison.set_old(path, entry);
        }
        // A folder is a repository of its own.
        let untracked = listing.untracked.iter().filter(|path| !path.ends_with('/'));
        comparison.changed.extend(untracked.map(|&path| path.to_owned()));

        let mut doubtful = comparison.add_differences(&differences, &listing);
        for &path in &listing.unwatched {
            if git.folder.join(path).exists() {
                doubtful.push(path.to_owned());
            } else if comparison.changed.remove(path) {
                comparison.not_checked_out.insert(path.to_owned());
            }
        }
        comparison.settle_by_hash(git, doubtful)?;
        Ok(comparison)
    }

    pub(super) fn is_of_nothing(&self) -> bool {
        self.changed.is_empty() && self.old_blobs.is_empty() && self.submodules.is_empty()
    }

    fn set_old(&mut self, path: &str, old: &Entry<'_>) {
        match old.mode {
            SUBMODULE_MODE => _ = self.submodules.insert(path.into(), Some(old.hash.into())),
            ABSENT_MODE => {
                self.old_blobs.remove(path);
                self.submodules.entry(path.into()).and_modify(|commit| *commit = None);
            }
            _ => _ = self.old_blobs.insert(path.into(), old.hash.into()),
        }
    }

    /// Returns the files that were edited twice, and so may be as they were.
    fn add_differences(&mut self, rows: &str, listing: &Listing<'_>) -> Vec<String> {
        let mut rows = rows.split_terminator('\0');
        let mut doubtful = Vec::new();
        // A row is `:OLD_MODE MODE OLD_HASH HASH STATUS`, and then the path.
        while let Some((fields, path)) = rows.next().zip(rows.next()) {
            let fields: Vec<_> = fields.trim_start_matches(':').split(' ').collect();
            let [mode, _, hash, ..] = fields[..] else { continue };
            self.set_old(path, &Entry { mode, hash });
            let is_staged = listing.index.get(path).is_none_or(|it| it.hash != hash);
            let is_edited = listing.edited.contains(path);
            // Otherwise it was only touched.
            if is_staged || is_edited {
                self.changed.insert(path.to_owned());
            }
            if is_staged && is_edited {
                doubtful.push(path.to_owned());
            }
        }
        doubtful
    }

    fn settle_by_hash(&mut self, git: &Git<'_>, mut paths: Vec<String>) -> Result<(), Error> {
        paths.retain(|path| git.folder.join(path).symlink_metadata().is_ok_and(|it| it.is_file()));
        for paths in paths.chunks(PATHS_PER_COMMAND) {
            let mut args = vec!["hash-object", "--"];
            args.extend(paths.iter().map(String::as_str));
            for (path, hash) in paths.iter().zip(git.text(&args)?.lines()) {
                if self.old_blobs.get(path).is_some_and(|old| old == hash) {
                    self.changed.remove(path);
                } else {
                    self.changed.insert(path.clone());
                }
            }
        }
        Ok(())
    }
}
