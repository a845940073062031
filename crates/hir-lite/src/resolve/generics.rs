//! Simple substitution: binds generic parameters by matching types, and replaces them.

use std::rc::Rc;

use super::ty::{Env, Signature, Ty};
use super::{Candidate, Lookup, Resolver};
use crate::facts::{Expr, Want};
use crate::{Flags, ItemRef, Kind};

impl<'db> Resolver<'db> {
    pub(super) fn substitute(&mut self, ty: &Ty<'db>, env: &Env<'db>) -> Ty<'db> {
        if env.is_empty() {
            return ty.clone();
        }
        self.step(|this| match ty {
            Ty::Param(param) => env.get(*param).unwrap_or(ty).clone(),
            Ty::This(owner) if this.is_subtype(&env.this, super::ty::Head::Item(*owner)) => {
                env.this.clone()
            }
            Ty::Instance(head, args) if !args.is_empty() => {
                Ty::Instance(*head, this.substitute_all(args, env))
            }
            Ty::Static(instance) => this.substitute(instance, env).into_static(),
            Ty::Projection(base, name) => {
                let base = this.substitute(base, env);
                this.project(base, *name)
            }
            Ty::Function(signature) => Ty::Function(this.substitute_signature(signature, env)),
            Ty::Tuple(elements) => Ty::Tuple(this.substitute_all(elements, env)),
            Ty::AnyOf(alternatives) => Ty::AnyOf(this.substitute_all(alternatives, env)),
            Ty::Record(members) => Ty::Record(
                members.iter().map(|(name, ty)| (*name, this.substitute(ty, env))).collect(),
            ),
            _ => ty.clone(),
        })
    }

    fn substitute_all<All: FromIterator<Ty<'db>>>(
        &mut self,
        types: &[Ty<'db>],
        env: &Env<'db>,
    ) -> All {
        types.iter().map(|ty| self.substitute(ty, env)).collect()
    }

    pub(super) fn substitute_signature(
        &mut self,
        signature: &Signature<'db>,
        env: &Env<'db>,
    ) -> Rc<Signature<'db>> {
        Rc::new(Signature {
            receiver: self.substitute(&signature.receiver, env),
            params: self.substitute_all(&signature.params, env),
            result: self.substitute(&signature.result, env),
        })
    }

    /// Binds the parameters in `pattern` to the matching parts of `actual`. The first binding stays.
    pub(super) fn unify(&mut self, pattern: &Ty<'db>, actual: &Ty<'db>, env: &mut Env<'db>) {
        if !actual.is_known() {
            return;
        }
        self.step(|this| match (pattern, actual) {
            (Ty::Param(param), _) if env.get(*param).is_none() => {
                env.bindings.push((*param, actual.clone()));
                let bound = this.bound(*param);
                this.unify(&bound, actual, env);
            }
            (Ty::AnyOf(patterns), _) => {
                // A bare parameter matches anything, so it gets what the others leave.
                let (bare, shaped): (Vec<_>, Vec<_>) =
                    patterns.iter().partition(|ty| matches!(ty, Ty::Param(_)));
                shaped.into_iter().chain(bare).for_each(|pattern| this.unify(pattern, actual, env));
            }
            (Ty::Static(pattern), Ty::Static(actual)) => this.unify(pattern, actual, env),
            (Ty::Tuple(patterns), Ty::Tuple(actuals)) => this.unify_all(patterns, actuals, env),
            (
                Ty::Function(_) | Ty::Instance(..),
                Ty::Function(_) | Ty::Callables(_) | Ty::Literal(..) | Ty::Static(_),
            ) => {
                if let (Some(pattern), Some(actual)) =
                    (this.as_function(pattern), this.as_function(actual))
                {
                    this.unify(&pattern.result, &actual.result, env);
                    this.unify_all(&pattern.params, &actual.params, env);
                }
            }
            (Ty::Instance(head, patterns), _) if !patterns.is_empty() => {
                if let Some(actual) = this.upcast(actual, *head) {
                    this.unify_all(patterns, actual.args(), env);
                }
            }
            _ => {}
        });
    }

    fn unify_all(&mut self, patterns: &[Ty<'db>], actuals: &[Ty<'db>], env: &mut Env<'db>) {
        patterns.iter().zip(actuals).for_each(|(pattern, actual)| self.unify(pattern, actual, env));
    }

    /// How a value of this type can be called, if it can.
    pub(super) fn as_function(&mut self, ty: &Ty<'db>) -> Option<Rc<Signature<'db>>> {
        self.step(|this| match ty {
            Ty::Function(signature) => Some(Rc::clone(signature)),
            Ty::Callables(candidates) => Some(this.signature_of(&candidates[0])),
            Ty::Static(instance) => {
                Some(Rc::new(Signature { result: Ty::clone(instance), ..Signature::default() }))
            }
            Ty::Literal(root, literal) => {
                let code = this.code(*root);
                let Expr::Lambda { result, .. } = code.bodies[*literal] else { return None };
                Some(Rc::new(Signature {
                    result: this.infer(code, result),
                    ..Signature::default()
                }))
            }
            Ty::AnyOf(alternatives) => alternatives.iter().find_map(|ty| this.as_function(ty)),
            Ty::Param(_) | Ty::Projection(..) => {
                let bound = this.upper_bound(ty);
                this.as_function(&bound)
            }
            Ty::Instance(..) => {
                let method = this.single_abstract_method(ty)?;
                Some(this.signature_of(&method))
            }
            _ => None,
        })
    }

    fn signature_of(&mut self, callable: &Candidate<'db>) -> Rc<Signature<'db>> {
        let item = callable.item;
        let params = (0..item.params.len()).map(|index| self.param_type(item, index)).collect();
        let signature = Signature { receiver: Ty::Unknown, params, result: self.item_type(item) };
        self.substitute_signature(&signature, &callable.env)
    }

    /// The method that a lambda implements when it is passed as this interface.
    fn single_abstract_method(&mut self, ty: &Ty<'db>) -> Option<Candidate<'db>> {
        let interface = ty.item().filter(|item| item.kind == Kind::Interface)?;
        let is_abstract = |item: &ItemRef<'_>| {
            item.kind == Kind::Method && item.flags.contains(Flags::DECLARATION)
        };
        let lineage = self.lineage(ty);
        let mut methods =
            lineage.iter().filter_map(Ty::item).flat_map(ItemRef::children).filter(is_abstract);
        let name = methods.next()?.name;
        if methods.any(|other| other.name != name) {
            return None;
        }
        self.inherited_members(ty, ty, Lookup::new(name, Want::Function, interface))
            .into_iter()
            .next()
    }
}
