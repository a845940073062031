//! Whether the preprocessor could put a definition's name together. The bodies and arguments of
//! macros are no syntax, and so are read as text.

use std::sync::LazyLock;

use base_db::{Db, File};
use hir_lite::{Def, ItemRef, Kind};
use regex::Regex;
use rustc_hash::FxHashSet;

/// A word in capitals, with its arguments up to the first parenthesis.
static MACRO_CALL: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\b[A-Z][A-Z0-9_]{2,}\s*\(([^()]*)").expect("a valid pattern"));

pub(super) fn may_paste(db: &dyn Db, item: ItemRef<'_>) -> bool {
    let name = format!("_{}_", item.text);
    let is_part = |word: &String| name.contains(&format!("_{word}_"));
    *pastes_names(db, item.file) || declaring_words(db, item.file).iter().any(is_part)
}

/// What macros are given outside functions, where they declare things. They may be a library's.
#[base_db::query]
fn declaring_words(db: &dyn Db, file: File) -> FxHashSet<String> {
    let text = base_db::file_text(db, file);
    let functions = ItemRef::root(db, file).file_items().filter(|item| item.kind.is_callable());
    let functions: Vec<_> = functions.map(|item| item.span(db).range).collect();
    let mut words = FxHashSet::default();
    for arguments in MACRO_CALL.captures_iter(&text).filter_map(|call| call.get(1)) {
        if !functions.iter().any(|range| range.touches(arguments.start() as u32)) {
            let parts = arguments.as_str().split(|it: char| !it.is_alphanumeric() && it != '_');
            words.extend(parts.filter(|word| !word.is_empty()).map(str::to_owned));
        }
    }
    words
}

/// Whether a file uses a macro that pastes words together, itself or through other macros.
#[base_db::query]
fn pastes_names(db: &dyn Db, file: File) -> bool {
    let is_macro = |def: &Def| def.item(db).kind == Kind::Macro;
    let own = ItemRef::root(db, file).file_items().map(ItemRef::def);
    let used = hir_lite::file_edges(db, file).into_iter().map(|edge| edge.to);
    let mut pending: Vec<Def> = own.chain(used).filter(is_macro).collect();
    let mut seen = FxHashSet::default();
    while let Some(def) = pending.pop() {
        if !seen.insert(def) {
            continue;
        }
        let text = base_db::file_text(db, def.file);
        if def.item(db).span(db).range.slice(&text).contains("##") {
            return true;
        }
        let edges = hir_lite::calls(db, def).iter().chain(hir_lite::references(db, def));
        pending.extend(edges.map(|edge| edge.to).filter(is_macro));
    }
    false
}
