//! Member lookup: own, inherited, from extensions, and through wrappers.

use super::scopes::Scope;
use super::ty::{Env, Head, Ty};
use super::{Candidate, Found, Module, Query, Resolver};
use crate::facts::{Expr, Want};
use crate::index::{self, Key};
use crate::{Flags, ItemRef, Kind, Name};

impl<'db> Resolver<'db> {
    pub(super) fn member(&mut self, ty: &Ty<'db>, query: Query<'db, '_>) -> Found<'db> {
        self.step(|this| match ty {
            Ty::Unknown => Found::Nothing,
            Ty::Module(module) => this.module_member(*module, query).or_else(|| {
                // The members of a default export count as the module's own.
                let exported =
                    this.default_export(*module, Query::new(query.name, Want::Value, query.from));
                let exported = this.type_of_found(&exported);
                match (module, exported) {
                    // Installed packages add to namespaces too.
                    (Module::Namespace { .. }, _) => Found::Outside,
                    (_, Ty::Module(_)) => Found::Nothing,
                    (_, exported) => this.member(&exported, query),
                }
            }),
            Ty::Static(instance) => this.static_member(instance, Query { on_type: true, ..query }),
            _ => this.instance_member(ty, ty, query).or_else(|| this.scoped_extension(ty, query)),
        })
    }

    fn static_member(&mut self, instance: &Ty<'db>, query: Query<'db, '_>) -> Found<'db> {
        let found = self.instance_member(instance, instance, query);
        match instance.head() {
            Some(Head::Foreign(_)) => found.or_else(|| self.outside(query)),
            // A namespace of the same name adds static members.
            Some(Head::Item(item)) => found.or_else(|| self.merged_module_member(item, query)),
            None => found,
        }
        .or_else(|| self.scoped_extension(&instance.clone().into_static(), query))
    }

    fn merged_module_member(&mut self, item: ItemRef<'db>, query: Query<'db, '_>) -> Found<'db> {
        let modules = item
            .file_items_named(item.name)
            .filter(|other| other.kind == Kind::Module && other.parent == item.parent);
        self.select(modules.flat_map(|module| module.named_children(query.name)).collect(), query)
    }

    /// `this` is the receiver as the caller has it, of which `ty` may be only a bound.
    fn instance_member(
        &mut self,
        ty: &Ty<'db>,
        this: &Ty<'db>,
        query: Query<'db, '_>,
    ) -> Found<'db> {
        match self.upper_bound(ty) {
            Ty::AnyOf(alternatives) => {
                let is_bound = !matches!(ty, Ty::AnyOf(_));
                let mut found = Found::Nothing;
                for alternative in alternatives.iter() {
                    found = found.or_else(|| match is_bound {
                        true => {
                            self.step(|resolver| resolver.instance_member(alternative, this, query))
                        }
                        false => self.member(alternative, query),
                    });
                }
                found
            }
            Ty::Record(members) => members
                .iter()
                .find(|(name, _)| *name == query.name)
                .map_or(Found::Nothing, |(_, ty)| Found::Value(ty.clone())),
            Ty::Literal(root, literal) => {
                let code = self.code(root);
                let Expr::Record(members) = &code.bodies[literal] else { return Found::Nothing };
                let Some(&(_, value)) = members.iter().rfind(|(name, _)| *name == query.name)
                else {
                    return Found::Nothing;
                };
                match self.meaning(code, value) {
                    Found::Items(named) if named[0].item.name == query.name => Found::Items(named),
                    _ => Found::Value(self.infer(code, value)),
                }
            }
            Ty::Callables(functions) => {
                let function = Ty::plain(Head::Item(functions[0].item));
                let attached = self.own_members(&function, this, Some(query.name));
                Found::of(self.rank(attached, query))
                    .or_else(|| self.merged_module_member(functions[0].item, query))
            }
            instance @ Ty::Instance(head, _) => {
                Found::of(self.usable_members(&instance, this, query))
                    .or_else(|| self.blanket_member(this, query))
                    .or_else(|| self.see_through(&instance, query))
                    .or_else(|| {
                        if self.is_outside_type(head) { Found::Outside } else { Found::Nothing }
                    })
            }
            function @ Ty::Function(_) if Some(query.name) == self.spec.invoke_method => {
                Found::Value(function)
            }
            Ty::Unknown => self.blanket_member(this, query),
            _ => Found::Nothing,
        }
    }

    /// The members of the nearest type that has the name; for an overloaded call, of all that do.
    pub(super) fn inherited_members(
        &mut self,
        instance: &Ty<'db>,
        this: &Ty<'db>,
        query: Query<'db, '_>,
    ) -> Vec<Candidate<'db>> {
        let own = self.own_members(instance, this, Some(query.name));
        let mut found = self.rank(own, query);
        // Through an interface, its requirement comes before the default that an extension gives.
        if let Some(interface) =
            instance.item().filter(|item| item.kind == Kind::Interface && self.spec.overloads)
        {
            found.sort_by_key(|candidate| {
                candidate.item.parent() != Some(interface)
                    || candidate.item.flags.contains(Flags::STATIC) != query.on_type
            });
        }
        let wants_all = self.spec.overloads && query.args.is_some();
        // A method of the type does not hide an inherited one of its instances, nor the reverse.
        let is_on_wrong_side = |found: &[Candidate<'db>]| {
            found.first().is_some_and(|Candidate { item, .. }| {
                item.kind == Kind::Method && item.flags.contains(Flags::STATIC) != query.on_type
            })
        };
        if !wants_all && is_on_wrong_side(&found) {
            for ancestor in self.lineage(instance).iter().skip(1) {
                let inherited = self.own_members(ancestor, this, Some(query.name));
                let inherited = self.rank(inherited, query);
                if !inherited.is_empty() && !is_on_wrong_side(&inherited) {
                    return inherited;
                }
            }
        }
        if !found.is_empty() && !wants_all && !found[0].item.kind.is_value() {
            return found;
        }
        for ancestor in self.lineage(instance).iter().skip(1) {
            // A field that is only assigned here may have its type declared further up.
            if found.first().is_some_and(|first| {
                !wants_all && (!first.item.kind.is_value() || first.item.ty.is_known())
            }) {
                break;
            }
            let inherited = self.own_members(ancestor, this, Some(query.name));
            found.extend(self.rank(inherited, query));
        }
        found
    }

    /// The members of this name, or with `None` the constructors, that a type does not inherit.
    pub(super) fn own_members(
        &mut self,
        instance: &Ty<'db>,
        this: &Ty<'db>,
        name: Option<Name>,
    ) -> Vec<Candidate<'db>> {
        let mut members = Vec::new();
        for (holder, env) in self.holders(instance, name, |holder| !held(holder, name).is_empty()) {
            let env = Env { this: this.clone(), ..env };
            members.extend(
                held(holder, name).into_iter().map(|item| Candidate { item, env: env.clone() }),
            );
        }
        members
    }

