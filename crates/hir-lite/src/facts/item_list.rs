//! The items of one file. Most files are loaded for one of them, so only what finds an item is read
//! at once: its name, its key and its parent. The rest is decoded a piece at a time.

use std::fmt;
use std::sync::OnceLock;

use always_assert::never;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::encoded_list::{EncodedList, PIECE_LENGTH};
use super::{Item, ItemId, Kind};
use crate::Name;

pub(super) enum ItemList {
    /// As it is lowered, to be stored. Its items have no keys, and cannot be looked up.
    Lowered(Vec<Item>),
    Loaded(Box<Loaded>),
}

pub(super) struct Loaded {
    /// Those of all items, one after the other.
    texts: Box<str>,
    heads: Vec<Head>,
    source: EncodedList,
    decoded: Box<[OnceLock<Box<[Item]>>]>,
    by_name: OnceLock<Sorted<Name>>,
    by_key: OnceLock<FxHashMap<Name, ItemId>>,
    by_parent: OnceLock<Sorted<ItemId>>,
}

#[derive(PartialEq, Eq)]
struct Head {
    name: Name,
    key: Name,
    parent: ItemId,
    text_end: u32,
}

#[derive(Serialize, Deserialize)]
struct StoredHead {
    text_length: u32,
    kind: Kind,
    parent: ItemId,
    /// The name of its receiver's type.
    owner: Option<Name>,
}

impl ItemList {
    pub(super) fn len(&self) -> usize {
        match self {
            ItemList::Lowered(items) => items.len(),
            ItemList::Loaded(loaded) => loaded.heads.len(),
        }
    }

    pub(super) fn get(&self, index: usize) -> &Item {
        match self {
            ItemList::Lowered(items) => &items[index],
            ItemList::Loaded(loaded) => {
                let number = index / PIECE_LENGTH;
                &loaded.decoded[number].get_or_init(|| loaded.decode(number))[index % PIECE_LENGTH]
            }
        }
    }

    pub(super) fn named(&self, name: Name) -> &[ItemId] {
        let Some(it) = self.loaded() else { return &[] };
        it.by_name.get_or_init(|| it.keyed(|head| head.name).collect()).get(name)
    }

    pub(super) fn with_key(&self, key: Name) -> Option<ItemId> {
        let it = self.loaded()?;
        it.by_key.get_or_init(|| it.keyed(|head| head.key).collect()).get(&key).copied()
    }

    pub(super) fn children(&self, parent: ItemId) -> &[ItemId] {
        let Some(it) = self.loaded() else { return &[] };
        it.by_parent.get_or_init(|| it.keyed(|head| head.parent).collect()).get(parent)
    }

    fn loaded(&self) -> Option<&Loaded> {
        let ItemList::Loaded(loaded) = self else {
            never!("an item is looked up in a tree that was never stored");
            return None;
        };
        Some(loaded)
    }

    fn iter(&self) -> impl Iterator<Item = &Item> {
        (0..self.len()).map(|index| self.get(index))
    }
}

/// Items in source order among equals. The keys are copied here because searching them through
/// the heads would miss the processor's cache at every step.
struct Sorted<K> {
    keys: Vec<K>,
    ids: Vec<ItemId>,
}

impl<K: Ord> FromIterator<(K, ItemId)> for Sorted<K> {
    fn from_iter<I: IntoIterator<Item = (K, ItemId)>>(pairs: I) -> Sorted<K> {
        let mut pairs = Vec::from_iter(pairs);
        pairs.sort_unstable();
        let (keys, ids) = pairs.into_iter().unzip();
        Sorted { keys, ids }
    }
}

impl<K: Ord> Sorted<K> {
    fn get(&self, key: K) -> &[ItemId] {
        let start = self.keys.partition_point(|other| *other < key);
        let count = self.keys[start..].partition_point(|other| *other == key);
        &self.ids[start..start + count]
    }
}

impl Loaded {
    /// Every item but the root.
    fn keyed<K>(&self, key_of: impl Fn(&Head) -> K) -> impl Iterator<Item = (K, ItemId)> {
        self.heads.iter().map(key_of).zip((0..).map(ItemId)).skip(1)
    }

    fn decode(&self, number: usize) -> Box<[Item]> {
        let mut piece = self.source.decode::<Item>(number);
        let first = number * PIECE_LENGTH;
        let mut start = first.checked_sub(1).map_or(0, |before| self.heads[before].text_end);
        for (item, head) in piece.iter_mut().zip(&self.heads[first..]) {
            item.text = self.texts[start as usize..head.text_end as usize].into();
            (item.name, item.key, item.parent) = (head.name, head.key, head.parent);
            start = head.text_end;
        }
        piece
    }
}

fn heads(texts: &str, stored: Vec<StoredHead>) -> Vec<Head> {
    let mut heads: Vec<Head> = Vec::with_capacity(stored.len());
    let mut twins = FxHashMap::with_capacity_and_hasher(stored.len(), Default::default());
    let mut text_end = 0;
    for StoredHead { text_length, kind, parent, owner } in stored {
        let name = Name::new(&texts[text_end as usize..][..text_length as usize]);
        text_end += text_length;
        // The root has no parent before it.
        let key = heads.get(parent.index()).map_or(Name::default(), |parent| {
            let key = parent.key.join(owner.unwrap_or_default()).join(name).numbered(kind as u32);
            let earlier: &mut u32 = twins.entry(key).or_default();
            *earlier += 1;
            key.numbered(*earlier - 1)
        });
        heads.push(Head { name, key, parent, text_end });
    }
    heads
}

impl Serialize for ItemList {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        struct Details<'a>(&'a ItemList);
        impl Serialize for Details<'_> {
            fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                EncodedList::write(self.0.iter(), to)
            }
        }
        let head = |item: &Item| StoredHead {
            text_length: item.text.len() as u32,
            kind: item.kind,
            parent: item.parent,
            owner: item.receiver.as_ref().and_then(|receiver| receiver.ty.name()),
        };
        let texts: String = self.iter().map(|item| &*item.text).collect();
        (texts, Vec::from_iter(self.iter().map(head)), Details(self)).serialize(to)
    }
}

impl<'de> Deserialize<'de> for ItemList {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<ItemList, D::Error> {
        let (texts, stored, source): (Box<str>, _, EncodedList) = Deserialize::deserialize(from)?;
        let (heads, decoded) = (heads(&texts, stored), source.slots());
        let (by_name, by_key, by_parent) = Default::default();
        let loaded = Loaded { texts, heads, source, decoded, by_name, by_key, by_parent };
        Ok(ItemList::Loaded(Box::new(loaded)))
    }
}

impl PartialEq for ItemList {
    fn eq(&self, other: &ItemList) -> bool {
        match (self, other) {
            // The same items are always stored as the same bytes.
            (ItemList::Loaded(own), ItemList::Loaded(other)) => {
                own.heads == other.heads && own.source == other.source
            }
            _ => self.iter().eq(other.iter()),
        }
    }
}

impl Eq for ItemList {}

impl fmt::Debug for ItemList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}
