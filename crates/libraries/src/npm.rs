//! `node_modules`, as npm, pnpm and Yarn lay it out.

use base_db::{Db, File, installed};
use hir_lite::{Def, ItemRef, Kind, Module, paths};
use serde_json::Value;

use crate::{Ecosystem, Package, disk};

pub(crate) const NPM: Ecosystem = Ecosystem {
    name: "npm",
    language: "typescript",
    import,
    package,
    extenders: |db, ty| referenced(db, ty.file).clone(),
    places: |db, file| disk::folder_above(db, file, MODULES).into_iter().collect(),
    ..Ecosystem::BLANK
};

const MODULES: &str = "node_modules";
const DECLARATIONS: &[&str] = &[".d.ts", ".d.mts", ".d.cts", ".ts", ".tsx"];
const SCRIPTS: &[&str] = &[".js", ".mjs", ".cjs", ".jsx"];
/// The conditions of `exports`, in order of preference.
const CONDITIONS: [&str; 6] = ["types", "import", "node", "default", "require", "browser"];

fn import(db: &dyn Db, scope: ItemRef<'_>, specifier: &str) -> Option<Module> {
    let from = disk::absolute(db, scope.file)?;
    if specifier.is_empty() {
        return Some(disk::module(scope.file));
    }
    if specifier.starts_with('.') {
        let path = Some(format!("{}/{specifier}", paths::folder(&from)))
            .filter(|_| scope.file.is_installed(db))?;
        let is_typed = DECLARATIONS.iter().any(|it| from.ends_with(it));
        let order = if is_typed { [DECLARATIONS, SCRIPTS] } else { [SCRIPTS, DECLARATIONS] };
        return order.iter().find_map(|endings| module_at(db, &path, endings)).map(disk::module);
    }
    let specifier = specifier.trim_start_matches("node:");
    let length = specifier.match_indices('/').nth(usize::from(specifier.starts_with('@')));
    let (name, inside) = specifier.split_at(length.map_or(specifier.len(), |it| it.0));
    let folders: Vec<_> = paths::ancestors(&from)
        .filter_map(|it| installed::real_path(db, &format!("{it}/{MODULES}")))
        .collect();
    let find = |name: &str, inside: &str, endings| {
        folders.iter().find_map(|it| entry(db, &format!("{it}/{name}"), inside, endings))
    };
    // Declarations anywhere up the tree come before JavaScript.
    let types = format!("@types/{}", name.trim_start_matches('@').replace('/', "__"));
    let file = find(name, inside, DECLARATIONS).or_else(|| find(&types, inside, DECLARATIONS));
    let file = file
        .or_else(|| find("@types/node", &format!("/{specifier}"), DECLARATIONS))
        .or_else(|| find(name, inside, SCRIPTS))?;
    // `declare module "fs" { .. }`.
    let is_declared = |it: &ItemRef<'_>| {
        it.kind == Kind::Module
            && it.text.trim_matches(['"', '\'']) == specifier
            && ItemRef::root(db, file)
                .tree
                .imports
                .iter()
                .all(|it| it.scope != hir_lite::facts::ItemId::ROOT)
    };
    Some(Module::Item(
        ItemRef::root(db, file)
            .file_items()
            .find(is_declared)
            .map_or(Def::root(file), ItemRef::def),
    ))
}

/// The files that a declaration file takes in with `/// <reference path="..">`.
#[base_db::query]
fn referenced(db: &dyn Db, file: File) -> Vec<File> {
    let named = |line: &str| {
        let path = line.strip_prefix("/// <reference path=\"")?.split('"').next()?;
        disk::source(db, &format!("{}/{path}", paths::folder(file.path(db))))
    };
    base_db::file_text(db, file).lines().filter_map(named).collect()
}

/// What a package gives for a path inside it, which is empty or starts with a slash.
fn entry(db: &dyn Db, folder: &str, inside: &str, endings: &[&str]) -> Option<File> {
    let manifest =
        stated_entries(db, installed::file(db, &format!("{folder}/package.json"), None)?);
    let key = format!(".{inside}");
    let target = |(pattern, target): &(String, String)| match pattern.split_once('*') {
        Some((before, after)) => {
            Some(target.replace('*', key.strip_prefix(before)?.strip_suffix(after)?))
        }
        None => (*pattern == key).then(|| target.clone()),
    };
    let mut stated = manifest.iter().filter_map(target);
    stated
        .find_map(|it| file_at(db, &format!("{folder}/{it}"), endings))
        .or_else(|| module_at(db, &format!("{folder}{inside}"), endings))
}

