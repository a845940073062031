//! The index as an earlier process left it in the cache, from where a shard is read when it is needed.
//!
//! Its list has the files, each as a hash of its path and its text. A file that is still the same
//! keeps its slot, and the postings of the others are passed over.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use base_db::{ContentHash, FactCache, PagedTable, Shelf};
use rustc_hash::FxHashMap;
use serde::Deserialize;
use xxhash_rust::{const_xxh3, xxh3};

use super::name_list::NameList;
use super::{Posting, SPELLING_SHARDS};
use crate::extract::{self, Extractor, Summary};

/// Any change to what writes or reads it retires a stored index.
const FORMAT: u64 = const_xxh3::xxh3_64(include_bytes!("mod.rs"))
    ^ const_xxh3::xxh3_64(include_bytes!("places.rs"))
    ^ const_xxh3::xxh3_64(include_bytes!("saving.rs"))
    ^ const_xxh3::xxh3_64(include_bytes!("shard.rs"))
    ^ const_xxh3::xxh3_64(include_bytes!("spellings.rs"))
    ^ const_xxh3::xxh3_64(include_bytes!("stored.rs"))
    ^ const_xxh3::xxh3_64(include_bytes!("writer.rs"));

/// A lookup reads one piece of a shard. With a piece for this many files, it reads a few kilobytes.
const FILES_PER_PIECE: usize = 2048;

/// A shard with more names is read anew for each search, so that all of them hold 16 MB at most.
/// The price is a [`LostIndex`] if another process has replaced it by then.
const MAX_KEPT_SPELLING_BYTES: usize = 64 << 10;

/// The unwind payload when a part has left the cache, or has been replaced. The facade then builds
/// the index anew, and runs the request again.
#[derive(Debug)]
pub struct LostIndex;

/// The first number of a page's name. The shard follows, and for postings the piece.
const POSTINGS: usize = 0;
const SPELLINGS: usize = 1;

pub(super) fn shelf(cache: Arc<FactCache>, root: &Path) -> Shelf {
    Shelf::new(cache, root, xxh3::xxh3_64_with_seed(env!("EXTRACTOR_VERSION").as_bytes(), FORMAT))
}

/// How a shard is cut by key. The pieces in their order are sorted as a whole.
#[derive(Clone, Copy)]
pub(super) struct Pieces(pub(super) usize);

impl Pieces {
    fn for_files(count: usize) -> Pieces {
        Pieces(count / FILES_PER_PIECE + 1)
    }

    pub(super) fn holding(self, key: u32) -> usize {
        ((u64::from(key) * self.0 as u64) >> u32::BITS) as usize
    }
}

/// The stored files, to be compared with those that are found.
pub struct StoredFiles {
    table: PagedTable,
    slots: FxHashMap<u64, u32>,
}

impl StoredFiles {
    pub fn load(cache: Arc<FactCache>, root: &Path) -> Option<StoredFiles> {
        let (table, list) = shelf(cache, root).load()?;
        let files = list.as_chunks().0.iter().map(|&bytes| u64::from_le_bytes(bytes));
        Some(StoredFiles { table, slots: files.zip(0..).collect() })
    }

    /// What stands for the summary of a file that is stored as it is now.
    pub fn summary(
        &self,
        path: &str,
        extractor: &dyn Extractor,
        hash: ContentHash,
    ) -> Option<Summary> {
        self.slots.get(&identity(path, extractor, hash)).map(|&slot| Summary::stored_at(slot))
    }

    pub(super) fn len(&self) -> usize {
        self.slots.len()
    }
}

pub(super) fn identity(path: &str, extractor: &dyn Extractor, hash: ContentHash) -> u64 {
    xxh3::xxh3_64_with_seed(
        path.as_bytes(),
        extract::cache_key("summary", extractor, hash).0 as u64,
    )
}

/// What a process still uses of a stored index.
pub(super) struct Stored {
    table: PagedTable,
    /// For each slot, whether its file was the same when the process started.
    is_live: Vec<bool>,
    spellings: Vec<OnceLock<Spellings>>,
}

type Spellings = Vec<(u32, NameList)>;

