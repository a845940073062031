//! Regenerates explore's weights from the tuning cases, and each case's score.

mod cases;
mod regression;

use std::fs;

use anyhow::Result;
use explore::fitting::{self, Form, Weights};
use ide::{RequestOptions, Snapshot, Workspace, WorkspaceOptions};

use self::cases::Case;
use self::regression::Sample;
use crate::project_root;

const WEIGHTS: &str = "crates/explore/src/rank/fitted.tsv";
const SCORES: &str = "test-data/benchmarks/scores.tsv";
/// The weights decide which candidates are found, so fitting is repeated on what the last found.
const ROUNDS: usize = 2;

pub(crate) fn run() -> Result<()> {
    let cases = cases::for_tuning()?;
    let mut weights = Weights::prior();
    let mut samples = Vec::new();
    for round in 1..=ROUNDS {
        println!("round {round} of {ROUNDS}, on {} cases", cases.len());
        samples = ask_each(&cases, |snapshot, case| sample(snapshot, case, &weights))?;
        weights = fitted(weights, samples.iter());
    }
    fs::write(project_root().join(WEIGHTS), weights.to_string())?;

    let mut scores = Vec::new();
    for own in cases.chunk_by(|a, b| a.repository == b.repository) {
        let all = cases.iter().zip(&samples);
        let others = all.filter(|(case, _)| case.repository != own[0].repository);
        let weights = fitted(weights.clone(), others.map(|(_, sample)| sample));
        scores.extend(ask_each(own, |snapshot, case| {
            let answer = snapshot.with_db(|db| fitting::answer(db, &case.query, &weights))?;
            case.score(&answer.markdown)
        })?);
    }
    fs::write(project_root().join(SCORES), cases::table(&cases, &scores))?;
    print!("each repository under weights fitted without it:\n{}", cases::summary(&cases, &scores));
    Ok(())
}

fn sample(snapshot: &Snapshot, case: &Case, weights: &Weights) -> Result<(Form, Sample)> {
    let pool = snapshot.with_db(|db| fitting::pool(db, &case.query, weights))?;
    let needed = pool.examples.iter().map(|example| case.needs(example)).collect();
    let signals = pool.examples.into_iter().map(|example| example.signals).collect();
    Ok((pool.form, Sample { signals, needed }))
}

fn fitted<'a>(
    mut weights: Weights,
    samples: impl Iterator<Item = &'a (Form, Sample)> + Clone,
) -> Weights {
    for form in Form::ALL {
        let own = samples.clone().filter(|(it, _)| *it == form).map(|(_, sample)| sample);
        regression::fit(&own.collect::<Vec<_>>(), weights.of_mut(form), &Weights::free());
    }
    weights
}

/// Opens each tree once, for the cases in a row that ask about it.
fn ask_each<T>(cases: &[Case], ask: impl Fn(&Snapshot, &Case) -> Result<T>) -> Result<Vec<T>> {
    let mut results = Vec::new();
    for cases in cases.chunk_by(|a, b| a.root == b.root) {
        let options = WorkspaceOptions::default().with_watch(false);
        let workspace = Workspace::open(&cases[0].root, &options)?;
        let ask_all = |snapshot: &Snapshot| {
            Ok(cases.iter().map(|case| ask(snapshot, case)).collect::<Result<Vec<T>>>())
        };
        results.extend(workspace.request(&RequestOptions::default(), ask_all)??);
    }
    Ok(results)
}
