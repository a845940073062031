//! Member lookup: own, inherited, from extensions, and through wrappers.

use super::scopes::Scope;
use super::ty::{Env, Head, Ty};
use super::{Candidate, Found, Lookup, Module, Resolver};
use crate::facts::{Expr, Want};
use crate::index::Key;
use crate::spec::AddedMethods;
use crate::{Def, Flags, ItemRef, Kind, Name};

impl<'db> Resolver<'db> {
    pub(super) fn member(&mut self, ty: &Ty<'db>, lookup: Lookup<'db, '_>) -> Found<'db> {
        self.step(|this| match ty {
            Ty::Unknown => this.foreign_extension_of_unknown(lookup),
            Ty::Module(module) => this.module_member(*module, lookup).or_else(|| {
                // The members of a default export count as the module's own.
                let exported = this
                    .default_export(*module, Lookup::new(lookup.name, Want::Value, lookup.from));
                let exported = this.type_of_found(&exported);
                match (module, exported) {
                    // Installed packages add to namespaces too.
                    (Module::Namespace { .. }, _) => Found::Outside,
                    // `export = Library`, where that is a namespace.
                    (_, Ty::Module(inner @ Module::Item(def))) if def != Def::root(def.file) => {
                        this.module_member(inner, lookup)
                    }
                    (_, Ty::Module(_)) => Found::Nothing,
                    (_, exported) => this.member(&exported, lookup),
                }
            }),
            Ty::Static(instance) => {
                this.static_member(instance, Lookup { on_type: true, ..lookup })
            }
            _ => this.instance_member(ty, ty, lookup).or_else(|| this.scoped_extension(ty, lookup)),
        })
    }

    fn static_member(&mut self, instance: &Ty<'db>, lookup: Lookup<'db, '_>) -> Found<'db> {
        let found = self.companion_member(instance, lookup);
        let found = found.or_else(|| self.instance_member(instance, instance, lookup));
        match instance.head() {
            Some(Head::Foreign(_)) => found.or_else(|| self.outside(lookup)),
            // A namespace of the same name adds static members.
            Some(Head::Item(item)) => found.or_else(|| self.merged_module_member(item, lookup)),
            None => found,
        }
        .or_else(|| self.scoped_extension(&instance.clone().into_static(), lookup))
    }

    /// The object that is written beside a type, under the same name.
    pub(super) fn companion(&self, ty: ItemRef<'db>) -> Option<ItemRef<'db>> {
        if !self.spec.overloads() || !ty.kind.is_type() || ty.kind == Kind::Object {
            return None;
        }
        ty.file_items_named(ty.name).find(|it| it.kind == Kind::Object && it.parent == ty.parent)
    }

    pub(super) fn companion_member(
        &mut self,
        instance: &Ty<'db>,
        lookup: Lookup<'db, '_>,
    ) -> Found<'db> {
        match instance.item().and_then(|ty| self.companion(ty)) {
            Some(object) => {
                self.member(&Ty::plain(Head::Item(object)), Lookup { on_type: false, ..lookup })
            }
            None => Found::Nothing,
        }
    }

    fn merged_module_member(&mut self, item: ItemRef<'db>, lookup: Lookup<'db, '_>) -> Found<'db> {
        let modules = item
            .file_items_named(item.name)
            .filter(|other| other.kind == Kind::Module && other.parent == item.parent);
        self.select(modules.flat_map(|module| module.named_children(lookup.name)).collect(), lookup)
    }

    /// `this` is the receiver as the caller has it, of which `ty` may be only a bound.
    fn instance_member(
        &mut self,
        ty: &Ty<'db>,
        this: &Ty<'db>,
        lookup: Lookup<'db, '_>,
    ) -> Found<'db> {
        match self.upper_bound(ty) {
            Ty::AnyOf(alternatives) => {
                let mut search = |alternative| match ty {
                    Ty::AnyOf(_) => self.member(alternative, lookup),
                    // These are the bounds of one receiver.
                    _ => self.step(|resolver| resolver.instance_member(alternative, this, lookup)),
                };
                alternatives
                    .iter()
                    .fold(Found::Nothing, |found, next| found.or_else(|| search(next)))
            }
            Ty::Record(members) => members
                .iter()
                .find(|(name, _)| *name == lookup.name)
                .map_or(Found::Nothing, |(_, ty)| Found::Value(ty.clone())),
            Ty::Literal(root, literal) => {
                let code = self.code(root);
                let Expr::Record(members) = &code.bodies[literal] else { return Found::Nothing };
                let Some(&(_, value)) = members.iter().rfind(|(name, _)| *name == lookup.name)
                else {
                    return Found::Nothing;
                };
                match self.meaning(code, value) {
                    Found::Items(named) if named[0].item.name == lookup.name => Found::Items(named),
                    _ => Found::Value(self.infer(code, value)),
                }
            }
            Ty::Callables(functions) => {
                let function = Ty::plain(Head::Item(functions[0].item));
                let attached = self.own_members(&function, this, Some(lookup.name));
                Found::of(self.rank(attached, lookup))
                    .or_else(|| self.merged_module_member(functions[0].item, lookup))
            }
            instance @ Ty::Instance(head, _) => {
                Found::of(self.usable_members(&instance, this, lookup))
                    .or_else(|| self.blanket_member(this, lookup))
                    .or_else(|| self.see_through(&instance, lookup))
                    .or_else(|| self.added_to_foreign_type(&instance, lookup))
                    .or_else(|| {
                        if self.is_outside_type(head) { Found::Outside } else { Found::Nothing }
                    })
            }
            function @ Ty::Function(_) if Some(lookup.name) == self.spec.special.invoke_method => {
                Found::Value(function)
            }
            Ty::Unknown => self.blanket_member(this, lookup),
            _ => Found::Nothing,
        }
    }

    /// The members of the nearest type that has the name; for an overloaded call, of all that do.
    pub(super) fn inherited_members(
        &mut self,
        instance: &Ty<'db>,
        this: &Ty<'db>,
        lookup: Lookup<'db, '_>,
    ) -> Vec<Candidate<'db>> {
        let own = self.offered_members(instance, this, lookup);
        let mut found = self.rank(own, lookup);
        // Through an interface, its requirement comes before the default that an extension gives.
        if let Some(interface) =
            instance.item().filter(|item| item.kind == Kind::Interface && self.spec.overloads())
        {
            found.sort_by_key(|candidate| {
                candidate.item.parent() != Some(interface)
                    || candidate.item.flags.contains(Flags::STATIC) != lookup.on_type
            });
        }
        let wants_all = self.spec.overloads() && lookup.args.is_some();
        // A method of the type does not hide an inherited one of its instances, nor the reverse.
        let is_on_wrong_side = |found: &[Candidate<'db>]| {
            found.first().is_some_and(|Candidate { item, .. }| {
                item.kind == Kind::Method && item.flags.contains(Flags::STATIC) != lookup.on_type
            })
        };
        if !wants_all && is_on_wrong_side(&found) {
            for ancestor in self.lineage(instance).iter().skip(1) {
                let inherited = self.offered_members(ancestor, this, lookup);
                let inherited = self.rank(inherited, lookup);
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
            let inherited = self.offered_members(ancestor, this, lookup);
            found.extend(self.rank(inherited, lookup));
        }
        found
    }

    fn offered_members(
        &mut self,
        instance: &Ty<'db>,
        this: &Ty<'db>,
        lookup: Lookup<'db, '_>,
    ) -> Vec<Candidate<'db>> {
        let picked = self.picked_from_crowd(instance, this, lookup);
        picked.unwrap_or_else(|| self.own_members(instance, this, Some(lookup.name)))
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
        lookup: Lookup<'db, '_>,
    ) -> Vec<Candidate<'db>> {
        let mut members = self.inherited_members(instance, this, lookup);
        // The method of a workspace's type has no unseen rival that the call could mean instead.
        if instance.head().is_some_and(|head| self.is_outside_type(head)) {
            members.retain(|member| self.is_interface_in_scope(member.item, lookup));
        }
        members
    }

