//! One database of a folder, and how it catches up with the disk and the editor.

use std::collections::BTreeMap;
use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use base_db::{Db, FactCache, Vfs, Workers};
use hir_lite::{LostIndex, StoredFiles, kept};
use parking_lot::{Mutex, MutexGuard};

use crate::analyzer::LANGUAGES;
use crate::snapshot::{Stale, panic_message};
use crate::{Error, Host, Progress, RequestOptions, Snapshot};

/// How often a waiting request reports progress and looks for its cancellation.
const WAIT_TICK: Duration = Duration::from_millis(80);
/// Salsa frees memory only while nothing runs. A request that is alone lets it, and so does one in
/// this many of the others, at the price of cancelling the rest.
const REQUESTS_PER_TRIM: usize = 16;

/// What a database is made from.
pub(super) struct Sources {
    pub(super) root: PathBuf,
    pub(super) cache: Arc<FactCache>,
    pub(super) workers: Workers,
    /// Kept apart from any database, so that an editor never waits for indexing.
    pub(super) overlays: Mutex<BTreeMap<String, Arc<str>>>,
}

#[derive(Default)]
pub(super) struct Replica {
    watches: bool,
    /// Whether what it works out is left in the cache.
    is_saved: bool,
    slot: Mutex<Slot>,
    files_started: AtomicUsize,
    files_total: AtomicUsize,
}

#[derive(Default)]
struct Slot {
    /// `None` before the first request, and after a panic that may have left it inconsistent.
    state: Option<State>,
    has_lost_stored_index: bool,
}

struct State {
    host: Host,
    vfs: Vfs,
    /// Every write that finished before this moment has been applied.
    fresh_as_of: Option<Instant>,
    requests: usize,
}

/// The right to write to a replica.
pub(super) struct Locked<'a> {
    replica: &'a Replica,
    slot: MutexGuard<'a, Slot>,
}

impl Replica {
    pub(super) fn saved(watches: bool) -> Replica {
        Replica { watches, is_saved: true, ..Replica::default() }
    }