/// Each pattern of a `package.json` with a target, the preferred first.
#[base_db::query]
fn stated_entries(db: &dyn Db, manifest: File) -> Vec<(String, String)> {
    fn add(key: &str, value: &Value, entries: &mut Vec<(String, String)>) {
        match value {
            Value::String(target) => entries.push((key.to_owned(), target.clone())),
            Value::Array(all) => all.iter().for_each(|it| add(key, it, entries)),
            Value::Object(all) => {
                all.iter()
                    .filter(|it| it.0.starts_with('.'))
                    .for_each(|(key, it)| add(key, it, entries));
                CONDITIONS
                    .iter()
                    .filter_map(|it| all.get(*it))
                    .for_each(|it| add(key, it, entries));
            }
            _ => {}
        }
    }
    let json: Value = serde_json::from_str(&base_db::file_text(db, manifest)).unwrap_or_default();
    let mut entries = Vec::new();
    // A declaration that `exports` names comes first, and one that it only implies comes last.
    ["exports", "types", "typings", "main", "module"]
        .iter()
        .for_each(|it| add(".", &json[it], &mut entries));
    entries.sort_by_key(|it| !DECLARATIONS.iter().any(|ending| it.1.ends_with(ending)));
    entries
}

fn module_at(db: &dyn Db, path: &str, endings: &[&str]) -> Option<File> {
    let in_package = || {
        let entries =
            stated_entries(db, installed::file(db, &format!("{path}/package.json"), None)?);
        entries
            .iter()
            .filter(|it| it.0 == ".")
            .find_map(|it| file_at(db, &format!("{path}/{}", it.1), endings))
    };
    with_ending(db, path, endings)
        .or_else(in_package)
        .or_else(|| with_ending(db, &format!("{path}/index"), endings))
}

fn file_at(db: &dyn Db, path: &str, endings: &[&str]) -> Option<File> {
    with_ending(db, path, endings).or_else(|| with_ending(db, &format!("{path}/index"), endings))
}

fn with_ending(db: &dyn Db, path: &str, endings: &[&str]) -> Option<File> {
    let stem =
        DECLARATIONS.iter().chain(SCRIPTS).find_map(|it| path.strip_suffix(it)).unwrap_or(path);
    let exact = endings.iter().any(|it| path.ends_with(it)).then(|| disk::source(db, path));
    exact
        .flatten()
        .or_else(|| endings.iter().find_map(|it| disk::source(db, &format!("{stem}{it}"))))
}

fn package(db: &dyn Db, path: &str) -> Option<Package> {
    let is_root = |folder: &&str| {
        let around = paths::folder(folder);
        paths::file_name(if paths::file_name(around).starts_with('@') {
            paths::folder(around)
        } else {
            around
        }) == MODULES
    };
    let root = paths::ancestors(path).find(is_root)?;
    let manifest = disk::json(db, &format!("{root}/package.json"))?;
    let text = |key: &str| manifest[key].as_str().unwrap_or_default().to_owned();
    Some(Package { name: text("name"), version: text("version"), root: root.to_owned() })
}

/// The code that a declaration describes, where that lies beside it or is its package's main file.
pub fn implementation(db: &dyn Db, declared: Def) -> Option<Def> {
    let (item, path) = (declared.item(db), declared.file.path(db));
    let stem =
        DECLARATIONS[..3].iter().find_map(|it| path.strip_suffix(it))?.replace("/@types/", "/");
    let in_own_file =
        || with_ending(db, &format!("{}/{}", package(db, &stem)?.root, item.text), SCRIPTS);
    let is_it = |it: &ItemRef<'_>| {
        it.kind.is_callable() == item.kind.is_callable()
            && (item.kind != Kind::Method || it.qualifiers().next() == item.qualifiers().next())
    };
    let mut files = with_ending(db, &stem, SCRIPTS).into_iter().chain(in_own_file());
    files
        .find_map(|file| ItemRef::root(db, file).file_items_named(item.name).find(is_it))
        .map(ItemRef::def)
}
