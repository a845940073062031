//! Matches the words of a query against files, and then against the definitions in them (BM25F).

mod phrases;
mod topics;
mod wanted;

use base_db::{Db, File};
use hir_lite::search::{self, Term, words};
use hir_lite::{ItemRef, paths};
use rustc_hash::FxHashMap;

pub(crate) use self::phrases::{PhraseMatch, Phrases};
use self::topics::Topics;
pub(crate) use self::topics::is_filler;
pub(crate) use self::wanted::{Wanted, terms_in};
use crate::profile::Vocabulary;
use crate::query::Query;
use crate::units;

/// What an occurrence counts for, beside one in the body. The body has the name in it too.
const NAME_WEIGHT: f32 = 2.0;
const CONTAINER_WEIGHT: f32 = 2.0;
const FILE_NAME_WEIGHT: f32 = 2.0;
const FOLDER_WEIGHT: f32 = 1.0;
const DOC_WEIGHT: f32 = 0.5;
/// The count at which a topic gives half of what it can.
const HALF_COUNT: f32 = 2.0;
const TYPICAL_BYTES: f32 = 800.0;
/// The share of a count in a body that is judged against the body's length.
const LENGTH_NORMALISATION: f32 = 0.5;
/// What a file gains for a topic in its path, beside the most that its text can give.
const PATH_WEIGHT: f32 = 0.5;
/// Paths are not in the index, so they reorder only this many times the files that are wanted.
const PATH_SHORTLIST: usize = 5;

pub(crate) struct Matcher<'db> {
    db: &'db dyn Db,
    topics: Topics,
    /// How well each file matches, once files have been ranked.
    file_scores: FxHashMap<File, f32>,
    /// For each file that was searched, what its name and folder count for each topic.
    paths: FxHashMap<File, Vec<f32>>,
    tallies: FxHashMap<ItemRef<'db>, Vec<Tally>>,
    /// The topics in the name of each type that holds a match.
    containers: FxHashMap<&'db str, Vec<f32>>,
}

/// How often a unit has one topic. A synonym counts as a fraction.
#[derive(Clone, Copy, Default)]
struct Tally {
    in_name: f32,
    in_doc: f32,
    in_body: f32,
}

/// How well a definition matches the query's words. Each part is a share of the query.
#[derive(Clone, Default)]
pub(crate) struct TextMatch {
    pub(crate) score: f32,
    pub(crate) in_name: f32,
    pub(crate) in_body: f32,
    pub(crate) anywhere: f32,
    /// The share of the name's own words that the query has.
    pub(crate) of_name: f32,
    /// How strongly it has each topic, from zero to one.
    pub(crate) by_topic: Vec<f32>,
}

