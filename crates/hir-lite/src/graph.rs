//! Edges: what each definition uses, and who uses it. Nothing is resolved until it is asked for.

use base_db::{Db, File};
use rustc_hash::FxHashSet;
use tracing::debug_span;

use crate::aliases::names_of;
use crate::containers::container;
use crate::edge::{Edge, EdgeKind, ResolvedSites, site_span};
use crate::facts::{Expr, SiteId, SiteSpan};
use crate::index::{self, Key};
use crate::named::{files_naming, resolve, sites_spelling, uses_named};
use crate::{
    Def, Flags, Name, Partial, hierarchy, indirect, language_of, parse, paths, stores, wiring,
};

/// What a definition calls, without what nested definitions do and without [`dispatch_targets`].
pub fn calls(db: &dyn Db, def: Def) -> &[Edge] {
    outgoing(db, def, Outgoing::Calls)
}

/// The values, types and imports that a definition names.
pub fn references(db: &dyn Db, def: Def) -> &[Edge] {
    outgoing(db, def, Outgoing::References)
}

/// Calls are asked for far more often, and need not load the file of every type that is named.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Outgoing {
    Calls,
    References,
}

#[base_db::query(capacity = 4096)]
fn outgoing(db: &dyn Db, def: Def, wanted: Outgoing) -> Vec<Edge> {
    let _span = debug_span!("outgoing", of = ?def.item(db), ?wanted).entered();
    let is_call = wanted == Outgoing::Calls;
    let bodies = parse::bodies(db, def.file);
    let may_match = |&site: &SiteId| match &bodies[bodies.site(site).expr] {
        Expr::Call { .. } => is_call,
        named => !(is_call && named.wants_type()),
    };
    let edges = resolve(db, def.file, bodies.sites_of(def.item(db).id).filter(may_match)).edges;
    let mut edges = with_wires(db, edges, wiring::edges_from(db, def));
    edges.retain(|edge| edge.kind.runs() == is_call);
    if !is_call {
        edges.extend(wiring::keywords_in(db, def));
    }
    edges
}

/// `send.delay()` queues a function. Its name there is then no callback of its own.
fn with_wires(
    db: &dyn Db,
    mut edges: Vec<Edge>,
    wires: impl IntoIterator<Item = Edge>,
) -> Vec<Edge> {
    let resolved = edges.len();
    edges.extend(wires);
    let (named, wires) = edges.split_at_mut(resolved);
    let ends = |edge: &Edge| (edge.from, edge.to, edge.span(db).line);
    let jobs: FxHashSet<_> = wires.iter().filter(|it| it.kind == EdgeKind::Job).map(ends).collect();
    if !jobs.is_empty() {
        for edge in named {
            if edge.kind == EdgeKind::Callback && jobs.contains(&ends(edge)) {
                edge.kind = EdgeKind::Reference;
            }
        }
    }
    edges
}

/// Every edge that starts in a file, by definition and then by position. Not memoized.
pub fn file_edges(db: &dyn Db, file: File) -> Vec<Edge> {
    let edges = resolve(db, file, parse::bodies(db, file).site_ids()).edges;
    with_wires(db, edges, wiring::edges(db, file))
}

/// The edges of the name that touches an offset.
pub fn edges_at(db: &dyn Db, file: File, offset: u32) -> Vec<Edge> {
    let mut edges = resolved_at(db, file, offset);
    edges.extend(wiring::edges(db, file).filter(|edge| edge.span(db).name.touches(offset)));
    edges
}

/// Those of [`edges_at`] that the language itself makes.
pub fn resolved_at(db: &dyn Db, file: File, offset: u32) -> Vec<Edge> {
    let spans = &parse::source_map(db, file).sites;
    let touches =
        |site: &SiteId| spans.get(site.0 as usize).is_some_and(|it| it.name.touches(offset));
    resolve(db, file, parse::bodies(db, file).site_ids().filter(touches)).edges
}

/// Whether [`dispatch_targets`] can find anything for an edge.
pub fn may_dispatch(db: &dyn Db, edge: &Edge) -> bool {
    edge.dispatches_on().is_some() || stores::calls_a_field(db, edge)
}

