//! The call graph between the pieces of code that an answer shows.

use base_db::Db;
use hir_lite::{Def, Edge, EdgeKind, ItemRef, Kind, Resolution, paths};

use crate::lines::Lines;

/// A function up to this size is shown with what is nested in it, and so counts as one piece.
const MAX_UNIT_BYTES: u32 = 3_000;
/// A method that more files define is one that every class has, and listing its overrides would
/// read them all to learn nothing.
const MAX_FILES_TO_DISPATCH: usize = 16;

/// A use of one item by a [`unit`].
#[derive(Clone, Copy)]
pub(crate) struct Link<'db> {
    pub(crate) from: ItemRef<'db>,
    pub(crate) to: ItemRef<'db>,
    pub(crate) edge: Edge,
    /// How many overrides the call may run instead of this one, and this one.
    pub(crate) alternatives: usize,
}

impl<'db> Link<'db> {
    fn new(db: &'db dyn Db, from: ItemRef<'db>, edge: Edge) -> Link<'db> {
        Link { from, to: edge.to.item(db), edge, alternatives: 1 }
    }

    pub(crate) fn is_guess(&self) -> bool {
        self.edge.resolution == Resolution::Guess
    }
}

/// The piece of code that an item is read in: the outermost small function or value around it.
pub(crate) fn unit<'db>(db: &'db dyn Db, item: ItemRef<'db>) -> ItemRef<'db> {
    let around = item.ancestors().skip(1);
    let code = around.filter(|outer| outer.kind.is_callable() || outer.kind.is_value());
    code.take_while(|&outer| size(db, outer) <= MAX_UNIT_BYTES).last().unwrap_or(item)
}

/// Whether an item runs code: a function, a file with a call in it, or a value with several.
pub(crate) fn is_code<'db>(db: &'db dyn Db, item: ItemRef<'db>) -> bool {
    let calls = || parts(db, item).into_iter().flat_map(|part| hir_lite::calls(db, part.def()));
    match item.kind {
        Kind::File => calls().next().is_some(),
        kind => kind.is_callable() || (kind.is_value() && calls().nth(1).is_some()),
    }
}

/// The bytes of an item's source.
pub(crate) fn size(db: &dyn Db, item: ItemRef<'_>) -> u32 {
    let range = item.span(db).range;
    range.end.saturating_sub(range.start)
}

/// The innermost unit around a line, or the file itself.
pub(crate) fn unit_at<'db>(db: &'db dyn Db, root: ItemRef<'db>, line: u32) -> ItemRef<'db> {
    let holds_line = |item: &ItemRef<'_>| {
        let span = item.span(db);
        Lines::new(span.doc_line, span.last_line).covers(Lines::one(line))
    };
    let inwards = std::iter::successors(Some(root), |outer| outer.children().find(holds_line));
    unit(db, inwards.last().unwrap_or(root))
}

/// An item, and the items in it that are read as part of it.
pub(crate) fn parts<'db>(db: &'db dyn Db, whole: ItemRef<'db>) -> Vec<ItemRef<'db>> {
    let mut parts = vec![whole];
    let mut next = 0;
    while let Some(&part) = parts.get(next) {
        parts.extend(part.children().filter(|&child| unit(db, child) != child));
        next += 1;
    }
    parts
}

/// What an item calls, with the overrides that those calls may run. Of a very common method, only
/// the overrides that are `sought` count.
pub(crate) fn callees<'db>(
    db: &'db dyn Db,
    from: ItemRef<'db>,
    sought: &[ItemRef<'db>],
) -> Vec<Link<'db>> {
    let parts = parts(db, from);
    let edges = parts.iter().flat_map(|part| hir_lite::calls(db, part.def()));
    let links = edges.flat_map(|&edge| with_overrides(db, from, edge, sought));
    links.filter(|link| !parts.contains(&link.to)).collect()
}

fn with_overrides<'db>(
    db: &'db dyn Db,
    from: ItemRef<'db>,
    edge: Edge,
    sought: &[ItemRef<'db>],
) -> Vec<Link<'db>> {
    let direct = Link::new(db, from, edge);
    if let Some(alternatives) = common_count(db, direct.to) {
        let namesakes = sought.iter().filter(|item| item.name == direct.to.name);
        let uses = namesakes.flat_map(|item| hir_lite::uses_in(db, from.file, item.def()));
        let here = uses
            .filter(|other| other.site == edge.site && other.to != edge.to && !direct.is_guess());
        let dispatched = here.map(|edge| Link { alternatives, ..Link::new(db, from, edge) });
        return std::iter::once(direct).chain(dispatched).collect();
    }
    let overrides = hir_lite::dispatch_targets(db, &edge);
    let alternatives = count_in_product(db, overrides.iter().map(|edge| edge.to));
    let dispatched = overrides.into_iter().map(|mut edge| {
        if direct.is_guess() {
            edge.resolution = Resolution::Guess;
        }
        Link { alternatives, ..Link::new(db, from, edge) }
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
    pub(crate) links: Vec<Link<'db>>,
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
    let link = |edge: Edge| Link {
        alternatives: if edge.kind == EdgeKind::Override { alternatives() } else { 1 },
        ..Link::new(db, unit(db, edge.from.item(db)), edge)
    };
    let links = edges.filter(|edge| edge.kind != EdgeKind::Import).map(link);
    let links = links.filter(|link| link.from != to).collect();
    Users { links, complete: files.next().is_none() }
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
