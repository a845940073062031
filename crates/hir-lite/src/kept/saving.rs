//! When a volume is written anew: with the results of this process, and the earlier ones that hold.

use std::mem;
use std::sync::Arc;

use base_db::trace::Read;
use base_db::{Db, Shelf};

use super::files::{census, numbering};
use super::stored::{self, Head};
use super::writer::Writer;
use super::{Volume, changes, premise, shelves};

/// Every process compares each file that has changed since the volume was saved.
const MAX_UNSAVED_CHANGES: usize = 8;
/// Checking a million takes about five milliseconds after an edit. A larger volume starts anew.
const MAX_STORED_READS: usize = 8 << 20;

/// The writes that are due. The database may change while they run.
pub fn plan_saves(db: &dyn Db) -> Vec<impl FnOnce() + use<>> {
    Volume::ALL.into_iter().filter_map(|volume| plan_save(db, volume)).collect()
}

fn plan_save(db: &dyn Db, volume: Volume) -> Option<impl FnOnce() + use<>> {
    let (shelves, tracer) = (Arc::clone(shelves(db)?), Arc::clone(db.tracer()?));
    let own = &shelves[volume as usize];
    let old = own.stored.get()?.as_ref().filter(|it| it.head.read_count < MAX_STORED_READS);
    let old = old.zip(changes::since(db, volume, ()).as_ref());

    let stored_reads = old.map_or(0, |(stored, _)| stored.head.read_count);
    let new_reads = tracer.steps()?.read_count();
    let has_news = !own.new.lock().is_empty() && Shelf::is_behind(new_reads, stored_reads, 0);
    let is_old = old.is_some_and(|(_, changes)| changes.file_count > MAX_UNSAVED_CHANGES);
    if !(has_news || is_old) || census(db).has_unsaved {
        return None;
    }
    let digest = premise::digest(db, volume.premise(), ())?;
    let head = Head { digest, hashes: census(db).hashes.concat(), ..Head::default() };
    let changes = old.map(|(_, changes)| changes.clone());
    let (shelf, numbering) = (stored::shelf(db, volume)?, Arc::clone(numbering(db)));

    Some(move || {
        let own = &shelves[volume as usize];
        let new = mem::take(&mut *own.new.lock());
        let mut rows: Vec<_> = new.iter().map(|it| (it.key, &*it.value, it.source)).collect();
        if let Some((stored, changes)) = own.stored().zip(changes) {
            for row in stored.head.rows.iter().filter(|row| !changes.reach(row.step)) {
                let source = Read::KeptStep { volume: volume as u8, step: row.step };
                rows.push((row.key, stored.value_of(row), Some(source)));
            }
        }
        rows.sort_by_key(|&(key, ..)| key);
        rows.dedup_by_key(|&mut (key, ..)| key);

        let Some(steps) = tracer.steps() else { return };
        let mut writer = Writer::new(volume, head, &numbering, &steps, &*shelves);
        rows.into_iter().for_each(|(key, value, source)| writer.add_row(key, value, source));
        writer.save(&shelf);
    })
}
