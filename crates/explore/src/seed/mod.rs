//! Finds what a query names: symbols, files, lines and messages.

mod names;
mod places;

use base_db::{Db, File};
use hir_lite::search::{self, Term};
use hir_lite::{ItemRef, Name};

use crate::lines::Lines;
use crate::query::{Query, Shape, Token};
use crate::{links, lookup, notices};

/// A qualified name or a path with this many matches or fewer means all of them.
const MAX_EXACT_MATCHES: usize = 3;
/// Bounds the work for a pasted page of code or a very deep stack trace.
const MAX_TOKENS: usize = 48;

#[derive(Default)]
pub(crate) struct Seeds<'db> {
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
    pub(crate) notices: Vec<String>,
    /// Whether the query describes what it wants, rather than listing it.
    pub(crate) is_prose: bool,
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

impl<'db> Seeds<'db> {
    pub(crate) fn find(db: &'db dyn Db, query: &Query<'_>) -> Seeds<'db> {
        let mut seeds = Seeds { is_prose: is_prose(db, query), ..Seeds::default() };
        seeds.needs_search = seeds.is_prose;
        let mut tokens = query.tokens.clone();
        if seeds.is_prose {
            let is_sentence = query.is_sentence();
            tokens.retain(|token| {
                token.shape != Shape::Word || (!is_sentence && is_nowhere(db, token.text))
            });
        }
        if tokens.len() > MAX_TOKENS {
            seeds.notices.push(format!("Only the first {MAX_TOKENS} names and paths were read."));
            tokens.truncate(MAX_TOKENS);
        }
        let (paths, mut names): (Vec<_>, Vec<_>) =
            tokens.into_iter().partition(|token| token.shape == Shape::Path);
        let mut missing_paths = Vec::new();
        for path in paths {
            if seeds.add_path(db, path, query) {
                continue;
            }
            // What looks like a file's name may be a member that is called like an extension.
            if path.lines.is_none() && !lookup::definitions_named(db, path.text).is_empty() {
                names.push(Token { shape: Shape::Code, ..path });
            } else if !seeds.is_prose || path.lines.is_some() || path.text.contains('.') {
                missing_paths.push(path.text);
            }
        }
        seeds.notices.extend(notices::missing_paths(db, &missing_paths));

        let is_trace = seeds.named.len() > 1 && query.text.trim().contains('\n');
        let is_message = seeds.add_messages(db, query);
        // The names in a trace are those of its frames, and those in a message are its values.
        if is_trace || is_message {
            (seeds.is_prose, seeds.needs_search) = (false, false);
            return seeds;
        }
        for name in names {
            seeds.add_name(db, name, query);
        }
        seeds.add_by_container(db);
        // Beside functions, a component's path asks for its code as its name does.
        if seeds.callables().next().is_some() {
            for file in seeds.files.clone() {
                if hir_lite::is_component(db, file)
                    && !seeds.named.iter().any(|it| it.item.file == file)
                {
                    seeds.add(db, ItemRef::root(db, file), Naming::Unique, None);
                }
            }
        }
        if seeds.named.is_empty() {
            let unknown: Vec<_> = seeds.unknown.iter().map(|name| name.text.clone()).collect();
            for text in unknown.iter().take(MAX_EXACT_MATCHES) {
                seeds.add_literal(db, text, true);
            }
        }
        seeds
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
                self.named.push(Named { item, naming, line, is_code: links::is_code(db, item) })
            }
        }
    }
}

/// A sentence, a quotation, or plain words of which some are not names.
fn is_prose(db: &dyn Db, query: &Query<'_>) -> bool {
    let plain = || query.tokens.iter().filter(|token| token.shape == Shape::Word);
    let is_defined =
        |token: &Token<'_>| hir_lite::defining_file_count(db, Name::new(token.text)) > 0;
    let is_lone_word =
        matches!(&*query.tokens, [token] if token.text.starts_with(char::is_lowercase));
    let is_mostly_plain =
        plain().count() * 2 > query.tokens.len().max(if is_lone_word { 1 } else { 2 });
    query.is_sentence()
        || query.quotes.iter().any(|quote| quote.contains(' '))
        || (is_mostly_plain && !plain().all(is_defined))
}

/// Whether no file has a word in any form, which makes it likely to be misspelt.
fn is_nowhere(db: &dyn Db, word: &str) -> bool {
    !word.contains('-') && Term::of(word).is_some_and(|term| search::file_count(db, term) == 0)
}
