//! The aliases of a bundler's configuration, and Deno's import maps.

use base_db::{Db, File};
use hir_lite::syntax::{self, Node};
use hir_lite::{Name, paths, places};

use super::{Mapping, entries, file_in, read};
use crate::typescript::TYPESCRIPT_GRAMMAR;
use crate::typescript::script::unquoted;

/// Without their extensions.
const BUNDLER_CONFIGS: [&str; 6] = [
    "vite.config",
    "vitest.config",
    "electron.vite.config",
    "astro.config",
    "svelte.config",
    "webpack.config",
];

/// Those that the configurations in a folder set up.
#[base_db::query]
pub(crate) fn in_folder(db: &dyn Db, folder: String, _: ()) -> Vec<Mapping> {
    let named =
        |stem: &&str| places::files_with_stem(db, places::folder_name(&folder), Name::new(stem));
    let mut aliases: Vec<_> =
        BUNDLER_CONFIGS.iter().flat_map(named).flat_map(|it| of_bundler(db, it)).collect();
    let maps = ["deno.json", "deno.jsonc"].iter().filter_map(|name| file_in(db, &folder, name));
    aliases.extend(maps.flat_map(|it| of_import_map(db, it)));
    let mut mappings = Vec::new();
    for (alias, target) in aliases {
        let Some(target) = paths::join(&folder, &target) else { continue };
        let alias = alias.trim_end_matches(['/', '*']);
        let target = target.trim_end_matches(['/', '*']);
        mappings.push((format!("{alias}/*"), vec![format!("{target}/*")]));
        mappings.push((alias.to_owned(), vec![target.to_owned()]));
    }
    mappings
}

fn of_import_map(db: &dyn Db, file: File) -> Vec<(String, String)> {
    let json = read(db, file);
    let local = |(alias, target): (&String, &serde_json::Value)| {
        Some((alias.clone(), target.as_str().filter(|it| it.starts_with('.'))?.to_owned()))
    };
    entries(&json["imports"]).filter_map(local).collect()
}

/// The configuration is code, which is not run: a target is the strings in its expression, joined.
fn of_bundler(db: &dyn Db, file: File) -> Vec<(String, String)> {
    let text = base_db::file_text(db, file);
    let aliases = |root: Node<'_>| {
        let lists = root.descendants().filter_map(|pair| value_of(pair, "alias"));
        lists.flat_map(Node::children).filter_map(alias).collect()
    };
    syntax::read(&TYPESCRIPT_GRAMMAR, &text, &text, aliases).unwrap_or_default()
}

/// `name: target`, or `{ find: name, replacement: target }`.
fn alias(entry: Node<'_>) -> Option<(String, String)> {
    let property = |key| entry.children().find_map(|pair| value_of(pair, key));
    let name = entry.field("key").or_else(|| property("find"))?;
    let target = entry.field("value").or_else(|| property("replacement"))?;
    let parts = target.descendants().filter(|part| part.kind() == "string_fragment");
    let parts: Vec<_> = parts.map(Node::text).collect();
    (!parts.is_empty()).then(|| (unquoted(name).text.to_owned(), parts.join("/")))
}

fn value_of<'s>(pair: Node<'s>, key: &str) -> Option<Node<'s>> {
    pair.field("key").filter(|&written| unquoted(written).text == key)?;
    pair.field("value")
}
