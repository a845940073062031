//! A table of one project that is too large to read at once: a list of its rows, and pages.
//!
//! Every page starts with a hash of the list, so that those of two writers cannot be mixed.

use std::path::Path;
use std::sync::Arc;

use xxhash_rust::{const_xxh3, xxh3};

use super::{CacheKey, FactCache};

const LAYOUT: u64 = const_xxh3::xxh3_64(include_bytes!("paged.rs"));
/// Saving takes as long as doing without one row in this many does.
const MAX_UNSTORED_SHARE: usize = 32;

/// Where the table of one project is kept.
#[derive(Clone)]
pub struct Shelf {
    cache: Arc<FactCache>,
    project: u64,
}

/// The table that was on a shelf at one time.
#[derive(Clone)]
pub struct PagedTable {
    shelf: Shelf,
    id: [u8; 8],
}

/// The bytes of a page.
#[derive(Clone)]
pub struct StoredPage(Vec<u8>);

impl Shelf {
    /// `format` is a hash of all the code that writes or reads the table.
    pub fn new(cache: Arc<FactCache>, root: &Path, format: u64) -> Shelf {
        let project = xxh3::xxh3_64_with_seed(root.as_os_str().as_encoded_bytes(), format ^ LAYOUT);
        Shelf { cache, project }
    }

    /// Whether so many of a table's rows are missing that it pays to save all.
    pub fn is_behind(unstored: usize, rows: usize, min_unstored: usize) -> bool {
        unstored >= min_unstored.max(rows / MAX_UNSTORED_SHARE)
    }

    /// The table and its list.
    pub fn load(&self) -> Option<(PagedTable, Vec<u8>)> {
        let list = self.cache.get(self.key(&[])).filter(|list| !list.is_empty())?;
        Some((self.table(&list), list))
    }

    /// Replaces the table. The list goes last, so that no process meets it before its pages.
    pub fn save(&self, list: Vec<u8>, write_pages: impl FnOnce(&PagedTable)) {
        write_pages(&self.table(&list));
        self.cache.insert(self.key(&[]), &list);
    }

    fn table(&self, list: &[u8]) -> PagedTable {
        PagedTable { shelf: self.clone(), id: xxh3::xxh3_64(list).to_le_bytes() }
    }

    fn key(&self, numbers: &[usize]) -> CacheKey {
        let bytes: Vec<_> = numbers.iter().flat_map(|number| number.to_le_bytes()).collect();
        CacheKey(xxh3::xxh3_128_with_seed(&bytes, self.project))
    }
}

impl PagedTable {
    /// `None` if the page has left the cache, or has been replaced.
    pub fn read(&self, page: &[usize]) -> Option<StoredPage> {
        let Some(bytes) = self.shelf.cache.get(self.shelf.key(page)) else {
            // An empty list has the next process start anew.
            self.shelf.cache.insert(self.shelf.key(&[]), &[]);
            return None;
        };
        bytes.starts_with(&self.id).then_some(StoredPage(bytes))
    }

    /// A page is named by one number or more.
    pub fn write(&self, page: &[usize], bytes: &[u8]) {
        self.shelf.cache.insert(self.shelf.key(page), &[&self.id, bytes].concat());
    }
}

impl StoredPage {
    pub fn bytes(&self) -> &[u8] {
        &self.0[size_of::<u64>()..]
    }
}
