//! Finds what a user may have meant by a name that nothing has.

use base_db::Db;
use hir_lite::search::words;

use super::segments;

/// A name this short is one edit away from too many others.
const MIN_FUZZY_CHARS: usize = 4;
/// A name may be off by one edit for each so many characters, rounded up.
const CHARS_PER_EDIT: usize = 6;
const MAX_EDITS: usize = 3;

/// Defined names that are spelled nearly like the last part of `text`, the nearest first.
pub fn near_names(db: &dyn Db, text: &str, limit: usize) -> Vec<String> {
    let wanted = folded(segments(text).last().unwrap_or(&text));
    let length = wanted.chars().count();
    let max_edits =
        if length < MIN_FUZZY_CHARS { 0 } else { length.div_ceil(CHARS_PER_EDIT).min(MAX_EDITS) };
    let wanted_letters = letter_counts(&wanted);
    let wanted_set = letter_set(&wanted);
    let edits_to = |name: &str| {
        if name.len() + max_edits < wanted.len() || name.len() > 2 * wanted.len() {
            return None;
        }
        // One edit takes away one letter at most and adds one, and these tests are far cheaper.
        if (letter_set(name) ^ wanted_set).count_ones() as usize > 2 * max_edits {
            return None;
        }
        let letters = letter_counts(name);
        if surplus(letters, wanted_letters).max(surplus(wanted_letters, letters)) > max_edits {
            return None;
        }
        let folded = folded(name);
        if folded.chars().count().abs_diff(length) > max_edits {
            return None;
        }
        let edits = strsim::osa_distance(&folded, &wanted);
        (edits <= max_edits).then_some(edits)
    };
    let spellings = hir_lite::spellings(db, edits_to).into_iter();
    let mut near: Vec<_> = spellings.map(|it| (it.found, it.name)).collect();
    near.sort_unstable();
    near.dedup();
    near.into_iter().take(limit).map(|(_, name)| name.into()).collect()
}

/// A name without what differs between naming conventions.
fn folded(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// A bit for each ASCII letter that a name has, in either case.
fn letter_set(name: &str) -> u32 {
    name.bytes().fold(0, |set, byte| set | u32::from(byte.is_ascii_alphabetic()) << (byte % 32))
}

/// How often a name has each ASCII letter, in either case.
fn letter_counts(name: &str) -> [u8; 32] {
    let mut counts = [0u8; 32];
    for letter in name.bytes().filter(u8::is_ascii_alphabetic) {
        let count = &mut counts[usize::from(letter % 32)];
        *count = count.saturating_add(1);
    }
    counts
}

fn surplus(counts: [u8; 32], over: [u8; 32]) -> usize {
    counts.iter().zip(over).map(|(count, other)| usize::from(count.saturating_sub(other))).sum()
}

/// The share of their words that two names have in common.
pub fn word_overlap(a: &str, b: &str) -> f32 {
    let shared = words(a).filter(|word| words(b).any(|other| other.eq_ignore_ascii_case(word)));
    2.0 * shared.count() as f32 / (words(a).count() + words(b).count()).max(1) as f32
}
