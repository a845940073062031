//! Gathers the definitions that an answer might show, and estimates how likely each is needed.
//!
//! Candidates come from the names in the query and from search. In each round the most relevant
//! bring in what they call and what calls them, and then all are judged again with those links.

mod admission;
mod signals;
mod spread;

use base_db::{Db, File};
use hir_lite::{ItemRef, Name};
use rustc_hash::{FxHashMap, FxHashSet};

use self::admission::Admission;
pub(crate) use self::signals::Signals;
use crate::links::{self, Link};
use crate::query::Query;
use crate::search::{Search, TextMatch};
use crate::seed::Seeds;
use crate::spine::Spine;
use crate::standing;

/// The files whose definitions are searched, for a description and for a list of names.
const PROSE_FILES: usize = 28;
const NAME_FILES: usize = 8;
/// The best matches in those files, which become candidates.
const MAX_HITS: usize = 120;
/// How many more of the most relevant candidates have their callees followed in each round.
const PROSE_FOLLOWED: usize = 15;
const NAME_FOLLOWED: usize = 8;
const ROUNDS: usize = 3;
/// Callers cost more to find, so only this share of those have them followed,
const CALLERS_SHARE: f32 = 0.75;
/// and only in so many files.
const CALLER_FILES: usize = 4;
/// Below this relevance a candidate's links could lift nothing into the answer.
const MIN_RELEVANCE_TO_FOLLOW: f32 = 0.01;
/// Of a call with more overrides, only those in files that are candidates already are followed.
const MAX_ALTERNATIVES_TO_FOLLOW: usize = 8;
/// Tests come into an answer that would have fewer other files than this.
const MIN_OTHER_FILES: usize = 2;
/// A description has no answer unless the workspace has this share of its words,
const MIN_KNOWN_SHARE: f32 = 0.3;
/// and one definition has this share.
const MIN_MATCH: f32 = 0.1;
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
            let (candidates, links, positions, near_misses, linked, files) = Default::default();
            let ranking = Ranking { candidates, links, positions, search, near_misses };
            let admission = Admission { db, seeds, with_low_value };
            Gatherer { db, seeds, spine, admission, ranking, linked, files }.run(expected)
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

struct Gatherer<'a, 'db> {
    db: &'db dyn Db,
    seeds: &'a Seeds<'db>,
    spine: &'a Spine<'db>,
    admission: Admission<'a, 'db>,
    ranking: Ranking<'db>,
    linked: FxHashSet<(usize, usize)>,
    /// The files of the candidates, and whether each is peripheral.
    files: FxHashMap<File, bool>,
}

