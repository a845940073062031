//! The public names for kinds of definition and of use.

/// Declares a public enum with the variants of an internal one, which can then change freely.
macro_rules! mirror {
    ($(#[$doc:meta])* $name:ident of $inner:ident { $($(#[$about:meta])* $variant:ident,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[non_exhaustive]
        pub enum $name {
            $($(#[$about])* $variant,)*
        }

        impl $name {
            /// Every variant.
            pub const ALL: &[$name] = &[$($name::$variant),*];

            /// One word in lower case, as answers spell it.
            pub fn as_str(self) -> &'static str {
                self.inner().as_str()
            }

            pub(crate) fn new(inner: hir_lite::$inner) -> $name {
                match inner {
                    $(hir_lite::$inner::$variant => $name::$variant,)*
                }
            }

            fn inner(self) -> hir_lite::$inner {
                match self {
                    $($name::$variant => hir_lite::$inner::$variant,)*
                }
            }
        }

        #[cfg(feature = "serde")]
        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_str(self.as_str())
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(self.as_str())
            }
        }
    };
}

mirror! {
    /// What a [`Symbol`](crate::Symbol) is.
    SymbolKind of Kind {
        /// A file, standing for its top-level code.
        File,
        /// A scope of its own within one file.
        Module,
        /// A scope that any file can add to.
        Namespace,
        /// A class.
        Class,
        /// A struct, a union or a record.
        Struct,
        /// An enumeration.
        Enum,
        /// An interface, a trait, a protocol or a mixin.
        Interface,
        /// A type that is its own only instance.
        Object,
        /// Another name for a type.
        TypeAlias,
        /// A block that adds members or supertypes to a type defined elsewhere.
        Extension,
        /// A function that belongs to no type.
        Function,
        /// A function that belongs to a type.
        Method,
        /// What runs when a type is instantiated.
        Constructor,
        /// A member that is read like a field and runs code.
        Property,
        /// A macro.
        Macro,
        /// A variable that belongs to a type.
        Field,
        /// A variable outside any type or function.
        Variable,
        /// A constant.
        Constant,
        /// A case of an enumeration.
        Variant,
    }
}

impl SymbolKind {
    /// The kind that [`as_str`](Self::as_str) spells so, ignoring case.
    pub fn from_name(name: &str) -> Option<SymbolKind> {
        SymbolKind::ALL.iter().copied().find(|kind| kind.as_str().eq_ignore_ascii_case(name))
    }

    /// Whether it names a type.
    pub fn is_type(self) -> bool {
        self.inner().is_type()
    }
}

mirror! {
    /// What one definition does with another.
    UseKind of EdgeKind {
        /// Calls it by name.
        Call,
        /// Makes an instance of it.
        Construct,
        /// Calls a supertype's method, which may run this one.
        Override,
        /// Passes or stores it as a function, or calls the variable that holds it.
        Callback,
        /// Names it in an element of markup.
        Component,
        /// Applies it as a decorator.
        Decorator,
        /// Runs it through syntax: a property access, iteration, calling an instance.
        Implied,
        /// Names it without running it.
        Reference,
        /// Imports it.
        Import,
        /// Sends a request that it handles, or names its route.
        Http,
        /// Sends it a command from another process.
        Rpc,
        /// Has it run as a job.
        Job,
        /// Sends an event or a message that it listens for.
        Event,
        /// Renders or includes it, a template; or calls it from a template.
        Template,
        /// Makes the URL of it, a handler, without requesting it.
        Link,
    }
}

mirror! {
    /// How the target of a use is known.
    Resolution of Resolution {
        /// From scopes and imports.
        Exact,
        /// From the type of the receiver.
        Inferred,
        /// From a declaration to an implementation, or from where a callback is wired.
        Dispatch,
        /// From the name alone, so it may well be wrong.
        Guess,
        /// From the name, which only this definition has nearby, in a language that is read by name.
        ByName,
    }
}

mirror! {
    /// What a use does with a field or a variable.
    Access of Access {
        /// Takes its value.
        Read,
        /// Gives it a value: an assignment, a setter, a literal's field or a keyword.
        Write,
        /// Does both, as an increment does.
        ReadWrite,
    }
}

/// Stores a [`UseKind`] in the cache, for `#[serde(with)]`.
pub(crate) mod as_edge_kind {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::UseKind;

    pub(crate) fn serialize<S: Serializer>(kind: &UseKind, to: S) -> Result<S::Ok, S::Error> {
        kind.inner().serialize(to)
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<UseKind, D::Error> {
        Deserialize::deserialize(from).map(UseKind::new)
    }
}
