//! Functions, methods and constructors, with or without a body.

use hir_lite::facts::{ExprId, Flags, Kind, LambdaInput, Param, TextRange, TypeRef};
use hir_lite::lower::Builder;
use hir_lite::syntax::Node;

use super::TranslationUnit;
use super::declarations::in_namespaces;
use super::types::{Declarator, QualifiedName};

impl TranslationUnit<'_> {
    pub(super) fn function_definition(&self, b: &mut Builder<'_>, node: Node<'_>) {
        let mut declarator = Declarator::read(node.field("declarator"));
        // The C grammar reads `main(argc) {`, which has no result type, as a type and a name.
        if declarator.function.is_none() {
            let ty = node.field("type");
            declarator.name =
                ty.filter(|_| node.has("parenthesized_declarator")).or(declarator.name);
        }
        self.function(b, node, declarator);
    }

    pub(super) fn function(&self, b: &mut Builder<'_>, node: Node<'_>, declarator: Declarator<'_>) {
        let Some(mut name) = declarator.name.map(QualifiedName::read) else {
            return self.children(b, node);
        };

        if name.qualifiers.last().is_some_and(|&qualifier| self.is_namespace(qualifier)) {
            let mut namespaces = name.segments();
            namespaces.pop();
            name.qualifiers.clear();
            return in_namespaces(b, &namespaces, node, &mut |b| {
                self.named_function(b, node, declarator, &name)
            });
        }
        self.named_function(b, node, declarator, &name);
    }

    fn named_function(
        &self,
        b: &mut Builder<'_>,
        node: Node<'_>,
        declarator: Declarator<'_>,
        name: &QualifiedName<'_>,
    ) {
        let is_in_class = b.kind().is_type();
        let kind = match name.qualifiers.last() {
            Some(&class) if QualifiedName::read(class).name.text == name.name.text => {
                Kind::Constructor
            }
            None if is_in_class && b.item().text == name.name.text => Kind::Constructor,
            None if !is_in_class => Kind::Function,
            _ => Kind::Method,
        };
        let body = node.field("body").or(node.child("try_statement"));
        // A macro's call, which looks like a prototype without a result type.
        if kind == Kind::Function && body.is_none() && node.field("type").is_none() {
            return;
        }
        self.define(b, (kind, name.name), node, |b| {
            self.attach(b, name);
            let specifiers = || {
                node.all_children().chain(declarator.function.into_iter().flat_map(Node::children))
            };
            let is_virtual =
                specifiers().any(|part| matches!(part.kind(), "virtual" | "virtual_specifier"));
            b.flag_if(Flags::FINAL, is_in_class && !is_virtual);
            b.flag_if(Flags::DECLARATION, body.is_none() && !node.has("default_method_clause"));
            b.flag_if(Flags::FALLBACK, name.arguments.is_some());
            let defining_macro = node.field("type").filter(|&ty| takes_as_argument(b, ty, name));
            b.flag_if(Flags::INTERNAL, defining_macro.is_some());
            b.flag_if(Flags::TEST, defining_macro.is_some_and(|name| name.text().contains("TEST")));

            let trailing =
                declarator.function.and_then(|function| function.child("trailing_return_type"));
            let result = trailing.or(node.field("type")).filter(|ty| ty.field("body").is_none());
            b.item().ty = result.map_or(TypeRef::Unknown, |ty| self.ty(b, ty));
            let params = self.parameters(b, declarator.function);
            b.item().params = match body {
                // C has no overloads, so arguments must not choose among functions of one name.
                _ if !self.is_cpp => [Param { variadic: true, ..Param::default() }].into(),
                // Default arguments may be written on a prototype elsewhere.
                Some(_) if !is_in_class => {
                    params.into_iter().map(|param| Param { optional: true, ..param }).collect()
                }
                _ => params.into(),
            };
            let Some(body) = body else { return };
            b.body_opens(body);
            // Those are the parameters of a definition in the old style.
            node.children_of("declaration").for_each(|declaration| self.statement(b, declaration));
            node.children_of("field_initializer_list").for_each(|list| self.children(b, list));
            self.statement(b, body);
        });
    }

    /// Binds the parameters of a function or a lambda.
    pub(super) fn parameters(&self, b: &mut Builder<'_>, function: Option<Node<'_>>) -> Vec<Param> {
        let mut params = Vec::new();
        let list = function.and_then(|function| function.field("parameters"));
        let is_parameter =
            |node: &Node<'_>| (node.is_named() || node.kind() == "...") && node.text() != "void";
        for (index, parameter) in
            (0..).zip(list.into_iter().flat_map(Node::all_children).filter(is_parameter))
        {
            let declarator = Declarator::read(parameter.field("declarator"));
            let ty = declarator.ty(&self.type_field(b, parameter));
            if let Some(name) =
                declarator.name.or(Some(parameter).filter(|it| it.kind() == "identifier"))
            {
                let declared = b.typed(ty.clone());
                let value = match declared {
                    ExprId::UNKNOWN => b.lambda_input(LambdaInput::Param(index)),
                    declared => declared,
                };
                b.bind(name, value);
            }
            self.expr_field(b, parameter, "default_value");
            let optional = parameter.has("=");
            let variadic = parameter.kind() == "..." || parameter.kind().starts_with("variadic");

            params.push(Param { ty, optional, variadic, label: None });
        }
        params
    }
}

/// Whether the type is really a macro that defines the function: `HANDLER(name) { .. }`.
fn takes_as_argument(b: &Builder<'_>, ty: Node<'_>, name: &QualifiedName<'_>) -> bool {
    let between = TextRange { start: ty.range().end, end: name.name.range.start };
    between.slice(b.text()).trim_start().starts_with('(')
}
