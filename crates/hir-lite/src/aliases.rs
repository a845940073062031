//! The names that a definition goes by.

use base_db::{Db, File};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::containers::container;
use crate::facts::{Want, words};
use crate::index::{self, Key};
use crate::kept::Volume;
use crate::resolve::Resolver;
use crate::spec::LetterCase;
use crate::{Def, Flags, ItemRef, Kind, Name, language_of, parse, paths};

/// A name that more files copy into a variable is a common one, and what they copy is mostly data.
/// The calls of a function's copies are found all the same, as indirect ones. A type has no
/// such second way, so all its copies are looked for.
const MAX_FILES_WITH_COPIES: usize = 6;

/// The names that a use of a definition may spell: its own, its type's for a constructor, and
/// whatever imports and aliases rename those to.
#[base_db::query(capacity = 1024)]
pub(crate) fn names_of(db: &dyn Db, def: Def, _: ()) -> Vec<Name> {
    let item = def.item(db);
    let _span = tracing::debug_span!("names", of = ?item).entered();
    if item.kind == Kind::File {
        return names_of_module(db, def.file);
    }
    if language_of(db, def.file).is_some_and(|it| it.spec().letter_case == LetterCase::Ignored) {
        return spellings_of(db, item);
    }
    let mut names = vec![item.name];
    let named = if item.kind == Kind::Constructor { container(db, def) } else { None };
    names.extend(named.map(|ty| ty.item(db).name).filter(|&name| name != item.name));
    let named = named.unwrap_or(def).item(db);
    // What an instance holds cannot be imported, and only a method can have an alias.
    let is_of_instances = matches!(named.kind, Kind::Method | Kind::Field | Kind::Property)
        && !named.flags.contains(Flags::STATIC);
    if is_of_instances && named.kind != Kind::Method {
        return names;
    }
    let default_export = language_of(db, def.file).and_then(|it| it.spec().special.default_export);
    let mut searched = 0;
    while let Some(&name) = names.get(searched) {
        searched += 1;
        let mut files = index::files_with(db, Key::Copies(name));
        if files.len() > MAX_FILES_WITH_COPIES && !named.kind.is_type() {
            files.retain(|&file| file == def.file);
        }
        let resolvers = files.into_iter().filter_map(|it| Resolver::new(db, it));
        let mut aliases: Vec<_> = resolvers.flat_map(|mut it| it.copies(name, named)).collect();
        if !is_of_instances && index::count_files(db, Key::Renames(name)) > 0 {
            let want = if named.kind.is_type() { Want::Type } else { Want::Function };
            aliases.extend(renames_of(db, name, want).get(&named.def()).into_iter().flatten());
        }
        if Some(name) == default_export {
            aliases.extend(names_of_module(db, def.file));
        }
        for alias in aliases {
            if !names.contains(&alias) {
                names.push(alias);
            }
        }
    }
    names
}

/// The new names of each definition of a name. Every import of a default export renames the same one.
#[base_db::query(capacity = 256)]
fn renames_of(db: &dyn Db, name: Name, want: Want) -> FxHashMap<Def, Vec<Name>> {
    let files = index::files_with(db, Key::Renames(name));
    let mut renames = FxHashMap::<_, Vec<_>>::default();
    let gather = || {
        for &(def, alias) in files.iter().flat_map(|&file| renames_in(db, file, name, want)) {
            renames.entry(def).or_default().push(alias);
        }
    };
    base_db::with_prefetch(db, &files, |db, &file| _ = renames_in(db, file, name, want), gather);
    renames
}

#[base_db::query(capacity = 8192, kept = Volume::Walks.if_loaded())]
fn renames_in(db: &dyn Db, file: File, name: Name, want: Want) -> Vec<(Def, Name)> {
    Resolver::new(db, file).map(|mut resolver| resolver.renames(name, want)).unwrap_or_default()
}

/// A module goes by the name of its file or of its folder, and by whatever importers call it.
fn names_of_module(db: &dyn Db, file: File) -> Vec<Name> {
    let path = file.path(db);
    let own = [paths::stem(path), paths::file_name(paths::folder(path))].map(Name::new);
    let mut names = own.to_vec();
    for stem in own {
        for importer in index::files_with(db, Key::Renames(stem)) {
            let imports = ItemRef::root(db, importer).tree.imports.iter();
            let renaming = imports.filter(|import| import.renamed_module() == Some(stem));
            names.extend(renaming.filter_map(|import| import.binding));
        }
    }
    if crate::is_component(db, file) {
        names.extend(names_by_place(path));
    }
    let mut seen = FxHashSet::default();
    names.retain(|&name| seen.insert(name));
    names
}

/// A component that needs no import is called by the end of its path: `BaseIcon` for `base/icon`.
fn names_by_place(path: &str) -> Vec<Name> {
    let mut joined = String::new();
    let mut names = Vec::new();
    for part in std::iter::once(paths::stem(path)).chain(paths::folder(path).rsplit('/')) {
        let capitalised = words(part).flat_map(|word| {
            let mut letters = word.chars();
            letters.next().into_iter().flat_map(char::to_uppercase).chain(letters)
        });
        joined.insert_str(0, &capitalised.collect::<String>());
        names.push(Name::new(&joined));
    }
    names
}

/// A definition's name, in each letter case that some file uses.
fn spellings_of(db: &dyn Db, item: ItemRef<'_>) -> Vec<Name> {
    let wanted = Name::caseless(&item.text);
    let mut names = vec![item.name];
    for file in index::files_with(db, Key::MentionsCaseless(wanted)) {
        for &(written, caseless) in &parse::bodies(db, file).spellings {
            if caseless == wanted && !names.contains(&written) {
                names.push(written);
            }
        }
    }
    names
}
