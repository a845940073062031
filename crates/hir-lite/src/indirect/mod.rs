//! The calls that run a function without spelling any name of it: through a local, a variable, a
//! field, a record or a result.
//!
//! The resolver finds those forwards. Backwards, a function is followed to its *carriers*, the
//! definitions that hold or return it, and from those to the next.

mod derived;
mod links;

use std::collections::BTreeSet;

use base_db::{Db, File};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use self::derived::Derived;
use crate::aliases::names_of;
use crate::containers::container;
use crate::facts::SiteRole;
use crate::kept::Volume;
use crate::named::files_naming;
use crate::resolve::Resolver;
use crate::{Def, Edge, Gaps, ItemRef, Kind, Limit, Partial, hierarchy, parse};

/// A carrier may have a common name, and every file that spells it is read.
const CARRYING_FILES: Limit = Limit { most: 2_000, counts: "files that may pass on" };

/// Where a function's value goes.
#[derive(Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct ValueFlow {
    pub(crate) calls: Vec<Edge>,
    /// Those that it is stored in.
    pub(crate) fields: Vec<Def>,
    carriers: Vec<Def>,
}

#[base_db::query(capacity = 1024)]
pub(crate) fn flow_of(db: &dyn Db, function: Def, _: ()) -> Partial<ValueFlow> {
    let item = function.item(db);
    let mut all = ValueFlow { carriers: first_carriers(db, item), ..ValueFlow::default() };
    let mut seen: FxHashSet<Def> = all.carriers.iter().copied().collect();
    let (mut files_read, mut files_left_out) = (0, 0);
    let mut next = 0;
    while let Some(&carrier) = all.carriers.get(next) {
        let files =
            base_db::by_path(db, files_naming(db, carrier).into_iter().chain([carrier.file]));
        // Whoever asks for the callers of the first reads its files anyway.
        let cost = if next == 0 { 0 } else { files.len() };
        next += 1;
        if files_read + cost > CARRYING_FILES.most {
            files_left_out += cost;
            continue;
        }
        files_read += cost;
        for file in files {
            let here = flow_in(db, file, carrier, function);
            all.calls.extend(&here.calls);
            all.fields.extend(&here.fields);
            all.carriers.extend(here.carriers.iter().filter(|&&it| seen.insert(it)));
        }
    }
    let mut fields = FxHashSet::default();
    all.fields.retain(|&field| fields.insert(field));
    let mut gaps = Gaps::default();
    gaps.add(CARRYING_FILES.counts, &item.text, files_left_out);
    Partial::new(all, gaps)
}

/// A constructor is run by calling its type, or any heir that has none of its own.
fn first_carriers(db: &dyn Db, function: ItemRef<'_>) -> Vec<Def> {
    let mut carriers = vec![function.def()];
    if function.kind == Kind::Constructor
        && let Some(ty) = container(db, function.def())
    {
        carriers.insert(0, ty);
        carriers.extend(hierarchy::heirs_of_constructors(db, ty));
    }
    carriers
}

/// What one file does with a function that it gets from a carrier.
#[base_db::query(capacity = 4096, kept = Volume::Walks.if_loaded())]
fn flow_in(db: &dyn Db, file: File, carrier: Def, function: Def) -> ValueFlow {
    let mut flow = ValueFlow::default();
    let Some(mut resolver) = Resolver::new(db, file) else { return flow };
    let (root, bodies) = (ItemRef::root(db, file), parse::bodies(db, file));
    let is_itself = carrier == function;
    let (links, names) = (links::links(db, file), names_of(db, carrier, ()));
    let derived = Derived::from(root, bodies, links, carrier.item(db), names, is_itself);
    let sites: BTreeSet<_> = derived.exprs().flat_map(|expr| links.sites(expr)).collect();

    let own_names = names_of(db, function, ());
    let mut calls = Vec::new();
    for id in sites {
        let site = bodies.site(id);
        if let SiteRole::Store(value) = site.role
            && derived.has(value)
            && let Some(store) = resolver.store_at(site)
            && store.function == function
        {
            flow.fields.push(store.field);
        }

        let is_named =
            || bodies.site_name(site, root.tree).is_some_and(|it| own_names.contains(&it));
        if derived.has(bodies.used_at(site)) && !is_named() {
            calls.push(id);
        }
    }
    flow.calls = resolver.uses(calls).edges;
    flow.calls.retain(|edge| edge.to == function);

    let holders: BTreeSet<_> = derived.exprs().flat_map(|expr| links.holders(expr)).collect();
    for item in holders.into_iter().map(|id| root.at(id)) {
        if resolver.may_give(item, function.item(db)) {
            flow.carriers.push(item.def());
        }
    }
    flow
}
