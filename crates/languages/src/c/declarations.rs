//! Definitions of types, variables and namespaces.

use hir_lite::facts::{ExprId, Flags, Kind, Origin, Reach, TextRange, TypeRef};
use hir_lite::lower::Builder;
use hir_lite::syntax::{Node, Token};

use super::TranslationUnit;
use super::types::{Declarator, QualifiedName};

impl TranslationUnit<'_> {
    pub(super) fn define<'n>(
        &self,
        b: &mut Builder<'_>,
        (kind, name): (Kind, impl Into<Token<'n>>),
        node: Node<'_>,
        lower: impl FnOnce(&mut Builder<'_>),
    ) {
        let range = with_leading_macros(b.text(), node.range());
        b.define(kind, name, range, |b| {
            b.flag(self.fallbacks.flags_at(range.start));
            b.flag_if(Flags::INTERNAL, has_storage(node, "static") && !is_in_type(node));
            self.generics(b, node);
            lower(b);
        });
    }

    /// `struct x`, with or without a body. One without a tag takes the name of its `typedef`.
    pub(super) fn tagged_type(
        &self,
        b: &mut Builder<'_>,
        node: Node<'_>,
        alias: Option<Node<'_>>,
    ) -> TypeRef {
        let written = node.field("name").or(alias);
        let Some(body) = node.field("body") else {
            return written.map_or(TypeRef::Unknown, |name| self.ty(b, name));
        };
        let kind = match node.kind() {
            "enum_specifier" => Kind::Enum,
            "class_specifier" => Kind::Class,
            _ => Kind::Struct,
        };
        let Some(path) = written.map(QualifiedName::read) else {
            return self.anonymous_type(b, kind, node, body);
        };
        let extent = node.parent().filter(|_| alias.is_some()).unwrap_or(node);
        let define = |b: &mut Builder<'_>| {
            self.define(b, (kind, path.name), extent, |b| {
                b.body_opens(body);
                b.flag_if(
                    Flags::TRANSPARENT,
                    kind == Kind::Enum && !node.has("class") && !node.has("struct"),
                );
                // A specialisation is for arguments that are not known here.
                b.flag_if(Flags::FALLBACK, path.arguments.is_some());
                for base in node.child("base_class_clause").into_iter().flat_map(Node::children) {
                    let base = self.ty(b, base);
                    b.supertype(base);
                }
                self.children(b, body);
            })
        };
        match path.qualifiers.last() {
            // `struct Outer::Inner { .. }`
            Some(&outer) if !self.is_namespace(outer) => {
                b.define(Kind::Extension, QualifiedName::read(outer).name, extent, |b| {
                    self.attach(b, &path);
                    define(b);
                });
            }
            _ => define(b),
        }
        TypeRef::named(path.name.text, [])
    }

    /// Only what this file says can tell `space::name` from `Class::name`.
    pub(super) fn is_namespace(&self, qualifier: Node<'_>) -> bool {
        self.namespaces.binary_search(&qualifier.text()).is_ok()
    }

    /// Its members belong to the scope around it, which is where they are looked for.
    fn anonymous_type(
        &self,
        b: &mut Builder<'_>,
        kind: Kind,
        node: Node<'_>,
        body: Node<'_>,
    ) -> TypeRef {
        let in_type = b.kind().is_type();
        self.define(b, (kind, Token::implied("", node)), node, |b| {
            b.flag_if(Flags::TRANSPARENT, kind == Kind::Enum || in_type);
            self.children(b, body);
        });
        if in_type { TypeRef::SelfType } else { TypeRef::Unknown }
    }

    pub(super) fn enumerator(&self, b: &mut Builder<'_>, node: Node<'_>) {
        let Some(name) = node.field("name") else { return };
        b.define(Kind::Variant, name, node, |b| _ = self.expr_field(b, node, "value"));
    }

    pub(super) fn typedef(&self, b: &mut Builder<'_>, node: Node<'_>) {
        let declarators =
            node.fields("declarator").map(|declarator| Declarator::read(Some(declarator)));
        let base = match node.field("type") {
            Some(ty) if ty.field("body").is_some() && ty.field("name").is_none() => {
                self.tagged_type(b, ty, declarators.clone().find_map(|declarator| declarator.name))
            }
            _ => self.type_field(b, node),
        };
        for declarator in declarators {
            // `typedef struct x x;` adds nothing, as tags are looked up like other names.
            let is_new = |name: &Node<'_>| base != TypeRef::named(name.text(), []);
            let Some(name) = declarator.name.filter(is_new) else { continue };
            self.define(b, (Kind::TypeAlias, name), node, |b| b.item().ty = declarator.ty(&base));
        }
    }

    pub(super) fn alias(&self, b: &mut Builder<'_>, node: Node<'_>) {
        let Some(name) = node.field("name") else { return };
        self.define(b, (Kind::TypeAlias, name), node, |b| b.item().ty = self.type_field(b, node));
    }

    /// Variables, fields and prototypes outside code.
    pub(super) fn declaration(&self, b: &mut Builder<'_>, node: Node<'_>) {
        let defines_type = node.field("type").is_some_and(|ty| ty.field("body").is_some());
        let shared = defines_type.then(|| self.type_field(b, node));
        for declarator in
            node.fields("declarator").map(|declarator| Declarator::read(Some(declarator)))
        {
            let Some(name) = declarator.name.map(QualifiedName::read) else { continue };
            if declarator.is_function() {
                self.function(b, node, declarator);
                continue;
            }
            let is_member = b.kind().is_type() || !name.qualifiers.is_empty();
            self.define(
                b,
                (if is_member { Kind::Field } else { Kind::Variable }, name.name),
                node,
                |b| {
                    self.attach(b, &name);
                    b.flag_if(
                        Flags::DECLARATION,
                        has_storage(node, "extern") && declarator.value.is_none(),
                    );
                    let ty =
                        declarator.ty(&shared.clone().unwrap_or_else(|| self.type_field(b, node)));
                    let declared = b.typed(ty.clone());
                    b.item().ty = ty;
                    let written = declarator.value.or(node.field("default_value"));
                    let value = written
                        .map_or(ExprId::UNKNOWN, |value| self.initializer(b, value, declared));
                    b.returns(value);
                },
            );
        }
    }

    /// Makes the current definition a member of the class that qualifies its name, if any does.
    pub(super) fn attach(&self, b: &mut Builder<'_>, name: &QualifiedName<'_>) {
        let segments = name.segments();
        let (Some(last), Some(class)) =
            (name.qualifiers.last(), segments.get(..name.qualifiers.len()))
        else {
            return;
        };
        let args = self.template_arguments(b, last.field("arguments"));
        let ty = b.type_path(class, args);
        b.receiver(ty, QualifiedName::read(*last).name.text);
    }

    pub(super) fn namespace(&self, b: &mut Builder<'_>, node: Node<'_>) {
        let mut names = node.field("name").map(namespace_path).unwrap_or_default();
        // What an inline namespace holds is named without it.
        if node.has("inline") {
            return node.fields("body").for_each(|body| self.children(b, body));
        }
        if names.is_empty() {
            names.push(Token::implied("", node));
        }
        in_namespaces(b, &names, node, &mut |b| {
            node.fields("body").for_each(|body| self.children(b, body))
        });
    }
}

