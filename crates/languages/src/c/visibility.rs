//! Who sees a definition: includes stand in for the compiler's search path and for the linker.

use base_db::{Db, File};
use hir_lite::facts::{Flags, Kind};
use hir_lite::index::places;
use hir_lite::kept::Volume;
use hir_lite::{ItemRef, Name, paths};
use rustc_hash::FxHashSet;

use super::{ECOSYSTEM, platforms};

/// Of the headers that fit an include equally well, one with such a word in its path wins.
const USUAL_WORDS: &[&str] = &["linux", "unix", "posix", "x86", "x86_64"];
/// Files that are compiled, and so hardly ever included.
const SOURCE_EXTENSIONS: &[&str] = &["c", "cc", "cpp", "cxx", "c++", "cu", "ino", "m", "mm"];

/// The interfaces of C++ modules, which any file may import.
const MODULE_ENDINGS: &[&str] = &[".cppm", ".ixx"];

/// Starts the specifier of `#include <x.h>`.
pub(super) const ANGLED: char = '<';
/// More than the distance between any two paths, so that the way of being seen counts first.
const TIER: u32 = 1 << 16;

/// The ways to be seen, the best first.
#[derive(Clone, Copy)]
enum Tier {
    /// In the same file, or in one that it includes.
    Included,
    Linked,
    IncludedPrototype,
    /// In a header that may be included before this one, or by a path that only the build knows.
    Elsewhere,
}

pub(super) fn distance(db: &dyn Db, from: File, to: ItemRef<'_>) -> Option<u32> {
    let tier = tier(db, from, to)?;
    let platform = platforms::named_by(to.file.path(db));
    let own_platform = platforms::named_by(from.path(db));
    let is_foreign = platform.is_some() || to.flags.contains(Flags::FOREIGN);
    if is_foreign && own_platform.is_none() && is_stand_in(db, from, to) {
        return None;
    }
    let platform_cost = if platform.is_some() && platform != own_platform { TIER / 2 } else { 0 };
    // Only in C++ can the types of arguments outweigh nearness.
    let may_outrank = to.kind == Kind::Function && to.params.iter().any(|param| !param.variadic);
    let is_replaced = || {
        let is_macro =
            |item: &ItemRef<'_>| item.kind == Kind::Macro && !item.flags.contains(Flags::FALLBACK);
        included_namesakes(db, from, to.name).any(|item| is_macro(&item))
    };
    (!may_outrank || !is_replaced())
        .then(|| tier as u32 * TIER + platform_cost + nearness(from.path(db), to.file.path(db)))
}

fn tier(db: &dyn Db, from: File, to: ItemRef<'_>) -> Option<Tier> {
    let (from_source, to_source) = (is_source(from.path(db)), is_source(to.file.path(db)));
    let is_prototype = to.flags.contains(Flags::DECLARATION);
    let is_internal = to.flags.contains(Flags::INTERNAL)
        || to.ancestors().any(|item| item.kind == Kind::Namespace && item.text.is_empty());
    let is_linked = to_source
        && !is_internal
        && !is_prototype
        && (to.kind.is_callable() || to.kind == Kind::Variable);
    if from == to.file || !is_linked && includes(db, from, to.file) {
        Some(if is_prototype { Tier::IncludedPrototype } else { Tier::Included })
    } else if hir_lite::is_test_file(db, to.file) && !hir_lite::is_test_file(db, from) {
        None
    } else if MODULE_ENDINGS.iter().any(|ending| to.file.path(db).ends_with(ending)) {
        (!is_internal).then_some(Tier::Linked)
    } else if is_linked {
        (!from_source || !is_declared_only_elsewhere(db, from, to.name)).then_some(Tier::Linked)
    } else if to_source {
        // An opaque type is declared in a header and defined in a source file.
        (to.kind.is_type() && !is_internal && !from_source).then_some(Tier::Elsewhere)
    } else {
        (!from_source || to.kind.is_type()).then_some(Tier::Elsewhere)
    }
}

/// Whether what another system defines only makes up for what Linux has in its own library: a
/// function of the project's own is declared for every system.
fn is_stand_in(db: &dyn Db, from: File, to: ItemRef<'_>) -> bool {
    let is_for_all = |item: ItemRef<'_>| {
        !item.flags.contains(Flags::FOREIGN) && platforms::named_by(item.file.path(db)).is_none()
    };
    let is_lower_case = !to.text.contains(char::is_uppercase);
    is_lower_case
        && matches!(to.kind, Kind::Function | Kind::Macro | Kind::Constant)
        && !namesakes(db, from, to.name).any(is_for_all)
}

