//! Copies some results into a new volume, with the steps that they read.

use std::{iter, mem};

use base_db::trace::{Read, Steps};
use base_db::{Numbering, Shelf};
use rustc_hash::FxHashMap;

use super::steps::{StoredRead, StoredSteps};
use super::stored::{Head, Row, Stored};
use super::{Copies, Volume};

pub(super) struct Writer<'a> {
    volume: Volume,
    numbering: &'a Numbering,
    own: &'a Steps,
    volumes: &'a Copies,
    /// The reads of each step of a volume, once one is needed.
    decoded: FxHashMap<u8, Vec<Vec<StoredRead>>>,
    copies: FxHashMap<Read, Result<Copied, CannotBeChecked>>,
    /// By a hash of their reads. Many queries about one file read the same.
    numbers: FxHashMap<u128, u32>,
    head: Head,
    values: Vec<u8>,
    steps: StoredSteps,
}

#[derive(Clone, Copy)]
struct Copied {
    step: u32,
    /// The last one that it rests on. Whatever read a kept step has read the premise of that too.
    premise: u8,
}

#[derive(Clone, Copy)]
struct CannotBeChecked;

impl<'a> Writer<'a> {
    /// `head` has no rows yet.
    pub(super) fn new(
        volume: Volume,
        head: Head,
        numbering: &'a Numbering,
        own: &'a Steps,
        volumes: &'a Copies,
    ) -> Writer<'a> {
        let (decoded, copies, numbers, values, steps) = Default::default();
        Writer { volume, numbering, own, volumes, decoded, copies, numbers, head, values, steps }
    }

    /// They come in the order of their keys.
    pub(super) fn add_row(&mut self, key: u64, value: &[u8], source: Option<Read>, premise: u8) {
        let copied = match source {
            Some(source) => self.copy(source),
            None => self.add(iter::empty()),
        };
        let Ok(copied) = copied else { return };
        let (step, premise) = (copied.step, copied.premise.max(premise));
        let start = self.values.len() as u32;
        self.values.extend(value);
        self.head.rows.push(Row { key, value: start..self.values.len() as u32, step, premise });
    }

    pub(super) fn save(self, shelf: &Shelf, hashes: &[u8]) {
        let (results, reads, bytes) =
            (self.head.rows.len(), self.head.read_count, self.values.len());
        tracing::debug!(volume = ?self.volume, results, reads, bytes, "keeping");
        Stored::save(shelf, &self.head, &self.values, &self.steps, hashes);
    }

    /// Each step comes after those that it reads.
    fn copy(&mut self, step: Read) -> Result<Copied, CannotBeChecked> {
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

    fn add(&mut self, reads: impl Iterator<Item = Read>) -> Result<Copied, CannotBeChecked> {
        let (mut stored, mut premise) = (Vec::with_capacity(reads.size_hint().0), 0);
        for read in reads {
            match read {
                // A prelude has no number, and never changes. No library is read without the settings.
                Read::Items(file) => {
                    stored.extend(self.numbering.number_of(file).map(StoredRead::items))
                }
                Read::Whole(file) => {
                    stored.extend(self.numbering.number_of(file).map(StoredRead::whole))
                }
                Read::Key { table, key } => stored.push(StoredRead::key(table, key)),
                Read::Step(_) | Read::KeptStep { .. } => {
                    let copied = self.copy(read)?;
                    stored.push(StoredRead::step(copied.step));
                    premise = premise.max(copied.premise);
                }
                Read::Premise(own) if usize::from(own) < self.head.digests.len() => {
                    premise = premise.max(own)
                }
                Read::Premise(_) | Read::Unknown => return Err(CannotBeChecked),
            }
        }
        Ok(Copied { step: self.push(stored), premise })
    }

    fn copy_kept(&mut self, volume: u8, step: u32) -> Result<Copied, CannotBeChecked> {
        let stored = self.volumes[usize::from(volume)].stored();
        let steps = stored.and_then(Stored::steps).ok_or(CannotBeChecked)?;
        let decoded = self.decoded.entry(volume).or_insert_with(|| {
            let mut all = Vec::new();
            steps.for_each(|reads| all.push(reads.to_vec()));
            all
        });
        let mut reads = mem::take(decoded.get_mut(step as usize).ok_or(CannotBeChecked)?);
        for read in &mut reads {
            if let Some(step) = read.as_step() {
                *read = StoredRead::step(self.copy(Read::KeptStep { volume, step })?.step);
            }
        }
        Ok(Copied { step: self.push(reads), premise: 0 })
    }

    fn push(&mut self, mut reads: Vec<StoredRead>) -> u32 {
        reads.sort_unstable();
        reads.dedup();
        let next = self.numbers.len() as u32;
        *self.numbers.entry(StoredRead::hash_of_all(&reads)).or_insert_with(|| {
            self.steps.push(&reads);
            self.head.read_count += reads.len();
            next
        })
    }
}
