//! Plants faults in a Python project, and compares `affected` with the test files that then fail.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use regex::Regex;
use serde_json::Value;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::tool::Tool;
use super::{RELEASE_BUILD, corpus};
use crate::output;

const FAULTS: usize = 10;
/// As many test files as a user runs before the whole suite.
const HEAD: usize = 3;

#[derive(clap::Args)]
pub(crate) struct Planted {
    /// A git checkout with no changes. The faults go into a copy
    project: PathBuf,
    /// The folder, within it, whose functions get the faults
    source: String,
    #[arg(long, default_value = "1")]
    seed: u64,
    #[arg(long, default_value = RELEASE_BUILD)]
    bin: PathBuf,
    /// The command that runs pytest, in the copy
    #[arg(last = true, required = true)]
    pytest: Vec<String>,
}

struct Outcome {
    failing: BTreeSet<String>,
    selected: Vec<String>,
}

impl Planted {
    pub(super) fn run(&self) -> Result<()> {
        let tool = Tool::ours(&self.bin)?;
        let scratch = tempfile::tempdir()?;
        let root = scratch.path().join("project");
        corpus::copy(&self.project, &root)?;
        let command = |args: &[&str]| {
            let mut command = tool.command();
            command.args(args).current_dir(&root);
            command
        };
        let report = self.report(&root)?;
        ensure!(report.contains(" passed"), "no test passes without a fault:\n{report}");
        let failing_anyway = failing_files(&report)?;
        let mut outcomes = Vec::new();
        for (path, line) in self.drawn_functions(&output(&mut command(&["export"]))?)? {
            let sound = fs::read_to_string(root.join(&path))?;
            let Some(faulty) = with_fault(&sound, line) else { continue };
            fs::write(root.join(&path), faulty)?;
            // Its status is 1 when it selects nothing.
            let selected = command(&["affected", "--since", "HEAD", "--quiet"]).output()?.stdout;
            let selected = String::from_utf8(selected)?.lines().map(str::to_owned).collect();
            let failing = &failing_files(&self.report(&root)?)? - &failing_anyway;
            fs::write(root.join(&path), sound)?;
            if !failing.is_empty() {
                outcomes.push(Outcome { failing, selected });
                println!("{path}:{line} {}", summary(&outcomes[outcomes.len() - 1..]));
            }
            if outcomes.len() == FAULTS {
                break;
            }
        }
        ensure!(!outcomes.is_empty(), "no fault made a test file fail");
        println!("all {}", summary(&outcomes));
        Ok(())
    }

    /// The path and line of each function of the source folder, in the order of the seed.
    fn drawn_functions(&self, export: &str) -> Result<Vec<(String, usize)>> {
        let not_product = Regex::new(r"(^|/)(tests?|migrations)/")?;
        let mut functions = Vec::new();
        for row in export.lines() {
            let row: Value = serde_json::from_str(row)?;
            if row["type"] == "definition" && (row["kind"] == "function" || row["kind"] == "method")
            {
                let path = row["path"].as_str().context("a definition has no path")?;
                let line = row["line"].as_u64().context("a definition has no line")?;
                functions.push((path.to_owned(), line as usize));
            }
        }
        functions.retain(|(path, _)| Path::new(path).starts_with(&self.source));
        functions.retain(|(path, _)| path.ends_with(".py") && !not_product.is_match(path));
        functions.sort_by_cached_key(|(path, line)| {
            xxh3_64_with_seed(format!("{path}:{line}").as_bytes(), self.seed)
        });
        Ok(functions)
    }

    fn report(&self, root: &Path) -> Result<String> {
        let mut pytest = Command::new(&self.pytest[0]);
        pytest.args(&self.pytest[1..]).args(["-rfE", "--tb=no", "--continue-on-collection-errors"]);
        // A stale `.pyc` of the same second and size would hide a fault.
        pytest.current_dir(root).env("PYTHONDONTWRITEBYTECODE", "1");
        let report = pytest.output().context("cannot start pytest")?.stdout;
        Ok(String::from_utf8_lossy(&report).into_owned())
    }
}

fn failing_files(report: &str) -> Result<BTreeSet<String>> {
    let failure = Regex::new(r"(?m)^(?:FAILED|ERROR) ([^\s:]+\.py)")?;
    Ok(failure.captures_iter(report).map(|found| found[1].to_owned()).collect())
}

/// The source with a `raise` as the first statement of the function on a line, if that has a block.
fn with_fault(source: &str, line: usize) -> Option<String> {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let mut lines: Vec<_> = source.lines().collect();
    let head = lines.get(line - 1).filter(|head| head.contains("def "))?;
    let last = (line - 1..lines.len()).find(|&index| {
        let signature = lines[line - 1..=index].concat();
        signature.matches('(').count() == signature.matches(')').count()
    })?;
    let body = lines[last + 1..].iter().find(|line| !line.trim().is_empty())?;
    if !lines[last].ends_with(':') || indent(body) <= indent(head) {
        return None;
    }
    let fault = format!("{}raise RuntimeError('planted')", &body[..indent(body)]);
    lines.insert(last + 1, &fault);
    Some(lines.join("\n") + "\n")
}

fn summary(outcomes: &[Outcome]) -> String {
    let total = |of: fn(&Outcome) -> usize| outcomes.iter().map(of).sum::<usize>();
    format!(
        "faults={} in_head={} failing={} found={} selected={}",
        outcomes.len(),
        total(|it| usize::from(it.selected.iter().take(HEAD).any(|p| it.failing.contains(p)))),
        total(|it| it.failing.len()),
        total(|it| it.selected.iter().filter(|path| it.failing.contains(*path)).count()),
        total(|it| it.selected.len()),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fault_follows_the_whole_signature() {
        let source = "class A:\n  def f(\n    x=g(),\n  ) -> int:\n\n    return x\n";
        let faulty = source.replace("int:\n", "int:\n    raise RuntimeError('planted')\n");
        assert_eq!(with_fault(source, 2), Some(faulty));
    }

    #[test]
    fn a_function_without_a_block_gets_no_fault() {
        assert_eq!(with_fault("def f(): ...\ndef g():\n  pass\n", 1), None);
        assert_eq!(with_fault("f = lambda: g()\nif f():\n  pass\n", 1), None);
    }

    #[test]
    fn only_a_failing_file_among_the_first_three_counts() {
        let outcome = |failing: &[&str]| Outcome {
            failing: failing.iter().map(|&path| path.to_owned()).collect(),
            selected: ["a", "b", "c", "d"].map(str::to_owned).into(),
        };
        let outcomes = [outcome(&["c"]), outcome(&["d", "e"])];
        assert_eq!(summary(&outcomes), "faults=2 in_head=1 failing=3 found=2 selected=8");
    }
}
