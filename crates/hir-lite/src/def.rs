//! Definitions: their identity, and finding them by name or place.

use always_assert::never;
use base_db::{Db, File};
use serde::{Deserialize, Serialize};

use crate::facts::{Item, ItemId, ItemSpan, ItemTree, Kind, Problem};
use crate::index::{self, Key};
use crate::{Flags, Name, parse};

/// A name with this many definitions or fewer is unique: it means all of them.
const MAX_UNIQUE_DEFINITIONS: usize = 3;

/// An item's identity. It survives edits to anything else, so queries take and return these.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Def {
    pub file: File,
    key: Name,
}

impl Def {
    /// The file itself, which owns top-level code.
    pub fn root(file: File) -> Def {
        Def { file, key: Name::default() }
    }

    pub fn item(self, db: &dyn Db) -> ItemRef<'_> {
        let root = ItemRef::root(db, self.file);
        if self == Def::root(self.file) {
            return root;
        }
        let id = root.tree.with_key(self.key);
        never!(id.is_none(), "a definition outlived its item in {}", self.file.path(db));
        root.at(id.unwrap_or(ItemId::ROOT))
    }
}

/// An item of the current revision, with the tree around it.
#[derive(Clone, Copy)]
pub struct ItemRef<'db> {
    pub file: File,
    pub tree: &'db ItemTree,
    pub id: ItemId,
}

impl<'db> ItemRef<'db> {
    pub fn root(db: &'db dyn Db, file: File) -> ItemRef<'db> {
        ItemRef { file, tree: parse::item_tree(db, file), id: ItemId::ROOT }
    }

    pub fn def(self) -> Def {
        Def { file: self.file, key: self.key }
    }

    /// Outlives `self`, unlike what `Deref` gives.
    pub fn data(self) -> &'db Item {
        &self.tree[self.id]
    }

    /// The item that it is written in; `None` for the file itself.
    pub fn parent(self) -> Option<ItemRef<'db>> {
        (self.id != ItemId::ROOT).then(|| self.at(self.parent))
    }

    /// The item itself, then those around it, and last the file.
    pub fn ancestors(self) -> impl Iterator<Item = ItemRef<'db>> {
        std::iter::successors(Some(self), |item| item.parent())
    }

    pub fn children(self) -> impl Iterator<Item = ItemRef<'db>> {
        self.tree.children(self.id).iter().map(move |&id| self.at(id))
    }

    /// Every item of the same file, the file itself first.
    pub fn file_items(self) -> impl Iterator<Item = ItemRef<'db>> {
        self.tree.ids().map(move |id| self.at(id))
    }

    /// The items of this name anywhere in the same file.
    pub fn file_items_named(self, name: Name) -> impl Iterator<Item = ItemRef<'db>> {
        self.tree.named(name).iter().map(move |&id| self.at(id))
    }

    /// The names that qualify it, innermost first: its receiver type, then the items around it.
    pub fn qualifiers(self) -> impl Iterator<Item = &'db str> {
        let receiver = if self.kind == Kind::Extension { &None } else { &self.data().receiver };
        // A companion's members go by the name of its class.
        let is_companion = |item: &ItemRef<'_>| {
            item.kind == Kind::Object && item.flags.contains(Flags::TRANSPARENT | Flags::STATIC)
        };
        let around = self.ancestors().skip(1).filter(move |item| !is_companion(item));
        let around = around.map(|item| item.data().text.as_str());
        let receiver = receiver.iter().map(|receiver| receiver.text.as_str());
        receiver.chain(around).filter(|text| !text.is_empty())
    }

    /// `Container.name`, or the bare name at the top level.
    pub fn qualified_name(self) -> String {
        match self.qualifiers().next() {
            Some(container) => format!("{container}.{}", self.text),
            None => self.text.to_string(),
        }
    }

    /// Depends on offsets, so any edit to the file invalidates the caller.
    pub fn span(self, db: &dyn Db) -> ItemSpan {
        parse::source_map(db, self.file).items.get(self.id.index()).copied().unwrap_or_default()
    }

    /// The position among the file's items, for a stable order.
    pub fn ordinal(self) -> u32 {
        self.id.0
    }

    pub fn at(self, id: ItemId) -> ItemRef<'db> {
        ItemRef { id, ..self }
    }
}

impl std::ops::Deref for ItemRef<'_> {
    type Target = Item;

    fn deref(&self) -> &Item {
        self.data()
    }
}

impl PartialEq for ItemRef<'_> {
    fn eq(&self, other: &Self) -> bool {
        (self.file, self.id) == (other.file, other.id)
    }
}

impl Eq for ItemRef<'_> {}

impl std::hash::Hash for ItemRef<'_> {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        (self.file, self.id).hash(state);
    }
}

impl std::fmt::Debug for ItemRef<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {}", self.kind.as_str(), self.qualified_name())
    }
}

/// Every definition of a name, by path and then in source order.
pub fn definitions(db: &dyn Db, name: Name) -> &[Def] {
    // A query's key is kept, so a name that nothing defines must not become one.
    if defining_file_count(db, name) == 0 { &[] } else { definitions_of(db, name, ()) }
}

#[base_db::query(capacity = 4096)]
fn definitions_of(db: &dyn Db, name: Name, _: ()) -> Vec<Def> {
    let items = defining_files(db, name)
        .into_iter()
        .flat_map(|file| ItemRef::root(db, file).file_items_named(name));
    items.filter(|item| item.is_definition()).map(ItemRef::def).collect()
}

/// How many definitions a name has. A prototype and its body count as one.
pub fn definition_count(db: &dyn Db, name: Name) -> usize {
    if defining_file_count(db, name) == 0 { 0 } else { def_count(db, name, ()) }
}

#[base_db::query(returns(copy))]
fn def_count(db: &dyn Db, name: Name, _: ()) -> usize {
    let items: Vec<_> = definitions(db, name).iter().map(|def| def.item(db)).collect();
    let is_prototype =
        |item: &ItemRef<'_>| item.flags.contains(Flags::DECLARATION) && item.kind == Kind::Function;
    items.iter().filter(|item| !is_prototype(item)).count().max(items.len().min(1))
}

/// Whether a name has at least one definition, and few enough to mean all of them.
pub fn is_unique(db: &dyn Db, name: Name) -> bool {
    (1..=MAX_UNIQUE_DEFINITIONS).contains(&definition_count(db, name))
}

/// The files that may define a name, by path. Reads the index alone.
pub fn defining_files(db: &dyn Db, name: Name) -> Vec<File> {
    index::files_with(db, Key::Defines(name))
}

pub fn defining_file_count(db: &dyn Db, name: Name) -> usize {
    index::count_files(db, Key::Defines(name))
}

/// Why a file's facts may be incomplete.
pub fn problem(db: &dyn Db, file: File) -> Option<Problem> {
    parse::source_map(db, file).problem
}

/// `narrow` may leave files out before any is loaded.
pub fn files_with_problems(
    db: &dyn Db,
    narrow: impl FnOnce(Vec<File>) -> Vec<File>,
) -> Vec<(File, Problem)> {
    let files = narrow(index::files_with(db, Key::HasProblem)).into_iter();
    files.filter_map(|file| Some((file, problem(db, file)?))).collect()
}
