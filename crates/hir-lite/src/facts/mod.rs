//! What a file says, as plain data: the language-neutral result of lowering.
//!
//! The facts are split so that an edit changes as little as it can. The item tree has no offsets
//! and survives a body edit; bodies have none either and survive reformatting; the source map has
//! all of them, and is read only to render or to navigate.

mod body;
mod codec;
mod items;
mod locals;
mod sketch;
mod source_map;
mod terms;
mod type_ref;
mod words;

pub use self::body::{Access, Arg, ExprId, LambdaInput, SiteId, SiteRole, Want};
pub(crate) use self::body::{Bodies, Expr, Site};
pub(crate) use self::body::{first_entry, position_name};
use self::codec::Encoder;
pub(crate) use self::codec::{EncodedFacts, loosely};
pub use self::items::{
    Flags, Generic, Import, Item, ItemId, ItemTree, Kind, Origin, Param, Reach, Receiver,
    Visibility,
};
pub(crate) use self::locals::LocalUse;
pub use self::locals::{Local, LocalKind};
pub use self::sketch::{Form, string_words};
pub(crate) use self::sketch::{Phrase, Role, Sketch};
pub(crate) use self::source_map::SourceMap;
pub use self::source_map::{ItemSpan, Problem, SiteSpan, TextRange};
pub use self::terms::Counts;
pub(crate) use self::terms::Terms;
pub use self::type_ref::{FunctionType, TypeRef};
pub use self::words::{Term, is_stop_word, words};

#[derive(Default)]
pub(crate) struct FileFacts {
    pub(crate) items: ItemTree,
    pub(crate) bodies: Bodies,
    pub(crate) source_map: SourceMap,
    pub(crate) terms: Terms,
    pub(crate) locals: Vec<Local>,
    pub(crate) sketch: Sketch,
}

/// What is compressed and decoded apart, in the order in which [`FileFacts::encode`] writes it.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Section {
    Items,
    Bodies,
    SourceMap,
    TermKeys,
    TermLists,
    Locals,
    Sketch,
}

impl FileFacts {
    /// Whether another run would give the same. A crash may come from a lack of memory.
    pub(crate) fn follow_from_text(&self) -> bool {
        self.source_map.problem != Some(Problem::Crashed)
    }

    pub(crate) fn encode(&self) -> EncodedFacts {
        let mut encoder = Encoder::new();
        encoder.section(&self.items);
        encoder.section(&self.bodies);
        encoder.section(&self.source_map);
        encoder.bytes(&self.terms.keys);
        encoder.bytes(&self.terms.lists);
        encoder.section(&self.locals);
        encoder.section(&self.sketch);
        encoder.finish()
    }

    /// The sections that a file's summary is made from.
    pub(crate) fn decode_indexed(encoded: &EncodedFacts) -> FileFacts {
        FileFacts {
            items: encoded.decode(Section::Items),
            bodies: encoded.decode(Section::Bodies),
            source_map: encoded.decode(Section::SourceMap),
            terms: Terms::decode(encoded),
            sketch: encoded.decode(Section::Sketch),
            ..FileFacts::default()
        }
    }
}
