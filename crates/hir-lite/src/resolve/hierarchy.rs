//! The resolver's answers about types and overriding, for the queries of `crate::hierarchy`.

use super::scopes::Scope;
use super::ty::{Head, Ty};
use super::{Candidate, Found, Query, Resolver};
use crate::facts::Want;
use crate::{Flags, ItemRef, Kind, Name};

impl<'db> Resolver<'db> {
    /// The type that a member belongs to, or that a part or an extension adds to.
    pub(crate) fn owner(&mut self, item: ItemRef<'db>) -> Option<ItemRef<'db>> {
        self.refuel();
        let holder =
            if item.receiver.is_some() || item.kind.is_type() { item } else { item.parent()? };
        if holder.receiver.is_none() && !holder.kind.is_type() {
            return None;
        }
        self.self_type(holder).item().filter(|&owner| !self.is_builtin(owner))
    }

    /// The direct supertypes of a type that are in the workspace.
    pub(crate) fn supertypes(&mut self, item: ItemRef<'db>) -> Vec<ItemRef<'db>> {
        self.refuel();
        let supertypes = self.declared_supertypes(Head::Item(item));
        self.in_workspace(&supertypes)
    }

    /// The supertypes that this very item lists.
    pub(crate) fn listed(&mut self, holder: ItemRef<'db>) -> Vec<ItemRef<'db>> {
        self.refuel();
        let supertypes = self.listed_supertypes(holder);
        self.in_workspace(&supertypes)
    }

    fn in_workspace(&self, types: &[Ty<'db>]) -> Vec<ItemRef<'db>> {
        let mut items = Vec::new();
        for item in types.iter().filter_map(Ty::item) {
            if !self.is_builtin(item) && !items.contains(&item) {
                items.push(item);
            }
        }
        items
    }

    /// What a type, its parts and its extensions define.
    pub(crate) fn declared_members(&mut self, item: ItemRef<'db>) -> Vec<ItemRef<'db>> {
        self.refuel();
        let holders =
            self.holders(&Ty::generic(item), None, |_| true).into_iter().map(|(holder, _)| holder);
        let members = holders.flat_map(|holder| {
            if holder.kind.is_callable() { vec![holder] } else { holder.children().collect() }
        });
        members.filter(|member| member.is_definition()).collect()
    }

    /// The member of a type, its own or inherited, that stands in the place of `method`.
    pub(crate) fn counterpart(
        &mut self,
        ty: ItemRef<'db>,
        method: ItemRef<'db>,
    ) -> Option<ItemRef<'db>> {
        self.refuel();
        let instance =
            if ty.kind == Kind::Extension { self.self_type(ty) } else { Ty::generic(ty) };
        let in_block = ty.named_children(method.name).filter(|_| ty.kind == Kind::Extension);
        let mut members: Vec<_> = in_block.collect();
        for ancestor in self.lineage(&instance) {
            members.extend(
                self.own_members(&ancestor, &instance, Some(method.name))
                    .iter()
                    .map(|member| member.item),
            );
            members.retain(|&member| self.corresponds(member, method));
            if !members.is_empty() {
                break;
            }
        }
        // Of overloads with equal arity, the one whose parameter types are spelled alike.
        let differing = |member: &ItemRef<'_>| {
            member
                .params
                .iter()
                .zip(&method.params)
                .filter(|(a, b)| a.ty.name() != b.ty.name())
                .count()
        };
        let best = members
            .into_iter()
            .min_by_key(|member| (differing(member), member.flags.contains(Flags::DECLARATION)));
        best.filter(|&member| !self.is_builtin(member))
    }

    fn corresponds(&mut self, a: ItemRef<'db>, b: ItemRef<'db>) -> bool {
        let is_overridable = |item: ItemRef<'_>| {
            matches!(item.kind, Kind::Method | Kind::Property | Kind::Field)
                && !item.flags.contains(Flags::SCOPED_EXTENSION)
        };
        let same_shape = a.params.len() == b.params.len()
            && (!self.spec.labels_required
                || a.params.iter().zip(&b.params).all(|(a, b)| a.label == b.label));
        let is_static = |item: ItemRef<'_>| {
            item.flags.contains(Flags::STATIC)
                && item.parent().is_some_and(|parent| parent.kind == Kind::Class)
        };
        // A field stands for both halves of a property.
        let same_half = a.kind != b.kind || (a.flags & Flags::SETTER) == (b.flags & Flags::SETTER);
        let must_match = self.spec.overloads || self.spec.structural_interfaces;
        is_overridable(a)
            && (same_shape || !must_match)
            && same_half
            && (!self.spec.statics_apart || is_static(a) == is_static(b))
            && (!self.spec.methods_apart_from_fields
                || (a.kind == Kind::Method) == (b.kind == Kind::Method))
            && (!self.spec.overloads || self.may_take_same_types(a, b))
            && (self.spec.virtual_methods
                || (self.is_for_interface(a, b) && self.is_for_interface(b, a)))
    }

    fn may_take_same_types(&mut self, a: ItemRef<'db>, b: ItemRef<'db>) -> bool {
        (0..a.params.len()).all(|index| {
            match (self.param_type(a, index).head(), self.param_type(b, index).head()) {
                (Some(a), Some(b)) => a.name() == b.name(),
                _ => true,
            }
        })
    }

    /// Where each interface is implemented in a block of its own, only that block's methods count.
    fn is_for_interface(&mut self, method: ItemRef<'db>, declared: ItemRef<'db>) -> bool {
        let (Some(block), Some(interface)) = (method.parent(), declared.parent()) else {
            return true;
        };
        block.kind != Kind::Extension
            || interface.kind != Kind::Interface
            || self.listed(block).contains(&interface)
    }

    /// The methods that a type must have to implement an interface.
    pub(crate) fn required_methods(&mut self, interface: ItemRef<'db>) -> Vec<ItemRef<'db>> {
        self.refuel();
        let lineage = self.lineage(&Ty::generic(interface));
        lineage
            .iter()
            .filter_map(Ty::item)
            .flat_map(ItemRef::children)
            .filter(|item| item.kind == Kind::Method)
            .collect()
    }

    /// Whether a type has all of these methods.
    pub(crate) fn has_methods(&mut self, ty: ItemRef<'db>, methods: &[ItemRef<'db>]) -> bool {
        self.refuel();
        let instance = Ty::generic(ty);
        methods.iter().all(|&method| {
            let found = self.inherited_members(
                &instance,
                &instance,
                Query::new(method.name, Want::Function, method),
            );
            found.iter().any(|own| self.may_have_same_signature(own.item, method))
                // A supertype from outside the workspace may have what the prelude asks for.
                || (found.is_empty() && self.is_builtin(method) && !ty.supertypes.is_empty())
        })
    }

    fn may_have_same_signature(&mut self, a: ItemRef<'db>, b: ItemRef<'db>) -> bool {
        let mut signature = |method: ItemRef<'db>| {
            let mut types: Vec<_> =
                (0..method.params.len()).map(|index| self.param_type(method, index)).collect();
            types.push(self.lower(&method.data().ty, Scope::Header(method)));
            types
        };
        let (ours, theirs) = (signature(a), signature(b));
        ours.len() == theirs.len()
            && a.ty.is_known() == b.ty.is_known()
            && !self.any_differs(&ours, &theirs)
    }

    /// Whether some pair of types is surely not one type. A foreign name may be an alias of any
    /// other from outside, and one name may have a definition for each platform.
    fn any_differs(&self, ours: &[Ty<'db>], theirs: &[Ty<'db>]) -> bool {
        ours.iter().zip(theirs).any(|pair| match pair {
            (Ty::Instance(a, ours), Ty::Instance(b, theirs)) if a.name() == b.name() => {
                self.any_differs(ours, theirs)
            }
            (Ty::Instance(Head::Foreign(_), _), Ty::Instance(other, _))
            | (Ty::Instance(other, _), Ty::Instance(Head::Foreign(_), _)) => {
                !self.is_outside_type(*other)
            }
            (Ty::Tuple(ours), Ty::Tuple(theirs)) => {
                ours.len() != theirs.len() || self.any_differs(ours, theirs)
            }
            (Ty::Instance(..) | Ty::Tuple(_), Ty::Instance(..) | Ty::Tuple(_)) => true,
            _ => false,
        })
    }

    /// The names that the resolver's file gives to `target` by renaming `name`.
    pub(crate) fn aliases(&mut self, name: Name, target: ItemRef<'db>) -> Vec<Name> {
        let root = ItemRef::root(self.db, self.file);
        let want = if target.kind.is_type() { Want::Type } else { Want::Function };
        let mut aliases = Vec::new();
        for (index, import) in root
            .tree
            .imports
            .iter()
            .enumerate()
            .filter(|(_, import)| import.renamed() == Some(name))
        {
            self.refuel();
            let found = self.import(root, index, Query::new(name, want, root.at(import.scope)));
            let value = self.type_of_found(&found);
            let is_target = |candidate: &Candidate<'db>| candidate.item == target;
            if stands_for(&value, target)
                || matches!(found, Found::Items(found) if found.iter().any(is_target))
            {
                aliases.extend(import.binding);
            }
        }
        for alias in root.file_items().filter(|item| item.aliased_name() == Some(name)) {
            self.refuel();
            if self.item_type(alias).item() == Some(target) {
                aliases.push(alias.name);
            }
        }
        let bodies = self.code(root).bodies;
        for alias in
            root.file_items().filter(|item| bodies.original_name(item.id, root.tree) == Some(name))
        {
            self.refuel();
            if stands_for(&self.item_type(alias), target) {
                aliases.push(alias.name);
            }
        }
        aliases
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