/// The overrides that a call may run instead of its target, or the functions stored in the field
/// that it calls.
pub fn dispatch_targets(db: &dyn Db, edge: &Edge) -> Partial<Vec<Edge>> {
    Partial::of(|gaps| {
        let mut targets = Vec::new();
        if stores::calls_a_field(db, edge) {
            let functions = stores::functions_in(db, edge.to, edge.from.file).open(gaps);
            targets.extend(functions.into_iter().map(|to| stores::edge_to(edge, to)));
        }
        if let Some(receiver) = edge.dispatches_on() {
            let overrides = hierarchy::overrides_below(db, receiver, edge.to, gaps);
            targets.extend(overrides.iter().map(|&to| edge.dispatched_to(to)));
        }
        targets
    })
}

/// The edges from one file that spell a name of a definition, calls through a supertype included,
/// and the wires to it. By position.
pub fn uses_in(db: &dyn Db, file: File, def: Def) -> Vec<Edge> {
    let searched = if is_call_operator(db, def) {
        vec![all_uses(db, file)]
    } else {
        names_of(db, def, ()).iter().map(|&name| uses_named(db, file, name)).collect()
    };
    let named = searched.into_iter().flat_map(|uses| &uses.edges);
    let named = named.filter_map(|edge| leading_to(db, edge, def)).collect();
    let mut uses = with_wires(db, named, wiring::edges_to(db, file, def));
    uses.sort_by_key(|edge| edge.site);
    uses
}

/// The edge itself, or the one that is dispatched from it, if either goes to a definition.
fn leading_to(db: &dyn Db, edge: &Edge, def: Def) -> Option<Edge> {
    if edge.to == def {
        return Some(*edge);
    }
    let receiver = edge.dispatches_on()?;
    let is_namesake = edge.to.item(db).name == def.item(db).name;
    (is_namesake && hierarchy::may_run(db, receiver, edge.to, def)).then(|| edge.dispatched_to(def))
}

/// The edges to a definition that [`uses_in`] cannot find, since they spell no name of it.
pub fn indirect_uses(db: &dyn Db, def: Def) -> Partial<Vec<Edge>> {
    if !def.item(db).kind.is_callable() || is_call_operator(db, def) {
        return Partial::default();
    }
    Partial::of(|gaps| {
        hierarchy::note_wide_mixin(db, def, gaps);
        let flow = indirect::flow_of(db, def, ()).read(gaps);
        let mut uses = flow.calls.clone();
        for &base in hierarchy::overridden(db, def) {
            let calls = &indirect::flow_of(db, base, ()).read(gaps).calls;
            uses.extend(calls.iter().filter_map(|call| leading_to(db, call, def)));
        }
        for &field in &flow.fields {
            let files = calling_files(db, field);
            let all = || files.iter().flat_map(|&file| uses_in(db, file, field)).collect();
            let warm = |db: &dyn Db, &file: &File| _ = uses_in(db, file, field);
            let mut calls: Vec<_> = base_db::with_prefetch(db, &files, warm, all);
            calls.retain(|it| it.through.is_none() && stores::calls_a_field(db, it));
            uses.extend(calls.iter().map(|call| stores::edge_to(call, def)));
        }
        let mut seen = FxHashSet::default();
        uses.retain(|&edge| seen.insert(edge));
        uses
    })
}

/// The files that may use a definition under any of its names, by path.
pub fn mentioning_files(db: &dyn Db, def: Def) -> Vec<File> {
    let wired = wiring::files_reaching(db, def).iter().copied();
    base_db::by_path(db, files_with_sites(db, def).into_iter().chain(wired))
}

/// Those of [`mentioning_files`] that are admitted, the nearest first. Rules are run on a file only
/// once the iterator gets to it. Its upper bound is how many files may still come.
pub fn nearest_mentioning_files(
    db: &dyn Db,
    def: Def,
    admits: impl Fn(File) -> bool,
) -> impl Iterator<Item = File> {
    let naming = FxHashSet::from_iter(files_with_sites(db, def));
    let wired = wiring::of(db).into_iter().flat_map(|wiring| wiring.files_that_may_reach(db, def));
    let mut files = base_db::by_path(db, naming.iter().copied().chain(wired));
    let home = def.file.path(db);
    files.retain(|&file| admits(file));
    files.sort_by_cached_key(|file| paths::distance(home, file.path(db)));
    let is_wired = move |file| wiring::edges_to(db, file, def).next().is_some();
    files.into_iter().filter(move |&file| naming.contains(&file) || is_wired(file))
}

/// The files that call any name of a definition, by path.
fn calling_files(db: &dyn Db, def: Def) -> Vec<File> {
    let names = names_of(db, def, ()).iter();
    let files = names.flat_map(|&name| index::weighted_files(db, Key::Mentions(name)));
    base_db::by_path(db, files.filter(|&(_, calls)| calls != 0).map(|(file, _)| file))
}

