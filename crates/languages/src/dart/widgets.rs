//! Flutter builds what code only constructs, so a widget's constructor leads on to `build`.

use hir_lite::facts::{ExprId, Kind, SiteRole};
use hir_lite::lower::Builder;
use hir_lite::syntax::{Node, Token};

const CREATE_STATE: &str = "createState";

/// Runs at the end of a function that gives `result`.
pub(super) fn lifecycle(b: &mut Builder<'_>, function: Node<'_>, result: ExprId) {
    let (widget, methods) = match b.kind() {
        Kind::Constructor if is_in_widget(function) => (b.this(), ["build", CREATE_STATE]),
        Kind::Method if b.item().text == CREATE_STATE => (result, ["initState", "build"]),
        _ => return,
    };
    for name in methods {
        let method = b.member(widget, Token::implied(name, function));
        b.call_as(SiteRole::Component, method, Vec::new(), Vec::new());
    }
}

fn is_in_widget(member: Node<'_>) -> bool {
    let mut around = std::iter::successors(member.parent(), |node| node.parent());
    let base = around.find_map(|class| class.field("superclass")?.field("type"));
    base.is_some_and(|base| base.text().ends_with("Widget"))
}
