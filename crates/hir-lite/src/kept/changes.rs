//! Which steps of a volume no longer hold.

use base_db::{ContentHash, Db, File};
use rustc_hash::FxHashSet;

use super::Volume;
use super::files::{census, numbering};
use super::steps::StoredRead;
use crate::extract::{CachedFacts, Summary};
use crate::facts::{ItemTree, Section, decode};
use crate::{index, parse};

/// Each takes a millisecond or two to compare, and after so many changes little would still hold.
const MAX_CHANGED_FILES: usize = 128;

#[derive(Clone, Default, PartialEq, Eq)]
pub(super) struct Changes {
    pub(super) file_count: usize,
    /// For each step. It is empty if no file has changed.
    outdated: Vec<bool>,
}

/// How a source file differs from an earlier text of it.
#[derive(PartialEq, Eq)]
struct Difference {
    has_same_items: bool,
    /// Those that only one of the two has.
    keys: Vec<(u8, u32)>,
}

impl Changes {
    pub(super) fn reach(&self, step: u32) -> bool {
        self.outdated.get(step as usize) == Some(&true)
    }
}

/// `None` if nothing of the volume holds.
#[base_db::query]
pub(super) fn since(db: &dyn Db, volume: Volume, _: ()) -> Option<Changes> {
    let stored = volume.stored(db)?;
    if stored.head.digests.first() != Some(&census(db).shape) {
        return None;
    }
    if stored.head.digest_of_texts == census(db).digest_of_texts {
        return Some(Changes::default());
    }
    let hashes = stored.hashes()?.iter().zip(&census(db).hashes);
    let changed: Vec<_> = hashes.zip(0..).filter(|((then, now), _)| then != now).collect();
    if changed.len() > MAX_CHANGED_FILES {
        return None;
    }
    let mut differing = FxHashSet::default();
    for &((&then, _), number) in &changed {
        let file = numbering(db).files()[number as usize];
        let then = ContentHash(then);
        differing.insert(StoredRead::whole(number));
        if file.language(db).is_some() {
            let Difference { has_same_items, keys } = difference(db, file, then).as_ref()?;
            differing.extend((!has_same_items).then(|| StoredRead::items(number)));
            differing.extend(keys.iter().map(|&(table, key)| StoredRead::key(table, key)));
        }
    }
    let mut outdated = Vec::new();
    if !differing.is_empty() {
        stored.steps()?.for_each(|reads| {
            let is_outdated = reads.iter().any(|read| match read.as_step() {
                Some(step) => outdated.get(step as usize) != Some(&false),
                None => differing.contains(read),
            });
            outdated.push(is_outdated);
        });
    }
    Some(Changes { file_count: changed.len(), outdated })
}

/// `None` if the facts of the earlier text have left the cache.
#[base_db::query(capacity = 128)]
fn difference(db: &dyn Db, file: File, then: ContentHash) -> Option<Difference> {
    let (items, old) = earlier(db, file, then).as_ref()?;
    let new = index::summary_of(db, file);
    let keys = old.differences(&new).map(|(_, (table, key, _))| (table as u8, key)).collect();
    Some(Difference { has_same_items: items == parse::item_tree(db, file), keys })
}

#[base_db::query(capacity = 4)]
fn earlier(db: &dyn Db, file: File, then: ContentHash) -> Option<(ItemTree, Summary)> {
    let extractor = parse::extractor_of(db, file)?;
    let items = CachedFacts::of(db.cache(), extractor, then).get(Section::Items)?;
    Some((decode(&items), Summary::cached(db.cache(), extractor, then)?))
}
