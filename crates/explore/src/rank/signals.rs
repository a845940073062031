//! What speaks for and against a candidate, and the chance that this adds up to.

use std::fmt;

use base_db::{Db, File};
use hir_lite::{Flags, ItemRef};
use rustc_hash::FxHashMap;

use super::Ranking;
use crate::links;
use crate::seed::Seeds;
use crate::spine::Spine;

#[derive(Clone, Copy, Debug)]
enum Signal {
    Base,
    Named,
    SharedName,
    InNamedPlace,
    OnSpine,
    Text,
    Name,
    NoCode,
    Peripheral,
    Size,
    CalledByRelevant,
    CallsRelevant,
    RelevantFile,
}

/// What each signal adds to the log-odds of being needed, for a list of names and for prose.
const WEIGHTS: [(Signal, f32, f32); 13] = [
    (Signal::Base, -6.0, -7.0),
    (Signal::Named, 4.0, 2.0),
    (Signal::SharedName, 1.5, 1.0),
    (Signal::InNamedPlace, 0.5, 0.5),
    (Signal::OnSpine, 1.5, 1.5),
    (Signal::Text, 2.5, 4.0),
    (Signal::Name, 0.5, 0.7),
    (Signal::NoCode, -3.0, -3.0),
    (Signal::Peripheral, -2.0, -2.0),
    (Signal::Size, 0.4, 0.4),
    (Signal::CalledByRelevant, 2.0, 2.5),
    (Signal::CallsRelevant, 1.5, 2.0),
    (Signal::RelevantFile, 0.5, 1.0),
];

#[derive(Clone, Copy, Default)]
pub(crate) struct Signals([f32; WEIGHTS.len()]);

impl Signals {
    /// The signals that do not depend on the other candidates.
    pub(super) fn of<'db>(
        db: &'db dyn Db,
        item: ItemRef<'db>,
        seeds: &Seeds<'db>,
        spine: &Spine<'db>,
        is_peripheral: bool,
    ) -> Signals {
        let in_named_type =
            || seeds.types().any(|ty| item.qualifiers().any(|name| name == ty.text));
        let has_code = item.kind.is_callable() && !item.flags.contains(Flags::DECLARATION);
        let mut signals = Signals::default();
        signals.set(Signal::Base, 1.0);
        signals.set(Signal::Named, seeds.naming(item).is_some());
        signals.set(Signal::SharedName, seeds.shared.iter().any(|name| *name == item.text));
        signals.set(Signal::InNamedPlace, seeds.names_place(db, item.file) || in_named_type());
        signals.set(Signal::OnSpine, spine.steps().any(|step| step == item));
        signals.set(Signal::NoCode, !has_code);
        signals.set(Signal::Peripheral, is_peripheral);
        signals.set(Signal::Size, (links::size(db, item).clamp(50, 4000) as f32 / 500.0).ln());
        signals
    }

    fn set(&mut self, signal: Signal, value: impl Into<f32>) {
        self.0[signal as usize] = value.into();
    }

    fn chance(&self, is_prose: bool) -> f32 {
        let weighted = WEIGHTS.iter().map(|&(signal, for_names, for_prose)| {
            self.0[signal as usize] * if is_prose { for_prose } else { for_names }
        });
        1.0 / (1.0 + (-weighted.sum::<f32>()).exp())
    }
}

impl fmt::Display for Signals {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let values = WEIGHTS.iter().skip(1).map(|&(signal, ..)| (signal, self.0[signal as usize]));
        let mut present = values.filter(|(_, value)| value.abs() >= 0.005);
        present.try_for_each(|(signal, value)| write!(f, " {signal:?}={value:.2}"))
    }
}

/// Estimates every candidate's relevance again, from that of its neighbours.
pub(super) fn judge(_db: &dyn Db, ranking: &mut Ranking<'_>, is_prose: bool) {
    let Ranking { candidates, links, .. } = ranking;
    let best_text = candidates.iter().map(|c| c.text.score).fold(f32::EPSILON, f32::max);
    let mut called_by = vec![0.0f32; candidates.len()];
    let mut calls = called_by.clone();
    for &(from, to, link) in links.iter() {
        let strength = if link.is_guess() { 0.5 } else { 1.0 } / (link.alternatives as f32).sqrt();
        called_by[to] += strength * candidates[from].relevance;
        calls[from] += strength * candidates[to].relevance;
    }
    let mut by_file = FxHashMap::<File, f32>::default();
    for candidate in candidates.iter() {
        *by_file.entry(candidate.item.file).or_default() += candidate.relevance;
    }
    for (position, candidate) in candidates.iter_mut().enumerate() {
        let signals = &mut candidate.signals;
        signals.set(Signal::Text, candidate.text.score / best_text);
        signals.set(Signal::Name, candidate.text.of_name);
        signals.set(Signal::CalledByRelevant, called_by[position].tanh());
        signals.set(Signal::CallsRelevant, calls[position].tanh());
        signals.set(
            Signal::RelevantFile,
            (by_file[&candidate.item.file] - candidate.relevance).tanh(),
        );
        candidate.relevance = signals.chance(is_prose);
    }
}
