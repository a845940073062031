//! Members of modules and namespaces, through imports and re-exports.

use base_db::{Db, File};
use smol_str::SmolStr;

use super::scopes::Scope;
use super::ty::{Head, Ty};
use super::{Found, Lookup, Module, Resolver, barrels};
use crate::facts::{ItemId, Origin, Reach, Want};
use crate::index::{self, Key};
use crate::spec::Packages;
use crate::{Def, Flags, ItemRef, Kind, Name, language_of, paths};

/// An import, and what is asked of it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct ImportKey {
    file: File,
    index: usize,
    name: Name,
    want: Want,
    called: bool,
    on_type: bool,
    from: (File, ItemId),
}

#[base_db::query(returns(copy))]
pub(crate) fn imported_module(db: &dyn Db, scope: Def, specifier: SmolStr) -> Option<Module> {
    language_of(db, scope.file)?.resolve_import(db, scope.item(db), &specifier)
}

impl<'db> Resolver<'db> {
    /// What the resolver's file exports under a name.
    pub(crate) fn export(&mut self, name: Name) -> Option<ItemRef<'db>> {
        let root = ItemRef::root(self.db, self.file);
        let lookup = Lookup::new(name, Want::Value, root);
        match self.question(|this| this.module_member(Module::Item(root.def()), lookup)) {
            Found::Items(found) if !self.is_builtin(found[0].item) => Some(found[0].item),
            _ => None,
        }
    }

    pub(super) fn module_member(&mut self, module: Module, lookup: Lookup<'db, '_>) -> Found<'db> {
        let found = match module {
            Module::Item(def) => self.scope_member(def.item(self.db), Reach::Outside, lookup),
            Module::Namespace { name, beside } => self.namespace_member(name, beside, lookup),
            Module::Folder(_) => Found::Nothing,
        };
        found.or_else(|| match self.submodule(module, lookup.name) {
            Some(submodule) => self.wanted_module(submodule, lookup),
            None => Found::Nothing,
        })
    }

    /// What a scope defines or imports, as seen from inside or from outside it.
    pub(super) fn scope_member(
        &mut self,
        scope: ItemRef<'db>,
        side: Reach,
        lookup: Lookup<'db, '_>,
    ) -> Found<'db> {
        let mut found = match scope.namespace {
            Some(_) if !self.is_builtin(scope) => Found::Nothing,
            _ => {
                let is_seen = |item: &ItemRef<'_>| {
                    side != Reach::Inside || !item.flags.contains(Flags::UNBOUND)
                };
                self.select(scope.named_children(lookup.name).filter(is_seen).collect(), lookup)
            }
        };
        found = match &found {
            Found::Items(own)
                if own[0].item.flags.contains(Flags::FALLBACK)
                    && imports_of(scope, side, Some(lookup.name))
                        .any(|index| !scope.tree.imports[index].is_fallback) =>
            {
                self.named_import(scope, side, lookup).or_else(|| found)
            }
            _ => found.or_else(|| self.named_import(scope, side, lookup)),
        };
        if let Some(namespace) = scope.namespace {
            let beside = (self.spec.packages == Packages::PerFolder).then_some(scope.file);
            found = found.or_else(|| self.namespace_member(namespace, beside, lookup));
        }
        // A later glob hides an earlier one.
        let globs = self.globs_for(scope, side, lookup.name);
        let globs = globs.iter().copied().rev();
        let is_fallback = |&index: &usize| scope.tree.imports[index].is_fallback;
        let globs =
            globs.clone().filter(|index| !is_fallback(index)).chain(globs.filter(is_fallback));
        globs.fold(found, |found, index| found.or_else(|| self.glob_member(scope, index, lookup)))
    }

    fn globs_for(&self, scope: ItemRef<'db>, side: Reach, name: Name) -> Vec<usize> {
        // Elsewhere a module may have submodules that it does not spell.
        let has_closed_modules = self.spec.special.default_export.is_some();
        if !has_closed_modules
            || scope.tree.imports.len() < barrels::MIN_IMPORTS
            || side == Reach::Inside
            || self.libraries.is_some()
        {
            return imports_of(scope, side, None).collect();
        }
        let mut globs = barrels::barrel(self.db, scope.def(), ()).globs_for(name);
        globs.retain(|&index| scope.tree.imports[index].reach != Reach::Inside);
        globs
    }

    /// Of several imports of one name, one that stays in the workspace wins.
    pub(super) fn named_import(
        &mut self,
        scope: ItemRef<'db>,
        side: Reach,
        lookup: Lookup<'db, '_>,
    ) -> Found<'db> {
        let mut outside = Found::Nothing;
        let imports = imports_of(scope, side, Some(lookup.name));
        let is_usual = |&index: &usize| !scope.tree.imports[index].is_fallback;
        let has_usual = imports.clone().any(|index| is_usual(&index));
        for index in imports.filter(|index| !has_usual || is_usual(index)) {
            let found = self.import(scope, index, lookup);
            if found.is_hit() && !self.is_outside(&found) {
                return found;
            }
            outside = outside.or_else(|| found);
        }
        outside
    }

    pub(super) fn is_outside(&self, found: &Found<'db>) -> bool {
        match found {
            Found::Items(candidates) => {
                candidates.iter().all(|candidate| self.is_builtin(candidate.item))
            }
            Found::Value(Ty::Static(ty)) => matches!(ty.head(), Some(Head::Foreign(_))),
            Found::Outside => true,
            Found::Value(_) | Found::Nothing => false,
        }
    }

    /// What the import of this index in the file of `item` names.
    pub(super) fn import(
        &mut self,
        item: ItemRef<'db>,
        index: usize,
        lookup: Lookup<'db, '_>,
    ) -> Found<'db> {
        let import = &item.tree.imports[index];
        let lookup = Lookup { from: item.at(import.scope), on_type: false, ..lookup };
        self.following(item.file, index, lookup, |this| {
            this.follow(&import.origin, &import.path, lookup)
        })
    }

    fn glob_member(
        &mut self,
        scope: ItemRef<'db>,
        index: usize,
        lookup: Lookup<'db, '_>,
    ) -> Found<'db> {
        if self.spec.special.default_export == Some(lookup.name) {
            return Found::Nothing;
        }
        // A glob gives the same to all the code of a file but its tests, so they share the result.
        let is_alike =
            |outer: &ItemRef<'_>| (outer.flags & Flags::TEST) == (lookup.from.flags & Flags::TEST);
        let from = lookup.from.ancestors().take_while(is_alike).last().unwrap_or(lookup.from);
        let lookup = Lookup { from, ..lookup };
        self.following(scope.file, index, lookup, |this| {
            let source = this.import(scope, index, Lookup::new(Name::default(), Want::Type, scope));
            if this.is_outside(&source) {
                return Found::Nothing;
            }
            let source = this.type_of_found(&source);
            this.member(&source, lookup)
        })
    }

    fn following(
        &mut self,
        file: File,
        index: usize,
        lookup: Lookup<'db, '_>,
        follow: impl FnOnce(&mut Self) -> Found<'db>,
    ) -> Found<'db> {
        let Lookup { name, want, from, args, on_type, extending } = lookup;
        let (called, from) = (args.is_some(), (from.file, from.id));
        let key = ImportKey { file, index, name, want, called, on_type, from };
        // The key does not tell one call's arguments or receiver from another's.
        if (called && self.spec.overloads()) || extending.is_some() {
            return self.uncached(key, follow);
        }
        self.cached(|this| &mut this.imports, key, follow)
    }

    pub(super) fn follow(
        &mut self,
        origin: &Origin,
        path: &[Name],
        lookup: Lookup<'db, '_>,
    ) -> Found<'db> {
        let scope = lookup.from;
        let mut segments = path.iter().enumerate().map(|(index, &name)| {
            let is_last = index + 1 == path.len();
            if is_last { Lookup { name, ..lookup } } else { Lookup::new(name, Want::Type, scope) }
        });
        let mut found = match origin {
            Origin::Specifier(specifier) => match self.module_named(scope, specifier) {
                Some(module) if path.is_empty() => {
                    return self.wanted_module(module, lookup);
                }
                Some(module) => Found::Value(Ty::Module(module)),
                None => Found::Nothing,
            },
            Origin::Global => Found::Value(Ty::Module(Module::Namespace {
                name: self.spec.global_namespace(),
                beside: None,
            })),
            Origin::Scope => segments
                .next()
                .map_or(Found::Nothing, |first| self.find_in_scope(Scope::Inside(scope), first)),
        };
        let mut in_workspace = false;
        for segment in segments {
            in_workspace = found.is_hit() && !self.is_outside(&found);
            let owner = self.type_of_found(&found);
            found =
                self.member(&owner, segment).or_else(|| self.as_default_export(&owner, segment));
        }
        // Where names have several meanings, an import binds only those that its source has.
        if found.is_hit()
            || (in_workspace && self.spec.keeps_methods_apart() && lookup.want != Want::Type)
        {
            return found;
        }
        let original =
            path.last().copied().filter(|&name| Some(name) != self.spec.special.default_export);
        self.outside(Lookup { name: original.unwrap_or(lookup.name), ..lookup })
    }

    /// A module with no default export is its own.
    fn as_default_export(&self, owner: &Ty<'db>, lookup: Lookup<'db, '_>) -> Found<'db> {
        match owner {
            Ty::Module(_) if self.spec.special.default_export == Some(lookup.name) => {
                Found::Value(owner.clone())
            }
            _ => Found::Nothing,
        }
    }

    pub(super) fn default_export(&mut self, module: Module, lookup: Lookup<'db, '_>) -> Found<'db> {
        match self.spec.special.default_export {
            Some(name) => self.module_member(module, Lookup { name, ..lookup }),
            None => Found::Nothing,
        }
    }

    pub(super) fn wanted_module(&self, module: Module, lookup: Lookup<'db, '_>) -> Found<'db> {
        let wants_value = lookup.want != Want::Type && self.spec.keeps_methods_apart();
        if lookup.extending.is_some() || (wants_value && matches!(module, Module::Item(_))) {
            return Found::Nothing;
        }
        Found::Value(Ty::Module(module))
    }

    fn namespace_member(
        &mut self,
        namespace: Name,
        beside: Option<File>,
        lookup: Lookup<'db, '_>,
    ) -> Found<'db> {
        let in_namespace = |item: &ItemRef<'db>| item.is_in_namespace(namespace);
        let own: Vec<_> = lookup.from.file_items_named(lookup.name).filter(in_namespace).collect();
        let sees_own = beside.is_none_or(|beside| self.same_folder(beside, lookup.from.file));
        let hides_others = |item: &ItemRef<'_>| {
            let is_complete = !item.flags.intersects(Flags::DECLARATION | Flags::FALLBACK);
            let takes_anything = item.kind == Kind::Function
                && matches!(&*item.params, [only] if only.variadic && !only.ty.is_known());
            let has_no_rival = !self.spec.overloads() || takes_anything;
            is_complete && (has_no_rival || item.flags.contains(Flags::FILE_PRIVATE))
        };
        if sees_own && own.iter().any(hides_others) {
            let found = self.select(own.clone(), lookup);
            if found.is_hit() {
                return found;
            }
        }
        if let Some(part) = self.widely_reopened(namespace, lookup.name, lookup.from) {
            return self.select(vec![part], lookup);
        }
        let mut items = if sees_own { own } else { Vec::new() };
        items.extend(self.contributed(namespace, lookup.name, beside, lookup.from));
        self.select(items, lookup).or_else(|| {
            if beside.is_none() { self.subnamespace(namespace, lookup) } else { Found::Nothing }
        })
    }

    /// What other files than that of `from` put in a namespace under a name, the nearest first.
    pub(super) fn contributed(
        &self,
        namespace: Name,
        name: Name,
        beside: Option<File>,
        from: ItemRef<'db>,
    ) -> Vec<ItemRef<'db>> {
        let db = self.db;
        let mut files = index::files_with(db, Key::Contributes { namespace, name });
        files.retain(|&file| {
            file != from.file
                && !self.is_installed(from.file)
                && beside.is_none_or(|beside| self.same_folder(beside, file))
        });
        let items =
            files.into_iter().flat_map(|file| ItemRef::root(db, file).file_items_named(name));
        let language = self.language_of(from.file);
        let mut near: Vec<_> = (items.filter(|item| item.is_in_namespace(namespace)))
            .filter_map(|item| Some((language.distance(db, from.file, item)?, item)))
            .collect();
        if near.len() > 1 {
            let from_test = from.is_test(db);
            near.sort_by_cached_key(|&(distance, item)| (!from_test && item.is_test(db), distance));
        }
        if near.is_empty() {
            let others = self
                .installed_contributors(name, beside)
                .into_iter()
                .filter(|it| it.file != from.file);
            return others
                .flat_map(|it| it.file_items_named(name))
                .filter(|it| it.is_in_namespace(namespace))
                .collect();
        }
        near.into_iter().map(|(_, item)| item).collect()
    }

    pub(super) fn subnamespace(&self, outer: Name, lookup: Lookup<'db, '_>) -> Found<'db> {
        let name = outer.join(lookup.name);
        if lookup.args.is_some()
            || self.spec.packages == Packages::PerFolder
            || (index::count_files(self.db, Key::Opens(name)) == 0
                && !self.libraries.is_some_and(|it| it.opens(self.db, self.file, name)))
        {
            return Found::Nothing;
        }
        self.wanted_module(Module::Namespace { name, beside: None }, lookup)
    }

    fn same_folder(&self, a: File, b: File) -> bool {
        paths::folder(a.path(self.db)) == paths::folder(b.path(self.db))
    }
}

