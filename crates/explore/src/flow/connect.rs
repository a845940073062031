//! Joins ends that are several calls apart, by searching from both until the trails meet.

use base_db::{Db, with_prefetch};
use graph::{Effort, Stop, Walk, Work};
use hir_lite::{Def, Gaps, ItemRef, Partial, Resolution};

use super::{Flow, MAX_ALTERNATIVES_TO_PASS};
use crate::calls::{self, Call};
use crate::standing;

/// The longest chain between two ends.
pub(crate) const MAX_CALLS: usize = 8;
/// Up to this many names are ends to be joined. More are a list of what may matter, most of which
/// no chain joins, so the search between them is short.
const FEW_NAMES: usize = 3;
const MAX_CALLS_AMONG_MANY: usize = 3;
/// The functions and files that all searches together may read, between few names and among many.
const WORK: usize = 6_000;
const WORK_AMONG_MANY: usize = 100;
/// A trail that leads nowhere is followed until it is this wide, and so many of its ends are named.
const MAX_TRAIL_WIDTH: usize = 100;
const MAX_TRAIL_ENDS: usize = 3;

/// Two ends that no chain was found between.
#[derive(Clone)]
pub(crate) struct Unjoined<'db> {
    pub(crate) from: ItemRef<'db>,
    pub(crate) to: ItemRef<'db>,
    /// Where the calls from the first get nearest to the second.
    pub(crate) trail_ends: Vec<ItemRef<'db>>,
    /// What the widest search did not follow.
    pub(crate) gaps: Gaps,
}

/// Which calls a search follows.
#[derive(Clone, Copy)]
enum Calls {
    Sure,
    /// Also those that may run a callback, or one of a few overrides.
    Possible,
    /// All that `trace` follows. Only this can show that there is no chain.
    Any,
}

impl Calls {
    fn out_of<'db>(self, db: &'db dyn Db, def: Def, sought: &[Def]) -> Partial<Vec<Call<'db>>> {
        calls::callees(db, def.item(db), self.effort(Effort::Towards(sought)))
    }

    fn of(self, db: &dyn Db, def: Def) -> Partial<Vec<Call<'_>>> {
        let admits = &|file| !standing::is_low_value_file(db, file);
        calls::users(db, def.item(db), self.effort(Effort::Nearest { files: usize::MAX, admits }))
    }

    fn effort(self, usual: Effort<'_>) -> Effort<'_> {
        if matches!(self, Calls::Any) { Effort::Whole } else { usual }
    }
}

type Steps<'db> = Partial<Vec<(Def, Call<'db>)>>;

pub(super) struct Connector<'db> {
    db: &'db dyn Db,
    /// The definitions of each name.
    ends: Vec<Vec<ItemRef<'db>>>,
    max_calls: usize,
    work: Work,
    gaps: Gaps,
}

