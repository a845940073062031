//! Times the tools side by side, each on a scratch copy of a repository. Linux only.

use std::ffi::OsStr;
use std::fs::{self, OpenOptions};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use super::answers::{self, Question};
use super::mcp::Server;
use super::tool::Tool;
use super::{Options, corpus, median};
use crate::{output, project_root};

const EDITS: usize = 5;
const RESTARTS: usize = 3;
/// The peer's answers lag a write, so it is asked again until they are fresh.
const POLL: Duration = Duration::from_millis(20);
const PATIENCE: Duration = Duration::from_secs(120);

/// A function that returns `BODY`, by file extension.
const FUNCTIONS: [(&str, &str); 6] = [
    ("py", "def NAME():\n    return BODY\n"),
    ("go", "func NAME() int {\n\treturn BODY\n}\n"),
    ("rs", "fn NAME() -> i64 {\n    BODY\n}\n"),
    ("kt", "fun NAME(): Int {\n  return BODY\n}\n"),
    ("swift", "func NAME() -> Int {\n    return BODY\n}\n"),
    ("ts", "function NAME(): number {\n  return BODY;\n}\n"),
];

const FIGURES: [&str; 6] = ["cold", "restart", "query", "edit", "cold_mb", "serve_mb"];

pub(super) fn run(options: &Options) -> Result<()> {
    let tools = options.tools()?;
    for (name, file) in options.data("questions")? {
        let (repository, questions) = (corpus::repository(&name)?, answers::load(&file)?);
        let mut results = Vec::new();
        for tool in &tools {
            let scratch = tempfile::tempdir()?;
            let root = scratch.path().join(&name);
            corpus::copy(&repository, &root)?;
            let figures =
                measure(&tool.with_cache(&scratch.path().join("cache")), &root, &questions)?;
            report(&name, tool.name(), figures, 4);
            results.push(figures);
        }
        if let [ours, peer] = results[..] {
            report(&name, "peer/ours", std::array::from_fn(|index| peer[index] / ours[index]), 1);
        }
        let parse = parse_only(&repository)?;
        println!("{name} parse only={parse:.3} cold/parse={:.2}", results[0][0] / parse);
    }
    Ok(())
}

fn report(repository: &str, label: &str, figures: [f64; 6], digits: usize) {
    let figures: Vec<_> = FIGURES
        .iter()
        .zip(figures)
        .map(|(name, value)| format!("{name}={value:.digits$}"))
        .collect();
    println!("{repository} {label} {}", figures.join(" "));
}

fn measure(tool: &Tool, root: &Path, questions: &[Question]) -> Result<[f64; 6]> {
    let set_up = if tool.is_peer { timed(tool, &["init", "-y"], root)? } else { Run::default() };
    let explore =
        |question: &Question| timed(tool, &["explore", &question.symbols, "--path"], root);
    let first = explore(&questions[0])?;
    let restarts = questions[1..=RESTARTS]
        .iter()
        .map(|question| Ok(explore(question)?.seconds))
        .collect::<Result<_>>()?;

    let mut server = Server::start(tool, root)?;
    server.explore(&questions[0].question)?;
    let queries =
        questions[1..].iter().flat_map(|question| [&question.symbols, &question.question]);
    let queries =
        queries.map(|query| seconds_to_answer(&mut server, query, &[])).collect::<Result<_>>()?;
    let edited = EditedFile::choose(root, questions)?;
    let mut edits = Vec::new();
    for index in 0..EDITS {
        let (probe, caller, body) = (
            format!("zzProbe{index}"),
            format!("yyCaller{index}"),
            (918_273_640 + index).to_string(),
        );
        let added =
            edited.function(&probe, &body) + &edited.function(&caller, &format!("{probe}()"));
        OpenOptions::new().append(true).open(&edited.path)?.write_all(added.as_bytes())?;
        edits.push(seconds_to_answer(&mut server, &probe, &[&body, &caller])?);
    }
    let (cold, cold_mb) = (set_up.seconds + first.seconds, set_up.megabytes.max(first.megabytes));
    Ok([
        cold,
        median(restarts),
        median(queries),
        median(edits),
        cold_mb,
        server.megabytes("VmHWM")?,
    ])
}

#[derive(Default)]
pub(super) struct Run {
    pub(super) seconds: f64,
    pub(super) megabytes: f64,
}

/// Wall time and peak resident memory of one command, whose last argument is the root.
pub(super) fn timed(tool: &Tool, args: &[&str], root: &Path) -> Result<Run> {
    let peak = tempfile::NamedTempFile::new()?;
    let mut command = Command::new("time");
    command
        .args(["--format=%M", "--output"])
        .arg(peak.path())
        .arg(&tool.program)
        .args(args)
        .arg(root);
    let start = Instant::now();
    output(command.envs(tool.env.iter().cloned())).context("measuring memory needs GNU time")?;
    let seconds = start.elapsed().as_secs_f64();
    Ok(Run { seconds, megabytes: fs::read_to_string(peak)?.trim().parse::<f64>()? / 1024.0 })
}

pub(super) fn seconds_to_answer(server: &mut Server, query: &str, wanted: &[&str]) -> Result<f64> {
    let start = Instant::now();
    loop {
        let answer = server.explore(query)?;
        if wanted.iter().all(|text| answer.contains(text)) {
            return Ok(start.elapsed().as_secs_f64());
        }
        ensure!(start.elapsed() < PATIENCE, "no fresh answer to {query}");
        std::thread::sleep(POLL);
    }
}

/// The first file that a question needs and that functions can be added to.
pub(super) struct EditedFile {
    pub(super) path: PathBuf,
    template: &'static str,
}

impl EditedFile {
    pub(super) fn choose(root: &Path, questions: &[Question]) -> Result<EditedFile> {
        let mut paths = questions
            .iter()
            .flat_map(|question| &question.gold)
            .map(|function| root.join(&function.path));
        let chosen = paths.find_map(|path| {
            let (_, template) = FUNCTIONS
                .iter()
                .find(|(extension, _)| path.extension() == Some(OsStr::new(extension)))?;
            Some(EditedFile { path, template })
        });
        chosen.context("no file to edit")
    }

    pub(super) fn function(&self, name: &str, body: &str) -> String {
        format!("\n{}", self.template.replace("NAME", name).replace("BODY", body))
    }
}

/// Seconds for tree-sitter alone to read and parse the same files on all cores.
fn parse_only(root: &Path) -> Result<f64> {
    let run = ["run", "--quiet", "--release", "--example", "parse_only", "--"];
    Ok(output(Command::new(env!("CARGO")).current_dir(project_root()).args(run).arg(root))?
        .trim()
        .parse()?)
}
