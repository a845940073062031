//! Many words at once, which is more than a [`Pattern`](crate::Pattern) is good for.

use std::cmp::Ordering;

use base_db::{Db, File, parallel};
use hir_lite::{SiteSpan, TextRange};

use crate::sieve;

/// The words of some files for which `key_of` has a key, by line. Words that hyphens join count
/// one by one, and then as a whole. One that follows `\n` counts with and without that letter.
pub fn find_words<'a, K: Send + 'a>(
    db: &'a dyn Db,
    files: &'a [File],
    key_of: impl Fn(&str) -> Option<K> + Sync + 'a,
) -> impl Iterator<Item = (File, K, SiteSpan)> + 'a {
    let found = parallel::map(db, files, move |db, &file| {
        let text = base_db::file_text(db, file);
        let mut found = Vec::new();
        for (text_of_line, line) in text.lines().zip(1..) {
            for_each_word(text_of_line.trim_ascii_start(), |word| {
                let Some(key) = key_of(word) else { return };
                let start = (word.as_ptr().addr() - text.as_ptr().addr()) as u32;
                let name = TextRange { start, end: start + word.len() as u32 };
                found.push((file, key, SiteSpan { name, line }));
            });
        }
        found
    });
    found.flatten()
}

fn for_each_word<'t>(line: &'t str, mut visit: impl FnMut(&'t str)) {
    let mut visit = |word: &'t str| {
        if !word.is_empty() {
            visit(word);
        }
    };
    let (mut run_start, mut word_start, mut has_escape) = (0, 0, false);
    while word_start <= line.len() {
        let end = word_start + letters_at_start(&line[word_start..]);
        visit(&line[word_start..end]);
        let separator = line[end..].chars().next().unwrap_or(' ');
        let next = end + separator.len_utf8();
        if separator != '-' {
            if run_start < word_start {
                visit(&line[run_start..end]);
            }
            run_start = next;
        }
        word_start = next;
        has_escape |= separator == '\\';
    }
    if has_escape {
        for rest in line.split('\\').skip(1).filter_map(|it| it.strip_prefix(['n', 'r', 't'])) {
            visit(&rest[..letters_at_start(rest)]);
        }
    }
}

/// In bytes. Nearly all are ASCII, and a table tells those without a branch for each kind.
fn letters_at_start(text: &str) -> usize {
    static IS_ASCII_LETTER: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0_u8);
        while byte.is_ascii() {
            table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
            byte += 1;
        }
        table
    };
    let ascii = text.bytes().take_while(|&byte| IS_ASCII_LETTER[usize::from(byte)]).count();
    match text.as_bytes().get(ascii) {
        Some(byte) if !byte.is_ascii() => {
            text.find(|it: char| !it.is_alphanumeric() && it != '_').unwrap_or(text.len())
        }
        _ => ascii,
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
    let at_most = |(file, own)| ((file, own + weigh(sieve::may_have(db, file, &words))), own);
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
