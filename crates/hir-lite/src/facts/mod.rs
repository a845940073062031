//! What a file says, as plain data: the language-neutral result of lowering.
//!
//! The facts are split so that an edit changes as little as it can. The item tree has no offsets
//! and survives a body edit; bodies have none either and survive reformatting; the source map has
//! all of them, and is read only to render or to navigate.

mod body;
mod items;
mod source_map;
mod terms;
mod type_ref;
mod words;

use std::sync::Arc;

use always_assert::never;
use serde::Deserialize;

pub use self::body::{Arg, ExprId, LambdaInput, SiteId, SiteRole, Want};
pub(crate) use self::body::{Bodies, Expr, Site};
pub(crate) use self::body::{first_entry, position_name};
pub use self::items::{
    Flags, Generic, Import, Item, ItemId, ItemTree, Kind, Origin, Param, Reach, Receiver,
};
pub(crate) use self::source_map::SourceMap;
pub use self::source_map::{ItemSpan, Problem, SiteSpan, TextRange};
pub use self::terms::Counts;
pub(crate) use self::terms::{StoredTerms, Terms};
pub use self::type_ref::{FunctionType, TypeRef};
pub use self::words::{Term, is_stop_word, words};

#[derive(Default)]
pub(crate) struct FileFacts {
    pub(crate) items: ItemTree,
    pub(crate) bodies: Bodies,
    pub(crate) source_map: SourceMap,
    pub(crate) terms: Terms,
}

pub(crate) struct EncodedFacts(pub(crate) Arc<[u8]>);

#[derive(Clone, Copy, Debug)]
pub(crate) enum Section {
    Items,
    Bodies,
    SourceMap,
    Terms,
}

impl FileFacts {
    /// Whether another run would give the same. A crash may come from a lack of memory.
    pub(crate) fn follow_from_text(&self) -> bool {
        self.source_map.problem != Some(Problem::Crashed)
    }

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
    pub(crate) fn decode<'a, T: Deserialize<'a> + Default>(&'a self, section: Section) -> T {
        let decoded = self.section(section).and_then(|bytes| postcard::from_bytes(bytes).ok());
        never!(decoded.is_none(), "the {:?} of a file's facts do not decode", section);
        decoded.unwrap_or_default()
    }

    fn section(&self, section: Section) -> Option<&[u8]> {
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

fn encode(value: &impl serde::Serialize) -> Vec<u8> {
    // Postcard fails only on sequences of unknown length, and facts have none.
    postcard::to_stdvec(value).unwrap_or_default()
}
