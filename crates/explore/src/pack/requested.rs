//! Packs what the query asks for, sharing the budget fairly.

use base_db::{Db, File};
use hir_lite::{Flags, ItemRef, Kind};

use super::{MAX_DATA_BODY, MAX_DOC_BYTES, Packer, entries};
use crate::answer::Detail;
use crate::lines::Lines;
use crate::seed::{Named, Naming, Subject};
use crate::{lookup, units};

/// The windows into a function that does not fit, unless it is all that is asked for.
const NAMED_WINDOW: usize = 6_000;
/// One whole function is worth more than its fair share, if each of the others keeps this much.
const RESERVED_WINDOW: usize = 200;
/// A longer type or file is outlined, even when it is the subject of the query.
const MAX_SUBJECT_BODY: usize = 7_000;
/// What is shown around a line that is in no function.
const LINE_SURROUNDINGS: usize = 1_000;
/// The doc comment that is shown when one symbol is all that is asked for.
const MAX_SOLE_DOC_BYTES: u32 = 1_500;
/// The members that the outline of a type or a file lists.
const MAX_OUTLINE: usize = 60;

impl<'db> Packer<'_, 'db> {
    pub(super) fn add_excerpts(&mut self) {
        let db = self.db;
        for (done, &(file, lines)) in self.seeds.excerpts.iter().enumerate() {
            let Ok(item) = lookup::item_at(db, file, lines.first) else { continue };
            let item = units::unit(db, item);
            let excerpt = |allowance| entries::excerpt(db, item, lines, allowance);
            let share = self.draft.left() / (self.seeds.excerpts.len() - done);
            self.put_shrinking(item, share, excerpt, "asked for by its lines");
            self.draft.edit(db, file, |section| section.long_lines = true);
        }
    }

    /// Exact targets, then steps of the flow, then the other named functions.
    pub(super) fn add_requested(&mut self) {
        let (db, seeds) = (self.db, self.seeds);
        let code = seeds.named.iter().filter(|named| named.is_code || named.line.is_some());
        let code = code.filter(|named| named.naming <= Naming::ByContainer);
        let (exact, named): (Vec<&Named<'db>>, Vec<_>) =
            code.partition(|named| named.naming == Naming::Exact);
        let mut named: Vec<_> = named.iter().map(|named| named.item).collect();
        named.sort_by(|&a, &b| self.ranking.relevance(b).total_cmp(&self.ranking.relevance(a)));
        let mut requested: Vec<_> =
            exact.iter().map(|named| (named.item, "exact target")).collect();
        let steps = self.flow.steps().map(|step| (step, "step of the flow"));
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
        let mut waiting = requested.len();
        let (exact, rest) = requested.split_at_mut(exact.len());
        for group in [exact, rest] {
            // The small ones first, so that the large ones share what those leave.
            group.sort_by_key(|&(item, _)| entries::body_cost(db, item));
            for (done, &(item, reason)) in group.iter().enumerate() {
                waiting -= 1;
                let (left, cost) = (self.draft.left(), entries::body_cost(db, item));
                let share = left / (group.len() - done);
                let allowance = if !item.kind.is_callable() && self.pointed_line(item).is_some() {
                    share.min(LINE_SURROUNDINGS)
                } else if is_sole {
                    share
                } else if cost + waiting * RESERVED_WINDOW <= left {
                    cost
                } else {
                    share.min(NAMED_WINDOW)
                };
                let max_doc = if is_sole { MAX_SOLE_DOC_BYTES } else { MAX_DOC_BYTES };
                self.add_code(item, allowance, max_doc, reason);
            }
        }
        for named in seeds.named.iter().filter(|named| named.line.is_some()) {
            self.draft.edit(db, named.item.file, |section| section.long_lines = true);
        }
    }

    /// A query whose names all have many definitions gets the likeliest of each.
    pub(super) fn add_shared(&mut self) {
        let seeds = self.seeds;
        if seeds.subject() != Subject::SharedNames {
            return;
        }
        let best = self.ranking.best_first();
        for (done, name) in seeds.shared.iter().enumerate() {
            let share = self.draft.left() / (seeds.shared.len() - done);
            if let Some(candidate) = best.iter().find(|it| it.item.text == *name) {
                self.add_code(
                    candidate.item,
                    share.min(MAX_SUBJECT_BODY),
                    0,
                    "the likeliest of its name",
                );
            }
        }
    }

    /// Types, values and files. They are outlined when the query asks for nothing else.
    pub(super) fn add_named_data(&mut self) {
        let (db, seeds) = (self.db, self.seeds);
        let data = seeds.named.iter().filter(|named| !named.is_code && named.line.is_none());
        let mut items: Vec<_> = data.map(|named| named.item).collect();
        let is_subject = seeds.subject() == Subject::Data;
        if is_subject {
            items.extend(seeds.files.iter().map(|&file| ItemRef::root(db, file)));
        }
        for (done, &item) in items.iter().enumerate() {
            let share = self.draft.left() / (items.len() - done);
            let in_full = is_subject && seeds.folders.is_empty();
            let limit = if in_full { share.min(MAX_SUBJECT_BODY) } else { MAX_DATA_BODY };
            let max_doc = if is_subject { MAX_SOLE_DOC_BYTES } else { 0 };
            let is_small = entries::body_cost(db, item) <= limit;
            if is_small && self.keeps_body(item) && self.add_code(item, limit, max_doc, "named") {
                continue;
            }
            if item.kind != Kind::File && seeds.subject() != Subject::Description {
                self.put(item, entries::signature(db, item), "named");
            }
            if is_subject && item.kind.is_value() {
                self.add_code(item, limit, max_doc, "named");
            } else if is_subject {
                self.list(item.file, outline(db, item), MAX_OUTLINE, share, "outline");
            }
        }
    }

    pub(super) fn add_collapsed_signatures(&mut self) {
        let collapsed = self.draft.sections.iter().filter(|section| section.collapsed);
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
        let limit = self.draft.used().saturating_add(allowance);
        let section = self.draft.sections.iter().find(|section| section.file == file);
        let entries = section.into_iter().flat_map(|section| &section.entries);
        let listed = entries.filter(|entry| entry.detail == Detail::Signature).count();
        items.retain(|item| !self.draft.shows(file, Lines::one(item.span(db).name_line)));
        let mut unlisted = items.len();
        for item in items.into_iter().take(max.saturating_sub(listed)) {
            // The count goes in with each signature, so that it is never what does not fit.
            let counted = self.draft.edit(db, file, |section| section.unlisted = unlisted);
            let has_room = counted.is_some() || self.draft.used_by(file) == 0;
            if !has_room
                || self.draft.used() > limit
                || !self.put(item, entries::signature(db, item), reason)
            {
                break;
            }
            unlisted -= 1;
        }
        self.draft.edit(db, file, |section| section.unlisted = unlisted);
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