/// In no order, and perhaps repeated.
fn files_with_sites(db: &dyn Db, def: Def) -> Vec<File> {
    let mut files = files_naming(db, def);
    if is_call_operator(db, def) {
        files.extend(files_with_instances(db, def));
    }
    files
}

/// Whether calling an instance runs this method, so that a call need not spell any name of it.
fn is_call_operator(db: &dyn Db, def: Def) -> bool {
    let operator =
        language_of(db, def.file).and_then(|language| language.spec().special.call_operator);
    operator == Some(def.item(db).name)
}

/// The files that define or name a method's type, a direct subtype, or a type that it overrides.
fn files_with_instances(db: &dyn Db, method: Def) -> Vec<File> {
    let Some(own) = container(db, method) else { return vec![method.file] };
    let bases = hierarchy::overridden(db, method).iter().filter_map(|&it| container(db, it));
    let mut types = hierarchy::implementers(db, own).to_vec();
    types.extend(bases.chain([own]));
    // A companion object is called by the name of the type around it.
    if own.item(db).flags.contains(Flags::TRANSPARENT) {
        types.extend(container(db, own));
    }
    let mut files = vec![method.file];
    for ty in types {
        files.push(ty.file);
        for &name in names_of(db, ty, ()) {
            files.extend(index::files_with(db, Key::Mentions(name)));
        }
    }
    files
}

/// The files whose code uses a name, by path.
pub fn files_mentioning(db: &dyn Db, name: Name) -> Vec<File> {
    index::files_with(db, Key::Mentions(name))
}

/// How many files use a name. Reads the index alone.
pub fn mention_count(db: &dyn Db, name: Name) -> usize {
    index::count_files(db, Key::Mentions(name))
}

/// The calls of a name whose target is not known, by path.
pub fn unresolved_calls(db: &dyn Db, name: Name) -> Vec<(Def, SiteSpan)> {
    let files = index::files_with(db, Key::Mentions(name));
    let calls = files.into_iter().flat_map(|file| &uses_named(db, file, name).unresolved);
    calls.map(|&(from, site)| (from, site_span(db, from.file, site))).collect()
}

/// Where a file spells a name, whether or not it is known what that means.
pub fn spans_named(db: &dyn Db, file: File, name: Name) -> Vec<SiteSpan> {
    let sites = sites_spelling(db, file, name).into_iter();
    sites.map(|site| site_span(db, file, site)).collect()
}

/// The lines on which a file imports a name, in order.
pub fn import_lines(db: &dyn Db, file: File) -> Vec<u32> {
    let bodies = parse::bodies(db, file);
    let is_import = |&site: &SiteId| matches!(bodies[bodies.site(site).expr], Expr::Import(_));
    let sites = bodies.site_ids().filter(is_import);
    let mut lines: Vec<_> = sites.map(|site| site_span(db, file, site).line).collect();
    lines.sort_unstable();
    lines
}

/// The edges of a name's sites in one file, and its calls there whose target is not known.
pub fn sites_named(db: &dyn Db, file: File, name: Name) -> (&[Edge], Vec<SiteSpan>) {
    let uses = uses_named(db, file, name);
    (&uses.edges, uses.unresolved.iter().map(|&(_, site)| site_span(db, file, site)).collect())
}

/// The sites of a name that lead to no known definition, calls or not, by path. Once a definition
/// is deleted, its uses are among these.
pub fn unbound_uses(db: &dyn Db, name: Name) -> Vec<(Def, SiteSpan)> {
    let mut uses = Vec::new();
    for file in index::files_with(db, Key::Mentions(name)) {
        let (bodies, root) = (parse::bodies(db, file), Def::root(file).item(db));
        let facts = uses_named(db, file, name).edges.iter().filter(|edge| edge.is_fact());
        let bound: FxHashSet<SiteId> = facts.map(|edge| edge.site).collect();
        for id in sites_spelling(db, file, name) {
            if !bound.contains(&id) {
                uses.push((root.at(bodies.site(id).owner).def(), site_span(db, file, id)));
            }
        }
    }
    uses
}

#[base_db::query(capacity = 256)]
fn all_uses(db: &dyn Db, file: File) -> ResolvedSites {
    resolve(db, file, parse::bodies(db, file).site_ids())
}
