//! A list in its encoded form, cut into pieces that each decode by themselves.

use std::sync::OnceLock;

use always_assert::never;
use serde::de::DeserializeOwned;
use serde::ser::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::codec::{self, NameTable};

/// The expressions of about one small function. Shorter pieces would compress worse.
pub(super) const PIECE_LENGTH: usize = 32;

#[derive(Default, PartialEq, Eq)]
pub(crate) struct EncodedList {
    length: usize,
    /// Where each piece starts in `bytes`.
    starts: Vec<u32>,
    bytes: Box<[u8]>,
    names: NameTable,
}

#[derive(Serialize, Deserialize)]
struct StoredList<'a> {
    length: usize,
    /// The bytes of each piece.
    sizes: Vec<u32>,
    #[serde(with = "serde_bytes")]
    bytes: &'a [u8],
}

impl EncodedList {
    /// Writes what is read as `EncodedList`.
    pub(super) fn write<S: Serializer>(
        values: impl Iterator<Item = impl Serialize>,
        to: S,
    ) -> Result<S::Ok, S::Error> {
        let (mut length, mut sizes, mut bytes) = (0, Vec::new(), Vec::new());
        let mut values = values.inspect(|_| length += 1).peekable();
        while values.peek().is_some() {
            let earlier = bytes.len();
            let mut piece = values.by_ref().take(PIECE_LENGTH);
            let write = || piece.try_fold(bytes, |bytes, it| postcard::to_extend(&it, bytes));
            bytes = codec::on_its_own(write).map_err(S::Error::custom)?;
            sizes.push((bytes.len() - earlier) as u32);
        }
        drop(values);
        StoredList { length, sizes, bytes: &bytes }.serialize(to)
    }

    /// How many values there are.
    pub(super) fn len(&self) -> usize {
        self.length
    }

    /// An empty place for each piece.
    pub(super) fn slots<T>(&self) -> Box<[OnceLock<T>]> {
        self.starts.iter().map(|_| OnceLock::new()).collect()
    }

    pub(super) fn decode<T: DeserializeOwned>(&self, number: usize) -> Box<[T]> {
        let length = PIECE_LENGTH.min(self.length.saturating_sub(number * PIECE_LENGTH));
        let bytes = self.bytes.get(self.starts[number] as usize..).unwrap_or_default();
        let mut reader = postcard::Deserializer::from_bytes(bytes);
        let mut piece = Vec::with_capacity(length);
        let values = (0..length).map_while(|_| T::deserialize(&mut reader).ok());
        codec::with_table(&self.names, || piece.extend(values));
        never!(piece.len() < length, "a {} does not decode", std::any::type_name::<T>());
        piece.into()
    }
}

impl<'de> Deserialize<'de> for EncodedList {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<EncodedList, D::Error> {
        let StoredList { length, sizes, bytes } = StoredList::deserialize(from)?;
        let starts = sizes.into_iter().scan(0, |end, size| {
            *end += size;
            Some(*end - size)
        });
        let (starts, names) = (starts.collect(), codec::current_table());
        Ok(EncodedList { length, starts, bytes: bytes.into(), names })
    }
}
