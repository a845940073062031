//! Matches the words of a query against files, and then against the definitions in them (BM25F).

use base_db::{Db, File};
use hir_lite::ItemRef;
use hir_lite::search::{self, Counts, Term, words};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::query::{self, Query, Shape};
use crate::{links, standing};

/// Bounds the work for a pasted page of text: the rarest terms are kept.
const MAX_TERMS: usize = 48;
/// Two words that a name has side by side count on their own already.
const PAIR_WEIGHT: f32 = 0.5;
/// What an occurrence counts for, beside one in the body. The body has the name in it too.
const NAME_WEIGHT: f32 = 1.0;
const CONTEXT_WEIGHT: f32 = 3.0;
const DOC_WEIGHT: f32 = 0.5;
/// The count at which a term gives half of what it can.
const HALF_COUNT: f32 = 1.5;
const TYPICAL_BYTES: f32 = 800.0;
/// The share of a count in a body that is judged against the body's length.
const LENGTH_NORMALISATION: f32 = 0.5;
/// What a file gains for a term in its path, beside the most that its text can give.
const PATH_WEIGHT: f32 = 0.5;
/// Paths are not in the index, so they reorder only this many times the files that are wanted.
const PATH_SHORTLIST: usize = 5;

pub(crate) struct Search<'db> {
    db: &'db dyn Db,
    terms: Vec<Term>,
    /// For each term, its rarity in the workspace.
    weights: Vec<f32>,
    /// The weight of all the query's words, including those that no file has.
    total_weight: f32,
    /// How well each file matches, once files have been ranked.
    file_scores: FxHashMap<File, f32>,
    /// For each file that was searched: which terms its name and folder have, and the share of the
    /// query that its whole path has.
    paths: FxHashMap<File, (Vec<bool>, f32)>,
    counts: FxHashMap<ItemRef<'db>, Vec<Counts>>,
}

/// How well a definition matches the query's words. Each part is a share of the query's weight.
#[derive(Clone, Default)]
pub(crate) struct TextMatch {
    pub(crate) score: f32,
    pub(crate) in_name: f32,
    pub(crate) in_path: f32,
    pub(crate) in_body: f32,
    pub(crate) anywhere: f32,
    /// The share of the name's own words that the query has.
    pub(crate) of_name: f32,
    /// How strongly it has each term, from zero to one.
    pub(crate) by_term: Vec<f32>,
}

impl<'db> Search<'db> {
    pub(crate) fn new(db: &'db dyn Db, query: &Query<'_>, is_prose: bool) -> Search<'db> {
        let tokens = query.tokens.iter().filter(|token| token.shape != Shape::Path);
        let passages: Vec<Vec<&str>> = match is_prose {
            true => vec![tokens.flat_map(|token| words(token.text)).collect()],
            false => tokens.map(|token| words(token.text).collect()).collect(),
        };
        let telling =
            passages.iter().flatten().filter(|word| !(is_prose && query::is_filler(word)));
        let singles = telling.filter_map(|word| Term::of(word));
        let pairs = passages.iter().flat_map(|words| words.windows(2));
        let pairs = pairs.filter_map(|pair| Term::of_pair(pair[0], pair[1]));
        let occurs = |term: &Term| search::file_count(db, *term) > 0;