    /// [`Resolver::inherited_members`], without what an interface that is not in scope adds.
    fn usable_members(
        &mut self,
        instance: &Ty<'db>,
        this: &Ty<'db>,
        query: Query<'db, '_>,
    ) -> Vec<Candidate<'db>> {
        let mut members = self.inherited_members(instance, this, query);
        // The method of a workspace's type has no unseen rival that the call could mean instead.
        if instance.head().is_some_and(|head| self.is_outside_type(head)) {
            members.retain(|member| self.is_interface_in_scope(member.item, query));
        }
        members
    }

    /// Whether the interface that declares a method, or that its block implements, is named there.
    fn is_interface_in_scope(&mut self, method: ItemRef<'db>, query: Query<'db, '_>) -> bool {
        let needs_import = self.spec.interfaces_need_import && method.kind == Kind::Method;
        let Some(holder) = method.parent().filter(|_| needs_import) else { return true };
        let interface = match holder.kind {
            Kind::Interface => Some(holder),
            _ => self.listed_supertypes(holder).first().and_then(Ty::item),
        };
        let Some(interface) = interface.filter(|&interface| !self.is_builtin(interface)) else {
            return true;
        };
        let named = Query::new(interface.name, Want::Type, query.from);
        query.from.tree.imports.iter().any(|import| import.renamed() == Some(interface.name))
            || query
                .from
                .ancestors()
                .any(|item| item.supertypes.iter().any(|ty| ty.name() == Some(interface.name)))
            || matches!(self.lookup(Scope::Inside(query.from), named), Found::Items(found) if found[0].item == interface)
    }

    /// From an extension of every type that meets some bounds, or from what that one implements.
    fn blanket_member(&mut self, this: &Ty<'db>, query: Query<'db, '_>) -> Found<'db> {
        if query.want == Want::Type
            || query.extending.is_some()
            || (query.args.is_none() && !query.on_type)
        {
            return Found::Nothing;
        }
        for extension in self.extensions(Key::ANY_TYPE, |_| true) {
            let mut env = Env { this: this.clone(), ..Env::default() };
            let mut members: Vec<_> =
                extension.named_children(query.name).map(Candidate::plain).collect();
            for interface in self.listed_supertypes(extension) {
                members.extend(self.own_members(&interface, this, Some(query.name)));
            }
            members.retain(|member| self.is_interface_in_scope(member.item, query));
            if !members.is_empty() && self.extends(extension, this, &mut env) {
                members
                    .iter_mut()
                    .filter(|member| member.env.is_empty())
                    .for_each(|member| member.env = env.clone());
                return Found::of(self.rank(members, query));
            }
        }
        Found::Nothing
    }

    fn see_through(&mut self, wrapper: &Ty<'db>, query: Query<'db, '_>) -> Found<'db> {
        let Some(target) = self.spec.see_through.filter(|_| !query.on_type) else {
            return Found::Nothing;
        };
        let target = Found::of(self.inherited_members(
            wrapper,
            wrapper,
            Query::new(target, Want::Type, query.from),
        ));
        let inner = self.type_or_value(&target);
        if inner.head().is_some() && inner.head() == wrapper.head() && inner.args().is_empty() {
            return Found::Nothing;
        }
        self.member(&inner, query)
    }

    fn scoped_extension(&mut self, receiver: &Ty<'db>, query: Query<'db, '_>) -> Found<'db> {
        let is_extension = |item: ItemRef<'_>| item.flags.contains(Flags::SCOPED_EXTENSION);
        let exists =
            || {
                index::count_files(self.db, Key::ScopedExtension(query.name)) > 0
                    || self.prelude().is_some_and(|prelude| {
                        prelude.file_items_named(query.name).any(is_extension)
                    })
                    || query.from.tree.imports.iter().any(|import| {
                        import.binding == Some(query.name) && import.renamed().is_some()
                    })
            };
        if query.extending.is_some()
            || query.want == Want::Type
            || !self.spec.overloads
            || !exists()
        {
            return Found::Nothing;
        }
        self.extension_in_scope(receiver, query).or_else(|| self.foreign_extension(receiver, query))
    }

    fn extension_in_scope(&mut self, receiver: &Ty<'db>, query: Query<'db, '_>) -> Found<'db> {
        let query = Query { extending: Some(receiver), on_type: false, ..query };
        match self.lookup(Scope::Inside(query.from), query) {
            found @ Found::Items(_) => found,
            _ => Found::Nothing,
        }
    }

    /// What a foreign type extends cannot be seen, so an extension of another foreign type will do,
    /// if it is the only one in scope.
    fn foreign_extension(&mut self, receiver: &Ty<'db>, query: Query<'db, '_>) -> Found<'db> {
        let foreign = |ty: &Ty<'db>| ty.head().filter(|head| matches!(head, Head::Foreign(_)));
        if !self.lineage(receiver).iter().any(|ty| foreign(ty).is_some()) {
            return Found::Nothing;
        }
        let db = self.db;
        let mut extended = Vec::new();
        for file in index::files_with(db, Key::ScopedExtension(query.name)) {
            for item in ItemRef::root(db, file)
                .file_items_named(query.name)
                .filter(|item| item.receiver.is_some())
            {
                let head = foreign(&self.self_type(item));
                extended.extend(head.filter(|head| !extended.contains(head)));
            }
        }
        let found =
            extended.into_iter().map(|head| self.extension_in_scope(&Ty::plain(head), query));
        let mut found = found.filter(Found::is_hit);
        found.next().filter(|_| found.next().is_none()).unwrap_or_default()
    }
}

/// The members that a type, an extension or an attached method stands for.
fn held(holder: ItemRef<'_>, name: Option<Name>) -> Vec<ItemRef<'_>> {
    let is_wanted =
        |item: &ItemRef<'_>| name.map_or(item.kind == Kind::Constructor, |name| item.name == name);
    match name {
        _ if holder.kind != Kind::Extension && holder.receiver.is_some() => {
            [holder].into_iter().filter(is_wanted).collect()
        }
        // What is nested in a function is no member of it.
        _ if holder.kind.is_callable() => {
            holder.children().filter(|item| is_wanted(item) && item.kind == Kind::Field).collect()
        }
        Some(name) => holder.named_children(name).collect(),
        None => holder.children().filter(is_wanted).collect(),
    }
}
