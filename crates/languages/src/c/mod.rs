//! C and C++: one lowering for two grammars. The preprocessor is read apart from the rest, and no
//! macro is expanded.

mod conditionals;
mod declarations;
mod directives;
mod exprs;
mod functions;
mod lexer;
mod repair;
mod statements;
mod types;
mod visibility;

use std::borrow::Cow;

use base_db::{Db, File};
use hir_lite::lower::Builder;
use hir_lite::spec::{Conformance, ImplicitThis, Inheritance, Overloading, Packages, SpecialNames};
use hir_lite::syntax::{Grammar, Node};
use hir_lite::{Def, ItemRef, Language, Lowering, Module, Name, Spec, paths};

use self::conditionals::Fallbacks;
use self::lexer::{LexemeKind, lex};

pub(super) struct Dialect {
    spec: &'static Spec,
    /// `None` for a header, which may be in either language.
    is_cpp: Option<bool>,
}

pub(super) static C: Dialect =
    Dialect { spec: &Spec { name: "c", extensions: &["c", "h"], ..ECOSYSTEM }, is_cpp: None };

#[cfg(feature = "cpp")]
pub(super) static CPP: Dialect = Dialect {
    spec: &Spec {
        name: "cpp",
        extensions: &[
            "cc", "cpp", "cxx", "c++", "hh", "hpp", "hxx", "h++", "inl", "ipp", "tpp", "tcc", "cu",
            "cuh",
        ],
        ..ECOSYSTEM
    },
    is_cpp: Some(true),
};

const ECOSYSTEM: Spec = Spec {
    ecosystem: "c",
    prelude: include_str!("prelude.hpp.txt"),
    packages: Packages::InsideGlobal,
    implicit_this: ImplicitThis::EnclosingTypes,
    overloading: Overloading::ByTypes,
    inheritance: Inheritance::Direct,
    conformance: Conformance::Declared,
    special: SpecialNames { call_operator: Some(Name::known("operator()")), ..SpecialNames::NONE },
    ..crate::DEFAULT_SPEC
};

/// What the lowering calls the scope that a leading `::` names.
const GLOBAL_SCOPE: &str = "::";

static C_GRAMMAR: Grammar = Grammar::new(|| tree_sitter_c::LANGUAGE.into());
#[cfg(feature = "cpp")]
static CPP_GRAMMAR: Grammar = Grammar::new(|| tree_sitter_cpp::LANGUAGE.into());

impl Dialect {
    fn is_cpp(&self, text: &str) -> bool {
        self.is_cpp.unwrap_or_else(|| looks_like_cpp(text))
    }
}

impl Lowering for Dialect {
    fn spec(&self) -> &'static Spec {
        self.spec
    }

    fn grammar(&self, text: &str) -> &'static Grammar {
        match self.is_cpp(text) {
            #[cfg(feature = "cpp")]
            true => &CPP_GRAMMAR,
            _ => &C_GRAMMAR,
        }
    }

    fn prepare<'t>(&self, text: &'t str) -> Cow<'t, str> {
        repair::for_grammar(text).map_or(Cow::Borrowed(text), Cow::Owned)
    }

    fn lower(&self, root: Node<'_>, b: &mut Builder<'_>) {
        b.package([]);
        let directives: Vec<_> =
            lex(b.text()).filter(|lexeme| lexeme.kind == LexemeKind::Directive).collect();
        let is_cpp = self.is_cpp(b.text());
        let namespaces = if is_cpp { declarations::known_namespaces(root) } else { Vec::new() };
        let lowering =
            TranslationUnit { is_cpp, fallbacks: Fallbacks::new(&directives), namespaces };
        let mut directives = directives.into_iter().peekable();
        for node in root.children() {
            while let Some(directive) =
                directives.next_if(|directive| directive.start < node.range().start)
            {
                lowering.directive(b, directive);
            }
            lowering.statement(b, node);
        }
        directives.for_each(|directive| lowering.directive(b, directive));
    }
}

impl Language for Dialect {
    fn is_test_path(&self, path: &str) -> bool {
        let stem = paths::stem(path);
        ["_test", "_tests", "_unittest", "-test", "Test", "Tests"]
            .iter()
            .any(|suffix| stem.ends_with(suffix))
            || ["test_", "test-"].iter().any(|prefix| stem.starts_with(prefix))
            || paths::folder(path)
                .split('/')
                .any(|folder| matches!(folder, "unittests" | "selftests"))
    }

    fn resolve_import(&self, db: &dyn Db, scope: ItemRef<'_>, specifier: &str) -> Option<Module> {
        visibility::included_file(db, scope.file, specifier)
            .map(|file| Module::Item(Def::root(file)))
    }

    fn global_module(&self, _db: &dyn Db, _scope: ItemRef<'_>, name: Name) -> Option<Module> {
        (name == Name::new(GLOBAL_SCOPE))
            .then(|| Module::Namespace { name: ECOSYSTEM.global_namespace(), beside: None })
    }

    fn distance(&self, db: &dyn Db, from: File, to: ItemRef<'_>) -> Option<u32> {
        visibility::distance(db, from, to)
    }
}

/// The lowering of one file. Its methods are in the modules for what they lower.
struct TranslationUnit<'s> {
    is_cpp: bool,
    fallbacks: Fallbacks,
    /// The names that the file opens or uses as namespaces.
    namespaces: Vec<&'s str>,
}

/// Whether the code, outside comments and directives, has something that C cannot.
fn looks_like_cpp(text: &str) -> bool {
    // Lexing is the slow part, and most C has none of these.
    let has = |word: &str| memchr::memmem::find(text.as_bytes(), word.as_bytes()).is_some();
    if ![
        "::",
        "class ",
        "namespace",
        "template",
        "public",
        "virtual ",
        "using ",
        "operator",
        "constexpr",
    ]
    .into_iter()
    .any(has)
    {
        return false;
    }
    let mut before = ["", ""];
    lex(text).filter(|lexeme| lexeme.kind != LexemeKind::Directive).any(|lexeme| {
        let [earlier, previous] = before;
        before = [previous, lexeme.text];
        let starts_declaration = matches!(earlier, "" | ";" | "{" | "}");
        match (previous, lexeme.text) {
            // Inline assembly has `::` too, after a string or another colon.
            ("::", _) => {
                lexeme.kind == LexemeKind::Word && earlier.starts_with(char::is_alphabetic)
            }
            ("template", "<") | ("public", ":") | ("namespace", "{") | ("operator", "(") => {
                starts_declaration
            }
            ("class" | "namespace" | "virtual" | "using" | "constexpr", _) => {
                starts_declaration && lexeme.kind == LexemeKind::Word
            }
            _ => false,
        }
    })
}
