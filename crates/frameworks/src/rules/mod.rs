//! The shapes of wiring. A framework fills in a few of them.

mod controllers;
mod handlers;
mod markup;
mod messages;
mod pages;
mod requests;
mod routers;

pub(crate) use self::controllers::Controllers;
pub(crate) use self::handlers::{add_route, handler, member};
pub(crate) use self::markup::{Callable, Markup, Renders, add_calls_in};
pub(crate) use self::messages::{Emits, Handles, JOB_METHODS, Key, Listens, Runs, Subject};
pub(crate) use self::pages::{Handled, Pages, default_export};
pub(crate) use self::requests::{Clients, NamedRoutes};
pub(crate) use self::routers::{Routers, Scoping};
use crate::scan::{Phase, Rule, Scan};
use crate::source::Expr;

/// What only one framework does with a call.
pub(crate) struct Custom {
    pub(crate) phase: Phase,
    pub(crate) marks: &'static [&'static str],
    pub(crate) call: fn(&mut Scan<'_>, Expr<'_>) -> Option<()>,
}

impl Rule for Custom {
    fn phase(&self) -> Phase {
        self.phase
    }

    fn marks(&self) -> &'static [&'static str] {
        self.marks
    }

    fn call(&self, scan: &mut Scan<'_>, call: Expr<'_>) {
        (self.call)(scan, call);
    }
}

/// What only one framework does with a whole file.
pub(crate) struct CustomFile {
    pub(crate) phase: Phase,
    pub(crate) marks: &'static [&'static str],
    pub(crate) root: fn(&mut Scan<'_>, Expr<'_>),
}

impl Rule for CustomFile {
    fn phase(&self) -> Phase {
        self.phase
    }

    fn marks(&self) -> &'static [&'static str] {
        self.marks
    }

    fn root(&self, scan: &mut Scan<'_>, root: Expr<'_>) {
        (self.root)(scan, root);
    }
}
