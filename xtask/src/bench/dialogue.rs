//! The whole cost of a question: asks, and then follows up as an agent would.
//!
//! A follow-up names the needed functions that are still missing, but only those whose names an
//! earlier answer showed.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use anyhow::Result;
use regex::Regex;

use super::answers::{self, FORMS, Function};
use super::mcp::Server;
use super::tool::Tool;
use super::{Options, corpus, mean, shown};

const MAX_CALLS: usize = 3;

struct Dialogue {
    answers: Vec<String>,
    /// The names of the needed functions that no answer delivered.
    missed: Vec<String>,
    /// The characters of the needed functions alone: the least that could do.
    floor: usize,
}

pub(super) fn run(tool: &Tool, set: &str, options: &Options) -> Result<()> {
    let mut totals = FORMS.map(|_| Vec::new());
    for (name, file) in options.data(set)? {
        let root = corpus::repository(&name)?;
        let questions = answers::load(&file)?;
        let prepared = tool.prepare(&name)?;
        let mut server = Server::start(tool, &prepared)?;
        for (form, dialogues) in FORMS.into_iter().zip(&mut totals) {
            let first = dialogues.len();
            for question in &questions {
                // Ours keeps no memory of what a connection was sent. The peer may.
                if tool.is_peer {
                    server = Server::start(tool, &prepared)?;
                }
                let ask = |query: &str| server.explore(query);
                let dialogue = converse(ask, question.query(form), &question.gold, &root)?;
                if options.verbose && !dialogue.missed.is_empty() {
                    println!("  {} lacks {}", question.id, dialogue.missed.join(", "));
                }
                dialogues.push(dialogue);
            }
            println!("{} {name:11}{form:9}{}", tool.name(), summary(&dialogues[first..]));
        }
    }
    for (form, dialogues) in FORMS.into_iter().zip(totals) {
        println!("{} {:11}{form:9}{}", tool.name(), "all", summary(&dialogues));
    }
    Ok(())
}

fn converse(
    mut ask: impl FnMut(&str) -> Result<String>,
    query: &str,
    needed: &[Function],
    root: &Path,
) -> Result<Dialogue> {
    let mut answers = vec![ask(query)?];
    loop {
        let seen = answers.join("\n");
        let missed = answers::missed(&seen, needed, root)?;
        let missed = missed.iter().map(|function| function.symbol.as_str());
        let leads: Vec<_> = missed.clone().filter(|symbol| mentions(&seen, symbol)).collect();
        if leads.is_empty() || answers.len() == MAX_CALLS {
            let missed = missed.map(str::to_owned).collect();
            return Ok(Dialogue { answers, missed, floor: floor(needed, root)? });
        }
        answers.push(ask(&leads.join(" "))?);
    }
}

/// Whether a text has the last part of a qualified name, as a whole word.
fn mentions(text: &str, symbol: &str) -> bool {
    let name = symbol.rsplit(['.', ':', '#']).next().unwrap_or(symbol);
    let word = Regex::new(&format!(r"\b{}(\W|$)", regex::escape(name)));
    word.expect("the name is escaped").is_match(text)
}

fn floor(needed: &[Function], root: &Path) -> Result<usize> {
    // Needed functions may nest, and a line counts once.
    let mut sizes = HashMap::new();
    for function in needed {
        for (number, text) in function.lines(root)? {
            sizes.insert((&function.path, number), format!("{number}\t{text}\n").chars().count());
        }
    }
    Ok(sizes.values().sum())
}

fn summary(dialogues: &[Dialogue]) -> String {
    let average = |of: fn(&Dialogue) -> usize| mean(dialogues.iter().map(|it| of(it) as f64));
    format!(
        "complete={:.2} calls={:.2} chars={:.0} needed={:.0} repeated={:.3}",
        average(|dialogue| usize::from(dialogue.missed.is_empty())),
        average(|dialogue| dialogue.answers.len()),
        average(|dialogue| dialogue.answers.iter().map(|answer| answer.chars().count()).sum()),
        average(|dialogue| dialogue.floor),
        repeated_share(dialogues),
    )
}

/// Of the delivered lines that are more than punctuation, the share that an earlier answer had.
fn repeated_share(dialogues: &[Dialogue]) -> f64 {
    let has_word = |text: &str| text.contains(|it: char| it.is_alphanumeric() || it == '_');
    let mut delivered = 0;
    let mut repeated = 0;
    for dialogue in dialogues {
        let mut earlier = HashSet::new();
        for answer in &dialogue.answers {
            let lines = shown::numbered(answer).filter(|(_, text)| has_word(text));
            let lines: HashSet<_> = lines.collect();
            delivered += lines.len();
            repeated += lines.intersection(&earlier).count();
            earlier.extend(lines);
        }
    }
    repeated as f64 / delivered.max(1) as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    const SOURCE: &str = "def add():\n  check()\ndef check():\n  pass\n";
    const ADD: &str = "1\tdef add():\n2\t  check()\n";
    const CHECK: &str = "3\tdef check():\n4\t  pass\n";

    /// The queries and the summary of a dialogue with a server that gives these answers in turn.
    fn converse_with(answers: &[&str]) -> (Vec<String>, String) {
        let root = tempfile::tempdir().unwrap();
        std::fs::write(root.path().join("cart.py"), SOURCE).unwrap();
        let needed = [("Cart.add", 1), ("Cart.check", 3)].map(|(symbol, start)| Function {
            path: "cart.py".to_owned(),
            symbol: symbol.to_owned(),
            start,
            end: start + 1,
        });
        let mut queries = Vec::new();
        let ask = |query: &str| {
            queries.push(query.to_owned());
            Ok(answers[queries.len() - 1].to_owned())
        };
        let dialogue = converse(ask, "adding", &needed, root.path()).unwrap();
        (queries, summary(&[dialogue]))
    }

    #[test]
    fn a_follow_up_names_what_was_mentioned_and_not_delivered() {
        let (queries, summary) = converse_with(&[ADD, &format!("1\tdef add():\n{CHECK}")]);
        assert_eq!(queries, ["adding", "Cart.check"]);
        assert_eq!(summary, "complete=1.00 calls=2.00 chars=62 needed=49 repeated=0.200");
    }

    #[test]
    fn a_name_that_no_answer_showed_is_not_asked_for() {
        let (queries, summary) = converse_with(&["address precheck"]);
        assert_eq!(queries, ["adding"]);
        assert_eq!(summary, "complete=0.00 calls=1.00 chars=16 needed=49 repeated=0.000");
    }

    #[test]
    fn a_dialogue_ends_after_three_calls() {
        let (queries, summary) = converse_with(&["add", "check", ADD]);
        assert_eq!(queries, ["adding", "Cart.add", "Cart.add Cart.check"]);
        assert!(summary.starts_with("complete=0.00 calls=3.00"), "{summary}");
    }
}