impl<'db> Matcher<'db> {
    pub(crate) fn new(db: &'db dyn Db, query: &Query<'_>, vocabulary: Vocabulary) -> Matcher<'db> {
        Matcher {
            db,
            topics: Topics::of(db, query, vocabulary),
            file_scores: FxHashMap::default(),
            paths: FxHashMap::default(),
            tallies: FxHashMap::default(),
            containers: FxHashMap::default(),
        }
    }

    /// For each topic, its share of the query.
    pub(crate) fn shares(&self) -> &[f32] {
        &self.topics.shares
    }

    /// The share of the query that is in topics which some file has.
    pub(crate) fn known_share(&self) -> f32 {
        self.shares().iter().sum()
    }

    /// The query's words that no source has.
    pub(crate) fn unknown_words(&self) -> &[String] {
        &self.topics.unknown
    }

    /// The words that count most in a match.
    pub(crate) fn words_of(&self, found: &TextMatch) -> Vec<&str> {
        let topics = self.topics.words.iter().zip(self.shares()).zip(&found.by_topic);
        let mut words: Vec<_> = topics.map(|((word, share), it)| (&**word, share * it)).collect();
        words.retain(|&(word, weight)| weight > 0.0 && !word.is_empty());
        words.sort_by(|a, b| b.1.total_cmp(&a.1));
        words.into_iter().map(|(word, _)| word).collect()
    }

    /// The share of the query that a text has.
    pub(crate) fn share_in(&self, text: &str) -> f32 {
        self.topics.share_in(text)
    }

    pub(crate) fn file_score(&self, file: File) -> f32 {
        self.file_scores.get(&file).copied().unwrap_or_default()
    }

    /// Each term that is searched for, with the share of the query that it stands for.
    pub(crate) fn terms(&self) -> impl Iterator<Item = (Term, f32)> {
        let terms = self.topics.terms.iter().zip(&self.topics.meanings);
        terms.map(|(&term, &(topic, sureness))| (term, self.topics.shares[topic] * sureness))
    }

    /// Scores the whole text of every source file that has a term, and of some other files.
    pub(crate) fn score_files(&mut self, texts: &[File]) -> &FxHashMap<File, f32> {
        let mut scores = FxHashMap::<File, f32>::default();
        for (term, share) in self.terms() {
            let unit = share / f32::from(u8::MAX);
            for (file, weight) in search::files_with_term(self.db, term) {
                *scores.entry(file).or_default() += unit * f32::from(weight);
            }
        }
        for &file in texts {
            scores.insert(file, self.text_match(ItemRef::root(self.db, file)).score);
        }
        self.file_scores = scores;
        &self.file_scores
    }

    /// The files that match best, among those that are wanted.
    pub(crate) fn best_files(&mut self, limit: usize, wanted: impl Fn(File) -> bool) -> Vec<File> {
        self.score_files(&[]);
        let (db, topics, scores) = (self.db, &self.topics, &self.file_scores);
        let mut by_score: Vec<_> = scores.iter().map(|(&file, &score)| (file, score)).collect();
        by_score.sort_unstable_by(|a, b| b.1.total_cmp(&a.1));
        let in_order = by_score.chunk_by(|a, b| a.1 == b.1);
        let in_order = in_order.flat_map(|tied| best_first(db, tied.iter().copied(), usize::MAX));
        let shortlist = in_order.filter(|&file| wanted(file)).take(limit * PATH_SHORTLIST);
        let with_paths = shortlist.map(|file| {
            let standing = if hir_lite::is_peripheral_path(db, file) { 0.5 } else { 1.0 };
            (file, (scores[&file] + PATH_WEIGHT * topics.share_in(file.path(db))) * standing)
        });
        best_first(db, with_paths, limit)
    }

    /// Counts the topics of a file's units, unless that is done.
    pub(crate) fn search_file(&mut self, file: File) {
        if self.paths.contains_key(&file) {
            return;
        }
        let (db, topics) = (self.db, &self.topics);
        let path = file.path(db);
        let [in_name, in_folder] = [paths::stem(path), paths::file_name(paths::folder(path))]
            .map(|name| topics.among(Term::of_name(name)));
        let in_path = in_name.iter().zip(in_folder);
        let in_path =
            in_path.map(|(name, folder)| FILE_NAME_WEIGHT * name + FOLDER_WEIGHT * folder);
        self.paths.insert(file, in_path.collect());
        if file.language(db).is_none() {
            return self.search_text(file);
        }
        let root = ItemRef::root(db, file);
        for found in search::occurrences(db, file, &topics.terms) {
            let unit = units::unit(db, root.at(found.item));
            let (topic, sureness) = topics.meanings[found.term];
            let no_tallies = || vec![Tally::default(); topics.shares.len()];
            let tally = &mut self.tallies.entry(unit).or_insert_with(no_tallies)[topic];
            if found.counts.in_name && unit.id == found.item {
                tally.in_name = tally.in_name.max(sureness);
            }
            tally.in_doc += sureness * f32::from(found.counts.in_doc);
            tally.in_body += sureness * f32::from(found.counts.in_body);
        }
    }

    /// The index has no terms of a file that is not source, which is one unit.
    fn search_text(&mut self, file: File) {
        let mut tallies = vec![Tally::default(); self.topics.shares.len()];
        let source = base_db::line_index(self.db, file);
        let terms = words(source.text()).filter_map(Term::of);
        for (topic, sureness) in terms.filter_map(|term| self.topics.meaning(term)) {
            tallies[topic].in_body += sureness;
        }
        self.tallies.insert(ItemRef::root(self.db, file), tallies);
    }

    /// Whether a unit of a file that was searched has any topic.
    pub(crate) fn has_hit(&self, item: ItemRef<'db>) -> bool {
        self.tallies.contains_key(&item)
    }

    pub(crate) fn text_match(&mut self, item: ItemRef<'db>) -> TextMatch {
        self.search_file(item.file);
        let container = self.containers.entry(item.qualifiers().next().unwrap_or_default());
        let in_container =
            container.or_insert_with_key(|name| self.topics.among(Term::of_name(name)));
        let length = units::size(self.db, item) as f32 / TYPICAL_BYTES;
        let norm = 1.0 + LENGTH_NORMALISATION * (length - 1.0);
        let (in_path, tallies) = (&self.paths[&item.file], self.tallies.get(&item));
        let mut found = TextMatch::default();
        for (topic, share) in self.topics.shares.iter().enumerate() {
            let tally = tallies.map(|tallies| tallies[topic]).unwrap_or_default();
            let in_context = CONTAINER_WEIGHT * in_container[topic] + in_path[topic];
            let count = NAME_WEIGHT * tally.in_name
                + DOC_WEIGHT * tally.in_doc
                + tally.in_body / norm
                + in_context;
            let strength = count / (count + HALF_COUNT);
            found.by_topic.push(strength);
            found.score += share * strength;
            found.in_name += share * tally.in_name;
            found.in_body += share * tally.in_body.min(1.0);
            found.anywhere += share * (tally.in_body + tally.in_doc + in_context).min(1.0);
        }
        if found.in_name > 0.0 {
            let own: Vec<Term> = words(&item.text).filter_map(Term::of).collect();
            let asked = own.iter().filter_map(|&term| self.topics.meaning(term));
            found.of_name =
                asked.map(|(_, sureness)| sureness).sum::<f32>() / own.len().max(1) as f32;
        }
        found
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
