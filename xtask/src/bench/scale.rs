//! How cost grows with the size of the workspace, and with the age of a server. Linux only.

use std::fs;
use std::path::Path;

use anyhow::Result;

use super::answers::{self, Question};
use super::mcp::Server;
use super::speed::{EditedFile, seconds_to_answer, timed};
use super::tool::Tool;
use super::{Options, corpus, median};

const COPIES: usize = 10;
const TIMED_EDITS: usize = 41;
const WARM_UP_ROUNDS: usize = 1_000;
const ROUNDS: usize = 10_000;

pub(super) fn run(options: &Options) -> Result<()> {
    let tool = Tool::ours(&options.bin)?;
    for (name, file) in options.data("questions")? {
        let (repository, questions) = (corpus::repository(&name)?, answers::load(&file)?);
        for copies in [1, COPIES] {
            let scratch = tempfile::tempdir()?;
            let (root, tool) =
                (scratch.path().join("root"), tool.with_cache(&scratch.path().join("cache")));
            fs::create_dir(&root)?;
            for copy in 0..copies {
                let folder = root.join(format!("copy{copy}"));
                corpus::copy(&repository, &folder)?;
                make_distinct(&folder, copy)?;
            }
            let cold = timed(&tool, &["explore", &questions[0].symbols, "--path"], &root)?;
            let mut session = Session::start(&tool, &root, &questions)?;
            let edit = median(
                (0..TIMED_EDITS).map(|round| session.edit_and_ask(round)).collect::<Result<_>>()?,
            );
            println!(
                "{name} copies={copies} cold={:.2} cold_mb={:.0} edit={edit:.5}",
                cold.seconds, cold.megabytes
            );
            if copies == 1 {
                let [early, late] = session.age(&questions)?;
                println!(
                    "{name} resident_mb after {WARM_UP_ROUNDS}={early:.0} after {ROUNDS}={late:.0}"
                );
            }
        }
    }
    Ok(())
}

/// The cache is keyed by content, so identical copies would be parsed only once.
fn make_distinct(folder: &Path, copy: usize) -> Result<()> {
    for entry in folder.read_dir()? {
        let entry = entry?;
        if entry.file_type()?.is_dir() {
            make_distinct(&entry.path(), copy)?;
        } else if entry.file_type()?.is_file() && copy > 0 {
            fs::write(entry.path(), [fs::read(entry.path())?, vec![b'\n'; copy]].concat())?;
        }
    }
    Ok(())
}

struct Session {
    server: Server,
    edited: EditedFile,
    original: String,
}

impl Session {
    fn start(tool: &Tool, root: &Path, questions: &[Question]) -> Result<Session> {
        let edited = EditedFile::choose(&root.join("copy0"), questions)?;
        let mut server = Server::start(tool, root)?;
        server.explore(&questions[0].symbols)?;
        Ok(Session { server, original: fs::read_to_string(&edited.path)?, edited })
    }

    /// Changes the body of one function, and asks for it by its unique name.
    fn edit_and_ask(&mut self, round: usize) -> Result<f64> {
        let body = (918_273_640 + round).to_string();
        let added =
            self.edited.function("zzProbe", &body) + &self.edited.function("yyCaller", "zzProbe()");
        fs::write(&self.edited.path, format!("{}{added}", self.original))?;
        seconds_to_answer(&mut self.server, "zzProbe yyCaller", &[&body])
    }

    /// Resident memory early and late in a run of edits, each followed by a query never seen before.
    fn age(&mut self, questions: &[Question]) -> Result<[f64; 2]> {
        let names: Vec<_> =
            questions.iter().flat_map(|question| question.symbols.split(' ')).collect();
        let mut early = 0.0;
        for round in 1..=ROUNDS {
            self.edit_and_ask(TIMED_EDITS + round)?;
            let pair =
                [round % names.len(), round / names.len() % names.len()].map(|index| names[index]);
            self.server.explore(&format!("{} {} word{round}", pair[0], pair[1]))?;
            if round == WARM_UP_ROUNDS {
                early = self.server.megabytes("VmRSS")?;
            }
        }
        Ok([early, self.server.megabytes("VmRSS")?])
    }
}
