//! The definitions and imports of one file, without offsets: equal after an edit to a body.

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;
use thin_vec::ThinVec;

use super::codec::ItemDelta;
use super::item_list::ItemList;
use crate::Name;
use crate::facts::TypeRef;

#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ItemTree {
    /// The file itself first; a parent comes before its children.
    items: ItemList,
    pub imports: Vec<Import>,
    /// Every namespace that the file puts something in, and the ones around those.
    pub namespaces: Vec<Name>,
}

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize,
)]
pub struct ItemId(#[serde(with = "ItemDelta")] pub u32);

impl ItemId {
    /// The file itself, which owns top-level code.
    pub const ROOT: ItemId = ItemId(0);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// The fields that serde skips are stored apart, by [`ItemList`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Item {
    #[serde(skip)]
    pub name: Name,
    /// The name as written. Empty for the file itself and for anonymous items.
    #[serde(skip)]
    pub text: SmolStr,
    pub kind: Kind,
    pub flags: Flags,
    /// Its own, whatever that of the items around it.
    pub visibility: Visibility,
    #[serde(skip)]
    pub parent: ItemId,
    /// Identifies the item within its file by kind, name, parent and a tie-breaker.
    #[serde(skip)]
    pub key: Name,
    /// The qualified name of the namespace that the children belong to, if other files can add to it.
    pub namespace: Option<Name>,
    pub generics: ThinVec<Generic>,
    /// Without the receiver: no `self`.
    pub params: ThinVec<Param>,
    /// A callable's result, a value's type, an alias's target, or the type whose body a struct shares.
    pub ty: TypeRef,
    /// The type that an extension adds members to, or that a method defined outside it belongs to.
    pub receiver: Option<Box<Receiver>>,
    pub supertypes: ThinVec<TypeRef>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Receiver {
    pub ty: TypeRef,
    /// The type's bare name, which qualifies the members.
    pub text: SmolStr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Kind {
    File,
    /// A scope of its own within one file.
    Module,
    /// A scope that any file can add to.
    Namespace,
    Class,
    Struct,
    Enum,
    /// An interface, a trait, a protocol or a mixin.
    Interface,
    /// A type that is its own only instance.
    Object,
    TypeAlias,
    /// A block that adds members or supertypes to a type defined elsewhere.
    Extension,
    Function,
    Method,
    Constructor,
    /// A member that is read like a field and runs code.
    Property,
    Macro,
    Field,
    Variable,
    Constant,
    Variant,
}

/// Who may name an item, from the fewest to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Visibility {
    /// The type or function that it is in.
    Private,
    /// Its file or module, with those that the module holds or that include the file.
    File,
    /// Its package, crate or assembly.
    Package,
    /// Subtypes, wherever they are.
    Protected,
    Public,
}

impl Kind {
    pub fn is_type(self) -> bool {
        use Kind::*;
        matches!(self, Class | Struct | Enum | Interface | Object | TypeAlias)
    }

    /// Whether it has code that runs when it is used.
    pub fn is_callable(self) -> bool {
        use Kind::*;
        matches!(self, Function | Method | Constructor | Property | Macro)
    }

    pub fn is_value(self) -> bool {
        use Kind::*;
        matches!(self, Field | Variable | Constant | Variant)
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Kind::File => "file",
            Kind::Module => "module",
            Kind::Namespace => "namespace",
            Kind::Class => "class",
            Kind::Struct => "struct",
            Kind::Enum => "enum",
            Kind::Interface => "interface",
            Kind::Object => "object",
            Kind::TypeAlias => "type",
            Kind::Extension => "extension",
            Kind::Function => "function",
            Kind::Method => "method",
            Kind::Constructor => "constructor",
            Kind::Property => "property",
            Kind::Macro => "macro",
            Kind::Field => "field",
            Kind::Variable => "variable",
            Kind::Constant => "constant",
            Kind::Variant => "variant",
        }
    }
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
    pub struct Flags: u32 {
        /// A member of the type rather than of its instances.
        const STATIC = 1;
        /// Declared without a body: abstract, or a prototype. A definition with one is preferred.
        const DECLARATION = 1 << 1;
        /// Invisible from other files.
        const FILE_PRIVATE = 1 << 2;
        /// Test code, whatever the file is. Children inherit it.
        const TEST = 1 << 3;
        /// Its members are visible in the scope around it too: a companion object, a C enum.
        const TRANSPARENT = 1 << 4;
        /// A type that other definitions of the same qualified name add to.
        const PARTIAL = 1 << 5;
        /// A callable with a receiver that counts only where its own name is in scope.
        const SCOPED_EXTENSION = 1 << 6;
        /// Never overridden, so a call to it is not dispatched.
        const FINAL = 1 << 7;
        /// Loses to a definition of the same name without this flag: a fallback for another
        /// platform or configuration.
        const FALLBACK = 1 << 8;
        /// A member of its module that a bare name never means: `exports.name = ...`.
        const UNBOUND = 1 << 9;
        /// The half of a property that runs when it is assigned.
        const SETTER = 1 << 10;
        /// Unseen by the linker, though a file that includes this one sees it: a macro, C's `static`.
        const INTERNAL = 1 << 11;
        /// A value that is written as a collection of names, which may be those of functions.
        const TABLE = 1 << 12;
        /// A fallback for another system.
        const FOREIGN = 1 << 13;
        /// Says that it overrides or implements something.
        const OVERRIDE = 1 << 14;
        /// Defined or called by code in another language: `extern`, `native`.
        const EXTERN = 1 << 15;
        const DEFAULT_EXPORT = 1 << 16;
        /// Has an attribute, an annotation or a decorator.
        const ATTRIBUTED = 1 << 17;
        /// Has a keyword of its own for its [`Visibility`].
        const STATES_VISIBILITY = 1 << 18;
        /// A type that has no instances of its own, or a member that its subtypes must define.
        const ABSTRACT = 1 << 19;
        /// A member of an interface that an implementer may leave out.
        const OPTIONAL = 1 << 20;
        /// Says that the compiler uses it where its name is not written: `operator`, `implicit`.
        const IMPLICIT = 1 << 21;
        /// Written in the arguments of a macro, which may make anything of it.
        const IN_MACRO = 1 << 22;
        /// A type whose insides are open to more than its supertypes show: it has a computed base,
        /// a metaclass or a friend.
        const UNLISTED_ACCESS = 1 << 23;
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Generic {
    pub name: Name,
    pub bound: TypeRef,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Param {
    /// What a labelled or keyword argument calls it.
    pub label: Option<Name>,
    /// Of one argument, when the parameter is variadic.
    pub ty: TypeRef,
    pub optional: bool,
    pub variadic: bool,
}

/// Binds a name, or all names, of something defined elsewhere. Re-exports are imports too.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Import {
    pub scope: ItemId,
    /// `None` for a glob.
    pub binding: Option<Name>,
    pub origin: Origin,
    /// The members to follow from the origin.
    pub path: Box<[Name]>,
    pub reach: Reach,
    /// Loses to the other imports of its binding: see [`Flags::FALLBACK`].
    pub is_fallback: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Origin {
    /// The module that `Language::resolve_import` finds for this text.
    Specifier(SmolStr),
    /// The scope of the import itself: the path starts with a name that is visible there.
    Scope,
    /// The global namespace.
    Global,
}

/// Who sees an import.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reach {
    /// Code in its scope.
    Inside,
    /// Code that imports from its module.
    Outside,
    Both,
}

impl Import {
    /// Whether it brings in names that it does not spell. That of the global namespace is implied.
    pub fn is_glob(&self) -> bool {
        self.binding.is_none() && !(self.origin == Origin::Global && self.path.is_empty())
    }
}

impl Item {
    pub fn new(kind: Kind, text: &str, parent: ItemId) -> Item {
        Item {
            name: Name::new(text),
            text: text.into(),
            kind,
            flags: Flags::empty(),
            visibility: Visibility::Public,
            parent,
            key: Name::default(),
            namespace: None,
            generics: ThinVec::new(),
            params: ThinVec::new(),
            ty: TypeRef::Unknown,
            receiver: None,
            supertypes: ThinVec::new(),
        }
    }

    /// Whether this gives a name its meaning, as opposed to only grouping other items.
    pub fn is_definition(&self) -> bool {
        !self.text.is_empty() && !matches!(self.kind, Kind::Extension | Kind::Namespace)
    }

    /// The name of the type that this is an alias of.
    pub fn aliased_name(&self) -> Option<Name> {
        if self.kind == Kind::TypeAlias { self.ty.name() } else { None }
    }
}

impl Import {
    /// The last part of the specifier, if this binds a whole module or its `default` to another name.
    pub fn renamed_module(&self) -> Option<Name> {
        let Origin::Specifier(specifier) = &self.origin else { return None };
        let stem = Name::new(specifier.rsplit('/').next()?.split('.').next()?);
        let is_whole = self.path.iter().all(|&part| part == Name::known("default"));
        (is_whole && stem != self.binding?).then_some(stem)
    }

    /// The original name, if this binds it to another.
    pub fn renamed(&self) -> Option<Name> {
        let original = *self.path.last()?;
        (original != self.binding?).then_some(original)
    }
}

impl ItemTree {
    /// A tree to be stored. Only one that is read again can look its items up.
    pub(crate) fn new(
        mut items: Vec<Item>,
        imports: Vec<Import>,
        mut namespaces: Vec<Name>,
    ) -> ItemTree {
        for index in 1..items.len() {
            let inherited = items[items[index].parent.index()].flags & Flags::TEST;
            items[index].flags |= inherited;
        }
        namespaces.sort_unstable();
        namespaces.dedup();
        ItemTree { items: ItemList::Lowered(items), imports, namespaces }
    }

    /// Those of its imports, in order.
    pub(crate) fn specifiers(&self) -> Vec<SmolStr> {
        let specifier = |import: &Import| match &import.origin {
            Origin::Specifier(specifier) => Some(specifier.clone()),
            Origin::Scope | Origin::Global => None,
        };
        let mut specifiers: Vec<_> = self.imports.iter().filter_map(specifier).collect();
        specifiers.dedup();
        specifiers
    }

    pub fn ids(&self) -> impl Iterator<Item = ItemId> + use<> {
        (0..self.items.len() as u32).map(ItemId)
    }

    pub fn named(&self, name: Name) -> &[ItemId] {
        self.items.named(name)
    }

    pub fn with_key(&self, key: Name) -> Option<ItemId> {
        self.items.with_key(key)
    }

    pub fn children(&self, parent: ItemId) -> &[ItemId] {
        self.items.children(parent)
    }

    /// The scopes in which an item can be named: its parent, and those around transparent ones.
    pub fn scopes_of(&self, id: ItemId) -> impl Iterator<Item = ItemId> {
        std::iter::successors(Some(self[id].parent), |&scope| {
            (scope != ItemId::ROOT && self[scope].flags.contains(Flags::TRANSPARENT))
                .then(|| self[scope].parent)
        })
    }
}

impl Default for ItemTree {
    fn default() -> ItemTree {
        ItemTree::new(vec![Item::new(Kind::File, "", ItemId::ROOT)], Vec::new(), Vec::new())
    }
}

impl std::ops::Index<ItemId> for ItemTree {
    type Output = Item;

    fn index(&self, id: ItemId) -> &Item {
        self.items.get(id.index())
    }
}
