//! The postings of one shard: those that are stored, with what has changed since.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use super::Posting;
use super::stored::Stored;

#[derive(Clone, Default)]
pub(super) struct ShardEdit {
    pub(super) added: Vec<Posting>,
    pub(super) removed: Vec<Posting>,
}

#[derive(Default)]
pub(super) struct Postings {
    /// The stored index, this shard's number, and the edit to make once it is read.
    unread: Option<(Arc<Stored>, usize, ShardEdit)>,
    sorted: OnceLock<Vec<Posting>>,
}

impl Postings {
    pub(super) fn stored(stored: Arc<Stored>, shard: usize) -> Postings {
        Postings { unread: Some((stored, shard, ShardEdit::default())), sorted: OnceLock::new() }
    }

    pub(super) fn sorted(&self) -> &[Posting] {
        self.sorted.get_or_init(|| self.read())
    }

    /// Like [`Postings::sorted`], but what has to be read is not kept.
    pub(super) fn peek(&self) -> Cow<'_, [Posting]> {
        self.sorted.get().map_or_else(|| self.read().into(), Cow::from)
    }

    /// An edit reads nothing.
    pub(super) fn edited(&self, edit: ShardEdit) -> Postings {
        match (self.sorted.get(), &self.unread) {
            (None, Some((stored, shard, earlier))) => {
                let unread = Some((Arc::clone(stored), *shard, earlier.clone().then(edit)));
                Postings { unread, sorted: OnceLock::new() }
            }
            _ => Postings { unread: None, sorted: edit.applied_to(self.sorted()).into() },
        }
    }

    fn read(&self) -> Vec<Posting> {
        let Some((stored, shard, edit)) = &self.unread else { return Vec::new() };
        let postings = stored.postings(*shard);
        if edit.is_empty() { postings } else { edit.clone().applied_to(&postings) }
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

    fn applied_to(mut self, old: &[Posting]) -> Vec<Posting> {
        self.added.sort_unstable();
        if old.is_empty() {
            self.added.shrink_to_fit();
            return self.added;
        }
        self.removed.sort_unstable();
        let mut postings = Vec::with_capacity(old.len() + self.added.len());
        postings.extend(old.iter().filter(|posting| self.removed.binary_search(posting).is_err()));
        postings.extend(self.added);
        // Two sorted runs, which the stable sort merges in one pass.
        postings.sort();
        postings
    }
}
