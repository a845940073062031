//! Divides a project into parts, and finds which uses which.

use std::cmp::Reverse;

use base_db::{Db, File, with_prefetch};
use graph::lookup::is_below;
use hir_lite::kept::Volume;
use hir_lite::{Def, ItemRef, paths, wiring};

use super::{LeftOut, Part, customs, most_common, roles, start_of};

/// Folders are divided until there are this many parts, and the largest ones are listed.
const ENOUGH_PARTS: usize = 10;
const MAX_PARTS: usize = 16;
const MAX_TEST_FOLDERS: usize = 4;
/// A folder with at most this part of all files, or with so few, is not divided.
const SMALL_DIVISOR: usize = 4;
/// One that declares routes and has this many is a whole application, with layers to show.
const MIN_FILES_OF_APPLICATION: usize = 100;
/// A folder that has one of this many most used types is listed, however small.
const KEY_TYPES: usize = 5;
const MIN_FILES_TO_DIVIDE: usize = 12;
/// The files of a part whose imports are followed.
const SAMPLE: usize = 16;
const MAX_DEPENDENCIES: usize = 4;
const MAX_TYPES: usize = 3;

/// A folder, and those of its files that no other group has.
struct Group<'db> {
    folder: &'db str,
    files: Vec<File>,
}

pub(super) fn of_product(
    db: &dyn Db,
    folder: &str,
    files: &[File],
    types: &[ItemRef<'_>],
    left_out: &mut LeftOut,
) -> Vec<Part> {
    let mut groups = divided(db, folder.len(), files);
    loop {
        let is_large = |group: &Group<'_>| {
            let is_dominant = group.files.len() * 2 > files.len();
            let is_application =
                || group.files.len() >= MIN_FILES_OF_APPLICATION && group.route_count(db) > 0;
            let is_wanted = group.files.len() * SMALL_DIVISOR > files.len()
                && (groups.len() < ENOUGH_PARTS || is_application());
            let has_folders =
                group.files.iter().any(|file| paths::folder(file.path(db)) != group.folder);
            group.files.len() >= MIN_FILES_TO_DIVIDE && has_folders && (is_dominant || is_wanted)
        };
        let Some(position) = groups.iter().position(is_large) else { break };
        let group = groups.swap_remove(position);
        groups.extend(divided(db, group.folder.len(), &group.files));
    }
    let is_shown =
        |group: &Group<'_>| group.files.iter().any(|it| !customs::is_hidden(it.path(db)));
    graph::lookup::narrow(&mut groups, is_shown);
    // However small, the folder that declares the routes is where a reader starts.
    groups.sort_by_cached_key(|group| {
        let has_key_type = types.iter().take(KEY_TYPES).any(|item| group.holds(db, item.file));
        let is_key = has_key_type || group.route_count(db) > 0;
        let is_aside = |file: &File| customs::is_aside(file.path(db));
        (!is_key, group.files.iter().all(is_aside), Reverse(group.files.len()), group.folder)
    });
    let mut groups = left_out.keep("parts", MAX_PARTS, groups);
    groups.sort_by_key(|group| group.folder);

    let home = |file: File| groups.iter().rposition(|it| it.holds(db, file));
    let part = |(position, group): (usize, &Group<'_>)| {
        let used = files_used(db, &group.files)
            .into_iter()
            .filter_map(home)
            .filter(|&other| other != position);
        let own_types =
            types.iter().filter(|item| home(item.file) == Some(position)).take(MAX_TYPES);
        Part {
            role: if group.folder == folder { None } else { roles::of(db, group.folder) },
            types: own_types.map(|item| item.text.to_string()).collect(),
            depends_on: most_common(used)
                .iter()
                .take(MAX_DEPENDENCIES)
                .map(|&(it, _)| spelled(groups[it].folder))
                .collect(),
            ..group.part(db)
        }
    };
    groups.iter().enumerate().map(part).collect()
}

