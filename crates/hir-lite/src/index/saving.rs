//! Leaves the index in the cache for the next process.

use std::sync::Arc;

use base_db::{Content, Db, File};
use rustc_hash::FxHashMap;

use super::stored::{self, Saving};
use super::{Index, Posting, SPELLING_SHARDS, spellings};
use crate::parse::extractor_of;

/// Takes what it needs from the database, which may then change while the result runs.
///
/// Only source that is on disk is stored. Its slots are given anew, in the order of the paths.
pub(super) fn plan(db: &dyn Db) -> Option<impl FnOnce() + use<>> {
    let shelf = stored::shelf(Arc::clone(db.cache()), db.root()?);
    let index = Index::get(db);
    let identity = |&file: &File| {
        let Content::OnDisk(hash) = *file.content(db) else { return None };
        Some((file, stored::identity(file.path(db), extractor_of(db, file)?, hash)))
    };
    let files: Vec<_> = index.files(db).iter().filter_map(identity).collect();
    let shards = index.shards(db).iter();
    let shards: Vec<_> = shards.map(|shard| shard.postings(db).clone()).collect();
    let changed: Vec<_> = index.spellings(db).iter().map(|shard| shard.files(db).clone()).collect();
    let (stored, slots) = (index.stored(db).clone(), super::slots(db).clone());
    let workers = db.workers().clone();

    Some(move || {
        let slot_of: FxHashMap<File, u32> = files.iter().map(|&(file, _)| file).zip(0..).collect();
        let new_slots: Vec<_> =
            slots.iter().map(|file| slot_of.get(file.as_ref()?).copied()).collect();
        let renumbered =
            |old: &Posting| Some(Posting::new(old.key(), new_slots[old.slot()]?, old.weight()));
        let mut spellings = vec![Vec::new(); SPELLING_SHARDS];
        let lists = workers.map(changed.iter().enumerate(), |(number, changed)| {
            spellings::in_shard(number, changed, stored.as_deref(), &slots)
        });
        for (file, names) in lists.into_iter().flatten() {
            if let Some(&slot) = slot_of.get(&file) {
                spellings[slot as usize % SPELLING_SHARDS].push((slot, names));
            }
        }
        let list = files.iter().flat_map(|(_, identity)| identity.to_le_bytes()).collect();
        shelf.save(list, |table| {
            let saving = Saving::new(table, files.len());
            workers.map(shards.iter().enumerate(), |(number, postings)| {
                saving.postings(number, postings.all().iter().filter_map(renumbered).collect());
            });
            for (number, files) in spellings.iter().enumerate() {
                saving.spellings(number, files);
            }
        });
    })
}
