//! A volume as the disk cache has it. Its steps and its files' hashes lie apart, since only a
//! change makes them needed.

use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use base_db::{Db, PagedTable, Shelf, StoredPage, hash_of};
use serde::{Deserialize, Serialize};

use super::Volume;
use super::steps::StoredSteps;

const STEPS_PAGE: &[usize] = &[0];
const HASHES_PAGE: &[usize] = &[1];

pub(super) struct Stored {
    pub(super) head: Head,
    /// The head, and then the values.
    bytes: Vec<u8>,
    values_start: usize,
    table: PagedTable,
    steps: OnceLock<Option<StoredSteps>>,
    hashes: OnceLock<Option<StoredPage>>,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Head {
    /// Those of the premises, as far as its results may rest on them.
    pub(super) digests: Vec<u64>,
    /// That of the census.
    pub(super) digest_of_texts: u128,
    /// Sorted by key.
    pub(super) rows: Vec<Row>,
    /// How many its steps have in all.
    pub(super) read_count: usize,
}

/// One result.
#[derive(Serialize, Deserialize)]
pub(super) struct Row {
    /// A hash of the query and its arguments.
    #[serde(with = "postcard::fixint::le")]
    pub(super) key: u64,
    pub(super) value: Range<u32>,
    /// What it was made from.
    pub(super) step: u32,
    /// The last one that it rests on.
    pub(super) premise: u8,
}

impl Stored {
    pub(super) fn load(db: &dyn Db, volume: Volume) -> Option<Stored> {
        let (table, bytes) = shelf(db, volume)?.load()?;
        let (head, values) = postcard::take_from_bytes(&bytes).ok()?;
        let values_start = bytes.len() - values.len();
        let (steps, hashes) = Default::default();
        Some(Stored { head, bytes, values_start, table, steps, hashes })
    }

    /// `hashes` are those of the census.
    pub(super) fn save(
        shelf: &Shelf,
        head: &Head,
        values: &[u8],
        steps: &StoredSteps,
        hashes: &[u8],
    ) {
        let Ok(mut bytes) = postcard::to_stdvec(head) else { return };
        bytes.extend(values);
        shelf.save(bytes, |table| {
            table.write(STEPS_PAGE, steps.bytes());
            table.write(HASHES_PAGE, hashes);
        });
    }

    pub(super) fn row(&self, key: u64) -> Option<&Row> {
        let rows = &self.head.rows;
        rows.get(rows.binary_search_by_key(&key, |row| row.key).ok()?)
    }

    pub(super) fn value_of(&self, Row { value, .. }: &Row) -> &[u8] {
        let values = &self.bytes[self.values_start..];
        values.get(value.start as usize..value.end as usize).unwrap_or_default()
    }

    /// Those of the census. `None` if another process has replaced them.
    pub(super) fn hashes(&self) -> Option<&[[u8; 16]]> {
        let page = self.hashes.get_or_init(|| self.table.read(HASHES_PAGE)).as_ref()?;
        Some(page.bytes().as_chunks().0)
    }

    /// `None` if another process has replaced them.
    pub(super) fn steps(&self) -> Option<&StoredSteps> {
        let read = || Some(StoredSteps::from_bytes(self.table.read(STEPS_PAGE)?.bytes()));
        self.steps.get_or_init(read).as_ref()
    }
}

/// All of the program shapes a result.
pub(super) fn shelf(db: &dyn Db, volume: Volume) -> Option<Shelf> {
    let format = hash_of((base_db::program_stamp()?, volume));
    Some(Shelf::new(Arc::clone(db.cache()), db.root().unwrap_or(Path::new("")), format))
}
