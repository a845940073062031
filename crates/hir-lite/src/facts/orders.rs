//! The orders in which the items of a file are looked up. Each is made when it is first needed.

use std::sync::OnceLock;

use super::{Item, ItemId};
use crate::Name;

#[derive(Debug, Default)]
pub(super) struct Orders {
    by_name: OnceLock<Sorted<Name>>,
    by_key: OnceLock<Sorted<Name>>,
    by_parent: OnceLock<Sorted<ItemId>>,
}

impl Orders {
    pub(super) fn named(&self, items: &[Item], name: Name) -> &[ItemId] {
        self.by_name.get_or_init(|| Sorted::by(items, |item| item.name)).get(name)
    }

    pub(super) fn with_key(&self, items: &[Item], key: Name) -> &[ItemId] {
        self.by_key.get_or_init(|| Sorted::by(items, |item| item.key)).get(key)
    }

    pub(super) fn children(&self, items: &[Item], parent: ItemId) -> &[ItemId] {
        self.by_parent.get_or_init(|| Sorted::by(items, |item| item.parent)).get(parent)
    }
}

/// They follow from the items, so they make no two trees differ.
impl PartialEq for Orders {
    fn eq(&self, _: &Orders) -> bool {
        true
    }
}

impl Eq for Orders {}

/// Every item but the root, in source order among equals. The keys are copied here because
/// searching them through the items would miss the processor's cache at every step.
#[derive(Debug)]
struct Sorted<K> {
    keys: Vec<K>,
    ids: Vec<ItemId>,
}

impl<K: Ord> Sorted<K> {
    fn by(items: &[Item], key_of: impl Fn(&Item) -> K) -> Sorted<K> {
        let mut pairs: Vec<_> = items.iter().map(key_of).zip((0..).map(ItemId)).skip(1).collect();
        pairs.sort_unstable();
        let (keys, ids) = pairs.into_iter().unzip();
        Sorted { keys, ids }
    }

    fn get(&self, key: K) -> &[ItemId] {
        let start = self.keys.partition_point(|other| *other < key);
        let count = self.keys[start..].partition_point(|other| *other == key);
        &self.ids[start..start + count]
    }
}
