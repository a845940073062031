//! The languages. Each is a folder that lowers its syntax to the common facts, says how an import
//! finds a module, and declares its built-in types. Nothing outside these folders names one.

#[cfg(feature = "c")]
mod c;
mod classify;
#[cfg(feature = "csharp")]
mod csharp;
#[cfg(any(feature = "php", feature = "ruby", feature = "typescript"))]
mod doc_comment;
#[cfg(feature = "go")]
mod go;
#[cfg(feature = "java")]
mod java;
#[cfg(any(feature = "java", feature = "kotlin"))]
mod jvm;
#[cfg(feature = "kotlin")]
mod kotlin;
#[cfg(feature = "php")]
mod php;
#[cfg(feature = "python")]
mod python;
#[cfg(any(feature = "php", feature = "ruby"))]
mod required;
#[cfg(feature = "ruby")]
mod ruby;
#[cfg(feature = "rust")]
mod rust;
#[cfg(feature = "svelte")]
mod svelte;
#[cfg(feature = "swift")]
mod swift;
mod test_files;
#[cfg(feature = "typescript")]
mod typescript;
#[cfg(feature = "vue")]
mod vue;

use std::borrow::Cow;

use base_db::{Db, File, LanguageTag};

pub use self::classify::classify;
pub use self::test_files::is_test_file;
use crate::def::ItemRef;
use crate::lower::Builder;
use crate::resolve::Module;
use crate::syntax::{Grammar, Node};
use crate::{Name, paths};

pub(crate) static LANGUAGES: &[&dyn Language] = &[
    #[cfg(feature = "c")]
    &c::C,
    #[cfg(feature = "cpp")]
    &c::CPP,
    #[cfg(feature = "go")]
    &go::Go,
    #[cfg(feature = "python")]
    &python::Python,
    #[cfg(feature = "rust")]
    &rust::Rust,
    #[cfg(feature = "typescript")]
    &typescript::Dialect::TypeScript,
    #[cfg(feature = "typescript")]
    &typescript::Dialect::Tsx,
    #[cfg(feature = "typescript")]
    &typescript::Dialect::JavaScript,
    #[cfg(feature = "vue")]
    &vue::Vue,
    #[cfg(feature = "svelte")]
    &svelte::Svelte,
    #[cfg(feature = "php")]
    &php::Php,
    #[cfg(feature = "ruby")]
    &ruby::Ruby,
    #[cfg(feature = "csharp")]
    &csharp::CSharp,
    #[cfg(feature = "java")]
    &java::Java,
    #[cfg(feature = "kotlin")]
    &kotlin::Kotlin,
    #[cfg(feature = "swift")]
    &swift::Swift,
];

/// The hooks that take a database must not call the resolver, which is what calls them.
pub(crate) trait Language: Sync {
    fn spec(&self) -> &'static Spec;

    fn grammar(&self, text: &str) -> &'static Grammar;

    /// Blanks out what would derail the grammar. Every offset must stay where it is.
    fn prepare<'t>(&self, text: &'t str) -> Cow<'t, str> {
        Cow::Borrowed(text)
    }

    fn lower(&self, root: Node<'_>, builder: &mut Builder<'_>);

    /// Whether the module rules read files of this name.
    fn is_manifest(&self, _file_name: &str) -> bool {
        false
    }

    /// Whether the language's own conventions, beyond the common folder names, make this a test.
    fn is_test_path(&self, _path: &str) -> bool {
        false
    }

    /// The module that an import in `scope` names; `None` if it is outside the workspace. Memoized.
    fn resolve_import(
        &self,
        _db: &dyn Db,
        _scope: ItemRef<'_>,
        _specifier: &str,
    ) -> Option<Module> {
        None
    }

    /// A module that can be named anywhere without an import. Asked after every scope has missed.
    fn global_module(&self, _db: &dyn Db, _scope: ItemRef<'_>, _name: Name) -> Option<Module> {
        None
    }

    /// Modules whose members are in scope in a file that does not import them.
    fn ambient_modules(&self, _db: &dyn Db, _file: File) -> Vec<Module> {
        Vec::new()
    }

    /// A module that is a member of `parent` without being declared in it.
    fn submodule(&self, _db: &dyn Db, _parent: Module, _name: Name) -> Option<Module> {
        None
    }

    /// How far a definition in a shared namespace is from code in `from`: the nearest wins, and
    /// `None` hides it.
    fn distance(&self, db: &dyn Db, from: File, to: ItemRef<'_>) -> Option<u32> {
        Some(paths::distance(from.path(db), to.file.path(db)))
    }
}

