//! Names only the two ends of a call chain, and looks for the calls between them.
//!
//! Chains are drawn from our own `export`, outside tests, between functions with unique names, where
//! there is exactly one shortest chain. A chain counts when the answer has a line of each call.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::ops::RangeInclusive;

use anyhow::Result;
use rand_mt::Mt;
use regex::Regex;
use serde::Deserialize;

use super::mcp::Server;
use super::tool::Tool;
use super::{Options, corpus, mean, shown};
use crate::output;

const REPOSITORIES: [&str; 6] = ["gin", "jsoup", "okhttp", "alamofire", "django", "excalidraw"];
const CHAINS_PER_REPOSITORY: usize = 20;
const CALLS_PER_CHAIN: RangeInclusive<usize> = 3..=6;
/// A shorter name may pass for a plain word.
const MIN_NAME_LENGTH: usize = 8;
const SEED: u32 = 1;

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum Row {
    Definition {
        path: String,
        line: usize,
        name: String,
        kind: String,
    },
    Call {
        line: usize,
        resolution: String,
        caller: Function,
        target: Function,
    },
    #[serde(other)]
    Other,
}

#[derive(Deserialize, PartialEq, Eq, PartialOrd, Ord)]
struct Function {
    path: String,
    line: usize,
}

/// The functions of the product, by place.
struct Graph(Vec<Node>);

struct Node {
    name: String,
    may_be_an_end: bool,
    /// Each callee, with the lines that call it.
    calls: BTreeMap<usize, BTreeSet<usize>>,
}

pub(super) fn run(tool: &Tool, options: &Options) -> Result<()> {
    let mut repositories = options.repositories.clone();
    if repositories.is_empty() {
        repositories.extend(REPOSITORIES.map(str::to_owned));
    }
    let mut outcomes = Vec::new();
    for name in repositories {
        let mut export = Tool::ours(&options.bin)?.command();
        export.args(["export", "--path"]).arg(corpus::repository(&name)?);
        let graph = Graph::new(&output(&mut export)?)?;
        let mut server = Server::start(tool, &tool.prepare(&name)?)?;
        let first = outcomes.len();
        for chain in sample(graph.chains(), CHAINS_PER_REPOSITORY) {
            let query = graph.query(&chain);
            let answer = server.explore(&query)?;
            let is_shown = graph.is_shown(&chain, &answer);
            if options.verbose && !is_shown {
                println!("  {query} lacks some of its {} calls", chain.len() - 1);
            }
            outcomes.push((is_shown, answer.chars().count()));
        }
        println!("{} {name:11}{}", tool.name(), summary(&outcomes[first..]));
    }
    println!("{} {:11}{}", tool.name(), "all", summary(&outcomes));
    Ok(())
}

impl Graph {
    fn new(export: &str) -> Result<Graph> {
        let not_product = Regex::new("(?i)test|spec|example|bench|fixture|mock|sample|docs?/")?;
        let mut definitions_of_name = HashMap::<String, usize>::new();
        let mut names = BTreeMap::new();
        let mut calls = Vec::new();
        for row in export.lines() {
            match serde_json::from_str(row)? {
                Row::Definition { path, line, name, kind } => {
                    *definitions_of_name.entry(name.clone()).or_default() += 1;
                    let is_function = kind == "function" || kind == "method";
                    if is_function && !not_product.is_match(&format!("{path}{name}")) {
                        names.insert(Function { path, line }, name);
                    }
                }
                Row::Call { line, resolution, caller, target } => {
                    if resolution == "exact" || resolution == "inferred" {
                        calls.push((caller, target, line));
                    }
                }
                Row::Other => {}
            }
        }
        let (functions, names): (Vec<_>, Vec<_>) = names.into_iter().unzip();
        let node = |name: String| {
            let is_long = name.chars().count() >= MIN_NAME_LENGTH;
            let may_be_an_end = is_long && definitions_of_name[&name] == 1;
            Node { name, may_be_an_end, calls: BTreeMap::new() }
        };
        let mut nodes: Vec<_> = names.into_iter().map(node).collect();
        for (caller, target, line) in calls {
            if let Ok(caller) = functions.binary_search(&caller)
                && let Ok(target) = functions.binary_search(&target)
            {
                nodes[caller].calls.entry(target).or_default().insert(line);
            }
        }
        Ok(Graph(nodes))
    }

    fn chains(&self) -> Vec<Vec<usize>> {
        let starts = (0..self.0.len()).filter(|&node| self.0[node].may_be_an_end);
        let mut chains: Vec<_> = starts.flat_map(|start| self.chains_from(start)).collect();
        chains.sort();
        chains
    }

