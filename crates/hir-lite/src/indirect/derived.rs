//! The expressions of a file whose value may come from one definition. It takes no
//! resolution, so it errs towards too many.

use rustc_hash::FxHashMap;

use super::links::Links;
use crate::facts::{Bodies, Expr, ExprId, ItemId};
use crate::{ItemRef, Name};

pub(super) struct Derived(FxHashMap<ExprId, Relation>);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Relation {
    Unrelated,
    /// It is what is sought, so calling it gives something else.
    Is,
    /// What is sought may be in it, or in its result.
    Holds,
}

impl Derived {
    /// `carrier` goes by `names`. `is_sought` says that it is the function itself.
    pub(super) fn from(
        root: ItemRef<'_>,
        bodies: &Bodies,
        links: &Links,
        carrier: ItemRef<'_>,
        names: &[Name],
        is_sought: bool,
    ) -> Derived {
        let is_carrier = |item: ItemId| root.at(item) == carrier;
        let names_it = |expr: &Expr| match *expr {
            Expr::Name { name, .. } | Expr::Member { name, .. } => names.contains(&name),
            Expr::Item(item) => is_carrier(item),
            Expr::This(scope) | Expr::Super { scope, .. } => {
                carrier.kind.is_type() && root.at(scope).ancestors().any(|it| it == carrier)
            }
            Expr::Import(index) => {
                let import = &root.tree.imports[index as usize];
                import.path.iter().chain(&import.binding).any(|name| names.contains(name))
            }
            _ => false,
        };
        let own = if is_sought || carrier.kind.is_type() { Relation::Is } else { Relation::Holds };
        let own_name = Some(&carrier.name).filter(|name| !names.contains(name));
        let mut pending: Vec<_> =
            names.iter().chain(own_name).flat_map(|&it| links.named(it)).collect();
        if carrier.kind.is_type() && carrier.file == root.file {
            pending.extend(&links.receivers);
        }
        pending.retain(|&id| names_it(&bodies[id]));
        let mut derived = Derived(pending.iter().map(|&id| (id, own)).collect());
        // Relations only grow, so it ends.
        while let Some(changed) = pending.pop() {
            for user in links.users(changed) {
                let relation = derived.through_operands(bodies, &bodies[user]);
                if relation > derived.of(user) {
                    derived.0.insert(user, relation);
                    pending.push(user);
                }
            }
        }
        derived
    }

    /// In no order.
    pub(super) fn exprs(&self) -> impl Iterator<Item = ExprId> {
        self.0.keys().copied()
    }

    pub(super) fn has(&self, expr: ExprId) -> bool {
        self.of(expr) != Relation::Unrelated
    }

    fn of(&self, expr: ExprId) -> Relation {
        self.0.get(&expr).copied().unwrap_or(Relation::Unrelated)
    }

    fn through_operands(&self, bodies: &Bodies, expr: &Expr) -> Relation {
        let gives = |operand: &ExprId| self.of(*operand) == Relation::Holds;
        let holds = match expr {
            Expr::Local(value) | Expr::Without(value, _) => return self.of(*value),
            Expr::Or(a, b) | Expr::Both(a, b) | Expr::Completed(a, b) => {
                return self.of(*a).max(self.of(*b));
            }
            Expr::Member { base, .. } => gives(base),
            Expr::Call { callee, args, .. } => {
                // `handler.bind(this)`.
                let is_on_it =
                    matches!(bodies[*callee], Expr::Member { base, .. } if self.has(base));
                gives(callee) || is_on_it || args.iter().any(|arg| self.has(arg.value))
            }
            Expr::Nth { tuple, otherwise, .. } => gives(tuple) || self.has(*otherwise),
            Expr::Builtin(_, parts) | Expr::Tuple(parts) => parts.iter().any(|&it| self.has(it)),
            Expr::Record(fields) => fields.iter().any(|&(_, value)| self.has(value)),
            Expr::Lambda { result, .. } => self.has(*result),
            Expr::LambdaInput(lambda, _) => {
                matches!(&bodies[*lambda], Expr::Lambda { context, .. } if gives(context))
            }
            _ => false,
        };
        if holds { Relation::Holds } else { Relation::Unrelated }
    }
}
