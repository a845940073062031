//! The route table as the disk cache keeps it. Nearly every question needs the table, and building
//! it reads hundreds of files.

use std::sync::{Arc, OnceLock};

use base_db::{CacheKey, Content, Db};
use hir_lite::TextRange;
use hir_lite::wiring::{Anchor, RouteTable};
use hir_lite::witness::{Witness, numbered_files};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3;

use super::rows::{self, Row};
use crate::rule::{self, Phase};
use crate::scan;

pub(super) struct Kept {
    witness: Witness,
    pub(super) table: RouteTable,
    pub(super) registrations: FxHashMap<Anchor, TextRange>,
}

/// A database takes one table, when it first needs it. Once an edit has outdated that, it builds its
/// own, of which salsa redoes only what later edits change.
#[salsa::input(singleton)]
struct Taken {
    kept: Arc<OnceLock<Option<Kept>>>,
}

pub(crate) fn install(db: &dyn Db) {
    _ = Taken::builder(Arc::default()).durability(salsa::Durability::HIGH).new(db);
}

pub(super) fn current(db: &dyn Db) -> Option<&Kept> {
    if is_current(db) { Taken::get(db).kept(db).get()?.as_ref() } else { None }
}

#[salsa::tracked(returns(copy))]
fn is_current(db: &dyn Db) -> bool {
    let Some(key) = key(db) else { return false };
    if rule::all(db, Phase::Routes, ()).is_empty() {
        return false;
    }
    let taken = Taken::get(db).kept(db).get_or_init(|| {
        let stored = db.cache().get(key).and_then(|bytes| decode(db, &bytes));
        stored.or_else(|| decode(db, &renew(db, key)?))
    });
    taken.as_ref().is_some_and(|kept| kept.witness.holds(db))
}

fn key(db: &dyn Db) -> Option<CacheKey> {
    let root = db.root().filter(|_| db.cache().is_on_disk())?.as_os_str();
    Some(CacheKey(xxh3::xxh3_128_with_seed(root.as_encoded_bytes(), base_db::program_stamp()?)))
}

/// `None` unless it holds for these files.
fn decode(db: &dyn Db, bytes: &[u8]) -> Option<Kept> {
    let (witness, rest) = postcard::take_from_bytes::<Witness>(bytes).ok()?;
    if !witness.holds(db) {
        return None;
    }
    let rows: Vec<Row> = postcard::from_bytes(rest).ok()?;
    let placed = rows::routes(db, rows)?;
    let registrations = placed.iter().map(|(route, range)| (route.registration, *range)).collect();
    let table = RouteTable::new(placed.into_iter().map(|(route, _)| route).collect());
    Some(Kept { witness, table, registrations })
}

/// Builds the table in a database that reads nothing else, so that other edits leave it standing.
fn renew(db: &dyn Db, key: CacheKey) -> Option<Arc<[u8]>> {
    let is_in_memory = |file: &base_db::File| matches!(file.content(db), Content::InMemory { .. });
    if hir_lite::is_variant(db) || numbered_files(db).iter().any(is_in_memory) {
        return None;
    }
    let bytes: Arc<[u8]> = hir_lite::in_variant(db, |alone, original| {
        // No write reaches the variant, so this looks for one between its files.
        let table = super::build(alone, || original.unwind_if_revision_cancelled());
        let rows = rows::of(alone, &table, |anchor| scan::registration(alone, anchor))?;
        postcard::to_stdvec(&(Witness::of(alone)?, rows)).ok()
    })?
    .into();
    db.cache().insert(key, Arc::clone(&bytes));
    Some(bytes)
}
