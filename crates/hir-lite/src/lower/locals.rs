//! Local variables, which exist only while lowering.

use rustc_hash::FxHashMap;

use super::Builder;
use crate::Name;
use crate::facts::ExprId;

#[derive(Default)]
pub(super) struct Locals {
    values: FxHashMap<Name, ExprId>,
    /// Each binding with the value that it hides, to restore when its scope ends.
    hidden: Vec<(Name, Option<ExprId>)>,
}

impl Builder<'_> {
    /// Runs `lower` in a block: what it binds is gone afterwards.
    pub(crate) fn scoped<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.locals.hidden.len();
        let lowered = lower(self);
        for (name, hidden) in self.locals.hidden.drain(outer..).rev() {
            match hidden {
                Some(value) => self.locals.values.insert(name, value),
                None => self.locals.values.remove(&name),
            };
        }
        lowered
    }

    /// Runs `lower` in a function that does not capture the locals around it.
    pub(crate) fn isolated<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::take(&mut self.locals);
        let lowered = lower(self);
        self.locals = outer;
        lowered
    }

    /// Declares a local until the end of the block. Binding a name again narrows it: a smart cast.
    pub(crate) fn bind(&mut self, name: &str, value: ExprId) {
        let name = Name::new(name);
        let hidden = self.locals.values.insert(name, value);
        self.locals.hidden.push((name, hidden));
    }

    /// Gives a local a new value, keeping its old type if the new one is unknown. Returns whether
    /// there is such a local.
    pub(crate) fn assign(&mut self, name: &str, value: ExprId) -> bool {
        let Some(old) = self.local(name) else { return false };
        let value = self.or(value, old);
        self.locals.values.insert(Name::new(name), value);
        true
    }

    pub(crate) fn local(&self, name: &str) -> Option<ExprId> {
        self.locals.values.get(&Name::new(name)).copied()
    }
}
