//! Many words at once, which is more than a [`Pattern`](crate::Pattern) is good for.

use std::cmp::Ordering;

use base_db::{Db, File};

use crate::sieve::{Gram, Sieve};

/// The edges of so many bytes' words stay in the processor's first cache.
const CHUNK_BYTES: usize = 2048;

/// What a byte is to a word.
const PART: u8 = 1;
/// A hyphen, or a byte of a character that may be no letter.
const DOUBTFUL: u8 = 2;
static CLASSES: [u8; 256] = {
    let (mut table, mut byte) = ([PART | DOUBTFUL; 256], 0_u8);
    while byte.is_ascii() {
        if byte != b'-' {
            table[byte as usize] = (byte.is_ascii_alphanumeric() || byte == b'_') as u8;
        }
        byte += 1;
    }
    table
};

/// Visits the words of a text with their offsets. Words that hyphens join count one by one, and
/// then as a whole. One that follows `\n` counts with and without that letter.
pub fn for_each_word<'t>(text: &'t str, mut visit: impl FnMut(u32, &'t str)) {
    let mut visit = |word: &'t str| {
        if !word.is_empty() {
            visit((word.as_ptr().addr() - text.as_ptr().addr()) as u32, word);
        }
    };
    for_each_run(text.as_bytes(), |start, end, is_doubtful| {
        let run = &text[start..end];
        if is_doubtful {
            for joined in run.split(|it: char| !is_letter(it) && it != '-') {
                joined.split('-').for_each(&mut visit);
                joined.contains('-').then(|| visit(joined));
            }
        } else {
            visit(run);
        }
        if text.as_bytes()[..start].ends_with(b"\\") {
            let escaped = run.strip_prefix(['n', 'r', 't']).unwrap_or_default();
            escaped.split(|it| !is_letter(it)).take(1).for_each(&mut visit);
        }
    });
}

fn is_letter(it: char) -> bool {
    it.is_alphanumeric() || it == '_'
}

/// Visits each run of [`PART`]s, with whether any is [`DOUBTFUL`]. It finds their edges without a
/// branch, since the processor cannot guess where a word ends.
fn for_each_run(bytes: &[u8], mut visit: impl FnMut(usize, usize, bool)) {
    // Each with the number of doubtful bytes before it.
    let mut edges = [(0, 0); CHUNK_BYTES];
    let (mut previous, mut doubtful, mut start) = (0, 0_u32, None);
    for (chunk, first) in bytes.chunks(CHUNK_BYTES).zip((0_u32..).step_by(CHUNK_BYTES)) {
        let mut count = 0;
        for (&byte, offset) in chunk.iter().zip(first..) {
            let class = CLASSES[usize::from(byte)];
            edges[count % CHUNK_BYTES] = (offset, doubtful);
            count += usize::from((class ^ previous) & PART);
            doubtful += u32::from(class / DOUBTFUL);
            previous = class;
        }
        for &(offset, doubtful) in &edges[..count] {
            match start.take() {
                Some((start, before)) => visit(start as usize, offset as usize, doubtful > before),
                None => start = Some((offset, doubtful)),
            }
        }
    }
    if let Some((start, before)) = start {
        visit(start as usize, bytes.len(), doubtful > before);
    }
}

/// The best files, and of equal ones the first by path. A file scores what it comes with, and the
/// weight of each of `stems` that its text has in any case.
///
/// Sieves give the most that a file can score, which only decides how few have to be read.
pub fn best_files(
    db: &dyn Db,
    files: impl Iterator<Item = (File, f32)>,
    stems: &[(&str, f32)],
    limit: usize,
) -> Vec<File> {
    let words: Vec<_> = stems.iter().map(|&(stem, _)| stem).collect();
    let weigh = |present: Vec<bool>| -> f32 {
        present.into_iter().zip(stems).map(|(has, (_, weight))| f32::from(has) * weight).sum()
    };
    let order = |a: &(File, f32), b: &(File, f32)| -> Ordering {
        b.1.total_cmp(&a.1).then_with(|| a.0.path(db).cmp(b.0.path(db)))
    };
    let grams: Vec<_> = words.iter().map(|word| Gram::all_in(word)).collect();
    let at_most = |(file, own)| {
        let sieve = Sieve::of_file(db, file);
        let passes =
            grams.iter().map(|word| sieve.as_ref().is_some_and(|it| it.may_have_all(word)));
        ((file, own + weigh(passes.collect())), own)
    };
    let mut bounds: Vec<_> = files.map(at_most).collect();
    bounds.sort_unstable_by(|a, b| order(&a.0, &b.0));

    let mut best = Vec::new();
    for (bound @ (file, _), own) in bounds {
        if best.len() == limit && best.last().is_none_or(|last| order(last, &bound).is_lt()) {
            break;
        }
        let text = base_db::file_text(db, file).to_ascii_lowercase();
        let present = words.iter().map(|word| text.contains(&word.to_ascii_lowercase()));
        best.push((file, own + weigh(present.collect())));
        best.sort_unstable_by(order);
        best.truncate(limit);
    }
    best.into_iter().map(|(file, _)| file).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(text: &str) -> Vec<&str> {
        let mut words = Vec::new();
        for_each_word(text, |offset, word| {
            assert!(text[offset as usize..].starts_with(word));
            words.push(word);
        });
        words
    }

    #[test]
    fn a_word_counts_in_its_parts_and_without_an_escape() {
        let expected = ["a_1", "x", "y", "x-y", "né", "ok", "nend", "end"];
        assert_eq!(words("a_1.(x-y) né—ok \\nend"), expected);
    }

    #[test]
    fn the_end_of_a_chunk_cuts_no_word() {
        let long = "é".repeat(CHUNK_BYTES);
        let text = format!("{}{long}", "a ".repeat(CHUNK_BYTES - 1));
        assert_eq!(words(&text), [vec!["a"; CHUNK_BYTES - 1], vec![&long]].concat());
    }
}