    /// Whether the interface that declares a method, or that its block implements, is named there.
    fn is_interface_in_scope(&mut self, method: ItemRef<'db>, lookup: Lookup<'db, '_>) -> bool {
        if self.spec.added_methods != AddedMethods::WithTheirInterface
            || method.kind != Kind::Method
        {
            return true;
        }
        let Some(holder) = method.parent() else { return true };
        let interface = match holder.kind {
            Kind::Interface => Some(holder),
            _ => self.listed_supertypes(holder).first().and_then(Ty::item),
        };
        let Some(interface) = interface.filter(|&interface| !self.is_builtin(interface)) else {
            return true;
        };
        let (name, from) = (interface.name, lookup.from);
        let is_renamed = from.tree.imports.iter().any(|import| import.renamed() == Some(name));
        let implements_it =
            |item: ItemRef<'_>| item.supertypes.iter().any(|ty| ty.name() == Some(name));
        if is_renamed || from.ancestors().any(implements_it) {
            return true;
        }
        let found = self.find_in_scope(Scope::Inside(from), Lookup::new(name, Want::Type, from));
        matches!(found, Found::Items(found) if found[0].item == interface)
    }

    /// From an extension of every type that meets some bounds, or from what that one implements.
    fn blanket_member(&mut self, this: &Ty<'db>, lookup: Lookup<'db, '_>) -> Found<'db> {
        if lookup.want == Want::Type
            || lookup.extending.is_some()
            || (lookup.args.is_none() && !lookup.on_type)
        {
            return Found::Nothing;
        }
        for extension in self.extensions(Key::ANY_TYPE, |_| true) {
            let mut env = Env { this: this.clone(), ..Env::default() };
            let mut members: Vec<_> =
                extension.named_children(lookup.name).map(Candidate::plain).collect();
            for interface in self.listed_supertypes(extension) {
                members.extend(self.own_members(&interface, this, Some(lookup.name)));
            }
            members.retain(|member| self.is_interface_in_scope(member.item, lookup));
            if !members.is_empty() && self.extends(extension, this, &mut env) {
                members
                    .iter_mut()
                    .filter(|member| member.env.is_empty())
                    .for_each(|member| member.env = env.clone());
                return Found::of(self.rank(members, lookup));
            }
        }
        Found::Nothing
    }

    fn see_through(&mut self, wrapper: &Ty<'db>, lookup: Lookup<'db, '_>) -> Found<'db> {
        let Some(target) = self.spec.special.see_through else { return Found::Nothing };
        if lookup.on_type {
            return Found::Nothing;
        }
        let target = Found::of(self.inherited_members(
            wrapper,
            wrapper,
            Lookup::new(target, Want::Type, lookup.from),
        ));
        let inner = self.type_or_value(&target);
        if inner.head().is_some() && inner.head() == wrapper.head() && inner.args().is_empty() {
            return Found::Nothing;
        }
        self.member(&inner, lookup)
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
