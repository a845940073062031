//! Learns from the kernel which paths have changed, where the kernel can promise to tell of all.
//!
//! Linux queues an inotify event before the call that caused it returns. Reading the queue to its
//! end is therefore a barrier: it needs no thread, no delay and no marker file. No other system
//! makes that promise, nor does a network mount. There, each refresh walks the tree instead.

use std::collections::BTreeSet;
use std::mem::MaybeUninit;
use std::os::fd::OwnedFd;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use rustix::fs::inotify::{self, CreateFlags, ReadFlags, WatchFlags};
use rustix::io::Errno;

use super::local::is_local_system;
use super::path::join;

/// Stops a writer that is faster than we are from holding a refresh forever.
const MAX_EVENTS: usize = 100_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct WatchId(i32);

pub(super) struct Watcher {
    queue: OwnedFd,
    folders: Mutex<FxHashMap<i32, String>>,
    is_complete: AtomicBool,
}

impl Watcher {
    pub(super) fn new() -> Option<Watcher> {
        let queue = inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK).ok()?;
        Some(Watcher { queue, folders: Mutex::default(), is_complete: AtomicBool::new(true) })
    }

    /// Watches the entries of one folder, whose path in the workspace is `path`.
    pub(super) fn add(&self, folder: &Path, path: &str) -> Option<WatchId> {
        let flags = WatchFlags::MODIFY
            | WatchFlags::CLOSE_WRITE
            | WatchFlags::ATTRIB
            | WatchFlags::CREATE
            | WatchFlags::DELETE
            | WatchFlags::MOVE
            | WatchFlags::MOVE_SELF
            | WatchFlags::ONLYDIR
            | WatchFlags::DONT_FOLLOW
            | WatchFlags::EXCL_UNLINK;
        let added = rustix::fs::statfs(folder).and_then(|system| {
            if !is_local_system(&system) {
                return Err(Errno::REMOTE);
            }
            inotify::add_watch(&self.queue, folder, flags)
        });
        match added {
            Ok(id) => {
                self.folders.lock().insert(id, path.to_owned());
                return Some(WatchId(id));
            }
            // The folder cannot be listed either, and its parent tells when that changes.
            Err(Errno::NOENT | Errno::NOTDIR | Errno::ACCESS | Errno::NAMETOOLONG) => {}
            Err(error) => {
                if self.is_complete.swap(false, Ordering::Relaxed) {
                    tracing::warn!("cannot watch {folder:?}, so requests walk: {error}");
                }
            }
        }
        None
    }

    /// Ends a watch, unless its folder has been moved and added again under another path.
    pub(super) fn remove(&mut self, WatchId(id): WatchId, path: &str) {
        let folders = self.folders.get_mut();
        if folders.get(&id).is_some_and(|current| current == path) {
            folders.remove(&id);
            // The watch of a deleted folder is gone already.
            inotify::remove_watch(&self.queue, id).ok();
        }
    }

    /// Whether every folder that was added is watched.
    pub(super) fn is_complete(&self) -> bool {
        self.is_complete.load(Ordering::Relaxed)
    }

    /// The paths that have changed since the last call; `None` if any may have.
    pub(super) fn changes(&mut self) -> Option<BTreeSet<String>> {
        let mut buffer = [MaybeUninit::uninit(); 16 << 10];
        let mut events = inotify::Reader::new(&self.queue, &mut buffer);
        let mut paths = BTreeSet::new();
        let mut is_exact = true;
        for _ in 0..MAX_EVENTS {
            let event = match events.next() {
                Ok(event) => event,
                Err(Errno::AGAIN) => return is_exact.then_some(paths),
                Err(_) => return None,
            };
            is_exact &= !event.events().intersects(ReadFlags::QUEUE_OVERFLOW | ReadFlags::UNMOUNT);
            let Some(folder) = self.folders.get_mut().get(&event.wd()) else { continue };
            // An event with no name is about the folder. A name that cannot be a path of the
            // workspace is found by listing the folder.
            let name = event.file_name().and_then(|name| name.to_str().ok());
            let name = name.filter(|name| !name.contains(char::is_control));
            paths.insert(name.map_or_else(|| folder.clone(), |name| join(folder, name)));
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::sync::Arc;

    use crate::{Analyzer, Content, LanguageTag, Languages, Role, SkipReason, Vfs, Workers};

    struct Nothing;

    impl Analyzer for Nothing {
        type Summary = ();

        fn recall(&self, _: &str, _: LanguageTag, _: &Content) -> Option<()> {
            None
        }

        fn analyze(&self, _: &str, _: LanguageTag, _: &Content, _: &str) -> Result<(), SkipReason> {
            Ok(())
        }
    }

    fn changed_paths(vfs: &mut Vfs) -> Vec<String> {
        let changes = vfs.refresh(&Nothing, &|_| true).unwrap().changes;
        changes.into_iter().map(|change| change.path).collect()
    }

    #[test]
    fn after_a_watch_is_refused_every_refresh_walks() {
        let (root, outside) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        let languages =
            Languages { classify: |_, _| Some(Role::Manifest), named: |_| None, lookalikes: &[] };
        let mut vfs =
            Vfs::new(root.path().into(), Arc::default(), languages, Workers::new(None), true);

        // A loop of links is refused in the same branch as a watch past the system's limit.
        let link = outside.path().join("loop");
        std::os::unix::fs::symlink(&link, &link).unwrap();
        assert!(vfs.watcher.as_ref().unwrap().add(&link, "loop").is_none());
        assert!(changed_paths(&mut vfs).is_empty());
        assert!(vfs.watcher.is_none());

        let file = root.path().join("new/a.toml");
        fs::create_dir(root.path().join("new")).unwrap();
        fs::write(&file, "").unwrap();
        assert_eq!(changed_paths(&mut vfs), ["new/a.toml"]);
        assert!(changed_paths(&mut vfs).is_empty());
        fs::remove_file(&file).unwrap();
        assert_eq!(changed_paths(&mut vfs), ["new/a.toml"]);
    }
}
