//! Finds the string that a pasted message came from, though values were put into it on the way.

use base_db::{Db, File};
use hir_lite::FileKind;
use hir_lite::search::{self, Term, words};
use rustc_hash::FxHashMap;
use text_search::{Hit, Pattern, PatternOptions};

use crate::search::{best_first, rarity};
use crate::standing;

/// The files with most of the message's words, which are checked for an item that has them all.
const MAX_FILES_CHECKED: usize = 200;
/// The best of those, which are read.
const MAX_FILES_READ: usize = 12;
/// Only the start of a longer message is looked for.
const MAX_WORDS: usize = 40;
/// Fewer words in a row than this turn up by chance, unless they are a whole quotation.
const MIN_RUN: usize = 3;
/// The share of a message that must be found.
const MIN_SHARE: f32 = 0.5;
/// The same for unquoted words in a template or a catalogue, where no quotes set a message apart.
const MIN_BARE_SHARE_IN_TEXT: f32 = 0.8;
/// How many words of source may stand where a value is put in.
const MAX_PLACEHOLDER_WORDS: usize = 6;

/// Whether the asker marked a text as something that the source spells.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Wording {
    Quoted,
    Bare,
}

/// The lines that match a message best, by path.
pub(crate) fn find(db: &dyn Db, message: &str, wording: Wording) -> Vec<(File, u32)> {
    let quoted = wording == Wording::Quoted;
    let wanted: Vec<&str> = words(message).take(MAX_WORDS).collect();
    let min_run = if quoted { MIN_RUN.min(wanted.len()) } else { MIN_RUN };
    let min_words = ((wanted.len() as f32 * MIN_SHARE).ceil() as usize).max(min_run);
    if wanted.len() < min_words {
        return Vec::new();
    }
    let match_in = |file: File| {
        let text = base_db::line_index(db, file);
        let (count, offset) = if message.contains(' ') {
            best_passage(text.text(), &wanted, min_run).filter(|&(count, _)| count >= min_words)?
        } else {
            (wanted.len(), text.text().find(message)?)
        };
        let line = text.line_of(offset as u32);
        // Without quotes, a few plain words are a description unless a string has them.
        let is_message = match file.language(db) {
            Some(_) => quoted || text.line(line).contains(['"', '\'', '`']),
            None => quoted || count as f32 >= MIN_BARE_SHARE_IN_TEXT * wanted.len() as f32,
        };
        let in_product =
            !standing::is_low_value_file(db, file) || standing::is_translation(db, file);
        is_message.then_some(((count, in_product), file, line + 1))
    };
    let mut matches: Vec<_> = likely_files(db, &wanted).into_iter().filter_map(match_in).collect();
    if !matches.iter().any(|(rank, ..)| *rank == (wanted.len(), true)) {
        matches.extend(likely_texts(db, &wanted, min_run).into_iter().filter_map(match_in));
    }
    // A test repeats a message with its values, so it matches better than the source does.
    graph::lookup::narrow(&mut matches, |((_, in_product), ..)| *in_product);
    let best = matches.iter().map(|(rank, ..)| *rank).max();
    matches.retain(|(rank, ..)| Some(*rank) == best);
    matches.sort_by_key(|(_, file, _)| file.path(db));
    matches.into_iter().map(|(_, file, line)| (file, line)).collect()
}

/// The templates, settings and translations that have a few of the words in a row.
fn likely_texts(db: &dyn Db, wanted: &[&str], min_run: usize) -> Vec<File> {
    let runs: Vec<_> = wanted.windows(min_run.max(1)).map(|run| run.join("[^a-z0-9]*")).collect();
    let options = PatternOptions { regex: true, ignore_case: true, whole_word: false };
    let Ok(pattern) = Pattern::new(&runs.join("|"), options) else { return Vec::new() };
    let is_wanted = |file: File| {
        let kind = FileKind::of(db, file);
        file.language(db).is_none() && (kind.is_product() || kind == FileKind::Translation)
    };
    let found = text_search::search_in(db, &pattern, is_wanted).into_iter();
    let longest_match = |hits: &[Hit]| hits.iter().map(|hit| hit.range.len()).max().unwrap_or(0);
    best_first(db, found.map(|it| (it.file, longest_match(&it.hits) as f32)), MAX_FILES_READ)
}

