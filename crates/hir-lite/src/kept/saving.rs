//! Writes a volume anew: the results of this process, and the earlier ones that still hold.

use std::sync::Arc;
use std::{iter, mem};

use base_db::trace::{Read, Steps};
use base_db::{Db, Numbering};
use rustc_hash::FxHashMap;

use super::steps::{StoredRead, StoredSteps};
use super::stored::{self, Row, Stored};
use super::{NewRow, Shelf, Volume, changes, numbering, premise, shelves};

/// Every process compares each file that has changed since the volume was saved.
const MAX_UNSAVED_CHANGES: usize = 8;
/// Loading a volume takes a few milliseconds for each million. A larger one starts anew.
const MAX_STORED_READS: usize = 8 << 20;

/// The writes that are due. The database may change while they run.
pub fn plan_saves(db: &dyn Db) -> Vec<impl FnOnce() + use<>> {
    Volume::ALL.into_iter().filter_map(|volume| plan_save(db, volume)).collect()
}

fn plan_save(db: &dyn Db, volume: Volume) -> Option<impl FnOnce() + use<>> {
    let shelves = Arc::clone(shelves(db)?);
    let shelf = &shelves[volume as usize];
    let old = shelf.stored.get()?.as_ref();
    let tracer = Arc::clone(db.tracer()?);
    let new = mem::take(&mut *shelf.new.lock());
    let old = old.zip(changes::since(db, volume, ()).as_ref());
    let old = old.filter(|(stored, _)| stored.steps.read_count < MAX_STORED_READS);

    let stored_reads = old.map_or(0, |(stored, _)| stored.steps.read_count);
    let new_reads = tracer.steps()?.read_count();
    let is_behind = !new.is_empty() && base_db::Shelf::is_behind(new_reads, stored_reads, 0);
    if !is_behind && old.is_none_or(|(_, changes)| changes.file_count <= MAX_UNSAVED_CHANGES) {
        return None;
    }
    let numbering = Arc::clone(numbering(db));
    if numbering.files().iter().any(|file| file.content(db).is_unsaved()) {
        return None;
    }
    let hashes = numbering.files().iter().map(|&file| stored::text_hash(db, file));
    let hashes = hashes.flat_map(|hash| hash.0.to_le_bytes()).collect();
    let digest = premise::digest(db, volume.premise(), ())?;
    let holding = old.into_iter().flat_map(|(stored, changes)| {
        (0..stored.rows.len()).filter(|&position| !changes.reach(stored.rows[position].step))
    });
    let holding: Vec<_> = holding.collect();
    let (cache, key) = (Arc::clone(db.cache()), stored::cache_key(db, volume)?);

    Some(move || {
        let Some(steps) = tracer.steps() else { return };
        let mut writer = Writer::new(volume, &numbering, &steps, &*shelves);
        let stored = Stored { digest, hashes, ..writer.write(&new, &holding) };
        if let Ok(bytes) = postcard::to_stdvec(&stored) {
            cache.insert(key, bytes.into());
        }
    })
}

/// Copies the steps that some results read, each after those that it reads.
struct Writer<'a> {
    volume: Volume,
    numbering: &'a Numbering,
    own: &'a Steps,
    shelves: &'a [Shelf],
    /// The reads of each step of a volume, once one is needed.
    decoded: FxHashMap<u8, Vec<Vec<StoredRead>>>,
    copies: FxHashMap<Read, Result<u32, CannotBeChecked>>,
    steps: StoredSteps,
}

#[derive(Clone, Copy)]
struct CannotBeChecked;

impl<'a> Writer<'a> {
    fn new(
        volume: Volume,
        numbering: &'a Numbering,
        own: &'a Steps,
        shelves: &'a [Shelf],
    ) -> Writer<'a> {
        let (decoded, copies, steps) = Default::default();
        Writer { volume, numbering, own, shelves, decoded, copies, steps }
    }

    /// `holding` are positions among the rows that are stored.
    fn write(&mut self, new: &[NewRow], holding: &[usize]) -> Stored {
        let volume = self.volume as u8;
        let old = self.stored(volume).into_iter().flat_map(|stored| {
            let rows = holding.iter().map(|&position| &stored.rows[position]);
            let source = move |row: &Row| Some(Read::KeptStep { volume, step: row.step });
            rows.map(move |row| (row.key, stored.value_of(row), source(row)))
        });
        let mut all: Vec<_> = new.iter().map(|it| (it.key, &*it.value, it.source)).chain(old).collect();
        all.sort_by_key(|&(key, ..)| key);
        all.dedup_by_key(|&mut (key, ..)| key);

        let mut stored = Stored::default();
        for (key, value, source) in all {
            let step = match source {
                Some(source) => self.copy(source),
                None => self.add(iter::empty()),
            };
            let Ok(step) = step else { continue };
            let start = stored.values.len();
            stored.values.extend(value);
            stored.rows.push(Row { key, value: start..stored.values.len(), step });
        }
        tracing::debug!(?self.volume, new = new.len(), old = holding.len(), rows = stored.rows.len(), reads = self.steps.read_count, "keeping");
        Stored { steps: mem::take(&mut self.steps), ..stored }
    }

    fn stored(&self, volume: u8) -> Option<&'a Stored> {
        self.shelves[usize::from(volume)].stored.get()?.as_ref()
    }

    fn copy(&mut self, step: Read) -> Result<u32, CannotBeChecked> {
        if let Some(&copy) = self.copies.get(&step) {
            return copy;
        }
        let copy = match step {
            Read::Step(step) => self.add(self.own.reads_of(step).iter().copied()),
            Read::KeptStep { volume, step } => self.copy_kept(volume, step),
            _ => self.add(iter::once(step)),
        };
        self.copies.insert(step, copy);
        copy
    }

    fn add(&mut self, reads: impl Iterator<Item = Read>) -> Result<u32, CannotBeChecked> {
        let mut stored = Vec::with_capacity(reads.size_hint().0);
        for read in reads {
            stored.extend(match read {
                // A prelude has no number, and never changes. No library is read without the settings.
                Read::Items(file) => self.numbering.number_of(file).map(StoredRead::items),
                Read::Whole(file) => self.numbering.number_of(file).map(StoredRead::whole),
                Read::Key { table, key } => Some(StoredRead::key(table, key)),
                Read::Step(_) | Read::KeptStep { .. } => Some(StoredRead::step(self.copy(read)?)),
                Read::Premise(premise) if premise <= self.volume.premise() as u8 => None,
                Read::Premise(_) | Read::Unknown => return Err(CannotBeChecked),
            });
        }
        Ok(self.steps.push(stored))
    }

    fn copy_kept(&mut self, volume: u8, step: u32) -> Result<u32, CannotBeChecked> {
        let stored = self.stored(volume).ok_or(CannotBeChecked)?;
        let decoded = self.decoded.entry(volume).or_insert_with(|| {
            let mut all = Vec::with_capacity(stored.steps.count as usize);
            stored.steps.for_each(|reads| all.push(reads.to_vec()));
            all
        });
        let mut reads = mem::take(decoded.get_mut(step as usize).ok_or(CannotBeChecked)?);
        for read in &mut reads {
            if let Some(step) = read.as_step() {
                *read = StoredRead::step(self.copy(Read::KeptStep { volume, step })?);
            }
        }
        Ok(self.steps.push(reads))
    }
}
