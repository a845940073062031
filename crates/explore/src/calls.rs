//! The call graph between units.

use base_db::Db;
use hir_lite::{Def, Edge, EdgeKind, ItemRef, Kind, Resolution, paths};

use crate::units::{parts, unit};

/// A method that more files define is one that every class has, and listing its overrides would
/// read them all to learn nothing.
const MAX_FILES_TO_DISPATCH: usize = 16;

/// A use of one item by a [`unit`].
#[derive(Clone, Copy)]
pub(crate) struct Call<'db> {
    pub(crate) from: ItemRef<'db>,
    pub(crate) to: ItemRef<'db>,
    pub(crate) edge: Edge,
    /// How many overrides the call may run instead of this one, and this one.
    pub(crate) alternatives: usize,
}

impl<'db> Call<'db> {
    fn new(db: &'db dyn Db, from: ItemRef<'db>, edge: Edge) -> Call<'db> {
        Call { from, to: edge.to.item(db), edge, alternatives: 1 }
    }

    pub(crate) fn is_guess(&self) -> bool {
        self.edge.resolution == Resolution::Guess
    }
}

/// What an item calls, with the overrides that those calls may run. Of a very common method, only
/// the overrides that are `sought` count.
pub(crate) fn callees<'db>(
    db: &'db dyn Db,
    from: ItemRef<'db>,
    sought: &[ItemRef<'db>],
) -> Vec<Call<'db>> {
    let parts = parts(db, from);
    let edges = parts.iter().flat_map(|part| hir_lite::calls(db, part.def()));
    let calls = edges.flat_map(|&edge| with_overrides(db, from, edge, sought));
    calls.filter(|call| !parts.contains(&call.to)).collect()
}

fn with_overrides<'db>(
    db: &'db dyn Db,
    from: ItemRef<'db>,
    edge: Edge,
    sought: &[ItemRef<'db>],
) -> Vec<Call<'db>> {
    let direct = Call::new(db, from, edge);
    if let Some(alternatives) = common_count(db, direct.to) {
        let namesakes = sought.iter().filter(|item| item.name == direct.to.name);
        let uses = namesakes.flat_map(|item| hir_lite::uses_in(db, from.file, item.def()));
        let here = uses
            .filter(|other| other.site == edge.site && other.to != edge.to && !direct.is_guess());
        let dispatched = here.map(|edge| Call { alternatives, ..Call::new(db, from, edge) });
        return std::iter::once(direct).chain(dispatched).collect();
    }
    let overrides = hir_lite::dispatch_targets(db, &edge);
    let alternatives = count_in_product(db, overrides.iter().map(|edge| edge.to));
    let dispatched = overrides.into_iter().map(|mut edge| {
        if direct.is_guess() {
            edge.resolution = Resolution::Guess;
        }
        Call { alternatives, ..Call::new(db, from, edge) }
    });
    std::iter::once(direct).chain(dispatched).collect()
}

/// For a name that is too common to list its overrides, an estimate of their number.
fn common_count(db: &dyn Db, method: ItemRef<'_>) -> Option<usize> {
    Some(hir_lite::defining_file_count(db, method.name))
        .filter(|&files| files > MAX_FILES_TO_DISPATCH)
}

fn count_in_product(db: &dyn Db, overrides: impl Iterator<Item = Def>) -> usize {
    overrides.filter(|def| !hir_lite::is_test_file(db, def.file)).count().max(1)
}

/// The uses of an item that were found in some of the files that mention it.
pub(crate) struct Users<'db> {
    pub(crate) calls: Vec<Call<'db>>,
    /// Whether every such file was read.
    pub(crate) complete: bool,
}

/// Who uses an item, or calls a method that it overrides.
///
/// Reads at most `max_files` of the files that are `wanted`, the nearest first.
pub(crate) fn users<'db>(
    db: &'db dyn Db,
    to: ItemRef<'db>,
    max_files: usize,
    wanted: impl Fn(base_db::File) -> bool,
) -> Users<'db> {
    let mut files = hir_lite::mentioning_files(db, to.def());
    let home = to.file.path(db);
    files.sort_by_cached_key(|file| paths::distance(home, file.path(db)));
    let mut files = files.into_iter().filter(|&file| wanted(file));
    let edges =
        files.by_ref().take(max_files).flat_map(|file| hir_lite::uses_in(db, file, to.def()));
    let alternatives = || {
        common_count(db, to).unwrap_or_else(|| {
            let declared = hir_lite::overridden(db, to.def()).last();
            let overrides =
                declared.map_or(&[][..], |&method| hir_lite::implementations(db, method));
            count_in_product(db, overrides.iter().copied())
        })
    };
    let call = |edge: Edge| Call {
        alternatives: if edge.kind == EdgeKind::Override { alternatives() } else { 1 },
        ..Call::new(db, unit(db, edge.from.item(db)), edge)
    };
    let calls = edges.filter(|edge| edge.kind != EdgeKind::Import).map(call);
    let calls = calls.filter(|call| call.from != to).collect();
    Users { calls, complete: files.next().is_none() }
}

/// The constants, variables and fields that an item surely uses, each once.
pub(crate) fn values_used<'db>(db: &'db dyn Db, user: ItemRef<'db>) -> Vec<ItemRef<'db>> {
    let mut values = Vec::new();
    for part in parts(db, user) {
        for edge in hir_lite::references(db, part.def()) {
            let value = edge.to.item(db);
            let is_data = matches!(value.kind, Kind::Constant | Kind::Variable | Kind::Field);
            if is_data && edge.resolution != Resolution::Guess && !values.contains(&value) {
                values.push(value);
            }
        }
    }
    values
}
