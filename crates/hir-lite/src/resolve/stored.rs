//! Functions that are kept in fields and in tables, to be called later.

use super::calls::is_function;
use super::{Code, Found, Resolver};
use crate::facts::{Expr, ExprId, Site, SiteRole, first_entry, position_name};
use crate::{Def, Flags, ItemRef, Kind, Name};

impl<'db> Resolver<'db> {
    /// Each field of this name that the resolver's file stores a function in, with the function.
    pub(crate) fn stores(&mut self, name: Name) -> Vec<(Def, Def)> {
        let code = self.code(ItemRef::root(self.db, self.file));
        let sites = code.bodies.sites.iter();
        let sites =
            sites.filter(|&&site| code.bodies.site_name(site, code.root.tree) == Some(name));
        let store = |site: &Site| {
            let SiteRole::Store(value) = site.role else { return None };
            self.question(|this| {
                let function = this.named_function(code, value)?;
                Some((this.stored_field(code, site.expr)?.def(), function.def()))
            })
        };
        sites.filter_map(store).collect()
    }

    /// Whoever reads such a table is taken to call what is in it.
    pub(super) fn is_function_table(&mut self, item: ItemRef<'db>) -> bool {
        if !item.flags.contains(Flags::TABLE) {
            return false;
        }
        let code = self.code(item);
        let entry = first_entry(&code.bodies.exprs, code.bodies.value_of(item.id));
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
