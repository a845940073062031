//! JSX: an element that names a component calls it.

use hir_lite::facts::{ExprId, SiteRole};
use hir_lite::syntax::Node;

use super::script::Script;

impl Script<'_, '_> {
    pub(super) fn jsx_element(&mut self, tag: Node<'_>) -> ExprId {
        let name = tag.field("name").filter(|&name| names_component(name));
        let component = self.optional_expr(name);
        for attribute in tag.fields("attribute") {
            let (Some(key), Some(value)) = (attribute.first(), attribute.child("jsx_expression"))
            else {
                self.expr(attribute);
                continue;
            };
            let is_function = value.first().is_some_and(super::functions::is_function);
            let props = if is_function { self.parameter_of(component, 0) } else { ExprId::UNKNOWN };
            let expected = self.implied_member(props, key.text());
            self.expr_expecting(value, expected);
        }
        if let Some(name) = name {
            self.site_for_local(component, name);
            self.call_as(SiteRole::Component, component, Vec::new(), Vec::new());
        }
        ExprId::UNKNOWN
    }
}

/// A bare name in lower case is an element of the host, such as `div`.
fn names_component(name: Node<'_>) -> bool {
    name.kind() == "member_expression"
        || (name.kind() == "identifier" && !name.text().starts_with(char::is_lowercase))
}
