//! The files of a folder as the engine sees them: the disk, with the editor's buffers on top.
//!
//! A refresh takes the paths that may have changed, walks them, and compares what it finds with
//! what it remembers. The first index, one saved file and a switch of branch all go that one way,
//! which is why a long-running process cannot drift from a fresh one.

mod conventions;
mod git_settings;
mod gitignore;
mod hidden;
mod history;
mod listing;
mod load;
#[cfg_attr(not(target_os = "linux"), path = "no_local.rs")]
mod local;
mod path;
mod policy;
mod read;
mod stamp;
mod walk;
#[cfg_attr(not(target_os = "linux"), path = "no_watch.rs")]
mod watch;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io, mem};

use rustc_hash::FxHashSet;

pub use self::hidden::hidden_repositories;
pub use self::history::HistoryPolicy;
use self::listing::SavedListings;
pub use self::load::{Analyzer, FileChange, FileState};
use self::load::{KnownFile, Load};
pub use self::path::{RootError, clean_path, resolve_root};
use self::path::{folders_above, split, subtree};
pub use self::policy::{Languages, skip_by_file_name};
use self::policy::{Policy, PolicySources, Verdict};
pub(crate) use self::read::{read_bytes, read_text, read_text_bytes};
use self::stamp::SavedStamps;
use self::walk::{Folder, FolderWalk, OnDisk, Sighting};
use self::watch::Watcher;
use crate::config::PathKind;
use crate::text::normalize;
use crate::{ConfigProblem, Content, FactCache, Role, SkipReason, Workers};

/// More than the files of one answer, so a request that is run again finds them all still held.
const MAX_HELD_FILES: usize = 64;
/// Enough that the cores seldom wait for one another, and few enough to stay in their caches.
const FILES_PER_BATCH: usize = 2048;
/// Listing fewer folders again costs the next process less than saving them does.
const MIN_NEW_LISTINGS: usize = 32;

pub struct Vfs {
    root: PathBuf,
    root_identity: Option<(u64, u64)>,
    cache: Arc<FactCache>,
    workers: Workers,
    user_ignore_file: Option<PathBuf>,
    policy: Policy,
    /// Without one, every refresh walks the whole tree.
    watcher: Option<Watcher>,
    folders: BTreeMap<String, Folder>,
    files: BTreeMap<String, KnownFile>,
    /// Those of the first refresh, until there is a second. Most processes ask once.
    first_files: Vec<(String, KnownFile)>,
    overlays: BTreeMap<String, Arc<str>>,
    /// Files whose text is kept in memory, the oldest first.
    held: VecDeque<String>,
    /// Paths to look at in the next refresh, besides those that the watcher names.
    dirty: BTreeSet<String>,
    unsaved_stamps: usize,
    unsaved_listings: usize,
}

/// What a refresh found.
pub struct Refresh<S> {
    /// By path.
    pub changes: Vec<FileChange<S>>,
    /// All the folders that are left out, if they or the configuration may have changed.
    pub left_out: Option<LeftOut>,
}

/// The folders that are not indexed, by path.
#[derive(Default)]
pub struct LeftOut {
    pub skipped: Vec<(String, SkipReason)>,
    /// By `.gitignore` alone, but for what `include` names in them.
    pub ignored: Vec<String>,
}

impl Vfs {
    /// `root` is from [`resolve_root`]. Nothing is walked until the first refresh.
    pub fn new(
        root: PathBuf,
        cache: Arc<FactCache>,
        languages: Languages,
        workers: Workers,
        watch: bool,
    ) -> Vfs {
        Vfs {
            root,
            root_identity: None,
            cache,
            workers,
            user_ignore_file: gitignore::user_ignore_file(),
            policy: Policy::new(PolicySources::default(), languages),
            watcher: watch.then(Watcher::new).flatten(),
            folders: BTreeMap::new(),
            files: BTreeMap::new(),
            first_files: Vec::new(),
            overlays: BTreeMap::new(),
            held: VecDeque::new(),
            dirty: BTreeSet::new(),
            unsaved_stamps: 0,
            unsaved_listings: 0,
        }
    }

