//! Builder helpers for statically typed languages, whose syntax leaves out what types already say.

use super::Builder;
use crate::Name;
use crate::facts::{Arg, Expr, ExprId, SiteRole, TextRange, TypeRef, Want};
use crate::syntax::{Node, Token};

impl Builder<'_> {
    /// Whether a `return` here gives the result of a lambda, rather than of the definition.
    pub fn in_lambda(&self) -> bool {
        self.context.lambda.is_some()
    }

    /// Lowers syntax a second time, without naming anything twice.
    pub fn without_sites<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let (sites, exprs) = (self.sites.len(), self.exprs.len());
        let lowered = lower(self);
        self.sites.truncate(sites);
        self.site_of[exprs..].fill(None);
        lowered
    }

    /// Whether a local is a lambda, or is declared with a function type.
    pub fn is_written_as_function(&self, local: ExprId) -> bool {
        match &self.exprs[local.0 as usize] {
            Expr::Typed(_, ty) => matches!(**ty, TypeRef::Function(_)),
            Expr::Param(item, index) => {
                let param = self.items[item.index()].params.get(*index as usize);
                param.is_some_and(|param| matches!(param.ty, TypeRef::Function(_)))
            }
            Expr::Or(declared, _) => self.is_written_as_function(*declared),
            expr => matches!(expr, Expr::Lambda { .. }),
        }
    }

    /// An argument that is a member of the type that the call expects.
    pub fn contextual(&mut self, member: &str) -> ExprId {
        self.push(Expr::Contextual(Name::new(member)))
    }

    /// A value of the type that a call expects of its argument `index`. That argument must not depend
    /// on this value, or each would wait for the other.
    pub fn expected_by(&mut self, call: ExprId, index: usize) -> ExprId {
        self.push(Expr::Expected(call, index as u32))
    }

    /// Where a constructor is called like a function, only its capital shows that a name from outside
    /// the workspace is a type.
    pub fn or_constructed(&mut self, result: ExprId, callee: Node<'_>) -> ExprId {
        if callee.first().is_some() || !callee.text().starts_with(char::is_uppercase) {
            return result;
        }
        let instance = self.typed(TypeRef::named(callee.text(), []));
        self.or(result, instance)
    }

    /// Calls a constructor of a type that is not spelled at `at`: `new(..)`.
    pub fn construct(&mut self, ty: &TypeRef, args: Vec<Arg>, at: impl Into<TextRange>) {
        let TypeRef::Path { segments, args: type_args } = ty else { return };
        let (want, scope, start) = (Want::Type, self.context.item, at.into().start);
        let callee = segments.iter().fold(None, |base, &name| {
            Some(self.push(match base {
                Some(base) => Expr::Member { base, name, want, scope },
                None => Expr::Name { name, want, scope, receivers: ExprId::UNKNOWN },
            }))
        });
        if let Some(callee) = callee {
            self.add_site(callee, SiteRole::Use, TextRange { start, end: start });
            self.call_as(SiteRole::Call, callee, args, type_args.to_vec());
        }
    }

    /// A constructor hands over to another: of its own type after `this`, else of the superclass.
    pub fn delegate<'n>(&mut self, keyword: impl Into<Token<'n>>, args: Vec<Arg>) {
        let (keyword, Some(class)) = (keyword.into(), self.enclosing(|item| item.kind.is_type()))
        else {
            return;
        };
        let class = &self.items[class.index()];
        let ty = match keyword.text {
            "this" => TypeRef::named(&class.text, []),
            _ => class.supertypes.first().cloned().unwrap_or_default(),
        };
        self.construct(&ty, args, keyword.range);
    }
}
