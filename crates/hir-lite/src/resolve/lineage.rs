//! Supertypes, and the places that give a type members: its parts and its extensions.

use std::rc::Rc;

use base_db::{Db, File};
use rustc_hash::{FxHashMap, FxHashSet};

use super::scopes::Scope;
use super::ty::{Env, Head, Ty};
use super::{Lookup, Resolver};
use crate::extract::extended_name;
use crate::facts::{ItemId, Reach, TypeRef, Want};
use crate::index::{self, Key};
use crate::spec::Inheritance;
use crate::{Def, ItemRef, Kind, Name, paths};

/// A file with more keeps its extensions by name, since a scan for each of its types would be quadratic.
const MAX_ITEMS_SCANNED: usize = 1_000;

/// Several times what the largest real type has. A member of a further one is not found.
const MAX_ANCESTORS: usize = 256;

/// The extensions and attached methods whose receiver is spelled `name`, whichever type that is.
#[base_db::query(capacity = 1024)]
fn extensions_named(db: &dyn Db, name: Name, _: ()) -> Vec<Def> {
    let of_file = |file| match ItemRef::root(db, file) {
        root if root.tree.ids().nth(MAX_ITEMS_SCANNED).is_some() => {
            extensions_by_name(db, file).get(&name).cloned().unwrap_or_default()
        }
        root => root
            .file_items()
            .filter(|item| extended_name(item) == Some(name))
            .map(ItemRef::def)
            .collect(),
    };
    index::files_with(db, Key::Extends(name)).into_iter().flat_map(of_file).collect()
}

#[base_db::query(capacity = 16)]
fn extensions_by_name(db: &dyn Db, file: File) -> FxHashMap<Name, Vec<Def>> {
    let mut by_name = FxHashMap::<_, Vec<_>>::default();
    for item in ItemRef::root(db, file).file_items() {
        if let Some(name) = extended_name(&item) {
            by_name.entry(name).or_default().push(item.def());
        }
    }
    by_name
}

pub(super) type BuiltinExtensions = FxHashMap<Name, Vec<ItemId>>;

/// Every lookup of a member asks for these.
#[base_db::query]
pub(super) fn builtin_extensions(db: &dyn Db, prelude: File) -> BuiltinExtensions {
    let mut by_name = BuiltinExtensions::default();
    for item in ItemRef::root(db, prelude).children() {
        if let Some(name) = extended_name(&item) {
            by_name.entry(name).or_default().push(item.id);
        }
    }
    by_name
}

