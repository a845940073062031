//! The one path search: breadth first, along whatever steps its caller supplies.

use base_db::{Db, File};
use hir_lite::{Def, paths};
use rustc_hash::FxHashMap;

/// Every shortest way from some starts to each definition that is reached so far.
pub struct Trail<Via> {
    arrivals: FxHashMap<Def, Arrival<Via>>,
    frontier: Vec<Def>,
    depth: usize,
}

struct Arrival<Via> {
    distance: usize,
    /// One step from each definition that is nearer the start.
    steps: Vec<(Def, Via)>,
    leads_on: bool,
}

impl<Via> Arrival<Via> {
    fn at(distance: usize) -> Arrival<Via> {
        Arrival { distance, steps: Vec::new(), leads_on: false }
    }
}

impl<Via: Copy> Trail<Via> {
    pub fn new(starts: Vec<Def>) -> Trail<Via> {
        let arrivals = starts.iter().map(|&def| (def, Arrival::at(0))).collect();
        Trail { arrivals, frontier: starts, depth: 0 }
    }

    /// How often it has advanced.
    pub fn depth(&self) -> usize {
        self.depth
    }

    /// What the last advance reached first.
    pub fn frontier(&self) -> &[Def] {
        &self.frontier
    }

    pub fn is_over(&self) -> bool {
        self.frontier.is_empty()
    }

    pub fn distance(&self, def: Def) -> Option<usize> {
        self.arrivals.get(&def).map(|arrival| arrival.distance)
    }

    /// Goes one step further. `steps_from` gives the steps from each definition of the frontier.
    pub fn advance(&mut self, steps_from: impl FnOnce(&[Def]) -> Vec<Vec<(Def, Via)>>) {
        let origins = std::mem::take(&mut self.frontier);
        self.depth += 1;
        for (&origin, steps) in origins.iter().zip(steps_from(&origins)) {
            let known = self.frontier.len();
            for (next, via) in steps {
                self.arrive(origin, next, via);
            }
            let leads_on = self.frontier.len() > known;
            self.arrivals.entry(origin).and_modify(|arrival| arrival.leads_on = leads_on);
        }
    }

    fn arrive(&mut self, origin: Def, next: Def, via: Via) {
        let arrival = self.arrivals.entry(next).or_insert_with(|| {
            self.frontier.push(next);
            Arrival::at(self.depth)
        });
        let is_repeat = arrival.steps.last().is_some_and(|&(last, _)| last == origin);
        if arrival.distance == self.depth && !is_repeat {
            arrival.steps.push((origin, via));
        }
    }

    /// Up to `limit` shortest paths to a definition, each as its start and its steps.
    pub fn paths(&self, end: Def, limit: usize) -> Vec<(Def, Vec<Via>)> {
        let Some(arrival) = self.arrivals.get(&end) else { return Vec::new() };
        if arrival.steps.is_empty() {
            return vec![(end, Vec::new())];
        }
        let mut paths = Vec::new();
        for &(origin, via) in &arrival.steps {
            if paths.len() >= limit {
                break;
            }
            for (start, mut steps) in self.paths(origin, limit - paths.len()) {
                steps.push(via);
                paths.push((start, steps));
            }
        }
        paths
    }

    /// The definitions that lead to nothing new, in no order.
    pub fn ends(&self) -> Vec<Def> {
        let ends = self.arrivals.iter().filter(|(_, arrival)| !arrival.leads_on);
        ends.map(|(&def, _)| def).collect()
    }

    /// Puts first the definitions that are nearest to a file, and of those the nearest to a start.
    pub fn sort_towards(&self, db: &dyn Db, target: File, defs: &mut [Def]) {
        defs.sort_by_cached_key(|&def| {
            let path = def.file.path(db);
            let nearness = paths::distance(target.path(db), path);
            (nearness, self.distance(def), path, def.item(db).ordinal())
        });
    }
}