impl<'db> Connector<'db> {
    pub(super) fn new(db: &'db dyn Db, items: &[ItemRef<'db>]) -> Connector<'db> {
        let items: Vec<_> = items.iter().copied().filter(|item| !item.is_test(db)).collect();
        let ends: Vec<_> = items.chunk_by(|a, b| a.name == b.name).map(<[_]>::to_vec).collect();
        let (max_calls, work) = match ends.len() {
            ..=FEW_NAMES => (MAX_CALLS, WORK),
            _ => (MAX_CALLS_AMONG_MANY, WORK_AMONG_MANY),
        };
        Connector { db, ends, max_calls, work: Work(work), gaps: Gaps::default() }
    }

    /// Lengthens a flow at either end, to each name that it lacks.
    pub(super) fn extend(mut self, flow: &mut Flow<'db>) {
        let ends = self.ends.clone();
        for (position, end) in ends.iter().enumerate() {
            if flow.steps().any(|step| step.name == end[0].name) {
                continue;
            }
            let (Some(first), Some(last)) = (flow.calls.first(), flow.calls.last()) else {
                let mut later = ends[position + 1..].iter();
                let chain = later.find_map(|other| self.first_of([(end, other), (other, end)]));
                flow.calls = chain.unwrap_or_default();
                continue;
            };
            let (head, tail) = (first.from, last.to);
            let Some(chain) = self.first_of([(&[tail], end), (end, &[head])]) else { continue };
            let repeats = |call: &Call<'db>| flow.steps().any(|step| step == call.from);
            if chain.iter().skip(1).any(repeats) {
                continue;
            }
            let at = if chain[0].from == tail { flow.calls.len() } else { 0 };
            flow.calls.splice(at..at, chain);
        }
        if let ([from, to], []) = (&ends[..], &flow.calls[..]) {
            flow.unjoined = Some(self.unjoined(from[0], to[0]));
        }
    }

    /// A chain of sure calls in any of these directions is better than one that may be taken.
    fn first_of(
        &mut self,
        directions: [(&[ItemRef<'db>], &[ItemRef<'db>]); 2],
    ) -> Option<Vec<Call<'db>>> {
        let passes: &[Calls] = match self.ends.len() {
            2 => &[Calls::Sure, Calls::Possible, Calls::Any],
            _ => &[Calls::Sure, Calls::Possible],
        };
        for &followed in passes {
            self.gaps = Gaps::default();
            for (from, to) in directions {
                if let Some(chain) = self.chain(from, to, followed) {
                    return Some(chain);
                }
            }
        }
        None
    }

    fn chain(
        &mut self,
        from: &[ItemRef<'db>],
        to: &[ItemRef<'db>],
        followed: Calls,
    ) -> Option<Vec<Call<'db>>> {
        let db = self.db;
        let sought: Vec<Def> = to.iter().map(|end| end.def()).collect();
        let mut ahead = Walk::new(from.iter().map(|end| end.def()));
        let mut behind = Walk::new(sought.iter().copied());
        let files = |stop: &Stop<_>| hir_lite::mention_count(db, stop.def.item(db).name).max(1);
        while ahead.depth() + behind.depth() < self.max_calls {
            if ahead.is_over() || behind.is_over() {
                return None;
            }
            let (ends, work, gaps) = (&self.ends[..], &mut self.work, &mut self.gaps);
            let scout = Scout { db, ends, followed };
            let reached = if ahead.frontier().len() <= behind.frontier().iter().map(files).sum() {
                ahead.advance(work, gaps, |_| Some(1), |stops| scout.callees(stops, &sought));
                ahead.frontier()
            } else {
                behind.advance(work, gaps, |it| Some(files(it)), |stops| scout.callers(stops));
                behind.frontier()
            };
            let length = |stop: &Stop<_>| {
                Some((ahead.distance(stop.def)? + behind.distance(stop.def)?, stop.def))
            };
            if let Some((_, meeting)) = reached.iter().filter_map(length).min_by_key(|it| it.0) {
                let (_, mut chain) = ahead.paths(meeting, 1).pop()?;
                let (_, rest) = behind.paths(meeting, 1).pop()?;
                chain.extend(rest.into_iter().rev());
                return Some(chain);
            }
        }
        None
    }

    fn unjoined(self, from: ItemRef<'db>, to: ItemRef<'db>) -> Unjoined<'db> {
        let scout = Scout { db: self.db, ends: &self.ends, followed: Calls::Sure };
        let mut trail = Walk::new([from.def()]);
        // Its ends are only leads, so what it leaves out does not matter.
        let (mut work, mut ignored) = (Work::UNLIMITED, Gaps::default());
        while trail.depth() < MAX_CALLS && trail.frontier().len() < MAX_TRAIL_WIDTH {
            trail.advance(&mut work, &mut ignored, |_| Some(1), |stops| scout.callees(stops, &[]));
        }
        let ends = trail.ends().filter(|end| (1..trail.depth()).contains(&end.distance));
        let mut ends: Vec<Def> = ends.map(|end| end.def).collect();
        trail.sort_towards(self.db, to.file, &mut ends);
        let trail_ends = ends.iter().take(MAX_TRAIL_ENDS).map(|end| end.item(self.db)).collect();
        Unjoined { from, to, trail_ends, gaps: self.gaps }
    }
}

/// Gives the steps that one search may take.
struct Scout<'a, 'db> {
    db: &'db dyn Db,
    ends: &'a [Vec<ItemRef<'db>>],
    followed: Calls,
}

impl<'db> Scout<'_, 'db> {
    fn callees(&self, stops: &[&Stop<Call<'db>>], sought: &[Def]) -> Vec<Steps<'db>> {
        let (db, followed) = (self.db, self.followed);
        let defs: Vec<_> = stops.iter().map(|stop| stop.def).collect();
        let steps = |&def: &Def| self.steps(followed.out_of(db, def, sought), |call| call.to);
        let warm = |db: &dyn Db, &def: &Def| _ = followed.out_of(db, def, sought);
        with_prefetch(db, &defs, warm, || defs.iter().map(steps).collect())
    }

    fn callers(&self, stops: &[&Stop<Call<'db>>]) -> Vec<Steps<'db>> {
        let (db, followed) = (self.db, self.followed);
        let defs: Vec<_> = stops.iter().map(|stop| stop.def).collect();
        let steps = |&def: &Def| self.steps(followed.of(db, def), |call| call.from);
        let warm = |db: &dyn Db, &def: &Def| _ = followed.of(db, def);
        with_prefetch(db, &defs, warm, || defs.iter().map(steps).collect())
    }

    fn steps(
        &self,
        calls: Partial<Vec<Call<'db>>>,
        end: fn(Call<'db>) -> ItemRef<'db>,
    ) -> Steps<'db> {
        Partial::of(|gaps| {
            let followed = calls.open(gaps).into_iter().filter(|call| self.follows(call));
            followed.map(|call| (end(call).def(), call)).collect()
        })
    }

    fn follows(&self, call: &Call<'db>) -> bool {
        let is_known = match self.followed {
            Calls::Sure => call.edge.resolution <= Resolution::Inferred,
            Calls::Possible => {
                let is_end = self.ends.iter().flatten().any(|&end| end == call.to);
                !call.is_guess() && (is_end || call.alternatives <= MAX_ALTERNATIVES_TO_PASS)
            }
            Calls::Any => !call.is_guess(),
        };
        let is_test = call.from.is_test(self.db) || call.to.is_test(self.db);
        is_known && call.edge.kind.runs() && !call.to.kind.is_type() && !is_test
    }
}
