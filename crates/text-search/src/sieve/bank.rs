//! The sieves of one project in the disk cache, laid out so that a search reads few of their bytes.
//!
//! Sieves of one length are the rows of a table, which is cut into pages of whole columns. A run of
//! bytes has the same place in every row, so it needs one page of each table.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use base_db::{Content, ContentHash, Db, File, PagedTable, Shelf, StoredPage, Workers};
use rustc_hash::FxHashMap;
use xxhash_rust::const_xxh3;

use crate::files;

/// Any change to how sieves are made or laid out retires those that are stored.
const FORMAT: u64 =
    const_xxh3::xxh3_64(include_bytes!("mod.rs")) ^ const_xxh3::xxh3_64(include_bytes!("bank.rs"));

/// Large enough that the cache wastes little room around it.
const PAGE_BYTES: usize = 32 << 10;
/// Reading fewer files than this costs a search a few milliseconds.
const MIN_UNSTORED_FILES: usize = 64;

/// In the list of rows: the [`Key`] of a text, then the logarithm of its sieve's length.
const ENTRY_BYTES: usize = size_of::<Key>() + 1;

#[derive(Default)]
pub(super) struct Bank {
    tables: Vec<Arc<Table>>,
    /// The table of each row, and its number there.
    rows: FxHashMap<Key, (u32, u32)>,
}

/// Half of a text's hash, which is enough to tell the files of one project apart.
type Key = u64;

fn key_of(hash: ContentHash) -> Key {
    u128::from_le_bytes(hash.0) as Key
}

#[derive(Clone)]
pub(crate) struct Row {
    table: Arc<Table>,
    number: usize,
}

struct Table {
    stored: PagedTable,
    shape: Shape,
    pages: Vec<OnceLock<Option<StoredPage>>>,
}

#[derive(Clone, Copy)]
struct Shape {
    length: usize,
    columns_per_page: usize,
}

pub(super) fn shelf(db: &dyn Db) -> Option<Shelf> {
    let root = db.root()?;
    db.cache().is_on_disk().then(|| Shelf::new(Arc::clone(db.cache()), root, FORMAT))
}

impl Bank {
    pub(super) fn load(shelf: &Shelf) -> Bank {
        let Some((stored, list)) = shelf.load() else { return Bank::default() };
        let entries = list.as_chunks::<ENTRY_BYTES>().0;
        let mut rows = FxHashMap::with_capacity_and_hasher(entries.len(), Default::default());
        let mut tables = Vec::new();
        for alike in entries.chunk_by(|a, b| a.last() == b.last()) {
            let [.., logarithm] = alike[0];
            let shape = Shape::new(1 << logarithm, alike.len());
            let pages = vec![OnceLock::new(); shape.pages()];
            for (&[key @ .., _], number) in alike.iter().zip(0..) {
                rows.insert(Key::from_le_bytes(key), (tables.len() as u32, number));
            }
            tables.push(Arc::new(Table { stored: stored.clone(), shape, pages }));
        }
        Bank { tables, rows }
    }

    pub(super) fn row(&self, content: &Content) -> Option<Row> {
        let &(table, number) = self.rows.get(&key_of(content.hash()?))?;
        Some(Row { table: Arc::clone(&self.tables[table as usize]), number: number as usize })
    }
}

impl Row {
    pub(super) fn len(&self) -> usize {
        self.table.shape.length
    }

    /// `None` if its page has left the cache.
    pub(super) fn byte(&self, column: usize) -> Option<u8> {
        let Table { stored, shape, pages } = &*self.table;
        let (page, column) = (column / shape.columns_per_page, column % shape.columns_per_page);
        let page = pages[page].get_or_init(|| stored.read(&[shape.length, page])).as_ref()?;
        page.bytes().get(self.number * shape.columns_per_page + column).copied()
    }
}

impl Shape {
    fn new(length: usize, rows: usize) -> Shape {
        Shape { length, columns_per_page: (PAGE_BYTES / rows).next_power_of_two().min(length) }
    }

    fn pages(self) -> usize {
        self.length / self.columns_per_page
    }
}

/// The write that leaves the sieves of all saved files in the cache, if that spares the next process
/// enough. It reads the files by itself, so the database may change meanwhile.
///
/// `has_news` says whether files had to be read. If not, whoever read them has seen to this.
pub fn plan_sieves(db: &dyn Db, has_news: bool) -> Option<impl FnOnce() + use<>> {
    let (shelf, root, workers) = (shelf(db)?, db.root()?.to_owned(), db.workers().clone());
    if !has_news && shelf.load().is_some() {
        return None;
    }
    let saved = |file: &File| match *file.content(db) {
        Content::OnDisk(hash) => Some((file.path(db).to_owned(), hash)),
        _ => None,
    };
    let files: Vec<_> = files::all_files(db).iter().filter_map(saved).collect();
    Some(move || save(&shelf, &root, &files, &workers))
}

fn save(shelf: &Shelf, root: &Path, files: &[(String, ContentHash)], workers: &Workers) {
    let bank = Bank::load(shelf);
    let unstored = files.iter().filter(|(_, hash)| !bank.rows.contains_key(&key_of(*hash))).count();
    if !Shelf::is_behind(unstored, files.len(), MIN_UNSTORED_FILES) {
        return;
    }
    // A file that has changed since it was indexed is left out.
    let rows = workers.map(files, |(path, hash)| {
        Some((*hash, super::bits_of(&base_db::text_on_disk(root, path, *hash)?)))
    });
    let mut tables = BTreeMap::<_, Vec<_>>::new();
    for (hash, bits) in rows.into_iter().flatten() {
        tables.entry(bits.len()).or_default().push((hash, bits));
    }
    let entry = |(hash, bits): &(ContentHash, Vec<u8>)| {
        key_of(*hash).to_le_bytes().into_iter().chain([bits.len().ilog2() as u8])
    };
    shelf.save(tables.values().flatten().flat_map(entry).collect(), |stored| {
        for (&length, rows) in &tables {
            let shape = Shape::new(length, rows.len());
            workers.map(0..shape.pages(), |page| {
                let mut bytes = Vec::new();
                for (_, bits) in rows {
                    bytes.extend(&bits[page * shape.columns_per_page..][..shape.columns_per_page]);
                }
                stored.write(&[length, page], &bytes);
            });
        }
    });
}
