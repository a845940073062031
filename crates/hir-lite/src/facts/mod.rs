//! What a file says, as plain data: the language-neutral result of lowering, and its queries.
//!
//! The facts are split so that an edit changes as little as it can. The item tree has no offsets
//! and survives a body edit; bodies have none either and survive reformatting; the source map has
//! all of them, and is read only to render or to navigate.

mod body;
mod items;
mod spans;
mod type_ref;

use std::sync::Arc;

use base_db::{CacheKey, ContentHash, Db, File, LanguageTag};
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::Xxh3;

pub use self::body::SiteId;
pub(crate) use self::body::{Arg, Bodies, Expr, ExprId, LambdaInput, Role, Site, Want};
pub use self::items::{Flags, Item, Kind};
pub(crate) use self::items::{Generic, Import, ItemId, ItemTree, Origin, Param, Reach, Receiver};
pub(crate) use self::spans::SourceMap;
pub use self::spans::{ItemSpan, Problem, SiteSpan, TextRange};
pub(crate) use self::type_ref::{FunctionType, TypeRef};
use crate::search::Terms;

#[derive(Default)]
pub(crate) struct FileFacts {
    pub(crate) items: ItemTree,
    pub(crate) bodies: Bodies,
    pub(crate) source_map: SourceMap,
    pub(crate) terms: Terms,
}

/// Parses and lowers a file, unless the cache holds the facts of this very text.
///
/// The result is encoded: a request decodes only the parts that it reads. No syntax tree outlives
/// this query, since a tree takes 25 bytes for each byte of source.
#[salsa::tracked(lru = 64, no_eq)]
pub(crate) fn parse(db: &dyn Db, file: File) -> EncodedFacts {
    let (Some(language), Some(hash)) = (file.language(db), file.content(db).hash()) else {
        return FileFacts::default().encode();
    };
    let key = cache_key("facts", language, hash);
    let cache = db.cache().for_content(file.content(db));
    cache.get(key).map(EncodedFacts).unwrap_or_else(|| {
        let facts =
            crate::lower::lower_file(language, &base_db::file_text(db, file), None).encode();
        cache.insert(key, Arc::clone(&facts.0));
        facts
    })
}

#[salsa::tracked(lru = 2048)]
pub(crate) fn item_tree(db: &dyn Db, file: File) -> ItemTree {
    parse(db, file).decode(Section::Items)
}

#[salsa::tracked(lru = 96)]
pub(crate) fn bodies(db: &dyn Db, file: File) -> Bodies {
    parse(db, file).decode(Section::Bodies)
}

#[salsa::tracked(lru = 192)]
pub(crate) fn source_map(db: &dyn Db, file: File) -> SourceMap {
    parse(db, file).decode(Section::SourceMap)
}

pub(crate) struct EncodedFacts(pub(crate) Arc<[u8]>);

#[derive(Clone, Copy)]
pub(crate) enum Section {
    Items,
    Bodies,
    SourceMap,
    Terms,
}

impl FileFacts {
    pub(crate) fn encode(&self) -> EncodedFacts {
        let sections = [
            encode(&self.items),
            encode(&self.bodies),
            encode(&self.source_map),
            encode(&self.terms),
        ];
        let mut bytes = Vec::with_capacity(
            sections.iter().map(|section| size_of::<u32>() + section.len()).sum(),
        );
        for section in sections {
            bytes.extend((section.len() as u32).to_le_bytes());
            bytes.extend(section);
        }
        EncodedFacts(bytes.into())
    }
}

impl EncodedFacts {
    /// The cache checks its bytes and keys them by extractor, so they decode.
    pub(crate) fn decode<T: DeserializeOwned + Default>(&self, section: Section) -> T {
        self.section(section).and_then(|bytes| postcard::from_bytes(bytes).ok()).unwrap_or_default()
    }

    pub(crate) fn section(&self, section: Section) -> Option<&[u8]> {
        let mut rest = &*self.0;
        let mut sections = std::iter::from_fn(|| {
            let (length, tail) = rest.split_first_chunk()?;
            let (bytes, tail) = tail.split_at_checked(u32::from_le_bytes(*length) as usize)?;
            rest = tail;
            Some(bytes)
        });
        sections.nth(section as usize)
    }
}

pub(crate) fn encode(value: &impl serde::Serialize) -> Vec<u8> {
    // Postcard fails only on sequences of unknown length, and facts have none.
    postcard::to_stdvec(value).unwrap_or_default()
}

pub(crate) fn cache_key(what: &str, language: LanguageTag, hash: ContentHash) -> CacheKey {
    let mut hasher = Xxh3::new();
    for part in [env!("EXTRACTOR_VERSION"), what, language.0] {
        hasher.update(part.as_bytes());
    }
    hasher.update(&hash.0.to_le_bytes());
    CacheKey(hasher.digest128())
}
