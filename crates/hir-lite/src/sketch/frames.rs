//! Reads a function as one call runs it, and a loop as it runs for one element.

use std::hash::BuildHasher;

use base_db::File;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use super::{Expr, Form};
use crate::Kind;

/// The calls that run their function for each element of their receiver.
const ITERATORS: [&str; 5] = ["forEach", "each", "map", "flatMap", "ForEach"];

/// What the parameters of a function or a loop are given.
pub struct Frame<'db> {
    scope: Expr<'db>,
    /// The call, or the element.
    cause: Expr<'db>,
    /// By the index of the parameter's phrase. A variadic one is listed for each argument.
    given: Vec<(u32, Expr<'db>)>,
    id: u64,
}

/// The identity of a phrase in its frame. It holds until the file's sketch changes.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Spot {
    pub file: File,
    index: u32,
    frame: u64,
}

impl<'db> Frame<'db> {
    pub fn of_call(call: Expr<'db>, function: Expr<'db>) -> Frame<'db> {
        let given = call.passed_to(function).into_iter();
        Frame::new(function, call, given.map(|(parameter, it)| (parameter.index, it)).collect())
    }

    /// `scope` is a loop, or the function that is run for each element.
    pub fn of_element(scope: Expr<'db>, element: Expr<'db>) -> Frame<'db> {
        let variable = scope.children().find(|it| it.form() == Form::Parameter);
        Frame::new(scope, element, variable.map(|it| (it.index, element)).into_iter().collect())
    }

    fn new(scope: Expr<'db>, cause: Expr<'db>, given: Vec<(u32, Expr<'db>)>) -> Frame<'db> {
        Frame { scope, cause, given, id: FxBuildHasher.hash_one((cause.spot(), scope.spot())) }
    }

    /// The function or the loop, with its parameters bound.
    pub fn scope(&self) -> Expr<'_> {
        Expr { frame: Some(self), ..self.scope }
    }

    pub(super) fn outer(&self) -> Option<&'db Frame<'db>> {
        self.scope.frame
    }

    pub(super) fn holds(&self, index: u32) -> bool {
        (self.scope.index..self.scope.phrase().end).contains(&index)
    }
}

impl<'db> Expr<'db> {
    pub fn spot(self) -> Spot {
        Spot { file: self.file, index: self.index, frame: self.frame.map_or(0, |it| it.id) }
    }

    /// The call or the element for which it is read.
    pub fn cause(self) -> Option<Expr<'db>> {
        Some(self.frame?.cause)
    }

    /// For a loop, or a function that is run for each element of a list: those, if they are known.
    pub fn rounds(self) -> Option<Vec<Expr<'db>>> {
        let list = match self.form() {
            Form::Loop => self.held()?,
            _ => self.call_of_block().filter(|it| ITERATORS.contains(&it.name()))?.receiver()?,
        };
        list.elements()
    }

    /// Each parameter of a function with what this call gives it.
    pub fn passed_to(self, function: Expr<'db>) -> Vec<(Expr<'db>, Expr<'db>)> {
        let (item, mut parameters) = (function.owner(), Vec::from_iter(function.parameters()));
        let is_member = item.kind == Kind::Method || item.kind == Kind::Constructor;
        let mut passed = Vec::new();
        if (is_member || item.receiver.is_some()) && parameters.len() > item.params.len() {
            passed.extend(Some(parameters.remove(0)).zip(self.receiver()));
        }
        let rest = parameters.last().filter(|_| item.params.last().is_some_and(|it| it.variadic));
        let mut positional = parameters.iter();
        for entry in self.entries() {
            let parameter = match entry.label {
                Some(label) => parameters.iter().find(|it| it.name() == label.label()),
                None => positional.next().or(rest),
            };
            passed.extend(parameter.map(|&it| (it, entry.value)));
        }
        passed
    }

    /// Whether a name is a parameter of a function, a part of one, or an element of one.
    pub fn is_input_of(self, function: Expr<'_>) -> bool {
        let Some(binding) = self.value().chain().last().and_then(Expr::binding) else {
            return false;
        };
        let whole = binding.parent().filter(|_| binding.form() == Form::Part).unwrap_or(binding);
        let source = match (whole.form(), whole.parent()) {
            (Form::Parameter, Some(scope)) if scope.spot() == function.spot() => return true,
            (Form::Parameter, Some(scope)) if scope.form() == Form::Loop => scope.held(),
            (Form::Parameter, Some(scope)) => scope.call_of_block().and_then(Expr::receiver),
            _ => whole.held(),
        };
        source.is_some_and(|it| it.index < self.index && it.is_input_of(function))
    }

    /// The arguments of a parameter. `None` outside a frame of its function.
    pub(super) fn given(self) -> Option<Vec<Expr<'db>>> {
        let frame = self.frame.filter(|it| Some(it.scope) == self.parent())?;
        Some(frame.given.iter().filter(|it| it.0 == self.index).map(|it| it.1).collect())
    }
}
