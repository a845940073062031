//! A trace as it is stored: steps that each read inputs and earlier steps.

use serde::Deserialize;

/// A read in a form that means the same in another process. Files go by their numbers.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct StoredRead(u64);

/// Each step is its reads in order, each as its distance from the one before, and then a zero.
#[derive(Default)]
pub(super) struct StoredSteps(Vec<u8>);

impl StoredRead {
    pub(super) fn step(step: u32) -> StoredRead {
        StoredRead::new(1, step)
    }

    pub(super) fn items(file: u32) -> StoredRead {
        StoredRead::new(2, file)
    }

    pub(super) fn whole(file: u32) -> StoredRead {
        StoredRead::new(3, file)
    }

    pub(super) fn key(table: u8, key: u32) -> StoredRead {
        StoredRead::new(4 + u64::from(table), key)
    }

    pub(super) fn as_step(self) -> Option<u32> {
        let number = self.0 as u32;
        (self == StoredRead::step(number)).then_some(number)
    }

    pub(super) fn hash_of_all(reads: &[StoredRead]) -> u128 {
        let bytes: Vec<_> = reads.iter().map(|read| read.0.to_le_bytes()).collect();
        xxhash_rust::xxh3::xxh3_128(bytes.as_flattened())
    }

    fn new(kind: u64, number: u32) -> StoredRead {
        StoredRead(kind << u32::BITS | u64::from(number))
    }
}

impl StoredSteps {
    pub(super) fn from_bytes(bytes: &[u8]) -> StoredSteps {
        StoredSteps(bytes.to_vec())
    }

    pub(super) fn bytes(&self) -> &[u8] {
        &self.0
    }

    /// `reads` are sorted, and none is repeated.
    pub(super) fn push(&mut self, reads: &[StoredRead]) {
        let mut previous = 0;
        let distances = reads.iter().map(|read| read.0 - std::mem::replace(&mut previous, read.0));
        for distance in distances.chain([0]) {
            _ = postcard::to_io(&distance, &mut self.0);
        }
    }

    /// Visits the reads of each step, in order.
    pub(super) fn for_each(&self, mut visit: impl FnMut(&[StoredRead])) {
        let mut reader = postcard::Deserializer::from_bytes(&self.0);
        let mut reads = Vec::<StoredRead>::new();
        while let Ok(distance) = u64::deserialize(&mut reader) {
            if distance == 0 {
                visit(&reads);
                reads.clear();
            } else {
                reads
                    .push(StoredRead(reads.last().map_or(0, |last| last.0).wrapping_add(distance)));
            }
        }
    }
}
