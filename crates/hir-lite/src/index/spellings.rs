//! The names that each file defines, as text, for searches that no hash can serve.

use base_db::trace::{Read, note};
use base_db::{Db, File};
use rustc_hash::FxHashSet;
use smol_str::SmolStr;

use super::name_list::NameList;
use super::stored::Stored;
use super::{Index, slots};

/// A name that a file defines, and what was made of it.
pub struct Spelling<T> {
    pub file: File,
    pub name: SmolStr,
    pub found: T,
}

/// Those that `pick` makes something of. The order depends on the edit history.
pub fn spellings<T: Send>(
    db: &dyn Db,
    pick: impl Fn(&str) -> Option<T> + Sync,
) -> Vec<Spelling<T>> {
    note(Read::Unknown);
    let index = Index::get(db);
    let (stored, slots) = (index.stored(db).as_deref(), slots(db).clone());
    let changed: Vec<_> = index.spellings(db).iter().map(|shard| shard.files(db)).collect();
    let by_shard = db.workers().map(changed.into_iter().enumerate(), |(number, changed)| {
        let mut picked = Vec::new();
        for (file, names) in in_shard(number, changed, stored, &slots) {
            let spelling =
                |name: &str| Some(Spelling { found: pick(name)?, file, name: name.into() });
            picked.extend(names.text().split_terminator('\n').filter_map(spelling));
        }
        picked
    });
    by_shard.into_iter().flatten().collect()
}

/// The lists that have `changed`, and the stored ones of the shard's other files.
pub(super) fn in_shard(
    number: usize,
    changed: &[(File, NameList)],
    stored: Option<&Stored>,
    slots: &[Option<File>],
) -> Vec<(File, NameList)> {
    let mut lists = changed.to_vec();
    let changed: FxHashSet<_> = changed.iter().map(|&(file, _)| file).collect();
    for (slot, names) in stored.map(|it| it.spellings(number)).unwrap_or_default() {
        let file = slots[slot as usize].filter(|file| !changed.contains(file));
        lists.extend(file.map(|file| (file, names)));
    }
    lists
}
