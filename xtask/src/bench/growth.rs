//! Runs every command on shapes of code that have made them quadratic, at two sizes.

use std::fs;
use std::path::Path;
use std::process::Stdio;
use std::time::Instant;

use anyhow::{Result, ensure};

use super::Options;
use super::tool::Tool;

const SMALL: usize = 300;
const FACTOR: usize = 10;

/// Sorting and caches make linear work look this much worse.
const TOLERANCE: f64 = 2.5;
/// Below this many seconds a time is mostly noise.
const MIN_SECONDS: f64 = 1.0;

const COMMANDS: &[&[&str]] = &[
    &["index"],
    &["explore", "start work"],
    &["callers", "work"],
    &["callees", "start"],
    &["impact", "work"],
    &["trace", "start", "work"],
    &["affected", "."],
    &["query", "wrk"],
    &["text", "work"],
    &["overview"],
    &["routes"],
    &["unused"],
    &["export"],
];

/// For each number, a piece is added to the file of each path. In both, `$` is the number and `@`
/// the next. A path that ends in `!` is written once.
#[rustfmt::skip]
const SHAPES: &[(&str, &[(&str, &str)])] = &[
    ("barrel", &[
        ("m$.ts", "export function f$() {}\n"),
        ("index.ts", "export * from './m$';\n"),
        ("use$.ts", "import { f$, work } from './index';\nexport function use$() { f$(); work(); }\n"),
        ("index.ts!", "export function work() {}\nexport function start() { work(); }\n"),
    ]),
    ("defaults", &[
        ("m$.ts", "import C@ from './m@';\nimport { work } from './a';\nclass C$ { run() { work(); new C@().run(); } }\nexport default C$;\n"),
        ("a.ts!", "import First from './m0';\nexport function work() {}\nexport function start() { new First().run(); }\n"),
    ]),
    ("namesakes", &[
        ("m$.c", "int helper(void) { return work(); }\nint start(void) { return helper(); }\n"),
        ("work.c!", "int work(void) { return 0; }\n"),
    ]),
    ("generated", &[
        ("a.pb.go!", "package p\ntype Message interface { start(); work() }\n"),
        ("a.pb.go", "type M$ struct{}\nfunc (m *M$) start() { m.work() }\nfunc (m *M$) work() {}\n"),
    ]),
    ("comments", &[
        ("a.py!", "def work(): ...\ndef start():\n    work()\n"),
        ("a.py", "    # line $ of a long comment\n"),
    ]),
    ("reopened", &[
        ("m$.rb", "module Shop\n  class C$\n    def run = Shop.work\n  end\nend\n"),
        ("shop.rb!", "module Shop\n  def self.work; end\n  def self.start = work\nend\n"),
    ]),
    ("inheritance", &[
        ("a.py!", "class C0:\n    def work(self): ...\ndef start(c: C0): c.work()\n"),
        ("a.py", "class C@(C$):\n    def step$(self): self.work()\n"),
    ]),
    ("overloads", &[
        ("a.cs!", "partial class A { void start() { work(new T0()); } }\n"),
        ("a.cs", "class T$ {}\npartial class A { void work(T$ it) {} void use$() { work(new T$()); } }\n"),
    ]),
];

pub(super) fn run(options: &Options) -> Result<()> {
    let tool = Tool::ours(&options.bin)?;
    let mut faults = 0;
    for (name, files) in SHAPES.iter().filter(|(name, _)| options.includes(name)) {
        let (small, large) =
            (seconds(&tool, files, SMALL)?, seconds(&tool, files, SMALL * FACTOR)?);
        for ((command, small), large) in COMMANDS.iter().zip(small).zip(large) {
            let is_fault = large > MIN_SECONDS && large > small * FACTOR as f64 * TOLERANCE;
            faults += usize::from(is_fault);
            if is_fault || options.verbose {
                println!("{name:12} {:9} {small:6.2} s, then {large:6.2} s", command[0]);
            }
        }
    }
    ensure!(faults == 0, "{faults} commands grow faster than their input");
    println!("every command grows about linearly");
    Ok(())
}

fn seconds(tool: &Tool, files: &[(&str, &str)], size: usize) -> Result<Vec<f64>> {
    let (project, cache) = (tempfile::tempdir()?, tempfile::tempdir()?);
    lay_out(project.path(), files, size)?;
    let tool = tool.with_cache(cache.path());
    let time = |args: &&[&str]| {
        let mut command = tool.command();
        command.args(*args).current_dir(&project).stdout(Stdio::null()).stderr(Stdio::null());
        let start = Instant::now();
        ensure!(matches!(command.status()?.code(), Some(0 | 1)), "{args:?} failed");
        Ok(start.elapsed().as_secs_f64())
    };
    COMMANDS.iter().map(time).collect()
}

fn lay_out(folder: &Path, files: &[(&str, &str)], size: usize) -> Result<()> {
    let mut texts = std::collections::BTreeMap::<String, String>::new();
    for (path, piece) in files {
        let (path, count) = path.strip_suffix('!').map_or((*path, size), |once| (once, 1));
        for number in 0..count {
            let filled = |text: &str| {
                text.replace('$', &number.to_string()).replace('@', &(number + 1).to_string())
            };
            *texts.entry(filled(path)).or_default() += &filled(piece);
        }
    }
    texts.into_iter().try_for_each(|(path, text)| Ok(fs::write(folder.join(path), text)?))
}
