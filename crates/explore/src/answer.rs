//! What a caller can ask for, and what it gets.

use base_db::{Db, File};
use hir_lite::{ItemRef, SiteSpan, TextRange, paths};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Options {
    pub max_files: Option<usize>,
    /// A hard limit on the whole text, in place of the one that the project's size gives.
    pub max_chars: Option<usize>,
    /// Whether interchangeable implementations collapse to their signatures.
    pub adaptive: bool,
    pub explain: bool,
}

impl Default for Options {
    fn default() -> Options {
        Options { max_files: None, max_chars: None, adaptive: true, explain: false }
    }
}

/// The text, and the same as data.
#[derive(Clone, PartialEq, Eq)]
pub struct Answer {
    pub markdown: String,
    pub found: bool,
    pub notices: Vec<String>,
    pub flow: Vec<FlowStep>,
    pub files: Vec<ShownFile>,
    pub used_by: Vec<Mention>,
    pub not_shown: Vec<Mention>,
    pub explanation: Option<String>,
}

#[derive(Clone, PartialEq, Eq)]
pub struct FlowStep {
    pub symbol: Mention,
    /// How the step before leads here.
    pub via: Option<&'static str>,
}

/// A name and a place.
#[derive(Clone, PartialEq, Eq)]
pub struct Mention {
    pub name: String,
    pub file: File,
    pub span: SiteSpan,
}

impl Mention {
    pub(crate) fn of(db: &dyn Db, item: ItemRef<'_>) -> Mention {
        let span = item.span(db);
        let span = SiteSpan { name: span.name, line: span.name_line.max(1) };
        Mention { name: label(db, item), file: item.file, span }
    }
}

/// The qualified name of an item, or of the nearest one around it that has a name.
pub(crate) fn label(db: &dyn Db, item: ItemRef<'_>) -> String {
    match item.ancestors().find(|item| !item.text.is_empty()) {
        Some(named) => named.qualified_name(),
        None => paths::file_name(item.file.path(db)).to_owned(),
    }
}

#[derive(Clone, PartialEq, Eq)]
pub struct ShownFile {
    pub file: File,
    pub view: View,
    pub spans: Vec<ShownSpan>,
}

/// Consecutive lines of one symbol. A window may have several.
#[derive(Clone, PartialEq, Eq)]
pub struct ShownSpan {
    pub name: String,
    pub detail: Detail,
    pub first_line: u32,
    pub last_line: u32,
    pub range: TextRange,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum View {
    Normal,
    /// Collapsed, with some bodies.
    Focused,
    /// Collapsed to signatures.
    Skeleton,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detail {
    Signature,
    Window,
    Body,
}
