//! What each language lets code outside the project see. No framework is named here: what one may
//! call follows from these rules, whatever its conventions are.

use base_db::{Db, File};
use hir_lite::Visibility::{self, File as InFile, Package, Private, Public};
use hir_lite::{ItemRef, Kind};

/// The rules of one ecosystem.
pub(super) struct Rules {
    ecosystem: &'static str,
    /// The widest function outside a type that outside code cannot find.
    pub(super) hidden_functions: Visibility,
    /// The same for a type. Where types are scanned for or loaded by name, few are hidden.
    pub(super) hidden_types: Visibility,
    /// The widest method that the holder of an instance cannot call.
    pub(super) hidden_methods: Visibility,
    /// The widest method that not even a base class can call.
    pub(super) sealed_methods: Option<Visibility>,
    pub(super) exports: Exports,
    pub(super) oddities: &'static [Oddity],
    /// What the language or its runtime calls. `*` stands for any text.
    reserved: &'static [&'static str],
    /// The supertypes that call nothing.
    pub(super) inert_bases: &'static [&'static str],
    /// What finds a member by its name, each with the position of the argument that gives it.
    pub(super) member_lookups: &'static [(&'static str, usize)],
    /// What can find anything in the file that uses it.
    pub(super) scope_lookups: &'static [&'static str],
    /// A file beside the manifest and a pattern in it, which show that a package is for no others.
    pub(super) application_signs: &'static [(&'static str, &'static str)],
    /// The same for a package that others depend on.
    pub(super) library_signs: &'static [(&'static str, &'static str)],
}

/// How outside code comes by the functions and types that are not hidden.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Exports {
    /// By their global names, at any time.
    Global,
    /// By loading their file, and looking at what it has.
    Loaded,
    /// By importing their package, or building one that nothing imports as a plugin.
    Imported,
    /// Only by being compiled against them.
    Compiled,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Oddity {
    /// A name that starts with `_` is private by custom, though the language does not say so.
    PrivateUnderscore,
    /// A mixin's code becomes that of the class, and so can call its private methods.
    CopiedMixins,
    /// Any class may be one from outside that is opened again.
    OpenClasses,
    /// What reads the attribute of a type may call its private methods.
    PryingAttributes,
    /// No other project can import what is below a folder named `internal`.
    InternalFolders,
    /// A comment such as `//go:linkname` is an attribute.
    CommentDirectives,
    /// So is a class that a comment names: `@PostLoad`.
    CommentAnnotations,
    /// Files include one another, and macros put names together.
    Preprocessor,
}

/// The strictest rules, from which each ecosystem departs.
const OPEN: Rules = Rules {
    ecosystem: "",
    hidden_functions: InFile,
    hidden_types: InFile,
    hidden_methods: InFile,
    sealed_methods: None,
    exports: Exports::Global,
    oddities: &[],
    reserved: &[],
    inert_bases: &[],
    member_lookups: &[],
    scope_lookups: &[],
    application_signs: &[],
    library_signs: &[],
};

