//! The members that Lombok's annotations add to a class. Each stands where its field does.

use hir_lite::facts::{Flags, Kind, Param, TypeRef};
use hir_lite::lower::Builder;
use hir_lite::syntax::{Node, Token};

use super::types;

/// Runs inside the class, after its written members.
pub(super) fn members(b: &mut Builder<'_>, class: Node<'_>, body: Node<'_>) {
    let is_static = |field: &Node<'_>| field.child("modifiers").is_some_and(|it| it.has("static"));
    let mut fields = Vec::new();
    for field in body.children_of("field_declaration").filter(|field| !is_static(field)) {
        let has = |names: &[&str]| is_annotated(class, names) || is_annotated(field, names);
        let (has_getter, has_setter) =
            (has(&["Data", "Value", "Getter"]), has(&["Data", "Setter"]));
        if !(has_getter || has_setter || has(&["Builder", "SuperBuilder"])) {
            continue;
        }
        let ty = b.without_sites(|b| types::declared(b, field));
        for name in field.fields("declarator").filter_map(|it| it.field("name")) {
            let is_flag = field.field("type").is_some_and(|it| it.text() == "boolean");
            if has_getter {
                method(
                    b,
                    &accessor(if is_flag { "is" } else { "get" }, name),
                    name,
                    None,
                    ty.clone(),
                );
            }
            if has_setter {
                method(b, &accessor("set", name), name, Some(ty.clone()), TypeRef::Unknown);
            }
            fields.push((name, ty.clone()));
        }
    }
    if let Some(name) =
        class.field("name").filter(|_| is_annotated(class, &["Builder", "SuperBuilder"]))
    {
        builder(b, name, fields);
    }
}

fn builder(b: &mut Builder<'_>, class: Node<'_>, fields: Vec<(Node<'_>, TypeRef)>) {
    let name = format!("{}Builder", class.text());
    let own = TypeRef::named(&name, []);
    if b.defined(b.current(), &name).is_some() {
        return;
    }
    b.define(Kind::Method, Token::implied("builder", class), class, |b| {
        b.flag(Flags::STATIC);
        b.item().ty = own.clone();
    });
    b.define(Kind::Class, Token::implied(&name, class), class, |b| {
        b.flag(Flags::STATIC);
        fields
            .into_iter()
            .for_each(|(field, ty)| method(b, field.text(), field, Some(ty), own.clone()));
        method(b, "build", class, None, TypeRef::named(class.text(), []));
    });
}

/// What the class has written itself stays.
fn method(b: &mut Builder<'_>, name: &str, at: Node<'_>, param: Option<TypeRef>, result: TypeRef) {
    if b.defined(b.current(), name).is_none() {
        b.define(Kind::Method, Token::implied(name, at), at, |b| {
            param.into_iter().for_each(|ty| _ = b.param(Param { ty, ..Param::default() }));
            b.item().ty = result;
        });
    }
}

fn accessor(prefix: &str, field: Node<'_>) -> String {
    let mut letters = field.text().chars();
    let first: String = letters.next().into_iter().flat_map(char::to_uppercase).collect();
    format!("{prefix}{first}{}", letters.as_str())
}

fn is_annotated(declaration: Node<'_>, names: &[&str]) -> bool {
    let mut annotations = declaration.child("modifiers").into_iter().flat_map(Node::children);
    annotations.any(|it| it.field("name").is_some_and(|name| names.contains(&name.text())))
}
