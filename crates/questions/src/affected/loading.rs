//! What runs when a file is loaded. If that fails, so does every test that imports the file, by
//! however many steps, and whatever it takes from it.

use base_db::{Db, File, RootDatabase, parallel};
use graph::{Direction, Wanted};
use hir_lite::kept::Volume;
use hir_lite::sketch::{Expr, Form};
use hir_lite::{Def, Edge, EdgeKind, Gaps, Kind, Partial, TextRange, paths, places};
use rustc_hash::FxHashMap;

use super::runners::{FOLDER_HOOKS, PACKAGE_FILE};
use crate::dependents::{Dependents, Hop, Reached};
use crate::source::is_source;
use crate::{Link, UseKind};

/// Calls that are imports.
const LOADERS: [&str; 3] = ["require", "require_relative", "import"];

/// Follows functions to their callers, and files to their importers. A file's root stands for
/// loading it.
pub(super) fn run(db: &RootDatabase, search: &mut Dependents) {
    let mut importers = None;
    while !search.walk.is_over() {
        let is_file = |it: &Reached| it.def == Def::root(it.def.file);
        if importers.is_none() && search.walk.frontier().iter().any(is_file) {
            importers = Some(importers_by_file(db));
        }
        search.step(db, usize::MAX, |db, reached, gaps| match &importers {
            Some(importers) if is_file(reached) => {
                let files = importers.get(&reached.def.file).into_iter().flatten();
                files.map(|&file| Hop::to(Def::root(file), Link::Uses(UseKind::Import))).collect()
            }
            _ => callers(db, reached.def, ()).read(gaps).clone(),
        });
    }
}

/// The statements of a file's top level that neither define nor import, as text to compare.
pub(crate) fn effects(db: &dyn Db, file: File) -> Vec<String> {
    let mut effects = Vec::new();
    let mut pending: Vec<_> = Expr::root(db, file).into_iter().flat_map(Expr::children).collect();
    while let Some(expr) = pending.pop() {
        if expr.is_function() || expr.owner().kind != Kind::File {
            continue;
        }
        if !matches!(expr.form(), Form::Call | Form::Binding) {
            pending.extend(expr.children());
        } else if !expr.descendants().any(|it| it.is_call() && LOADERS.contains(&it.name())) {
            effects.push(without_functions(db, file, expr));
        }
    }
    effects
}

/// Up to the end of its last line, since a sketch has no numbers.
fn without_functions(db: &dyn Db, file: File, statement: Expr<'_>) -> String {
    let lines = base_db::line_index(db, file);
    let last = statement.descendants().map(|it| it.range().end).max().unwrap_or_default();
    let end = lines.line_range(lines.line_of(last)).end;
    let holes = statement.descendants().filter(|it| it.is_function()).map(Expr::range);
    let (mut start, mut text) = (statement.range().start, String::new());
    for hole in holes.chain([TextRange { start: end, end }]) {
        text.extend(TextRange { start, end: hole.start }.slice(lines.text()).split_whitespace());
        start = start.max(hole.end);
    }
    text
}

/// Whether a function runs, with no call, before every test of its folder.
pub(super) fn is_folder_hook(db: &dyn Db, def: Def) -> bool {
    let item = def.item(db);
    let ecosystem = super::test_files::ecosystem(db, def.file);
    item.kind == Kind::Function && FOLDER_HOOKS.contains(&(ecosystem, &item.text))
}

#[base_db::query(capacity = 32_768, kept = Volume::Walks)]
fn callers(db: &dyn Db, def: Def, _: ()) -> Partial<Vec<Hop>> {
    Partial::of(|gaps| sure_callers(db, def, gaps))
}

/// Only calls that are sure to run their target count: a loose chain would tie most code to all tests.
fn sure_callers(db: &dyn Db, def: Def, gaps: &mut Gaps) -> Vec<Hop> {
    if is_folder_hook(db, def) && !hir_lite::is_test_file(db, def.file) {
        return vec![Hop::to(Def::root(def.file), Link::Uses(UseKind::Call))];
    }
    let mut hops = Vec::new();
    for edge in graph::neighbours(db, def, Direction::In, Wanted::CALLS).open(gaps) {
        if !matches!(edge.kind, EdgeKind::Call | EdgeKind::Decorator) {
            continue;
        }
        let hop = Hop::along(db, &edge);
        if runs_on_load(db, &edge) {
            hops.push(Hop { def: Def::root(edge.from.file), ..hop });
        } else if hop.def == edge.from && hop.def.item(db).kind.is_callable() {
            hops.push(hop);
        }
    }
    hops
}

fn runs_on_load(db: &dyn Db, edge: &Edge) -> bool {
    let owner = edge.from.item(db);
    if edge.kind == EdgeKind::Decorator {
        return !owner.ancestors().skip(1).any(|it| it.kind.is_callable());
    }
    if owner.ancestors().any(|it| it.kind.is_callable() || it.kind.is_type()) {
        return false;
    }
    let offset = edge.span(db).name.start;
    let defers = |it: Expr<'_>| it.is_function() && it.range().touches(offset);
    Expr::root(db, owner.file).is_some_and(|root| !root.descendants().any(defers))
}

fn importers_by_file(db: &RootDatabase) -> FxHashMap<File, Vec<File>> {
    let mut sources = hir_lite::all_files(db).to_vec();
    sources.retain(|&file| is_source(db, file));
    let imported_by = |db: &RootDatabase, &file: &File| loaded_by(db, file).clone();
    let mut importers = FxHashMap::<_, Vec<_>>::default();
    for (&file, imported) in sources.iter().zip(parallel::map(db, &sources, imported_by)) {
        imported.into_iter().for_each(|it| importers.entry(it).or_default().push(file));
    }
    importers
}

#[base_db::query(kept = Volume::Walks)]
fn loaded_by(db: &dyn Db, file: File) -> Vec<File> {
    let imported = hir_lite::imported_files(db, file).into_iter().map(|(imported, _)| imported);
    imported.chain(package_of(db, file)).collect()
}

fn package_of(db: &dyn Db, file: File) -> Option<File> {
    let path = file.path(db);
    let is_package = paths::file_name(path) == PACKAGE_FILE;
    let folder = paths::ancestors(path).nth(usize::from(is_package))?;
    let package = places::file_at(db, &paths::join(folder, PACKAGE_FILE)?)?;
    (package.language(db) == file.language(db)).then_some(package)
}
