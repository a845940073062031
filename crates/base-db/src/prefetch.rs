//! Lets other cores run the queries that one query is about to need.

use std::iter;
use std::panic::{self, AssertUnwindSafe};

use parking_lot::Mutex;

use crate::Db;

/// A batch has a few dozen items and takes milliseconds, so more threads would only be starting.
const MAX_HELPERS: usize = 3;
/// Starting a thread costs about as much as this many items.
const MIN_ITEMS_PER_HELPER: usize = 3;

/// Runs `work`, which goes through `items` from the first, while other threads `warm` them from
/// the last.
///
/// The helpers only fill memos. `work` alone computes the result and has dependencies, so neither
/// depends on how far they get.
pub fn with_prefetch<T: Sync, R>(
    db: &dyn Db,
    items: &[T],
    warm: impl Fn(&dyn Db, &T) + Sync,
    work: impl FnOnce() -> R,
) -> R {
    let unclaimed = Mutex::new(items);
    let claim = || unclaimed.lock().split_off_last();
    let warm_all = |db: &dyn Db| iter::from_fn(claim).for_each(|item| warm(db, item));
    let helper = || helper(db, warm_all);
    let wanted = MAX_HELPERS.min(items.len() / MIN_ITEMS_PER_HELPER);
    let (result, _) = db.workers().with_helpers(iter::repeat_with(helper).take(wanted), || {
        let result = work();
        *unclaimed.lock() = &[];
        result
    });
    result
}

/// Runs `work`, while another thread, if one is spare, fills the memos that will be needed next.
pub fn while_warming<R>(db: &dyn Db, warm: impl Fn(&dyn Db) + Sync, work: impl FnOnce() -> R) -> R {
    let helper = iter::once_with(|| helper(db, &warm));
    db.workers().with_helpers(helper, work).0
}

fn helper<W: FnOnce(&dyn Db) + Send>(db: &dyn Db, warm: W) -> impl FnOnce() + Send + use<W> {
    let fork = db.fork();
    // Whatever stops a helper, a write or a bug, the caller meets too, and reports.
    move || drop(panic::catch_unwind(AssertUnwindSafe(|| warm(&fork))))
}

#[cfg(test)]
mod tests {
    use std::num::NonZeroUsize;
    use std::sync::{Arc, mpsc};

    use super::*;
    use crate::{RootDatabase, Workers};

    #[test]
    fn a_helper_starts_from_the_end_and_its_failure_costs_nothing() {
        let db = RootDatabase::new(None, Arc::default(), Workers::new(NonZeroUsize::new(2)));
        let (sender, warmed) = mpsc::channel();
        let warm = |_: &dyn Db, &item: &u32| {
            sender.send(item).unwrap();
            assert!(item > 3, "the helper fails");
        };
        let work = || warmed.iter().take(2).collect::<Vec<_>>();
        assert_eq!(with_prefetch(&db, &[1, 2, 3, 4], warm, work), [4, 3]);
        assert!(warmed.try_recv().is_err());
    }
}
