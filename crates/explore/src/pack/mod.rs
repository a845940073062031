//! Gives each symbol its level of detail, counting in rendered characters.
//!
//! What the query asks for goes in first and shares the budget fairly. Anything else has to earn
//! its place, by being likely enough to be needed for what it costs: so the answer sets the size,
//! and what is left of the budget stays unspent.

mod entries;
mod relevant;
mod requested;
mod sheet;
mod window;

use base_db::Db;
use hir_lite::ItemRef;

pub(crate) use self::sheet::Sheet;
use crate::budget::Budget;
use crate::plan::Entry;
use crate::rank::Ranking;
use crate::seed::{Naming, Seeds};
use crate::size::Sizing;
use crate::spine::Spine;

/// A longer type or value is shown by its first line, beside the functions that a query names.
const MAX_DATA_BODY: usize = 600;
/// A smaller window would show no more than a signature does.
const MIN_WINDOW: usize = 200;
/// A doc comment up to this size is shown with a named symbol.
const MAX_DOC_BYTES: u32 = 200;

pub(crate) struct Packer<'a, 'db> {
    db: &'db dyn Db,
    seeds: &'a Seeds<'db>,
    spine: &'a Spine<'db>,
    ranking: &'a Ranking<'db>,
    sizing: &'a Sizing<'a, 'db>,
    budget: Budget,
    sheet: Sheet<'db>,
}

impl<'a, 'db> Packer<'a, 'db> {
    pub(crate) fn new(
        db: &'db dyn Db,
        seeds: &'a Seeds<'db>,
        spine: &'a Spine<'db>,
        ranking: &'a Ranking<'db>,
        sizing: &'a Sizing<'a, 'db>,
        budget: Budget,
        room: usize,
    ) -> Packer<'a, 'db> {
        Packer { db, seeds, spine, ranking, sizing, budget, sheet: Sheet::new(budget, room) }
    }

    pub(crate) fn pack(mut self) -> Sheet<'db> {
        self.add_excerpts();
        self.add_requested();
        self.add_shared();
        self.add_named_data();
        self.add_relevant();
        self.add_collapsed_signatures();
        self.add_dependencies();
        self.sheet
    }

    /// Shows a body, or else a window of about `allowance`. Returns whether either is shown.
    fn add_code(
        &mut self,
        item: ItemRef<'db>,
        mut allowance: usize,
        max_doc: u32,
        reason: &'static str,
    ) -> bool {
        let (db, ranking) = (self.db, self.ranking);
        if !self.keeps_body(item) {
            return false;
        }
        if self.sizing.collapses(item.file) && self.seeds.naming(item) != Some(Naming::Exact) {
            allowance = allowance
                .min(self.budget.collapsed_file.saturating_sub(self.sheet.used_by(item.file)));
        }
        let doc = item.span(db).doc;
        let with_doc = doc.end - doc.start <= max_doc;
        if entries::body_cost(db, item) <= allowance
            && (self.put(item, entries::body(db, item, with_doc), reason)
                || self.put(item, entries::body(db, item, false), reason))
        {
            return true;
        }
        let pointed = self.pointed_line(item);
        let window = |allowance| entries::window(db, item, pointed, ranking, allowance);
        allowance >= MIN_WINDOW && self.put_shrinking(item, allowance, window, reason)
    }

    /// An allowance leaves out gap markers and headers, so an entry may have to be made smaller.
    fn put_shrinking(
        &mut self,
        item: ItemRef<'db>,
        allowance: usize,
        entry: impl Fn(usize) -> Entry,
        reason: &'static str,
    ) -> bool {
        let smaller = |&allowance: &usize| {
            (allowance > 0).then(|| (allowance * 7 / 8).saturating_sub(MIN_WINDOW / 4))
        };
        std::iter::successors(Some(allowance), smaller)
            .any(|allowance| self.put(item, entry(allowance), reason))
    }

    fn put(&mut self, item: ItemRef<'db>, entry: Entry, reason: &'static str) -> bool {
        self.sheet.put(self.db, item, entry, self.sizing.collapses(item.file), reason)
    }

    fn keeps_body(&self, item: ItemRef<'db>) -> bool {
        !self.sizing.collapses(item.file) || self.sizing.keeps_body(item)
    }

    fn pointed_line(&self, item: ItemRef<'db>) -> Option<u32> {
        self.seeds.named.iter().find(|named| named.item == item)?.line
    }
}
