//! Finds the files and folders at and below some paths, a level of folders at a time.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::fs::{self, DirEntry};
use std::io;
use std::path::Path;
use std::time::SystemTime;

use super::listing::{Entry, EntryKind, Judgement, Listing, SavedListings, StampedListing};
use super::local::OpenFolder;
use super::path::{join, split};
use super::policy::{Policy, Scope, Verdict, skip_by_file_name};
use super::read::{is_missing, read_start};
use super::stamp::{Marks, Stamp, identity_of};
use super::watch::{WatchId, Watcher};
use crate::{Role, SkipReason, Workers};

pub(super) struct FolderWalk<'a> {
    pub(super) root: &'a Path,
    pub(super) policy: &'a Policy,
    pub(super) watcher: Option<&'a Watcher>,
    /// From the last walk. It has the folders above the paths that are walked.
    pub(super) known: &'a BTreeMap<String, Folder>,
    pub(super) saved: &'a SavedListings,
    /// The device on which a stamp vouches for a folder's listing.
    pub(super) local_device: Option<u64>,
}

/// A folder that is indexed, or that the user is told is not.
pub(super) struct Folder {
    pub(super) scope: Result<Scope, SkipReason>,
    /// A folder that is skipped for what is in it is watched too, since that can change.
    pub(super) watch: Option<WatchId>,
    pub(super) listing: Option<StampedListing>,
}

/// A file that is to be indexed, before it is read.
pub(super) struct Sighting {
    pub(super) path: String,
    pub(super) role: Role,
    pub(super) disk: OnDisk,
}

pub(super) enum OnDisk {
    /// It exists only in an editor.
    Missing,
    Refused(SkipReason),
    Regular {
        stamp: Stamp,
        size: u64,
    },
}

#[derive(Default)]
pub(super) struct Findings {
    pub(super) files: Vec<Sighting>,
    pub(super) folders: Vec<(String, Folder)>,
    /// How many of those have a listing that is new.
    pub(super) new_listings: usize,
    /// The next level of folders, each with the scope that its path gave it.
    unlisted: Vec<(String, Scope)>,
}