impl Stored {
    pub(super) fn new(StoredFiles { table, .. }: StoredFiles, is_live: Vec<bool>) -> Stored {
        Stored { table, is_live, spellings: vec![OnceLock::new(); SPELLING_SHARDS] }
    }

    pub(super) fn pieces(&self) -> Pieces {
        Pieces::for_files(self.is_live.len())
    }

    pub(super) fn postings(&self, shard: usize, piece: usize) -> Vec<Posting> {
        self.read(&[POSTINGS, shard, piece], |bytes| live_postings(bytes, &self.is_live))
    }

    /// The names that the files of a shard define, by slot.
    pub(super) fn spellings(&self, shard: usize) -> Spellings {
        if let Some(kept) = self.spellings[shard].get() {
            return kept.clone();
        }
        self.read(&[SPELLINGS, shard], |bytes| {
            let mut files: Vec<(u32, &str)> = postcard::from_bytes(bytes).ok()?;
            files.retain(|&(slot, _)| self.is_live.get(slot as usize) == Some(&true));
            let lists = files.into_iter().map(|(slot, it)| (slot, NameList::Plain(it.into())));
            let lists: Spellings = lists.collect();
            if bytes.len() <= MAX_KEPT_SPELLING_BYTES {
                _ = self.spellings[shard].set(lists.clone());
            }
            Some(lists)
        })
    }

    fn read<T>(&self, page: &[usize], decode: impl FnOnce(&[u8]) -> Option<T>) -> T {
        let value = self.table.read(page).and_then(|page| decode(page.bytes()));
        value.unwrap_or_else(|| std::panic::resume_unwind(Box::new(LostIndex)))
    }
}

fn live_postings(bytes: &[u8], is_live: &[bool]) -> Option<Vec<Posting>> {
    let mut reader = postcard::Deserializer::from_bytes(bytes);
    let count = usize::deserialize(&mut reader).ok()?;
    let mut postings = Vec::with_capacity(count.min(bytes.len()));
    let mut previous = 0_u64;
    for _ in 0..count {
        let (step, weight) = <(u64, u8)>::deserialize(&mut reader).ok()?;
        previous = previous.wrapping_add(step);
        let posting = Posting(previous << 8 | u64::from(weight));
        if is_live.get(posting.slot()) == Some(&true) {
            postings.push(posting);
        }
    }
    Some(postings)
}

/// For the fuzzer, whose bytes would never pass the cache's checksum.
#[doc(hidden)]
pub fn count_stored_postings(bytes: &[u8]) -> Option<usize> {
    live_postings(bytes, &[true, false]).map(|postings| postings.len())
}

/// Writes an index whose slots are the positions in a list of files.
pub(super) struct Saving<'a> {
    table: &'a PagedTable,
    pieces: Pieces,
}

impl Saving<'_> {
    pub(super) fn new(table: &PagedTable, files: usize) -> Saving<'_> {
        Saving { table, pieces: Pieces::for_files(files) }
    }

    /// Sorted postings lie close together, so each is written as its distance from the last.
    pub(super) fn postings(&self, shard: usize, mut postings: Vec<Posting>) {
        postings.sort_unstable();
        let pieces = self.pieces;
        let mut rest = postings.into_iter().peekable();
        for piece in 0..pieces.0 {
            let mut previous = 0;
            let step = |posting: Posting| {
                let place = posting.0 >> 8;
                (place - std::mem::replace(&mut previous, place), posting.weight())
            };
            let own = std::iter::from_fn(|| rest.next_if(|it| pieces.holding(it.key()) == piece));
            self.write(&[POSTINGS, shard, piece], &own.map(step).collect::<Vec<_>>());
        }
    }

    pub(super) fn spellings(&self, shard: usize, files: &[(u32, NameList)]) {
        let files: Vec<_> = files.iter().map(|(slot, names)| (slot, names.text())).collect();
        self.write(&[SPELLINGS, shard], &files);
    }

    fn write(&self, page: &[usize], value: &impl serde::Serialize) {
        if let Ok(bytes) = postcard::to_extend(value, Vec::new()) {
            self.table.write(page, &bytes);
        }
    }
}