fn likely_files(db: &dyn Db, wanted: &[&str]) -> Vec<File> {
    let mut terms: Vec<Term> = wanted.iter().filter_map(|word| Term::of(word)).collect();
    terms.sort_unstable();
    terms.dedup();
    let rarities: Vec<f32> = terms.iter().map(|&term| rarity(db, term)).collect();
    let mut by_file = FxHashMap::<File, f32>::default();
    for (&term, rarity) in terms.iter().zip(&rarities) {
        for (file, _) in search::files_with_term(db, term) {
            *by_file.entry(file).or_default() += rarity;
        }
    }
    let standing = |file| if standing::is_low_value_file(db, file) { 0.5 } else { 1.0 };
    let by_file = by_file.into_iter().map(|(file, score)| (file, score * standing(file)));
    let files = best_first(db, by_file, MAX_FILES_CHECKED);
    let by_best_item = files.iter().map(|&file| {
        let mut by_item = FxHashMap::<_, f32>::default();
        for occurrence in search::occurrences(db, file, &terms) {
            *by_item.entry(occurrence.item).or_default() += rarities[occurrence.term];
        }
        (file, by_item.into_values().fold(0.0, f32::max) * standing(file))
    });
    let load = |db: &dyn Db, &file: &File| _ = search::occurrences(db, file, &[]);
    base_db::with_prefetch(db, &files, load, || best_first(db, by_best_item, MAX_FILES_READ))
}

/// The number of words, and the offset, of the passage that has most of `wanted` in order.
fn best_passage(text: &str, wanted: &[&str], min_run: usize) -> Option<(usize, usize)> {
    // A word stands for the first that it equals, so each is compared as text only once.
    let number = |word: &str| wanted.iter().position(|it| it.eq_ignore_ascii_case(word));
    let numbered = |word| number(word).map(|position| position as u8);
    let source: Vec<WordNumber> = words(text).map(numbered).collect();
    let wanted: Vec<WordNumber> = wanted.iter().copied().map(numbered).collect();
    let mut best: Option<(usize, usize)> = None;
    for start in (0..source.len()).filter(|&start| source[start].is_some()) {
        let Some(from) = (0..wanted.len()).find(|&at| run(&source[start..], &wanted[at..]) > 1)
        else {
            continue;
        };
        let (count, longest_run) = follow(&source[start..], &wanted[from..]);
        if longest_run >= min_run && best.is_none_or(|(most, _)| count > most) {
            best = Some((count, start));
        }
    }
    let (count, start) = best?;
    Some((count, words(text).nth(start)?.as_ptr().addr() - text.as_ptr().addr()))
}

/// Which word of the message it is, if any.
type WordNumber = Option<u8>;

/// Counts the words that match, in runs with placeholders between them, and the longest run.
fn follow(mut source: &[WordNumber], mut wanted: &[WordNumber]) -> (usize, usize) {
    let (mut count, mut longest) = (0, 0);
    loop {
        let length = run(source, wanted);
        (count, longest) = (count + length, longest.max(length));
        (source, wanted) = (&source[length..], &wanted[length..]);
        let skips = 0..source.len().min(MAX_PLACEHOLDER_WORDS + 1);
        let mut resumptions = skips.flat_map(|skip| (0..wanted.len()).map(move |at| (skip, at)));
        match resumptions.find(|&(skip, at)| run(&source[skip..], &wanted[at..]) > 0) {
            Some((skip, at)) => (source, wanted) = (&source[skip..], &wanted[at..]),
            None => return (count, longest),
        }
    }
}

fn run(source: &[WordNumber], wanted: &[WordNumber]) -> usize {
    source.iter().zip(wanted).take_while(|(a, b)| a == b).count()
}
