//! The one pool of threads, which indexing and every request share.
//!
//! The pool is a count of spare threads, each started for one batch. A batch that finds none spare,
//! as a nested one does, runs on its caller's thread: nothing waits for the pool, so it cannot
//! deadlock, and an idle server keeps no threads.

use std::cmp::Reverse;
use std::iter::Flatten;
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::{iter, panic, thread, vec};

use parking_lot::Mutex;

/// Starting a thread costs about as much as listing this many folders or reading this many files.
const MIN_ITEMS_PER_THREAD: usize = 2;
/// Taking a share costs about as much as one item without weight.
const LIGHT_ITEMS_PER_SHARE: usize = 64;

/// Clones share their threads. The default has none but the caller's.
#[derive(Clone, Debug, Default)]
pub struct Workers {
    spare: Arc<AtomicUsize>,
}

/// One spare thread, which goes back when this is dropped.
struct Loan<'w>(&'w Workers);

impl Workers {
    /// `threads` counts the caller's. `None` means one for each core.
    pub fn new(threads: Option<NonZeroUsize>) -> Workers {
        let threads = threads.or_else(|| thread::available_parallelism().ok());
        Workers { spare: Arc::new(threads.map_or(0, |threads| threads.get() - 1).into()) }
    }

    /// Maps `items`, starting them in order and keeping that order. The calling thread takes part.
    pub fn map<T, R: Send>(
        &self,
        items: impl IntoIterator<Item = T, IntoIter: ExactSizeIterator + Send>,
        work: impl Fn(T) -> R + Sync,
    ) -> Vec<R> {
        let items = items.into_iter();
        let helpers = (items.len() / MIN_ITEMS_PER_THREAD).saturating_sub(1);
        let queue = Mutex::new(items.enumerate());
        let drain = || {
            let claimed = iter::from_fn(|| queue.lock().next());
            claimed.map(|(index, item)| (index, work(item))).collect::<Vec<_>>()
        };
        let (mut results, helped) = self.with_helpers(iter::repeat_n(&drain, helpers), drain);
        results.extend(helped.into_iter().flatten());
        results.sort_by_key(|(index, _)| *index);
        results.into_iter().map(|(_, result)| result).collect()
    }

    /// The same, starting the heaviest first, so that no core is left with one of them at the end.
    /// Items without weight are handed out many at a time.
    pub(crate) fn map_heaviest_first<T: Sync, R: Send>(
        &self,
        items: &[T],
        weight: impl Fn(&T) -> u64,
        work: impl Fn(&T) -> R + Sync,
    ) -> Flatten<vec::IntoIter<Option<R>>> {
        let mut results: Vec<Option<R>> = iter::repeat_with(|| None).take(items.len()).collect();
        let mut tasks: Vec<_> = items.iter().zip(&mut results).collect();
        tasks.sort_by_key(|(item, _)| Reverse(weight(item)));
        let heavy_count = tasks.partition_point(|(item, _)| weight(item) > 0);
        let (heavy, light) = tasks.split_at_mut(heavy_count);
        let shares: Vec<_> =
            heavy.chunks_mut(1).chain(light.chunks_mut(LIGHT_ITEMS_PER_SHARE)).collect();
        self.map(shares, |share| {
            share.iter_mut().for_each(|(item, result)| **result = Some(work(item)));
        });
        results.into_iter().flatten()
    }

    /// Runs `work` here, and as many of `helpers` as there are spare threads.
    pub(crate) fn with_helpers<R, H: Send>(
        &self,
        helpers: impl Iterator<Item = impl FnOnce() -> H + Send>,
        work: impl FnOnce() -> R,
    ) -> (R, Vec<H>) {
        thread::scope(|scope| {
            let mut started = Vec::new();
            for (loan, helper) in iter::from_fn(|| self.lend()).zip(helpers) {
                let run = move || {
                    let _loan = loan;
                    helper()
                };
                // A thread that cannot be started only makes the batch slower.
                started.extend(thread::Builder::new().spawn_scoped(scope, run));
            }
            let result = work();
            let helped = started.into_iter().map(|helper| helper.join());
            (result, helped.map(|it| it.unwrap_or_else(|bug| panic::resume_unwind(bug))).collect())
        })
    }

    fn lend(&self) -> Option<Loan<'_>> {
        self.spare.fetch_update(Relaxed, Relaxed, |spare| spare.checked_sub(1)).ok()?;
        Some(Loan(self))
    }
}

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        self.0.spare.fetch_add(1, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::*;

    #[test]
    fn a_nested_batch_gets_no_more_threads_and_a_later_one_gets_them_back() {
        let workers = Workers::new(NonZeroUsize::new(3));
        for _ in 0..2 {
            // Neither lets a thread through until all three hold an item.
            let (all_started, all_done) = (Barrier::new(3), Barrier::new(3));
            let stayed = workers.map(0..6, |_| {
                all_started.wait();
                let inner = workers.map(0..1000, |_| thread::current().id());
                all_done.wait();
                inner.iter().all(|&id| id == thread::current().id())
            });
            assert_eq!(stayed, [true; 6]);
        }
    }
}
