//! `define([..], function (..) { .. })`, whose function is the module's top level.

use hir_lite::facts::{Origin, Reach};
use hir_lite::syntax::{Node, Token};

use super::script::{Script, unquoted};
use super::{DEFAULT, functions, modules};

/// The dependencies that the loader itself gives.
const SUPPLIED: [&str; 3] = ["require", "exports", "module"];

/// The arguments of a statement that defines a module, and the function among them.
pub(super) fn definition(statement: Node<'_>) -> Option<(Node<'_>, Node<'_>)> {
    let call = statement.child("call_expression")?;
    call.field("function").filter(|name| name.text() == "define")?;
    let arguments = call.field("arguments")?;
    let factory = arguments.children().last().filter(|&last| functions::is_function(last))?;
    Some((arguments, factory))
}

impl Script<'_, '_> {
    pub(super) fn amd_module(&mut self, arguments: Node<'_>, factory: Node<'_>) {
        let dependencies = arguments.children_of("array").flat_map(Node::children);
        for (id, name) in
            dependencies.map(|id| unquoted(id).text).zip(functions::parameters(factory))
        {
            let specifier =
                if id.starts_with('.') { id.to_owned() } else { format!("{}{id}", modules::AMD) };
            if !SUPPLIED.contains(&id) {
                self.import(
                    Some(name.text()),
                    Origin::Specifier(specifier.into()),
                    &[],
                    Reach::Inside,
                );
            }
        }
        let statements = factory.fields("body").flat_map(Node::children);
        statements.clone().for_each(|statement| self.note_method_owner(statement));
        for statement in statements {
            match statement.first().filter(|_| statement.kind() == "return_statement") {
                Some(value) => {
                    self.export_assignment(Token::implied(DEFAULT, value), value, statement)
                }
                None => self.statement(statement),
            }
        }
    }
}
