//! Methods with hundreds of overloads, as a generated visitor has. A call looks at a few of them, so
//! that calling each does not take time with the square of their number.

use base_db::Db;
use rustc_hash::FxHashMap;

use super::ty::{Env, Head, Ty};
use super::{Candidate, Lookup, Resolver};
use crate::index::{self, Key};
use crate::{Def, ItemRef, Name};

/// Hand-written code has far fewer overloads.
const MIN_CROWD: usize = 256;
/// How many a call is offered for its first argument's type, and how many others.
const MAX_OFFERED: usize = 32;

#[derive(PartialEq, Eq)]
struct Crowd {
    first: Vec<Def>,
    by_first_parameter: FxHashMap<Name, Vec<Def>>,
}

impl<'db> Resolver<'db> {
    /// The own members of a type that a call may mean, if there are too many to rank them all.
    pub(super) fn picked_from_crowd(
        &mut self,
        instance: &Ty<'db>,
        this: &Ty<'db>,
        lookup: Lookup<'db, '_>,
    ) -> Option<Vec<Candidate<'db>>> {
        let (db, ty, args) = (self.db, instance.item()?, lookup.args?);
        if !self.spec.overloads() || !may_be_crowded(db, ty, lookup.name) {
            return None;
        }
        let crowd = crowd(db, ty.def(), lookup.name).as_ref()?;
        let code = self.code(lookup.from);
        let head = args.first().and_then(|arg| self.infer(code, arg.value).head());
        let fitting = head.and_then(|it| crowd.by_first_parameter.get(&Head::name(it)));
        let fitting = fitting.map_or(&[][..], |all| &all[..all.len().min(MAX_OFFERED)]);
        let others = crowd.first.iter().filter(|def| !fitting.contains(def));
        let candidate = |def: &Def| {
            let item = def.item(db);
            let env = Env::of(item.parent().unwrap_or(ty), instance.args());
            Candidate { item, env: Env { this: this.clone(), ..env } }
        };
        Some(fitting.iter().chain(others).map(candidate).collect())
    }
}

fn may_be_crowded(db: &dyn Db, ty: ItemRef<'_>, name: Name) -> bool {
    let parts = |namespace| index::count_files(db, Key::Contributes { namespace, name });
    ty.tree.named(name).len() >= MIN_CROWD || ty.namespace.map_or(0, parts) >= MIN_CROWD
}

/// `None` if the type has few members of the name, or has some from an extension.
#[salsa::tracked(lru = 64)]
fn crowd(db: &dyn Db, ty: Def, name: Name) -> Option<Crowd> {
    let instance = Ty::generic(ty.item(db));
    let members =
        Resolver::new(db, ty.file)?.question(|it| it.own_members(&instance, &instance, Some(name)));
    let is_own = |it: &Candidate<'_>| it.item.parent().is_some_and(|outer| outer.kind.is_type());
    if members.len() < MIN_CROWD || !members.iter().all(is_own) {
        return None;
    }
    let mut by_first_parameter = FxHashMap::<_, Vec<_>>::default();
    for Candidate { item, .. } in &members {
        if let Some(taken) = item.params.first().and_then(|it| it.ty.name()) {
            by_first_parameter.entry(taken).or_default().push(item.def());
        }
    }
    let first = members[..MAX_OFFERED].iter().map(|it| it.item.def()).collect();
    Some(Crowd { first, by_first_parameter })
}
