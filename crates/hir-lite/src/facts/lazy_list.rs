//! A list that is decoded a piece at a time, since most questions read few of a file's expressions.

use std::fmt;
use std::sync::OnceLock;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::encoded_list::{EncodedList, PIECE_LENGTH};

pub(crate) enum LazyList<T> {
    Whole(Vec<T>),
    InPieces { source: EncodedList, decoded: Box<[OnceLock<Box<[T]>>]> },
}

impl<T: DeserializeOwned> LazyList<T> {
    pub(crate) fn len(&self) -> usize {
        match self {
            LazyList::Whole(all) => all.len(),
            LazyList::InPieces { source, .. } => source.len(),
        }
    }

    pub(crate) fn get(&self, index: usize) -> Option<&T> {
        match self {
            LazyList::Whole(all) => all.get(index),
            LazyList::InPieces { source, decoded } => {
                let number = index / PIECE_LENGTH;
                decoded.get(number)?.get_or_init(|| source.decode(number)).get(index % PIECE_LENGTH)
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

impl<T: Serialize + DeserializeOwned> Serialize for LazyList<T> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        EncodedList::write(self.iter(), to)
    }
}

impl<'de, T> Deserialize<'de> for LazyList<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<LazyList<T>, D::Error> {
        let source = EncodedList::deserialize(from)?;
        Ok(LazyList::InPieces { decoded: source.slots(), source })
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
