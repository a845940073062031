//! What a kept result takes for granted.

use base_db::trace::{Read, read_as};
use base_db::{Db, hash_of};

use super::{encode, files};
use crate::wiring;

/// A result that nearly all others read. It is made from many files and seldom changes, so a later
/// process works it out and compares it. Each may rest on those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Premise {
    /// Their paths and kinds.
    Files,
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

/// A hash of each, in order. It is worked out when the iterator gets to it.
pub(super) fn digests(db: &dyn Db) -> impl Iterator<Item = Option<u64>> {
    let all = [Premise::Files, Premise::Frameworks, Premise::Routes];
    all.into_iter().map(|premise| digest(db, premise, ()))
}

#[base_db::query(returns(copy))]
fn digest(db: &dyn Db, premise: Premise, _: ()) -> Option<u64> {
    match premise {
        Premise::Files => Some(files::census(db).shape),
        Premise::Frameworks => Some(hash_of(wiring::of(db).map(|it| it.digest(db)))),
        Premise::Routes => encode(db, wiring::routes(db)).map(hash_of),
    }
}
