//! The files of a database, in a form that can be compared with those of another process.

use std::hash::BuildHasher;
use std::sync::Arc;

use base_db::trace::unnoted;
use base_db::{Db, File, Numbering};
use rustc_hash::FxBuildHasher;
use xxhash_rust::xxh3::{xxh3_64_with_seed, xxh3_128};

use crate::index;

#[derive(Default, PartialEq, Eq)]
pub(super) struct Census {
    /// A hash of all that is known of the files without reading them.
    pub(super) shape: u64,
    /// Those of their texts, by number. Zero for a file that is skipped.
    pub(super) hashes: Vec<[u8; 16]>,
    /// A hash of those.
    pub(super) digest_of_texts: u128,
    pub(super) has_unsaved: bool,
}

#[base_db::query]
pub(super) fn numbering(db: &dyn Db) -> Arc<Numbering> {
    Arc::new(Numbering::new([index::all_files(db), base_db::text_files(db)].concat()))
}

/// It is taken anew in each revision, which costs less than depending on every file would.
#[base_db::query]
pub(super) fn census(db: &dyn Db) -> Census {
    db.report_untracked_read();
    let (files, first_text_file) = (numbering(db).files(), index::all_files(db).len());
    let untracked = db.fork();
    let mut census = Census { shape: first_text_file as u64, ..Census::default() };
    census.hashes.reserve(files.len());
    unnoted(|| files.iter().for_each(|&file| census.add(&untracked, file)));
    Census { digest_of_texts: xxh3_128(census.hashes.as_flattened()), ..census }
}

impl Census {
    fn add(&mut self, db: &dyn Db, file: File) {
        let (content, lookalike) = (file.content(db), file.lookalike(db).map(|it| it.name));
        let marks = [content.hash().is_some(), file.deprioritized(db), file.is_large(db)];
        let kind = FxBuildHasher.hash_one((self.shape, file.language(db), lookalike, marks));
        self.shape = xxh3_64_with_seed(file.path(db).as_bytes(), kind);
        self.hashes.push(content.hash().map(|hash| hash.0).unwrap_or_default());
        self.has_unsaved |= content.is_unsaved();
    }
}
