//! A list that is decoded a piece at a time, since most questions read few of a file's expressions.

use std::fmt;
use std::sync::OnceLock;

use always_assert::never;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::codec::{self, NameTable};

/// About one small function. Shorter pieces would compress worse.
const PIECE_LENGTH: usize = 32;

pub(crate) enum LazyList<T> {
    Whole(Vec<T>),
    InPieces { source: Source, pieces: Box<[OnceLock<Box<[T]>>]> },
}

#[derive(PartialEq, Eq)]
pub(crate) struct Source {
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

impl<T: DeserializeOwned> LazyList<T> {
    pub(crate) fn len(&self) -> usize {
        match self {
            LazyList::Whole(all) => all.len(),
            LazyList::InPieces { source, .. } => source.length,
        }
    }

    pub(crate) fn get(&self, index: usize) -> Option<&T> {
        match self {
            LazyList::Whole(all) => all.get(index),
            LazyList::InPieces { source, pieces } => {
                let number = index / PIECE_LENGTH;
                pieces.get(number)?.get_or_init(|| source.piece(number)).get(index % PIECE_LENGTH)
            }
        }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &T> {
        self.iter_from(0)
    }

    pub(crate) fn iter_from(&self, start: usize) -> impl Iterator<Item = &T> {
        (start..self.len()).map_while(|index| self.get(index))
    }

    /// As [`slice::partition_point`] does.
    pub(crate) fn partition_point(&self, is_before: impl Fn(&T) -> bool) -> usize {
        let (mut low, mut high) = (0, self.len());
        while low < high {
            let middle = low.midpoint(high);
            if self.get(middle).is_some_and(&is_before) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        low
    }
}

impl Source {
    fn piece<T: DeserializeOwned>(&self, number: usize) -> Box<[T]> {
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

impl<T: Serialize + DeserializeOwned> Serialize for LazyList<T> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let (mut sizes, mut bytes) = (Vec::new(), Vec::new());
        for start in (0..self.len()).step_by(PIECE_LENGTH) {
            let earlier = bytes.len();
            let mut piece = self.iter_from(start).take(PIECE_LENGTH);
            let write = || piece.try_fold(bytes, |bytes, it| postcard::to_extend(it, bytes));
            bytes = codec::on_its_own(write).map_err(serde::ser::Error::custom)?;
            sizes.push((bytes.len() - earlier) as u32);
        }
        StoredList { length: self.len(), sizes, bytes: &bytes }.serialize(to)
    }
}

impl<'de, T> Deserialize<'de> for LazyList<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<LazyList<T>, D::Error> {
        let StoredList { length, sizes, bytes } = StoredList::deserialize(from)?;
        let pieces = sizes.iter().map(|_| OnceLock::new()).collect();
        let starts = sizes.into_iter().scan(0, |end, size| {
            *end += size;
            Some(*end - size)
        });
        let (starts, names) = (starts.collect(), codec::current_table());
        let source = Source { length, starts, bytes: bytes.into(), names };
        Ok(LazyList::InPieces { source, pieces })
    }
}

impl<T: DeserializeOwned + PartialEq> PartialEq for LazyList<T> {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (LazyList::InPieces { source, .. }, LazyList::InPieces { source: other, .. })
                if source == other =>
            {
                true
            }
            _ => self.len() == other.len() && self.iter().eq(other.iter()),
        }
    }
}

impl<T: DeserializeOwned + Eq> Eq for LazyList<T> {}

impl<T> From<Vec<T>> for LazyList<T> {
    fn from(all: Vec<T>) -> LazyList<T> {
        LazyList::Whole(all)
    }
}

impl<T> FromIterator<T> for LazyList<T> {
    fn from_iter<I: IntoIterator<Item = T>>(all: I) -> LazyList<T> {
        LazyList::Whole(all.into_iter().collect())
    }
}

impl<T> Default for LazyList<T> {
    fn default() -> LazyList<T> {
        LazyList::Whole(Vec::new())
    }
}

impl<T: DeserializeOwned + fmt::Debug> fmt::Debug for LazyList<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}