impl<'db> Gatherer<'_, 'db> {
    fn run(mut self, expected: f32) -> Ranking<'db> {
        let seeds = self.seeds;
        for item in seeds.named.iter().map(|named| named.item).chain(self.spine.steps()) {
            self.add(item);
        }
        for ty in seeds.types() {
            for member in hir_lite::members(self.db, ty.def()).iter() {
                self.offer(member.item(self.db));
            }
        }
        self.add_hits();
        signals::judge(self.db, &mut self.ranking, seeds, expected);
        for named in &seeds.named {
            self.follow(self.ranking.positions[&named.item], true);
        }
        for round in 1..=ROUNDS {
            let followed = round * if seeds.is_prose { PROSE_FOLLOWED } else { NAME_FOLLOWED };
            for (rank, position) in self.ranking.order().into_iter().take(followed).enumerate() {
                if self.ranking.candidates[position].relevance >= MIN_RELEVANCE_TO_FOLLOW {
                    self.follow(position, (rank as f32) < followed as f32 * CALLERS_SHARE);
                }
            }
            signals::judge(self.db, &mut self.ranking, seeds, expected);
        }
        signals::judge(self.db, &mut self.ranking, seeds, expected);
        self.ranking
    }

    fn add_hits(&mut self) {
        let (db, seeds, admission) = (self.db, self.seeds, self.admission);
        let mut files: Vec<File> = seeds.named.iter().map(|named| named.item.file).collect();
        files.extend(seeds.files.iter().take(PROSE_FILES));
        let is_anchored = !files.is_empty();
        if seeds.needs_search {
            let limit = if seeds.is_prose { PROSE_FILES } else { NAME_FILES };
            let in_scope = |file| seeds.folders.is_empty() || seeds.names_place(db, file);
            let wanted = |file| admission.admits_file(file) && in_scope(file);
            files.extend(self.ranking.search.best_files(limit, wanted));
        }
        let mut items = Vec::new();
        let mut seen = FxHashSet::default();
        for file in files.into_iter().filter(|&file| seen.insert(file)) {
            let root = ItemRef::root(db, file);
            self.ranking.search.search_file(file);
            let is_named = seeds.files.contains(&file);
            let hits =
                root.file_items().filter(|&item| is_named || self.ranking.search.has_hit(item));
            items.extend(
                hits.filter(|&item| links::unit(db, item) == item && self.admission.admits(item)),
            );
        }
        let mut hits: Vec<_> =
            items.into_iter().map(|item| (item, self.ranking.search.text_match(item))).collect();
        let is_shared =
            |item: ItemRef<'_>| seeds.shared.iter().any(|name| Name::new(name) == item.name);
        let is_answerable = seeds.is_prose && self.ranking.search.known_share() >= MIN_KNOWN_SHARE;
        let describes = |(item, text): &(ItemRef<'_>, TextMatch)| {
            is_shared(*item) || (is_answerable && text.anywhere >= MIN_MATCH)
        };
        let is_relevant = is_anchored || hits.iter().any(describes);
        hits.sort_by(|a, b| b.1.score.total_cmp(&a.1.score));
        let best = hits.into_iter().take(MAX_HITS).map(|(item, _)| item);
        if is_relevant {
            best.for_each(|item| _ = self.add(item));
        } else {
            self.ranking.near_misses = best.collect();
        }
    }

    fn follow(&mut self, position: usize, with_callers: bool) {
        let candidate = &mut self.ranking.candidates[position];
        let (db, item) = (self.db, candidate.item);
        let mut found = Vec::new();
        if !std::mem::replace(&mut candidate.followed_callees, true) {
            let named: Vec<_> = self.seeds.callables().map(|named| named.item).collect();
            found = links::callees(db, item, &named);
            found.retain(|link| !link.to.kind.is_type());
        }
        if with_callers
            && (item.kind.is_callable()
                || (!item.kind.is_type() && self.seeds.naming(item).is_some()))
            && !std::mem::replace(&mut candidate.followed_callers, true)
        {
            found.extend(
                links::users(db, item, CALLER_FILES, |file| self.admission.admits_file(file)).links,
            );
        }
        for link in found {
            let is_vague = link.alternatives > MAX_ALTERNATIVES_TO_FOLLOW || link.is_guess();
            if is_vague && !self.files.contains_key(&link.to.file) {
                continue;
            }
            if let (Some(from), Some(to)) = (self.offer(link.from), self.offer(link.to))
                && self.linked.insert((from, to))
            {
                self.ranking.links.push((from, to, link));
            }
        }
    }

    fn offer(&mut self, item: ItemRef<'db>) -> Option<usize> {
        let known = self.ranking.positions.get(&item).copied();
        known.or_else(|| self.admission.admits(item).then(|| self.add(item)))
    }

    fn add(&mut self, item: ItemRef<'db>) -> usize {
        if let Some(&position) = self.ranking.positions.get(&item) {
            return position;
        }
        let db = self.db;
        let is_peripheral =
            *self.files.entry(item.file).or_insert_with(|| standing::is_peripheral(db, item.file));
        let mentions = hir_lite::mention_count(db, item.name);
        let position = self.ranking.candidates.len();
        self.ranking.positions.insert(item, position);
        self.ranking.candidates.push(Candidate {
            item,
            relevance: 0.0,
            signals: Signals::of(db, item, self.seeds, mentions, is_peripheral),
            mentions,
            text: self.ranking.search.text_match(item),
            followed_callees: false,
            followed_callers: false,
        });
        position
    }
}
