//! Gives each symbol its level of detail, counting in rendered characters.
//!
//! What the query asks for goes in first and shares the budget fairly. Anything else has to earn
//! its place, by being likely enough to be needed for what it costs: so the answer sets the size,
//! and what is left of the budget stays unspent.

mod entries;
mod sheet;
mod window;

use base_db::{Db, File};
use hir_lite::{Flags, ItemRef, Kind};

pub(crate) use self::sheet::Sheet;
use crate::budget::Budget;
use crate::lines::Lines;
use crate::links;
use crate::plan::Entry;
use crate::rank::{Candidate, Ranking};
use crate::seed::{Named, Naming, Seeds};
use crate::size::Sizing;
use crate::spine::Spine;

/// The relevance that 1,000 characters must have, for a list of names and for prose.
const NAMES_PRICE: f32 = 0.035;
const PROSE_PRICE: f32 = 0.025;
/// What reading one more symbol costs beyond its characters, so that trivia are not free.
const SYMBOL_OVERHEAD: usize = 150;
/// What a file's header and fence cost, without its path.
const SECTION_OVERHEAD: usize = 80;
/// The characters of unnamed code for each pair of names: many names ask how things connect.
const EXTRA_PER_NAME: usize = 600;
/// A longer function is shown through windows, unless it is all that is asked for.
const MAX_NAMED_BODY: usize = 7_000;
const MAX_UNNAMED_BODY: usize = 6_500;
/// The windows into an unnamed function that is longer than that.
const UNNAMED_WINDOW: usize = 3_500;
/// A longer type or value is shown by its first line, beside the functions that a query names.
const MAX_DATA_BODY: usize = 600;
/// What is shown around a line that is in no function.
const LINE_SURROUNDINGS: usize = 1_000;
/// A smaller window would show no more than a signature does.
const MIN_WINDOW: usize = 200;
/// A doc comment up to this size is shown with a named symbol.
const MAX_DOC_BYTES: u32 = 200;
const MAX_SOLE_DOC_BYTES: u32 = 1_500;
/// The members that the outline of a type or a file lists.
const MAX_OUTLINE: usize = 60;
/// The constants and fields that shown code uses may add this part of its size.
const DEPENDENCIES_DIVISOR: usize = 30;
const MAX_DEPENDENCY: usize = 200;
/// The part of the budget that unnamed code leaves for the lists at the end.
const POINTERS_DIVISOR: usize = 20;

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
        self.add_named_data();
        self.add_relevant();
        self.add_collapsed_signatures();
        self.add_dependencies();
        self.sheet
    }

    fn add_excerpts(&mut self) {
        let db = self.db;
        for (done, &(file, lines)) in self.seeds.excerpts.iter().enumerate() {
            let root = ItemRef::root(db, file);
            let excerpt = |allowance| entries::excerpt(db, root, lines, allowance);
            let share = self.sheet.left() / (self.seeds.excerpts.len() - done);
            let item = links::unit_at(db, root, lines.first);
            self.put_shrinking(item, share, excerpt, "asked for by its lines");
            self.sheet.edit(db, file, |section| section.long_lines = true);
        }
    }

    /// Exact targets, then steps of the spine, then the other named functions.
    fn add_requested(&mut self) {
        let (db, seeds) = (self.db, self.seeds);
        let code = seeds
            .named
            .iter()
            .filter(|named| named.item.kind.is_callable() || named.line.is_some());
        let code = code.filter(|named| named.naming != Naming::Overloaded);
        let (exact, named): (Vec<&Named<'db>>, Vec<_>) =
            code.partition(|named| named.naming == Naming::Exact);
        let mut named: Vec<_> = named.iter().map(|named| named.item).collect();
        named.sort_by(|&a, &b| self.ranking.relevance(b).total_cmp(&self.ranking.relevance(a)));
        let mut requested: Vec<_> =
            exact.iter().map(|named| (named.item, "exact target")).collect();
        let steps = self.spine.steps().map(|step| (step, "step of the flow"));
        for (item, reason) in steps.chain(named.into_iter().map(|item| (item, "named"))) {
            if requested.iter().all(|&(earlier, _)| earlier != item) {
                requested.push((item, reason));
            }
        }
        // Every one has its place before any grows, so none is lost to the size of another.
        for (position, &(item, reason)) in requested.iter().enumerate() {
            let entry = match position < exact.len() {
                true => entries::window(db, item, self.pointed_line(item), self.ranking, 0),
                false => entries::signature(db, item),
            };
            self.put(item, entry, reason);
        }
        let is_sole = requested.len() == 1;
        let (exact, rest) = requested.split_at_mut(exact.len());
        for group in [exact, rest] {
            // The small ones first, so that the large ones share what those leave.
            group.sort_by_key(|&(item, _)| entries::body_cost(db, item));
            for (done, &(item, reason)) in group.iter().enumerate() {
                let limit = match item.kind.is_callable() {
                    true if is_sole => usize::MAX,
                    true => MAX_NAMED_BODY,
                    false => LINE_SURROUNDINGS,
                };
                let share = self.sheet.left() / (group.len() - done);
                let max_doc = if is_sole { MAX_SOLE_DOC_BYTES } else { MAX_DOC_BYTES };
                self.add_code(item, share.min(limit), max_doc, reason);
            }
        }
        for named in seeds.named.iter().filter(|named| named.line.is_some()) {
            self.sheet.edit(db, named.item.file, |section| section.long_lines = true);
        }
    }

    /// Types, values and files. They are outlined when the query asks for nothing else.
    fn add_named_data(&mut self) {
        let (db, seeds) = (self.db, self.seeds);
        let data = seeds
            .named
            .iter()
            .filter(|named| !named.item.kind.is_callable() && named.line.is_none());
        let mut items: Vec<_> = data.map(|named| named.item).collect();
        let is_subject =
            seeds.callables().next().is_none() && seeds.shared.is_empty() && !seeds.is_prose;
        if is_subject && seeds.folders.is_empty() {
            items.extend(seeds.files.iter().map(|&file| ItemRef::root(db, file)));
        }
        for (done, &item) in items.iter().enumerate() {
            let share = self.sheet.left() / (items.len() - done);
            let limit = if is_subject { share.min(MAX_NAMED_BODY) } else { MAX_DATA_BODY };
            let max_doc = if is_subject { MAX_SOLE_DOC_BYTES } else { 0 };
            let is_small = entries::body_cost(db, item) <= limit;
            if is_small && self.keeps_body(item) && self.add_code(item, limit, max_doc, "named") {
                continue;
            }
            if item.kind != Kind::File && (is_subject || !seeds.is_prose) {
                self.put(item, entries::signature(db, item), "named");
            }
            if is_subject && item.kind.is_value() {
                self.add_code(item, limit, max_doc, "named");
            } else if is_subject {
                self.list(item.file, outline(db, item), MAX_OUTLINE, share, "outline");
            }
        }
    }

    fn add_relevant(&mut self) {
        let (db, seeds) = (self.db, self.seeds);
        let price = if seeds.is_prose { PROSE_PRICE } else { NAMES_PRICE };
        let names = seeds.spelled.len()
            + seeds.files.len()
            + seeds.named.iter().filter(|named| named.line.is_some()).count();
        let extra = if seeds.is_prose { usize::MAX } else { EXTRA_PER_NAME * names * names };
        let room = self.sheet.left().saturating_sub(self.budget.total / POINTERS_DIVISOR);
        let mut limit = self.sheet.used() + room.min(extra);

        let mut pending = self.ranking.best_first();
        pending.retain(|candidate| !self.sheet.shows_code(candidate.item));
        // An answer that shows nothing yet shows its best candidate, at any price.
        if let (Some(best), true) = (pending.first(), self.sheet.sections.is_empty()) {
            self.add_code(best.item, MAX_NAMED_BODY.min(room), MAX_DOC_BYTES, "the best match");
            limit = room.min(self.sheet.used().saturating_add(extra));
        }
        pending.retain(|candidate| candidate.relevance * 1000.0 >= price * SYMBOL_OVERHEAD as f32);
        while let Some((position, worth)) = self.most_worthwhile(&pending) {
            if worth < price {
                break;
            }
            let item = pending.remove(position).item;
            let (cost, in_file) = (self.unnamed_cost(item), self.sheet.used_by(item.file));
            if self.sheet.shows(item.file, Lines::of(db, item))
                || self.sheet.shows_code(item)
                || self.sheet.used() + cost > limit
                || in_file + cost > self.budget.per_file
            {
                continue;
            }
            let is_data = item.kind.is_type() && cost > MAX_DATA_BODY;
            if is_data || !self.add_code(item, cost, 0, "relevant") {
                self.put(item, entries::signature(db, item), "relevant");
            }
        }
    }

    /// The position of the candidate with the most relevance for 1,000 characters, and that figure.
    fn most_worthwhile(&self, pending: &[&Candidate<'db>]) -> Option<(usize, f32)> {
        let worth = |candidate: &&Candidate<'db>| {
            let file = candidate.item.file;
            let is_new = self.sheet.used_by(file) == 0;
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

    fn add_collapsed_signatures(&mut self) {
        let collapsed = self.sheet.sections.iter().filter(|section| section.collapsed);
        for file in collapsed.map(|section| section.file).collect::<Vec<_>>() {
            let mut items = outline(self.db, ItemRef::root(self.db, file));
            items.retain(|item| item.kind.is_callable());
            items.sort_by(|&a, &b| self.ranking.relevance(b).total_cmp(&self.ranking.relevance(a)));
            self.list(file, items, self.budget.signatures(), usize::MAX, "in a collapsed file");
        }
    }

    /// Shows the signatures of the first items, and counts the rest.
    fn list(
        &mut self,
        file: File,
        mut items: Vec<ItemRef<'db>>,
        max: usize,
        allowance: usize,
        reason: &'static str,
    ) {
        let db = self.db;
        let limit = self.sheet.used().saturating_add(allowance);
        let section = self.sheet.sections.iter().find(|section| section.file == file);
        let entries = section.into_iter().flat_map(|section| &section.entries);
        let listed = entries.filter(|entry| entry.detail == crate::Detail::Signature).count();
        items.retain(|item| !self.sheet.shows(file, Lines::one(item.span(db).name_line)));
        let mut unlisted = items.len();
        for item in items.into_iter().take(max.saturating_sub(listed)) {
            // The count goes in with each signature, so that it is never what does not fit.
            let counted = self.sheet.edit(db, file, |section| section.unlisted = unlisted);
            let has_room = counted.is_some() || self.sheet.used_by(file) == 0;
            if !has_room
                || self.sheet.used() > limit
                || !self.put(item, entries::signature(db, item), reason)
            {
                break;
            }
            unlisted -= 1;
        }
        self.sheet.edit(db, file, |section| section.unlisted = unlisted);
    }

    /// The constants that shown code uses, and then the fields that several shown functions share.
    fn add_dependencies(&mut self) {
        let db = self.db;
        let shown = self.ranking.best_first().into_iter().map(|candidate| candidate.item);
        let mut used: Vec<(ItemRef<'db>, usize)> = Vec::new();
        for user in shown.filter(|&item| item.kind.is_callable() && self.sheet.shows_code(item)) {
            for value in links::values_used(db, user) {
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
                && self.sheet.used_by(item.file) > 0
                && entries::body_cost(db, item) <= MAX_DEPENDENCY
        });
        used.sort_by_key(|&(item, _)| !is_constant(item));
        let used_so_far = self.sheet.used();
        let limit = used_so_far + (used_so_far / DEPENDENCIES_DIVISOR).max(MAX_DEPENDENCY);
        for (item, _) in used {
            let fits = self.sheet.used() + entries::body_cost(db, item) <= limit;
            if fits && !self.sheet.shows(item.file, Lines::of(db, item)) {
                self.add_code(item, MAX_DEPENDENCY, 0, "used by shown code");
            }
        }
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
            allowance =
                allowance.min(self.budget.per_file.saturating_sub(self.sheet.used_by(item.file)));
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

/// The definitions in a type or a file that are not local to a function: types and functions first.
fn outline<'db>(db: &'db dyn Db, scope: ItemRef<'db>) -> Vec<ItemRef<'db>> {
    let is_listed = |item: &ItemRef<'db>| {
        let mut around = item.ancestors().skip(1).take_while(|outer| !outer.kind.is_callable());
        let is_own_test = item.flags.contains(Flags::TEST) && !scope.is_test(db);
        item.is_definition() && !is_own_test && around.any(|outer| outer == scope)
    };
    let mut items: Vec<_> = scope.file_items().filter(is_listed).collect();
    if scope.kind.is_type() {
        let members = hir_lite::members(db, scope.def()).iter().map(|member| member.item(db));
        let added = members.filter(|member| member.file == scope.file && !is_listed(member));
        items.extend(added.collect::<Vec<_>>());
    }
    items.sort_by_key(|item| item.kind.is_value());
    items
}