    /// Replaces the editor's texts, which are by paths from [`clean_path`].
    pub fn set_overlays(&mut self, overlays: &BTreeMap<String, Arc<str>>) {
        let before = mem::replace(&mut self.overlays, overlays.clone());
        for path in before.keys().chain(overlays.keys()) {
            if before.get(path).map(Arc::as_ptr) != overlays.get(path).map(Arc::as_ptr) {
                self.dirty.insert(path.clone());
            }
        }
    }

    /// Keeps a file's text in memory from the next refresh on, so that no request finds it stale.
    pub fn hold(&mut self, path: &str) {
        self.held.retain(|other| other != path);
        self.held.push_back(path.to_owned());
        self.dirty.insert(path.to_owned());
    }

    /// Lets go of the files that have been held longest, if there are many.
    pub fn release_held(&mut self) {
        self.dirty.extend(self.held.drain(..self.held.len().saturating_sub(MAX_HELD_FILES)));
    }

    pub fn config_problems(&self) -> &[ConfigProblem] {
        &self.policy.config.problems
    }

    pub fn entry_points(&self) -> &crate::EntryPoints {
        &self.policy.config.entry_points
    }

    pub fn dependencies(&self) -> &crate::Dependencies {
        &self.policy.config.dependencies
    }

    /// Catches up with every write that has finished.
    ///
    /// `proceed` is called, on any thread, before each file that may need work, with the number of
    /// such files. Once it returns false the rest are left for the next refresh.
    pub fn refresh<A: Analyzer>(
        &mut self,
        analyzer: &A,
        proceed: &(dyn Fn(usize) -> bool + Sync),
    ) -> io::Result<Refresh<A::Summary>> {
        let is_first = self.folders.is_empty();
        extend_map(&mut self.files, mem::take(&mut self.first_files));
        let written = self.take_events()?;
        let paths = outermost(mem::take(&mut self.dirty));
        let (sightings, folders_changed) = self.walk(&paths);
        let removals = self.remove_unseen(&paths, &sightings);
        let saved = if is_first {
            SavedStamps::load(&self.cache, &self.root, self.policy.languages.lookalikes)
        } else {
            SavedStamps::default()
        };
        let mut changes = self.load(sightings, &written, &saved, analyzer, proceed);
        changes.extend(removals);
        changes.sort_unstable_by(|a, b| a.path.cmp(&b.path));
        Ok(Refresh { changes, left_out: folders_changed.then(|| self.left_out()) })
    }

    fn left_out(&self) -> LeftOut {
        let mut left_out = LeftOut::default();
        for (path, folder) in &self.folders {
            match &folder.scope {
                Err(SkipReason::Ignored) => left_out.ignored.push(path.clone()),
                Err(reason) => left_out.skipped.push((path.clone(), reason.clone())),
                Ok(scope) if scope.included_only => left_out.ignored.push(path.clone()),
                Ok(_) => {}
            }
        }
        left_out
    }

    /// The write that tells the next process what the files hold, if at least `min_news` of them
    /// are news to it.
    pub fn plan_stamps(&mut self, min_news: usize) -> Option<impl FnOnce() + use<>> {
        if self.unsaved_stamps < min_news {
            return None;
        }
        self.unsaved_stamps = 0;
        let files = self.files.values().chain(self.first_files.iter().map(|(_, entry)| entry));
        let files = files.filter_map(|entry| Some((entry.stamp?, entry.disk())));
        let (key, bytes) = SavedStamps::encode(&self.root, self.policy.languages.lookalikes, files);
        let cache = Arc::clone(&self.cache);
        Some(move || cache.insert(key, &bytes))
    }

    /// The same for what the folders hold.
    pub fn plan_listings(&mut self) -> Option<impl FnOnce() + use<>> {
        if self.unsaved_listings < MIN_NEW_LISTINGS {
            return None;
        }
        self.unsaved_listings = 0;
        let listings = self.folders.values().filter_map(|folder| folder.listing.as_ref());
        let (key, bytes) = SavedListings::encode(&self.root, listings)?;
        let cache = Arc::clone(&self.cache);
        Some(move || cache.insert(key, &bytes))
    }

