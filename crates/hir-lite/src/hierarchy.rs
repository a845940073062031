//! Supertypes, implementers, families and overrides.

use base_db::Db;
use rustc_hash::FxHashSet;
use tracing::debug_span;

use crate::aliases::names_of;
use crate::containers::container;
use crate::index::{self, Key};
use crate::resolve::Resolver;
use crate::spec::Conformance;
use crate::{
    Def, Flags, Gaps, ItemRef, Kind, Name, Partial, defining_file_count, definitions, language_of,
};

/// With this many direct implementers, a supertype's implementers are interchangeable siblings.
const MIN_FAMILY_SIZE: usize = 3;
/// Visiting every subtype of a framework's base class would read much of the workspace.
const MAX_FILES_TO_DESCEND: usize = 32;
/// What is left out where a wide family could take a method from another wide one.
const MIXING_FILES: &str = "files that may mix in";

/// The direct implementers of a type, if they are enough to form a family.
pub fn family(db: &dyn Db, ty: Def) -> Option<&[Def]> {
    family_of(db, ty, ()).as_deref()
}

#[base_db::query]
fn family_of(db: &dyn Db, ty: Def, _: ()) -> Option<Vec<Def>> {
    let implementers = implementers(db, ty);
    (implementers.len() >= MIN_FAMILY_SIZE).then(|| implementers.to_vec())
}

/// The direct supertypes that are in the workspace, implicitly implemented interfaces included.
pub fn supertypes(db: &dyn Db, ty: Def) -> &[Def] {
    supertypes_of(db, ty, ())
}

#[base_db::query(capacity = 8192)]
fn supertypes_of(db: &dyn Db, ty: Def, _: ()) -> Vec<Def> {
    let _span = debug_span!("supertypes", of = ?ty.item(db)).entered();
    let item = ty.item(db);
    let Some(mut resolver) = Resolver::new(db, ty.file) else { return Vec::new() };
    let mut supertypes = if item.kind == Kind::Extension {
        resolver.listed(item)
    } else {
        resolver.supertypes(item)
    };
    if is_structural(db, ty) && item.kind != Kind::Interface {
        let methods = resolver
            .declared_members(item)
            .into_iter()
            .filter(|member| member.kind == Kind::Method);
        let interfaces = methods.flat_map(|method| interfaces_declaring(db, method.name, ()));
        for interface in distinct(interfaces.map(|def| def.item(db))) {
            let required = resolver.required_methods(interface);
            if resolver.has_methods(item, &required) {
                supertypes.push(interface);
            }
        }
    }
    distinct(supertypes.into_iter().map(ItemRef::def))
}

/// The interfaces with a method of this name, which a type implements without saying so.
#[base_db::query(capacity = 4096)]
fn interfaces_declaring(db: &dyn Db, method: Name, _: ()) -> Vec<Def> {
    let namesakes = definitions(db, method).iter().filter(|def| is_structural(db, **def));
    let holders = namesakes.filter_map(|def| def.item(db).parent());
    holders.filter(|holder| holder.kind == Kind::Interface).map(ItemRef::def).collect()
}

/// The types that list this one as a supertype, or implicitly implement it, by path. An extension
/// stands for a type that is outside the workspace.
pub fn implementers(db: &dyn Db, ty: Def) -> &[Def] {
    implementers_of(db, ty, ())
}

/// How many files list a type of this name as a supertype. Reads the index alone.
pub fn implementing_file_count(db: &dyn Db, ty: Def) -> usize {
    index::count_files(db, Key::Inherits(ty.item(db).name))
}

#[base_db::query(capacity = 8192)]
fn implementers_of(db: &dyn Db, ty: Def, _: ()) -> Vec<Def> {
    let _span = debug_span!("implementers", of = ?ty.item(db)).entered();
    let target = ty.item(db);
    let mut implementers = Vec::new();
    for &name in names_of(db, ty, ()) {
        for file in index::files_with(db, Key::Inherits(name)) {
            let Some(mut resolver) = Resolver::new(db, file) else { continue };
            for holder in ItemRef::root(db, file).file_items() {
                let mentions =
                    holder.supertypes.iter().any(|supertype| supertype.name() == Some(name));
                if mentions && resolver.listed(holder).contains(&target) {
                    implementers.push(resolver.owner(holder).unwrap_or(holder));
                }
            }
        }
    }
    if target.kind == Kind::Interface && is_structural(db, ty) {
        implementers.extend(implicit_implementers(db, target));
    }
    implementers.sort_by_key(|item| (item.file.path(db), item.ordinal()));
    distinct(implementers.into_iter().map(ItemRef::def).filter(|&def| def != ty))
}

