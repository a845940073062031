//! What each result was made from, so that another process can tell whether it still holds.
//!
//! A query collects what it reads, which becomes a step of the [`Tracer`]. Whoever uses the result
//! reads that step. So the steps are salsa's graph of dependencies, down to files and index keys.

mod frames;

use std::mem;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use parking_lot::Mutex;

use self::frames::Frame;
pub use self::frames::note;
use crate::{Db, File};

/// So many reads take 200 MB, which is as much as a trace is worth. Past them nothing is kept.
const MAX_READS: usize = 16 << 20;

/// What a result depends on. The paths and the kinds of the files are taken for granted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Read {
    /// What a file defines and imports.
    Items(File),
    Whole(File),
    /// A key of the name index, whether or not a file has it.
    Key {
        table: u8,
        key: u32,
    },
    /// A result that is compared instead of what it was made from.
    Premise(u8),
    /// One of this process.
    Step(u32),
    /// One of a volume that an earlier process left.
    KeptStep {
        volume: u8,
        step: u32,
    },
    /// Something that no other process can check.
    Unknown,
}

/// A result, with what stands for all that it read.
pub struct Traced<T> {
    value: T,
    pub source: Option<Read>,
}

/// It traces one revision: after a write, salsa keeps memos whose steps are out of date.
#[derive(Default)]
pub struct Tracer {
    revision: OnceLock<salsa::Revision>,
    has_stopped: AtomicBool,
    steps: Mutex<Steps>,
}

#[derive(Default)]
pub struct Steps {
    reads: Vec<Read>,
    /// Where the reads of each step end.
    ends: Vec<u32>,
}

impl<T> Traced<T> {
    pub fn of(db: &dyn Db, compute: impl FnOnce() -> T) -> Traced<T> {
        let Some(tracer) = db.tracer() else { return Traced { value: compute(), source: None } };
        let frame = Frame::open();
        let value = compute();
        let source = frame.close(|reads| match reads {
            [] | [_] => reads.first().copied(),
            _ => Some(tracer.add(reads)),
        });
        Traced { value, source }
    }

    pub fn read(&self) -> &T {
        self.source.into_iter().for_each(note);
        &self.value
    }

    pub fn into_read(self) -> T {
        self.source.into_iter().for_each(note);
        self.value
    }
}

impl<T: PartialEq> PartialEq for Traced<T> {
    fn eq(&self, other: &Traced<T>) -> bool {
        self.value == other.value
    }
}

/// Has `read` stand for all that `compute` reads.
pub fn read_as<T>(read: Read, compute: impl FnOnce() -> T) -> T {
    note(read);
    unnoted(compute)
}

/// For reads that make no difference to the result.
pub fn unnoted<T>(compute: impl FnOnce() -> T) -> T {
    let _discarded = Frame::open();
    compute()
}

impl Tracer {
    /// Whether it traces this revision. Meeting a second one stops it.
    pub(crate) fn enter(&self, now: salsa::Revision) -> bool {
        if self.has_stopped.load(Relaxed) {
            return false;
        }
        let is_first = *self.revision.get_or_init(|| now) == now;
        if !is_first {
            self.stop();
        }
        is_first
    }

    /// Gives up the steps, unless it has stopped before.
    pub fn stop(&self) -> Option<Steps> {
        let mut steps = self.steps.lock();
        (!self.has_stopped.swap(true, Relaxed)).then(|| mem::take(&mut *steps))
    }

    /// A measure of the work that has been done.
    pub fn read_count(&self) -> usize {
        self.steps.lock().reads.len()
    }

    fn add(&self, reads: &[Read]) -> Read {
        let mut steps = self.steps.lock();
        if self.has_stopped.load(Relaxed) || steps.reads.len() >= MAX_READS {
            drop(steps);
            self.stop();
            return Read::Unknown;
        }
        steps.reads.extend_from_slice(reads);
        let end = steps.reads.len() as u32;
        steps.ends.push(end);
        Read::Step(steps.ends.len() as u32 - 1)
    }
}

impl Steps {
    /// In no order, and perhaps repeated.
    pub fn reads_of(&self, step: u32) -> &[Read] {
        let start = step.checked_sub(1).map_or(0, |previous| self.ends[previous as usize]);
        &self.reads[start as usize..self.ends[step as usize] as usize]
    }
}
