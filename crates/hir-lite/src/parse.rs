//! The queries that give a file's facts.

use base_db::trace::{Read, read_as};
use base_db::{Db, File};
use smol_str::SmolStr;

use crate::extract::{self, Extractor};
use crate::facts::{Bodies, EncodedFacts, FileFacts, ItemTree, Section, SourceMap};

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

/// Extracts a file's facts, unless the cache holds those of this very text.
///
/// The result is encoded: a request decompresses only the sections that it reads. No syntax tree outlives
/// this query, since a tree takes 25 bytes for each byte of source. It is `no_eq` because the parts
/// are compared one by one.
#[base_db::query(capacity = 64, no_eq)]
pub(crate) fn parse(db: &dyn Db, file: File) -> EncodedFacts {
    let _span = tracing::debug_span!("parse", file = file.path(db)).entered();
    let (Some(extractor), Some(hash)) = (extractor_of(db, file), file.content(db).hash()) else {
        return FileFacts::default().encode();
    };
    let key = extract::cache_key("facts", extractor, hash);
    let cache = db.cache().for_content(file.content(db));
    if let Some(bytes) = cache.get(key) {
        return EncodedFacts(bytes);
    }
    let facts = extract::facts(extractor, &base_db::file_text(db, file), None);
    let encoded = facts.encode();
    if facts.follow_from_text() {
        cache.insert(key, encoded.0.clone());
    }
    encoded
}

#[base_db::query(capacity = 2048)]
pub(crate) fn item_tree(db: &dyn Db, file: File) -> ItemTree {
    read_as(Read::Items(file), || parse(db, file).decode(Section::Items))
}

#[base_db::query(capacity = 96)]
pub(crate) fn bodies(db: &dyn Db, file: File) -> Bodies {
    parse(db, file).decode(Section::Bodies)
}

#[base_db::query(capacity = 192)]
pub(crate) fn source_map(db: &dyn Db, file: File) -> SourceMap {
    parse(db, file).decode(Section::SourceMap)
}

/// What a file imports from, as it is written. The cache has this apart from the facts, since
/// following includes passes through thousands of files of which nothing else is needed.
pub fn specifiers(db: &dyn Db, file: File) -> Vec<SmolStr> {
    let stored = || {
        let content = file.content(db);
        let key = extract::cache_key("specifiers", extractor_of(db, file)?, content.hash()?);
        postcard::from_bytes(&db.cache().for_content(content).get(key)?).ok()
    };
    read_as(Read::Items(file), stored).unwrap_or_else(|| item_tree(db, file).specifiers())
}
