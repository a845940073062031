//! The one resolver: what a name means, and what type an expression has, for every language.
//!
//! Programs are cyclic in imports, aliases, inheritance and inference, so this is plain recursion
//! inside one query rather than queries that call each other. `memo` says what ends it.

mod barrels;
mod by_name;
mod calls;
mod crowds;
mod extensions;
mod generics;
mod held;
mod imported;
mod infer;
mod libraries;
mod lineage;
mod members;
mod memo;
mod misfit;
mod modules;
mod obligations;
mod outcome;
mod overloads;
mod overrides;
mod partial;
mod renames;
mod scopes;
mod sites;
mod stored;
mod ty;
mod type_of;

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use base_db::{Db, File};
use rustc_hash::FxHashMap;

use self::calls::Callee;
pub use self::imported::imported_files;
use self::lineage::BuiltinExtensions;
use self::memo::{MemoTable, Progress};
pub use self::misfit::Misfit;
use self::modules::ImportKey;
pub(crate) use self::modules::imported_module;
pub use self::outcome::Outcome;
pub(crate) use self::stored::Store;
use self::ty::{Env, Ty};
use crate::facts::{self, Arg, Bodies, ExprId, Want};
use crate::language::{Language, LanguageSet, Libraries, Module, language_of};
use crate::{Def, ItemRef, Name, Spec, index, parse};

pub(crate) struct Resolver<'db> {
    db: &'db dyn Db,
    /// Of the code that the question is about. The languages of an ecosystem agree where it matters.
    language: &'static dyn Language,
    spec: &'static Spec,
    file: File,
    /// `None` while it stays in the workspace, as it does for the graph.
    libraries: Option<&'static dyn Libraries>,
    progress: Progress,
    expr_types: MemoTable<(File, ExprId), Ty<'db>>,
    meanings: MemoTable<(File, ExprId), Found<'db>>,
    callees: MemoTable<(File, ExprId), Rc<Callee<'db>>>,
    item_types: MemoTable<ItemRef<'db>, Ty<'db>>,
    receivers: MemoTable<ItemRef<'db>, Ty<'db>>,
    lineages: MemoTable<ty::Head<'db>, Rc<[Ty<'db>]>>,
    supertypes: MemoTable<ty::Head<'db>, Rc<[Ty<'db>]>>,
    imports: MemoTable<ImportKey, Found<'db>>,
    preludes: OnceCell<Vec<(ItemRef<'db>, &'db BuiltinExtensions)>>,
    indexed_extensions: RefCell<FxHashMap<Name, &'db [Def]>>,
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

/// A name to find, apart from where to look.
#[derive(Clone, Copy)]
struct Lookup<'db, 'q> {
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
            libraries: file.is_installed(db).then(|| crate::language::libraries(db)).flatten(),
            progress: Progress::default(),
            expr_types: MemoTable::default(),
            meanings: MemoTable::default(),
            callees: MemoTable::default(),
            item_types: MemoTable::default(),
            receivers: MemoTable::default(),
            lineages: MemoTable::default(),
            supertypes: MemoTable::default(),
            imports: MemoTable::default(),
            preludes: OnceCell::new(),
            indexed_extensions: RefCell::default(),
        })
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

    fn in_ecosystem(&self, file: File) -> bool {
        self.language_of(file).spec().ecosystem == self.spec.ecosystem
    }

    /// One prelude serves a whole question, so that every file means the same list or string.
    fn prelude(&self) -> Option<ItemRef<'db>> {
        let all = LanguageSet::of(self.db).0.iter().map(|language| language.spec());
        let related = all.filter(|spec| spec.ecosystem == self.spec.ecosystem);
        let owner =
            std::iter::once(self.spec).chain(related).find(|spec| !spec.prelude.is_empty())?;
        index::prelude(self.db, base_db::LanguageTag(owner.name))
            .map(|file| ItemRef::root(self.db, file))
    }

    /// The language's, and then those of the frameworks in use.
    fn preludes(&self) -> impl Iterator<Item = ItemRef<'db>> {
        self.loaded_preludes().iter().map(|&(prelude, _)| prelude)
    }

    fn loaded_preludes(&self) -> &[(ItemRef<'db>, &'db BuiltinExtensions)] {
        let db = self.db;
        self.preludes.get_or_init(|| {
            let wiring = crate::wiring::of(db);
            let files = wiring.map_or(&[][..], |it| it.preludes(db, self.spec.ecosystem));
            let all =
                self.prelude().into_iter().chain(files.iter().map(|&it| ItemRef::root(db, it)));
            all.map(|prelude| (prelude, lineage::builtin_extensions(db, prelude.file))).collect()
        })
    }

    fn prelude_items_named(&self, name: Name) -> impl Iterator<Item = ItemRef<'db>> {
        self.preludes().flat_map(move |prelude| prelude.file_items_named(name))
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

impl<'db> Lookup<'db, '_> {
    fn new(name: Name, want: Want, from: ItemRef<'db>) -> Self {
        Lookup { name, want, from, args: None, on_type: false, extending: None }
    }
}
