//! Shows the indexing of each folder in the editor's progress display.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::thread;

use crossbeam_channel::Sender;
use ide::{CancellationToken, Progress, RequestOptions, Status};
use lsp_types::notification::Progress as ProgressNotification;
use lsp_types::request::WorkDoneProgressCreate;
use lsp_types::{
    MessageType, ProgressParams, ProgressParamsValue, ProgressToken, WorkDoneProgress,
    WorkDoneProgressBegin, WorkDoneProgressCreateParams, WorkDoneProgressEnd,
    WorkDoneProgressReport,
};

use crate::client::Client;
use crate::folders::Folder;
use crate::server::Event;

pub(crate) struct Indexing {
    is_shown: bool,
    events: Sender<Event>,
    runs_started: u64,
    running: BTreeMap<RunId, Run>,
    /// Each is shown once, and not again after every switch of branch.
    warnings: BTreeSet<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct RunId(u64);

struct Run {
    folder: PathBuf,
    cancellation: CancellationToken,
}

pub(crate) enum Report {
    Advanced(Progress),
    Ended(Box<Result<Status, ide::Error>>),
}

impl Indexing {
    pub(crate) fn new(is_shown: bool, events: Sender<Event>) -> Indexing {
        let (running, warnings) = Default::default();
        Indexing { is_shown, events, runs_started: 0, running, warnings }
    }

    /// Reports on a folder until it is up to date, unless that is being done already.
    pub(crate) fn follow(&mut self, client: &mut Client, folder: &Folder) {
        if self.running.values().any(|run| run.folder == folder.path) {
            return;
        }
        self.runs_started += 1;
        let (id, cancellation) = (RunId(self.runs_started), CancellationToken::new());
        let events = self.events.clone();
        let send = move |report| _ = events.send(Event::Indexing(id, report));
        let options = RequestOptions::default().with_cancellation(cancellation.clone());
        let workspace = folder.workspace.clone();
        // Not on a worker, since enough folders would leave none for requests.
        let thread = thread::Builder::new().name("lsp progress".into()).spawn(move || {
            let advance = send.clone();
            let options = options.with_progress(move |it| advance(Report::Advanced(it)));
            let status = workspace.request(&options, |snapshot| snapshot.status());
            send(Report::Ended(Box::new(status)));
        });
        if let Err(error) = thread {
            return tracing::warn!(%error, "cannot report progress");
        }
        self.running.insert(id, Run { folder: folder.path.clone(), cancellation });
        if self.is_shown {
            let token = id.token();
            client.request::<WorkDoneProgressCreate>(WorkDoneProgressCreateParams { token });
        }
        let title = format!("Indexing {}", folder.name());
        let begin = WorkDoneProgressBegin { title, percentage: Some(0), ..Default::default() };
        self.show(client, id, WorkDoneProgress::Begin(begin));
    }

    pub(crate) fn abandon(&self, folder: &Path) {
        let runs = self.running.values().filter(|run| run.folder == folder);
        runs.for_each(|run| run.cancellation.cancel());
    }

    pub(crate) fn report(&mut self, client: &mut Client, id: RunId, report: Report) {
        let progress = match report {
            Report::Advanced(Progress { done, total, .. }) => {
                WorkDoneProgress::Report(WorkDoneProgressReport {
                    message: (total > 0).then(|| format!("{done}/{total} files")),
                    percentage: (done * 100).checked_div(total).map(|it| it.min(100) as u32),
                    cancellable: None,
                })
            }
            Report::Ended(status) => {
                self.running.remove(&id);
                self.warn(client, &status);
                let message = status.ok().map(|status| match status.files {
                    1 => "1 file".to_owned(),
                    files => format!("{files} files"),
                });
                WorkDoneProgress::End(WorkDoneProgressEnd { message })
            }
        };
        self.show(client, id, progress);
    }

    fn warn(&mut self, client: &mut Client, status: &Result<Status, ide::Error>) {
        let warnings = match status {
            Ok(status) => status.config_problems.iter().map(ToString::to_string).collect(),
            Err(ide::Error::Cancelled) => Vec::new(),
            Err(error) => vec![error.to_string()],
        };
        for warning in warnings {
            if self.warnings.insert(warning.clone()) {
                client.show(MessageType::WARNING, warning);
            }
        }
    }

    fn show(&self, client: &mut Client, id: RunId, progress: WorkDoneProgress) {
        if self.is_shown {
            let value = ProgressParamsValue::WorkDone(progress);
            client.notify::<ProgressNotification>(ProgressParams { token: id.token(), value });
        }
    }
}

impl RunId {
    fn token(self) -> ProgressToken {
        ProgressToken::String(format!("codegraph/indexing/{}", self.0))
    }
}
