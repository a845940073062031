//! What a language says about itself, as data.

use crate::Name;

/// What the shared resolver needs to know of a language.
pub struct Spec {
    pub name: &'static str,
    /// Changes whenever the same text may give other facts. It is part of the cache key.
    pub version: &'static str,
    /// Languages of one family see each other's definitions.
    pub family: &'static str,
    /// In lower case, without the dot.
    pub extensions: &'static [&'static str],
    /// What a shebang line calls it, without a version.
    pub interpreters: &'static [&'static str],
    /// Source in the language itself that declares the built-in and standard types which values
    /// flow through. A name that leads outside the workspace is looked up here by its last segment.
    /// Nothing in it is ever the target of an edge. A language without one uses its family's.
    pub prelude: &'static str,
    /// Each file is a component, which goes by the file's name.
    pub files_are_components: bool,
    /// A bare name can mean a member of an enclosing type.
    pub implicit_this: bool,
    /// A bare call can mean a method of a type around the innermost one.
    pub sees_outer_methods: bool,
    /// A call never means a field, and a plain use never means a method.
    pub methods_apart_from_fields: bool,
    /// Even so, a plain use means a method when nothing else has the name.
    pub methods_are_values: bool,
    /// Callables may share a name, and one whose parameters do not fit a call is passed over.
    pub overloads: bool,
    /// An argument's label must be its parameter's, and they come in order.
    pub labels_required: bool,
    /// Methods of a class can be overridden, not only those of an interface.
    pub virtual_methods: bool,
    /// A type implements an interface by having its methods.
    pub structural_interfaces: bool,
    /// An interface adds methods to a type from elsewhere only where the interface is imported.
    pub interfaces_need_import: bool,
    /// A package is one folder, however many others declare the same name.
    pub package_per_folder: bool,
    /// The global namespace is in scope in every package.
    pub sees_global_namespace: bool,
    /// The prelude type in which a call can give all of a variadic parameter's arguments at once.
    pub variadic_array: Option<Name>,
    /// The prelude type that every type extends.
    pub top_type: Option<Name>,
    /// The associated type or member whose members a value has too, after its own.
    pub see_through: Option<Name>,
    /// The method that calling an instance runs.
    pub call_operator: Option<Name>,
    /// A static member of a class never stands in for a member of its instances.
    pub statics_apart: bool,
    /// The member whose type a value gives to every name that it does not declare.
    pub any_key: Option<Name>,
    /// The method by which a value of a function type can be called too.
    pub invoke_method: Option<Name>,
    /// The member that stands for a module when the module itself is called or extended.
    pub default_export: Option<Name>,
}

impl Spec {
    pub fn global_namespace(&self) -> Name {
        Name::new(self.family)
    }
}
