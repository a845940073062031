//! The items of one file. Most files are loaded for one of them, so only what finds an item is read
//! at once: its name, its key and its parent. The rest is decoded a piece at a time.

use std::fmt;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::pieces::{PIECE_LENGTH, Pieces};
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
    source: Pieces,
    decoded: Box<[OnceLock<Box<[Item]>>]>,
    by_name: OnceLock<Sorted>,
    by_key: OnceLock<Sorted>,
    by_parent: OnceLock<Sorted>,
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
        self.find(|it| &it.by_name, |head| head.name, name)
    }

    pub(super) fn with_key(&self, key: Name) -> &[ItemId] {
        self.find(|it| &it.by_key, |head| head.key, key)
    }

    pub(super) fn children(&self, parent: ItemId) -> &[ItemId] {
        self.find(|it| &it.by_parent, |head| head.parent, parent)
    }

    fn find<K: Ord>(
        &self,
        order: impl Fn(&Loaded) -> &OnceLock<Sorted>,
        key_of: impl Fn(&Head) -> K,
        key: K,
    ) -> &[ItemId] {
        let ItemList::Loaded(loaded) = self else { return &[] };
        let key_at = |id: &ItemId| key_of(&loaded.heads[id.index()]);
        let sorted = order(loaded).get_or_init(|| {
            let ids = (1..loaded.heads.len() as u32).map(ItemId);
            let mut pairs: Vec<_> = ids.map(|id| (key_at(&id), id)).collect();
            pairs.sort_unstable();
            pairs.iter().map(|&(_, id)| id).collect()
        });
        let from = &sorted[sorted.partition_point(|id| key_at(id) < key)..];
        &from[..from.partition_point(|id| key_at(id) == key)]
    }

    fn iter(&self) -> impl Iterator<Item = &Item> {
        (0..self.len()).map(|index| self.get(index))
    }
}

/// Every item but the root, in source order among equals.
type Sorted = Box<[ItemId]>;

impl Loaded {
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
                Pieces::write(self.0.iter(), to)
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
        let (texts, stored, source): (Box<str>, _, Pieces) = Deserialize::deserialize(from)?;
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
