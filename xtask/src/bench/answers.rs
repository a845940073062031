//! Scores one explore call per question against the source that is needed to answer it.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use anyhow::Result;
use serde::Deserialize;

use super::mcp::Server;
use super::tool::Tool;
use super::{Options, corpus, mean};

/// A function counts as delivered with this share of its non-blank lines.
const DELIVERED: f64 = 0.9;
const FORMS: [&str; 2] = ["symbols", "question"];

#[derive(Deserialize)]
pub(super) struct Question {
    id: String,
    pub(super) symbols: String,
    pub(super) question: String,
    pub(super) gold: Vec<Function>,
}

#[derive(Deserialize)]
pub(super) struct Function {
    pub(super) path: String,
    symbol: String,
    start: usize,
    end: usize,
}

struct Outcome {
    needed: usize,
    missed: usize,
    files_to_read: usize,
    chars: usize,
}

pub(super) fn load(file: &Path) -> Result<Vec<Question>> {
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
                let answer = server.explore(if form == "symbols" {
                    &question.symbols
                } else {
                    &question.question
                })?;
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

fn missed<'a>(answer: &str, needed: &'a [Function], root: &Path) -> Result<Vec<&'a Function>> {
    let numbered = answer.lines().filter_map(|line| line.split_once('\t'));
    let shown: HashSet<(usize, &str)> = numbered
        .filter_map(|(number, text)| Some((number.trim().parse().ok()?, text.trim())))
        .collect();
    let mut missed = Vec::new();
    for function in needed {
        let source = String::from_utf8_lossy(&fs::read(root.join(&function.path))?).into_owned();
        let lines =
            (1..).zip(source.lines().map(str::trim)).take(function.end).skip(function.start - 1);
        if mean(
            lines.filter(|(_, text)| !text.is_empty()).map(|line| f64::from(shown.contains(&line))),
        ) < DELIVERED
        {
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
