//! Finds what a query names: symbols, files, lines and messages.

mod names;
mod places;

use base_db::{Db, File};
use hir_lite::search::{self, Term};
use hir_lite::{ItemRef, Name};

use crate::lines::Lines;
use crate::literal::Wording;
use crate::lookup::PastEnd;
use crate::profile::{Form, Profile, Vocabulary};
use crate::query::{Query, Shape, Token};
use crate::units;

/// A qualified name or a path with this many matches or fewer means all of them.
const MAX_EXACT_MATCHES: usize = 3;
/// Bounds the work for a pasted page of code or a very deep stack trace.
const MAX_TOKENS: usize = 48;

pub(crate) struct Seeds<'db> {
    pub(crate) profile: &'static Profile,
    /// In the order of the query, with lines and messages first.
    pub(crate) named: Vec<Named<'db>>,
    /// Lines that are asked for as they are.
    pub(crate) excerpts: Vec<(File, Lines)>,
    /// Files that are named without a line.
    pub(crate) files: Vec<File>,
    pub(crate) folders: Vec<String>,
    /// Names with too many definitions to mean them all.
    pub(crate) shared: Vec<String>,
    pub(crate) unknown: Vec<Unknown>,
    /// The last part of each name, whether or not anything has it.
    pub(crate) spelled: Vec<String>,
    pub(crate) doubts: Vec<Doubt>,
    /// Whether it has words or names that lead to nothing without a search.
    pub(crate) needs_search: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Named<'db> {
    pub(crate) item: ItemRef<'db>,
    pub(crate) naming: Naming,
    /// The line that the query points at.
    pub(crate) line: Option<u32>,
    /// Whether it is a function, or a value or a component with calls in it.
    pub(crate) is_code: bool,
}

/// How surely a query means a definition, the surest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Naming {
    /// By a qualified name, a line or a message.
    Exact,
    /// By a name with few definitions.
    Unique,
    /// By a name with many, and the query names its type or file too.
    ByContainer,
    /// As one of many overloads, of which only the relevant ones are shown.
    Overloaded,
    /// By a name with few definitions, of which the query names another's type.
    Namesake,
}

/// A name that nothing defines.
pub(crate) struct Unknown {
    pub(crate) text: String,
    pub(crate) near: Vec<String>,
}

/// Something that the asker should know about how the query was read.
pub(crate) enum Doubt {
    TooManyTokens { read: usize },
    MissingPaths(Vec<String>),
    AmbiguousPath { path: String, files: Vec<File> },
    LargeFolder { folder: String, files: usize, shown: usize },
    MayBeIncomplete(File),
    PastEnd(File, PastEnd),
}

/// What a query mainly asks for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Subject {
    /// Functions, and how they connect.
    Code,
    /// Types, values or files, and nothing else.
    Data,
    /// Names that all have too many definitions to mean them all.
    SharedNames,
    /// Whatever matches its words.
    Description,
}

impl<'db> Seeds<'db> {
    pub(crate) fn find(db: &'db dyn Db, query: &Query<'_>) -> Seeds<'db> {
        let mut seeds = Seeds::new(form_of(db, query));
        let tokens = seeds.tokens_to_look_up(db, query);
        let (paths, mut names): (Vec<_>, Vec<_>) =
            tokens.into_iter().partition(|token| token.shape == Shape::Path);
        names.extend(seeds.add_paths(db, paths, query));

