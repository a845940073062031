//! The definitions that an answer might show, and how likely each is needed.

mod admission;
mod gather;
mod signals;
mod spread;

use base_db::{Db, File};
use hir_lite::ItemRef;
use rustc_hash::{FxHashMap, FxHashSet};

use self::admission::Admission;
pub(crate) use self::signals::Signals;
use crate::links::Link;
use crate::query::Query;
use crate::search::{Search, TextMatch};
use crate::seed::Seeds;
use crate::spine::Spine;

/// Tests come into an answer that would have fewer other files than this.
const MIN_OTHER_FILES: usize = 2;
/// How many functions a query is taken to need: this many for each of its names or words,
const EXPECTED_PER_NAME: f32 = 1.0;
const EXPECTED_PER_WORD: f32 = 0.6;
/// up to what explaining one mechanism takes.
const MAX_EXPECTED: f32 = 5.0;

pub(crate) struct Ranking<'db> {
    pub(crate) candidates: Vec<Candidate<'db>>,
    /// Between candidates, with their positions.
    links: Vec<(usize, usize, Link<'db>)>,
    positions: FxHashMap<ItemRef<'db>, usize>,
    pub(crate) search: Search<'db>,
    /// What search found when nothing was good enough to be a candidate.
    pub(crate) near_misses: Vec<ItemRef<'db>>,
}

pub(crate) struct Candidate<'db> {
    pub(crate) item: ItemRef<'db>,
    /// The estimated chance that whoever asked needs to read it.
    pub(crate) relevance: f32,
    pub(crate) signals: Signals,
    text: TextMatch,
    /// How many files use its name.
    mentions: usize,
    followed_callees: bool,
    followed_callers: bool,
}

impl<'db> Ranking<'db> {
    pub(crate) fn new(
        db: &'db dyn Db,
        query: &Query<'_>,
        seeds: &Seeds<'db>,
        spine: &Spine<'db>,
    ) -> Ranking<'db> {
        let each = if seeds.is_prose { EXPECTED_PER_WORD } else { EXPECTED_PER_NAME };
        let expected = (query.tokens.len().max(1) as f32 * each).min(MAX_EXPECTED);
        let gather = |with_low_value| {
            let search = Search::new(db, query, seeds.is_prose);
            let (candidates, links, positions, near_misses) = Default::default();
            let ranking = Ranking { candidates, links, positions, search, near_misses };
            gather::gather(ranking, Admission { db, seeds, with_low_value }, spine, expected)
        };
        let ranking = gather(query.mentions_tests());
        let files: FxHashSet<File> = ranking.candidates.iter().map(|c| c.item.file).collect();
        if files.len() < MIN_OTHER_FILES && !query.mentions_tests() {
            gather(true)
        } else {
            ranking
        }
    }

    pub(crate) fn best_first(&self) -> Vec<&Candidate<'db>> {
        self.order().into_iter().map(|position| &self.candidates[position]).collect()
    }

    pub(crate) fn get(&self, item: ItemRef<'db>) -> Option<&Candidate<'db>> {
        self.positions.get(&item).map(|&position| &self.candidates[position])
    }

    pub(crate) fn relevance(&self, item: ItemRef<'db>) -> f32 {
        self.get(item).map_or(0.0, |candidate| candidate.relevance)
    }

    fn order(&self) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.candidates.len()).collect();
        order.sort_by(|&a, &b| {
            self.candidates[b].relevance.total_cmp(&self.candidates[a].relevance)
        });
        order
    }
}