/// What the shared resolver needs to know of a language.
pub(crate) struct Spec {
    pub(crate) name: &'static str,
    /// Languages of one family see each other's definitions.
    pub(crate) family: &'static str,
    /// In lower case, without the dot.
    pub(crate) extensions: &'static [&'static str],
    /// What a shebang line calls it, without a version.
    pub(crate) interpreters: &'static [&'static str],
    /// Source in the language itself that declares the built-in and standard types which values
    /// flow through. A name that leads outside the workspace is looked up here by its last segment.
    /// Nothing in it is ever the target of an edge. A language without one uses its family's.
    pub(crate) prelude: &'static str,
    /// Each file is a component, which goes by the file's name.
    pub(crate) files_are_components: bool,
    /// A bare name can mean a member of an enclosing type.
    pub(crate) implicit_this: bool,
    /// A bare call can mean a method of a type around the innermost one.
    pub(crate) sees_outer_methods: bool,
    /// A call never means a field, and a plain use never means a method.
    pub(crate) methods_apart_from_fields: bool,
    /// Even so, a plain use means a method when nothing else has the name.
    pub(crate) methods_are_values: bool,
    /// Callables may share a name, and one whose parameters do not fit a call is passed over.
    pub(crate) overloads: bool,
    /// An argument's label must be its parameter's, and they come in order.
    pub(crate) labels_required: bool,
    /// Methods of a class can be overridden, not only those of an interface.
    pub(crate) virtual_methods: bool,
    /// A type implements an interface by having its methods.
    pub(crate) structural_interfaces: bool,
    /// An interface adds methods to a type from elsewhere only where the interface is imported.
    pub(crate) interfaces_need_import: bool,
    /// A package is one folder, however many others declare the same name.
    pub(crate) package_per_folder: bool,
    /// The global namespace is in scope in every package.
    pub(crate) sees_global_namespace: bool,
    /// The prelude type in which a call can give all of a variadic parameter's arguments at once.
    pub(crate) variadic_array: Option<Name>,
    /// The prelude type that every type extends.
    pub(crate) top_type: Option<Name>,
    /// The associated type or member whose members a value has too, after its own.
    pub(crate) see_through: Option<Name>,
    /// The method that calling an instance runs.
    pub(crate) call_operator: Option<Name>,
    /// A static member of a class never stands in for a member of its instances.
    pub(crate) statics_apart: bool,
    /// The member whose type a value gives to every name that it does not declare.
    pub(crate) any_key: Option<Name>,
    /// The method by which a value of a function type can be called too.
    pub(crate) invoke_method: Option<Name>,
    /// The member that stands for a module when the module itself is called or extended.
    pub(crate) default_export: Option<Name>,
}

impl Spec {
    /// The starting point of every spec.
    pub(crate) const DEFAULT: Spec = Spec {
        name: "",
        family: "",
        extensions: &[],
        interpreters: &[],
        prelude: "",
        files_are_components: false,
        implicit_this: false,
        sees_outer_methods: true,
        methods_apart_from_fields: false,
        methods_are_values: false,
        overloads: false,
        labels_required: false,
        virtual_methods: true,
        structural_interfaces: false,
        interfaces_need_import: false,
        package_per_folder: false,
        sees_global_namespace: false,
        variadic_array: None,
        top_type: None,
        see_through: None,
        call_operator: None,
        statics_apart: false,
        any_key: None,
        invoke_method: None,
        default_export: None,
    };

    pub(crate) fn global_namespace(&self) -> Name {
        Name::new(self.family)
    }
}

pub fn language_names() -> impl Iterator<Item = &'static str> {
    LANGUAGES.iter().map(|language| language.spec().name)
}

pub fn language_named(name: &str) -> Option<LanguageTag> {
    language_names().find(|known| known.eq_ignore_ascii_case(name)).map(LanguageTag)
}

pub(crate) fn by_tag(tag: LanguageTag) -> Option<&'static dyn Language> {
    LANGUAGES.iter().copied().find(|language| language.spec().name == tag.0)
}

pub(crate) fn of_file(db: &dyn Db, file: File) -> Option<&'static dyn Language> {
    by_tag(file.language(db)?)
}

/// Whether a file is a component, and so a definition that has the file's name.
pub fn is_component(db: &dyn Db, file: File) -> bool {
    of_file(db, file).is_some_and(|language| language.spec().files_are_components)
}