pub(super) fn in_namespaces(
    b: &mut Builder<'_>,
    names: &[Token<'_>],
    node: Node<'_>,
    lower: &mut dyn FnMut(&mut Builder<'_>),
) {
    match names {
        [] => lower(b),
        [outer, inner @ ..] => {
            _ = b.define(Kind::Namespace, *outer, node, |b| in_namespaces(b, inner, node, lower))
        }
    }
}

fn namespace_path(name: Node<'_>) -> Vec<Token<'_>> {
    name.descendants()
        .filter(|part| part.kind() == "namespace_identifier")
        .map(Token::from)
        .collect()
}

pub(super) fn known_namespaces(root: Node<'_>) -> Vec<&str> {
    let mentions =
        root.descendants().filter(|node| node.kind() == "namespace").filter_map(Node::parent);
    let names = mentions.filter_map(|mention| {
        mention
            .field("name")
            .or(mention.child("identifier"))
            .or(mention.child("qualified_identifier"))
    });
    let mut names: Vec<_> = names.flat_map(|name| name.text().split("::")).collect();
    names.sort_unstable();
    names.dedup();
    names
}

pub(super) fn namespace_alias(b: &mut Builder<'_>, node: Node<'_>) {
    if let [alias, target @ ..] = namespace_path(node).as_slice() {
        b.import(Some(alias.text), Origin::Scope, target, Reach::Both);
    }
}

pub(super) fn using(b: &mut Builder<'_>, node: Node<'_>) {
    // In a class it only lets a base's overloads be seen, which they are anyway.
    let Some(path) = node.first().filter(|_| !b.kind().is_type()).map(QualifiedName::read) else {
        return;
    };
    let binding = (!node.has("namespace") && !node.has("enum")).then_some(path.name.text);
    b.import(
        binding,
        if path.is_global { Origin::Global } else { Origin::Scope },
        &path.segments(),
        Reach::Both,
    );
}

fn has_storage(declaration: Node<'_>, class: &str) -> bool {
    declaration.children_of("storage_class_specifier").any(|specifier| specifier.text() == class)
}

fn is_in_type(declaration: Node<'_>) -> bool {
    let mut around = std::iter::successors(declaration.parent(), |outer| outer.parent());
    around
        .find(|outer| outer.kind() != "template_declaration")
        .is_some_and(|outer| outer.kind() == "field_declaration_list")
}

/// Takes in the macros that open the line of a definition, which the grammar was not shown.
fn with_leading_macros(text: &str, range: TextRange) -> TextRange {
    let before = TextRange { start: 0, end: range.start }.slice(text);
    let rest = before.trim_end_matches(|c: char| {
        c.is_ascii_alphanumeric() || matches!(c, '_' | ' ' | '\t' | '(')
    });
    let macros = before[rest.len()..].trim_start();
    let opens_line = rest.is_empty() || rest.ends_with('\n');
    TextRange { start: range.start - if opens_line { macros.len() as u32 } else { 0 }, ..range }
}
