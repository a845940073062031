//! The pieces of script that stand in a component's markup.

use hir_lite::facts::{ExprId, SiteRole};
use hir_lite::syntax::{Node, Token};

use super::patterns::Binding;
use super::script::Script;

/// Scopes in markup nest by recursion. Deeper ones than this share the scope around them.
pub(crate) const MAX_SCOPE_DEPTH: usize = 32;

impl Script<'_, '_> {
    pub(crate) fn allow_jsx(&mut self) {
        self.state.has_jsx = true;
    }

    pub(crate) fn template_expr(&mut self, code: Token<'_>) -> ExprId {
        let lower = |script: &mut Script<'_, '_>, root: Node<'_>| {
            script.optional_expr(root.first().and_then(Node::first))
        };
        self.snippet(("(", code.range, "\n)"), lower).unwrap_or_default()
    }

    /// Statements, or declarations after a `keyword`. What they declare is local.
    pub(crate) fn template_statements(&mut self, keyword: &str, code: Token<'_>) {
        self.snippet((keyword, code.range, ""), |script, root| {
            script.state.place.in_block = true;
            script.statements(root);
        });
    }

    /// Binds a list of parameters, the first of them to `value`.
    pub(crate) fn template_parameters(&mut self, list: Token<'_>, mut value: ExprId) {
        self.snippet(("(", list.range, ") => 0"), |script, root| {
            let function = root.descendants().find(|node| node.kind() == "arrow_function");
            for parameter in function.into_iter().flat_map(super::functions::parameters) {
                let parameter = super::functions::Parameter::of(parameter);
                let ty = script.optional_type(parameter.annotation);
                let declared = script.typed(ty);
                let value = script.or(declared, std::mem::take(&mut value));
                script.pattern(parameter.pattern, value, Binding::Local);
            }
        });
    }

    /// Binds the parameters of a loop over `items`.
    pub(crate) fn template_loop(&mut self, parameters: Token<'_>, items: Token<'_>) {
        let items = self.template_expr(items);
        let item = self.element_of(items);
        self.template_parameters(parameters, item);
    }

    /// Calls the component that a tag names: `Panel` or `Tabs.Panel`.
    pub(crate) fn template_component(&mut self, name: Token<'_>) {
        let component = match name.split_once(".") {
            Some(_) => self.template_expr(name),
            None => self.name(name),
        };
        self.call_as(SiteRole::Component, component, Vec::new(), Vec::new());
    }
}
