//! Tells, without reading a file, that it cannot have a text.
//!
//! A file's sieve has one bit set for each run of four bytes in it, and takes about a tenth of
//! its size. Those of a large project lie in the disk cache; see [`bank`].

mod bank;

use std::borrow::Cow;
use std::sync::Arc;

use base_db::{Db, File};

pub use self::bank::plan_sieves;
use self::bank::{Bank, Row};
use crate::files;

/// Nearly every large file has any three letters; longer runs would leave short words unsieved.
const GRAM_BYTES: usize = 4;
/// A sieve is halved until it is this full, which leaves it between this and twice as full.
const MIN_DENSITY: f32 = 0.3;
/// An edit has the sieves of so many files looked up again.
const FILES_PER_RUN: usize = 128;

/// The hash of a run of bytes, whatever their case.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Gram(u32);

impl Gram {
    /// Those that a file must have for its shown text to have this. A sieve is of the unmasked text,
    /// and to rule out by it what the mask would match would tell something of the secret.
    pub(crate) fn all_in(text: &str) -> Vec<Gram> {
        unmasked_runs(text).iter().flat_map(|run| grams_of(run)).collect()
    }

    /// Its byte and its bit, in a sieve whose length is a power of two.
    fn place(self, length: usize) -> (usize, u8) {
        ((self.0 >> 3) as usize & (length - 1), 1 << (self.0 & 7))
    }
}

/// The stretches of a text, [`folded`], in which no gram may touch a mask.
pub(crate) fn unmasked_runs(text: &str) -> Vec<Vec<u8>> {
    let text = folded(text);
    let mut runs = Vec::<Vec<u8>>::new();
    let mut is_in_run = false;
    for gram in text.windows(GRAM_BYTES) {
        let was_in_run = std::mem::replace(&mut is_in_run, !base_db::may_touch_mask(gram));
        match runs.last_mut() {
            Some(run) if was_in_run && is_in_run => run.extend(gram.last()),
            _ if is_in_run => runs.push(gram.to_vec()),
            _ => {}
        }
    }
    runs
}

/// With its ASCII letters in lower case, and those that match one when case is ignored.
pub(crate) fn folded(text: &str) -> Vec<u8> {
    with_ascii_letters(text).as_bytes().to_ascii_lowercase()
}

fn grams_of(text: &[u8]) -> impl Iterator<Item = Gram> {
    const CASE_BITS: u32 = 0x2020_2020;
    const MIXER: u64 = 0x9e37_79b9_7f4a_7c15;
    text.array_windows::<GRAM_BYTES>().map(|&bytes| {
        let folded = u32::from_le_bytes(bytes) | CASE_BITS;
        Gram((u64::from(folded).wrapping_mul(MIXER) >> 32) as u32)
    })
}

/// Replaces the two other characters that an ASCII letter matches when case is ignored.
fn with_ascii_letters(text: &str) -> Cow<'_, str> {
    const KELVIN: char = '\u{212a}';
    if text.is_ascii() || !(text.contains('ſ') || text.contains(KELVIN)) {
        return text.into();
    }
    text.replace('ſ', "s").replace(KELVIN, "k").into()
}

#[derive(Clone)]
pub(crate) enum Sieve {
    InMemory(Arc<[u8]>),
    Stored(Row),
}

impl Sieve {
    pub(crate) fn of(text: &str) -> Sieve {
        Sieve::InMemory(bits_of(text).into())
    }

    pub(crate) fn of_file(db: &dyn Db, file: File) -> Option<Sieve> {
        sieve(db, stored_bank(db), file)
    }

    pub(crate) fn may_have_all(&self, grams: &[Gram]) -> bool {
        grams.iter().all(|&gram| self.may_have(gram))
    }

    pub(crate) fn may_have(&self, gram: Gram) -> bool {
        match self {
            Sieve::InMemory(bits) => {
                let (byte, bit) = gram.place(bits.len());
                bits[byte] & bit != 0
            }
            Sieve::Stored(row) => {
                let (byte, bit) = gram.place(row.len());
                row.byte(byte).is_none_or(|byte| byte & bit != 0)
            }
        }
    }
}

fn bits_of(text: &str) -> Vec<u8> {
    let length = (text.len() / 4).next_power_of_two();
    let mut bits = vec![0u8; length];
    for gram in grams_of(with_ascii_letters(text).as_bytes()) {
        let (byte, bit) = gram.place(length);
        bits[byte] |= bit;
    }
    while bits.len() > 1 && density(&bits) < MIN_DENSITY {
        let upper = bits.split_off(bits.len() / 2);
        bits.iter_mut().zip(upper).for_each(|(lower, upper)| *lower |= upper);
    }
    bits.shrink_to_fit();
    bits
}

fn density(bits: &[u8]) -> f32 {
    bits.iter().map(|byte| byte.count_ones()).sum::<u32>() as f32 / (8 * bits.len()) as f32
}

/// Those of some files, to be asked about many words. A yes depends on what the cache holds, so the
/// file must then be read.
pub struct Sieves(Vec<(File, Sieve)>);

impl Sieves {
    /// A file without text is left out.
    pub fn of(db: &dyn Db, files: &[File]) -> Sieves {
        let bank = stored_bank(db);
        Sieves(files.iter().filter_map(|&file| Some((file, sieve(db, bank, file)?))).collect())
    }

    /// The files that may have any of some words, in any case.
    pub fn may_have<'w>(&self, words: impl IntoIterator<Item = &'w str>) -> Vec<File> {
        let words: Vec<_> = words.into_iter().map(Gram::all_in).collect();
        let passing =
            self.0.iter().filter(|(_, it)| words.iter().any(|word| it.may_have_all(word)));
        passing.map(|&(file, _)| file).collect()
    }
}

/// Does ahead of time what the first search would have to.
pub fn load_sieves(db: &dyn Db) {
    _ = sieves(db);
}

/// Every file that has text, by path. A search depends on a few queries instead of on each file.
pub(crate) fn sieves(db: &dyn Db) -> impl Iterator<Item = &(File, Sieve)> {
    let runs = Vec::from_iter(0..files::all_files(db).len().div_ceil(FILES_PER_RUN));
    let all = || runs.iter().map(|&run| sieves_of_run(db, run, ())).collect::<Vec<_>>();
    base_db::with_prefetch(db, &runs, |db, &run| _ = sieves_of_run(db, run, ()), all)
        .into_iter()
        .flatten()
}

/// It must count as changed when any of its texts has.
#[base_db::query(no_eq)]
fn sieves_of_run(db: &dyn Db, run: usize, _: ()) -> Vec<(File, Sieve)> {
    let mut runs = files::all_files(db).chunks(FILES_PER_RUN);
    Sieves::of(db, runs.nth(run).unwrap_or_default()).0
}

fn sieve(db: &dyn Db, bank: &Bank, file: File) -> Option<Sieve> {
    bank.row(file.content(db)).map(Sieve::Stored).or_else(|| new_sieve(db, file).clone())
}

#[base_db::query(no_eq)]
fn new_sieve(db: &dyn Db, file: File) -> Option<Sieve> {
    file.content(db).hash()?;
    Some(Sieve::of(&base_db::file_text(db, file)))
}

/// It is read once. A sieve only spares reading, so no answer depends on which bank that was.
#[base_db::query(no_eq)]
fn stored_bank(db: &dyn Db) -> Bank {
    bank::shelf(db).map(|shelf| Bank::load(&shelf)).unwrap_or_default()
}
