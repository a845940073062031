//! What all the results of a volume take for granted.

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

/// A hash of a premise and of those before it.
#[base_db::query(returns(copy))]
pub(super) fn digest(db: &dyn Db, premise: Premise, _: ()) -> Option<u64> {
    Some(match premise {
        Premise::Files => files::census(db).shape,
        Premise::Frameworks => {
            hash_of((digest(db, Premise::Files, ())?, wiring::of(db).map(|it| it.digest(db))))
        }
        Premise::Routes => {
            hash_of((digest(db, Premise::Frameworks, ())?, encode(db, wiring::routes(db))?))
        }
    })
}
