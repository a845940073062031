//! Light types: enough to know which members a value has, and no more.

use std::rc::Rc;

use super::{Candidate, Module};
use crate::facts::ExprId;
use crate::{ItemRef, Name};

#[derive(Clone, Debug, Default)]
pub(super) enum Ty<'db> {
    #[default]
    Unknown,
    Instance(Head<'db>, Rc<[Ty<'db>]>),
    /// A type as a value.
    Static(Rc<Ty<'db>>),
    Module(Module),
    Param(GenericParam<'db>),
    /// The receiver inside this type: the type itself, or whichever subtype a caller has.
    This(ItemRef<'db>),
    /// An associated type of something that is not known yet.
    Projection(Rc<Ty<'db>>, Name),
    /// Named functions as a value.
    Callables(Rc<[Candidate<'db>]>),
    Function(Rc<Signature<'db>>),
    /// A lambda or a record literal in the item's file, whose parts are inferred on demand.
    Literal(ItemRef<'db>, ExprId),
    Tuple(Rc<[Ty<'db>]>),
    AnyOf(Rc<[Ty<'db>]>),
    Record(Rc<[(Name, Ty<'db>)]>),
}

/// A type without its arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Head<'db> {
    Item(ItemRef<'db>),
    /// Outside the workspace and the prelude; only its bare name is known.
    Foreign(Name),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct GenericParam<'db> {
    pub(super) owner: ItemRef<'db>,
    pub(super) index: usize,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Signature<'db> {
    pub(super) receiver: Ty<'db>,
    pub(super) params: Vec<Ty<'db>>,
    pub(super) result: Ty<'db>,
}

/// What [`Ty::This`] and generic parameters stand for.
#[derive(Clone, Debug, Default)]
pub(super) struct Env<'db> {
    pub(super) this: Ty<'db>,
    pub(super) bindings: Vec<(GenericParam<'db>, Ty<'db>)>,
}

impl<'db> Ty<'db> {
    pub(super) fn plain(head: Head<'db>) -> Ty<'db> {
        Ty::Instance(head, Rc::default())
    }

    /// A type with its own parameters as arguments.
    pub(super) fn generic(item: ItemRef<'db>) -> Ty<'db> {
        Ty::Instance(Head::Item(item), GenericParam::of(item).map(Ty::Param).collect())
    }

    /// Whatever a name from outside the workspace is: a module, a type or a function.
    pub(super) fn outside(name: Name) -> Ty<'db> {
        Ty::plain(Head::Foreign(name)).into_static()
    }

    pub(super) fn any_of(alternatives: impl IntoIterator<Item = Ty<'db>>) -> Ty<'db> {
        let mut known: Vec<_> = alternatives.into_iter().filter(Ty::is_known).collect();
        if known.len() > 1 { Ty::AnyOf(known.into()) } else { known.pop().unwrap_or_default() }
    }

    pub(super) fn into_static(self) -> Ty<'db> {
        if self.is_known() { Ty::Static(Rc::new(self)) } else { self }
    }

    pub(super) fn is_known(&self) -> bool {
        !matches!(self, Ty::Unknown)
    }

    pub(super) fn or_else(self, next: impl FnOnce() -> Ty<'db>) -> Ty<'db> {
        if self.is_known() { self } else { next() }
    }

    pub(super) fn head(&self) -> Option<Head<'db>> {
        match self {
            Ty::Instance(head, _) => Some(*head),
            Ty::This(item) => Some(Head::Item(*item)),
            _ => None,
        }
    }

    pub(super) fn item(&self) -> Option<ItemRef<'db>> {
        match self.head()? {
            Head::Item(item) => Some(item),
            Head::Foreign(_) => None,
        }
    }

    pub(super) fn args(&self) -> &[Ty<'db>] {
        match self {
            Ty::Instance(_, args) | Ty::Tuple(args) => args,
            _ => &[],
        }
    }
}

impl Head<'_> {
    pub(super) fn name(self) -> Name {
        match self {
            Head::Item(item) => item.name,
            Head::Foreign(name) => name,
        }
    }
}

impl<'db> GenericParam<'db> {
    pub(super) fn of(owner: ItemRef<'db>) -> impl Iterator<Item = GenericParam<'db>> {
        (0..owner.generics.len()).map(move |index| GenericParam { owner, index })
    }
}

impl<'db> Env<'db> {
    /// Binds an item's generic parameters to arguments, in order.
    pub(super) fn of(owner: ItemRef<'db>, args: &[Ty<'db>]) -> Env<'db> {
        let mut env = Env::default();
        env.bind_all(owner, args);
        env
    }

    pub(super) fn bind_all(&mut self, owner: ItemRef<'db>, args: &[Ty<'db>]) {
        let bindings = GenericParam::of(owner).zip(args.iter().cloned());
        self.bindings.extend(bindings.filter(|(_, arg)| arg.is_known()));
    }

    pub(super) fn get(&self, param: GenericParam<'db>) -> Option<&Ty<'db>> {
        self.bindings.iter().find(|(bound, _)| *bound == param).map(|(_, ty)| ty)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.bindings.is_empty() && !self.this.is_known()
    }
}
