//! The stored form of a file's facts: a table of names, then sections that are compressed apart.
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

use super::Section;
use crate::Name;

/// Numbers that are usually close to the one before.
type Series = usize;
const EXPR: Series = 0;
const ITEM: Series = 1;
const OFFSET: Series = 2;
const LINE: Series = 3;
const NAME: Series = 4;

pub(super) type ExprDelta = Delta<EXPR>;
pub(super) type ItemDelta = Delta<ITEM>;
pub(super) type OffsetDelta = Delta<OFFSET>;
pub(super) type LineDelta = Delta<LINE>;

thread_local! {
    /// The latest number of each series. For [`NAME`], how many names have appeared.
    static LATEST: [Cell<u32>; 5] = const { [const { Cell::new(0) }; 5] };
    static PLACES: RefCell<FxHashMap<Name, u32>> = RefCell::default();
    /// Whether there is no table, so that a name stands for itself.
    static IS_LOOSE: Cell<bool> = const { Cell::new(false) };
    /// The facts that are being read.
    static READING: RefCell<Option<Arc<[u8]>>> = const { RefCell::new(None) };
}

/// The number of names, the names, and then each [`StoredSection`].
pub(crate) struct EncodedFacts(pub(crate) Arc<[u8]>);

#[derive(Serialize, Deserialize)]
struct StoredSection<'a> {
    /// How many names the sections before this one put in the table.
    earlier_names: u32,
    compressed: &'a [u8],
}

/// Takes the sections in the order of [`Section`].
pub(super) struct Encoder {
    parts: Vec<u8>,
}

impl Encoder {
    pub(super) fn new() -> Encoder {
        PLACES.take();
        Encoder { parts: Vec::new() }
    }

    pub(super) fn section(&mut self, value: &impl Serialize) {
        let earlier_names = PLACES.with_borrow(FxHashMap::len) as u32;
        start_section(earlier_names);
        // Postcard fails only on sequences of unknown length, and facts have none.
        self.push(earlier_names, &postcard::to_stdvec(value).unwrap_or_default());
    }

    /// A section that has an encoding of its own.
    pub(super) fn bytes(&mut self, bytes: &[u8]) {
        self.push(0, bytes);
    }

    fn push(&mut self, earlier_names: u32, bytes: &[u8]) {
        let compressed = &base_db::compressed(bytes).unwrap_or_default();
        _ = postcard::to_io(&StoredSection { earlier_names, compressed }, &mut self.parts);
    }

    pub(super) fn finish(self) -> EncodedFacts {
        let places = PLACES.take();
        let mut names = vec![[0; 8]; places.len()];
        for (name, place) in places {
            names[place as usize] = name.to_bytes();
        }
        let count = (names.len() as u32).to_le_bytes();
        EncodedFacts([&count, names.as_flattened(), &self.parts].concat().into())
    }
}

impl EncodedFacts {
    /// The cache checks its bytes and keys them by extractor, so they decode.
    pub(crate) fn decode<T: DeserializeOwned + Default>(&self, section: Section) -> T {
        let (earlier_names, bytes) = self.unpack(section);
        start_section(earlier_names);
        READING.set(Some(Arc::clone(&self.0)));
        let decoded = postcard::from_bytes(&bytes);
        READING.take();
        never!(decoded.is_err(), "the {:?} of a file's facts do not decode", section);
        decoded.unwrap_or_default()
    }

    pub(super) fn bytes(&self, section: Section) -> Vec<u8> {
        self.unpack(section).1
    }

    fn unpack(&self, section: Section) -> (u32, Vec<u8>) {
        let Some(part) = self.part(section) else { return Default::default() };
        (part.earlier_names, base_db::decompressed(part.compressed).unwrap_or_default())
    }

    fn part(&self, section: Section) -> Option<StoredSection<'_>> {
        let (_, mut rest) = split_names(&self.0)?;
        for _ in 0..section as usize {
            rest = postcard::take_from_bytes::<StoredSection<'_>>(rest).ok()?.1;
        }
        postcard::from_bytes(rest).ok()
    }
}

/// Lets `code` write or read a value that is no section, and may have names and offsets.
pub(crate) fn loosely<T>(code: impl FnOnce() -> T) -> T {
    start_section(0);
    IS_LOOSE.set(true);
    let result = code();
    IS_LOOSE.set(false);
    result
}

fn split_names(bytes: &[u8]) -> Option<(&[[u8; 8]], &[u8])> {
    let (count, rest) = bytes.split_first_chunk()?;
    let (names, parts) = rest.split_at_checked(u32::from_le_bytes(*count) as usize * 8)?;
    Some((names.as_chunks().0, parts))
}

fn start_section(earlier_names: u32) {
    LATEST.with(|latest| {
        latest.iter().for_each(|number| number.set(0));
        latest[NAME].set(earlier_names);
    });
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

/// Zero for a name that is new to the file, which is the next in the table. Else its place, from 1.
impl Serialize for Name {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        if IS_LOOSE.get() {
            return self.to_bytes().serialize(to);
        }
        to.serialize_u32(PLACES.with_borrow_mut(|places| {
            let next = places.len() as u32;
            let place = *places.entry(*self).or_insert(next);
            if place == next { 0 } else { place + 1 }
        }))
    }
}

impl<'de> Deserialize<'de> for Name {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Name, D::Error> {
        if IS_LOOSE.get() {
            return Deserialize::deserialize(from).map(Name::from_bytes);
        }
        let place = match u32::deserialize(from)? {
            0 => LATEST.with(|latest| latest[NAME].replace(latest[NAME].get() + 1)),
            stored => stored - 1,
        };
        let bytes = READING.with_borrow(|facts| {
            let (names, _) = split_names(facts.as_ref()?)?;
            names.get(place as usize).copied()
        });
        bytes.map(Name::from_bytes).ok_or_else(|| D::Error::custom("a name is not in the table"))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::facts::{ExprId, ItemId, TextRange};

    type Row = (Name, ExprId, ItemId, TextRange);

    fn rows() -> impl Strategy<Value = Vec<Row>> {
        let number = || prop_oneof![0..4u32, any::<u32>()];
        let row = ("[a-e]", number(), number(), number(), number());
        let row = row.prop_map(|(name, expr, item, start, end)| {
            (Name::new(&name), ExprId(expr), ItemId(item), TextRange { start, end })
        });
        prop::collection::vec(row, 0..12)
    }

    proptest! {
        #[test]
        fn a_section_decodes_without_those_before_it(first in rows(), second in rows()) {
            let mut encoder = Encoder::new();
            encoder.section(&first);
            encoder.section(&second);
            let encoded = encoder.finish();
            prop_assert_eq!(encoded.decode::<Vec<Row>>(Section::Bodies), second);
            prop_assert_eq!(encoded.decode::<Vec<Row>>(Section::Items), first);
        }
    }
}
