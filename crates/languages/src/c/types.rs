//! Written types, qualified names and declarators.

use hir_lite::facts::{ExprId, TypeRef, Want};
use hir_lite::lower::Builder;
use hir_lite::syntax::{Node, Token};

use super::TranslationUnit;

/// What a declarator says, without the pointers, references and array bounds around the name.
#[derive(Clone, Copy, Default)]
pub(super) struct Declarator<'s> {
    pub(super) name: Option<Node<'s>>,
    /// The declarator with the parameters, if a function or a pointer to one is declared.
    pub(super) function: Option<Node<'s>>,
    /// The name is that of a pointer or a reference, rather than of a function or an object.
    pub(super) is_indirect: bool,

    pub(super) value: Option<Node<'s>>,
}

impl<'s> Declarator<'s> {
    pub(super) fn read(node: Option<Node<'s>>) -> Declarator<'s> {
        let mut declarator = Declarator::default();
        let mut next = node;
        while let Some(node) = next {
            match node.kind().trim_start_matches("abstract_") {
                "init_declarator" => declarator.value = node.field("value"),
                "function_declarator" => {
                    (declarator.function, declarator.is_indirect) = (Some(node), false)
                }
                "pointer_declarator" | "reference_declarator" => declarator.is_indirect = true,

                "array_declarator"
                | "parenthesized_declarator"
                | "attributed_declarator"
                | "variadic_declarator" => {}
                _ => {
                    let cast = node.descendants().find(|inner| inner.kind() == "operator_cast");
                    declarator.function =
                        cast.and_then(|cast| cast.field("declarator")).or(declarator.function);
                    declarator.name = Some(node);
                    break;
                }
            }
            let is_inner = |child: &Node<'_>| {
                ["declarator", "identifier", "name"].iter().any(|end| child.kind().ends_with(end))
            };
            next = node
                .field("declarator")
                .or_else(|| node.children().find(is_inner).filter(|_| !node.has("[")));
        }
        declarator
    }

    pub(super) fn is_function(self) -> bool {
        self.function.is_some() && !self.is_indirect
    }

    /// The declared type, given what the specifiers say.
    pub(super) fn ty(self, base: &TypeRef) -> TypeRef {
        if self.function.is_some() {
            TypeRef::function(Vec::new(), base.clone())
        } else {
            base.clone()
        }
    }
}

/// `a::b<T>::c<U>` as `a`, `b` and `c`, with the arguments of `c`.
pub(super) struct QualifiedName<'s> {
    pub(super) qualifiers: Vec<Node<'s>>,
    pub(super) name: Token<'s>,
    pub(super) arguments: Option<Node<'s>>,
    /// Starts with `::`.
    pub(super) is_global: bool,
}

impl<'s> QualifiedName<'s> {
    pub(super) fn read(mut node: Node<'s>) -> QualifiedName<'s> {
        let (mut qualifiers, mut arguments) = (Vec::new(), None);
        let is_global = node.kind() == "qualified_identifier" && node.field("scope").is_none();
        loop {
            let inner = match node.kind() {
                "qualified_identifier" => {
                    qualifiers.extend(node.field("scope"));
                    node.fields("name").find(|name| name.is_named())
                }
                "template_type" | "template_function" | "template_method" => {
                    arguments = node.field("arguments");
                    node.field("name")
                }
                "dependent_name" => node.first(),
                _ => None,
            };
            match inner {
                Some(inner) => node = inner,
                None => {
                    return QualifiedName {
                        qualifiers,
                        name: spelling(node),
                        arguments,
                        is_global,
                    };
                }
            }
        }
    }

    pub(super) fn segments(&self) -> Vec<Token<'s>> {
        let qualifiers =
            self.qualifiers.iter().map(|&qualifier| QualifiedName::read(qualifier).name);
        qualifiers.chain([self.name]).collect()
    }
}

