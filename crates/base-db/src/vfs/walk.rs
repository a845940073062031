//! Finds the files and folders at and below some paths, a level of folders at a time.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::fs::{self, DirEntry};
use std::iter::{self, Peekable};
use std::path::Path;
use std::time::SystemTime;
use std::{io, mem, vec};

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
        let mut by_folder = Vec::new();
        while !all.unlisted.is_empty() {
            let level = mem::take(&mut all.unlisted);
            for found in workers.map(level, |(path, scope)| self.enter(path, scope)) {
                by_folder.push(found.files);
                all.folders.extend(found.folders);
                all.unlisted.extend(found.unlisted);
                all.new_listings += found.new_listings;
            }
        }
        let named = mem::replace(&mut all.files, merged(by_folder));
        all.files.extend(named);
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
        let mut has_news = false;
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
                Some(judgement)
                    if is_judged
                        && let Some(role) = self.policy.role_by(judgement)
                        && let disk = on_disk_by(&path, role, marks(&path))
                        && entry.judged_at.is_none_or(|it| disk.stamp() == Some(it)) =>
                {
                    found.sight(path, role, disk);
                }
                _ if entry.is_printable => {
                    let judged = self.visit(&scope, path, entry.kind, marks, found);
                    has_news |= judged.is_some();
                    (entry.judgement, entry.judged_at) =
                        (judged.map(|it| it.0), judged.and_then(|it| it.1));
                }
                _ => self.refuse(&scope, path, entry.kind, SkipReason::UnprintableName, found),
            }
        }
        if is_judged && !has_news {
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
        let is_reliable =
            identity_of(&metadata).0 == device && Stamp::is_reliable(&(&metadata).into(), now);
        is_reliable.then(|| (folder, Stamp::of_folder(path, &metadata)))
    }

    fn kept_listing(&self, path: &str, stamp: Stamp) -> Option<&StampedListing> {
        let own = self.known.get(path).and_then(|folder| folder.listing.as_ref());
        own.filter(|listing| listing.stamp == stamp).or_else(|| self.saved.get(stamp))
    }

    /// Returns what became of a regular file that may be read, with its stamp if its text had a say.
    fn visit(
        &self,
        scope: &Scope,
        path: String,
        kind: EntryKind,
        marks: impl FnOnce(&str) -> io::Result<Marks>,
        found: &mut Findings,
    ) -> Option<(Judgement<'static>, Option<Stamp>)> {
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
    ) -> Option<(Judgement<'static>, Option<Stamp>)> {
        let read_at = Cell::new(None);
        let start = || {
            read_at.set(Some(SystemTime::now()));
            read_start(&self.root.join(&path))
        };
        let Some(role) = self.policy.judge_file(scope, &path, start) else {
            return Some((Judgement::Ignored, None));
        };
        if let Some(reason) = skip_by_file_name(&path) {
            found.sight(path, role, OnDisk::Refused(reason));
            return None;
        }
        let marks = marks(&path);
        let is_reliable = |at| marks.as_ref().is_ok_and(|marks| Stamp::is_reliable(marks, at));
        let is_lasting = read_at.get().is_none_or(is_reliable);
        let disk = on_disk_by(&path, role, marks);
        let judged_at = read_at.get().and(disk.stamp());
        found.sight(path, role, disk);
        let judgement = match role {
            Role::Source(language) => Judgement::Source(language.0),
            Role::Manifest => Judgement::Manifest,
            Role::Text => Judgement::Text,
        };
        is_lasting.then_some((judgement, judged_at))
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

fn on_disk_by(path: &str, role: Role, marks: io::Result<Marks>) -> OnDisk {
    match marks {
        Ok(it) => OnDisk::Regular { stamp: Stamp::new(path, role, &it), size: it.size },
        Err(error) if is_missing(&error) => OnDisk::Missing,
        Err(error) => OnDisk::Refused(error.into()),
    }
}

/// The files of some folders by path, each folder's being in order. Sorting would cost far more.
fn merged(mut lists: Vec<Vec<Sighting>>) -> Vec<Sighting> {
    lists.retain(|files| !files.is_empty());
    lists.sort_unstable_by(|a, b| a[0].path.cmp(&b[0].path));
    let mut all = Vec::with_capacity(lists.iter().map(Vec::len).sum());
    // What is left of the folders around the latest, the innermost last.
    let mut open = Vec::<Peekable<vec::IntoIter<Sighting>>>::new();
    for files in lists {
        while let Some(innermost) = open.last_mut() {
            all.extend(iter::from_fn(|| innermost.next_if(|it| it.path < files[0].path)));
            if open.pop_if(|rest| rest.peek().is_none()).is_none() {
                break;
            }
        }
        open.push(files.into_iter().peekable());
    }
    all.extend(open.into_iter().rev().flatten());
    all
}

impl OnDisk {
    fn stamp(&self) -> Option<Stamp> {
        if let OnDisk::Regular { stamp, .. } = self { Some(*stamp) } else { None }
    }
}

impl Findings {
    fn sight(&mut self, path: String, role: Role, disk: OnDisk) {
        if !matches!(disk, OnDisk::Missing) {
            self.files.push(Sighting { path, role, disk });
        }
    }

    fn skip_folder(&mut self, path: String, reason: SkipReason) {
        self.folders.push((path, Folder { scope: Err(reason), watch: None, listing: None }));
    }
}
