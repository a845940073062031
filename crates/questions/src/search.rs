//! Definitions by name: exact, by prefix, by the starts of its words, or misspelled.

use base_db::{Db, RootDatabase};
use graph::lookup;
use hir_lite::index::Spelling;
use hir_lite::{ItemRef, Name};

use crate::page::{self, Page};
use crate::{Symbol, SymbolKind, source};

/// One screen of results.
const DEFAULT_LIMIT: usize = 10;
/// How many spellings are tried when nothing else matches.
const MAX_MISSPELLINGS: usize = 10;

/// What `Snapshot::search` keeps.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SearchOptions {
    /// Only definitions of this kind.
    pub kind: Option<SymbolKind>,
    /// The most matches; 10 by default.
    pub limit: usize,
}

impl Default for SearchOptions {
    fn default() -> SearchOptions {
        SearchOptions { kind: None, limit: DEFAULT_LIMIT }
    }
}

impl SearchOptions {
    /// Sets [`kind`](Self::kind).
    #[must_use]
    pub fn with_kind(self, kind: Option<SymbolKind>) -> SearchOptions {
        SearchOptions { kind, ..self }
    }

    /// Sets [`limit`](Self::limit).
    #[must_use]
    pub fn with_limit(self, limit: usize) -> SearchOptions {
        SearchOptions { limit, ..self }
    }
}

/// The answer of `Snapshot::search`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "camelCase"))]
#[non_exhaustive]
pub struct Search {
    /// What was searched for.
    pub query: String,
    /// The best first.
    pub matches: Vec<Match>,
    /// Whether the limit left some out.
    pub has_more: bool,
}

/// A definition that a search found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "camelCase"))]
#[non_exhaustive]
pub struct Match {
    /// The definition.
    pub symbol: Symbol,
    /// Its head, as one line.
    pub signature: String,
}

impl Match {
    pub(crate) fn new(db: &dyn Db, item: ItemRef<'_>) -> Match {
        Match { symbol: Symbol::new(db, item), signature: source::signature(db, item) }
    }
}

/// Finds definitions by name: exact matches first, then prefixes, then abbreviations (`gUN` or
/// `get name` for `getUserName`), then substrings, and if there are none of these, near
/// spellings.
pub fn search(db: &RootDatabase, query: &str, options: &SearchOptions) -> Search {
    let pattern = Pattern::new(query);
    let wanted = options.limit.saturating_add(1);
    let mut items = find(db, &pattern, options.kind, wanted, |name| pattern.fit(name));
    if items.is_empty() && !pattern.letters.is_empty() {
        let near = lookup::near_names(db, pattern.name, MAX_MISSPELLINGS);
        let rank = |name: &str| near.iter().position(|near| split(near).1 == name);
        items = find(db, &pattern, options.kind, wanted, rank);
    }
    let matches = items.iter().take(options.limit).map(|&item| Match::new(db, item));
    let has_more = items.len() > options.limit;
    Search { query: query.to_owned(), matches: matches.collect(), has_more }
}

/// Reads only as many files as it takes to find the best `limit`.
fn find<'db, Rank: Ord + Send>(
    db: &'db dyn Db,
    pattern: &Pattern<'_>,
    kind: Option<SymbolKind>,
    limit: usize,
    rank: impl Fn(&str) -> Option<Rank> + Sync,
) -> Vec<ItemRef<'db>> {
    let spellings = hir_lite::spellings(db, rank);
    let mut names: Vec<_> = (spellings.iter())
        .map(|&Spelling { file, ref name, found: ref rank }| {
            let is_minor = file.deprioritized(db) || hir_lite::is_test_file(db, file);
            ((rank, is_minor, name.len(), name, file.path(db)), file, name)
        })
        .collect();
    names.sort_unstable_by(|a, b| a.0.cmp(&b.0));
    (names.into_iter())
        .flat_map(|(_, file, name)| ItemRef::root(db, file).file_items_named(Name::new(name)))
        .filter(|item| item.is_definition() && pattern.qualifies(db, *item))
        .filter(|item| kind.is_none_or(|kind| kind == SymbolKind::new(item.kind)))
        .take(limit)
        .collect()
}