    pub(super) fn lock(&self, waiter: &Waiter<'_>) -> Result<Locked<'_>, Error> {
        while !waiter.options.cancellation.is_cancelled() {
            match self.slot.try_lock_for(WAIT_TICK) {
                Some(slot) => return Ok(Locked { replica: self, slot }),
                None => waiter.report(self.progress()),
            }
        }
        Err(Error::Cancelled)
    }

    /// The writes to the cache that are due. They need neither the lock nor a snapshot.
    pub(super) fn plan_saves(&self, min_new_stamps: usize) -> Vec<Box<dyn FnOnce()>> {
        let mut saves = Vec::<Box<dyn FnOnce()>>::new();
        let mut slot = self.slot.lock();
        let Some(State { host, vfs, .. }) = &mut slot.state else { return saves };
        let stamps = vfs.plan_stamps(min_new_stamps);
        let has_news = stamps.is_some();
        saves.extend(stamps.map(|save| Box::new(save) as _));
        if host.db.cache().is_on_disk() {
            saves.extend(vfs.plan_listings().map(|save| Box::new(save) as _));
            saves.extend(host.writer.plan_save(&host.db));
            saves.extend(
                text_search::plan_sieves(&host.db, has_news).map(|save| Box::new(save) as _),
            );
        }
        saves
    }

    /// The same for the results of queries. Planning it runs some, so a write may call it off.
    pub(super) fn plan_keeping(&self) -> Option<impl FnOnce() + use<>> {
        let snapshot = self.slot.lock().state.as_ref()?.host.snapshot();
        snapshot.with_db(|db| kept::plan_save(db)).ok()?
    }

    pub(super) fn stop_tracing(&self) {
        if let Some(state) = &self.slot.lock().state
            && let Some(tracer) = state.host.db.tracer()
        {
            tracer.stop();
        }
    }

    pub(super) fn forget_stored_index(&self) {
        self.slot.lock().forget_stored_index();
    }

    /// Frees the database, unless it is in use or has been within `age`.
    pub(super) fn clear_if_older(&self, age: Duration) {
        let Some(mut slot) = self.slot.try_lock() else { return };
        let used = slot.state.as_ref().and_then(|state| state.fresh_as_of);
        if used.is_none_or(|moment| moment.elapsed() >= age) {
            *slot = Slot::default();
        }
    }

    fn new_state(&self, sources: &Sources, uses_stored_index: bool) -> State {
        let Sources { root, cache, workers, .. } = sources;
        let vfs = Vfs::new(root.clone(), cache.clone(), LANGUAGES, workers.clone(), self.watches);
        let mut host = Host::with_root(Some(root.clone()), cache.clone(), workers.clone());
        if self.is_saved && cache.is_on_disk() {
            host.db = host.db.tracing();
        }
        if uses_stored_index {
            host.analyzer.stored = StoredFiles::load(cache.clone(), root);
            host.writer.relies_on_cache = cache.is_on_disk();
        }
        State { host, vfs, fresh_as_of: None, requests: 0 }
    }

    fn refresh(
        &self,
        state: &mut State,
        sources: &Sources,
        waiter: &Waiter<'_>,
    ) -> Result<(), Error> {
        let State { host, vfs, fresh_as_of, .. } = state;
        let started = Instant::now();
        *fresh_as_of = None;
        vfs.set_overlays(&sources.overlays.lock());
        self.files_total.store(0, Ordering::Relaxed);
        self.files_started.store(0, Ordering::Relaxed);
        let cancellation = &waiter.options.cancellation;
        loop {
            let done = self.files_started.load(Ordering::Relaxed);
            let proceed = |due| {
                if host.analyzer.is_full() {
                    return false;
                }
                self.files_total.store(done + due, Ordering::Relaxed);
                self.files_started.fetch_add(1, Ordering::Relaxed);
                waiter.report(self.progress());
                !cancellation.is_cancelled()
            };
            let refresh = vfs.refresh(&host.analyzer, &proceed);
            let refresh = refresh.map_err(|error| questions::no_folder(&sources.root, &error))?;
            let (changed, loaded) = (refresh.changes.len(), started.elapsed());
            let has_put_off = host.analyzer.is_full();
            host.write(refresh.changes);
            host.db.set_entry_points(vfs.entry_points());
            host.db.set_dependencies(vfs.dependencies());
            if let Some(left_out) = refresh.left_out {
                host.db.set_survey(vfs.config_problems(), left_out);
            }
            tracing::debug!(changed, ?loaded, total = ?started.elapsed(), "refreshed");
            if !has_put_off {
                break;
            }
        }
        if cancellation.is_cancelled() {
            return Err(Error::Cancelled);
        }
        *fresh_as_of = Some(started);
        Ok(())
    }

    fn progress(&self) -> Progress {
        let total = self.files_total.load(Ordering::Relaxed);
        Progress { done: self.files_started.load(Ordering::Relaxed).min(total), total }
    }
}

impl Locked<'_> {
    /// A snapshot that is fresh enough for `waiter`, and that has the `stale` files in memory.
    pub(super) fn prepare(
        &mut self,
        sources: &Sources,
        waiter: &Waiter<'_>,
        stale: &Stale,
        is_alone: bool,
    ) -> Result<Snapshot, Error> {
        if stale.index {
            self.slot.forget_stored_index();
        }
        let prepare = || {
            let Slot { state, has_lost_stored_index } = &mut *self.slot;
            let state = state
                .get_or_insert_with(|| self.replica.new_state(sources, !*has_lost_stored_index));
            // Requests that queued up during one refresh share the next.
            let is_fresh = state.fresh_as_of.is_some_and(|moment| moment > waiter.since);
            if !is_fresh {
                state.vfs.release_held();
                state.requests += 1;
                if is_alone || state.requests.is_multiple_of(REQUESTS_PER_TRIM) {
                    state.host.trim_memory();
                }
            }
            if !is_fresh || !stale.paths.is_empty() {
                stale.paths.iter().for_each(|path| state.vfs.hold(path));
                self.replica.refresh(state, sources, waiter)?;
            }
            Ok(state.host.snapshot().with_cancellation(waiter.options.cancellation.clone()))
        };
        panic::catch_unwind(AssertUnwindSafe(prepare)).unwrap_or_else(|payload| {
            if payload.is::<LostIndex>() && self.slot.forget_stored_index() {
                return self.prepare(sources, waiter, stale, is_alone);
            }
            self.slot.state = None;
            Err(Error::Internal(panic_message(&*payload)))
        })
    }
}

impl Slot {
    /// Has the next request start anew, from each file's own summary. Returns whether that is news.
    fn forget_stored_index(&mut self) -> bool {
        let is_news = !self.has_lost_stored_index;
        if is_news {
            tracing::info!("a part of the stored index is gone");
            *self = Slot { state: None, has_lost_stored_index: true };
        }
        is_news
    }
}

/// A request, while it waits for the database.
pub(super) struct Waiter<'a> {
    options: &'a RequestOptions,
    since: Instant,
    thread: ThreadId,
    last_report: Mutex<Instant>,
}

impl Waiter<'_> {
    pub(super) fn new(options: &RequestOptions) -> Waiter<'_> {
        let since = Instant::now();
        Waiter { options, since, thread: thread::current().id(), last_report: Mutex::new(since) }
    }

    /// Passes `progress` on, if this is the requesting thread and a report is due.
    fn report(&self, progress: Progress) {
        let Some(report) = &self.options.progress else { return };
        if thread::current().id() == self.thread && self.last_report.lock().elapsed() >= WAIT_TICK {
            *self.last_report.lock() = Instant::now();
            report(progress);
        }
    }
}
