//! The queries that give a file's facts.

use base_db::trace::{Read, read_as};
use base_db::{Db, File};
use smol_str::SmolStr;

use crate::extract::{self, CachedFacts, Extractor};
use crate::facts::{Bodies, FileFacts, ItemTree, Section, SourceMap, Terms, decode};

/// The half of each language that works on one text, which is all that this module may know.
#[salsa::input(singleton)]
struct Extractors {
    all: Vec<&'static dyn Extractor>,
}

pub(crate) fn install(db: &dyn Db, extractors: Vec<&'static dyn Extractor>) {
    _ = Extractors::builder(extractors).durability(salsa::Durability::HIGH).new(db);
}

pub(crate) fn extractors(db: &dyn Db) -> &[&'static dyn Extractor] {
    Extractors::get(db).all(db)
}

/// `None` if the file is not source.
pub(crate) fn extractor_of(db: &dyn Db, file: File) -> Option<&'static dyn Extractor> {
    let language = file.language(db)?;
    extractors(db).iter().copied().find(|it| it.spec().name == language.0)
}

/// A section of a file's facts, encoded. As a rule the index's writer has left it in the cache.
pub(crate) fn section(db: &dyn Db, file: File, section: Section) -> Vec<u8> {
    let cached = cached_facts(db, file).and_then(|facts| facts.get(section));
    cached.unwrap_or_else(|| parse(db, file)[section as usize].clone())
}

fn cached_facts(db: &dyn Db, file: File) -> Option<CachedFacts<'_>> {
    let content = file.content(db);
    Some(CachedFacts::of(db.cache().for_content(content), extractor_of(db, file)?, content.hash()?))
}

/// Every section of a file whose facts the cache lacks. No syntax tree outlives this query, since a tree takes 25
/// bytes for each byte of source. It is `no_eq` because the sections are compared one by one.
#[base_db::query(capacity = 4, no_eq)]
fn parse(db: &dyn Db, file: File) -> Vec<Vec<u8>> {
    let _span = tracing::debug_span!("parse", file = file.path(db)).entered();
    let mut facts = FileFacts::default();
    if let Some((extractor, cached)) = extractor_of(db, file).zip(cached_facts(db, file)) {
        facts = extract::facts(extractor, &base_db::file_text(db, file), None);
        cached.insert(&facts);
    }
    Section::ALL.iter().map(|&section| facts.encode(section).joined()).collect()
}

#[base_db::query(capacity = 2048)]
pub(crate) fn item_tree(db: &dyn Db, file: File) -> ItemTree {
    read_as(Read::Items(file), || decode(&section(db, file, Section::Items)))
}

#[base_db::query(capacity = 256)]
pub(crate) fn bodies(db: &dyn Db, file: File) -> Bodies {
    decode(&section(db, file, Section::Bodies))
}

#[base_db::query(capacity = 256)]
pub(crate) fn source_map(db: &dyn Db, file: File) -> SourceMap {
    decode(&section(db, file, Section::SourceMap))
}

#[base_db::query(capacity = 256)]
pub(crate) fn terms(db: &dyn Db, file: File) -> Terms {
    Terms::decode(&section(db, file, Section::Terms))
}

/// What a file imports from, as it is written.
pub fn specifiers(db: &dyn Db, file: File) -> Vec<SmolStr> {
    read_as(Read::Items(file), || decode(&section(db, file, Section::Specifiers)))
}
