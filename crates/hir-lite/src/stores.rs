//! The functions that are stored in a field, which a call of the field may run.

use base_db::{Db, File};
use rustc_hash::FxHashSet;

use crate::facts::position_name;
use crate::index::{self, Key};
use crate::resolve::{Resolver, Store};
use crate::{Def, Edge, EdgeKind, Flags, ItemRef, Kind, Limit, Name, Partial, paths};

/// Each file that stores into a field of the name must be resolved. Those nearest the call are.
const STORING_FILES: Limit = Limit { most: 64, counts: "files that store a function in a field" };

/// Whether an edge calls a field, and so whatever is stored there.
pub(crate) fn calls_a_field(db: &dyn Db, edge: &Edge) -> bool {
    if edge.kind != EdgeKind::Call || !edge.is_fact() {
        return false;
    }
    let target = edge.to.item(db);
    let is_signature = target.kind == Kind::Method && target.flags.contains(Flags::DECLARATION);
    target.kind == Kind::Field || is_signature
}

/// The edge from a call of a field to a function that is stored there.
pub(crate) fn edge_to(call: &Edge, function: Def) -> Edge {
    Edge { kind: EdgeKind::Callback, ..call.dispatched_to(function) }
}

pub(crate) fn functions_in(db: &dyn Db, field: Def, caller: File) -> Partial<Vec<Def>> {
    let item = field.item(db);
    Partial::of(|gaps| {
        let mut functions = Vec::new();
        for name in names_of_field(item) {
            let mut files = index::files_with(db, Key::Stores(name));
            files.sort_by_cached_key(|file| paths::distance(caller.path(db), file.path(db)));
            for file in STORING_FILES.apply(files, &item.text).open(gaps) {
                let stores = stores_named(db, file, name).iter();
                functions.extend(stores.filter(|it| it.field == field).map(|it| it.function));
            }
        }
        let mut seen = FxHashSet::default();
        functions.retain(|&function| seen.insert(function));
        functions
    })
}

/// An initialiser may give a field of a struct by its position.
fn names_of_field(field: ItemRef<'_>) -> impl Iterator<Item = Name> {
    let record = field.parent().filter(|record| record.kind == Kind::Struct);
    let siblings = record.into_iter().flat_map(ItemRef::children);
    let position = siblings.filter(|it| it.kind == Kind::Field).position(|it| it == field);
    std::iter::once(field.name).chain(position.map(position_name))
}

/// What a file stores in the fields of a name.
#[base_db::query(capacity = 1024)]
fn stores_named(db: &dyn Db, file: File, name: Name) -> Vec<Store> {
    let _span = tracing::debug_span!("stores", file = file.path(db)).entered();
    Resolver::new(db, file).map(|mut resolver| resolver.stores_named(name)).unwrap_or_default()
}
