//! What a database has read, for a result that is kept for other processes.

use parking_lot::{Mutex, MutexGuard};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Db, File};

/// How much of a file was read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Extent {
    /// What it defines and imports.
    Items,
    Whole,
}

#[derive(Default)]
pub struct Reads {
    pub files: FxHashMap<File, Extent>,
    /// The keys of the name index that were looked up, whether or not a file has them.
    pub keys: FxHashSet<u64>,
}

/// A database has one only if it is [recording](crate::RootDatabase::recording).
#[derive(Default)]
pub struct Recorder(Mutex<Reads>);

impl Recorder {
    pub fn reads(&self) -> MutexGuard<'_, Reads> {
        self.0.lock()
    }
}

pub fn note_read(db: &dyn Db, file: File, extent: Extent) {
    if let Some(recorder) = db.recorder() {
        let mut reads = recorder.reads();
        let known = reads.files.entry(file).or_insert(extent);
        *known = extent.max(*known);
    }
}
