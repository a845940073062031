//! The definitions that are judged at all: the plainly named functions and types of product code.

use base_db::{Db, File, with_prefetch};
use hir_lite::kept::Volume;
use hir_lite::{Def, FileKind, ItemRef, Kind, TextRange, wiring};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::names::spelling;
use super::rules::Rules;
use crate::{source, uses};

/// A candidate or an inline test.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Place {
    pub(super) def: Def,
    /// The [`spelling`] of a candidate.
    pub(super) spelling: Option<u64>,
    /// With its comment.
    pub(super) range: TextRange,
}

/// Each with its [`spelling`]. By path, and then in source order.
pub(super) fn all(db: &dyn Db) -> Vec<(Def, u64)> {
    let files = hir_lite::all_files(db);
    let places = files.iter().flat_map(|&file| places_in(db, file));
    let all = || places.filter_map(|it| Some((it.def, it.spelling?))).collect();
    with_prefetch(db, files, |db, &file| _ = places_in(db, file), all)
}

/// Those that a route, a queue or `codegraph.json` says are called.
pub(super) fn entry_points(db: &dyn Db, candidates: &[Def]) -> Vec<Def> {
    let handlers = wiring::routes(db).iter().filter_map(|route| route.handler);
    let wired: FxHashSet<_> = handlers.chain(crate::overview::jobs(db)).collect();
    let declared = base_db::entry_points(db);
    let is_declared = |def: &Def| {
        let item = def.item(db);
        declared.has_file(def.file.path(db))
            || declared.has_name(&item.text)
            || declared.has_name(&item.qualified_name())
    };
    let has_declared = *declared != base_db::EntryPoints::default();
    let is_entry_point = |def: &Def| wired.contains(def) || (has_declared && is_declared(def));
    candidates.iter().copied().filter(is_entry_point).collect()
}

/// Whether a file is source that the project runs.
#[base_db::query(returns(copy))]
pub(super) fn is_product_source(db: &dyn Db, file: File) -> bool {
    source::is_source(db, file) && FileKind::of(db, file).is_product()
}

/// In source order.
#[base_db::query(kept = Volume::Unused)]
pub(super) fn places_in(db: &dyn Db, file: File) -> Vec<Place> {
    if hir_lite::is_test_file(db, file) || !source::is_source(db, file) {
        return Vec::new();
    }
    let candidates = candidates_in(db, file);
    let place = |item: ItemRef<'_>| {
        let spelling = candidates.contains(&item.def()).then(|| spelling(&item.text));
        if spelling.is_none() && !item.flags.contains(hir_lite::Flags::TEST) {
            return None;
        }
        let span = item.span(db);
        let has_comment = span.doc.start < span.doc.end;
        let range = if has_comment { span.range.cover(span.doc) } else { span.range };
        Some(Place { def: item.def(), spelling, range })
    };
    ItemRef::root(db, file).file_items().filter_map(place).collect()
}

fn candidates_in(db: &dyn Db, file: File) -> FxHashSet<Def> {
    let Some(rules) = Rules::of(db, file) else { return FxHashSet::default() };
    if !is_product_source(db, file)
        || hir_lite::problem(db, file).is_some()
        || file.path(db).ends_with(".d.ts")
    {
        return FxHashSet::default();
    }
    let text = base_db::file_text(db, file);
    let is_candidate = |item: &ItemRef<'_>| {
        let is_written = item.span(db).name.slice(&text) == item.text;
        is_plain(*item)
            && is_written
            && !item.flags.contains(hir_lite::Flags::TEST)
            && !rules.reserves(&item.text)
    };
    uses::definitions_in(db, file).filter(is_candidate).map(ItemRef::def).collect()
}

fn is_plain(item: ItemRef<'_>) -> bool {
    let is_judged = match item.kind {
        Kind::Function => true,
        // The declaration of a method is a use of those that implement it.
        Kind::Method => !item.flags.contains(hir_lite::Flags::DECLARATION),
        Kind::Object => false,
        kind => kind.is_type(),
    };
    let word = item.text.trim_start_matches('#').trim_end_matches(['?', '!']);
    let is_word = word.chars().all(|it| it.is_alphanumeric() || it == '_')
        && word.contains(char::is_alphanumeric);
    let is_part_of_code = item.ancestors().skip(1).any(|outer| {
        let is_anonymous = outer.parent().is_some() && outer.text.is_empty();
        outer.kind.is_callable() || outer.kind.is_value() || is_anonymous
    });
    is_judged && is_word && !is_part_of_code
}
