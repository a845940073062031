//! Packs what the query does not name, for as long as it is worth its characters.

use hir_lite::{Flags, ItemRef, Kind};

use super::{MAX_DATA_BODY, MAX_DOC_BYTES, Packer, entries};
use crate::calls;
use crate::lines::Lines;
use crate::rank::Candidate;
use crate::seed::Subject;

/// What reading one more symbol costs beyond its characters, so that trivia are not free.
const SYMBOL_OVERHEAD: usize = 100;
/// What a file's header and fence cost, without its path.
const SECTION_OVERHEAD: usize = 80;
/// The characters of unnamed code for each pair of names: many names ask how things connect.
const EXTRA_PER_NAME: usize = 700;
/// The longest function that is shown whole without being named.
const MAX_UNNAMED_BODY: usize = 9_000;
/// The windows into an unnamed function that is longer than that.
const UNNAMED_WINDOW: usize = 3_500;
/// The constants and fields that shown code uses may add this part of its size.
const DEPENDENCIES_DIVISOR: usize = 50;
const MAX_DEPENDENCY: usize = 200;
/// The part of the budget that unnamed code leaves for the lists at the end.
const POINTERS_DIVISOR: usize = 50;

impl<'db> Packer<'_, 'db> {
    pub(super) fn add_relevant(&mut self) {
        let (db, seeds) = (self.db, self.seeds);
        let price = seeds.profile.price;
        let names = seeds.spelled.len()
            + usize::from(!seeds.files.is_empty())
            + seeds.named.iter().filter(|named| named.line.is_some()).count();
        let extra = match seeds.subject() == Subject::Description {
            true => usize::MAX,
            false if self.draft.sections.is_empty() => {
                MAX_UNNAMED_BODY.max(EXTRA_PER_NAME * names * names)
            }
            false => EXTRA_PER_NAME * names * names,
        };
        let room = self.draft.left().saturating_sub(self.budget.total / POINTERS_DIVISOR);
        let limit = self.draft.used() + room.min(extra);

        let mut pending = self.ranking.best_first();
        pending.retain(|candidate| !self.draft.shows_code(candidate.item));
        let best = pending.first().map(|candidate| candidate.item);
        pending.retain(|candidate| candidate.relevance * 1000.0 >= price * SYMBOL_OVERHEAD as f32);
        while let Some((position, worth)) = self.most_worthwhile(&pending) {
            if worth < price {
                break;
            }
            let item = pending.remove(position).item;
            let cost = self.unnamed_cost(item);
            if self.draft.shows(item.file, Lines::of(db, item))
                || self.draft.shows_code(item)
                || self.draft.used() + cost > limit
            {
                continue;
            }
            // One example shows what its siblings are like. Its own helpers say nothing about them.
            let is_example = self.collapsing.is_interchangeable(item.file)
                && !self.collapsing.collapses(item.file);
            if is_example && cost > MAX_DATA_BODY {
                continue;
            }
            let is_data = item.kind.is_type() && cost > MAX_DATA_BODY;
            if is_data || !self.add_code(item, cost, 0, "relevant") {
                self.put(item, entries::signature(db, item), "relevant");
            }
        }
        // An answer that shows nothing yet shows its best candidate, at any price.
        if let Some(best) = best.filter(|_| self.draft.sections.is_empty()) {
            self.add_code(best, MAX_UNNAMED_BODY.min(room), MAX_DOC_BYTES, "the best match");
        }
    }

    /// The position of the candidate with the most relevance for 1,000 characters, and that figure.
    fn most_worthwhile(&self, pending: &[&Candidate<'db>]) -> Option<(usize, f32)> {
        let worth = |candidate: &&Candidate<'db>| {
            let file = candidate.item.file;
            let is_new = self.draft.used_by(file) == 0;
            let section = if is_new { SECTION_OVERHEAD + file.path(self.db).len() } else { 0 };
            let cost = entries::body_cost(self.db, candidate.item).min(MAX_UNNAMED_BODY)
                + SYMBOL_OVERHEAD
                + section;
            candidate.relevance * 1000.0 / cost as f32
        };
        pending.iter().map(worth).enumerate().min_by(|a, b| b.1.total_cmp(&a.1))
    }

    fn unnamed_cost(&self, item: ItemRef<'db>) -> usize {
        let cost = entries::body_cost(self.db, item);
        if cost <= MAX_UNNAMED_BODY { cost } else { UNNAMED_WINDOW }
    }

    /// The constants that shown code uses, and then the fields that several shown functions share.
    pub(super) fn add_dependencies(&mut self) {
        let db = self.db;
        let shown = self.ranking.best_first().into_iter().map(|candidate| candidate.item);
        let mut used: Vec<(ItemRef<'db>, usize)> = Vec::new();
        for user in shown.filter(|&item| item.kind.is_callable() && self.draft.shows_code(item)) {
            for value in calls::values_used(db, user) {
                match used.iter_mut().find(|(known, _)| *known == value) {
                    Some((_, users)) => *users += 1,
                    None => used.push((value, 1)),
                }
            }
        }
        let is_constant =
            |item: ItemRef<'_>| item.kind != Kind::Field || item.flags.contains(Flags::STATIC);
        used.retain(|&(item, users)| {
            (is_constant(item) || users > 1)
                && self.draft.used_by(item.file) > 0
                && entries::body_cost(db, item) <= MAX_DEPENDENCY
        });
        used.sort_by_key(|&(item, _)| !is_constant(item));
        let used_so_far = self.draft.used();
        let limit = used_so_far + (used_so_far / DEPENDENCIES_DIVISOR).max(MAX_DEPENDENCY);
        for (item, _) in used {
            let fits = self.draft.used() + entries::body_cost(db, item) <= limit;
            if fits && !self.draft.shows(item.file, Lines::of(db, item)) {
                self.add_code(item, MAX_DEPENDENCY, 0, "used by shown code");
            }
        }
    }
}
