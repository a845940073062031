//! Black-box benchmarks of a release build, and of the peer beside it.

mod answers;
mod calls;
pub(crate) mod corpus;
pub(crate) mod mcp;
mod scale;
mod speed;
pub(crate) mod tool;

use std::path::PathBuf;

use anyhow::Result;

use self::tool::Tool;

#[derive(clap::Subcommand)]
pub(crate) enum Bench {
    /// Lay out the pinned repositories under $CODEGRAPH_CORPUS (default: target/corpus)
    Corpus {
        /// A folder of git clones, each at OWNER+NAME or OWNER+NAME/repo, to use instead of the network
        #[arg(long)]
        clones: Option<PathBuf>,
        /// Also the repositories of the tuning and held-out questions
        #[arg(long)]
        all: bool,
    },
    /// The share of the needed functions that one call delivers
    Answers {
        /// The folder of test-data/benchmarks that has the questions
        #[arg(long, default_value = "questions", value_parser = ["questions", "tuning", "held-out"])]
        set: String,
        #[command(flatten)]
        options: Options,
    },
    /// Precision and recall of call edges, against compilers
    Calls(Options),
    /// Cold start, restart, query, edit and memory, beside a parse-only baseline
    Speed(Options),
    /// How time and memory grow with ten copies of a repository, and over 10,000 edits
    Scale(Options),
}

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Corpus repositories; by default, all that have data
    repositories: Vec<String>,
    #[arg(long, default_value = "target/release/codegraph")]
    bin: PathBuf,
    /// Measure @colbymchenry/codegraph too, which is installed from npm on first use
    #[arg(long)]
    peer: bool,
    /// List every miss
    #[arg(short, long)]
    verbose: bool,
}

impl Bench {
    pub(crate) fn run(self) -> Result<()> {
        match self {
            Bench::Corpus { clones, all } => corpus::lay_out(clones.as_deref(), all),
            Bench::Answers { set, options } => {
                options.tools()?.iter().try_for_each(|tool| answers::run(tool, &set, &options))
            }
            Bench::Calls(options) => {
                options.tools()?.iter().try_for_each(|tool| calls::run(tool, &options))
            }
            Bench::Speed(options) => speed::run(&options),
            Bench::Scale(options) => scale::run(&options),
        }
    }
}

impl Options {
    fn tools(&self) -> Result<Vec<Tool>> {
        std::iter::once(Tool::ours(&self.bin)).chain(self.peer.then(Tool::peer)).collect()
    }

    /// The chosen repositories, each with its file in a folder of the benchmark data.
    fn data(&self, folder: &str) -> Result<Vec<(String, PathBuf)>> {
        let mut files = Vec::new();
        for entry in corpus::data().join(folder).read_dir()? {
            let path = entry?.path();
            let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            if self.repositories.is_empty() || self.repositories.contains(&name) {
                files.push((name, path));
            }
        }
        anyhow::ensure!(!files.is_empty(), "test-data/benchmarks/{folder} has no such repository");
        files.sort();
        Ok(files)
    }
}

fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) =
        values.into_iter().fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    (values[(values.len() - 1) / 2] + values[values.len() / 2]) / 2.0
}
