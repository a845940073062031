//! The flow: the longest chain of calls that starts and ends at given functions.

mod connect;

use base_db::Db;
use hir_lite::{Def, ItemRef};
use rustc_hash::{FxHashMap, FxHashSet};

use self::connect::Connector;
pub(crate) use self::connect::{Gap, MAX_CALLS};
use crate::calls::{self, Call};
use crate::standing;
use crate::trail::Trail;

const MAX_STEPS: usize = 7;
/// The chains that are tried: functions that all call each other have too many.
const MAX_CHAINS: usize = 10_000;
/// A call that may run more overrides than this says little about which of them is on the way.
const MAX_ALTERNATIVES_TO_PASS: usize = 8;
/// The callees of one function that are tried as a step to another.
const MAX_BRIDGES: usize = 40;

/// Each call starts where the one before it ends.
#[derive(Clone, Default)]
pub(crate) struct Flow<'db> {
    pub(crate) calls: Vec<Call<'db>>,
    /// Why there are none, between just two ends.
    pub(crate) gap: Option<Gap<'db>>,
}

/// One or two calls from one end to another.
type Hop<'db> = Vec<Call<'db>>;

impl<'db> Flow<'db> {
    /// The chain that joins the most of some named functions, however far apart they are.
    pub(crate) fn between(db: &'db dyn Db, ends: &[ItemRef<'db>]) -> Flow<'db> {
        let mut flow = Flow::close(db, ends, |step| !standing::is_low_value(db, step));
        Connector::new(db, ends).extend(&mut flow);
        flow
    }

    /// A chain that never takes two steps in a row that are not among `ends`, and then only
    /// `passable` ones. Among equally long chains, that with the earlier ends wins.
    pub(crate) fn close(
        db: &'db dyn Db,
        ends: &[ItemRef<'db>],
        passable: impl Fn(ItemRef<'db>) -> bool,
    ) -> Flow<'db> {
        let ends: Vec<_> = ends.iter().copied().filter(|end| !end.is_test(db)).collect();
        if ends.len() < 2 {
            return Flow::default();
        }
        // Only a file that mentions an end can call one, and the index knows which do.
        let mentioning = ends.iter().flat_map(|end| hir_lite::mentioning_files(db, end.def()));
        let mentioning: FxHashSet<_> = mentioning.collect();
        let passable = |step: ItemRef<'db>| mentioning.contains(&step.file) && passable(step);
        let defs: Vec<Def> = ends.iter().map(|end| end.def()).collect();
        let warm = |db: &dyn Db, def: &Def| _ = calls::callees(db, def.item(db), &[]);
        let hops =
            || ends.iter().map(|&from| (from, hops_from(db, from, &ends, passable))).collect();
        let hops = base_db::with_prefetch(db, &defs, warm, hops);
        let mut search = ChainSearch { hops: &hops, ends: &ends, best: Flow::default(), tries: 0 };
        for &start in &ends {
            search.extend(start, &mut Flow::default());
        }
        search.best
    }

    pub(crate) fn steps(&self) -> impl Iterator<Item = ItemRef<'db>> {
        let first = self.calls.first().map(|call| call.from);
        first.into_iter().chain(self.calls.iter().map(|call| call.to))
    }

    /// Whether a hop adds something: no step twice, and one example of each overridden method.
    fn accepts(&self, hop: &Hop<'db>) -> bool {
        let repeats = |call: &Call<'db>| {
            self.steps()
                .any(|step| step == call.to || (call.alternatives > 1 && step.name == call.to.name))
        };
        self.calls.len() + hop.len() < MAX_STEPS && !hop.iter().any(repeats)
    }
}

fn hops_from<'db>(
    db: &'db dyn Db,
    from: ItemRef<'db>,
    ends: &[ItemRef<'db>],
    passable: impl Fn(ItemRef<'db>) -> bool,
) -> Vec<Hop<'db>> {
    let known_callees = |def: Def| {
        let calls = calls::callees(db, def.item(db), ends).into_iter();
        calls.filter(|call| !call.is_guess() && !call.to.kind.is_type())
    };
    let reaches_end = |call: &Call<'db>| ends.contains(&call.to);
    let is_bridge = |call: &Call<'db>| {
        call.alternatives <= MAX_ALTERNATIVES_TO_PASS && !call.to.is_test(db) && passable(call.to)
    };
    let step = |call: Call<'db>| (call.to.def(), call);
    let first_steps = |&def: &Def| {
        let (direct, others): (Vec<_>, Vec<_>) = known_callees(def).partition(reaches_end);
        let bridges = others.into_iter().filter(is_bridge).take(MAX_BRIDGES);
        direct.into_iter().chain(bridges).map(step).collect()
    };
    let last_steps = |&def: &Def| match ends.contains(&def.item(db)) {
        true => Vec::new(),
        false => known_callees(def).filter(reaches_end).map(step).collect(),
    };
    let mut trail = Trail::new(vec![from.def()]);
    trail.advance(|frontier| frontier.iter().map(first_steps).collect());
    trail.advance(|frontier| frontier.iter().map(last_steps).collect());
    let others = ends.iter().filter(|&&end| end != from);
    others.flat_map(|end| trail.paths(end.def(), 1)).map(|(_, hop)| hop).collect()
}

struct ChainSearch<'a, 'db> {
    hops: &'a FxHashMap<ItemRef<'db>, Vec<Hop<'db>>>,
    ends: &'a [ItemRef<'db>],
    best: Flow<'db>,
    tries: usize,
}

impl<'db> ChainSearch<'_, 'db> {
    fn extend(&mut self, last: ItemRef<'db>, chain: &mut Flow<'db>) {
        self.tries += 1;
        if self.length(chain) > self.length(&self.best) {
            self.best = chain.clone();
        }
        for hop in self.hops.get(&last).into_iter().flatten() {
            if let (Some(end), true) = (hop.last(), self.tries < MAX_CHAINS && chain.accepts(hop)) {
                chain.calls.extend(hop);
                self.extend(end.to, chain);
                chain.calls.truncate(chain.calls.len() - hop.len());
            }
        }
    }

    fn length(&self, chain: &Flow<'db>) -> (usize, usize) {
        (chain.steps().filter(|step| self.ends.contains(step)).count(), chain.calls.len())
    }
}
