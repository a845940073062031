//! Lexical lookup, and the rules for which of the items that share a name is meant.

use super::ty::{GenericParam, Ty};
use super::{Candidate, Found, Module, Query, Resolver};
use crate::facts::{Reach, Want};
use crate::{Flags, ItemRef, Kind};

/// Where a lookup starts.
#[derive(Clone, Copy)]
pub(super) enum Scope<'db> {
    Inside(ItemRef<'db>),
    /// In an item's supertypes or receiver, which see its generic parameters but not its members.
    Header(ItemRef<'db>),
}

impl<'db> Scope<'db> {
    pub(super) fn item(self) -> ItemRef<'db> {
        let (Scope::Inside(item) | Scope::Header(item)) = self;
        item
    }
}

impl<'db> Resolver<'db> {
    pub(super) fn lookup(&mut self, scope: Scope<'db>, query: Query<'db, '_>) -> Found<'db> {
        let start = scope.item();
        let hides_outer_types = query.want == Want::Function && !self.spec.sees_outer_methods;
        let own_type = start.ancestors().find(|item| item.kind.is_type());
        for item in start.ancestors() {
            let is_type = item.kind.is_type() || item.kind == Kind::Extension;
            if hides_outer_types && is_type && Some(item) != own_type {
                continue;
            }
            if let Some(index) = item.generics.iter().position(|generic| generic.name == query.name)
            {
                return Found::Value(Ty::Param(GenericParam { owner: item, index }).into_static());
            }
            // The signature of a method that is defined outside its type sees that type's members.
            let is_attached =
                item.kind.is_callable() && item.receiver.is_some() && self.spec.implicit_this;
            if item == start && matches!(scope, Scope::Header(_)) && !is_attached {
                continue;
            }
            let found = self.declared_in(item, item == start, query);
            if found.is_hit() {
                return found;
            }
        }
        self.global(start, query)
    }

    fn declared_in(
        &mut self,
        scope: ItemRef<'db>,
        innermost: bool,
        query: Query<'db, '_>,
    ) -> Found<'db> {
        let is_type = scope.kind.is_type() || scope.kind == Kind::Extension;
        let found = if !is_type || (innermost && !self.spec.implicit_this) {
            self.scope_member(scope, Reach::Inside, query)
        } else {
            Found::Nothing
        };
        // A static function has its receiver as a parameter, not as `this`.
        let has_this = scope.receiver.is_some() && !scope.flags.contains(Flags::STATIC);
        if !self.spec.implicit_this || !(is_type || has_this) {
            return found;
        }
        found.or_else(|| {
            let this = self.self_type(scope);
            match self.member(&this, query) {
                // A field may have the name of its type.
                Found::Items(members)
                    if query.want == Want::Type
                        && matches!(members[0].item.kind, Kind::Field | Kind::Method) =>
                {
                    Found::Nothing
                }
                found => found,
            }
        })
    }

    fn global(&mut self, scope: ItemRef<'db>, query: Query<'db, '_>) -> Found<'db> {
        if self.is_builtin(scope) {
            return Found::Nothing;
        }
        if let Some(module) = self.language_of(scope.file).global_module(self.db, scope, query.name)
        {
            let found = self.wanted_module(module, query);
            if found.is_hit() {
                return found;
            }
        }
        let global = self.spec.global_namespace();
        let found = match self.spec.sees_global_namespace {
            true => self.module_member(Module::Namespace { name: global, beside: None }, query),
            false => Found::Nothing,
        };
        let ambient = self.language_of(scope.file).ambient_modules(self.db, scope.file).into_iter();
        let found = ambient
            .fold(found, |found, module| found.or_else(|| self.module_member(module, query)));
        found.or_else(|| self.builtin(query)).or_else(|| self.subnamespace(global, query))
    }

    pub(super) fn builtin(&mut self, query: Query<'db, '_>) -> Found<'db> {
        let Some(prelude) = self.prelude() else { return Found::Nothing };
        let items = prelude.named_children(query.name).collect();
        self.select(items, query)
    }

