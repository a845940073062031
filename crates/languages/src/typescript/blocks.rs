//! Statements, and the scopes that they open.

use hir_lite::facts::ExprId;
use hir_lite::syntax::Node;

use super::commonjs;
use super::items::{Declaration, Visibility};
use super::patterns::Binding;
use super::script::Script;

impl Script<'_, '_> {
    pub(super) fn file(&mut self, root: Node<'_>) {
        let mut statements = root
            .children()
            .filter(|it| !it.text().contains("use strict") || it.has("call_expression"));
        if let (Some((arguments, factory)), None) =
            (statements.next().and_then(super::amd::definition), statements.next())
        {
            return self.amd_module(arguments, factory);
        }
        self.state.is_module = root
            .children()
            .any(|node| matches!(node.kind(), "import_statement" | "export_statement"))
            || commonjs::is_used_in(root);
        if !self.state.is_module {
            self.package([]);
        }
        self.statements(root);
    }

    /// The statements of `block`, in the current scope.
    pub(crate) fn statements(&mut self, block: Node<'_>) {
        block.children().for_each(|statement| self.note_method_owner(statement));
        if self.has_locals() {
            block.children().for_each(|statement| self.hoist(statement));
        }
        block.children().for_each(|statement| self.statement(statement));
    }

    pub(super) fn function_body(&mut self, body: Node<'_>) {
        self.hoist_vars(body);
        self.statements(body);
    }

    pub(super) fn has_locals(&self) -> bool {
        self.state.place.in_block || self.in_code()
    }

    pub(super) fn statement(&mut self, node: Node<'_>) {
        match node.kind() {
            "import_statement" => self.import_statement(node),
            "export_statement" => self.export_statement(node),
            "statement_block" | "switch_case" | "switch_default" => {
                self.block(|it| it.statements(node))
            }
            "for_statement" => {
                self.block(|it| node.children().for_each(|child| it.statement(child)))
            }
            "for_in_statement" => self.block(|it| it.for_in(node)),
            "catch_clause" => self.block(|it| it.catch(node)),
            "if_statement" => self.if_statement(node),
            "return_statement" => node.children().for_each(|value| self.return_value(value)),
            "expression_statement" => {
                node.children().for_each(|child| self.expression_statement(child, node))
            }
            _ if self.declaration(node, node, Visibility::Local) => {}
            _ if is_compound(node) => node.children().for_each(|child| self.statement(child)),
            _ => _ = self.expr(node),
        }
    }

    fn expression_statement(&mut self, expression: Node<'_>, statement: Node<'_>) {
        if expression.kind() == "internal_module" {
            self.declaration(expression, statement, Visibility::Local);
        } else if !self.defining_statement(expression, statement) {
            self.expr(expression);
        }
    }

    fn block(&mut self, lower: impl FnOnce(&mut Script<'_, '_>)) {
        self.scoped(|it| {
            it.state.place.in_block = true;
            lower(it);
        });
    }

    /// Puts a statement's names in scope for the whole block, as closures may use them early.
    fn hoist(&mut self, statement: Node<'_>) {
        if !matches!(statement.kind(), "lexical_declaration" | "variable_declaration") {
            if let Some(declared) = Declaration::of(statement, statement, self.state) {
                self.hoist_definition(&declared);
            }
            return;
        }
        for declarator in statement.children_of("variable_declarator") {
            if let Some(declared) = Declaration::of_variable(declarator, statement, self.state) {
                self.hoist_definition(&declared);
            } else if statement.kind() == "lexical_declaration" {
                self.reserve(declarator);
            }
        }
    }

    /// A `var` belongs to its function, whatever block it is written in.
    fn hoist_vars(&mut self, node: Node<'_>) {
        for child in node.children() {
            if child.kind() == "variable_declaration" {
                child.children().for_each(|declarator| self.reserve(declarator));
            } else if is_compound(child) {
                self.hoist_vars(child);
            }
        }
    }

    fn reserve(&mut self, declarator: Node<'_>) {
        let is_import = self.imported_by(declarator).is_some();
        if let Some(pattern) = declarator.field("name").filter(|_| !is_import) {
            self.pattern(pattern, ExprId::UNKNOWN, Binding::Reserve);
        }
    }

    fn for_in(&mut self, node: Node<'_>) {
        let items = self.optional_expr(node.field("right"));
        let item =
            if node.has("of") { self.element_of(items) } else { self.builtin("String", &[]) };
        if let Some(pattern) = node.field("left") {
            self.pattern(
                pattern,
                item,
                if node.field("kind").is_some() { Binding::Local } else { Binding::Assign },
            );
        }
        node.fields("body").for_each(|body| self.statement(body));
    }

    fn catch(&mut self, node: Node<'_>) {
        if let Some(pattern) = node.field("parameter") {
            self.pattern(pattern, ExprId::UNKNOWN, Binding::Local);
        }
        node.fields("body").for_each(|body| self.statement(body));
    }

    fn if_statement(&mut self, node: Node<'_>) {
        let Some(condition) = node.field("condition") else { return self.statements(node) };
        self.expr(condition);
        for (branch, holds) in [("consequence", true), ("alternative", false)] {
            let Some(branch) = node.field(branch) else { continue };
            self.scoped(|it| {
                it.narrow(condition, holds);
                it.statement(branch);
            });
        }
        if node.field("consequence").is_some_and(always_leaves) {
            self.narrow(condition, false);
        }
    }
}

/// Whether the node holds statements of the same function.
fn is_compound(node: Node<'_>) -> bool {
    matches!(
        node.kind(),
        "statement_block"
            | "if_statement"
            | "else_clause"
            | "for_statement"
            | "for_in_statement"
            | "while_statement"
            | "do_statement"
            | "with_statement"
            | "labeled_statement"
            | "try_statement"
            | "catch_clause"
            | "finally_clause"
            | "switch_statement"
            | "switch_body"
            | "switch_case"
            | "switch_default"
            | "ERROR"
    )
}

fn always_leaves(statement: Node<'_>) -> bool {
    match statement.kind() {
        "statement_block" => statement.children().last().is_some_and(always_leaves),
        kind => matches!(
            kind,
            "return_statement" | "throw_statement" | "continue_statement" | "break_statement"
        ),
    }
}
