//! Modules that export all of very many others, where asking each of those for each name would be
//! quadratic.

use base_db::Db;
use rustc_hash::FxHashMap;

use super::Module;
use super::modules::imported_module;
use crate::facts::{Import, Origin};
use crate::{Def, ItemRef, Name};

/// With fewer imports, asking the modules in turn loads fewer files than listing their names does.
pub(super) const MIN_IMPORTS: usize = 64;

/// Globs are indices into the file's imports.
#[derive(Default, PartialEq, Eq)]
pub(super) struct Barrel {
    by_name: FxHashMap<Name, Vec<usize>>,
    /// Those whose module may have any name.
    open: Vec<usize>,
}

impl Barrel {
    /// In the order of the file.
    pub(super) fn globs_for(&self, name: Name) -> Vec<usize> {
        let mut globs = self.open.clone();
        globs.extend(self.by_name.get(&name).into_iter().flatten());
        globs.sort_unstable();
        globs.dedup();
        globs
    }
}

#[base_db::query(capacity = 64)]
pub(super) fn barrel(db: &dyn Db, scope: Def, _: ()) -> Barrel {
    let own = scope.item(db);
    let mut barrel = Barrel::default();
    let imports = own.tree.imports.iter().enumerate();
    for (index, glob) in imports.filter(|(_, it)| it.binding.is_none() && it.scope == own.id) {
        let Some(module) = closed_module(db, scope, glob) else {
            barrel.open.push(index);
            continue;
        };
        let bound = module.tree.imports.iter().filter_map(|import| import.binding);
        for name in module.children().map(|item| item.name).chain(bound) {
            barrel.by_name.entry(name).or_default().push(index);
        }
    }
    barrel
}

/// The module of a glob, if its own file spells all of its names.
fn closed_module<'db>(db: &'db dyn Db, scope: Def, glob: &Import) -> Option<ItemRef<'db>> {
    let (Origin::Specifier(specifier), []) = (&glob.origin, &*glob.path) else { return None };
    let Module::Item(module) = imported_module(db, scope, specifier.clone())? else { return None };
    let module = module.item(db);
    let has_globs = module.tree.imports.iter().any(|import| import.binding.is_none());
    (!has_globs && module.namespace.is_none()).then_some(module)
}
