//! A volume as the disk cache has it.

use base_db::{CacheKey, ContentHash, Db, File};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3;

use super::Volume;
use super::steps::StoredSteps;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Stored {
    /// That of the volume's premise.
    pub(super) digest: u64,
    /// The [`text_hash`] of each file, by its number.
    #[serde(with = "serde_bytes")]
    pub(super) hashes: Vec<u8>,
    /// Sorted by key.
    pub(super) rows: Vec<Row>,
    #[serde(with = "serde_bytes")]
    pub(super) values: Vec<u8>,
    pub(super) steps: StoredSteps,
}

/// One result.
#[derive(Serialize, Deserialize)]
pub(super) struct Row {
    /// A hash of the query and its arguments.
    pub(super) key: u64,
    pub(super) value: std::ops::Range<usize>,
    /// What it was made from.
    pub(super) step: u32,
}

impl Stored {
    pub(super) fn load(db: &dyn Db, volume: Volume) -> Option<Stored> {
        postcard::from_bytes(&db.cache().get(cache_key(db, volume)?)?).ok()
    }

    pub(super) fn row(&self, key: u64) -> Option<(&Row, &[u8])> {
        let row = &self.rows[self.rows.binary_search_by_key(&key, |row| row.key).ok()?];
        Some((row, self.value_of(row)))
    }

    pub(super) fn value_of(&self, row: &Row) -> &[u8] {
        self.values.get(row.value.clone()).unwrap_or_default()
    }

    pub(super) fn text_hashes(&self) -> impl Iterator<Item = ContentHash> {
        self.hashes.as_chunks().0.iter().map(|&bytes| ContentHash(u128::from_le_bytes(bytes)))
    }
}

/// Zero for a file that is skipped.
pub(super) fn text_hash(db: &dyn Db, file: File) -> ContentHash {
    file.content(db).hash().unwrap_or(ContentHash(0))
}

/// All of the program shapes a result.
pub(super) fn cache_key(db: &dyn Db, volume: Volume) -> Option<CacheKey> {
    let root = db.root().map_or(&[][..], |root| root.as_os_str().as_encoded_bytes());
    let seed = base_db::hash_of((base_db::program_stamp()?, volume));
    Some(CacheKey(xxh3::xxh3_128_with_seed(root, seed)))
}