    /// Marks what may have changed as dirty, and returns the paths that had an event of their own.
    fn take_events(&mut self) -> io::Result<BTreeSet<String>> {
        // Moving a folder above the root gives no event.
        let before = self.root_identity.take();
        self.root_identity = Some(identity(&self.root)?);
        let events = self.watcher.as_mut().and_then(Watcher::changes);
        let sources = PolicySources::read(&self.root, self.user_ignore_file.as_deref());
        if events.is_none() || before != self.root_identity || sources != self.policy.sources {
            self.dirty.insert(String::new());
        }
        if sources != self.policy.sources {
            self.policy = Policy::new(sources, self.policy.languages);
        }
        let events = events.unwrap_or_default();
        let root_scope = self.folders.get("").and_then(|root| root.scope.as_ref().ok());
        let has_catch_all = root_scope.is_some_and(|scope| scope.has_catch_all);
        for path in &events {
            let is_decisive =
                policy::affects_folder(path) || (has_catch_all && !path.contains('/'));
            let path = if is_decisive { split(path).0 } else { path };
            self.dirty.insert(path.to_owned());
        }
        Ok(events)
    }

    /// Replaces the folders under `paths`. Returns the files there by path, and whether there were folders.
    fn walk(&mut self, paths: &[String]) -> (Vec<Sighting>, bool) {
        if paths.is_empty() {
            return (Vec::new(), false);
        }
        let saved = match self.folders.is_empty() {
            true => SavedListings::load(&self.cache, &self.root),
            false => SavedListings::default(),
        };
        let device = self.root_identity.map(|(device, _)| device);
        let walk = FolderWalk {
            root: &self.root,
            policy: &self.policy,
            watcher: self.watcher.as_ref(),
            known: &self.folders,
            saved: &saved,
            local_device: if local::is_local(&self.root) { device } else { None },
        };
        let found = walk.run(paths.iter().map(String::as_str), &self.workers);
        self.unsaved_listings += found.new_listings;
        let before = paths.iter().flat_map(|path| subtree(&self.folders, path));
        let before: Vec<_> = before.map(|(path, folder)| (path.clone(), folder.watch)).collect();
        let folders_changed = !before.is_empty() || !found.folders.is_empty();
        for (path, _) in &before {
            self.folders.remove(path);
        }
        extend_map(&mut self.folders, found.folders);
        self.watcher.take_if(|watcher| !watcher.is_complete());
        for (path, watch) in before {
            if let (Some(watcher), Some(id)) = (&mut self.watcher, watch)
                && self.folders.get(&path).is_none_or(|folder| folder.watch != watch)
            {
                watcher.remove(id, &path);
            }
        }
        let mut files = found.files;
        for (path, text) in paths.iter().flat_map(|path| subtree(&self.overlays, path)) {
            let on_disk = files.iter().position(|file| file.path == *path);
            let disk = on_disk.map_or(OnDisk::Missing, |index| files.remove(index).disk);
            let disk = policy::skip_by_file_name(path).map_or(disk, OnDisk::Refused);
            let role = self.overlay_role(path, text);
            files.extend(role.map(|role| Sighting { path: path.clone(), role, disk }));
        }
        files.sort_unstable_by(|a, b| a.path.cmp(&b.path));
        (files, folders_changed)
    }

    /// The role that a buffer would have once saved. Its folders need not exist yet.
    fn overlay_role(&self, path: &str, text: &str) -> Option<Role> {
        let mut scope = self.folders.get("")?.scope.clone().ok()?;
        for folder in folders_above(path) {
            scope = match self.folders.get(folder) {
                Some(known) => known.scope.clone().ok()?,
                None => match self.policy.judge_path(&scope, folder) {
                    Verdict::Enter(scope) => scope,
                    Verdict::Skip(_) | Verdict::Ignore => return None,
                },
            };
        }
        self.policy.judge_file(&scope, path, || text.lines().next().map(|it| normalize(it.into())))
    }

    fn remove_unseen<S>(&mut self, paths: &[String], seen: &[Sighting]) -> Vec<FileChange<S>> {
        if self.files.is_empty() {
            return Vec::new();
        }
        let seen: FxHashSet<_> = seen.iter().map(|sighting| &sighting.path).collect();
        let before = paths.iter().flat_map(|path| subtree(&self.files, path)).map(|(path, _)| path);
        let gone: Vec<_> = before.filter(|path| !seen.contains(path)).cloned().collect();
        let remove = |path| {
            let state = FileState { content: Content::Absent, ..self.files.remove(&path)?.state };
            Some(FileChange { path, state, summary: None })
        };
        gone.into_iter().filter_map(remove).collect()
    }

