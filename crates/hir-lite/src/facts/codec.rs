//! The stored form of a section of a file's facts: its values, and then a table of its names.
//!
//! Hashes and large numbers do not compress. So a [`Name`] is stored as its place in the table, and
//! an id, an offset or a line as its distance from the previous one of its [`Series`]. Serde hands
//! no state to a field, so that state is the thread's while a section is written or read.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use always_assert::never;
use rustc_hash::FxHashMap;
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::Name;

/// Numbers that are usually close to the one before.
type Series = usize;
const EXPR: Series = 0;
const ITEM: Series = 1;
const OFFSET: Series = 2;
const LINE: Series = 3;

pub(super) type ExprDelta = Delta<EXPR>;
pub(super) type ItemDelta = Delta<ITEM>;
pub(super) type OffsetDelta = Delta<OFFSET>;
pub(super) type LineDelta = Delta<LINE>;

pub(super) type NameTable = Arc<[Name]>;

thread_local! {
    /// The latest number of each series.
    static LATEST: [Cell<u32>; 4] = const { [const { Cell::new(0) }; 4] };
    /// The table of the section that is being written.
    static PLACES: RefCell<FxHashMap<Name, u32>> = RefCell::default();
    /// That of the one that is being read.
    static READING: RefCell<Option<NameTable>> = const { RefCell::new(None) };
    /// Whether there is no table, so that a name stands for itself.
    static IS_LOOSE: Cell<bool> = const { Cell::new(false) };
}

/// A section, in two parts. It is read as one: the values, the hashes, and the length of those.
pub(crate) struct Encoded {
    pub(crate) values: Vec<u8>,
    pub(crate) hashes: Vec<u8>,
}

impl Encoded {
    pub(super) fn new(values: Vec<u8>, hashes: &[u8]) -> Encoded {
        Encoded { values, hashes: [hashes, &(hashes.len() as u32).to_le_bytes()].concat() }
    }

    pub(super) fn of(value: &impl Serialize) -> Encoded {
        PLACES.take();
        // Postcard fails only on sequences of unknown length, and facts have none.
        let values = on_its_own(|| postcard::to_stdvec(value)).unwrap_or_default();
        let places = PLACES.take();
        let mut names = vec![[0; 8]; places.len()];
        for (name, place) in places {
            names[place as usize] = name.to_bytes();
        }
        Encoded::new(values, names.as_flattened())
    }

    pub(crate) fn joined(&self) -> Vec<u8> {
        [&*self.values, &self.hashes].concat()
    }

    /// The values and the hashes of what was [`joined`](Self::joined).
    pub(super) fn split(section: &[u8]) -> Option<(&[u8], &[u8])> {
        let (parts, &length) = section.split_last_chunk()?;
        parts.split_at_checked(parts.len().checked_sub(u32::from_le_bytes(length) as usize)?)
    }
}

/// The cache checks its bytes and keys them by extractor, so they decode.
pub(crate) fn decode<T: DeserializeOwned + Default>(section: &[u8]) -> T {
    let (values, hashes) = Encoded::split(section).unwrap_or_default();
    let names = hashes.as_chunks().0.iter().map(|&bytes| Name::from_bytes(bytes));
    let decoded = with_table(&names.collect(), || postcard::from_bytes(values));
    never!(decoded.is_err(), "a {} does not decode", std::any::type_name::<T>());
    decoded.unwrap_or_default()
}

/// Lets `code` write or read a value that is no section, and may have names and offsets.
pub(crate) fn loosely<T>(code: impl FnOnce() -> T) -> T {
    IS_LOOSE.set(true);
    let result = on_its_own(code);
    IS_LOOSE.set(false);
    result
}

/// Lets `code` write or read values whose distances owe nothing to those around them.
pub(super) fn on_its_own<T>(code: impl FnOnce() -> T) -> T {
    let outer = LATEST.with(|latest| latest.each_ref().map(Cell::take));
    let result = code();
    LATEST.with(|latest| latest.iter().zip(outer).for_each(|(series, number)| series.set(number)));
    result
}

pub(super) fn with_table<T>(names: &NameTable, read: impl FnOnce() -> T) -> T {
    // A piece is decoded when it is first read, which may be in the middle of any other value.
    let (outer, was_loose) = (READING.replace(Some(Arc::clone(names))), IS_LOOSE.replace(false));
    let result = on_its_own(read);
    READING.set(outer);
    IS_LOOSE.set(was_loose);
    result
}

/// That of the section which is being read.
pub(super) fn current_table() -> NameTable {
    READING.with_borrow(Clone::clone).unwrap_or_default()
}

/// For `#[serde(with)]`. Zero stands for "none" in every series, so it is stored as itself.
pub(super) struct Delta<const SERIES: Series>;

impl<const SERIES: Series> Delta<SERIES> {
    pub(super) fn serialize<S: Serializer>(&number: &u32, to: S) -> Result<S::Ok, S::Error> {
        if number == 0 {
            return to.serialize_i64(0);
        }
        let previous = LATEST.with(|latest| latest[SERIES].replace(number));
        let step = i64::from(number) - i64::from(previous);
        to.serialize_i64(if step < 0 { step } else { step + 1 })
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<u32, D::Error> {
        let step = match i64::deserialize(from)? {
            0 => return Ok(0),
            stored @ ..0 => stored,
            stored => stored - 1,
        };
        Ok(LATEST.with(|latest| {
            latest[SERIES].update(|previous| previous.wrapping_add(step as u32));
            latest[SERIES].get()
        }))
    }
}

impl Serialize for Name {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        if IS_LOOSE.get() {
            return self.to_bytes().serialize(to);
        }
        to.serialize_u32(PLACES.with_borrow_mut(|places| {
            let next = places.len() as u32;
            *places.entry(*self).or_insert(next)
        }))
    }
}

impl<'de> Deserialize<'de> for Name {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Name, D::Error> {
        if IS_LOOSE.get() {
            return Deserialize::deserialize(from).map(Name::from_bytes);
        }
        let place = u32::deserialize(from)? as usize;
        let name = READING.with_borrow(|names| names.as_ref()?.get(place).copied());
        name.ok_or_else(|| D::Error::custom("a name is not in the table"))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::facts::{ExprId, ItemId, LazyList, TextRange};

    type Row = (Name, ExprId, ItemId, TextRange);
    type Lists = (Vec<Row>, LazyList<Row>, Vec<Row>);

    fn rows() -> impl Strategy<Value = Vec<Row>> {
        let number = || prop_oneof![0..4u32, any::<u32>()];
        let row = ("[a-z]", number(), number(), number(), number());
        let row = row.prop_map(|(name, expr, item, start, end)| {
            (Name::new(&name), ExprId(expr), ItemId(item), TextRange { start, end })
        });
        prop::collection::vec(row, 0..100)
    }

    proptest! {
        #[test]
        fn a_lazy_list_decodes_in_any_order_and_disturbs_nothing_around_it(
            before in rows(), lazy in rows(), after in rows(),
        ) {
            let lists: Lists = (before, lazy.clone().into(), after);
            let decoded: Lists = decode(&Encoded::of(&lists).joined());
            for index in (0..=lazy.len()).rev() {
                prop_assert_eq!(decoded.1.get(index), lazy.get(index));
            }
            prop_assert_eq!(decoded, lists);
        }
    }
}
