//! Members, calls, attributes, and their arguments.

use base_db::{Db, File};

use super::{Expr, Form};
use crate::Def;
use crate::facts::{ItemId, Role};

/// An argument, an attribute of an element, or an entry of a collection.
#[derive(Clone, Copy)]
pub struct Entry<'db> {
    pub label: Option<Expr<'db>>,
    pub value: Expr<'db>,
}

impl<'db> Expr<'db> {
    /// The calls whose [`owner`](Self::owner) is a definition, by offset.
    pub fn calls_of(db: &'db dyn Db, def: Def) -> impl Iterator<Item = Expr<'db>> {
        let all = calls_by_owner(db, def.file);
        let (root, id) = (Expr::root(db, def.file), def.item(db).id);
        let own =
            all[all.partition_point(|it| it.0 < id)..].iter().take_while(move |it| it.0 == id);
        own.filter_map(move |&(_, index)| Some(root?.at(index)))
    }

    /// A construction and an attribute count as calls.
    pub fn is_call(self) -> bool {
        matches!(self.form(), Form::Call | Form::Attribute)
    }

    /// Whether it is a decorator, an annotation or an attribute of the definition around it.
    pub fn is_attribute(self) -> bool {
        self.form() == Form::Attribute
    }

    /// What it is a member of.
    pub fn receiver(self) -> Option<Expr<'db>> {
        self.children().next().filter(|first| first.phrase().role == Role::Receiver)
    }

    /// Itself, its receiver, that one's receiver, and so on.
    pub fn chain(self) -> impl Iterator<Item = Expr<'db>> {
        std::iter::successors(Some(self), |expr| expr.receiver())
    }

    /// The calls that are made on its result, one after the other.
    pub fn calls_after(self) -> impl Iterator<Item = Expr<'db>> {
        let next = |&call: &Expr<'db>| {
            call.parent().filter(|outer| outer.is_call() && outer.receiver() == Some(call))
        };
        std::iter::successors(next(&self), next)
    }

    /// What the name of a bare call is bound to: `make()`, after `const run = make()`.
    pub fn callee_value(self) -> Option<Expr<'db>> {
        let binding = self.binding().filter(|it| it.form() == Form::Binding)?;
        Some(binding.held()?.value())
    }

    /// What the name of a bare call is taken from: `make()`, after `const { run } = make()`.
    pub fn callee_holder(self) -> Option<Expr<'db>> {
        let whole = self.binding().filter(|it| it.form() == Form::Part)?.parent()?;
        whole.held().filter(|_| whole.form() == Form::Destructuring)
    }

    /// The call whose result it calls: `wrap(1)` in `wrap(1)(handler)`.
    pub fn inner_call(self) -> Option<Expr<'db>> {
        self.children().next().filter(|it| it.is_call() && it.offset() == self.offset())
    }

    pub fn parameters(self) -> impl Iterator<Item = Expr<'db>> {
        self.children().filter(move |child| self.is_function() && child.form() == Form::Parameter)
    }

    /// What a function returns, without what the functions inside it do.
    pub fn results(self) -> Vec<Expr<'db>> {
        let is_own = |it: &Expr<'db>| it.ancestors().find(|it| it.is_function()) == Some(self);
        let returns = self.descendants().filter(|it| it.form() == Form::Return).filter(is_own);
        returns.chain([self]).filter_map(Expr::held).collect()
    }

    /// The arguments of a call, the attributes of an element, or the entries of a collection.
    pub fn entries(self) -> Vec<Entry<'db>> {
        let mut entries = Vec::new();
        if !self.is_call() && !matches!(self.form(), Form::Collection | Form::Element) {
            return entries;
        }
        let mut label = None;
        for child in self.children() {
            match child.phrase().role {
                Role::Label => label = Some(child),
                Role::Argument => entries.push(Entry { label: label.take(), value: child }),
                _ => {}
            }
        }
        entries
    }

    /// Those that have no label.
    pub fn args(self) -> Vec<Expr<'db>> {
        let unlabelled = self.entries().into_iter().filter(|entry| entry.label.is_none());
        unlabelled.map(|entry| entry.value).collect()
    }

    pub fn arg(self, index: usize) -> Option<Expr<'db>> {
        self.args().get(index).copied()
    }

    /// The argument with one of these labels, or such an entry of a map among the arguments.
    pub fn option(self, labels: &[&str]) -> Option<Expr<'db>> {
        let maps = self.args().into_iter().filter(|arg| arg.is_collection() && self.is_call());
        let mut entries = self.entries().into_iter().chain(maps.flat_map(Expr::entries));
        let is_it = |entry: &Entry<'_>| entry.label.is_some_and(|it| labels.contains(&it.label()));
        Some(entries.find(is_it)?.value)
    }

    /// As the key of an entry, which may be a name or a string.
    pub fn label(self) -> &'db str {
        &self.phrase().word
    }

    /// The function that a call gets last, or the block after it.
    pub fn block(self) -> Option<Expr<'db>> {
        self.child(Role::Block).or_else(|| self.args().pop()).filter(|last| last.is_function())
    }

    /// The call that a function is the block of.
    pub fn call_of_block(self) -> Option<Expr<'db>> {
        self.parent().filter(|call| call.is_call() && call.block() == Some(self))
    }
}

/// Each with its index in the sketch.
#[base_db::query(capacity = 96)]
fn calls_by_owner(db: &dyn Db, file: File) -> Vec<(ItemId, u32)> {
    let all = Expr::root(db, file).into_iter().flat_map(Expr::descendants);
    let placed = |it: Expr<'_>| (it.placed.item_around(it.range()), it.offset(), it.index);
    let mut calls: Vec<_> = all.filter(|it| it.is_call()).map(placed).collect();
    calls.sort_unstable();
    calls.into_iter().map(|(owner, _, index)| (owner, index)).collect()
}