impl<'db> Resolver<'db> {
    /// An instance, then its supertypes with their arguments, in the order that members are found.
    pub(super) fn lineage(&mut self, instance: &Ty<'db>) -> Vec<Ty<'db>> {
        let Some(head) = instance.head() else { return Vec::new() };
        let ancestors =
            self.cached(|this| &mut this.lineages, head, |this| this.inherited_types(head));
        let env = self.env_of(instance);
        let ancestors = ancestors.iter().map(|ancestor| self.substitute(ancestor, &env));
        std::iter::once(instance.clone()).chain(ancestors).collect()
    }

    /// Depth first, with a shared ancestor after everything that derives from it.
    fn inherited_types(&mut self, head: Head<'db>) -> Rc<[Ty<'db>]> {
        let supertypes = self.direct_supertypes(head);
        let top = self.spec.special.top_type.map(|top| self.builtin_type(top, Vec::new()));
        let mut seen = FxHashSet::from_iter([head]);
        let mut ancestors = Vec::new();
        for supertype in top.iter().chain(supertypes.iter().rev()) {
            self.add_after_ancestors(supertype.clone(), &mut seen, &mut ancestors);
        }
        ancestors.reverse();
        if self.spec.inheritance == Inheritance::Embedding {
            ancestors.sort_by_key(|ancestor| {
                supertypes.iter().all(|direct| direct.head() != ancestor.head())
            });
        }
        ancestors.into()
    }

    fn add_after_ancestors(
        &mut self,
        ty: Ty<'db>,
        seen: &mut FxHashSet<Head<'db>>,
        order: &mut Vec<Ty<'db>>,
    ) {
        let Some(head) = ty.head().filter(|&head| seen.len() <= MAX_ANCESTORS && seen.insert(head))
        else {
            return;
        };
        let env = self.env_of(&ty);
        for supertype in self.direct_supertypes(head).iter().rev() {
            let supertype = self.substitute(supertype, &env);
            self.add_after_ancestors(supertype, seen, order);
        }
        order.push(ty);
    }

    fn direct_supertypes(&mut self, head: Head<'db>) -> Rc<[Ty<'db>]> {
        self.cached(|this| &mut this.supertypes, head, |this| this.declared_supertypes(head).into())
    }

    /// The direct supertypes that a type, its parts and its extensions list.
    pub(super) fn declared_supertypes(&mut self, head: Head<'db>) -> Vec<Ty<'db>> {
        let instance = match head {
            Head::Item(item) => Ty::generic(item),
            Head::Foreign(_) => Ty::plain(head),
        };
        let mut supertypes = Vec::new();
        for (holder, env) in
            self.holders(&instance, Some(Key::SUPERTYPES), |holder| !holder.supertypes.is_empty())
        {
            for supertype in self.listed_supertypes(holder) {
                supertypes.push(self.substitute(&supertype, &env));
            }
        }
        supertypes
    }

    pub(super) fn listed_supertypes(&mut self, holder: ItemRef<'db>) -> Vec<Ty<'db>> {
        let listed = holder.data().supertypes.iter().map(|written| self.supertype(holder, written));
        listed
            .flat_map(|ty| if let Ty::AnyOf(all) = ty { all.to_vec() } else { vec![ty] })
            .filter(Ty::is_known)
            .collect()
    }

    fn supertype(&mut self, holder: ItemRef<'db>, written: &'db TypeRef) -> Ty<'db> {
        let ty = self.written_type(written, Scope::Header(holder));
        if ty.item() != Some(holder) {
            return ty;
        }
        let Some(scope) = holder.parent() else { return ty };
        // A class that replaces an imported one of the same name.
        let imported =
            self.named_import(scope, Reach::Inside, Lookup::new(holder.name, Want::Type, scope));
        self.instantiate(&imported, ty.args().to_vec())
    }

    /// The parts of a type and the extensions of it that pass the test, each with its bindings.
    pub(super) fn holders(
        &mut self,
        instance: &Ty<'db>,
        member: Option<Name>,
        test: impl Fn(ItemRef<'db>) -> bool,
    ) -> Vec<(ItemRef<'db>, Env<'db>)> {
        let Some(head) = instance.head() else { return Vec::new() };
        let parts = instance.item().map(|item| self.parts(item, member, &test)).unwrap_or_default();
        let mut holders: Vec<_> =
            parts.into_iter().map(|part| (part, Env::of(part, instance.args()))).collect();
        holders.extend(self.shared_bodies(instance).into_iter().filter(|&(body, _)| test(body)));
        let mut extensions = self.extensions(head.name(), &test);
        extensions.extend(self.installed_extensions(instance).into_iter().filter(|&it| test(it)));
        // A type's own methods come before those that it has for an interface.
        extensions.sort_by_key(|extension| !extension.supertypes.is_empty());
        for extension in extensions {
            let receiver = self.self_type(extension);
            if receiver.head() == Some(head) && arguments_agree(&receiver, instance) {
                let mut env = self.env_of(instance);
                self.unify(&receiver, instance, &mut env);
                holders.push((extension, env));
            }
        }
        holders
    }

    /// The definitions that a type is declared as a copy of, without what extends them: `type A B`.
    fn shared_bodies(&mut self, instance: &Ty<'db>) -> Vec<(ItemRef<'db>, Env<'db>)> {
        let mut bodies = Vec::new();
        let mut copy = instance.clone();
        while let Some(item) =
            copy.item().filter(|item| item.kind == Kind::Struct && item.ty.is_known())
        {
            let original = self.item_type(item);
            copy = self.substitute(&original, &self.env_of(&copy));
            match copy.item() {
                Some(body) if bodies.iter().all(|(seen, _)| *seen != body) => {
                    bodies.push((body, self.env_of(&copy)))
                }
                _ => break,
            }
        }
        bodies
    }

    /// The extensions indexed under a name that pass the test, the nearest first.
    pub(super) fn extensions(
        &self,
        name: Name,
        test: impl Fn(ItemRef<'db>) -> bool,
    ) -> Vec<ItemRef<'db>> {
        let db = self.db;
        let indexed = *self.indexed_extensions.borrow_mut().entry(name).or_insert_with(|| {
            let is_extended = index::count_files(db, Key::Extends(name)) > 0;
            if is_extended { extensions_named(db, name, ()) } else { &[] }
        });
        let mut extensions: Vec<_> = indexed
            .iter()
            .map(|def| def.item(db))
            .filter(|&item| test(item) && self.in_ecosystem(item.file))
            .collect();
        if extensions.len() > 1 {
            extensions
                .sort_by_cached_key(|item| paths::distance(self.file.path(db), item.file.path(db)));
        }
        for &(prelude, by_name) in self.loaded_preludes() {
            let builtin = by_name.get(&name).into_iter().flatten().map(|&id| prelude.at(id));
            extensions.extend(builtin.filter(|&item| test(item)));
        }
        extensions
    }

    /// `ty` seen as one of its supertypes, or as itself.
    pub(super) fn upcast(&mut self, ty: &Ty<'db>, ancestor: Head<'db>) -> Option<Ty<'db>> {
        match self.upper_bound(ty) {
            Ty::AnyOf(alternatives) => {
                self.step(|this| alternatives.iter().find_map(|ty| this.upcast(ty, ancestor)))
            }
            ty if ty.head() == Some(ancestor) => Some(ty),
            ty => self
                .lineage(&ty)
                .into_iter()
                .find(|ty| ty.head().is_some_and(|head| self.same_type(head, ancestor))),
        }
    }

    pub(super) fn is_subtype(&mut self, ty: &Ty<'db>, ancestor: Head<'db>) -> bool {
        self.upcast(ty, ancestor).is_some()
    }

    /// Whether an extension applies to a receiver. If so, `env` gets its generic parameters.
    pub(super) fn extends(
        &mut self,
        extension: ItemRef<'db>,
        receiver: &Ty<'db>,
        env: &mut Env<'db>,
    ) -> bool {
        let pattern = self.self_type(extension);
        let applies = match self.upper_bound(&pattern) {
            Ty::AnyOf(bounds) => {
                bounds.iter().all(|bound| self.satisfies(receiver, bound, &pattern))
            }
            bound => self.satisfies(receiver, &bound, &pattern),
        };
        if applies {
            self.unify(&pattern, receiver, env);
        }
        applies
    }

    fn satisfies(&mut self, ty: &Ty<'db>, bound: &Ty<'db>, pattern: &Ty<'db>) -> bool {
        match bound.head() {
            // What implements a foreign bound cannot be known.
            Some(Head::Foreign(_)) if matches!(pattern, Ty::Param(_)) => true,
            Some(head) if Some(head.name()) == self.spec.special.top_type => true,
            Some(head) => {
                let ty = if let Ty::Static(instance) = ty { instance } else { ty };
                self.upcast(ty, head).is_some_and(|ty| arguments_agree(bound, &ty))
            }
            None => true,
        }
    }

    pub(super) fn same_type(&self, a: Head<'db>, b: Head<'db>) -> bool {
        a == b || (a.name() == b.name() && self.is_outside_type(a) && self.is_outside_type(b))
    }

    pub(super) fn is_outside_type(&self, head: Head<'db>) -> bool {
        match head {
            Head::Item(item) => self.is_builtin(item),
            Head::Foreign(_) => true,
        }
    }
}

/// False only if two instances of one type clearly have different arguments.
fn arguments_agree(a: &Ty<'_>, b: &Ty<'_>) -> bool {
    let is_concrete =
        |ty: &Ty<'_>| ty.item().is_some_and(|item| matches!(item.kind, Kind::Struct | Kind::Enum));
    a.args().iter().zip(b.args()).all(|(a, b)| {
        !is_concrete(a)
            || !is_concrete(b)
            || a.item().map(ItemRef::def) == b.item().map(ItemRef::def)
    })
}
