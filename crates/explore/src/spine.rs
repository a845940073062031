//! The spine: the longest chain of calls that starts and ends at given functions.

use base_db::Db;
use hir_lite::{Def, ItemRef};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::links::{self, Link};

const MAX_STEPS: usize = 7;
/// The chains that are tried: functions that all call each other have too many.
const MAX_CHAINS: usize = 10_000;
/// A call that may run more overrides than this says little about which of them is on the way.
const MAX_ALTERNATIVES_TO_PASS: usize = 8;
/// The callees of one function that are tried as a step to another.
const MAX_BRIDGES: usize = 40;

/// Each link starts where the one before it ends.
#[derive(Clone, Default)]
pub(crate) struct Spine<'db> {
    pub(crate) links: Vec<Link<'db>>,
}

/// One or two links from one end to another.
type Hop<'db> = Vec<Link<'db>>;

impl<'db> Spine<'db> {
    /// Among equally long chains, that with the earlier `ends` wins. A chain never takes two steps
    /// in a row that are not among them, and those steps must be `passable`.
    pub(crate) fn find(
        db: &'db dyn Db,
        ends: &[ItemRef<'db>],
        passable: impl Fn(ItemRef<'db>) -> bool,
    ) -> Spine<'db> {
        let ends: Vec<_> = ends.iter().copied().filter(|end| !end.is_test(db)).collect();
        if ends.len() < 2 {
            return Spine::default();
        }
        // Only a file that mentions an end can call one, and the index knows which do.
        let mentioning = ends.iter().flat_map(|end| hir_lite::mentioning_files(db, end.def()));
        let mentioning: FxHashSet<_> = mentioning.collect();
        let passable = |step: ItemRef<'db>| mentioning.contains(&step.file) && passable(step);
        let defs: Vec<Def> = ends.iter().map(|end| end.def()).collect();
        let warm = |db: &dyn Db, def: &Def| _ = links::callees(db, def.item(db), &[]);
        let hops =
            || ends.iter().map(|&from| (from, hops_from(db, from, &ends, passable))).collect();
        let hops = base_db::with_prefetch(db, &defs, warm, hops);
        let mut search = ChainSearch { hops: &hops, ends: &ends, best: Spine::default(), tries: 0 };
        for &start in &ends {
            search.extend(start, &mut Spine::default());
        }
        search.best
    }

    pub(crate) fn steps(&self) -> impl Iterator<Item = ItemRef<'db>> {
        let first = self.links.first().map(|link| link.from);
        first.into_iter().chain(self.links.iter().map(|link| link.to))
    }

    /// Whether a hop adds something: no step twice, and one example of each overridden method.
    fn accepts(&self, hop: &Hop<'db>) -> bool {
        let repeats = |link: &Link<'db>| {
            self.steps()
                .any(|step| step == link.to || (link.alternatives > 1 && step.name == link.to.name))
        };
        self.links.len() + hop.len() < MAX_STEPS && !hop.iter().any(repeats)
    }
}

fn hops_from<'db>(
    db: &'db dyn Db,
    from: ItemRef<'db>,
    ends: &[ItemRef<'db>],
    passable: impl Fn(ItemRef<'db>) -> bool,
) -> Vec<Hop<'db>> {
    let known_callees = |item| {
        let mut links = links::callees(db, item, ends);
        links.retain(|link| !link.is_guess() && link.to != from && !link.to.kind.is_type());
        links
    };
    let (direct, mut bridges): (Vec<_>, Vec<_>) =
        known_callees(from).into_iter().partition(|link| ends.contains(&link.to));
    bridges.retain(|link| {
        link.alternatives <= MAX_ALTERNATIVES_TO_PASS && !link.to.is_test(db) && passable(link.to)
    });
    let mut hops: Vec<Hop<'db>> = direct.into_iter().map(|link| vec![link]).collect();

    for bridge in bridges.into_iter().take(MAX_BRIDGES) {
        let onward = known_callees(bridge.to).into_iter().filter(|link| ends.contains(&link.to));
        hops.extend(onward.map(|link| vec![bridge, link]));
    }
    // The shortest way to each end, in the order of the ends.
    let end_of =
        |hop: &Hop<'db>| ends.iter().position(|&end| hop.iter().any(|link| link.to == end));
    hops.sort_by_key(end_of);
    hops.dedup_by_key(|hop| end_of(hop));
    hops
}

struct ChainSearch<'a, 'db> {
    hops: &'a FxHashMap<ItemRef<'db>, Vec<Hop<'db>>>,
    ends: &'a [ItemRef<'db>],
    best: Spine<'db>,
    tries: usize,
}

impl<'db> ChainSearch<'_, 'db> {
    fn extend(&mut self, last: ItemRef<'db>, chain: &mut Spine<'db>) {
        self.tries += 1;
        if self.length(chain) > self.length(&self.best) {
            self.best = chain.clone();
        }
        for hop in self.hops.get(&last).into_iter().flatten() {
            if let (Some(end), true) = (hop.last(), self.tries < MAX_CHAINS && chain.accepts(hop)) {
                chain.links.extend(hop);
                self.extend(end.to, chain);
                chain.links.truncate(chain.links.len() - hop.len());
            }
        }
    }

    fn length(&self, chain: &Spine<'db>) -> (usize, usize) {
        (chain.steps().filter(|step| self.ends.contains(step)).count(), chain.links.len())
    }
}
