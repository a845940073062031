//! Runs queries on the database's threads.

use parking_lot::Mutex;
use salsa::Database;

use crate::{Db, RootDatabase, Traced};

/// How many items are worked on between two looks at the request's cancellation, which reaches
/// only the calling thread.
const BATCH: usize = 128;

/// Maps `items` in order. Results are computed one batch ahead of the caller, and no further.
///
/// `work` has a handle of its own, so what it reads is no dependency of a query that calls this, and
/// it may then read only inputs. Such a query wants [`with_prefetch`](crate::with_prefetch).
pub fn map<'a, T: Sync, R: Send + 'a>(
    db: &'a dyn Db,
    items: &'a [T],
    work: impl Fn(&RootDatabase, &T) -> R + Sync + 'a,
) -> impl Iterator<Item = R> + 'a {
    // A handle serves one thread at a time, so each item gets its own.
    let handles = Mutex::new(db.fork());
    let traced = items.chunks(BATCH).flat_map(move |batch| {
        db.unwind_if_revision_cancelled();
        db.workers().map(batch, |item| {
            let db = handles.lock().clone();
            // A write waits for every handle, so it must not have to wait for a whole batch.
            db.unwind_if_revision_cancelled();
            Traced::of(&db, || work(&db, item))
        })
    });
    traced.map(Traced::into_read)
}
