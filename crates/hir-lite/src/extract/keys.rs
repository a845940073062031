//! What the name index can be asked for.

use crate::Name;

/// Tables are sharded apart, so that a body edit touches no shard that definitions are read from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Table {
    /// What files declare: see [`Key`].
    Declarations,
    /// The names that their code uses.
    Mentions,
    /// Search terms.
    Terms,
    /// Their paths.
    Places,
}

pub(crate) const TABLES: [Table; 4] =
    [Table::Declarations, Table::Mentions, Table::Terms, Table::Places];

#[derive(Clone, Copy)]
pub enum Key {
    Defines(Name),
    /// Defines a name of this [`Name::caseless`] form, in a language that ignores letter case.
    DefinesCaseless(Name),
    /// Defines `name` directly in a shared namespace.
    Contributes {
        namespace: Name,
        name: Name,
    },
    /// Has something in this namespace, or in one inside it.
    Opens(Name),
    /// Lists a type of this name among the supertypes of something.
    Inherits(Name),
    /// Adds members or supertypes to a type of this name.
    Extends(Name),
    /// Defines an extension of this name that counts only where it is in scope.
    ScopedExtension(Name),
    /// Defines a member of this name in a block that gives a type a supertype.
    Implements(Name),
    /// Imports, exports or assigns this name under another.
    Renames(Name),
    /// Initialises a variable with nothing but this name.
    Copies(Name),
    /// Its weight is one if the file calls the name.
    Mentions(Name),
    /// Uses a name of this [`Name::caseless`] form, in a language that ignores letter case.
    MentionsCaseless(Name),
    /// Gives a field of this name a value that has a name.
    Stores(Name),
    /// Imports a module that starts with these segments.
    Imports(Name),
    Calls(Name),
    Attribute(Name),
    /// Takes a member of a local or a field of this name.
    Receiver(Name),
    /// Has a string with a word of this [`Name::caseless`] form, such as a segment of a URL.
    Quotes(Name),
    /// Takes a member of its own receiver by a computed name.
    ComputesMember,
    HasProblem,
    Term(u32),
    /// A path without its extension.
    Stem(Name),
    FileName(Name),
    /// A file name without its extension.
    FileStem(Name),
    /// Is directly in this folder.
    In(Name),
    /// Is directly in a folder of this name, wherever that is.
    InNamed(Name),
    /// Is anywhere below this folder.
    Below(Name),
}

impl Key {
    /// Stands in [`Key::Extends`] for an extension of a generic parameter.
    pub(crate) const ANY_TYPE: Name = Name::known("*");

    /// Stands in [`Key::Contributes`] for the supertypes that a part of a type lists.
    pub(crate) const SUPERTYPES: Name = Name::known("<:");

    pub(crate) fn locate(self) -> (Table, u32) {
        let (table, name, salt) = match self {
            Key::Defines(name) => (Table::Declarations, name, 0),
            Key::Contributes { namespace, name } => (Table::Declarations, namespace.join(name), 1),
            Key::Opens(name) => (Table::Declarations, name, 2),
            Key::Inherits(name) => (Table::Declarations, name, 3),
            Key::Extends(name) => (Table::Declarations, name, 4),
            Key::Renames(name) => (Table::Declarations, name, 5),
            Key::ScopedExtension(name) => (Table::Declarations, name, 6),
            Key::DefinesCaseless(name) => (Table::Declarations, name, 7),
            Key::Implements(name) => (Table::Declarations, name, 8),
            Key::MentionsCaseless(name) => (Table::Mentions, name, 4),
            Key::Mentions(name) => (Table::Mentions, name, 0),
            Key::Copies(name) => (Table::Mentions, name, 3),
            Key::Stores(name) => (Table::Mentions, name, 2),
            Key::Imports(name) => (Table::Mentions, name, 10),
            Key::Calls(name) => (Table::Mentions, name, 11),
            Key::Attribute(name) => (Table::Mentions, name, 12),
            Key::Receiver(name) => (Table::Mentions, name, 13),
            Key::Quotes(name) => (Table::Mentions, name, 14),
            Key::ComputesMember => (Table::Mentions, Name::default(), 2),
            Key::HasProblem => (Table::Mentions, Name::default(), 1),
            Key::Term(term) => return (Table::Terms, term),
            Key::Stem(name) => (Table::Places, name, 0),
            Key::FileName(name) => (Table::Places, name, 1),
            Key::FileStem(name) => (Table::Places, name, 5),
            Key::In(name) => (Table::Places, name, 2),
            Key::InNamed(name) => (Table::Places, name, 4),
            Key::Below(name) => (Table::Places, name, 3),
        };
        (table, name.short().wrapping_add(salt))
    }

    /// More of a declaration's hash, kept in the place of a weight. Generated headers declare
    /// millions of names, and a collision with one of those would have a lookup load them.
    pub(crate) fn check_byte(self) -> Option<u8> {
        match self {
            Key::Contributes { namespace, name } => Some(namespace.join(name).low_byte()),
            Key::Defines(name)
            | Key::DefinesCaseless(name)
            | Key::Opens(name)
            | Key::Inherits(name)
            | Key::Extends(name)
            | Key::Implements(name)
            | Key::Renames(name)
            | Key::Imports(name)
            | Key::ScopedExtension(name) => Some(name.low_byte()),
            _ => None,
        }
    }
}
