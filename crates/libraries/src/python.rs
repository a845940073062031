//! Python's environments.

use base_db::{Db, File, installed};
use hir_lite::{ItemRef, Kind, Module, Name, paths};

use crate::{Ecosystem, Package, disk};

pub(crate) const PYTHON: Ecosystem = Ecosystem {
    name: "Python",
    language: "python",
    import,
    submodule,
    package,
    places,
    ..Ecosystem::BLANK
};

const ENVIRONMENTS: [&str; 3] = [".venv", "venv", "env"];
/// The resolver knows what these mean better than their source says.
const BUILT_IN: [&str; 2] = ["typing", "typing_extensions"];
const STAR: &str = ".*";

fn places(db: &dyn Db, file: File) -> Vec<String> {
    if file.is_installed(db) {
        return site_of(file.path(db)).map(str::to_owned).into_iter().collect();
    }
    let own = paths::ancestors(file.path(db))
        .flat_map(|folder| ENVIRONMENTS.map(|it| paths::join(folder, it)));
    let project =
        disk::own_above(db, file, "pyproject.toml").and_then(|it| project_name(db, it).as_deref());
    installed::python_packages(db, &own.flatten().collect::<Vec<_>>(), project)
}

#[base_db::query]
fn project_name(db: &dyn Db, manifest: File) -> Option<String> {
    let document = toml_edit::Document::parse(base_db::file_text(db, manifest)).ok()?;
    let poetry = document.get("tool")?.get("poetry")?;
    Some(
        poetry
            .get("name")
            .or_else(|| document.get("project")?.get("name"))?
            .as_str()?
            .to_lowercase(),
    )
}

fn site_of(path: &str) -> Option<&str> {
    paths::ancestors(path).find(|it| paths::file_name(it).ends_with("-packages"))
}

fn import(db: &dyn Db, scope: ItemRef<'_>, specifier: &str) -> Option<Module> {
    let is_star = specifier.ends_with(STAR);
    let specifier = specifier.strip_suffix(STAR).unwrap_or(specifier);
    let dotted = specifier.trim_start_matches('.');
    let starts = match (specifier.len() - dotted.len()).checked_sub(1) {
        _ if BUILT_IN.contains(&specifier) => return None,
        Some(levels) if scope.file.is_installed(db) => {
            vec![paths::ancestors(scope.file.path(db)).nth(levels)?.to_owned()]
        }
        Some(_) => return None,
        None => places(db, scope.file),
    };
    let file = starts.iter().find_map(|start| {
        module_at(db, format!("{start}/{}", dotted.replace('.', "/")).trim_end_matches('/'))
    })?;
    // A complete `__all__` is a scope without a name.
    let listed = ItemRef::root(db, file).children().find(|it| is_star && it.kind == Kind::Module);
    Some(listed.map_or(disk::module(file), |it| Module::Item(it.def())))
}

/// Code comes before its stub.
fn module_at(db: &dyn Db, path: &str) -> Option<File> {
    ["/__init__.py", ".py", "/__init__.pyi", ".pyi"]
        .iter()
        .find_map(|ending| disk::source(db, &format!("{path}{ending}")))
}

fn submodule(db: &dyn Db, parent: File, name: Name) -> Option<Module> {
    let path = Some(parent.path(db)).filter(|it| paths::stem(it) == "__init__")?;
    let names = installed::list(db, paths::folder(path));
    let stem = names
        .iter()
        .filter_map(|it| it.split(['.', '/']).next())
        .find(|it| Name::new(it) == name)?;
    module_at(db, &format!("{}/{stem}", paths::folder(path))).map(disk::module)
}

fn package(db: &dyn Db, path: &str) -> Option<Package> {
    let site = site_of(path)?;
    let top = path[site.len() + 1..].split('/').next()?;
    let mut records: Vec<_> =
        installed::list(db, site).into_iter().filter(|it| it.ends_with(".dist-info/")).collect();
    records.sort_by_key(|it| {
        !it.to_lowercase().starts_with(&format!("{}-", paths::stem(top).to_lowercase()))
    });
    let inside = &path[site.len() + 1..];
    let lists_it = |record: &&String| {
        installed::text(db, &format!("{site}/{record}RECORD"))
            .is_some_and(|it| it.lines().any(|it| it.starts_with(inside)))
    };
    let stated = records
        .iter()
        .find(lists_it)
        .and_then(|it| it.strip_suffix(".dist-info/")?.split_once('-'));
    let (name, version) = stated.unwrap_or((paths::stem(top), ""));
    Some(Package {
        name: name.to_owned(),
        version: version.to_owned(),
        root: format!("{site}/{top}"),
    })
}
