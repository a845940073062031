//! The words of a query as they are looked for in files that the index has no terms of.

use base_db::{Db, File};
use hir_lite::search::{Term, words};
use rustc_hash::FxHashSet;

use super::{is_filler, rarity};
use crate::query::{Query, Shape, is_one_of};

/// A word's first letters stand for all its forms, when files are chosen.
const STEM_CHARS: usize = 6;
/// Fewer letters are part of some word in nearly any file.
const MIN_STEM_BYTES: usize = 4;
/// Bounds the work for a page of text, which says first what it is about.
const MAX_WORDS: usize = 40;

/// The telling words of a query, those that no source has among them.
pub(crate) struct Wanted<'q>(Vec<Word<'q>>);

struct Word<'q> {
    term: Term,
    stem: &'q str,
    share: f32,
}

impl<'q> Wanted<'q> {
    pub(crate) fn of(db: &dyn Db, query: &Query<'q>, ignored: &[&str]) -> Wanted<'q> {
        let tokens = query.tokens.iter().filter(|token| token.shape != Shape::Path);
        let telling = tokens.flat_map(|token| words(token.text)).filter(|word| !is_filler(word));
        let mut wanted: Vec<Word<'q>> = Vec::new();
        for word in telling.filter(|word| !is_one_of(word, ignored)) {
            let Some(term) = Term::of(word) else { continue };
            let stem = word.strip_suffix('s').unwrap_or(word);
            if wanted.len() < MAX_WORDS && wanted.iter().all(|known| known.term != term) {
                let stem = &stem[..stem.floor_char_boundary(STEM_CHARS)];
                wanted.push(Word { term, stem, share: rarity(db, term) });
            }
        }
        let total: f32 = wanted.iter().map(|word| word.share).sum();
        wanted.iter_mut().for_each(|word| word.share /= total);
        Wanted(wanted)
    }

    pub(crate) fn leave_out(&mut self, text: &str) {
        let terms: Vec<_> = words(text).filter_map(Term::of).collect();
        self.0.retain(|word| !terms.contains(&word.term));
    }

    pub(crate) fn has(&self, term: Term) -> bool {
        self.0.iter().any(|word| word.term == term)
    }

    pub(crate) fn share_in<'t>(&self, texts: impl IntoIterator<Item = &'t str>) -> f32 {
        let terms = terms_in(texts);
        self.share_of(|term| terms.contains(term))
    }

    pub(crate) fn share_of(&self, has: impl Fn(&Term) -> bool) -> f32 {
        self.0.iter().filter(|word| has(&word.term)).map(|word| word.share).sum()
    }

    /// The files that have most of the words, in their text and in their paths.
    pub(crate) fn best_files<'f>(
        &self,
        db: &dyn Db,
        files: impl Iterator<Item = &'f File>,
        limit: usize,
    ) -> Vec<File> {
        let stems = self.0.iter().filter(|word| word.stem.len() >= MIN_STEM_BYTES);
        let stems: Vec<_> = stems.map(|word| (word.stem, word.share)).collect();
        let by_path = files.map(|&file| (file, self.share_in([file.path(db)])));
        text_search::best_files(db, by_path, &stems, limit)
    }
}

pub(crate) fn terms_in<'t>(texts: impl IntoIterator<Item = &'t str>) -> FxHashSet<Term> {
    texts.into_iter().flat_map(words).filter_map(Term::of).collect()
}
