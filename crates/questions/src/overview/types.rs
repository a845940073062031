//! Ranks a project's types by how many of its files use them.

use std::cmp::Reverse;

use base_db::{Db, File, with_prefetch};
use hir_lite::kept::Volume;
use hir_lite::{Def, FileKind, Flags, ItemRef, Kind, Name, paths};
use rustc_hash::{FxHashMap, FxHashSet};

use super::customs;

/// The most mentioned names, among which types are looked for.
const MAX_NAMES_CHECKED: usize = 300;
/// A name with more definitions than this is a convention, such as `Props`, and no one type.
const MAX_NAMESAKES: usize = 32;
/// Of the files that mention a name, so many are asked what they mean by it.
const SAMPLE: usize = 6;

/// The types of these files that other product code uses, the most used first.
///
/// The index counts the files that mention a name. A sample of those is resolved, since a name may
/// mean a namesake, or a type of a library.
pub(super) fn by_use<'db>(db: &'db dyn Db, product: &[File]) -> Vec<ItemRef<'db>> {
    let lasting = lasting_files(db);
    let homes: FxHashSet<_> = product.iter().filter(|file| lasting.contains(file)).collect();
    let spellings = hir_lite::spellings(db, |name| is_spelled_as_type(name).then_some(()));
    let at_home = spellings.iter().filter(|it| homes.contains(&it.file));
    let names: FxHashSet<_> = at_home.map(|it| &*it.name).collect();
    let names = Vec::from_iter(names);
    let mentions = |db: &dyn Db, name: &&str| hir_lite::mention_count(db, Name::new(name));
    let counted = || names.iter().map(|name| (Reverse(mentions(db, name)), *name)).collect();
    let warm = |db: &dyn Db, name: &&str| _ = mentions(db, name);
    let mut counted: Vec<_> = with_prefetch(db, &names, warm, counted);
    counted.sort_unstable();
    let names = counted.into_iter().map(|(_, name)| Name::new(name));
    let names = names.filter(|&name| hir_lite::defining_file_count(db, name) <= MAX_NAMESAKES);
    let names: Vec<_> = names.take(MAX_NAMES_CHECKED).collect();

    let all = || names.iter().flat_map(|&name| users_of_types(db, name, ())).copied().collect();
    let mut types: Vec<_> =
        with_prefetch(db, &names, |db, &name| _ = users_of_types(db, name, ()), all);
    types.retain(|(def, _)| homes.contains(&def.file));
    let files: Vec<_> = types.iter().map(|(def, _)| def.file).collect();
    let place =
        |&(def, users): &(Def, usize)| (Reverse(users), def.file.path(db), def.item(db).ordinal());
    with_prefetch(
        db,
        &files,
        |db, &file| _ = ItemRef::root(db, file),
        || types.sort_by_cached_key(place),
    );
    let mut seen = FxHashSet::default();
    let items = types.into_iter().map(|(def, _)| def.item(db));
    items.filter(|item| seen.insert(item.name)).collect()
}

fn is_spelled_as_type(name: &str) -> bool {
    (name.starts_with(char::is_uppercase) || name.ends_with("_t"))
        && name.contains(char::is_lowercase)
}

/// Product code, without its tools and its migrations.
#[base_db::query(kept = Volume::Overview)]
fn lasting_files(db: &dyn Db) -> FxHashSet<File> {
    let is_lasting = |&file: &File| {
        FileKind::of(db, file) == FileKind::Code && !customs::is_aside(file.path(db))
    };
    hir_lite::all_files(db).iter().copied().filter(is_lasting).collect()
}

/// The types of one name, each with an estimate of how many other files use it. In no order.
#[base_db::query(kept = Volume::Overview)]
fn users_of_types(db: &dyn Db, name: Name, _: ()) -> Vec<(Def, usize)> {
    let mut types = hir_lite::definitions(db, name).to_vec();
    types.retain(|def| is_own_type(db, def.item(db)));
    if types.is_empty() {
        return Vec::new();
    }
    let mut files = hir_lite::files_mentioning(db, name);
    let lasting = lasting_files(db);
    files.retain(|file| types.iter().all(|it| it.file != *file) && lasting.contains(file));
    let sample: Vec<_> = files.iter().step_by(files.len().div_ceil(SAMPLE).max(1)).collect();
    let mut users = FxHashMap::<Def, usize>::default();
    for &&file in &sample {
        let (edges, _) = hir_lite::sites_named(db, file, name);
        let is_used = |def: &&Def| edges.iter().any(|edge| edge.is_fact() && edge.to == **def);
        types.iter().filter(is_used).for_each(|&def| *users.entry(def).or_default() += 1);
    }
    users.into_iter().map(|(def, count)| (def, count * files.len() / sample.len())).collect()
}

fn is_own_type(db: &dyn Db, item: ItemRef<'_>) -> bool {
    let is_top_level =
        item.parent().is_some_and(|outer| !outer.kind.is_type() && !outer.kind.is_callable());
    item.kind.is_type() && item.kind != Kind::TypeAlias && is_top_level && !is_borrowed(db, item)
}

/// Whether it only declares, or adds to, a type of a library.
fn is_borrowed(db: &dyn Db, item: ItemRef<'_>) -> bool {
    let path = item.file.path(db);
    let folded = |name: &str| name.replace(['_', '-'], "").to_lowercase();
    let has_own_file = folded(paths::file_name(path)).starts_with(&folded(&item.text))
        && !paths::folder(path).ends_with("initializers");
    let is_reopened = item.flags.contains(Flags::PARTIAL) && item.supertypes.is_empty();
    path.ends_with(".d.ts") || (is_reopened && !has_own_file)
}
