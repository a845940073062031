//! The postings of one shard: those that are stored, with what has changed since.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use super::Posting;
use super::stored::Stored;

/// A full shard grows by this part of itself. Moving all of them in each round of indexing would
/// leave the allocator with as much again, and doubling would leave it unused.
const GROWTH_DIVISOR: usize = 4;

#[derive(Clone, Default)]
pub(super) struct ShardEdit {
    pub(super) added: Vec<Posting>,
    pub(super) removed: Vec<Posting>,
}

/// A clone is cheap, so that saving can go on while the index changes.
#[derive(Clone)]
pub(super) enum Postings {
    InMemory(Arc<Vec<Posting>>),
    Stored(Arc<StoredShard>),
}

pub(super) struct StoredShard {
    index: Arc<Stored>,
    number: usize,
    /// What has changed since. It is made in each piece as that is read.
    edit: ShardEdit,
    /// Most shards are never read, so even this list waits for the first lookup.
    pieces: OnceLock<Vec<OnceLock<Vec<Posting>>>>,
}

impl Default for Postings {
    fn default() -> Postings {
        Postings::InMemory(Arc::default())
    }
}

impl Postings {
    pub(super) fn stored(index: Arc<Stored>, number: usize, edit: ShardEdit) -> Postings {
        Postings::Stored(Arc::new(StoredShard { index, number, edit, pieces: OnceLock::new() }))
    }

    pub(super) fn with_key(&self, key: u32) -> &[Posting] {
        let sorted = match self {
            Postings::InMemory(postings) => &**postings,
            Postings::Stored(shard) => {
                let cut = shard.index.pieces();
                let pieces = shard.pieces.get_or_init(|| vec![OnceLock::new(); cut.0]);
                let piece = cut.holding(key);
                pieces[piece].get_or_init(|| shard.read(piece))
            }
        };
        let from = &sorted[sorted.partition_point(|posting| posting.key() < key)..];
        &from[..from.partition_point(|posting| posting.key() == key)]
    }

    /// What has to be read for this is not kept.
    pub(super) fn all(&self) -> Cow<'_, [Posting]> {
        match self {
            Postings::InMemory(postings) => postings.as_slice().into(),
            Postings::Stored(shard) => {
                (0..shard.index.pieces().0).flat_map(|piece| shard.read(piece)).collect()
            }
        }
    }

    /// An edit reads nothing.
    pub(super) fn edited(self, edit: ShardEdit) -> Postings {
        match self {
            Postings::InMemory(postings) => {
                Postings::InMemory(edit.applied_to(Arc::unwrap_or_clone(postings)).into())
            }
            Postings::Stored(shard) => {
                let edit = shard.edit.clone().then(edit);
                Postings::stored(Arc::clone(&shard.index), shard.number, edit)
            }
        }
    }
}

impl StoredShard {
    fn read(&self, piece: usize) -> Vec<Posting> {
        let postings = self.index.postings(self.number, piece);
        if self.edit.is_empty() {
            return postings;
        }
        let mut edit = self.edit.clone();
        edit.added.retain(|posting| self.index.pieces().holding(posting.key()) == piece);
        edit.applied_to(postings)
    }
}

impl ShardEdit {
    pub(super) fn is_empty(&self) -> bool {
        self.added.is_empty() && self.removed.is_empty()
    }

    /// Removals are made first, so a posting may be both removed and added.
    fn then(mut self, mut later: ShardEdit) -> ShardEdit {
        later.removed.sort_unstable();
        self.added.retain(|posting| later.removed.binary_search(posting).is_err());
        self.added.append(&mut later.added);
        self.removed.append(&mut later.removed);
        self.removed.sort_unstable();
        self.removed.dedup();
        self
    }

    fn applied_to(mut self, mut postings: Vec<Posting>) -> Vec<Posting> {
        self.added.sort_unstable();
        if postings.is_empty() {
            self.added.shrink_to_fit();
            return self.added;
        }
        self.removed.sort_unstable();
        postings.retain(|posting| self.removed.binary_search(posting).is_err());
        if postings.capacity() < postings.len() + self.added.len() {
            postings.reserve_exact(self.added.len().max(postings.len() / GROWTH_DIVISOR));
        }
        postings.extend(self.added);
        // Two sorted runs, which the stable sort merges in one pass.
        postings.sort();
        postings
    }
}
