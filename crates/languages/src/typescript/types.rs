//! Written types.

use hir_lite::Name;
use hir_lite::facts::{TypeRef, Want};
use hir_lite::syntax::{Node, Token};

use super::exprs::{AWAITED, ELEMENT};
use super::functions::{Parameter, parameters};
use super::script::{Script, unquoted};

/// The one member of a type guard's result: a value of the type that it proves.
pub(super) const PROVED: &str = "$proved";

/// The segments of `a.b.c`, in a type or in an expression.
pub(super) fn path(node: Node<'_>) -> Option<Vec<Token<'_>>> {
    match node.kind() {
        "identifier" | "type_identifier" => Some(vec![node.into()]),
        "member_expression" | "nested_identifier" | "nested_type_identifier" => {
            let mut segments = path(node.first()?)?;
            segments.push(node.children().last()?.into());
            Some(segments)
        }
        _ => None,
    }
}

/// The type that an expression names, when lowering the expression has made its sites.
pub(super) fn unsited_path(node: Node<'_>) -> TypeRef {
    path(node).map_or(TypeRef::Unknown, |segments| TypeRef::Path {
        segments: names(&segments),
        args: Box::default(),
    })
}

fn names(segments: &[Token<'_>]) -> Box<[Name]> {
    segments.iter().map(|segment| Name::new(segment.text)).collect()
}

fn member(ty: TypeRef, name: &str) -> TypeRef {
    if ty.is_known() { TypeRef::Member(Box::new(ty), Name::new(name)) } else { ty }
}

impl Script<'_, '_> {
    pub(super) fn optional_type(&mut self, node: Option<Node<'_>>) -> TypeRef {
        node.map(|node| self.ty(node)).unwrap_or_default()
    }

    pub(super) fn ty(&mut self, node: Node<'_>) -> TypeRef {
        match node.kind() {
            "type_identifier" | "nested_type_identifier" => {
                self.type_path(&path(node).unwrap_or_default(), Vec::new())
            }
            "generic_type" => self.generic_type(node),
            "predefined_type" => match node.text() {
                "string" => TypeRef::builtin("String", []),
                "number" => TypeRef::builtin("Number", []),
                "boolean" => TypeRef::builtin("Boolean", []),
                _ => TypeRef::Unknown,
            },
            "literal_type" => node
                .first()
                .and_then(super::exprs::literal_type)
                .map_or(TypeRef::Unknown, |ty| TypeRef::builtin(ty, [])),
            "this_type" => TypeRef::SelfType,
            "array_type" => TypeRef::builtin("Array", [self.optional_type(node.first())]),
            "tuple_type" => TypeRef::Tuple(
                node.children().map(|part| self.ty(part.field("type").unwrap_or(part))).collect(),
            ),
            "union_type" | "intersection_type" => self.alternatives(node),
            "function_type" => self.function_type(node),
            "constructor_type" => TypeRef::Static(Box::new(self.optional_type(node.field("type")))),
            "object_type" | "interface_body" => self.object_type(node),
            "type_query" => node.first().and_then(path).map_or(TypeRef::Unknown, |segments| {
                // Wanting a value would make the site a callback.
                self.path(&segments, Want::Type);
                TypeRef::ValueOf(names(&segments))
            }),
            "lookup_type" => {
                let object = self.optional_type(node.first());
                let index = node.children().nth(1);
                self.optional_type(index);
                match index.and_then(Node::first).filter(|key| key.kind() == "string") {
                    Some(key) => member(object, unquoted(key).text),
                    None if index.is_some_and(|index| index.text() == "number") => {
                        member(object, ELEMENT)
                    }
                    None => TypeRef::Unknown,
                }
            }
            "conditional_type" => {
                let branches: Vec<_> = node.children().map(|part| self.ty(part)).collect();
                TypeRef::any_of(branches.into_iter().skip(2))
            }
            "type_annotation"
            | "opting_type_annotation"
            | "omitting_type_annotation"
            | "adding_type_annotation"
            | "parenthesized_type"
            | "readonly_type"
            | "optional_type"
            | "flow_maybe_type"
            | "constraint"
            | "default_type" => self.optional_type(node.first()),
            "type_predicate_annotation" => self.optional_type(node.first()),
            "type_predicate" => {
                let proved = (Name::new(PROVED), self.optional_type(node.field("type")));
                TypeRef::Record(Box::new([proved]))
            }
            "infer_type" => TypeRef::Unknown,
            _ => {
                node.children().for_each(|part| _ = self.ty(part));
                TypeRef::Unknown
            }
        }
    }

    fn generic_type(&mut self, node: Node<'_>) -> TypeRef {
        let segments = node.field("name").and_then(path).unwrap_or_default();
        let mut args = self.type_arguments(node.field("type_arguments"));
        // These are conditional types, which the prelude cannot spell.
        match (segments.as_slice(), args.len()) {
            ([name], 1) if matches!(name.text, "ReturnType" | "InstanceType") => {
                TypeRef::Returned(Box::new(args.remove(0)))
            }
            ([name], 1) if name.text == "Awaited" => {
                TypeRef::any_of([member(args[0].clone(), AWAITED), args.remove(0)])
            }
            _ => self.type_path(&segments, args),
        }
    }

    /// The grammar nests a long union to the left; this flattens it.
    fn alternatives(&mut self, node: Node<'_>) -> TypeRef {
        let mut all = Vec::new();
        for part in node.children() {
            match self.ty(part) {
                TypeRef::AnyOf(nested) if all.is_empty() => all = nested.into_vec(),
                ty if all.last() != Some(&ty) => all.push(ty),
                _ => {}
            }
        }
        TypeRef::any_of(all)
    }

    pub(super) fn function_type(&mut self, node: Node<'_>) -> TypeRef {
        let params = parameters(node)
            .map(Parameter::of)
            .filter(|parameter| parameter.pattern.kind() != "this");
        let params = params.map(|parameter| self.optional_type(parameter.annotation)).collect();
        TypeRef::function(
            params,
            self.optional_type(node.field("return_type").or(node.field("type"))),
        )
    }

    fn object_type(&mut self, node: Node<'_>) -> TypeRef {
        let (mut members, mut other) = (Vec::new(), Vec::new());
        for member in node.children() {
            let name = member.field("name").map(|name| Name::new(unquoted(name).text));
            match member.kind() {
                "property_signature" => {
                    members.extend(name.zip(Some(self.optional_type(member.field("type")))))
                }
                "method_signature" => members.extend(name.zip(Some(self.function_type(member)))),
                "call_signature" => other.push(self.function_type(member)),
                "construct_signature" => {
                    other.push(TypeRef::Static(Box::new(self.optional_type(member.field("type")))))
                }
                "index_signature" => other.push(self.index_signature(member)),
                _ => {}
            }
        }
        TypeRef::any_of(
            (!members.is_empty()).then(|| TypeRef::Record(members.into())).into_iter().chain(other),
        )
    }

    /// A mapped type over `keyof T` is taken to keep the members of `T`.
    pub(super) fn index_signature(&mut self, node: Node<'_>) -> TypeRef {
        let value = self.optional_type(node.field("type"));
        let keys = node.child("mapped_type_clause").and_then(|clause| clause.field("type"));
        match keys.filter(|keys| keys.kind() == "index_type_query") {
            Some(keys) => self.optional_type(keys.first()),
            None => TypeRef::builtin("Record", [self.optional_type(keys), value]),
        }
    }

    pub(super) fn type_arguments(&mut self, list: Option<Node<'_>>) -> Vec<TypeRef> {
        list.into_iter().flat_map(Node::children).map(|argument| self.ty(argument)).collect()
    }

    /// Declares the type parameters of `node` on the current definition.
    pub(super) fn generics(&mut self, node: Node<'_>) {
        for parameter in node.fields("type_parameters").flat_map(Node::children) {
            let Some(name) = parameter.field("name") else { continue };
            let bound =
                self.optional_type(parameter.field("constraint").or(parameter.field("value")));
            self.generic(name.text(), bound);
        }
    }
}
