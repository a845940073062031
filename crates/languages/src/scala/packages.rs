//! Packages and imports.

use hir_lite::facts::{Kind, Origin, Reach};
use hir_lite::lower::Builder;
use hir_lite::syntax::{Node, Token};

use super::exprs;

/// A chain of clauses names one package, and puts each package on the way in scope.
pub(super) fn open(b: &mut Builder<'_>, root: Node<'_>) {
    let mut path = Vec::new();
    for clause in clauses(root) {
        if !path.is_empty() {
            b.without_sites(|b| b.import(None, Origin::Global, &path, Reach::Inside));
        }
        path.extend(segments(clause));
    }
    b.package(path.iter().map(|segment| segment.text));
}

fn clauses(root: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    root.children_of("package_clause").filter(|clause| clause.field("body").is_none())
}

fn segments(package: Node<'_>) -> impl Iterator<Item = Token<'_>> {
    let parts = package.fields("name").flat_map(Node::descendants);
    parts.filter(|part| part.kind() == "identifier").map(Token::from)
}

/// A package with a body, or a package object.
pub(super) fn nested(b: &mut Builder<'_>, node: Node<'_>) {
    let Some(body) = node.field("body") else { return };
    let current = b.current();
    let open = |outer, name| b.add_item(outer, Kind::Namespace, name, node.range());
    let innermost = segments(node).fold(current, open);
    b.within(innermost, |b| exprs::last(b, body));
}

pub(super) fn import(b: &mut Builder<'_>, node: Node<'_>) {
    let mut path = Vec::new();
    let mut is_open = false;
    for part in node.all_children() {
        match part.kind() {
            "identifier" => {
                path.push(Token::from(part));
                is_open = true;
            }
            "," => {
                let name = path.pop().filter(|_| is_open);
                name.inspect(|&name| bind(b, node, &path, Some((name, name.text))));
                path.clear();
            }
            "namespace_selectors" => {
                part.children().for_each(|selector| select(b, node, &path, selector));
                is_open = false;
            }
            _ if part.is_named() => {
                select(b, node, &path, part);
                is_open = false;
            }
            _ => {}
        }
    }
    if let Some(name) = path.pop().filter(|_| is_open) {
        bind(b, node, &path, Some((name, name.text)));
    }
}

fn select(b: &mut Builder<'_>, import: Node<'_>, owner: &[Token<'_>], selector: Node<'_>) {
    let name = selector.field("name").unwrap_or(selector);
    let alias = selector.field("alias").unwrap_or(name).text();
    match selector.kind() {
        "namespace_wildcard" => bind(b, import, owner, None),
        _ => bind(b, import, owner, Some((name.into(), alias))),
    }
}

/// A path starts at an object in scope, at the root, or at a package inside the file's own.
fn bind(
    b: &mut Builder<'_>,
    import: Node<'_>,
    owner: &[Token<'_>],
    member: Option<(Token<'_>, &str)>,
) {
    let mut path: Vec<_> = owner.iter().copied().skip_while(|it| it.text == "_root_").collect();
    path.extend(member.map(|(name, _)| name));
    let binding = member.map(|(_, alias)| alias);
    let Some(first) = path.first() else { return };
    if first.text.starts_with(char::is_uppercase) || b.in_code() && owner.len() == 1 {
        b.import(binding, Origin::Scope, &path, Reach::Inside);
        return;
    }
    b.import(binding, Origin::Global, &path, Reach::Inside);
    let root = std::iter::successors(Some(import), |node| node.parent()).last().unwrap_or(import);
    let mut relative: Vec<_> = clauses(root).flat_map(segments).collect();
    relative.extend(path);
    b.without_sites(|b| b.import(binding, Origin::Global, &relative, Reach::Inside));
}
