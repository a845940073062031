//! What all the results of a volume take for granted.

use base_db::trace::{Read, read_as};
use base_db::{Db, File, hash_of};

use super::{encode, numbering};
use crate::{index, wiring};

/// A result that nearly all others read. It is made from many files and seldom changes, so a later
/// process works it out and compares it. Each may rest on those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Premise {
    /// Those that are in use.
    Frameworks,
    Routes,
}

impl Premise {
    /// Marks `compute` as working this out.
    pub fn stands_for<T>(self, compute: impl FnOnce() -> T) -> T {
        read_as(Read::Premise(self as u8), compute)
    }
}

/// A hash of a premise, of those before it, and of all that is known of the files without reading them.
#[base_db::query(returns(copy))]
pub(super) fn digest(db: &dyn Db, premise: Premise, _: ()) -> Option<u64> {
    Some(match premise {
        Premise::Frameworks => hash_of((shape(db), wiring::of(db).map(|it| it.digest(db)))),
        Premise::Routes => {
            hash_of((digest(db, Premise::Frameworks, ())?, encode(db, wiring::routes(db))?))
        }
    })
}

fn shape(db: &dyn Db) -> u64 {
    let known = |file: &File| {
        let lookalike = file.lookalike(db).map(|format| format.name);
        let marks = [file.has_text(db), file.deprioritized(db), file.is_large(db)];
        (file.path(db), file.language(db), lookalike, marks)
    };
    let files: Vec<_> = numbering(db).files().iter().map(known).collect();
    hash_of((files, index::all_files(db).len()))
}