struct Pattern<'a> {
    /// In lower case.
    qualifier: Option<String>,
    name: &'a str,
    /// The letters and digits of the name, in lower case.
    letters: Vec<char>,
}

/// How a name matches, best first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Exact,
    SameLetters,
    Prefix,
    WordStarts,
    Substring,
}

impl<'a> Pattern<'a> {
    fn new(query: &'a str) -> Pattern<'a> {
        let (qualifier, name) = split(query.trim());
        let letters = letters(name).map(|(letter, _)| letter).collect();
        Pattern { qualifier: qualifier.map(str::to_lowercase), name, letters }
    }

    fn fit(&self, name: &str) -> Option<Fit> {
        if name == self.name {
            return Some(Fit::Exact);
        }
        // Nearly every name fails here, before anything is allocated.
        let mut rest = name.chars().map(lower);
        if self.letters.is_empty() || !self.letters.iter().all(|&it| rest.any(|next| next == it)) {
            return None;
        }
        let (letters, starts): (Vec<_>, Vec<_>) = letters(name).unzip();
        if letters == self.letters {
            Some(Fit::SameLetters)
        } else if letters.starts_with(&self.letters) {
            Some(Fit::Prefix)
        } else if self.abbreviates(&letters, &starts) {
            Some(Fit::WordStarts)
        } else {
            letters
                .windows(self.letters.len())
                .any(|it| it == self.letters)
                .then_some(Fit::Substring)
        }
    }

    /// Whether the pattern is the beginnings of some of the name's words, in order.
    fn abbreviates(&self, letters: &[char], starts_word: &[bool]) -> bool {
        // The places in the name at which the pattern's last letter so far can stand.
        let mut ends: Option<Vec<usize>> = None;
        for &wanted in &self.letters {
            let follows = |at: usize| match &ends {
                None => starts_word[at],
                Some(ends) if starts_word[at] => ends.first().is_some_and(|&end| end < at),
                Some(ends) => ends.iter().any(|&end| end + 1 == at),
            };
            ends = Some(
                (0..letters.len()).filter(|&at| letters[at] == wanted && follows(at)).collect(),
            );
        }
        ends.is_some_and(|ends| !ends.is_empty())
    }

    fn qualifies(&self, db: &dyn Db, item: ItemRef<'_>) -> bool {
        self.qualifier.as_ref().is_none_or(|wanted| {
            let mut around = item.qualifiers().chain([hir_lite::paths::stem(item.file.path(db))]);
            around.any(|name| name.to_lowercase().contains(wanted))
        })
    }
}

/// The last qualifier of a name, and the name itself.
fn split(query: &str) -> (Option<&str>, &str) {
    let mut parts = lookup::segments(query).into_iter().rev();
    let name = parts.next().unwrap_or_default();
    (parts.next(), name)
}

/// The letters and digits of a name in lower case, each with whether it starts a word.
fn letters(name: &str) -> impl Iterator<Item = (char, bool)> {
    let before = std::iter::once('_').chain(name.chars());
    let letters = name.chars().zip(before).filter(|(it, _)| it.is_alphanumeric());
    letters.map(|(it, before)| (lower(it), it.is_uppercase() || !before.is_alphabetic()))
}

fn lower(letter: char) -> char {
    letter.to_lowercase().next().unwrap_or(letter)
}

impl Search {
    /// Whether anything matched.
    pub fn found(&self) -> bool {
        !self.matches.is_empty() || self.has_more
    }

    /// The answer as plain text of at most `max_chars` characters.
    pub fn render(&self, max_chars: Option<usize>) -> String {
        Page::fit(max_chars, crate::Gaps::NONE, self.matches.len(), |page, shown| {
            if !self.found() {
                return page.line(format_args!("No definition matches {:?}.", self.query));
            }
            for Match { symbol, signature } in &self.matches[..shown] {
                page.line(page::described(symbol));
                page.line(format_args!("  {signature}"));
            }
            if self.has_more || shown < self.matches.len() {
                page.line(format_args!("… and more: these are the best {shown}."));
            }
        })
    }
}
