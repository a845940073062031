//! Full-text search in two stages: the index proposes files, and each file's terms propose items.

use base_db::{Db, File};

pub use crate::facts::{Counts, Term, is_stop_word, words};
use crate::facts::{ItemId, Terms};
use crate::index::{self, Key};
use crate::{ItemRef, parse};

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
pub struct Occurrence<'db> {
    pub item: ItemRef<'db>,
    /// An index into those terms.
    pub term: usize,
    pub counts: Counts,
}

/// Where some terms occur in a file, by term and then by item.
pub fn occurrences<'db>(db: &'db dyn Db, file: File, terms: &[Term]) -> Vec<Occurrence<'db>> {
    let stored = Terms::decode(parse::parse(db, file));
    let root = ItemRef::root(db, file);
    let of_term = |(term, &wanted)| {
        let items = stored.items_with(wanted);
        items.map(move |(id, counts)| Occurrence { item: root.at(ItemId(id)), term, counts })
    };
    terms.iter().enumerate().flat_map(of_term).collect()
}

/// Whether a name is of several words, so that it hardly turns up by chance.
pub fn is_distinctive(name: &str) -> bool {
    words(name).nth(1).is_some()
}
