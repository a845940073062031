//! Leaves the index in the cache for the next process.

use std::sync::Arc;

use base_db::{Content, Db, FactCache, File, RootDatabase};
use rustc_hash::FxHashMap;

use super::stored::{self, Place, Saving};
use super::{Index, Posting, SPELLING_SHARDS, STORED_SHARDS};
use crate::parse::extractor_of;

/// Only source that is on disk is stored. Its slots are given anew, in the order of the paths.
pub(super) fn save(db: &RootDatabase, cache: Arc<FactCache>) {
    let Some(root) = db.root() else { return };
    let index = Index::get(db);
    let identity = |&file: &File| {
        let Content::OnDisk(hash) = *file.content(db) else { return None };
        Some((file, stored::identity(file.path(db), extractor_of(db, file)?, hash)))
    };
    let files: Vec<_> = index.files(db).iter().filter_map(identity).collect();
    let saving = Saving::new(Place::new(cache, root), files.iter().map(|&(_, identity)| identity));
    let slot_of: FxHashMap<File, u32> = files.iter().map(|&(file, _)| file).zip(0..).collect();
    let new_slots: Vec<_> =
        super::slots(db).iter().map(|file| slot_of.get(file.as_ref()?).copied()).collect();

    let shards: Vec<_> =
        index.shards(db)[..STORED_SHARDS].iter().map(|it| it.postings(db)).collect();
    db.workers().map(shards.into_iter().enumerate(), |(number, postings)| {
        let renumbered =
            |old: &Posting| Some(Posting::new(old.key(), new_slots[old.slot()]?, old.weight()));
        saving.postings(number, postings.all().iter().filter_map(renumbered).collect());
    });

    let mut spellings = vec![Vec::new(); SPELLING_SHARDS];
    for (file, names) in super::spelled_files(db) {
        if let Some(&slot) = slot_of.get(&file) {
            spellings[slot as usize % SPELLING_SHARDS].push((slot, names));
        }
    }
    spellings.iter().enumerate().for_each(|(number, files)| saving.spellings(number, files));
    saving.finish();
}
