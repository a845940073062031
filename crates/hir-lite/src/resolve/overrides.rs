//! Which type a member belongs to, and which members override it, for the hierarchy's queries.

use super::scopes::Scope;
use super::ty::{Head, Ty};
use super::{Lookup, Resolver};
use crate::facts::Want;
use crate::spec::{Conformance, MemberNames};
use crate::{Flags, ItemRef, Kind};

impl<'db> Resolver<'db> {
    /// The type that a member belongs to, or that a part or an extension adds to.
    pub(crate) fn owner(&mut self, item: ItemRef<'db>) -> Option<ItemRef<'db>> {
        let holder =
            if item.receiver.is_some() || item.kind.is_type() { item } else { item.parent()? };
        if holder.receiver.is_none() && !holder.kind.is_type() {
            return None;
        }
        self.question(|this| this.self_type(holder)).item().filter(|&owner| !self.is_builtin(owner))
    }

    /// The direct supertypes of a type that are in the workspace.
    pub(crate) fn supertypes(&mut self, item: ItemRef<'db>) -> Vec<ItemRef<'db>> {
        let supertypes = self.question(|this| this.declared_supertypes(Head::Item(item)));
        self.in_workspace(&supertypes)
    }

    /// The supertypes that this very item lists.
    pub(crate) fn listed(&mut self, holder: ItemRef<'db>) -> Vec<ItemRef<'db>> {
        let supertypes = self.question(|this| this.listed_supertypes(holder));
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
        let holders = self.question(|this| this.holders(&Ty::generic(item), None, |_| true));
        let members = holders.into_iter().flat_map(|(holder, _)| {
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
        let members = self.question(|this| this.corresponding_members(ty, method));
        // Of overloads with equal arity, the one whose parameter types are spelled alike.
        let differing = |member: &ItemRef<'_>| {
            let pairs = member.params.iter().zip(&method.params);
            pairs.filter(|(a, b)| a.ty.name() != b.ty.name()).count()
        };
        let best = members
            .into_iter()
            .min_by_key(|member| (differing(member), member.flags.contains(Flags::DECLARATION)));
        best.filter(|&member| !self.is_builtin(member))
    }

    /// Those of the nearest type that has any.
    fn corresponding_members(
        &mut self,
        ty: ItemRef<'db>,
        method: ItemRef<'db>,
    ) -> Vec<ItemRef<'db>> {
        let (instance, mut members) = match ty.kind {
            Kind::Extension => (self.self_type(ty), ty.named_children(method.name).collect()),
            _ => (Ty::generic(ty), Vec::new()),
        };
        for ancestor in self.lineage(&instance) {
            let own = self.own_members(&ancestor, &instance, Some(method.name));
            members.extend(own.iter().map(|member| member.item));
            members.retain(|&member| self.corresponds(member, method));
            if !members.is_empty() {
                break;
            }
        }
        members
    }

    fn corresponds(&mut self, a: ItemRef<'db>, b: ItemRef<'db>) -> bool {
        let is_overridable = |item: ItemRef<'_>| {
            matches!(item.kind, Kind::Method | Kind::Property | Kind::Field)
                && !item.flags.contains(Flags::SCOPED_EXTENSION)
        };
        let same_shape = a.params.len() == b.params.len()
            && (!self.spec.requires_labels()
                || a.params.iter().zip(&b.params).all(|(a, b)| a.label == b.label));
        let is_static = |item: ItemRef<'_>| {
            item.flags.contains(Flags::STATIC)
                && item.parent().is_some_and(|parent| parent.kind == Kind::Class)
        };
        // A field stands for both halves of a property.
        let same_half = a.kind != b.kind || (a.flags & Flags::SETTER) == (b.flags & Flags::SETTER);
        let must_match = self.spec.overloads() || self.spec.conformance == Conformance::ByMethods;
        is_overridable(a)
            && (same_shape || !must_match)
            && same_half
            && (self.spec.member_names != MemberNames::StaticsApart || is_static(a) == is_static(b))
            && (!self.spec.keeps_methods_apart()
                || (a.kind == Kind::Method) == (b.kind == Kind::Method))
            && (!self.spec.overloads() || self.may_take_same_types(a, b))
            && (self.spec.has_virtual_methods()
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
            || self.lists(block, interface)
    }

    fn lists(&mut self, holder: ItemRef<'db>, supertype: ItemRef<'db>) -> bool {
        let listed = self.listed_supertypes(holder);
        self.in_workspace(&listed).contains(&supertype)
    }

    /// The methods that a type must have to implement an interface.
    pub(crate) fn required_methods(&mut self, interface: ItemRef<'db>) -> Vec<ItemRef<'db>> {
        let lineage = self.question(|this| this.lineage(&Ty::generic(interface)));
        lineage
            .iter()
            .filter_map(Ty::item)
            .flat_map(ItemRef::children)
            .filter(|item| item.kind == Kind::Method)
            .collect()
    }

    /// Whether a type has all of these methods.
    pub(crate) fn has_methods(&mut self, ty: ItemRef<'db>, methods: &[ItemRef<'db>]) -> bool {
        methods.iter().all(|&method| self.question(|this| this.has_method(ty, method)))
    }

    fn has_method(&mut self, ty: ItemRef<'db>, method: ItemRef<'db>) -> bool {
        let instance = Ty::generic(ty);
        let lookup = Lookup::new(method.name, Want::Function, method);
        let found = self.inherited_members(&instance, &instance, lookup);
        if found.is_empty() {
            // A supertype from outside the workspace may have what the prelude asks for.
            return self.is_builtin(method) && !ty.supertypes.is_empty();
        }
        found.iter().any(|own| self.may_have_same_signature(own.item, method))
    }

    fn may_have_same_signature(&mut self, a: ItemRef<'db>, b: ItemRef<'db>) -> bool {
        let mut signature = |method: ItemRef<'db>| {
            let mut types: Vec<_> =
                (0..method.params.len()).map(|index| self.param_type(method, index)).collect();
            types.push(self.written_type(&method.data().ty, Scope::Header(method)));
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
}
