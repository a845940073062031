//! Full-text search in two stages: the index proposes files, and each file's terms propose items.

use base_db::{Db, File};

use crate::facts::ItemId;
pub use crate::facts::{Counts, Term, is_stop_word, words};
use crate::index::{self, Key};
use crate::parse;

/// The files that have a term, each with a weight that grows with how much it is about the term.
///
/// The order depends on the edit history.
pub fn files_with_term(db: &dyn Db, term: Term) -> Vec<(File, u8)> {
    index::weighted_files(db, Key::Term(term.0))
}

pub fn file_count(db: &dyn Db, term: Term) -> usize {
    index::count_files(db, Key::Term(term.0))
}

/// An item's occurrences of one of the terms that were searched for.
pub struct Occurrence {
    pub item: ItemId,
    /// An index into those terms.
    pub term: usize,
    pub counts: Counts,
}

/// Where some terms occur in a file, by term and then by item.
pub fn occurrences(db: &dyn Db, file: File, terms: &[Term]) -> Vec<Occurrence> {
    let mut found = Vec::new();
    for (term, items) in parse::terms(db, file).items_with(terms).into_iter().enumerate() {
        let occurrence = |(item, counts)| Occurrence { item: ItemId(item), term, counts };
        found.extend(items.into_iter().map(occurrence));
    }
    found
}

/// Whether a name is of several words, so that it hardly turns up by chance.
pub fn is_distinctive(name: &str) -> bool {
    words(name).nth(1).is_some()
}
