//! Methods with hundreds of overloads, as a generated visitor has. A call looks only at those for
//! its first argument's very type, so that calling each does not take time with the square of their number.

use base_db::Db;
use rustc_hash::FxHashMap;

use super::ty::{Env, Ty};
use super::{Candidate, Lookup, Resolver};
use crate::index::{self, Key};
use crate::{Def, ItemRef, Name};

/// Hand-written code has far fewer overloads.
const MIN_CROWD: usize = 256;

/// The overloads by the type of their first parameter.
type Crowd = FxHashMap<Name, Vec<Def>>;

impl<'db> Resolver<'db> {
    /// `None` unless the type has too many members of the name to rank them all, and some surely fit.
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
        let head = self.infer(code, args.first()?.value).head()?;
        let mut fitting = crowd.get(&head.name())?.clone();
        fitting.retain(|def| def.item(db).params.len() == args.len());
        let candidate = |def: &Def| {
            let item = def.item(db);
            let env = Env::of(item.parent().unwrap_or(ty), instance.args());
            Candidate { item, env: Env { this: this.clone(), ..env } }
        };
        (!fitting.is_empty()).then(|| fitting.iter().map(candidate).collect())
    }
}

fn may_be_crowded(db: &dyn Db, ty: ItemRef<'_>, name: Name) -> bool {
    let parts = |namespace| index::count_files(db, Key::Contributes { namespace, name });
    ty.tree.named(name).len() >= MIN_CROWD || ty.namespace.map_or(0, parts) >= MIN_CROWD
}

/// `None` if the type has few members of the name, or has some from an extension.
#[base_db::query(capacity = 64)]
fn crowd(db: &dyn Db, ty: Def, name: Name) -> Option<Crowd> {
    let instance = Ty::generic(ty.item(db));
    let members =
        Resolver::new(db, ty.file)?.question(|it| it.own_members(&instance, &instance, Some(name)));
    let is_own = |it: &Candidate<'_>| it.item.parent().is_some_and(|outer| outer.kind.is_type());
    if members.len() < MIN_CROWD || !members.iter().all(is_own) {
        return None;
    }
    let mut by_first_parameter = Crowd::default();
    for Candidate { item, .. } in &members {
        if let Some(taken) = item.params.first().and_then(|it| it.ty.name()) {
            by_first_parameter.entry(taken).or_default().push(item.def());
        }
    }
    Some(by_first_parameter)
}
