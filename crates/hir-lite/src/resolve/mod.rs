//! The one resolver: what a name means, and what type an expression has, for every language.
//!
//! Programs are cyclic in imports, aliases, inheritance and inference, so this is plain recursion
//! inside one query rather than queries that call each other. Each cache holds a placeholder while
//! its entry is computed, which ends cycles, and a budget ends everything else.

mod calls;
mod edges;
mod generics;
mod hierarchy;
mod infer;
mod lineage;
mod members;
mod modules;
mod overloads;
mod parts;
mod scopes;
mod ty;
mod types;

use std::rc::Rc;

use base_db::{Db, File};
use rustc_hash::FxHashMap;

use self::calls::Callee;
use self::modules::ImportKey;
use self::ty::{Env, Ty};
use crate::facts::{self, Arg, Bodies, ExprId, Want};
use crate::language::{Language, LanguageSet, Module, language_of};
use crate::{ItemRef, Name, Spec, index, parse};

/// Steps for one site. Ordinary code takes under a hundred; a barrel of barrels takes thousands.
const FUEL: u32 = 20_000;
/// Nested steps: more than any real chain of inference, and well within a thread's stack.
const MAX_DEPTH: u32 = 128;

pub(crate) struct Resolver<'db> {
    db: &'db dyn Db,
    /// Of the code that the question is about. Languages of one family agree where it matters.
    language: &'static dyn Language,
    spec: &'static Spec,
    file: File,
    fuel: u32,
    depth: u32,
    expr_types: FxHashMap<(File, ExprId), Ty<'db>>,
    meanings: FxHashMap<(File, ExprId), Found<'db>>,
    callees: FxHashMap<(File, ExprId), Rc<Callee<'db>>>,
    item_types: FxHashMap<ItemRef<'db>, Ty<'db>>,
    receivers: FxHashMap<ItemRef<'db>, Ty<'db>>,
    lineages: FxHashMap<ty::Head<'db>, Rc<[Ty<'db>]>>,
    imports: FxHashMap<ImportKey, Found<'db>>,
}

/// What a lookup found.
#[derive(Clone, Debug, Default)]
enum Found<'db> {
    #[default]
    Nothing,
    /// Not in the workspace, because the receiver is not.
    Outside,
    /// Never empty; the preferred one first.
    Items(Vec<Candidate<'db>>),
    /// Something that is no item: a module, a generic parameter, a member of a record.
    Value(Ty<'db>),
}

/// An item, with what its receiver says about its generic parameters.
#[derive(Clone, Debug)]
struct Candidate<'db> {
    item: ItemRef<'db>,
    env: Env<'db>,
}

/// A lookup, apart from where it looks.
#[derive(Clone, Copy)]
struct Query<'db, 'q> {
    name: Name,
    want: Want,
    /// Where the name is written.
    from: ItemRef<'db>,
    /// The arguments, if it is called.
    args: Option<&'db [Arg]>,
    /// The name follows a type rather than a value.
    on_type: bool,
    /// Looks only for scoped extensions that apply to this receiver.
    extending: Option<&'q Ty<'db>>,
}

/// The expressions of one file.
#[derive(Clone, Copy)]
struct Code<'db> {
    root: ItemRef<'db>,
    bodies: &'db Bodies,
}

impl<'db> Resolver<'db> {
    /// `None` if the file is not source.
    pub(crate) fn new(db: &'db dyn Db, file: File) -> Option<Resolver<'db>> {
        let language = language_of(db, file)?;
        Some(Resolver {
            db,
            language,
            spec: language.spec(),
            file,
            fuel: FUEL,
            depth: 0,
            expr_types: FxHashMap::default(),
            meanings: FxHashMap::default(),
            callees: FxHashMap::default(),
            item_types: FxHashMap::default(),
            receivers: FxHashMap::default(),
            lineages: FxHashMap::default(),
            imports: FxHashMap::default(),
        })
    }

    /// Runs one step of a recursion, or gives the empty answer if the budget is spent.
    fn step<T: Default>(&mut self, run: impl FnOnce(&mut Self) -> T) -> T {
        if self.fuel == 0 || self.depth == MAX_DEPTH {
            return T::default();
        }
        self.fuel -= 1;
        self.depth += 1;
        let result = run(self);
        self.depth -= 1;
        result
    }

    /// A [`Resolver::step`] that runs once for each key, and gives the empty answer to a cycle.
    fn cached<K: Eq + std::hash::Hash + Copy, T: Clone + Default>(
        &mut self,
        cache: fn(&mut Self) -> &mut FxHashMap<K, T>,
        key: K,
        run: impl FnOnce(&mut Self) -> T,
    ) -> T {
        if let Some(known) = cache(self).get(&key) {
            return known.clone();
        }
        self.step(|this| {
            cache(this).insert(key, T::default());
            let result = run(this);
            cache(this).insert(key, result.clone());
            result
        })
    }

    fn refuel(&mut self) {
        self.db.unwind_if_revision_cancelled();
        self.fuel = FUEL;
    }

    fn code(&self, item: ItemRef<'db>) -> Code<'db> {
        Code { root: item.at(facts::ItemId::ROOT), bodies: parse::bodies(self.db, item.file) }
    }

    fn language_of(&self, file: File) -> &'static dyn Language {
        if file == self.file {
            self.language
        } else {
            language_of(self.db, file).unwrap_or(self.language)
        }
    }

    fn in_family(&self, file: File) -> bool {
        self.language_of(file).spec().family == self.spec.family
    }

    /// One prelude serves a whole question, so that every file means the same list or string.
    fn prelude(&self) -> Option<ItemRef<'db>> {
        let family = LanguageSet::of(self.db).0.iter().map(|language| language.spec());
        let family = family.filter(|spec| spec.family == self.spec.family);
        let owner =
            std::iter::once(self.spec).chain(family).find(|spec| !spec.prelude.is_empty())?;
        index::prelude(self.db, base_db::LanguageTag(owner.name))
            .map(|file| ItemRef::root(self.db, file))
    }

    fn is_builtin(&self, item: ItemRef<'db>) -> bool {
        index::is_prelude(self.db, item.file)
    }
}

impl<'db> Found<'db> {
    fn of(candidates: Vec<Candidate<'db>>) -> Found<'db> {
        if candidates.is_empty() { Found::Nothing } else { Found::Items(candidates) }
    }

    fn item(item: ItemRef<'db>) -> Found<'db> {
        Found::Items(vec![Candidate::plain(item)])
    }

    fn is_hit(&self) -> bool {
        matches!(self, Found::Items(_) | Found::Value(_))
    }

    /// The first hit. Of two misses, one that might be in the workspace counts for less.
    fn or_else(self, next: impl FnOnce() -> Found<'db>) -> Found<'db> {
        if self.is_hit() {
            return self;
        }
        match next() {
            Found::Nothing => self,
            found => found,
        }
    }
}

impl<'db> Candidate<'db> {
    fn plain(item: ItemRef<'db>) -> Candidate<'db> {
        Candidate { item, env: Env::default() }
    }
}

impl<'db> Query<'db, '_> {
    fn new(name: Name, want: Want, from: ItemRef<'db>) -> Self {
        Query { name, want, from, args: None, on_type: false, extending: None }
    }
}
