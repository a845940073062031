//! The other names that a file gives to a definition.

use super::ty::Ty;
use super::{Found, Lookup, Resolver};
use crate::facts::Want;
use crate::{ItemRef, Name};

impl<'db> Resolver<'db> {
    /// The names that the resolver's file gives to `target` by importing or aliasing `name`.
    pub(crate) fn renames(&mut self, name: Name, target: ItemRef<'db>) -> Vec<Name> {
        let root = ItemRef::root(self.db, self.file);
        let want = if target.kind.is_type() { Want::Type } else { Want::Function };
        let mut aliases = Vec::new();
        for (index, import) in root.tree.imports.iter().enumerate() {
            let imports_target = |this: &mut Self| {
                let found = this.import(root, index, Lookup::new(name, want, root));
                stands_for(&this.type_of_found(&found), target)
                    || matches!(found, Found::Items(found) if found.iter().any(|it| it.item == target))
            };
            if import.renamed() == Some(name) && self.question(imports_target) {
                aliases.extend(import.binding);
            }
        }
        for alias in root.file_items().filter(|alias| alias.aliased_name() == Some(name)) {
            if self.question(|this| this.item_type(alias)).item() == Some(target) {
                aliases.push(alias.name);
            }
        }
        aliases
    }

    /// The same by copying `name` into a variable. Only this needs the file's bodies.
    pub(crate) fn copies(&mut self, name: Name, target: ItemRef<'db>) -> Vec<Name> {
        let root = ItemRef::root(self.db, self.file);
        let bodies = self.code(root).bodies;
        let copies =
            root.file_items().filter(|it| bodies.original_name(it.id, root.tree) == Some(name));
        let holds_it =
            |&copy: &ItemRef<'db>| stands_for(&self.question(|this| this.item_type(copy)), target);
        copies.filter(holds_it).map(|copy| copy.name).collect()
    }
}

/// Whether a value of this type is the function or the type `target`.
fn stands_for<'db>(value: &Ty<'db>, target: ItemRef<'db>) -> bool {
    match value {
        Ty::Callables(functions) => functions.iter().any(|function| function.item == target),
        Ty::Static(instance) => instance.item() == Some(target),
        _ => false,
    }
}