    /// Reads and analyses what has changed. No stamp is trusted for a file in `written`.
    fn load<A: Analyzer>(
        &mut self,
        sightings: Vec<Sighting>,
        written: &BTreeSet<String>,
        saved: &SavedStamps,
        analyzer: &A,
        proceed: &(dyn Fn(usize) -> bool + Sync),
    ) -> Vec<FileChange<A::Summary>> {
        let mut due = sightings;
        if !self.files.is_empty() {
            due.retain(|sighting| !self.plan(sighting, written, saved).is_idle());
        }
        let total = due.len();
        let (mut entries, mut changes) = (Vec::with_capacity(total), Vec::with_capacity(total));
        let (mut put_off, mut news) = (Vec::new(), 0);
        for batch in due.chunks_mut(FILES_PER_BATCH) {
            let loads: Vec<_> = batch.iter().map(|it| self.plan(it, written, saved)).collect();
            let run = |load: &Load<'_>| {
                let (entry, change) = proceed(total).then(|| load.run(&self.root, analyzer))?;
                let is_news = load.known.is_none() && entry.disk().content.hash().is_some();
                Some((entry, change, is_news))
            };
            let results = self.workers.map_heaviest_first(&loads, Load::weight, run);
            for (sighting, result) in batch.iter_mut().zip(results) {
                let path = mem::take(&mut sighting.path);
                let Some((entry, change, is_news)) = result else {
                    put_off.push(path);
                    continue;
                };
                news += usize::from(is_news);
                entries.push((path, entry));
                changes.extend(change);
            }
        }
        self.dirty.extend(put_off);
        self.unsaved_stamps += news;
        self.remember(entries);
        changes
    }

    fn remember(&mut self, mut entries: Vec<(String, KnownFile)>) {
        for (path, _) in entries.extract_if(.., |(_, it)| it.state.content == Content::Absent) {
            self.files.remove(&path);
        }
        if self.files.is_empty() {
            self.first_files = entries;
        } else {
            self.files.extend(entries);
        }
    }

    fn plan<'a>(
        &'a self,
        sighting: &'a Sighting,
        written: &BTreeSet<String>,
        saved: &SavedStamps,
    ) -> Load<'a> {
        let path = &sighting.path;
        let entry = self.files.get(path);
        let known = match (&sighting.disk, entry) {
            _ if written.contains(path) => None,
            (OnDisk::Regular { stamp, .. }, None) => saved.get(*stamp),
            (OnDisk::Regular { stamp, .. }, Some(entry)) if entry.stamp == Some(*stamp) => {
                Some(entry.disk())
            }
            _ => None,
        };
        Load {
            known,
            lookalikes: self.policy.languages.lookalikes,
            is_dictated: self.policy.dictates_language(path),
            overlay: self.overlays.get(path).map(|text| &**text),
            is_held: self.held.contains(path),
            deprioritized: self.policy.config.deprioritize.covers(path, PathKind::File),
            before: entry.map(|entry| &entry.state),
            sighting,
        }
    }
}

/// A map is built far faster from all its entries than by inserting them.
fn extend_map<V>(map: &mut BTreeMap<String, V>, entries: Vec<(String, V)>) {
    if map.is_empty() {
        *map = entries.into_iter().collect();
    } else {
        map.extend(entries);
    }
}

/// The paths that are not below another of them.
fn outermost(paths: BTreeSet<String>) -> Vec<String> {
    if paths.contains("") {
        return vec![String::new()];
    }
    let is_outermost = |path: &&String| !folders_above(path).any(|folder| paths.contains(folder));
    paths.iter().filter(is_outermost).cloned().collect()
}

fn identity(folder: &Path) -> io::Result<(u64, u64)> {
    let metadata = fs::metadata(folder)?;
    if !metadata.is_dir() {
        return Err(io::ErrorKind::NotADirectory.into());
    }
    Ok(stamp::identity_of(&metadata))
}
