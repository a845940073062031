//! What uses each expression of a file, so that following one value costs only as far as it goes.

use base_db::{Db, File};

use crate::facts::{Bodies, Expr, ExprId, ItemId, SiteId, SiteRole};
use crate::{Name, parse};

#[derive(PartialEq, Eq)]
pub(super) struct Links {
    /// What names an item, a member or an import, by [`Name::short`].
    named: Multimap,
    /// `this` and `super`.
    pub(super) receivers: Vec<ExprId>,
    users: Multimap,
    sites: Multimap,
    holders: Multimap,
}

#[base_db::query(capacity = 96)]
pub(super) fn links(db: &dyn Db, file: File) -> Links {
    let (bodies, tree) = (parse::bodies(db, file), parse::item_tree(db, file));
    let [mut named, mut users, mut sites, mut holders] = [bodies.exprs.len(); 4].map(Multimap::new);
    let mut receivers = Vec::new();
    for (id, expr) in (0..).zip(bodies.exprs.iter()) {
        match *expr {
            Expr::Name { name, .. } | Expr::Member { name, .. } => named.add(name.short(), id),
            Expr::Item(item) => named.add(tree[item].name.short(), id),
            Expr::Import(index) => {
                let import = &tree.imports[index as usize];
                import.path.iter().chain(&import.binding).for_each(|it| named.add(it.short(), id));
            }
            Expr::This(_) | Expr::Super { .. } => receivers.push(ExprId(id)),
            _ => {}
        }
        for_each_source(bodies, expr, |source| users.add(source.0, id));
    }
    for id in bodies.site_ids() {
        let site = bodies.site(id);
        sites.add(bodies.used_at(site).0, id.0);
        if let SiteRole::Store(value) = site.role {
            sites.add(value.0, id.0);
        }
    }
    for item in tree.ids() {
        holders.add(bodies.value_of(item).0, item.0);
    }
    Links { named, receivers, users, sites, holders }
}

impl Links {
    /// It may give others too.
    pub(super) fn named(&self, name: Name) -> impl Iterator<Item = ExprId> {
        self.named.get(name.short()).map(ExprId)
    }

    pub(super) fn users(&self, expr: ExprId) -> impl Iterator<Item = ExprId> {
        self.users.get(expr.0).map(ExprId)
    }

    /// The items that it is the value or the result of.
    pub(super) fn holders(&self, expr: ExprId) -> impl Iterator<Item = ItemId> {
        self.holders.get(expr.0).map(ItemId)
    }

    /// Those that use or store it.
    pub(super) fn sites(&self, expr: ExprId) -> impl Iterator<Item = SiteId> {
        self.sites.get(expr.0).map(SiteId)
    }
}

/// All that `Derived::through_operands` looks at.
fn for_each_source(bodies: &Bodies, expr: &Expr, mut visit: impl FnMut(ExprId)) {
    match expr {
        Expr::Local(one)
        | Expr::Without(one, _)
        | Expr::Member { base: one, .. }
        | Expr::Lambda { result: one, .. } => visit(*one),
        Expr::Or(a, b)
        | Expr::Both(a, b)
        | Expr::Completed(a, b)
        | Expr::Nth { tuple: a, otherwise: b, .. } => [*a, *b].into_iter().for_each(visit),
        Expr::Call { callee, args, .. } => {
            if let Expr::Member { base, .. } = bodies[*callee] {
                visit(base);
            }
            args.iter().map(|arg| arg.value).chain([*callee]).for_each(visit);
        }
        Expr::Builtin(_, parts) | Expr::Tuple(parts) => parts.iter().copied().for_each(visit),
        Expr::Record(fields) => fields.iter().map(|&(_, value)| value).for_each(visit),
        Expr::LambdaInput(lambda, _) => {
            if let Expr::Lambda { context, .. } = bodies[*lambda] {
                visit(context);
            }
        }
        _ => {}
    }
}

/// A chain of values for each bucket. Keys below the number of buckets have one to themselves.
#[derive(PartialEq, Eq)]
struct Multimap {
    /// One more than the position of each bucket's latest entry, or zero.
    heads: Vec<u32>,
    /// A value, and the same for the entry before it.
    entries: Vec<(u32, u32)>,
}

impl Multimap {
    fn new(buckets: usize) -> Multimap {
        Multimap { heads: vec![0; buckets.max(1)], entries: Vec::new() }
    }

    fn add(&mut self, key: u32, value: u32) {
        let bucket = key as usize % self.heads.len();
        self.entries.push((value, self.heads[bucket]));
        self.heads[bucket] = self.entries.len() as u32;
    }

    fn get(&self, key: u32) -> impl Iterator<Item = u32> {
        let entry = |link: u32| Some(self.entries[link.checked_sub(1)? as usize]);
        let latest = entry(self.heads[key as usize % self.heads.len()]);
        std::iter::successors(latest, move |&(_, before)| entry(before)).map(|(value, _)| value)
    }
}
