//! The other names that a file gives to a definition.

use super::ty::Ty;
use super::{Found, Lookup, Resolver};
use crate::facts::Want;
use crate::{Def, ItemRef, Name};

impl<'db> Resolver<'db> {
    /// What the resolver's file renames by importing or aliasing `name`, each with its new name.
    pub(crate) fn renames(&mut self, name: Name, want: Want) -> Vec<(Def, Name)> {
        let root = ItemRef::root(self.db, self.file);
        let mut renames = Vec::new();
        for (index, import) in root.tree.imports.iter().enumerate() {
            let Some(binding) = import.binding.filter(|_| import.renamed() == Some(name)) else {
                continue;
            };
            let imported = self.question(|this| {
                let found = this.import(root, index, Lookup::new(name, want, root));
                let mut items = meant_by(&this.type_of_found(&found));
                if let Found::Items(found) = found {
                    items.extend(found.iter().map(|it| it.item));
                }
                items
            });
            renames.extend(imported.into_iter().map(|item| (item.def(), binding)));
        }
        for alias in root.file_items().filter(|alias| alias.aliased_name() == Some(name)) {
            let aliased = self.question(|this| this.item_type(alias)).item();
            renames.extend(aliased.map(|item| (item.def(), alias.name)));
        }
        renames
    }

    /// The variables that are given `target` by copying `name`. Only this needs the file's bodies.
    pub(crate) fn copies(&mut self, name: Name, target: ItemRef<'db>) -> Vec<Name> {
        let root = ItemRef::root(self.db, self.file);
        let bodies = self.code(root).bodies;
        let copies =
            root.file_items().filter(|it| bodies.original_name(it.id, root.tree) == Some(name));
        let holds_it = |&copy: &ItemRef<'db>| {
            meant_by(&self.question(|this| this.item_type(copy))).contains(&target)
        };
        copies.filter(holds_it).map(|copy| copy.name).collect()
    }
}

/// The functions or the type that a value of this type is.
fn meant_by<'db>(value: &Ty<'db>) -> Vec<ItemRef<'db>> {
    match value {
        Ty::Callables(functions) => functions.iter().map(|function| function.item).collect(),
        Ty::Static(instance) => instance.item().into_iter().collect(),
        _ => Vec::new(),
    }
}
