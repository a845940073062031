//! The functions that are stored in a field, which a call of the field may run.

use base_db::{Db, File};

use crate::facts::position_name;
use crate::index::{self, Key};
use crate::resolve::Resolver;
use crate::{Def, ItemRef, Kind, Name, paths};

/// Each file that stores into a field of the name must be resolved, and a list of more functions
/// than this tells a reader nothing. The files nearest to the call are taken.
const MAX_STORING_FILES: usize = 64;

pub(crate) fn functions_in(db: &dyn Db, field: Def, caller: File) -> Vec<Def> {
    let item = field.item(db);
    let siblings = item
        .parent()
        .filter(|record| record.kind == Kind::Struct)
        .into_iter()
        .flat_map(ItemRef::children);
    let position = siblings.filter(|it| it.kind == Kind::Field).position(|it| it == item);
    let names = std::iter::once(item.name).chain(position.map(position_name));
    let stores = names.flat_map(|name| {
        let mut files = index::files_with(db, Key::Stores(name));
        files.sort_by_cached_key(|file| paths::distance(caller.path(db), file.path(db)));
        files.into_iter().take(MAX_STORING_FILES).flat_map(move |file| stores_named(db, file, name))
    });
    let mut functions = Vec::new();
    for &(place, function) in stores {
        if place == field && !functions.contains(&function) {
            functions.push(function);
        }
    }
    functions
}

/// Each field of this name that a file stores a function in, with the function.
#[salsa::tracked(lru = 1024)]
fn stores_named(db: &dyn Db, file: File, name: Name) -> Vec<(Def, Def)> {
    let _span = tracing::debug_span!("stores", file = file.path(db)).entered();
    Resolver::new(db, file).map(|mut resolver| resolver.stores(name)).unwrap_or_default()
}
