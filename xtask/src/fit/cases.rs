//! The queries that weights are fitted on, and what each needs. No held-out set is read here.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::PathBuf;

use anyhow::Result;
use explore::fitting::Example;

use crate::bench::answers::{self, Function};
use crate::bench::{changes, corpus};

const QUESTION_SETS: [&str; 2] = ["questions", "tuning"];
/// Each question is also asked with this many of its guessed names.
const GUESSES: usize = 3;

pub(super) struct Case {
    pub(super) repository: String,
    pub(super) root: PathBuf,
    pub(super) query: String,
    id: String,
    asked_as: &'static str,
    needs: Needs,
}

enum Needs {
    Functions(Vec<Function>),
    Places(changes::Case),
}

#[derive(Clone, Copy, Default)]
pub(super) struct Score {
    delivered: usize,
    needed: usize,
    chars: usize,
}

/// By repository.
pub(super) fn for_tuning() -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for set in QUESTION_SETS {
        for entry in corpus::data().join(set).read_dir()? {
            let file = entry?.path();
            let repository = file.file_stem().unwrap_or_default().to_string_lossy();
            let root = corpus::repository(&repository)?;
            for question in answers::load(&file)? {
                let guesses: Vec<_> = question.query("symbols").split(' ').take(GUESSES).collect();
                let hinted = format!("{} {}", question.query("question"), guesses.join(" "));
                let queries = answers::FORMS.map(|form| (form, question.query(form).to_owned()));
                cases.extend(queries.into_iter().chain([("hinted", hinted)]).map(
                    |(form, query)| Case {
                        repository: repository.to_string(),
                        root: root.clone(),
                        query,
                        id: question.id.clone(),
                        asked_as: form,
                        needs: Needs::Functions(question.gold.clone()),
                    },
                ));
            }
        }
    }
    cases.extend(changes::cases("tuning")?.into_iter().map(|change| Case {
        repository: change.repository.clone(),
        root: change.root.clone(),
        query: change.query.clone(),
        id: change.id.clone(),
        asked_as: "change",
        needs: Needs::Places(change),
    }));
    cases.sort_by(|a, b| a.repository.cmp(&b.repository));
    Ok(cases)
}

impl Case {
    /// Whether a candidate is one that is needed, and not merely a type around one.
    pub(super) fn needs(&self, example: &Example) -> bool {
        let (first, last) = (example.lines.first as usize, example.lines.last as usize);
        match &self.needs {
            Needs::Functions(functions) => functions.iter().any(|function| {
                let shared = (last.min(function.end) + 1).saturating_sub(first.max(function.start));
                let covers_most = shared * 2 > function.end + 1 - function.start;
                let is_mostly_it = shared * 2 > last + 1 - first;
                function.path == example.path && covers_most && (is_mostly_it || example.is_code)
            }),
            Needs::Places(change) => change.places.iter().any(|place| {
                let is_inside = place.lines.iter().any(|it| (first..=last).contains(&it.number));
                place.path == example.path && is_inside && example.is_code
            }),
        }
    }

    pub(super) fn score(&self, answer: &str) -> Result<Score> {
        let (delivered, needed) = match &self.needs {
            Needs::Functions(functions) => {
                let missed = answers::missed(answer, functions, &self.root)?;
                (functions.len() - missed.len(), functions.len())
            }
            Needs::Places(change) => (usize::from(change.grade(answer).has_place), 1),
        };
        Ok(Score { delivered, needed, chars: answer.chars().count() })
    }
}

pub(super) fn table(cases: &[Case], scores: &[Score]) -> String {
    let mut table = String::from("case\tasked as\tdelivered\tneeded\tcharacters\n");
    for (Case { id, asked_as, .. }, Score { delivered, needed, chars }) in cases.iter().zip(scores)
    {
        _ = writeln!(table, "{id}\t{asked_as}\t{delivered}\t{needed}\t{chars}");
    }
    table
}

pub(super) fn summary(cases: &[Case], scores: &[Score]) -> String {
    let mut by_form = BTreeMap::<&str, Vec<Score>>::new();
    for (case, &score) in cases.iter().zip(scores) {
        by_form.entry(case.asked_as).or_default().push(score);
    }
    let mut summary = String::new();
    for (form, scores) in by_form {
        let sum = |of: fn(&Score) -> usize| scores.iter().map(of).sum::<usize>() as f64;
        let delivered = sum(|score| score.delivered) / sum(|score| score.needed);
        let chars = sum(|score| score.chars) / scores.len() as f64;
        _ = writeln!(summary, "{form:9}delivered={delivered:.3} chars={chars:.0}");
    }
    summary
}
