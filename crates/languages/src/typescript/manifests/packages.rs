//! The packages of a repository, as `package.json` and `deno.json` describe them.

use base_db::{Db, File};
use globset::GlobBuilder;
use hir_lite::{paths, places};

use super::{Mapping, entries, file_in, read, strings, targets};

pub(super) const MANIFESTS: [&str; 3] = ["package.json", "deno.json", "deno.jsonc"];

/// These list the members of a monorepo, as a manifest may.
pub(super) const WORKSPACE_FILES: [&str; 3] = ["pnpm-workspace.yaml", "lerna.json", "rush.json"];

const LOCAL_PROTOCOLS: [&str; 4] = ["workspace:", "file:", "link:", "portal:"];

#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Package {
    name: Option<String>,
    /// By `.` and `./subpath`, and for its own `imports` by `#name`.
    pub(crate) entries: Vec<Mapping>,
    /// The dependencies that are declared to be in this repository, each with what follows its protocol.
    linked: Vec<(String, String)>,
}

/// `@scope/name` and `sub/path` from `@scope/name/sub/path`.
pub(crate) fn split(specifier: &str) -> (&str, &str) {
    match specifier.match_indices('/').nth(usize::from(specifier.starts_with('@'))) {
        Some((slash, _)) => (&specifier[..slash], &specifier[slash + 1..]),
        None => (specifier, ""),
    }
}

pub(crate) fn above(db: &dyn Db, path: &str) -> Option<File> {
    paths::ancestors(path).find_map(|folder| in_folder(db, folder))
}

pub(crate) fn in_folder(db: &dyn Db, folder: &str) -> Option<File> {
    MANIFESTS.iter().find_map(|name| file_in(db, folder, name))
}

/// The package of this repository that code at `from` means by `name`. An unscoped name may as well
/// be one from the registry, so it counts only where something links the two.
pub(crate) fn named(db: &dyn Db, from: &str, name: &str) -> Option<File> {
    let around: Vec<_> =
        paths::ancestors(from).filter_map(|folder| in_folder(db, folder)).collect();
    let link = around.iter().find_map(|&own| {
        let (_, target) = package(db, own).linked.iter().find(|(linked, _)| linked == name)?;
        Some((paths::folder(own.path(db)), target.as_str()))
    });
    let at_path = link.filter(|(_, target)| target.starts_with('.'));
    if let Some(found) =
        at_path.and_then(|(folder, target)| in_folder(db, &paths::join(folder, target)?))
    {
        return Some(found);
    }
    // `workspace:real@*` makes the name an alias.
    let name = link.and_then(|(_, target)| target.rsplit_once('@')).map_or(name, |(real, _)| real);
    let is_linked = |manifest: &File| {
        name.starts_with('@')
            || link.is_some()
            || around.contains(manifest)
            || paths::ancestors(from)
                .any(|root| members(db, root.to_owned(), ()).contains(manifest))
    };
    let namesakes =
        all_named(db).iter().filter(|(known, _)| known == name).map(|&(_, manifest)| manifest);
    namesakes.filter(is_linked).min_by_key(|manifest| paths::distance(from, manifest.path(db)))
}

/// The packages that the workspace at `root` lists; none if it is no workspace.
#[base_db::query]
fn members(db: &dyn Db, root: String, _: ()) -> Vec<File> {
    let files =
        MANIFESTS.iter().chain(&WORKSPACE_FILES).filter_map(|name| file_in(db, &root, name));
    let patterns: Vec<_> = files.flat_map(|file| member_patterns(db, file)).collect();
    let matchers = |is_exclusion: bool| -> Vec<_> {
        let patterns = patterns.iter().filter(|pattern| pattern.starts_with('!') == is_exclusion);
        let globs =
            patterns.filter_map(|pattern| paths::join(&root, pattern.trim_start_matches('!')));
        let globs =
            globs.filter_map(|glob| GlobBuilder::new(&glob).literal_separator(true).build().ok());
        globs.map(|glob| glob.compile_matcher()).collect()
    };
    let (included, excluded) = (matchers(false), matchers(true));
    let is_listed = |manifest: &File| {
        let folder = paths::folder(manifest.path(db));
        included.iter().any(|it| it.is_match(folder))
            && !excluded.iter().any(|it| it.is_match(folder))
    };
    all_named(db).iter().map(|&(_, manifest)| manifest).filter(is_listed).collect()
}

fn member_patterns(db: &dyn Db, file: File) -> Vec<String> {
    if file.path(db).ends_with(".yaml") {
        return yaml_list(&base_db::file_text(db, file), "packages:");
    }
    let json = read(db, file);
    let projects = json["projects"].as_array().into_iter().flatten().map(|it| &it["projectFolder"]);
    let lists =
        [&json["workspaces"], &json["workspace"], &json["packages"]].into_iter().chain(projects);
    lists.flat_map(strings).map(str::to_owned).collect()
}

/// The strings under a top-level key, one to a line or in brackets.
fn yaml_list(text: &str, key: &str) -> Vec<String> {
    let mut lines = text.lines().skip_while(|line| !line.starts_with(key));
    let first = lines.next().map(|line| &line[key.len()..]);
    let lines =
        first.into_iter().chain(lines.take_while(|line| !line.starts_with(char::is_alphabetic)));
    let items = lines.filter_map(|line| line.split('#').next()).flat_map(|line| line.split(", "));
    let items = items.map(|item| item.trim_matches([' ', '-', '[', ']', ',', '"', '\'']));
    items.filter(|item| !item.is_empty()).map(str::to_owned).collect()
}

#[base_db::query]
fn all_named(db: &dyn Db) -> Vec<(String, File)> {
    let manifests = MANIFESTS.iter().flat_map(|name| places::files_named(db, name));
    manifests.filter_map(|manifest| Some((package(db, manifest).name.clone()?, manifest))).collect()
}

#[base_db::query]
pub(crate) fn package(db: &dyn Db, manifest: File) -> Package {
    let (json, folder) = (read(db, manifest), paths::folder(manifest.path(db)));
    let subpaths = ["exports", "imports"].into_iter().flat_map(|key| entries(&json[key]));
    let subpaths = subpaths.filter(|(key, _)| key.starts_with(['.', '#']));
    let mut mappings: Vec<Mapping> =
        subpaths.map(|(key, value)| (key.clone(), targets(folder, value))).collect();
    let has_subpaths = mappings.iter().any(|(key, _)| key.starts_with('.'));
    let fields = ["source", "exports", "svelte", "module", "main", "types"].into_iter();
    let main = fields
        .filter(|&key| key != "exports" || !has_subpaths)
        .flat_map(|key| targets(folder, &json[key]));
    mappings.push((".".to_owned(), main.collect()));

    let dependencies =
        ["dependencies", "devDependencies"].into_iter().flat_map(|key| entries(&json[key]));
    let linked = dependencies.filter_map(|(name, version)| {
        let target =
            LOCAL_PROTOCOLS.iter().find_map(|protocol| version.as_str()?.strip_prefix(protocol))?;
        Some((name.clone(), target.to_owned()))
    });
    Package {
        name: json["name"].as_str().map(str::to_owned),
        entries: mappings,
        linked: linked.collect(),
    }
}