    fn chains_from(&self, start: usize) -> Vec<Vec<usize>> {
        let mut chains = Vec::new();
        let mut seen = HashSet::from([start]);
        // The functions first reached by this many calls, each with its chain if it has just one.
        let mut level = HashMap::from([(start, Some(vec![start]))]);
        for calls in 1..=*CALLS_PER_CHAIN.end() {
            let mut next = HashMap::new();
            for (&node, chain) in &level {
                for &callee in self.0[node].calls.keys().filter(|callee| !seen.contains(callee)) {
                    let longer = chain.as_ref().map(|chain| [chain, &[callee][..]].concat());
                    next.entry(callee).and_modify(|chain| *chain = None).or_insert(longer);
                }
            }
            seen.extend(next.keys());
            level = next;
            if CALLS_PER_CHAIN.contains(&calls) {
                let ends = level.iter().filter(|&(&end, _)| self.0[end].may_be_an_end);
                chains.extend(ends.filter_map(|(_, chain)| chain.clone()));
            }
        }
        chains
    }

    fn query(&self, chain: &[usize]) -> String {
        format!("{} {}", self.0[chain[0]].name, self.0[chain[chain.len() - 1]].name)
    }

    fn is_shown(&self, chain: &[usize], answer: &str) -> bool {
        let shown: BTreeSet<_> = shown::numbered(answer).map(|(number, _)| number).collect();
        chain.windows(2).all(|call| !self.0[call[0]].calls[&call[1]].is_disjoint(&shown))
    }
}

/// Of more than 85 items, draws the 20 that Python's `random.Random(SEED).sample` does, so that a
/// script can check the figures.
fn sample<T: Clone>(items: Vec<T>, count: usize) -> Vec<T> {
    let mut random = Mt::new_with_key([SEED]);
    let unused_bits = (items.len() as u32).leading_zeros();
    let mut drawn = Vec::new();
    while drawn.len() < count.min(items.len()) {
        let index = (random.next_u32() >> unused_bits) as usize;
        if index < items.len() && !drawn.contains(&index) {
            drawn.push(index);
        }
    }
    drawn.into_iter().map(|index| items[index].clone()).collect()
}

fn summary(outcomes: &[(bool, usize)]) -> String {
    format!(
        "chains={} shown={:.2} chars={:.0}",
        outcomes.len(),
        mean(outcomes.iter().map(|&(is_shown, _)| f64::from(is_shown))),
        mean(outcomes.iter().map(|&(_, chars)| chars as f64)),
    )
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// Function N is on line N, and its call of function M on line 10 × N + M.
    fn graph(names: &[&str], calls: &[(usize, usize, &str)]) -> Graph {
        let definitions = names.iter().enumerate().map(|(line, name)| {
            json!({"type": "definition", "path": "a.py", "line": line, "name": name, "kind": "function"})
        });
        let calls = calls.iter().map(|&(from, to, resolution)| {
            let [caller, target] = [from, to].map(|line| json!({"path": "a.py", "line": line}));
            let line = 10 * from + to;
            json!({"type": "call", "line": line, "resolution": resolution, "caller": caller, "target": target})
        });
        let rows: Vec<_> = definitions.chain(calls).map(|row| row.to_string()).collect();
        Graph::new(&rows.join("\n")).unwrap()
    }

    const NAMES: [&str; 5] = ["check_out", "pay", "bill", "send_receipt", "defer"];
    const CALLS: [(usize, usize, &str); 3] = [(0, 1, "exact"), (1, 2, "inferred"), (2, 3, "exact")];

    #[test]
    fn a_chain_is_the_one_shortest_way_between_its_ends() {
        let chains_with = |more: &[_]| graph(&NAMES, &[&CALLS, more].concat()).chains();
        assert_eq!(chains_with(&[]), [[0, 1, 2, 3]]);
        assert_eq!(chains_with(&[(0, 2, "guess"), (2, 0, "exact")]), [[0, 1, 2, 3]]);
        assert!(chains_with(&[(0, 2, "exact")]).is_empty(), "too short");
        assert!(chains_with(&[(0, 4, "exact"), (4, 2, "exact")]).is_empty(), "two ways");
    }

    #[test]
    fn an_end_has_a_long_unique_name_outside_tests() {
        for end in ["send", "check_out", "mock_receipt"] {
            assert!(graph(&["check_out", "pay", "bill", end], &CALLS).chains().is_empty(), "{end}");
        }
    }

    #[test]
    fn a_chain_counts_with_a_line_of_every_call() {
        let graph = graph(&NAMES, &CALLS);
        let chain = [0, 1, 2, 3];
        assert_eq!(graph.query(&chain), "check_out send_receipt");
        assert!(graph.is_shown(&chain, "1\tpay()\n12\tbill()\n23\tsend_receipt()\n"));
        assert!(!graph.is_shown(&chain, "1\tpay()\na.py:12 bill\n23\tsend_receipt()\n"));
    }

    #[test]
    fn the_draw_is_that_of_python() {
        assert_eq!(sample((0..1000).collect(), 5), [137, 582, 867, 821, 782]);
        assert_eq!(sample(vec![7], 5), [7]);
        assert!(sample(Vec::<u8>::new(), 5).is_empty());
    }
}