/// Looks only at the types that define the rarest of the interface's methods, or embed one that does.
fn implicit_implementers<'db>(db: &'db dyn Db, interface: ItemRef<'db>) -> Vec<ItemRef<'db>> {
    let Some(mut resolver) = Resolver::new(db, interface.file) else { return Vec::new() };
    let required = resolver.required_methods(interface);
    let declared_here = required.iter().filter(|method| !index::is_prelude(db, method.file));
    let Some(rarest) = declared_here.min_by_key(|method| defining_file_count(db, method.name))
    else {
        return Vec::new();
    };
    let methods = definitions(db, rarest.name).iter().filter(|def| is_structural(db, **def));
    let types = distinct(methods.filter_map(|&method| container(db, method)));
    let is_concrete = |ty: &Def| ty.item(db).kind != Kind::Interface;
    let mut types: Vec<_> = types.into_iter().filter(is_concrete).collect();
    let mut next = 0;
    while let Some(&ty) = types.get(next) {
        let embedding = implementers(db, ty).iter().copied().filter(is_concrete);
        let new: Vec<_> = embedding.filter(|it| !types.contains(it)).collect();
        types.extend(new);
        next += 1;
    }
    types
        .into_iter()
        .map(|ty| ty.item(db))
        .filter(|&ty| resolver.has_methods(ty, &required))
        .collect()
}

/// The methods that implement or override this one, at any depth. Those that only a wide
/// mixin supplies may be missing, which [`crate::dispatch_targets`] says of a call.
pub fn implementations(db: &dyn Db, method: Def) -> &[Def] {
    container(db, method).map_or(&[], |ty| overrides_below(db, ty, method, &mut Gaps::default()))
}

/// What the subtypes of `receiver` run in the place of `method`.
pub(crate) fn overrides_below<'db>(
    db: &'db dyn Db,
    receiver: Def,
    method: Def,
    gaps: &mut Gaps,
) -> &'db [Def] {
    let is_final = method.item(db).flags.contains(Flags::FINAL);
    if is_final || is_only_one_of_its_name(db, method) || !can_be_overridden(db, receiver) {
        &[]
    } else {
        overrides_of(db, receiver, method).read(gaps).as_slice()
    }
}

#[base_db::query(capacity = 4096)]
fn overrides_of(db: &dyn Db, receiver: Def, method: Def) -> Partial<Vec<Def>> {
    let _span = debug_span!("overrides", of = ?method.item(db)).entered();
    let Some(mut resolver) = Resolver::new(db, method.file) else { return Partial::default() };
    let (declared, mut gaps) = (method.item(db), Gaps::default());
    let subtypes = subtypes_that_may_define(db, receiver, declared).open(&mut gaps);
    let subtypes = subtypes.into_iter().map(|ty| ty.item(db));
    // With one supertype and no method of its own, a type runs what its supertype does.
    let files: FxHashSet<_> = crate::defining_files(db, declared.name).into_iter().collect();
    let may_differ = |ty: &ItemRef<'_>| {
        ty.supertypes.len() != 1 || files.contains(&ty.file) || !is_self_contained(db, *ty)
    };
    let mut overrides: Vec<_> =
        subtypes.filter(may_differ).filter_map(|ty| resolver.counterpart(ty, declared)).collect();
    overrides.sort_by_key(|item| (item.file.path(db), item.ordinal()));
    let overrides = overrides.into_iter().map(ItemRef::def).filter(|&def| def != method);
    Partial::new(distinct(overrides), gaps)
}

/// All subtypes, unless the hierarchy is wide and few files define the name. Then those that
/// define it, or that take it from a direct supertype outside the hierarchy: a mixin.
fn subtypes_that_may_define(db: &dyn Db, ty: Def, method: ItemRef<'_>) -> Partial<Vec<Def>> {
    if !is_too_wide_to_descend(db, ty, method.name) {
        return Partial::whole(reachable(ty, |ty| implementers(db, ty)));
    }
    let (mut subtypes, mut gaps) = (Vec::new(), Gaps::default());
    for holder in holders_of(db, method.name).filter(|&it| it != ty) {
        let width = implementing_file_count(db, holder);
        if is_below(db, holder, ty) {
            subtypes.push(holder);
        } else if width <= MAX_FILES_TO_DESCEND {
            subtypes.extend(implementers(db, holder).iter().filter(|&&it| is_below(db, it, ty)));
        } else if !is_below(db, ty, holder) {
            gaps.add(MIXING_FILES, &method.text, width);
        }
    }
    Partial::new(subtypes, gaps)
}

/// The gap of [`overrides_below`], from the end of the method that may be mixed in.
pub(crate) fn note_wide_mixin(db: &dyn Db, method: Def, gaps: &mut Gaps) {
    let Some(mixin) = subtype_holding(db, method) else { return };
    let (item, width) = (method.item(db), implementing_file_count(db, mixin));
    if width <= MAX_FILES_TO_DESCEND || item.kind == Kind::Constructor {
        return;
    }
    let is_apart = |ty: Def| ty != mixin && !is_below(db, mixin, ty) && !is_below(db, ty, mixin);
    let is_cut = |ty: Def| can_be_overridden(db, ty) && is_too_wide_to_descend(db, ty, item.name);
    if holders_of(db, item.name).any(|ty| is_cut(ty) && is_apart(ty)) {
        gaps.add(MIXING_FILES, &item.text, width);
    }
}

fn is_too_wide_to_descend(db: &dyn Db, ty: Def, method: Name) -> bool {
    implementing_file_count(db, ty) > MAX_FILES_TO_DESCEND.max(defining_file_count(db, method))
}