        let mut seen = FxHashSet::default();
        let mut weighted: Vec<(Term, f32)> = (singles.map(|term| (term, 1.0)))
            .chain(pairs.filter(occurs).map(|term| (term, PAIR_WEIGHT)))
            .filter(|&(term, _)| seen.insert(term))
            .map(|(term, weight)| (term, weight * rarity(db, term)))
            .collect();
        let total_weight = weighted.iter().map(|(_, weight)| weight).sum();
        weighted.retain(|(term, _)| occurs(term));
        weighted.sort_by(|a, b| b.1.total_cmp(&a.1));
        let (terms, weights) = weighted.into_iter().take(MAX_TERMS).unzip();
        let (file_scores, paths, counts) = Default::default();
        Search { db, terms, weights, total_weight, file_scores, paths, counts }
    }

    pub(crate) fn weights(&self) -> &[f32] {
        &self.weights
    }

    /// The share of the query's weight that is in words which some file has.
    pub(crate) fn known_share(&self) -> f32 {
        self.weights.iter().sum::<f32>() / self.total_weight.max(f32::EPSILON)
    }

    pub(crate) fn file_score(&self, file: File) -> f32 {
        self.file_scores.get(&file).copied().unwrap_or_default()
    }

    /// The files that match best, among those that are wanted.
    pub(crate) fn best_files(&mut self, limit: usize, wanted: impl Fn(File) -> bool) -> Vec<File> {
        let db = self.db;
        let mut scores = FxHashMap::<File, f32>::default();
        for (&term, weight) in self.terms.iter().zip(&self.weights) {
            for (file, share) in search::files_with_term(db, term) {
                *scores.entry(file).or_default() += weight * f32::from(share) / f32::from(u8::MAX);
            }
        }
        let mut by_score: Vec<_> = scores.iter().map(|(&file, &score)| (file, score)).collect();
        by_score.sort_unstable_by(|a, b| b.1.total_cmp(&a.1));
        let in_order = by_score.chunk_by(|a, b| a.1 == b.1);
        let in_order = in_order.flat_map(|tied| best_first(db, tied.iter().copied(), usize::MAX));
        let shortlist = in_order.filter(|&file| wanted(file)).take(limit * PATH_SHORTLIST);
        let with_paths = shortlist.map(|file| {
            let in_path =
                self.weight_where(&self.terms_in(words(file.path(db)).filter_map(Term::of)));
            let standing = if standing::is_peripheral_path(db, file) { 0.5 } else { 1.0 };
            (file, (scores[&file] + PATH_WEIGHT * in_path) * standing)
        });
        let best = best_first(db, with_paths, limit);
        self.file_scores = scores;
        best
    }

    /// Counts the terms of a file's units, unless that is done.
    pub(crate) fn search_file(&mut self, file: File) {
        if self.paths.contains_key(&file) {
            return;
        }
        let in_path = self.terms_in(file.path(self.db).rsplit('/').take(2).flat_map(Term::of_name));
        self.paths.insert(file, (in_path, self.share_in(file.path(self.db))));
        for occurrence in search::occurrences(self.db, file, &self.terms) {
            let unit = links::unit(self.db, occurrence.item);
            let counts = self
                .counts
                .entry(unit)
                .or_insert_with(|| vec![Counts::default(); self.terms.len()]);
            let in_name = occurrence.counts.in_name && unit == occurrence.item;
            let count = &mut counts[occurrence.term];
            *count = count.plus(Counts { in_name, ..occurrence.counts });
        }
    }

    /// Whether a unit of a file that was searched has any term.
    pub(crate) fn has_hit(&self, item: ItemRef<'db>) -> bool {
        self.counts.contains_key(&item)
    }

    pub(crate) fn text_match(&mut self, item: ItemRef<'db>) -> TextMatch {
        self.search_file(item.file);
        let in_container = self.terms_in(item.qualifiers().take(1).flat_map(Term::of_name));
        let length = links::size(self.db, item) as f32 / TYPICAL_BYTES;
        let norm = 1.0 + LENGTH_NORMALISATION * (length - 1.0);
        let ((in_path, path_share), counts) = (&self.paths[&item.file], self.counts.get(&item));
        let mut found = TextMatch { in_path: *path_share, ..TextMatch::default() };
        for (term, weight) in self.weights.iter().enumerate() {
            let share = weight / self.total_weight;
            let counts = counts.map(|counts| counts[term]).unwrap_or_default();
            let in_context = f32::from(in_container[term] || in_path[term]);
            let count = NAME_WEIGHT * f32::from(counts.in_name)
                + CONTEXT_WEIGHT * in_context
                + DOC_WEIGHT * f32::from(counts.in_doc)
                + f32::from(counts.in_body) / norm;
            let strength = count / (count + HALF_COUNT);
            found.by_term.push(strength);
            found.score += share * strength;
            found.in_name += share * f32::from(counts.in_name);
            found.in_body += share * f32::from(counts.in_body > 0);
            found.anywhere += share * f32::from(count > 0.0);
        }
        if found.in_name > 0.0 {
            let own: Vec<Term> = words(&item.text).filter_map(Term::of).collect();
            let asked = own.iter().filter(|term| self.terms.contains(term)).count();
            found.of_name = asked as f32 / own.len().max(1) as f32;
        }
        found
    }

    /// The share of the query's weight that a text has.
    pub(crate) fn share_in(&self, text: &str) -> f32 {
        let found = self.terms_in(words(text).filter_map(Term::of));
        self.weight_where(&found) / self.total_weight.max(f32::EPSILON)
    }

    fn terms_in(&self, found: impl Iterator<Item = Term>) -> Vec<bool> {
        let found: Vec<Term> = found.collect();
        self.terms.iter().map(|term| found.contains(term)).collect()
    }

    fn weight_where(&self, present: &[bool]) -> f32 {
        self.weights.iter().zip(present).map(|(weight, &present)| weight * f32::from(present)).sum()
    }
}

/// Inverse document frequency, with files as the documents.
pub(crate) fn rarity(db: &dyn Db, term: Term) -> f32 {
    let (all, with) = (hir_lite::source_count(db) as f32, search::file_count(db, term) as f32);
    (1.0 + (all - with + 0.5) / (with.max(1.0) + 0.5)).ln()
}

/// Ties go by path, so that the order does not depend on the edit history.
pub(crate) fn best_first(
    db: &dyn Db,
    scored: impl Iterator<Item = (File, f32)>,
    limit: usize,
) -> Vec<File> {
    let mut scored: Vec<_> = scored.collect();
    scored
        .sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then_with(|| a.0.path(db).cmp(b.0.path(db))));
    scored.into_iter().take(limit).map(|(file, _)| file).collect()
}
