//! How many threads share the files while they change.
//!
//! A request catches up with the disk and asks a snapshot of the live database. Another request's
//! write may then cancel it, and it tries again with the memos that it made, so no long request
//! holds up an edit. One that is starved moves to a second database, which it has to itself. No
//! write reaches it there, and a file that changed under it is kept in memory, so it always ends.

use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use base_db::{FactCache, Workers};
use parking_lot::Mutex;

use super::replica::{Replica, Sources, Waiter};
use crate::snapshot::Stale;
use crate::{Error, RequestOptions, Snapshot, WorkspaceOptions};

/// A request is starved once writes have cancelled it this often, and have cost it this much. A
/// short one does better to try again than to wait for the second database.
const MIN_INTERRUPTIONS: usize = 2;
const MIN_LOST_TIME: Duration = Duration::from_millis(100);
/// So is any request after this many attempts.
const SHARED_ATTEMPTS: usize = 64;
/// How often it may then fail with no stale file to blame, as it does if a query keeps panicking.
const UNEXPLAINED_ATTEMPTS: usize = 8;
/// The second database keeps its memos this long, since an agent asks again while the user types.
pub(super) const ASIDE_LIFETIME: Duration = Duration::from_secs(60);

pub(super) struct Engine {
    pub(super) sources: Sources,
    options: WorkspaceOptions,
    live: Replica,
    /// For starved requests, one at a time. It is empty until there is one.
    aside: Replica,
    /// Each request to the live database holds a clone, to be counted.
    running: Arc<()>,
    /// Held while saving, so that one save cannot return before another has written its share.
    saving: Mutex<()>,
}

impl Engine {
    pub(super) fn new(root: PathBuf, options: &WorkspaceOptions) -> Engine {
        let cache: Arc<FactCache> = Arc::new(options.cache.open());
        let workers = Workers::new(options.threads);
        Engine {
            sources: Sources { root, cache, workers, overlays: Mutex::default() },
            options: options.clone(),
            live: Replica::saved(options.watch),
            aside: Replica::default(),
            running: Arc::default(),
            saving: Mutex::default(),
        }
    }

    pub(super) fn request<T>(
        &self,
        options: &RequestOptions,
        mut ask: impl FnMut(&Snapshot) -> Result<T, Error>,
    ) -> Result<T, Error> {
        match self.ask_live(options, &mut ask) {
            Err(Error::Outdated) => self.ask_aside(options, ask),
            answer => answer,
        }
    }

    /// Fails with [`Error::Outdated`] if the request is starved.
    pub(super) fn ask_live<T>(
        &self,
        options: &RequestOptions,
        mut ask: impl FnMut(&Snapshot) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let (waiter, running) = (Waiter::new(options), Arc::clone(&self.running));
        let mut stale = Stale::default();
        let (mut interruptions, mut lost) = (0, Duration::ZERO);
        for _ in 0..SHARED_ATTEMPTS {
            let mut live = self.live.lock(&waiter)?;
            let is_alone = Arc::strong_count(&running) <= 2;
            let snapshot = live.prepare(&self.sources, &waiter, &stale, is_alone)?;
            drop(live);
            let started = Instant::now();
            match ask(&snapshot) {
                Err(Error::Outdated) => stale = snapshot.take_stale(),
                answer => return answer,
            }
            if stale.paths.is_empty() && !stale.index {
                interruptions += 1;
                lost += started.elapsed();
            }
            if interruptions >= MIN_INTERRUPTIONS && lost >= MIN_LOST_TIME {
                break;
            }
        }
        Err(Error::Outdated)
    }

    fn ask_aside<T>(
        &self,
        options: &RequestOptions,
        mut ask: impl FnMut(&Snapshot) -> Result<T, Error>,
    ) -> Result<T, Error> {
        tracing::debug!("a starved request moves aside");
        let waiter = Waiter::new(options);
        let mut aside = self.aside.lock(&waiter)?;
        let mut stale = Stale::default();
        let mut unexplained = 0;
        while unexplained < UNEXPLAINED_ATTEMPTS {
            let snapshot = aside.prepare(&self.sources, &waiter, &stale, true)?;
            match ask(&snapshot) {
                Err(Error::Outdated) => stale = snapshot.take_stale(),
                answer => return answer,
            }
            unexplained += usize::from(stale.paths.is_empty());
        }
        Err(Error::Outdated)
    }

    pub(super) fn set_overlay(&self, path: &str, text: Option<String>) {
        let Some(path) = base_db::clean_path(path) else { return };
        let text = text.map(Arc::<str>::from);
        let mut overlays = self.sources.overlays.lock();
        match text {
            Some(text) => overlays.insert(path, text),
            None => overlays.remove(&path),
        };
    }

    pub(super) fn check_cache(&self) -> Result<(), Error> {
        self.options.cache.check_writable(&self.sources.cache)
    }

    /// Writes the cache, with the files' stamps if at least `min_new_stamps` are new. Requests go on
    /// meanwhile: what is to be written is copied out of the database first.
    pub(super) fn save(&self, min_new_stamps: usize) {
        let _saving = self.saving.lock();
        let save = || {
            self.live.plan_saves(min_new_stamps).into_iter().for_each(|save| save());
            self.live.plan_keeping().into_iter().for_each(|save| save());
        };
        if panic::catch_unwind(AssertUnwindSafe(save)).is_err() {
            self.live.forget_stored_index();
        }
        self.sources.cache.flush();
    }

    pub(super) fn stop_tracing(&self) {
        self.live.stop_tracing();
    }

    pub(super) fn free_idle_memory(&self) {
        self.aside.clear_if_older(ASIDE_LIFETIME);
    }
}
