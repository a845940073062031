//! What speaks for and against a candidate, and the chance of being needed that this adds up to.

use std::fmt;

use base_db::Db;
use hir_lite::search::words;
use hir_lite::{Flags, ItemRef, Kind, Name, paths};
use rustc_hash::FxHashMap;

use super::spread::spread;
use super::{Candidate, Ranking};
use crate::lookup;
use crate::seed::Seeds;

/// Each is a yes or no, or a share of the best candidate's, unless it says otherwise.
#[derive(Clone, Copy, Debug)]
enum Signal {
    Named,
    /// The share of its words that its name has in common with a name in the query.
    LikeNamed,
    /// It has a name from the query, among too many others that do.
    Namesake,
    /// In a type, a file or a folder that the query names.
    InNamed,
    /// In a file with something that the query names.
    BesideNamed,
    /// The query's words in its name, type, path, doc comment and body.
    Text,
    /// The query's words in its body, however often.
    Body,
    /// The query's words that the other relevant candidates lack.
    Novel,
    /// The query's words in its file.
    File,
    /// The share of its name that the query has.
    Name,
    /// The query's words in its name. A name that repeats much of a question is seldom the answer.
    Echo,
    /// The logarithm of the words in its name, each of which makes it more of a special case.
    Specialised,
    /// The logarithm of what spreads to it from callers.
    Callers,
    /// The same from callees.
    Callees,
    /// The logarithm of the relevance of the other candidates in its folder.
    Folder,
    /// The relevance of other candidates of the same name, of which one is usually enough.
    Rivals,
    /// The logarithm of how far it is below the length of a function with something to say.
    Trivial,
    /// The logarithm of the size of its doc comment, which matches many words and does nothing.
    Documented,
    /// Not a function with a body.
    NoCode,
    Constructor,
    /// No code in the workspace uses its name.
    Unused,
    /// Generated, vendored or sample code.
    Peripheral,
}

/// What each signal adds to the log-odds of being needed, for a list of names and for prose.
///
/// From a logistic regression on the tuning questions of docs/performance.md, rounded and then
/// adjusted on whole answers. They hardly touch peripheral code, so that weight is a judgement.
const WEIGHTS: [(Signal, f32, f32); 22] = [
    (Signal::Named, 1.4, 1.0),
    (Signal::LikeNamed, 0.9, 0.8),
    (Signal::Namesake, 0.6, 0.0),
    (Signal::InNamed, 0.7, 0.2),
    (Signal::BesideNamed, 0.8, 0.1),
    (Signal::Text, 0.7, 1.8),
    (Signal::Body, 1.8, 0.3),
    (Signal::Novel, 1.8, 1.0),
    (Signal::File, 0.1, 0.7),
    (Signal::Name, 0.7, 0.7),
    (Signal::Echo, -0.5, 0.0),
    (Signal::Specialised, -0.2, -0.3),
    (Signal::Callers, 0.9, 1.1),
    (Signal::Callees, 0.65, 0.9),
    (Signal::Folder, 0.0, 0.25),
    (Signal::Rivals, -0.9, -0.7),
    (Signal::Trivial, -0.7, -0.75),
    (Signal::Documented, 0.0, -0.15),
    (Signal::NoCode, -1.0, -1.0),
    (Signal::Constructor, -0.6, -0.7),
    (Signal::Unused, -0.2, -0.5),
    (Signal::Peripheral, -1.5, -1.5),
];