    /// What a name from outside the workspace is known to be.
    pub(super) fn outside(&mut self, query: Query<'db, '_>) -> Found<'db> {
        self.builtin(query).or_else(|| match query.extending {
            Some(_) => Found::Nothing,
            None => Found::Value(Ty::outside(query.name)),
        })
    }

    /// Keeps the items of a scope that the query can mean. Members of types are not among them.
    pub(super) fn select(
        &mut self,
        mut items: Vec<ItemRef<'db>>,
        query: Query<'db, '_>,
    ) -> Found<'db> {
        items.retain(|item| {
            let in_literal = item.kind == Kind::Method
                && item.parent().is_some_and(|parent| parent.kind.is_value());
            !in_literal && (item.receiver.is_none() || item.flags.contains(Flags::SCOPED_EXTENSION))
        });
        let candidates = items.into_iter().map(Candidate::plain).collect();
        Found::of(self.rank(candidates, query))
    }

    /// Keeps the candidates that the query can mean, the likeliest first.
    pub(super) fn rank(
        &mut self,
        mut candidates: Vec<Candidate<'db>>,
        query: Query<'db, '_>,
    ) -> Vec<Candidate<'db>> {
        candidates.retain_mut(|candidate| {
            self.can_mean(candidate.item, query) && self.applies(candidate, query)
        });
        let is_second_choice = |item: ItemRef<'_>| match query.want {
            Want::Type => !item.kind.is_type(),
            _ => matches!(item.kind, Kind::Interface | Kind::TypeAlias | Kind::Module),
        };
        if candidates.iter().any(|candidate| !is_second_choice(candidate.item)) {
            candidates.retain(|candidate| !is_second_choice(candidate.item));
        }
        candidates.sort_by_key(|Candidate { item, .. }| {
            let wrong_side = item.flags.contains(Flags::STATIC) != query.on_type;
            let for_tests =
                item.flags.contains(Flags::TEST) && !query.from.flags.contains(Flags::TEST);
            let is_read = item.kind.is_value() || item.kind == Kind::Property;
            // Of a value and a function that share a name, a call means the function.
            let wrong_use = self.spec.overloads && query.args.is_some() == is_read;
            let has_no_value = matches!(item.kind, Kind::Interface | Kind::TypeAlias);
            (
                has_no_value && query.want == Want::Value,
                wrong_side,
                wrong_use,
                item.flags.contains(Flags::DECLARATION),
                for_tests,
                item.flags.contains(Flags::FALLBACK),
            )
        });
        candidates
    }

    fn can_mean(&self, item: ItemRef<'db>, query: Query<'db, '_>) -> bool {
        if !item.is_definition()
            || (item.flags.contains(Flags::FILE_PRIVATE) && item.file != query.from.file)
        {
            return false;
        }
        let apart = self.spec.methods_apart_from_fields;
        let kind_fits = match (query.want, item.kind) {
            (Want::Macro, kind) => kind == Kind::Macro,
            (Want::Type, Kind::Constructor) => false,
            (Want::Type, kind) => kind.is_type() || kind == Kind::Module || !apart,
            (_, Kind::Macro | Kind::Module) => !apart,
            (Want::Function, Kind::Field | Kind::Property) => !apart,
            (Want::Value, Kind::Field | Kind::Property) => !apart || query.args.is_none(),
            (Want::Value, Kind::Method | Kind::Constructor) => {
                !apart || query.args.is_some() || query.on_type
            }
            _ => true,
        };
        let takes_args = matches!(item.kind, Kind::Function | Kind::Method | Kind::Constructor);
        let args = query.args.filter(|_| takes_args && self.spec.overloads);
        kind_fits
            && args.is_none_or(|args| self.fits(item, args, self.passes_receiver(item, query)))
    }

    /// A scoped extension needs a receiver that it applies to, which also binds its generics.
    fn applies(&mut self, candidate: &mut Candidate<'db>, query: Query<'db, '_>) -> bool {
        let is_extension = candidate.item.flags.contains(Flags::SCOPED_EXTENSION);
        let Some(receiver) = query.extending else {
            return !is_extension
                || candidate.item.flags.contains(Flags::STATIC)
                || query.want == Want::Function;
        };
        candidate.env.this = receiver.clone();
        is_extension && self.extends(candidate.item, receiver, &mut candidate.env)
    }

    /// Whether a call gives the receiver as its first argument: `Type.method(value)`.
    pub(super) fn passes_receiver(&self, item: ItemRef<'db>, query: Query<'db, '_>) -> bool {
        if item.flags.contains(Flags::SCOPED_EXTENSION) {
            return query.extending.is_none();
        }
        query.on_type
            && item.kind == Kind::Method
            && !item.flags.contains(Flags::STATIC)
            && !self.spec.implicit_this
    }
}
