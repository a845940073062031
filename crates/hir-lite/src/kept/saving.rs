//! When a volume is written anew: with the results of this process, and the earlier ones that hold.

use std::mem;
use std::sync::Arc;

use base_db::trace::{Read, Steps};
use base_db::{Db, Numbering, Shelf};

use super::changes::{self, Changes};
use super::files::{census, numbering};
use super::stored::{self, Head, Row};
use super::writer::Writer;
use super::{Copies, NewRow, Volume, copies, premise};

/// Every process compares each file that has changed since the volume was saved.
const MAX_UNSAVED_CHANGES: usize = 8;
/// Checking a million takes about five milliseconds after an edit. A larger volume starts anew.
const MAX_STORED_READS: usize = 8 << 20;

struct Plan {
    volume: Volume,
    shelf: Shelf,
    head: Head,
    new: Vec<NewRow>,
    /// `None` if none of the earlier results is taken over.
    changes: Option<Changes>,
}

/// The write that is due, if any is. It ends the trace, and the database may change while it runs.
pub fn plan_save(db: &dyn Db) -> Option<impl FnOnce() + use<>> {
    let (copies, tracer) = (Arc::clone(copies(db)?), db.tracer()?);
    let work = tracer.read_count();
    let plans = Volume::ALL.into_iter().filter_map(|volume| Plan::new(db, &copies, volume, work));
    let plans: Vec<_> = plans.collect();
    if plans.is_empty() {
        return None;
    }
    let (numbering, steps) = (Arc::clone(numbering(db)), tracer.stop()?);
    let hashes = census(db).hashes.concat();
    Some(move || plans.into_iter().for_each(|plan| plan.run(&copies, &numbering, &steps, &hashes)))
}

impl Plan {
    /// `work` is how many reads this process has made. Writing must cost little beside that.
    fn new(db: &dyn Db, copies: &Copies, volume: Volume, work: usize) -> Option<Plan> {
        let own = &copies[volume as usize];
        let old = own.stored.get()?.as_ref().filter(|it| it.head.read_count < MAX_STORED_READS);
        let old = old.zip(changes::since(db, volume, ()).as_ref());
        let stored_reads = old.map_or(0, |(stored, _)| stored.head.read_count);
        let has_news = !own.new.lock().is_empty() && Shelf::is_behind(work, stored_reads, 0);
        let is_old = old.is_some_and(|(_, changes)| changes.file_count > MAX_UNSAVED_CHANGES);
        if !(has_news || is_old) || census(db).has_unsaved {
            return None;
        }
        let digests = premise::digests(db).take(volume.premise() as usize + 1);
        let (digests, digest_of_texts) =
            (digests.map_while(|it| it).collect(), census(db).digest_of_texts);
        Some(Plan {
            volume,
            shelf: stored::shelf(db, volume)?,
            head: Head { digests, digest_of_texts, ..Head::default() },
            new: mem::take(&mut *own.new.lock()),
            changes: old.map(|(_, changes)| changes.clone()),
        })
    }

    fn run(self, copies: &Copies, numbering: &Numbering, steps: &Steps, hashes: &[u8]) {
        let Plan { volume, shelf, head, new, changes } = self;
        let mut rows: Vec<_> = new.iter().map(|it| (it.key, &*it.value, it.source, 0)).collect();
        if let Some((stored, changes)) = copies[volume as usize].stored().zip(changes) {
            let digests = stored.head.digests.iter().zip(&head.digests);
            let same = digests.take_while(|(then, now)| then == now).count();
            let holds = |row: &&Row| usize::from(row.premise) < same && !changes.reach(row.step);
            for row in stored.head.rows.iter().filter(holds) {
                let source = Read::KeptStep { volume: volume as u8, step: row.step };
                rows.push((row.key, stored.value_of(row), Some(source), row.premise));
            }
        }
        rows.sort_by_key(|&(key, ..)| key);
        rows.dedup_by_key(|&mut (key, ..)| key);

        let mut writer = Writer::new(volume, head, numbering, steps, copies);
        for (key, value, source, premise) in rows {
            writer.add_row(key, value, source, premise);
        }
        writer.save(&shelf, hashes);
    }
}