/// The types that define a member of this name.
fn holders_of(db: &dyn Db, name: Name) -> impl Iterator<Item = Def> {
    distinct(definitions(db, name).iter().filter_map(|&def| subtype_holding(db, def))).into_iter()
}

fn is_below(db: &dyn Db, ty: Def, ancestor: Def) -> bool {
    reachable(ty, |ty| supertypes(db, ty)).contains(&ancestor)
}

/// Whether `candidate` is among the [`overrides_below`], without listing a wide family if it can.
pub(crate) fn may_run(db: &dyn Db, receiver: Def, method: Def, candidate: Def) -> bool {
    let Some(holder) = subtype_holding(db, candidate) else { return false };
    let is_below = is_below(db, holder, receiver);
    if is_below && implementing_file_count(db, receiver) > MAX_FILES_TO_DESCEND {
        return overridden(db, candidate).contains(&method);
    }
    // A subtype of the receiver may take the method from a type outside the family: a mixin.
    let may_be_mixed_in = implementing_file_count(db, holder) > 0;
    // `note_wide_mixin` gives the gap, once for all calls.
    let overrides = || overrides_below(db, receiver, method, &mut Gaps::default());
    (is_below || may_be_mixed_in) && overrides().contains(&candidate)
}

/// The subtypes that may be constructed with a type's constructors.
pub(crate) fn heirs_of_constructors(db: &dyn Db, ty: Def) -> Vec<Def> {
    // Where labels tell constructors apart, a type's own hide none that it inherits.
    let keeps_them = language_of(db, ty.file).is_some_and(|it| it.spec().requires_labels());
    let inherits = |heir: Def| {
        keeps_them || heir.item(db).children().all(|member| member.kind != Kind::Constructor)
    };
    let onward = |it: Def| if it == ty || inherits(it) { implementers(db, it) } else { &[] };
    let mut heirs = reachable(ty, onward);
    heirs.retain(|&heir| inherits(heir));
    heirs
}

/// The methods that this one implements or overrides, the nearest first.
pub fn overridden(db: &dyn Db, method: Def) -> &[Def] {
    if is_only_one_of_its_name(db, method) { &[] } else { overridden_by(db, method, ()) }
}

#[base_db::query(capacity = 4096)]
fn overridden_by(db: &dyn Db, method: Def, _: ()) -> Vec<Def> {
    let _span = debug_span!("overridden", of = ?method.item(db)).entered();
    let item = method.item(db);
    let (Some(ty), Some(mut resolver)) =
        (subtype_holding(db, method), Resolver::new(db, method.file))
    else {
        return Vec::new();
    };
    if !matches!(item.kind, Kind::Method | Kind::Property | Kind::Field) {
        return Vec::new();
    }
    let ancestors = reachable(ty, |ty| supertypes(db, ty))
        .into_iter()
        .filter(|&ancestor| can_be_overridden(db, ancestor));
    let counterparts = ancestors
        .filter_map(|ancestor| resolver.counterpart(ancestor.item(db), item))
        .filter(|counterpart| !counterpart.flags.contains(Flags::FINAL));
    distinct(counterparts.map(ItemRef::def).filter(|&def| def != method))
}

/// A method's type, or the extension that stands for one from outside the workspace.
fn subtype_holding(db: &dyn Db, method: Def) -> Option<Def> {
    container(db, method).or_else(|| {
        method.item(db).parent().filter(|parent| parent.kind == Kind::Extension).map(ItemRef::def)
    })
}

fn is_only_one_of_its_name(db: &dyn Db, def: Def) -> bool {
    let item = def.item(db);
    defining_file_count(db, item.name) <= 1 && item.file_items_named(item.name).nth(1).is_none()
}

fn can_be_overridden(db: &dyn Db, ty: Def) -> bool {
    ty.item(db).kind == Kind::Interface
        || language_of(db, ty.file).is_some_and(|language| language.spec().has_virtual_methods())
}

/// Whether no other file adds members to a type.
fn is_self_contained(db: &dyn Db, ty: ItemRef<'_>) -> bool {
    !ty.flags.contains(Flags::PARTIAL) && index::count_files(db, Key::Extends(ty.name)) == 0
}

fn is_structural(db: &dyn Db, def: Def) -> bool {
    language_of(db, def.file)
        .is_some_and(|language| language.spec().conformance == Conformance::ByMethods)
}

/// Breadth first, without the start.
fn reachable<'db>(start: Def, next: impl Fn(Def) -> &'db [Def]) -> Vec<Def> {
    let mut seen = FxHashSet::from_iter([start]);
    let mut found = vec![start];
    let mut visited = 0;
    while let Some(&def) = found.get(visited) {
        visited += 1;
        found.extend(next(def).iter().filter(|&&def| seen.insert(def)));
    }
    found.split_off(1)
}

fn distinct<T: Copy + Eq + std::hash::Hash>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut seen = FxHashSet::default();
    items.into_iter().filter(|&item| seen.insert(item)).collect()
}
