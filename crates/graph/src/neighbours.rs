//! The edges of a definition. An edge that starts at one end is found from the other.

use base_db::{Db, File};
use hir_lite::{Def, Edge, Gaps, ItemRef, Partial};

/// A method that more files define is one that every class has, and listing its overrides would
/// read them all to learn nothing.
const MAX_FILES_TO_DISPATCH: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    /// To what the definition's own code uses, and to the overrides that this may run.
    Out,
    /// From whatever uses it.
    In,
}

/// Which edges a caller wants, and how hard to look for them.
#[derive(Clone, Copy)]
pub struct Wanted<'a> {
    /// Leaves out the edges that only name their target.
    pub only_running: bool,
    pub with_guesses: bool,
    pub effort: Effort<'a>,
}

#[derive(Clone, Copy)]
pub enum Effort<'a> {
    Whole,
    /// Inwards: only the uses by name, in the nearest of the files that are admitted.
    Nearest {
        files: usize,
        admits: &'a dyn Fn(File) -> bool,
    },
    /// Outwards: of a very common method, only these overrides.
    Towards(&'a [Def]),
}

impl Wanted<'_> {
    /// The edges along which control may pass.
    pub const CALLS: Wanted<'static> = Wanted { only_running: true, ..Wanted::USES };
    pub const USES: Wanted<'static> =
        Wanted { only_running: false, with_guesses: false, effort: Effort::Whole };

    fn takes(&self, edge: &Edge) -> bool {
        (edge.kind.runs() || !self.only_running) && (edge.is_fact() || self.with_guesses)
    }
}

/// Outwards they come by site, each call before what is dispatched from it. Inwards they come by
/// path, or the nearest file first.
pub fn neighbours(
    db: &dyn Db,
    def: Def,
    direction: Direction,
    wanted: Wanted<'_>,
) -> Partial<Vec<Edge>> {
    Partial::of(|gaps| {
        let mut edges = match direction {
            Direction::Out => outgoing(db, def, wanted, gaps),
            Direction::In => incoming(db, def, wanted.effort, gaps),
        };
        edges.retain(|edge| wanted.takes(edge));
        edges
    })
}

/// The edges out of a definition and of all that is written in it, such as methods and closures.
/// For a file, those of its top-level code.
pub fn neighbours_within(db: &dyn Db, def: Def, wanted: Wanted<'_>) -> Partial<Vec<Edge>> {
    let whole = def.item(db);
    let is_part = |item: &ItemRef<'_>| whole.parent().is_some() || item.text.is_empty();
    let mut parts = vec![whole];
    let mut next = 0;
    while let Some(&part) = parts.get(next) {
        parts.extend(part.children().filter(is_part));
        next += 1;
    }
    Partial::of(|gaps| {
        let of_part = |part: ItemRef<'_>| neighbours(db, part.def(), Direction::Out, wanted);
        parts.into_iter().flat_map(|part| of_part(part).open(gaps)).collect()
    })
}

/// The edges out of all definitions of a file, guesses included. Nothing of it is memoized.
pub fn edges_of_file(db: &dyn Db, file: File) -> Partial<Vec<Edge>> {
    Partial::of(|gaps| with_dispatch(db, &hir_lite::file_edges(db, file), Effort::Whole, gaps))
}

/// The item itself if it has a name, or else the nearest around it that has, or else the file.
pub fn named_owner(item: ItemRef<'_>) -> ItemRef<'_> {
    item.ancestors().find(|it| !it.text.is_empty() || it.parent().is_none()).unwrap_or(item)
}

/// Whether [`Effort::Towards`] leaves the overrides of a method out.
pub fn has_too_many_overrides(db: &dyn Db, method: ItemRef<'_>) -> bool {
    hir_lite::defining_file_count(db, method.name) > MAX_FILES_TO_DISPATCH
}

fn outgoing(db: &dyn Db, def: Def, wanted: Wanted<'_>, gaps: &mut Gaps) -> Vec<Edge> {
    let mut edges = with_dispatch(db, hir_lite::calls(db, def), wanted.effort, gaps);
    if !wanted.only_running {
        edges.extend(hir_lite::references(db, def));
    }
    edges
}

fn with_dispatch(db: &dyn Db, written: &[Edge], effort: Effort<'_>, gaps: &mut Gaps) -> Vec<Edge> {
    let mut edges = Vec::with_capacity(written.len());
    for edge in written {
        edges.push(*edge);
        let target = edge.to.item(db);
        match effort {
            Effort::Towards(sought)
                if hir_lite::may_dispatch(db, edge) && has_too_many_overrides(db, target) =>
            {
                let files = hir_lite::defining_file_count(db, target.name);
                gaps.add("files that may override", &target.text, files);
                for &def in sought.iter().filter(|def| def.item(db).name == target.name) {
                    let uses = hir_lite::uses_in(db, edge.from.file, def).into_iter();
                    edges.extend(uses.filter(|it| it.site == edge.site && it.through.is_some()));
                }
            }
            _ => edges.extend(hir_lite::dispatch_targets(db, edge).open(gaps)),
        }
    }
    edges
}

fn incoming(db: &dyn Db, def: Def, effort: Effort<'_>, gaps: &mut Gaps) -> Vec<Edge> {
    let uses_in = |files: &[File]| -> Vec<Edge> {
        files.iter().flat_map(|&file| hir_lite::uses_in(db, file, def)).collect()
    };
    if let Effort::Nearest { files: most, admits } = effort {
        let mut files = hir_lite::nearest_mentioning_files(db, def, admits);
        let nearest: Vec<_> = files.by_ref().take(most).collect();
        if files.next().is_some() {
            // Some of these have only a clue to a wire, so they may, and need not.
            let (_, further) = files.size_hint();
            gaps.add("files that may use", &def.item(db).text, 1 + further.unwrap_or(0));
        }
        return uses_in(&nearest);
    }
    let files = hir_lite::mentioning_files(db, def);
    let warm = |db: &dyn Db, &file: &File| _ = hir_lite::uses_in(db, file, def);
    let mut edges = base_db::with_prefetch(db, &files, warm, || uses_in(&files));
    edges.extend(hir_lite::indirect_uses(db, def).open(gaps));
    edges.sort_by_key(|edge| (edge.from.file.path(db), edge.site));
    edges
}
