//! What a query is about: its telling words, how much each counts, and other words for them.

use std::sync::LazyLock;

use base_db::Db;
use hir_lite::search::{self, Term, words};
use rustc_hash::{FxHashMap, FxHashSet};

use super::rarity;
use crate::profile::Vocabulary;
use crate::query::{Query, Shape};

/// Bounds the work for a pasted page of text: the rarest words are kept.
const MAX_TOPICS: usize = 48;
/// The rarest word of a question is often one that only the asker would use.
const RARITY_EXPONENT: f32 = 0.7;
/// Two words that a name has side by side count on their own already.
const PAIR_WEIGHT: f32 = 0.3;
/// What another word for the same thing counts for, if it is at least as rare.
const SYNONYM_WEIGHT: f32 = 0.3;

/// Words that are too general to say what a sentence is about, though code may have them too.
const FILLERS: &str = include_str!("fillers.txt");

/// Each line of the file is a group of words that programmers use for one thing.
static SYNONYMS: LazyLock<FxHashMap<Term, Vec<Term>>> = LazyLock::new(|| {
    let mut synonyms = FxHashMap::<Term, Vec<Term>>::default();
    for line in include_str!("synonyms.txt").lines() {
        let group: Vec<Term> = words(line).filter_map(Term::of).collect();
        group.iter().for_each(|&term| synonyms.entry(term).or_default().extend(&group));
    }
    synonyms
});

#[derive(Default)]
pub(super) struct Topics {
    /// For each topic, its share of the query. Words that no file has keep theirs, unlisted.
    pub(super) shares: Vec<f32>,
    /// What is searched for.
    pub(super) terms: Vec<Term>,
    /// For each term, the topic that it stands for, and how surely.
    pub(super) meanings: Vec<(usize, f32)>,
}

impl Topics {
    pub(super) fn of(db: &dyn Db, query: &Query<'_>, vocabulary: Vocabulary) -> Topics {
        let mut weighted = weighted_terms(db, query, vocabulary);
        let total: f32 = weighted.iter().map(|(_, weight)| weight).sum();
        weighted.sort_by(|a, b| b.1.total_cmp(&a.1));
        let mut seen: FxHashSet<Term> = weighted.iter().map(|&(term, _)| term).collect();
        let mut topics = Topics::default();
        for (term, weight) in weighted {
            let synonyms = match vocabulary {
                Vocabulary::Natural => SYNONYMS.get(&term).map_or(&[][..], Vec::as_slice),
                Vocabulary::Code => &[],
            };
            let synonyms =
                synonyms.iter().filter(|&&other| occurs(db, other) && seen.insert(other));
            let sureness = |other| SYNONYM_WEIGHT * (rarity(db, other) / rarity(db, term)).min(1.0);
            let own = occurs(db, term).then_some((term, 1.0));
            let terms: Vec<_> =
                own.into_iter().chain(synonyms.map(|&other| (other, sureness(other)))).collect();
            if terms.is_empty() || topics.shares.len() == MAX_TOPICS {
                continue;
            }
            for (term, sureness) in terms {
                topics.terms.push(term);
                topics.meanings.push((topics.shares.len(), sureness));
            }
            topics.shares.push(weight / total);
        }
        topics
    }

    /// For each topic, how surely one of some terms stands for it.
    pub(super) fn among(&self, found: impl Iterator<Item = Term>) -> Vec<f32> {
        let mut present = vec![0.0; self.shares.len()];
        for (topic, sureness) in found.filter_map(|term| self.meaning(term)) {
            present[topic] = sureness.max(present[topic]);
        }
        present
    }

    pub(super) fn meaning(&self, term: Term) -> Option<(usize, f32)> {
        Some(self.meanings[self.terms.iter().position(|&known| known == term)?])
    }

    /// The share of the query that a text has.
    pub(super) fn share_in(&self, text: &str) -> f32 {
        let present = self.among(words(text).filter_map(Term::of));
        self.shares.iter().zip(present).map(|(share, sureness)| share * sureness).sum()
    }
}

fn weighted_terms(db: &dyn Db, query: &Query<'_>, vocabulary: Vocabulary) -> Vec<(Term, f32)> {
    let tokens = query.tokens.iter().filter(|token| token.shape != Shape::Path);
    let passages: Vec<Vec<&str>> = match vocabulary {
        Vocabulary::Natural => vec![tokens.flat_map(|token| words(token.text)).collect()],
        Vocabulary::Code => tokens.map(|token| words(token.text).collect()).collect(),
    };
    let telling =
        passages.iter().flatten().filter(|word| vocabulary == Vocabulary::Code || !is_filler(word));
    let singles = telling.filter_map(|word| Term::of(word));
    let pairs = passages.iter().flat_map(|words| words.windows(2));
    let pairs = pairs.filter_map(|pair| Term::of_pair(pair[0], pair[1]));
    let mut seen = FxHashSet::default();
    (singles.map(|term| (term, 1.0)))
        .chain(pairs.filter(|&term| occurs(db, term)).map(|term| (term, PAIR_WEIGHT)))
        .filter(|&(term, _)| seen.insert(term))
        .map(|(term, weight)| (term, weight * rarity(db, term).powf(RARITY_EXPONENT)))
        .collect()
}

fn occurs(db: &dyn Db, term: Term) -> bool {
    search::file_count(db, term) > 0
}

fn is_filler(word: &str) -> bool {
    FILLERS.split_ascii_whitespace().any(|filler| filler.eq_ignore_ascii_case(word))
}
