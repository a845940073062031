//! The reads of the queries that are running on this thread.

use std::cell::{Cell, RefCell};
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::Read;

/// A query reads a few dozen things, each of them many times.
const RECENT_READS: usize = 256;

thread_local! {
    /// The number of the innermost frame, or zero.
    static CURRENT: Cell<u32> = const { Cell::new(0) };
    static OPENED: Cell<u32> = const { Cell::new(0) };
    /// Each with the frame that has it, in the place that its hash gives.
    static RECENT: [Cell<(Read, u32)>; RECENT_READS] =
        const { [const { Cell::new((Read::Unknown, 0)) }; RECENT_READS] };
    /// Those of all open frames, the outermost first.
    static READS: RefCell<Vec<Read>> = const { RefCell::new(Vec::new()) };
}

/// Dropping it forgets its reads, so a query that unwinds leaves none.
pub(super) struct Frame {
    outer: u32,
    start: usize,
}

/// Tells the query that is running what it depends on.
#[inline]
pub fn note(read: Read) {
    let frame = CURRENT.get();
    if frame == 0 {
        return;
    }
    let place = FxBuildHasher.hash_one(read) as usize % RECENT_READS;
    if RECENT.with(|recent| recent[place].replace((read, frame))) != (read, frame) {
        READS.with_borrow_mut(|reads| reads.push(read));
    }
}

impl Frame {
    pub(super) fn open() -> Frame {
        OPENED.set(OPENED.get().wrapping_add(1));
        Frame { outer: CURRENT.replace(OPENED.get()), start: READS.with_borrow(Vec::len) }
    }

    pub(super) fn close<T>(self, take: impl FnOnce(&[Read]) -> T) -> T {
        READS.with_borrow(|reads| take(&reads[self.start..]))
    }
}

impl Drop for Frame {
    fn drop(&mut self) {
        CURRENT.set(self.outer);
        READS.with_borrow_mut(|reads| reads.truncate(self.start));
    }
}