/// The lines from which a body is not trivial.
const SUBSTANTIAL_LINES: u32 = 8;
/// The size from which a doc comment starts to count.
const DOC_UNIT: f32 = 100.0;
/// The relevance in a folder from which it starts to count.
const FOLDER_UNIT: f32 = 0.3;
/// A named function spreads at least this relevance, whatever else speaks against it.
const NAMED_SOURCE: f32 = 0.8;
/// What must spread to a candidate to start to count.
const SPREAD_UNIT: f32 = 0.02;
/// The relevance that a topic is taken to be covered with before any candidate has it.
const BASE_COVERAGE: f32 = 0.3;
/// The share of its old relevance that a candidate keeps in a round, so that the rounds settle.
const INERTIA: f32 = 0.2;
/// The most odds of a candidate with no signal, so that a few poor ones do not share all chances.
const MAX_PROSE_ODDS: f32 = 0.01;
/// The same for each pair of names, since a name or two ask for little beyond themselves.
const MAX_ODDS_PER_PAIR: f32 = 0.0004;
/// Each step brings the sum of the chances closer to the number of functions expected.
const CALIBRATION_STEPS: usize = 5;

#[derive(Clone, Copy, Default)]
pub(crate) struct Signals([f32; WEIGHTS.len()]);

impl Signals {
    /// The signals that do not depend on the other candidates.
    pub(super) fn of<'db>(
        db: &'db dyn Db,
        item: ItemRef<'db>,
        seeds: &Seeds<'db>,
        mentions: usize,
        is_peripheral: bool,
    ) -> Signals {
        let in_named_type =
            || seeds.types().any(|ty| item.qualifiers().any(|name| name == ty.text));
        let has_code = item.kind.is_callable() && !item.flags.contains(Flags::DECLARATION);
        let overlaps = seeds.spelled.iter().map(|name| lookup::word_overlap(name, &item.text));
        let span = item.span(db);
        let lines =
            span.last_line.saturating_sub(span.signature_end_line).clamp(1, SUBSTANTIAL_LINES);
        let mut signals = Signals::default();
        signals.set(
            Signal::Named,
            seeds.named.iter().any(|named| named.is_code && named.item == item),
        );
        signals.set(Signal::LikeNamed, overlaps.fold(0.0, f32::max).powi(2));
        signals.set(Signal::Namesake, seeds.shared.iter().any(|name| *name == item.text));
        signals.set(Signal::InNamed, seeds.names_place(db, item.file) || in_named_type());
        signals
            .set(Signal::BesideNamed, seeds.named.iter().any(|named| named.item.file == item.file));
        signals.set(Signal::Trivial, (SUBSTANTIAL_LINES as f32 / lines as f32).ln());
        signals
            .set(Signal::Documented, ((span.doc.end - span.doc.start) as f32 / DOC_UNIT).ln_1p());
        signals.set(Signal::Specialised, (words(&item.text).count().max(1) as f32).ln());
        signals.set(Signal::NoCode, !has_code);
        signals.set(Signal::Constructor, item.kind == Kind::Constructor);
        signals.set(Signal::Unused, mentions == 0);
        signals.set(Signal::Peripheral, is_peripheral);
        signals
    }

    fn set(&mut self, signal: Signal, value: impl Into<f32>) {
        self.0[signal as usize] = value.into();
    }

    fn odds(&self, is_prose: bool) -> f32 {
        let weighted = WEIGHTS.iter().map(|&(signal, for_names, for_prose)| {
            self.0[signal as usize] * if is_prose { for_prose } else { for_names }
        });
        weighted.sum::<f32>().exp()
    }
}

impl fmt::Display for Signals {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let values = WEIGHTS.iter().map(|&(signal, ..)| (signal, self.0[signal as usize]));
        let mut present = values.filter(|&(_, value)| value > 0.0);
        present.try_for_each(|(signal, value)| write!(f, " {signal:?}={value:.2}"))
    }
}

