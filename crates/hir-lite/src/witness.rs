//! Whether a result that another process worked out still holds.
//!
//! A witness lists what a [`variant`](crate::variant) has read. It holds while the same files exist,
//! and each that has changed is one that was not read, or of which only the items were and are the
//! same, and has gained or lost no key that was looked up. A variant has neither the
//! spellings nor the settings of `codegraph.json`, so the work must not need them.

use std::collections::BTreeSet;

use base_db::{ContentHash, Db, Extent, File};
use serde::{Deserialize, Serialize};

use crate::extract::{self, Summary};
use crate::facts::{EncodedFacts, ItemTree, Section};
use crate::{index, parse};

/// Each changed file takes a millisecond or two to judge, in every process.
const MAX_CHANGED_FILES: usize = 32;

#[derive(Serialize, Deserialize)]
pub struct Witness {
    shape: u64,
    /// Parallel to [`numbered_files`].
    files: Vec<Seen>,
    /// Sorted.
    keys: Vec<u64>,
}

#[derive(Serialize, Deserialize)]
struct Seen {
    /// Zero for a file that is skipped.
    hash: [u8; 16],
    has_read_items: bool,
    has_read_whole: bool,
}

/// How a source file differs from an earlier text of it.
#[derive(PartialEq, Eq)]
struct Difference {
    has_same_items: bool,
    /// Those that only one of the two has.
    keys: Vec<u64>,
}

impl Witness {
    /// `None` unless the database is a variant.
    pub fn of(db: &dyn Db) -> Option<Witness> {
        let reads = db.recorder()?.reads();
        let seen = |file: &File| Seen {
            hash: text_hash(db, *file),
            has_read_items: reads.files.contains_key(file),
            has_read_whole: reads.files.get(file) == Some(&Extent::Whole),
        };
        let mut keys = Vec::from_iter(reads.keys.iter().copied());
        keys.sort_unstable();
        Some(Witness {
            shape: shape(db),
            files: numbered_files(db).iter().map(seen).collect(),
            keys,
        })
    }

    pub fn holds(&self, db: &dyn Db) -> bool {
        if self.shape != shape(db) {
            return false;
        }
        let files = numbered_files(db).iter().zip(&self.files);
        let changed: Vec<_> =
            files.filter(|&(&file, seen)| text_hash(db, file) != seen.hash).collect();
        changed.len() <= MAX_CHANGED_FILES
            && changed.iter().all(|(_, seen)| !seen.has_read_whole)
            && changed.iter().all(|&(&file, seen)| self.is_harmless(db, file, seen))
    }

    fn is_harmless(&self, db: &dyn Db, file: File, seen: &Seen) -> bool {
        if file.language(db).is_none() {
            return true;
        }
        let before = ContentHash(u128::from_le_bytes(seen.hash));
        let Some(difference) = difference(db, file, before) else { return false };
        (difference.has_same_items || !seen.has_read_items)
            && difference.keys.iter().all(|key| self.keys.binary_search(key).is_err())
    }
}

/// Every file. A position means the same file in all databases of which one witness holds.
#[salsa::tracked(returns(deref))]
pub fn numbered_files(db: &dyn Db) -> Vec<File> {
    [index::all_files(db), base_db::text_files(db)].concat()
}

/// A hash of all that is known of the files without reading them.
#[salsa::tracked(returns(copy))]
fn shape(db: &dyn Db) -> u64 {
    let known = |file: &File| {
        let lookalike = file.lookalike(db).map(|format| format.name);
        (file.path(db), file.language(db), lookalike, file.deprioritized(db), file.is_large(db))
    };
    let files: Vec<_> = numbered_files(db).iter().map(known).collect();
    base_db::hash_of((files, index::all_files(db).len(), index::source_count(db)))
}

fn text_hash(db: &dyn Db, file: File) -> [u8; 16] {
    file.content(db).hash().map_or(0, |hash| hash.0).to_le_bytes()
}

/// `None` if the facts of the earlier text have left the cache.
#[salsa::tracked(lru = 64)]
fn difference(db: &dyn Db, file: File, before: ContentHash) -> Option<Difference> {
    let (items, old) = earlier(db, file, before).as_ref()?;
    let new = entries(&index::summary_of(db, file));
    let keys = old.symmetric_difference(&new).map(|&(key, _)| key).collect();
    Some(Difference { has_same_items: items == parse::item_tree(db, file), keys })
}

/// The keys of a text, each with its weight.
type Entries = BTreeSet<(u64, u8)>;

#[salsa::tracked(lru = 4)]
fn earlier(db: &dyn Db, file: File, before: ContentHash) -> Option<(ItemTree, Entries)> {
    let extractor = parse::extractor_of(db, file)?;
    let facts = EncodedFacts(db.cache().get(extract::cache_key("facts", extractor, before))?);
    Some((facts.decode(Section::Items), entries(&Summary::cached(db.cache(), extractor, before)?)))
}

fn entries(summary: &Summary) -> Entries {
    summary.entries().map(|(table, key, weight)| (index::key_number(table, key), weight)).collect()
}