/// Then the name in `from` comes from the system's headers, and the workspace's is a stand-in.
fn is_declared_only_elsewhere(db: &dyn Db, from: File, name: Name) -> bool {
    let is_prototype =
        |item: ItemRef<'_>| item.flags.contains(Flags::DECLARATION) && item.kind != Kind::Method;
    !included_namesakes(db, from, name).any(is_prototype)
        && namesakes(db, from, name).any(is_prototype)
}

/// Those of the [`namesakes`] that `from` has or includes. The other headers are not loaded.
fn included_namesakes(db: &dyn Db, from: File, name: Name) -> impl Iterator<Item = ItemRef<'_>> {
    let headers = defining_headers(db, name, ()).iter().copied();
    let files = headers.filter(move |&header| includes(db, from, header)).chain([from]);
    files.flat_map(move |file| ItemRef::root(db, file).file_items_named(name))
}

/// What has the name in `from` or in any header.
fn namesakes(db: &dyn Db, from: File, name: Name) -> impl Iterator<Item = ItemRef<'_>> {
    let files = defining_headers(db, name, ()).iter().copied().chain([from]);
    files.flat_map(move |file| ItemRef::root(db, file).file_items_named(name))
}

#[base_db::query(capacity = 4096)]
fn defining_headers(db: &dyn Db, name: Name, _: ()) -> Vec<File> {
    let is_header = |&file: &File| {
        let ecosystem = hir_lite::language_of(db, file).map(|it| it.spec().ecosystem);
        !is_source(file.path(db)) && ecosystem == Some(ECOSYSTEM.ecosystem)
    };
    hir_lite::defining_files(db, name).into_iter().filter(is_header).collect()
}

fn is_source(path: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, extension)| SOURCE_EXTENSIONS.contains(&extension))
}

fn nearness(from: &str, to: &str) -> u32 {
    let is_usual = from == to || to.split(['/', '-', '.']).any(|word| USUAL_WORDS.contains(&word));
    (paths::distance(from, to) * 2 + u32::from(!is_usual)).min(TIER / 2 - 1)
}

/// The file beside `from`, or else the nearest whose path ends with the included one. In angle
/// brackets, the file beside it comes last.
pub(super) fn included_file(db: &dyn Db, from: File, included: &str) -> Option<File> {
    let from = from.path(db);
    let is_angled = included.starts_with(ANGLED);
    let included = included.trim_start_matches(ANGLED);
    let beside = paths::join(paths::folder(from), included);
    let preferred = beside.as_deref().filter(|&path| !is_angled && path != from);
    preferred.and_then(|path| places::file_at(db, path)).or_else(|| {
        let tail = included.trim_start_matches(['.', '/']);
        let fitting =
            places::files_named(db, paths::file_name(tail)).into_iter().filter_map(|file| {
                let path = file.path(db);
                let root = path
                    .strip_suffix(tail)
                    .filter(|root| (root.is_empty() || root.ends_with('/')) && path != from)?;
                // A search path is most likely a folder around the file, or an `include` in one.
                let is_searched = from.starts_with(root.strip_suffix("include/").unwrap_or(root));
                Some(((!is_searched, Some(path) == beside.as_deref(), nearness(from, path)), file))
            });
        fitting.min_by_key(|&(rank, _)| rank).map(|(_, file)| file)
    })
}

fn includes(db: &dyn Db, from: File, header: File) -> bool {
    from == header
        || direct_includes(db, from).contains(&header)
        || all_includes(db, from).contains(&header)
}

#[base_db::query(kept = Volume::Includes)]
fn direct_includes(db: &dyn Db, file: File) -> Vec<File> {
    let specifiers = hir_lite::specifiers(db, file).into_iter();
    specifiers.filter_map(|path| included_file(db, file, &path)).collect()
}

#[base_db::query(capacity = 256)]
fn all_includes(db: &dyn Db, file: File) -> FxHashSet<File> {
    let mut seen = FxHashSet::default();
    let mut unread = vec![file];
    while let Some(file) = unread.pop() {
        unread.extend(direct_includes(db, file).iter().filter(|&&header| seen.insert(header)));
    }
    seen
}
