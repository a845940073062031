//! The text that an expression stands for, with holes for what only the running program knows.

use std::cell::Cell;

use base_db::{Db, File};
use hir_lite::wiring::HOLE;
use hir_lite::{Def, ItemRef};
use rustc_hash::FxHashMap;

use super::{Bound, Expr, Source};

/// A constant is followed through so many files.
pub(super) const MAX_REACH: u8 = 2;
/// The names and pieces that one text is put together from, at most.
const MAX_STEPS: u32 = 64;
/// No key or path is longer.
const MAX_BYTES: usize = 2_000;
#[rustfmt::skip]
const STRINGS: &[&str] = &[
    "bare_string", "bare_symbol", "encapsed_string", "interpolated_string_expression",
    "interpreted_string_literal", "raw_string_literal", "regex", "simple_symbol", "string",
    "string_literal", "template_string", "verbatim_string_literal",
];
const JOINS: &[&str] = &["additive_expression", "binary", "binary_expression", "binary_operator"];
/// The parts of a string that are text, and those that only mark it, by a word of their kind.
const CONTENTS: &[&str] = &["content", "fragment", "escape", "regex_pattern"];
const MARKS: &[&str] = &["start", "end", "brace", "quote", "flags"];

impl<'s> Expr<'s> {
    pub(crate) fn is_string(self) -> bool {
        STRINGS.contains(&self.kind())
    }

    /// `None` unless it is known to be a string.
    pub(crate) fn text(self) -> Option<String> {
        self.evaluate(&Cell::new(MAX_STEPS)).filter(|text| text.len() <= MAX_BYTES)
    }

    pub(crate) fn text_or_hole(self) -> String {
        self.text().unwrap_or_else(|| HOLE.to_owned())
    }

    /// The elements of a list, or else itself.
    pub(crate) fn each(self) -> Vec<Expr<'s>> {
        let value = self.value();
        if value.is_collection() { value.args() } else { vec![self] }
    }

    fn evaluate(self, steps: &Cell<u32>) -> Option<String> {
        steps.set(steps.get().checked_sub(1)?);
        let or_hole = |text: Option<String>| text.unwrap_or_else(|| HOLE.to_owned());
        if self.is_string() {
            return Some(self.content(steps));
        }
        if self.kind() == "concatenated_string" {
            return self.children().map(|part| part.evaluate(steps)).collect();
        }
        if JOINS.contains(&self.kind()) {
            let mut sides = self.children().map(|side| side.evaluate(steps));
            let (left, right) = (sides.next()?, sides.next()?);
            let is_join =
                (self.node.has("+") || self.node.has(".")) && (left.is_some() || right.is_some());
            return is_join.then(|| or_hole(left) + &or_hole(right));
        }
        if self.is_call() {
            return self.formatted(steps);
        }
        let bounds: Vec<_> = self.bounds().collect();
        if matches!(bounds.first(), Some(Bound::Parameter { .. })) {
            return None;
        }
        let text_of = |bound: &Bound<'s>| match bound {
            Bound::Value(value) => value.evaluate(steps),
            Bound::Parameter { .. } => None,
        };
        let latest = bounds.first().map(text_of);
        match latest {
            // What is computed under a condition has a plain default, as a rule.
            Some(Some(text)) if text.starts_with(HOLE) => {
                bounds.get(1).and_then(text_of).or(Some(text))
            }
            Some(text) => text,
            None => self.constant(),
        }
    }

    fn content(self, steps: &Cell<u32>) -> String {
        let is_one_of =
            |part: Expr<'_>, words: &[&str]| words.iter().any(|it| part.kind().contains(it));
        if self.node.first().is_none() {
            let quoted =
                self.code().find(['"', '\'', '`']).map_or(self.code(), |at| &self.code()[at..]);
            return quoted.trim_start_matches(':').trim_matches(['"', '\'', '`']).to_owned();
        }
        let piece = |part: Expr<'s>| {
            if is_one_of(part, CONTENTS) {
                return part.code().replace("\\\\", "\\");
            }
            let is_braced =
                part.kind().starts_with("interpolat") || part.kind() == "template_substitution";
            let inner = part.children().find(|it| is_braced && !is_one_of(*it, MARKS));
            inner.unwrap_or(part).evaluate(steps).unwrap_or_else(|| HOLE.to_owned())
        };
        self.children().filter(|&part| !is_one_of(part, MARKS)).map(piece).collect()
    }

    /// `Sprintf("/a/%d", id)`.
    fn formatted(self, steps: &Cell<u32>) -> Option<String> {
        if !["Sprintf", "sprintf", "format", "Format"].contains(&self.name()) {
            return None;
        }
        let template =
            self.receiver().filter(|it| it.is_string()).or(self.arg(0))?.evaluate(steps)?;
        Some(["%s", "%d", "%v", "{}"].iter().fold(template, |text, mark| text.replace(mark, HOLE)))
    }

    fn constant(self) -> Option<String> {
        let reach = self.source.reach.checked_sub(1)?;
        let def = self.definition().filter(|def| def.item(self.db()).kind.is_value())?;
        constants(self.db(), def.file, reach).get(&def).cloned()
    }
}

#[salsa::tracked(lru = 256)]
fn constants(db: &dyn Db, file: File, reach: u8) -> FxHashMap<Def, String> {
    let values = ItemRef::root(db, file).file_items().filter(|item| item.kind.is_value());
    let by_offset: FxHashMap<u32, Def> =
        values.map(|it| (it.span(db).name.start, it.def())).collect();
    let read = |root: Expr<'_>| {
        let bindings = root.source.bindings.outside_functions();
        let defined =
            bindings.filter_map(|it| Some((*by_offset.get(&it.name.range().start)?, it.value?)));
        defined.filter_map(|(def, value)| Some((def, root.at(value).text()?))).collect()
    };
    Source::read_within(db, file, reach, read).unwrap_or_default()
}