#[rustfmt::skip]
const ECOSYSTEMS: &[Rules] = &[
    Rules {
        ecosystem: "c",
        hidden_types: Private,
        oddities: &[Oddity::Preprocessor],
        reserved: &["__*"],
        ..OPEN
    },
    Rules {
        ecosystem: "csharp",
        oddities: &[Oddity::PryingAttributes],
        reserved: &["Main", "PrintMembers", "Deconstruct", "GetEnumerator", "GetAsyncEnumerator", "GetAwaiter",
            "GetPinnableReference", "Slice", "ShouldSerialize*"],
        inert_bases: &["IDisposable", "IAsyncDisposable"],
        member_lookups: &[("GetMethod", 0), ("GetMethods", 0), ("GetRuntimeMethods", 0), ("InvokeMember", 0)],
        ..OPEN
    },
    Rules {
        ecosystem: "dart",
        sealed_methods: Some(InFile),
        exports: Exports::Loaded,
        application_signs: &[("pubspec.yaml", r"(?m)^publish_to:\s*.?none")],
        ..OPEN
    },
    Rules {
        ecosystem: "go",
        hidden_functions: Package,
        hidden_types: Package,
        sealed_methods: Some(Package),
        exports: Exports::Imported,
        oddities: &[Oddity::InternalFolders, Oddity::CommentDirectives],
        reserved: &["init"],
        ..OPEN
    },
    Rules {
        ecosystem: "jvm",
        hidden_functions: Package,
        sealed_methods: Some(Private),
        exports: Exports::Compiled,
        reserved: &["readObject", "readObjectNoData", "readResolve", "writeObject", "writeReplace", "finalize",
            "premain", "agentmain", "apply", "unapply", "unapplySeq", "update"],
        member_lookups: &[("getMethod", 0), ("getMethods", 0), ("getDeclaredMethod", 0), ("getDeclaredMethods", 0),
            ("declaredMethods", 0), ("declaredFunctions", 0), ("declaredMemberFunctions", 0)],
        ..OPEN
    },
    Rules { ecosystem: "lua", reserved: &["__*"], ..OPEN },
    Rules {
        ecosystem: "php",
        sealed_methods: Some(Private),
        oddities: &[Oddity::CopiedMixins, Oddity::CommentAnnotations],
        reserved: &["__*"],
        member_lookups: &[("call_user_func", 0), ("call_user_func_array", 0), ("is_callable", 0),
            ("method_exists", 1), ("get_class_methods", 1), ("getMethod", 0), ("getMethods", 0)],
        scope_lookups: &["eval"],
        ..OPEN
    },
    Rules {
        ecosystem: "python",
        exports: Exports::Loaded,
        reserved: &["_*_"],
        inert_bases: &["object", "ABC", "Generic"],
        member_lookups: &[("getattr", 1), ("hasattr", 1), ("methodcaller", 0), ("attrgetter", 0), ("dir", 1),
            ("getmembers", 1), ("__dict__", 0), ("__getattribute__", 0)],
        scope_lookups: &["globals", "locals", "vars", "eval", "exec", "modules"],
        library_signs: &[("setup.py", ""), ("pyproject.toml", r"(?m)^\[build-system\]")],
        ..OPEN
    },
    Rules {
        ecosystem: "ruby",
        oddities: &[Oddity::OpenClasses],
        reserved: &["initialize*", "*_missing", "respond_to_missing?", "marshal_*", "_dump", "_load", "coerce", "to_*",
            "each", "inherited", "included", "extended", "prepended", "*_added", "*_removed", "*_undefined"],
        member_lookups: &[("send", 0), ("__send__", 0), ("public_send", 0), ("method", 0), ("instance_method", 0),
            ("private_methods", 0), ("private_instance_methods", 0)],
        scope_lookups: &["eval", "instance_eval", "class_eval"],
        ..OPEN
    },
    Rules {
        ecosystem: "rust",
        hidden_functions: Package,
        hidden_types: Package,
        sealed_methods: Some(Package),
        exports: Exports::Compiled,
        scope_lookups: &["paste", "concat_idents"],
        application_signs: &[("src/main.rs", "")],
        library_signs: &[("src/lib.rs", ""), ("Cargo.toml", r"(?m)^\[lib\]")],
        ..OPEN
    },
    Rules {
        ecosystem: "swift",
        hidden_functions: Package,
        hidden_types: Package,
        hidden_methods: Package,
        sealed_methods: Some(Private),
        reserved: &["callAsFunction", "dynamicallyCall", "appendInterpolation", "appendLiteral"],
        ..OPEN
    },
    Rules {
        ecosystem: "typescript",
        exports: Exports::Loaded,
        oddities: &[Oddity::PrivateUnderscore],
        reserved: &["__*"],
        member_lookups: &[("getOwnPropertyNames", 1), ("ownKeys", 1)],
        scope_lookups: &["eval"],
        application_signs: &[("package.json", r#""private"\s*:\s*true"#)],
        library_signs: &[("package.json", r#""(exports|types|typings|peerDependencies)"\s*:"#)],
        ..OPEN
    },
];

impl Rules {
    /// The names of those of every ecosystem.
    pub(super) fn all_member_lookups() -> impl Iterator<Item = &'static str> {
        ECOSYSTEMS.iter().flat_map(|rules| rules.member_lookups).map(|&(name, _)| name)
    }

    /// `None` for a language of which too little is known to show anything.
    pub(super) fn of(db: &dyn Db, file: File) -> Option<&'static Rules> {
        let ecosystem = hir_lite::language_of(db, file)?.spec().ecosystem;
        ECOSYSTEMS.iter().find(|rules| rules.ecosystem == ecosystem)
    }

    pub(super) fn ecosystem(&self) -> &'static str {
        self.ecosystem
    }

    pub(super) fn has(&self, oddity: Oddity) -> bool {
        self.oddities.contains(&oddity)
    }

    pub(super) fn reserves(&self, name: &str) -> bool {
        let matches = |form: &&str| match form.split_once('*') {
            Some((start, end)) => name.strip_prefix(start).is_some_and(|rest| rest.ends_with(end)),
            None => name == *form,
        };
        name == "main" || self.reserved.iter().any(matches)
    }

    pub(super) fn visibility(&self, item: ItemRef<'_>) -> Visibility {
        let is_marked = self.has(Oddity::PrivateUnderscore) && item.text.starts_with('_');
        match (item.visibility, item.kind) {
            (Public, Kind::Function | Kind::Method) if is_marked => InFile,
            (visibility, _) => visibility,
        }
    }
}
