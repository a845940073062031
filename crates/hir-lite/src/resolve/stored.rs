//! Functions that are kept in fields and in tables, to be called later.

use super::calls::is_function;
use super::ty::Ty;
use super::{Code, Found, Resolver};
use crate::facts::{Expr, ExprId, Site, SiteRole, first_entry, position_name};
use crate::{Def, Flags, ItemRef, Kind, Name};

/// A field that is given a function.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Store {
    pub(crate) field: Def,
    pub(crate) function: Def,
}

impl<'db> Resolver<'db> {
    /// What the resolver's file stores in the fields of a name.
    pub(crate) fn stores_named(&mut self, name: Name) -> Vec<Store> {
        let code = self.code(ItemRef::root(self.db, self.file));
        let named = code.bodies.sites_named(name, code.root.tree).into_iter();
        named.filter_map(|site| self.store_at(code.bodies.site(site))).collect()
    }

    pub(crate) fn store_at(&mut self, site: Site) -> Option<Store> {
        let SiteRole::Store(value) = site.role else { return None };
        let code = self.code(ItemRef::root(self.db, self.file));
        self.question(|this| {
            let function = this.named_function(code, value)?.def();
            Some(Store { field: this.stored_field(code, site.expr)?.def(), function })
        })
    }

    /// Whether a function or a type may be in what an item holds or returns.
    pub(crate) fn may_give(&mut self, item: ItemRef<'db>, sought: ItemRef<'db>) -> bool {
        has_part(&self.question(|this| this.item_type(item)), sought)
    }

    /// Whoever reads such a table is taken to call what is in it.
    pub(super) fn is_function_table(&mut self, item: ItemRef<'db>) -> bool {
        if !item.flags.contains(Flags::TABLE) {
            return false;
        }
        let code = self.code(item);
        let entry = first_entry(|id| Some(&code.bodies[id]), code.bodies.value_of(item.id));
        entry.and_then(|entry| self.named_function(code, entry)).is_some()
    }

    fn named_function(&mut self, code: Code<'db>, value: ExprId) -> Option<ItemRef<'db>> {
        let Found::Items(named) = self.meaning(code, value) else { return None };
        Some(named[0].item).filter(|&item| is_function(item) && !self.is_builtin(item))
    }

    fn stored_field(&mut self, code: Code<'db>, place: ExprId) -> Option<ItemRef<'db>> {
        if let Found::Items(fields) = self.meaning(code, place) {
            return Some(fields[0].item);
        }
        let Expr::Member { base, name, .. } = code.bodies[place] else { return None };
        let record = self.infer(code, base).item()?;
        let mut fields = record.children().filter(|item| item.kind == Kind::Field).enumerate();
        fields.find(|&(position, _)| position_name(position) == name).map(|(_, field)| field)
    }
}

fn has_part<'db>(ty: &Ty<'db>, sought: ItemRef<'db>) -> bool {
    match ty {
        Ty::Callables(functions) => functions.iter().any(|function| function.item == sought),
        Ty::Static(_) => sought.kind == Kind::Constructor,
        // Its parts are inferred only on demand.
        Ty::Literal(..) => true,
        Ty::Function(signature) => has_part(&signature.result, sought),
        Ty::Instance(_, parts) | Ty::Tuple(parts) | Ty::AnyOf(parts) => {
            parts.iter().any(|part| has_part(part, sought))
        }
        Ty::Record(fields) => fields.iter().any(|(_, part)| has_part(part, sought)),
        _ => false,
    }
}