/// The largest first. Tests that stand beside the code count for the top folder that they are in.
pub(super) fn of_tests(db: &dyn Db, tests: &[File], left_out: &mut LeftOut) -> Vec<Part> {
    let folder_of = |file: &File| {
        let mut outwards: Vec<_> = paths::ancestors(file.path(db)).collect();
        outwards.reverse();
        let own = outwards.iter().find(|it| hir_lite::is_test_folder(paths::file_name(it)));
        own.or(outwards.get(1)).copied().unwrap_or_default()
    };
    let group = |(folder, _)| Group {
        folder,
        files: tests.iter().copied().filter(|it| folder_of(it) == folder).collect(),
    };
    let folders =
        left_out.keep("tests", MAX_TEST_FOLDERS, most_common(tests.iter().map(folder_of)));
    folders.into_iter().map(|it| group(it).part(db)).collect()
}

impl Group<'_> {
    fn route_count(&self, db: &dyn Db) -> usize {
        let declaring =
            wiring::routes(db).chunk_by(|a, b| a.registration.file == b.registration.file);
        declaring.filter(|it| self.holds(db, it[0].registration.file)).map(<[_]>::len).sum()
    }

    fn holds(&self, db: &dyn Db, file: File) -> bool {
        self.files.binary_search_by_key(&file.path(db), |it| it.path(db)).is_ok()
    }

    fn part(&self, db: &dyn Db) -> Part {
        let shallowest = self.files.iter().min_by_key(|file| file.path(db).matches('/').count());
        Part {
            path: spelled(self.folder),
            files: self.files.len(),
            role: None,
            types: Vec::new(),
            depends_on: Vec::new(),
            routes: self.route_count(db),
            location: start_of(db, *shallowest.unwrap_or(&self.files[0])),
        }
    }
}

/// By the next folder after the first `known` bytes of their paths. Each group goes by the longest
/// folder that holds all its files.
fn divided<'db>(db: &'db dyn Db, known: usize, files: &[File]) -> Vec<Group<'db>> {
    let next_folder = |file: &File| {
        let path = file.path(db);
        let start = if known == 0 { 0 } else { known + 1 };
        &path[..path[start..].find('/').map_or(known, |length| start + length)]
    };
    let mut by_folder = std::collections::BTreeMap::<&str, Vec<File>>::new();
    files.iter().for_each(|file| by_folder.entry(next_folder(file)).or_default().push(*file));
    let group = |(folder, files): (&'db str, Vec<File>)| {
        let holds_all = |it: &&str| files.iter().all(|file| is_below(file.path(db), it));
        let shared = paths::ancestors(files[0].path(db)).find(holds_all).unwrap_or(folder);
        // A package goes by its own folder, however deep its source is.
        let package = paths::ancestors(files[0].path(db)).find(|it| {
            (folder.len()..=shared.len()).contains(&it.len()) && roles::has_manifest(db, it)
        });
        Group { folder: package.unwrap_or(shared), files }
    };
    by_folder.into_iter().map(group).collect()
}

/// Once for each file of a sample that uses it.
fn files_used(db: &dyn Db, files: &[File]) -> Vec<File> {
    let sample: Vec<_> = files.iter().copied().step_by(files.len().div_ceil(SAMPLE)).collect();
    let all = || sample.iter().flat_map(|&file| files_used_by(db, file)).copied().collect();
    with_prefetch(db, &sample, |db, &file| _ = files_used_by(db, file), all)
}

#[base_db::query(kept = Volume::Overview)]
fn files_used_by(db: &dyn Db, file: File) -> Vec<File> {
    let mut edges = hir_lite::references(db, Def::root(file)).to_vec();
    // Some languages import whole packages, or nothing.
    if edges.iter().all(|edge| edge.to.file == file) {
        edges = hir_lite::file_edges(db, file);
    }
    let mut used: Vec<_> =
        edges.into_iter().filter(hir_lite::Edge::is_fact).map(|edge| edge.to.file).collect();
    used.sort_by_key(|it| it.path(db));
    used.dedup();
    used
}

fn spelled(folder: &str) -> String {
    if folder.is_empty() { "./".to_owned() } else { format!("{folder}/") }
}
