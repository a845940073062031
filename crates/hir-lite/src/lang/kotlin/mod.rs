//! Kotlin.

mod exprs;
mod flow;
mod items;
mod types;

use base_db::{Db, File};

use super::{Language, Spec, jvm};
use crate::Name;
use crate::def::ItemRef;
use crate::lower::Builder;
use crate::syntax::{Grammar, Node, Token};

pub(super) struct Kotlin;

static GRAMMAR: Grammar = Grammar::new(|| tree_sitter_kotlin_sg::LANGUAGE.into());

static SPEC: Spec = Spec {
    name: "kotlin",
    family: jvm::FAMILY,
    extensions: &["kt", "kts"],
    prelude: include_str!("prelude.kt"),
    implicit_this: true,
    methods_apart_from_fields: true,
    overloads: true,
    top_type: Some(Name::known("Any")),
    call_operator: Some(Name::known("invoke")),
    ..Spec::DEFAULT
};

impl Language for Kotlin {
    fn spec(&self) -> &'static Spec {
        &SPEC
    }

    fn grammar(&self, _text: &str) -> &'static Grammar {
        &GRAMMAR
    }

    fn lower(&self, root: Node<'_>, builder: &mut Builder<'_>) {
        items::file(builder, root);
    }

    fn is_test_path(&self, path: &str) -> bool {
        jvm::is_test_path(path)
    }

    fn distance(&self, db: &dyn Db, from: File, to: ItemRef<'_>) -> Option<u32> {
        jvm::distance(db, from, to)
    }
}

/// An identifier without the backticks that let it be a keyword or a sentence.
fn identifier(node: Node<'_>) -> Token<'_> {
    Token { text: node.text().trim_matches('`'), range: node.range() }
}
