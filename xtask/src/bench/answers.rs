//! Scores one explore call per question against the source that is needed to answer it.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde::Deserialize;

use super::mcp::Server;
use super::tool::Tool;
use super::{Options, corpus, mean, shown};

/// A function counts as delivered with this share of its non-blank lines.
const DELIVERED: f64 = 0.9;
pub(crate) const FORMS: [&str; 2] = ["symbols", "question"];

#[derive(Deserialize)]
pub(crate) struct Question {
    pub(crate) id: String,
    pub(crate) symbols: String,
    pub(crate) question: String,
    pub(crate) gold: Vec<Function>,
}

#[derive(Clone, Deserialize)]
pub(crate) struct Function {
    pub(crate) path: String,
    pub(crate) symbol: String,
    pub(crate) start: usize,
    pub(crate) end: usize,
}

impl Question {
    /// The query in one of the [`FORMS`].
    pub(crate) fn query(&self, form: &str) -> &str {
        if form == "symbols" { &self.symbols } else { &self.question }
    }
}

impl Function {
    /// Its source, with the number of each line.
    pub(super) fn lines(&self, root: &Path) -> Result<Vec<(usize, String)>> {
        let path = root.join(&self.path);
        let bytes = fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
        let source = String::from_utf8_lossy(&bytes);
        let lines = (1..).zip(source.lines()).take(self.end).skip(self.start - 1);
        Ok(lines.map(|(number, text)| (number, text.to_owned())).collect())
    }
}

struct Outcome {
    needed: usize,
    missed: usize,
    files_to_read: usize,
    chars: usize,
}

pub(crate) fn load(file: &Path) -> Result<Vec<Question>> {
    Ok(fs::read_to_string(file)?.lines().map(serde_json::from_str).collect::<Result<_, _>>()?)
}

pub(super) fn run(tool: &Tool, set: &str, options: &Options) -> Result<()> {
    let mut totals = FORMS.map(|_| Vec::new());
    for (name, file) in options.data(set)? {
        let (root, questions) = (corpus::repository(&name)?, load(&file)?);
        let mut server = Server::start(tool, &tool.prepare(&name)?)?;
        for (form, outcomes) in FORMS.into_iter().zip(&mut totals) {
            let first = outcomes.len();
            for question in &questions {
                let answer = server.explore(question.query(form))?;
                let missed = missed(&answer, &question.gold, &root)?;
                if options.verbose && !missed.is_empty() {
                    let symbols: Vec<_> =
                        missed.iter().map(|function| function.symbol.as_str()).collect();
                    println!("  {} lacks {}", question.id, symbols.join(", "));
                }
                outcomes.push(Outcome {
                    needed: question.gold.len(),
                    missed: missed.len(),
                    files_to_read: missed
                        .iter()
                        .map(|function| &function.path)
                        .collect::<HashSet<_>>()
                        .len(),
                    chars: answer.chars().count(),
                });
            }
            println!("{} {name:11}{form:9}{}", tool.name(), summary(&outcomes[first..]));
        }
    }
    for (form, outcomes) in FORMS.into_iter().zip(totals) {
        println!("{} {:11}{form:9}{}", tool.name(), "all", summary(&outcomes));
    }
    Ok(())
}

/// The needed functions that an answer does not deliver.
pub(crate) fn missed<'a>(
    answer: &str,
    needed: &'a [Function],
    root: &Path,
) -> Result<Vec<&'a Function>> {
    let shown = shown::lines(answer);
    let mut missed = Vec::new();
    for function in needed {
        let lines = function.lines(root)?;
        let lines = lines.iter().map(|(number, text)| (*number, text.trim()));
        let lines = lines.filter(|(_, text)| !text.is_empty());
        if mean(lines.map(|line| f64::from(shown.contains(&line)))) < DELIVERED {
            missed.push(function);
        }
    }
    Ok(missed)
}

fn summary(outcomes: &[Outcome]) -> String {
    let average =
        |of: fn(&Outcome) -> usize| mean(outcomes.iter().map(|outcome| of(outcome) as f64));
    format!(
        "bodies={:.3} whole={:.2} reads={:.2} chars={:.0}",
        1.0 - average(|outcome| outcome.missed) / average(|outcome| outcome.needed),
        average(|outcome| usize::from(outcome.missed == 0)),
        average(|outcome| outcome.files_to_read),
        average(|outcome| outcome.chars),
    )
}
