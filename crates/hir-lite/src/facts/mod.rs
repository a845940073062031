//! What a file says, as plain data: the language-neutral result of lowering.
//!
//! The facts are split so that an edit changes as little as it can. The item tree has no offsets
//! and survives a body edit; bodies have none either and survive reformatting; the source map has
//! all of them, and is read only to render or to navigate.

mod body;
mod codec;
mod encoded_list;
mod item_list;
mod items;
mod lazy_list;
mod locals;
mod sketch;
mod source_map;
mod terms;
mod type_ref;
mod words;

pub use self::body::{Access, Arg, ExprId, LambdaInput, SiteId, SiteRole, Want};
pub(crate) use self::body::{Bodies, Expr, Site};
pub(crate) use self::body::{first_entry, position_name};
pub(crate) use self::codec::{Encoded, decode, loosely};
pub use self::items::{
    Flags, Generic, Import, Item, ItemId, ItemTree, Kind, Origin, Param, Reach, Receiver,
    Visibility,
};
pub(crate) use self::lazy_list::LazyList;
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

/// What is stored and decoded apart.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Section {
    Items,
    /// What the file imports from. Following includes passes through thousands of files of which
    /// nothing else is needed.
    Specifiers,
    Bodies,
    SourceMap,
    Terms,
    Locals,
    Sketch,
}

impl Section {
    pub(crate) const ALL: [Section; 7] = [
        Section::Items,
        Section::Specifiers,
        Section::Bodies,
        Section::SourceMap,
        Section::Terms,
        Section::Locals,
        Section::Sketch,
    ];
}

impl FileFacts {
    /// Whether another run would give the same. A crash may come from a lack of memory.
    pub(crate) fn follow_from_text(&self) -> bool {
        self.source_map.problem != Some(Problem::Crashed)
    }

    pub(crate) fn encode(&self, section: Section) -> Encoded {
        match section {
            Section::Items => Encoded::of(&self.items),
            Section::Specifiers => Encoded::of(&self.items.specifiers()),
            Section::Bodies => Encoded::of(&self.bodies),
            Section::SourceMap => Encoded::of(&self.source_map),
            Section::Terms => self.terms.encode(),
            Section::Locals => Encoded::of(&self.locals),
            Section::Sketch => Encoded::of(&self.sketch),
        }
    }

    /// The sections that a file's summary is made from.
    pub(crate) fn decode_indexed(read: impl Fn(Section) -> Option<Vec<u8>>) -> Option<FileFacts> {
        Some(FileFacts {
            items: decode(&read(Section::Items)?),
            bodies: decode(&read(Section::Bodies)?),
            source_map: decode(&read(Section::SourceMap)?),
            terms: Terms::decode(&read(Section::Terms)?),
            sketch: decode(&read(Section::Sketch)?),
            ..FileFacts::default()
        })
    }
}