impl FolderWalk<'_> {
    /// A path in a folder that is not indexed is not.
    pub(super) fn run<'p>(
        &self,
        paths: impl Iterator<Item = &'p str>,
        workers: &Workers,
    ) -> Findings {
        let mut all = Findings::default();
        for path in paths {
            if path.is_empty() {
                all.unlisted.push((String::new(), self.policy.outer_scope()));
            } else if let Some(Folder { scope: Ok(scope), .. }) = self.known.get(split(path).0)
                && let Ok(metadata) = self.root.join(path).symlink_metadata()
            {
                let kind = EntryKind::of(metadata.file_type());
                self.visit(scope, path.to_owned(), kind, |_| Ok(Marks::from(&metadata)), &mut all);
            }
        }
        while !all.unlisted.is_empty() {
            let level = std::mem::take(&mut all.unlisted);
            for found in workers.map(level, |(path, scope)| self.enter(path, scope)) {
                all.files.extend(found.files);
                all.folders.extend(found.folders);
                all.unlisted.extend(found.unlisted);
                all.new_listings += found.new_listings;
            }
        }
        all
    }

    fn enter(&self, path: String, scope: Scope) -> Findings {
        let mut found = Findings::default();
        // Watching comes first: a file is then in the listing, or has an event, or both.
        let watch = self.watcher.and_then(|watcher| watcher.add(&self.root.join(&path), &path));
        let (scope, listing) = match self.list(&path, scope, &mut found) {
            Ok((scope, listing)) => (Ok(scope), listing),
            Err(reason) => (Err(reason), None),
        };
        found.folders.push((path, Folder { scope, watch, listing }));
        found
    }

    fn list(
        &self,
        path: &str,
        scope: Scope,
        found: &mut Findings,
    ) -> Result<(Scope, Option<StampedListing>), SkipReason> {
        let absolute = self.root.join(path);
        let (folder, stamp) = self.open_with_stamp(path, &absolute).unzip();
        let kept = stamp.and_then(|stamp| self.kept_listing(path, stamp));
        let (mut listing, on_disk) = match kept.and_then(StampedListing::decode) {
            Some(listing) => (listing, Vec::new()),
            None => read_listing(&absolute)?,
        };
        let names: Vec<_> = listing.entries.iter().map(|entry| &*entry.name).collect();
        let scope = self.policy.judge_listing(scope, self.root, path, &names)?;
        let rules = self.policy.rules_in(&scope);
        let is_judged = kept.is_some() && listing.rules == rules;
        found.files.reserve(listing.entries.len());
        for (position, entry) in listing.entries.iter_mut().enumerate() {
            let path = join(path, &entry.name);
            let marks = |path: &str| match (&folder, on_disk.get(position)) {
                (Some(folder), _) => folder.marks_of(split(path).1),
                // NTFS leaves a folder's own record of a file stale while a writer has the file open.
                (None, Some(entry)) if !cfg!(windows) => Ok(Marks::from(&entry.metadata()?)),
                (None, _) => Ok(Marks::from(&self.root.join(path).symlink_metadata()?)),
            };
            match entry.judgement {
                Some(Judgement::Ignored) if is_judged => {}
                Some(judgement) if is_judged && let Some(role) = self.policy.role_by(judgement) => {
                    found.sight(path, role, marks);
                }
                _ if entry.is_printable => {
                    entry.judgement = self.visit(&scope, path, entry.kind, marks, found);
                }
                _ => self.refuse(&scope, path, entry.kind, SkipReason::UnprintableName, found),
            }
        }
        if is_judged {
            return Ok((scope, kept.cloned()));
        }
        found.new_listings += usize::from(stamp.is_some());
        let listing = Listing { rules, ..listing };
        Ok((scope, stamp.and_then(|stamp| StampedListing::new(stamp, &listing))))
    }

    /// `None` unless the stamp can vouch for a listing. It is taken before the folder is listed, so
    /// an entry that the listing lacks changes it.
    fn open_with_stamp(&self, path: &str, absolute: &Path) -> Option<(OpenFolder, Stamp)> {
        let (device, now) = (self.local_device?, SystemTime::now());
        let (folder, metadata) = OpenFolder::new(absolute)?;
        let is_reliable = identity_of(&metadata).0 == device && Stamp::is_reliable(&metadata, now);
        is_reliable.then(|| (folder, Stamp::of_folder(path, &metadata)))
    }

    fn kept_listing(&self, path: &str, stamp: Stamp) -> Option<&StampedListing> {
        let own = self.known.get(path).and_then(|folder| folder.listing.as_ref());
        own.filter(|listing| listing.stamp == stamp).or_else(|| self.saved.get(stamp))
    }

    /// Returns what became of a regular file, if its path alone decided that and it may be read.
    fn visit(
        &self,
        scope: &Scope,
        path: String,
        kind: EntryKind,
        marks: impl FnOnce(&str) -> io::Result<Marks>,
        found: &mut Findings,
    ) -> Option<Judgement<'static>> {
        match kind {
            EntryKind::File => return self.visit_file(scope, path, marks, found),
            EntryKind::Folder => match self.policy.judge_path(scope, &path) {
                Verdict::Enter(scope) => found.unlisted.push((path, scope)),
                Verdict::Skip(reason) => found.skip_folder(path, reason),
                Verdict::Ignore => {}
            },
            EntryKind::Link => {
                let target = fs::metadata(self.root.join(&path));
                let kind = target.map_or(kind, |it| EntryKind::of(it.file_type()));
                self.refuse(scope, path, kind, SkipReason::SymbolicLink, found);
            }
            EntryKind::Special => self.refuse(scope, path, kind, SkipReason::Special, found),
        }
        None
    }

    fn visit_file(
        &self,
        scope: &Scope,
        path: String,
        marks: impl FnOnce(&str) -> io::Result<Marks>,
        found: &mut Findings,
    ) -> Option<Judgement<'static>> {
        let was_read = Cell::new(false);
        let start = || {
            was_read.set(true);
            read_start(&self.root.join(&path))
        };
        let Some(role) = self.policy.judge_file(scope, &path, start) else {
            return Some(Judgement::Ignored);
        };
        if let Some(reason) = skip_by_file_name(&path) {
            found.files.push(Sighting { path, role, disk: OnDisk::Refused(reason) });
            return None;
        }
        found.sight(path, role, marks);
        (!was_read.get()).then_some(match role {
            Role::Source(language) => Judgement::Source(language.0),
            Role::Manifest => Judgement::Manifest,
            Role::Text => Judgement::Text,
        })
    }

    /// Records an entry that is never opened, if it would otherwise have been indexed.
    fn refuse(
        &self,
        scope: &Scope,
        path: String,
        kind: EntryKind,
        reason: SkipReason,
        found: &mut Findings,
    ) {
        if kind == EntryKind::Folder {
            let verdict = self.policy.judge_path(scope, &path);
            if !matches!(verdict, Verdict::Ignore | Verdict::Skip(SkipReason::Ignored)) {
                found.skip_folder(path, reason);
            }
        } else if let Some(role) = self.policy.judge_file(scope, &path, || None) {
            found.files.push(Sighting { path, role, disk: OnDisk::Refused(reason) });
        }
    }
}

/// With the system's own entries, in the same order.
fn read_listing(folder: &Path) -> io::Result<(Listing<'static>, Vec<DirEntry>)> {
    let all: Vec<_> = fs::read_dir(folder)?.collect::<io::Result<_>>()?;
    let mut all: Vec<_> = all.into_iter().filter_map(|it| Some((Entry::of(&it)?, it))).collect();
    all.sort_unstable_by(|a, b| a.0.name.cmp(&b.0.name));
    let (entries, on_disk) = all.into_iter().unzip();
    Ok((Listing { rules: 0, entries }, on_disk))
}

impl Findings {
    fn sight(&mut self, path: String, role: Role, marks: impl FnOnce(&str) -> io::Result<Marks>) {
        let disk = match marks(&path) {
            Ok(it) => OnDisk::Regular { stamp: Stamp::new(&path, role, &it), size: it.size },
            Err(error) if is_missing(&error) => return,
            Err(error) => OnDisk::Refused(error.into()),
        };
        self.files.push(Sighting { path, role, disk });
    }

    fn skip_folder(&mut self, path: String, reason: SkipReason) {
        self.folders.push((path, Folder { scope: Err(reason), watch: None, listing: None }));
    }
}
