//! A disposable store of bytes by key. A miss costs time and never an answer.
//!
//! An entry starts in memory and moves to disk in a batch. Where the disk fails, it stays in
//! memory for as long as there is room.

mod compression;
mod connect;
mod folder;
mod paged;
mod store;

use std::hash::{Hash, Hasher};
use std::mem;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use etcetera::BaseStrategy;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::Xxh3Default;

pub use self::compression::{packed, unpacked};
pub use self::folder::clear_cache;
pub use self::paged::{PagedTable, Shelf, StoredPage};
use self::store::Store;
pub use self::store::{CacheUsage, cache_problem, cache_usage};
use crate::Content;

/// Room for several of the largest repositories. Past it, the oldest entries go.
pub const MAX_CACHE_BYTES: u64 = 4 << 30;
/// One transaction: large enough to cost little, small enough not to show in peak memory.
const BATCH_BYTES: usize = 4 << 20;
/// With no disk, this holds the facts of all but the largest repositories.
const MEMORY_BYTES: usize = 512 << 20;
/// Only the latest version of each open buffer is of any use.
const UNSAVED_BYTES: usize = 4 << 20;

/// A hash of everything that the stored bytes depend on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CacheKey(pub u128);

/// The value is [`packed`].
type CachedValue = (CacheKey, Arc<[u8]>);

/// The default keeps everything in memory.
pub struct FactCache {
    memory: Mutex<Memory>,
    store: Option<Store>,
    unwritten: Mutex<Batch>,
    /// Held while writing, so that inserts cannot outrun the disk and a flush waits for them.
    writing: Mutex<()>,
    unsaved: Option<Box<FactCache>>,
}

impl FactCache {
    /// A cache that other processes share. Nothing is opened until it is used.
    pub fn on_disk(folder: &Path) -> FactCache {
        // An upgrade may replace the program while this process runs.
        program_stamp();
        FactCache { store: Some(Store::new(folder, MAX_CACHE_BYTES)), ..FactCache::default() }
    }

    fn in_memory(limit: usize) -> FactCache {
        FactCache {
            memory: Mutex::new(Memory { limit, ..Memory::default() }),
            store: None,
            unwritten: Mutex::default(),
            writing: Mutex::default(),
            unsaved: None,
        }
    }

    pub fn is_on_disk(&self) -> bool {
        self.store.is_some()
    }

    /// The cache for what is derived from `content`: an unsaved buffer never reaches the disk.
    pub fn for_content(&self, content: &Content) -> &FactCache {
        match &self.unsaved {
            Some(unsaved) if content.is_unsaved() => unsaved,
            _ => self,
        }
    }

    pub fn get(&self, key: CacheKey) -> Option<Vec<u8>> {
        let in_memory = self.memory.lock().get(key);
        match in_memory {
            Some(bytes) => unpacked(&bytes),
            None => self.store.as_ref()?.get(key),
        }
    }

    pub fn insert(&self, key: CacheKey, bytes: &[u8]) {
        self.insert_with_hashes(key, bytes, &[]);
    }

    /// The value is both parts, one after the other. Only the first is compressed.
    pub fn insert_with_hashes(&self, key: CacheKey, bytes: &[u8], hashes: &[u8]) {
        let bytes: Arc<[u8]> = packed(bytes, hashes).into();
        self.memory.lock().insert(key, Arc::clone(&bytes));
        if self.store.is_none() {
            return;
        }
        let mut unwritten = self.unwritten.lock();
        let before = unwritten.bytes;
        unwritten.bytes += bytes.len();
        unwritten.entries.push((key, bytes));
        // Only the insert that fills a batch writes it, so the other threads work on.
        let fills_batch = before / BATCH_BYTES < unwritten.bytes / BATCH_BYTES;
        drop(unwritten);
        if fills_batch {
            self.write_batch();
        }
    }

    /// Writes every entry to disk, and leaves the store quick to open for the next process.
    pub fn flush(&self) {
        self.write_batch();
        self.store.iter().for_each(Store::settle);
    }

    /// Fails, with the reason, unless what was inserted is on disk and more can follow.
    pub fn check_writable(&self) -> Result<(), String> {
        let store = self.store.as_ref().ok_or("it is kept in memory only")?;
        self.write_batch();
        store.check_writable()
    }

    fn write_batch(&self) {
        let Some(store) = &self.store else { return };
        let _writing = self.writing.lock();
        let Batch { entries, .. } = mem::take(&mut *self.unwritten.lock());
        if !entries.is_empty() && store.put(&entries) {
            let mut memory = self.memory.lock();
            entries.iter().for_each(|(key, _)| memory.remove(*key));
        }
    }
}

impl Default for FactCache {
    fn default() -> FactCache {
        let unsaved = Box::new(FactCache::in_memory(UNSAVED_BYTES));
        FactCache { unsaved: Some(unsaved), ..FactCache::in_memory(MEMORY_BYTES) }
    }
}

/// `$CODEGRAPH_CACHE_DIR`, or else `codegraph` in the user's cache folder.
pub fn user_cache_folder() -> Option<PathBuf> {
    match std::env::var_os("CODEGRAPH_CACHE_DIR").filter(|folder| !folder.is_empty()) {
        Some(folder) => std::path::absolute(folder).ok(),
        None => Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("codegraph")),
    }
}

/// Tells this build of the program from any other, for the key of a value that all its code shapes.
pub fn program_stamp() -> Option<u64> {
    static STAMP: LazyLock<Option<u64>> = LazyLock::new(|| {
        let metadata = std::env::current_exe().ok()?.metadata().ok()?;
        let build = (env!("CARGO_PKG_VERSION"), metadata.len(), metadata.modified().ok()?);
        Some(hash_of(build))
    });
    *STAMP
}

/// It is the same in every process of one build.
pub fn hash_of(value: impl Hash) -> u64 {
    let mut hasher = Xxh3Default::new();
    value.hash(&mut hasher);
    hasher.finish()
}

#[derive(Default)]
struct Batch {
    entries: Vec<CachedValue>,
    bytes: usize,
}

/// Two generations: when the young one reaches half of the limit, the old one is dropped.
#[derive(Default)]
struct Memory {
    young: FxHashMap<CacheKey, Arc<[u8]>>,
    old: FxHashMap<CacheKey, Arc<[u8]>>,
    young_bytes: usize,
    limit: usize,
}

impl Memory {
    fn get(&self, key: CacheKey) -> Option<Arc<[u8]>> {
        self.young.get(&key).or_else(|| self.old.get(&key)).cloned()
    }

    fn insert(&mut self, key: CacheKey, bytes: Arc<[u8]>) {
        self.remove(key);
        if self.young_bytes > self.limit / 2 {
            self.old = mem::take(&mut self.young);
            self.young_bytes = 0;
        }
        self.young_bytes += bytes.len();
        self.young.insert(key, bytes);
    }

    fn remove(&mut self, key: CacheKey) {
        self.old.remove(&key);
        self.young_bytes -= self.young.remove(&key).map_or(0, |bytes| bytes.len());
    }
}

#[cfg(test)]
mod tests;