/// The name of an operator is the same with and without a space.
fn spelling(name: Node<'_>) -> Token<'_> {
    let text = match (name.kind(), name.text().strip_prefix("operator").map(str::trim)) {
        ("operator_name", Some("()")) => "operator()",
        ("operator_name", Some("->")) => "operator->",
        ("operator_name", Some("[]")) => "operator[]",
        ("operator_name", Some("*")) => "operator*",
        ("operator_cast", _) => name.text().split('(').next().unwrap_or_default().trim_end(),
        _ => name.text(),
    };
    Token { text, range: name.range() }
}

impl TranslationUnit<'_> {
    /// Also defines the struct or enum whose body is written there.
    pub(super) fn ty(&self, b: &mut Builder<'_>, node: Node<'_>) -> TypeRef {
        if self.is_objc
            && let Some(ty) = self.objc_type(b, node)
        {
            return ty;
        }
        match node.kind() {
            "type_identifier" if node.text() == "instancetype" => TypeRef::SelfType,
            "type_identifier" | "identifier" | "namespace_identifier" => {
                b.type_path(&[node.into()], Vec::new())
            }
            "qualified_identifier" | "template_type" => {
                let path = QualifiedName::read(node);
                if let Some(owner) =
                    path.qualifiers.last().filter(|it| it.kind() == "template_type")
                {
                    let args = self.template_arguments(b, owner.field("arguments"));
                    let owner = b.type_path(&path.segments()[..path.qualifiers.len()], args);
                    return TypeRef::Member(Box::new(owner), hir_lite::Name::new(path.name.text));
                }
                let args = self.template_arguments(b, path.arguments);
                b.type_path(&path.segments(), args)
            }
            "struct_specifier" | "union_specifier" | "class_specifier" | "enum_specifier" => {
                self.tagged_type(b, node, None)
            }
            "primitive_type" | "sized_type_specifier" if self.is_cpp => primitive(node.text()),
            "type_descriptor" => {
                let base = self.type_field(b, node);
                Declarator::read(node.field("declarator")).ty(&base)
            }
            "dependent_type" | "trailing_return_type" => {
                node.first().map_or(TypeRef::Unknown, |inner| self.ty(b, inner))
            }
            "macro_type_specifier" => self.type_field(b, node),
            _ => {
                self.children(b, node);
                TypeRef::Unknown
            }
        }
    }

    pub(super) fn type_field(&self, b: &mut Builder<'_>, node: Node<'_>) -> TypeRef {
        node.field("type").map_or(TypeRef::Unknown, |ty| self.ty(b, ty))
    }

    pub(super) fn template_arguments(
        &self,
        b: &mut Builder<'_>,
        list: Option<Node<'_>>,
    ) -> Vec<TypeRef> {
        list.into_iter().flat_map(Node::children).map(|argument| self.ty(b, argument)).collect()
    }

    /// A name in an expression, with its explicit template arguments.
    pub(super) fn value_path(&self, b: &mut Builder<'_>, node: Node<'_>) -> (ExprId, Vec<TypeRef>) {
        let path = QualifiedName::read(node);
        let value = match path.qualifiers.last() {
            Some(owner) if owner.kind() == "template_type" => {
                let args = self.template_arguments(b, owner.field("arguments"));
                let segments = path.segments();
                let owner = b.type_path(&segments[..path.qualifiers.len()], args);
                let owner = b.typed(TypeRef::Static(Box::new(owner)));
                b.member(owner, path.name)
            }
            Some(_) => b.path(&path.segments(), Want::Value),
            // Not a member of the class around it, which is the usual reason to write `::`.
            None if path.is_global => {
                let global = b.implied_name(super::GLOBAL_SCOPE, Want::Type);
                b.member(global, path.name)
            }
            None => b.name(path.name),
        };
        (value, self.template_arguments(b, path.arguments))
    }

    /// Declares the template parameters that stand before `node`.
    pub(super) fn generics(&self, b: &mut Builder<'_>, node: Node<'_>) {
        let templates = std::iter::successors(node.parent(), |outer| outer.parent());
        for template in templates.take_while(|outer| outer.kind() == "template_declaration") {
            b.cover(template);
            for parameter in template.field("parameters").into_iter().flat_map(Node::children) {
                let declared = || Declarator::read(parameter.field("declarator")).name;
                let name = parameter
                    .field("name")
                    .or_else(declared)
                    .or(parameter.child("type_identifier"));
                let default =
                    parameter.field("default_type").map_or(TypeRef::Unknown, |ty| self.ty(b, ty));
                b.generic(name.map_or("", Node::text), default);
            }
        }
    }
}

/// Overloads are told apart by these few kinds; numbers convert too freely for more.
fn primitive(spelled: &str) -> TypeRef {
    match spelled {
        "void" => TypeRef::Unknown,
        "char" | "bool" => TypeRef::named(spelled, []),
        "float" | "double" | "long double" => TypeRef::named("double", []),
        _ => TypeRef::named("int", []),
    }
}
