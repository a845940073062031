//! Python.

mod exprs;
mod imports;
mod items;
mod locals;
mod narrowing;
mod statements;
mod types;

use base_db::Db;
use hir_lite::lower::Builder;
use hir_lite::spec::SpecialNames;
use hir_lite::syntax::{Grammar, Node};
use hir_lite::{ItemRef, Language, Lowering, Module, Name, Spec, paths};

pub(super) struct Python;

static GRAMMAR: Grammar = Grammar::new(|| tree_sitter_python::LANGUAGE.into());

static SPEC: Spec = Spec {
    name: "python",
    ecosystem: "python",
    extensions: &["py", "pyi", "pyw"],
    interpreters: &["python", "pypy"],
    prelude: include_str!("prelude.pyi"),
    special: SpecialNames { call_operator: Some(Name::known("__call__")), ..SpecialNames::NONE },
    ..crate::DEFAULT_SPEC
};

impl Lowering for Python {
    fn spec(&self) -> &'static Spec {
        &SPEC
    }

    fn grammar(&self, _text: &str) -> &'static Grammar {
        &GRAMMAR
    }

    fn lower(&self, root: Node<'_>, builder: &mut Builder<'_>) {
        statements::block(builder, root);
    }
}

impl Language for Python {
    fn is_test_path(&self, path: &str) -> bool {
        let stem = paths::stem(path);
        stem.starts_with("test_") || stem.ends_with("_test") || matches!(stem, "conftest" | "tests")
    }

    fn resolve_import(&self, db: &dyn Db, scope: ItemRef<'_>, specifier: &str) -> Option<Module> {
        imports::resolve(db, scope.file, specifier)
    }

    fn submodule(&self, db: &dyn Db, parent: Module, name: Name) -> Option<Module> {
        imports::submodule(db, parent, name)
    }
}
