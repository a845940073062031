//! Runs a batch of work on all cores.
//!
//! The threads live for one batch. A shared pool would deadlock once its own threads made
//! requests, and an idle server would keep it for nothing.

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{panic, thread};

/// Starting a thread costs about as much as listing this many folders or reading this many files.
const MIN_ITEMS_PER_THREAD: usize = 2;

/// How many threads share a batch.
#[derive(Clone, Copy, Debug)]
pub struct Workers(NonZeroUsize);

impl Workers {
    pub(crate) const ONE: Workers = Workers(NonZeroUsize::MIN);

    /// `None` means one for each core.
    pub fn new(threads: Option<NonZeroUsize>) -> Workers {
        let threads = threads.or_else(|| thread::available_parallelism().ok());
        Workers(threads.unwrap_or(NonZeroUsize::MIN))
    }

    pub(crate) fn count(self) -> usize {
        self.0.get()
    }

    /// Maps `items`, starting them in order and keeping that order. The calling thread takes part.
    pub fn map<T: Sync, R: Send>(self, items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
        let threads = self.count().min(items.len() / MIN_ITEMS_PER_THREAD);
        if threads <= 1 {
            return items.iter().map(work).collect();
        }
        let next = AtomicUsize::new(0);
        let drain = || {
            let claim = || {
                let index = next.fetch_add(1, Ordering::Relaxed);
                Some((index, work(items.get(index)?)))
            };
            std::iter::from_fn(claim).collect::<Vec<_>>()
        };
        let mut results = thread::scope(|scope| {
            // A thread that cannot be started only makes the batch slower.
            let spawn = |_| thread::Builder::new().spawn_scoped(scope, drain).ok();
            let others: Vec<_> = (1..threads).filter_map(spawn).collect();
            let mut results = drain();
            for other in others {
                results.extend(other.join().unwrap_or_else(|bug| panic::resume_unwind(bug)));
            }
            results
        });
        results.sort_by_key(|(index, _)| *index);
        results.into_iter().map(|(_, result)| result).collect()
    }
}