        let is_trace = seeds.named.len() > 1 && query.text.trim().contains('\n');
        let is_message = seeds.add_messages(db, query);
        // The names in a trace are those of its frames, and those in a message are its values.
        if is_trace || is_message {
            return Seeds { profile: Form::Names.profile(), needs_search: false, ..seeds };
        }
        for name in names {
            seeds.add_name(db, name, query);
        }
        seeds.add_by_container(db);
        seeds.add_components_by_path(db);
        if seeds.named.is_empty() {
            let unknown: Vec<_> = seeds.unknown.iter().map(|name| name.text.clone()).collect();
            for text in unknown.iter().take(MAX_EXACT_MATCHES) {
                seeds.add_literal(db, text, Wording::Quoted);
            }
        }
        seeds
    }

    fn new(form: Form) -> Seeds<'db> {
        Seeds {
            profile: form.profile(),
            named: Vec::new(),
            excerpts: Vec::new(),
            files: Vec::new(),
            folders: Vec::new(),
            shared: Vec::new(),
            unknown: Vec::new(),
            spelled: Vec::new(),
            doubts: Vec::new(),
            needs_search: form != Form::Names,
        }
    }

    fn tokens_to_look_up<'q>(&mut self, db: &dyn Db, query: &Query<'q>) -> Vec<Token<'q>> {
        let mut tokens = query.tokens.clone();
        if self.profile.vocabulary == Vocabulary::Natural {
            let is_sentence = query.is_sentence();
            let is_misspelt_name = |text| !is_sentence && is_nowhere(db, text);
            tokens.retain(|token| token.shape != Shape::Word || is_misspelt_name(token.text));
        }
        if tokens.len() > MAX_TOKENS {
            self.doubts.push(Doubt::TooManyTokens { read: MAX_TOKENS });
            tokens.truncate(MAX_TOKENS);
        }
        tokens
    }

    /// Beside functions, a component's path asks for its code as its name does.
    fn add_components_by_path(&mut self, db: &'db dyn Db) {
        if self.callables().next().is_none() {
            return;
        }
        for file in self.files.clone() {
            let is_narrowed = self.named.iter().any(|named| named.item.file == file);
            if hir_lite::is_component(db, file) && !is_narrowed {
                self.add(db, ItemRef::root(db, file), Naming::Unique, None);
            }
        }
    }

    pub(crate) fn subject(&self) -> Subject {
        if self.profile.vocabulary == Vocabulary::Natural {
            Subject::Description
        } else if self.shared.is_empty() && self.callables().next().is_none() {
            Subject::Data
        } else if self.named.is_empty() {
            Subject::SharedNames
        } else {
            Subject::Code
        }
    }

    pub(crate) fn naming(&self, item: ItemRef<'db>) -> Option<Naming> {
        self.named.iter().find(|named| named.item == item).map(|named| named.naming)
    }

    pub(crate) fn callables(&self) -> impl Iterator<Item = Named<'db>> {
        self.named.iter().copied().filter(|named| named.is_code && named.naming != Naming::Namesake)
    }

    pub(crate) fn types(&self) -> impl Iterator<Item = ItemRef<'db>> {
        self.named.iter().map(|named| named.item).filter(|item| item.kind.is_type())
    }

    /// Whether the query names a file, or a folder around it.
    pub(crate) fn names_place(&self, db: &dyn Db, file: File) -> bool {
        self.files.contains(&file)
            || self.folders.iter().any(|folder| file.path(db).starts_with(folder))
    }

    fn add(&mut self, db: &'db dyn Db, item: ItemRef<'db>, naming: Naming, line: Option<u32>) {
        match self.named.iter_mut().find(|named| named.item == item) {
            Some(named) => named.naming = named.naming.min(naming),
            None => {
                self.named.push(Named { item, naming, line, is_code: units::is_code(db, item) })
            }
        }
    }
}

/// Words are a sentence, a quotation, or plain words of which some are not names.
fn form_of(db: &dyn Db, query: &Query<'_>) -> Form {
    let plain = || query.tokens.iter().filter(|token| token.shape == Shape::Word);
    let is_defined =
        |token: &Token<'_>| hir_lite::defining_file_count(db, Name::new(token.text)) > 0;
    let is_lone_word =
        matches!(&*query.tokens, [token] if token.text.starts_with(char::is_lowercase));
    let is_mostly_plain =
        plain().count() * 2 > query.tokens.len().max(if is_lone_word { 1 } else { 2 });
    let describes = query.is_sentence()
        || query.quotes.iter().any(|quote| quote.contains(' '))
        || (is_mostly_plain && !plain().all(is_defined));
    if describes { Form::Words } else { Form::Names }
}

/// Whether no file has a word in any form, which makes it likely to be misspelt.
fn is_nowhere(db: &dyn Db, word: &str) -> bool {
    !word.contains('-') && Term::of(word).is_some_and(|term| search::file_count(db, term) == 0)
}
