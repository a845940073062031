//! Where imports name namespaces, a type is found by the name of its file.

use base_db::{Db, File};
use hir_lite::{Name, paths};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::disk;

/// A common name is in many packages, and each file is parsed to see its namespace.
const MAX_NAMESAKES: usize = 48;

/// A folder or an archive of source.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Shelved {
    pub(crate) root: String,
    /// That of its top folder.
    pub(crate) namespace: Name,
    /// It is listed again when this changes.
    pub(crate) version: String,
}

#[derive(PartialEq, Eq)]
pub(crate) struct Catalog {
    by_type: FxHashMap<Name, Vec<String>>,
    namespaces: FxHashSet<Name>,
}

pub(crate) fn of(db: &dyn Db, shelved: Vec<Shelved>) -> Option<&Catalog> {
    (!shelved.is_empty()).then(|| listed(db, shelved, ()))
}

#[base_db::query(capacity = 8)]
fn listed(db: &dyn Db, shelved: Vec<Shelved>, _: ()) -> Catalog {
    let mut catalog = Catalog { by_type: FxHashMap::default(), namespaces: FxHashSet::default() };
    for Shelved { root, namespace, .. } in shelved {
        catalog.namespaces.insert(namespace);
        for path in disk::sources_below(db, &root).into_iter().filter(|_| !root.is_empty()) {
            let folders = paths::folder(&path[root.len()..]).split('/').filter(|it| !it.is_empty());
            catalog.namespaces.extend(folders.scan(namespace, |outer, it| {
                *outer = outer.join(Name::new(it));
                Some(*outer)
            }));
            catalog
                .by_type
                .entry(Name::new(&camel_case(paths::stem(&path))))
                .or_default()
                .push(path);
        }
    }
    catalog
}

impl Catalog {
    pub(crate) fn files(&self, db: &dyn Db, name: Name) -> Vec<File> {
        let paths = self.by_type.get(&name).into_iter().flatten().take(MAX_NAMESAKES);
        paths.filter_map(|it| disk::source(db, it)).collect()
    }

    pub(crate) fn opens(&self, namespace: Name) -> bool {
        self.namespaces.contains(&namespace)
    }
}

fn camel_case(stem: &str) -> String {
    let capitalised = |word: &str| {
        let mut letters = word.chars();
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect::<String>()
    };
    stem.split('_').map(capitalised).collect()
}

/// That of a file's language.
pub(crate) fn global_namespace(db: &dyn Db, file: File) -> Name {
    hir_lite::language_of(db, file).map(|it| it.spec().global_namespace()).unwrap_or_default()
}
