//! Finds the candidates.
//!
//! They come from the names in the query and from search. In each round the most relevant bring in
//! what they call and what calls them, and then all are judged again with those links.

use std::mem;

use base_db::{Db, File};
use hir_lite::{Def, ItemRef, Name};
use rustc_hash::{FxHashMap, FxHashSet};

use super::admission::Admission;
use super::{Candidate, Ranking, Signals, signals};
use crate::links::{self, Link};
use crate::search::TextMatch;
use crate::seed::Seeds;
use crate::spine::Spine;
use crate::standing;

/// The files whose definitions are searched, for a description and for a list of names.
const PROSE_FILES: usize = 22;
const NAME_FILES: usize = 5;
/// The best matches in those files, which become candidates.
const MAX_HITS: usize = 120;
/// How many more of the most relevant candidates have their callees followed in each round.
const PROSE_FOLLOWED: usize = 15;
const NAME_FOLLOWED: usize = 6;
const ROUNDS: usize = 3;
/// Callers cost more to find, so only this share of those have them followed,
const CALLERS_SHARE: f32 = 0.4;
/// and only in so many files.
const CALLER_FILES: usize = 3;
/// Below this relevance a candidate's links could lift nothing into the answer.
const MIN_RELEVANCE_TO_FOLLOW: f32 = 0.02;
/// Of a call with more overrides, only those in files that are candidates already are followed.
const MAX_ALTERNATIVES_TO_FOLLOW: usize = 8;
/// A description has no answer unless the workspace has this share of its words,
const MIN_KNOWN_SHARE: f32 = 0.3;
/// and one definition has this share.
const MIN_MATCH: f32 = 0.1;

/// Fills an empty ranking, for a query that is taken to need `expected` functions.
pub(super) fn gather<'db>(
    ranking: Ranking<'db>,
    admission: Admission<'_, 'db>,
    spine: &Spine<'db>,
    expected: f32,
) -> Ranking<'db> {
    let (Admission { db, seeds, .. }, (linked, files)) = (admission, Default::default());
    Gatherer { db, seeds, spine, admission, ranking, linked, files }.run(expected)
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
        self.follow_all(seeds.named.iter().map(|named| (named.item, true)).collect());
        for round in 1..=ROUNDS {
            let followed = round * if seeds.is_prose { PROSE_FOLLOWED } else { NAME_FOLLOWED };
            let best = self.ranking.best_first().into_iter().take(followed);
            let best = best.take_while(|candidate| candidate.relevance >= MIN_RELEVANCE_TO_FOLLOW);
            let with_callers = |rank| (rank as f32) < followed as f32 * CALLERS_SHARE;
            self.follow_all(
                best.zip(0..).map(|(it, rank)| (it.item, with_callers(rank))).collect(),
            );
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
        let mut seen = FxHashSet::default();
        files.retain(|&file| seen.insert(file));
        let load = |db: &dyn Db, &file: &File| _ = ItemRef::root(db, file).span(db);
        let search_all = || files.iter().flat_map(|&file| self.hits_in(file)).collect();
        let mut hits: Vec<_> = base_db::with_prefetch(db, &files, load, search_all);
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

    fn hits_in(&mut self, file: File) -> Vec<(ItemRef<'db>, TextMatch)> {
        let (db, search) = (self.db, &mut self.ranking.search);
        search.search_file(file);
        let is_named = self.seeds.files.contains(&file);
        let mut items: Vec<_> = ItemRef::root(db, file).file_items().collect();
        items.retain(|&item| is_named || search.has_hit(item));
        items.retain(|&item| links::unit(db, item) == item && self.admission.admits(item));
        items.into_iter().map(|item| (item, search.text_match(item))).collect()
    }

    /// Brings in what some candidates call and, where they say so, what calls them.
    fn follow_all(&mut self, wanted: Vec<(ItemRef<'db>, bool)>) {
        let (db, mut steps) = (self.db, Vec::new());
        for (item, with_callers) in wanted {
            let candidate = &mut self.ranking.candidates[self.ranking.positions[&item]];
            if !mem::replace(&mut candidate.followed_callees, true) {
                steps.push((item.def(), Direction::Callees));
            }
            let has_users = item.kind.is_callable()
                || (!item.kind.is_type() && self.seeds.naming(item).is_some());
            if with_callers && has_users && !mem::replace(&mut candidate.followed_callers, true) {
                steps.push((item.def(), Direction::Callers));
            }
        }
        let warm = |db: &dyn Db, &(def, direction): &(Def, Direction)| {
            direction.links(db, def, &[], |file| !standing::is_low_value_file(db, file));
        };
        let follow = || steps.iter().for_each(|&(def, direction)| self.follow(def, direction));
        base_db::with_prefetch(db, &steps, warm, follow);
    }

    fn follow(&mut self, def: Def, direction: Direction) {
        let named: Vec<_> = self.seeds.callables().map(|named| named.item).collect();
        let found = direction.links(self.db, def, &named, |file| self.admission.admits_file(file));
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

#[derive(Clone, Copy)]
enum Direction {
    Callees,
    Callers,
}

impl Direction {
    fn links<'db>(
        self,
        db: &'db dyn Db,
        def: Def,
        named: &[ItemRef<'db>],
        admits: impl Fn(File) -> bool,
    ) -> Vec<Link<'db>> {
        match self {
            Direction::Callees => {
                let mut links = links::callees(db, def.item(db), named);
                links.retain(|link| !link.to.kind.is_type());
                links
            }
            Direction::Callers => links::users(db, def.item(db), CALLER_FILES, admits).links,
        }
    }
}
