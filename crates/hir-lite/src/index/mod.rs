//! The name index: from a key to the files that have it.
//!
//! Its shards are salsa inputs that [`IndexWriter`] keeps in step with the files. An index derived
//! by a query would revalidate every file after every edit. Keys are 32-bit hashes, so a lookup
//! proposes files and the caller checks them.

mod name_list;
pub mod places;
mod saving;
mod shard;
mod spellings;
mod stored;
mod writer;

use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard};

use base_db::trace::{Read, note};
use base_db::{Db, File, LanguageTag};

use self::name_list::NameList;
use self::shard::Postings;
pub use self::spellings::{Spelling, spellings};
use self::stored::Stored;
pub use self::stored::{LostIndex, StoredFiles, count_stored_postings};
pub(crate) use self::writer::summary_of;
pub use self::writer::{FileUpdate, IndexWriter};
pub use crate::extract::Key;
use crate::extract::{TABLES, Table};

/// Enough that an edit leaves nearly every shard alone, and few enough to create in a millisecond.
const SHARDS_PER_TABLE: usize = 1024;
const SHARDS: usize = TABLES.len() * SHARDS_PER_TABLE;

/// Spellings are only ever scanned whole, so their shards serve only to keep an edit's copy small.
const SPELLING_SHARDS: usize = 256;

/// A key, a file's slot and a weight in one word, which sorts by key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Posting(u64);

impl Posting {
    /// How many files the bits of a slot tell apart.
    const SLOTS: usize = 1 << 24;

    fn new(key: u32, slot: u32, weight: u8) -> Posting {
        Posting(u64::from(key) << 32 | u64::from(slot) << 8 | u64::from(weight))
    }

    fn key(self) -> u32 {
        (self.0 >> 32) as u32
    }

    fn slot(self) -> usize {
        (self.0 as u32 >> 8) as usize
    }

    fn weight(self) -> u8 {
        self.0 as u8
    }
}

#[salsa::input(singleton)]
struct Index {
    shards: Vec<Shard>,
    spellings: Vec<SpellingShard>,
    preludes: Vec<File>,
    /// A slot never changes its file, so reading this need not be a dependency.
    slots: Arc<RwLock<Vec<Option<File>>>>,
    stored: Option<Arc<Stored>>,
    /// Sorted by path.
    files: Vec<File>,
    #[returns(copy)]
    source_count: usize,
}

#[salsa::input]
struct Shard {
    postings: Postings,
}

#[salsa::input]
struct SpellingShard {
    /// These take the place of what is stored for the same files.
    files: Vec<(File, NameList)>,
}

fn shard_of(table: Table, key: u32) -> usize {
    table as usize * SHARDS_PER_TABLE + key as usize % SHARDS_PER_TABLE
}

fn postings(db: &dyn Db, key: Key) -> &[Posting] {
    let (table, key) = key.locate();
    // A trace takes the paths of the files for granted.
    if table != Table::Places {
        note(Read::Key { table: table as u8, key });
    }
    Index::get(db).shards(db)[shard_of(table, key)].postings(db).with_key(key)
}

/// The files that have a key, with its weight in each. The order depends on the edit history.
pub(crate) fn weighted_files(db: &dyn Db, key: Key) -> Vec<(File, u8)> {
    let postings = postings(db, key);
    if postings.is_empty() {
        return Vec::new();
    }
    let slots = slots(db);
    let check = key.check_byte();
    let checked = postings.iter().filter(|it| check.is_none_or(|check| it.weight() == check));
    checked.filter_map(|posting| Some((slots[posting.slot()]?, posting.weight()))).collect()
}

fn slots(db: &dyn Db) -> RwLockReadGuard<'_, Vec<Option<File>>> {
    Index::get(db).slots(db).read().unwrap_or_else(PoisonError::into_inner)
}

/// The files that have a key, by path.
pub fn files_with(db: &dyn Db, key: Key) -> Vec<File> {
    let mut files: Vec<_> = weighted_files(db, key).into_iter().map(|(file, _)| file).collect();
    if files.len() > 1 {
        files.sort_by_cached_key(|file| file.path(db));
    }
    files
}

pub(crate) fn count_files(db: &dyn Db, key: Key) -> usize {
    postings(db, key).len()
}

/// Every file that exists, by path: sources, skipped sources and manifests.
pub fn all_files(db: &dyn Db) -> &[File] {
    Index::get(db).files(db)
}

/// How many source files are indexed.
pub fn source_count(db: &dyn Db) -> usize {
    Index::get(db).source_count(db)
}

/// The file, outside the workspace, that declares a language's built-in types.
pub(crate) fn prelude(db: &dyn Db, language: LanguageTag) -> Option<File> {
    Index::get(db).preludes(db).iter().copied().find(|file| file.language(db) == Some(language))
}

pub(crate) fn is_prelude(db: &dyn Db, file: File) -> bool {
    file.path(db).is_empty()
}
