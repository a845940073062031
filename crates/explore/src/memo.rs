//! Memoizes answers in a fixed pool of slots, so that neither queries nor answers pile up.
//!
//! Salsa would keep every query text that is used as a key. A slot is an input with a write-once
//! cell instead: a reader claims it by filling the cell, before any query has read it, and only the
//! writer empties it again.

use std::sync::OnceLock;

use base_db::{Db, RootDatabase};
use hir_lite::Gaps;
use salsa::Setter;

use crate::answer::{Answer, Options};
use crate::plan::Plan;
use crate::rank::Weights;
use crate::stages;

/// More than the queries that an agent is likely to repeat, at about 50 KB each.
const SLOTS: usize = 64;

#[salsa::input(singleton)]
struct Pool {
    slots: Vec<Slot>,
}

#[salsa::input]
struct Slot {
    request: OnceLock<(String, Options, Gaps)>,
}

/// Answers a query, from which a limit has left out `gaps`. With no slot free it does the same
/// work, and keeps nothing.
pub fn explore(db: &dyn Db, query: &str, options: Options, gaps: Gaps) -> Answer {
    let request = (query.to_owned(), options, gaps);
    let claim = |slot: &&Slot| *slot.request(db).get_or_init(|| request.clone()) == request;
    match slots(db).iter().find(claim).and_then(|&slot| render(db, slot).clone()) {
        Some(answer) => answer,
        None => crate::render::answer(
            db,
            &stages::plan(db, query, options, &request.2, Weights::fitted()),
        ),
    }
}

/// Reads much of the index, so most edits run it again; few of them change its result.
#[base_db::query]
fn plan(db: &dyn Db, slot: Slot) -> Option<Plan> {
    let (query, options, gaps) = slot.request(db).get()?;
    Some(stages::plan(db, query, *options, gaps, Weights::fitted()))
}

/// Reads only the plan and the files that it shows.
#[base_db::query]
fn render(db: &dyn Db, slot: Slot) -> Option<Answer> {
    Some(crate::render::answer(db, plan(db, slot).as_ref()?))
}

/// Turns memoizing on, for a database that has no slots yet.
pub fn create_slots(db: &RootDatabase) {
    Pool::new(db, (0..SLOTS).map(|_| Slot::new(db, OnceLock::new())).collect());
}

/// Whether every slot is taken.
pub fn wants_recycling(db: &dyn Db) -> bool {
    slots(db).last().is_some_and(|slot| slot.request(db).get().is_some())
}

/// Frees the slots, if every one is taken.
pub fn recycle_slots(db: &mut RootDatabase) {
    if wants_recycling(db) {
        for slot in slots(db).to_vec() {
            slot.set_request(db).to(OnceLock::new());
        }
    }
}

fn slots(db: &dyn Db) -> &[Slot] {
    Pool::try_get(db).map_or(&[], |pool| pool.slots(db))
}