fn imports_of(
    scope: ItemRef<'_>,
    side: Reach,
    binding: Option<Name>,
) -> impl DoubleEndedIterator<Item = usize> + Clone {
    let imports = scope.tree.imports.iter().enumerate();
    let matching = imports.filter(move |(_, import)| {
        import.binding == binding
            && import.scope == scope.id
            && (import.reach == side || import.reach == Reach::Both)
    });
    matching.map(|(index, _)| index)
}

impl<'db> ItemRef<'db> {
    /// The items of this name that are in this one, or in something transparent in it.
    pub(super) fn named_children(self, name: Name) -> impl Iterator<Item = ItemRef<'db>> {
        let (namesakes, children) = (self.tree.named(name), self.tree.children(self.id));
        let is_flat =
            || children.iter().all(|&id| !self.tree[id].flags.contains(Flags::TRANSPARENT));
        let fewer =
            if children.len() < namesakes.len() && is_flat() { children } else { namesakes };
        let items = fewer.iter().map(move |&id| self.at(id));
        items.filter(move |item| {
            item.name == name && self.tree.scopes_of(item.id).any(|scope| scope == self.id)
        })
    }

    fn is_in_namespace(self, namespace: Name) -> bool {
        let opens = |scope: ItemId| self.tree[scope].namespace == Some(namespace);
        self.kind != Kind::Namespace && self.tree.scopes_of(self.id).any(opens)
    }
}