/// Estimates every candidate's relevance again, from its own signals and the others' relevance.
///
/// The chances add up to `expected`, the number of functions that the query is taken to need.
pub(super) fn judge<'db>(
    db: &'db dyn Db,
    ranking: &mut Ranking<'db>,
    seeds: &Seeds<'db>,
    expected: f32,
) {
    let is_first = ranking.candidates.iter().all(|candidate| candidate.relevance == 0.0);
    set_text_signals(ranking);
    if !is_first {
        set_neighbour_signals(db, ranking, seeds);
    }
    let odds = ranking.candidates.iter().map(|candidate| candidate.signals.odds(seeds.is_prose));
    let odds: Vec<f32> = odds.collect();
    let chance = |odds: f32, scale: f32| odds * scale / (1.0 + odds * scale);
    let mut scale = expected / odds.iter().sum::<f32>();
    for _ in 0..CALIBRATION_STEPS {
        scale *= expected / odds.iter().map(|&odds| chance(odds, scale)).sum::<f32>();
    }
    let most = if seeds.is_prose { MAX_PROSE_ODDS } else { MAX_ODDS_PER_PAIR * expected.powi(2) };
    let scale = scale.min(most);
    let inertia = if is_first { 0.0 } else { INERTIA };
    for (candidate, odds) in ranking.candidates.iter_mut().zip(odds) {
        candidate.relevance = inertia * candidate.relevance + (1.0 - inertia) * chance(odds, scale);
    }
}

fn set_text_signals(Ranking { candidates, search, .. }: &mut Ranking<'_>) {
    let mut coverage = vec![BASE_COVERAGE; search.shares().len()];
    for candidate in candidates.iter() {
        for (covered, strength) in coverage.iter_mut().zip(&candidate.text.by_topic) {
            *covered += candidate.relevance * strength;
        }
    }
    set_share(candidates, Signal::Novel, |candidate| {
        let topics = candidate.text.by_topic.iter().zip(search.shares()).zip(&coverage);
        let novel = topics.map(|((strength, share), covered)| {
            share * strength / (covered - candidate.relevance * strength)
        });
        novel.sum()
    });
    set_share(candidates, Signal::Text, |candidate| candidate.text.score);
    set_share(candidates, Signal::Body, |candidate| candidate.text.in_body);
    set_share(candidates, Signal::File, |candidate| search.file_score(candidate.item.file));
    set_share(candidates, Signal::Echo, |candidate| candidate.text.in_name);
    set_share(candidates, Signal::Name, |candidate| candidate.text.of_name);
}

fn set_share(
    candidates: &mut [Candidate<'_>],
    signal: Signal,
    value: impl Fn(&Candidate<'_>) -> f32,
) {
    let values: Vec<f32> = candidates.iter().map(value).collect();
    let best = values.iter().copied().fold(f32::EPSILON, f32::max);
    for (candidate, value) in candidates.iter_mut().zip(values) {
        candidate.signals.set(signal, value / best);
    }
}

fn set_neighbour_signals<'db>(db: &'db dyn Db, ranking: &mut Ranking<'db>, seeds: &Seeds<'db>) {
    let source = |candidate: &Candidate<'db>| match seeds.naming(candidate.item) {
        Some(_) if !candidate.item.kind.is_type() => candidate.relevance.max(NAMED_SOURCE),
        _ => candidate.relevance,
    };
    let sources: Vec<f32> = ranking.candidates.iter().map(source).collect();
    let mut by_name = FxHashMap::<Name, f32>::default();
    let mut by_folder = FxHashMap::<&str, f32>::default();
    let folder = |candidate: &Candidate<'db>| paths::folder(candidate.item.file.path(db));
    for (candidate, source) in ranking.candidates.iter().zip(&sources) {
        *by_folder.entry(folder(candidate)).or_default() += source;
        *by_name.entry(candidate.item.name).or_default() += source;
    }
    let received = spread(ranking, &sources);
    for ((candidate, source), received) in ranking.candidates.iter_mut().zip(sources).zip(received)
    {
        let rivals = by_name[&candidate.item.name] - source;
        let nearby = (by_folder[folder(candidate)] - source).max(0.0);
        candidate.signals.set(Signal::Folder, (nearby / FOLDER_UNIT).ln_1p());
        candidate.signals.set(Signal::Rivals, rivals.clamp(0.0, 1.0).sqrt());
        candidate.signals.set(Signal::Callers, (received.from_callers / SPREAD_UNIT).ln_1p());
        candidate.signals.set(Signal::Callees, (received.from_callees / SPREAD_UNIT).ln_1p());
    }
}
