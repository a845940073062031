//! The write side of the database.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use base_db::{
    Content, Db, FactCache, FileChange, FileState, Role, RootDatabase, TextWriter, Workers,
};
use hir_lite::{FileUpdate, IndexWriter, Summary};
use salsa::Database;

use crate::Snapshot;
use crate::analyzer::{Analyzer, LANGUAGES};

/// A database of files that are supplied from memory. It reads and writes nothing on disk.
///
/// ```
/// use codegraph_ide::{Change, Host};
///
/// let mut host = Host::new();
/// host.apply(Change::from_iter([("app.py", "def main(): pass"), ("notes.txt", "not source")]));
/// assert_eq!(host.snapshot().status()?.files, 1);
/// # Ok::<(), codegraph_ide::Error>(())
/// ```
pub struct Host {
    pub(crate) db: RootDatabase,
    pub(crate) analyzer: Analyzer,
    pub(crate) writer: IndexWriter,
    text_writer: TextWriter,
}

impl Host {
    /// A host with no files.
    pub fn new() -> Host {
        Host::with_root(None, Arc::default(), Workers::new(None))
    }

    pub(crate) fn with_root(
        root: Option<PathBuf>,
        cache: Arc<FactCache>,
        workers: Workers,
    ) -> Host {
        let db = RootDatabase::new(root, Arc::clone(&cache), workers);
        hir_lite::kept::install(&db);
        languages::ALL.install(&db);
        LANGUAGES.install(&db);
        frameworks::install(&db);
        libraries::install(&db);
        explore::create_slots(&db);
        let (writer, text_writer) = (IndexWriter::new(&db), TextWriter::default());
        Host { writer, text_writer, analyzer: Analyzer::new(cache), db }
    }

    /// Applies a change, once every snapshot has been dropped.
    ///
    /// A file that is neither source nor a manifest is searched as text. Ignore files and
    /// `codegraph.json` mean nothing here: the caller chooses the files.
    pub fn apply(&mut self, change: Change) {
        let analyzer = &self.analyzer;
        let changes = self.db.workers().map(&change.files, |(path, text)| {
            let path = base_db::clean_path(path).unwrap_or_else(|| base_db::printable(path).into());
            let state = state_of(&path, text.as_deref());
            FileChange::new(path, state, None, analyzer)
        });
        self.write(changes);
        self.trim_memory();
    }

    /// The files as they are now.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot::new(self.db.clone())
    }

    pub(crate) fn write(&mut self, changes: Vec<FileChange<Summary>>) {
        let update = |FileChange { path, state, summary }: FileChange<Summary>| FileUpdate {
            path,
            language: state.role.language(),
            content: if state.role == Role::Text { Content::Absent } else { state.content },
            deprioritized: state.deprioritized,
            summary: summary.unwrap_or_default(),
        };
        if !changes.is_empty() {
            let states = changes.iter().map(|it| (&*it.path, &it.state));
            self.text_writer.apply(&mut self.db, states.clone());
            base_db::record_doubts(&mut self.db, states);
            let updates: Vec<_> = changes.into_iter().map(update).collect();
            if let Some(stored) = self.analyzer.stored.take() {
                self.writer.start_from(&mut self.db, stored, &updates);
            }
            self.writer.apply(&mut self.db, updates);
            if !self.analyzer.is_full() {
                self.analyzer.expect_edits();
            }
        }
        *self.analyzer.pending_bytes.get_mut() = 0;
    }

    /// Frees old answers and what was loaded to compute them, once every snapshot has been dropped.
    ///
    /// [`apply`](Self::apply) does this too. Call it now and then on a host that answers many
    /// questions and gets no changes.
    pub fn trim_memory(&mut self) {
        explore::recycle_slots(&mut self.db);
        self.db.trigger_lru_eviction();
    }
}

fn state_of(path: &str, text: Option<&str>) -> FileState {
    let first_line = text.and_then(|text| text.trim_start_matches('\u{feff}').lines().next());
    let first_line = if base_db::is_copy(path) { None } else { first_line };
    let role = (LANGUAGES.classify)(path, first_line).unwrap_or(Role::Text);
    let content = match (text, base_db::skip_by_file_name(path)) {
        (None, _) => Content::Absent,
        (Some(_), Some(reason @ base_db::SkipReason::Secret)) => Content::Skipped(reason),
        (Some(_), Some(reason)) if role == Role::Text => Content::Skipped(reason),
        (Some(text), _) => Content::from_buffer(text.to_owned(), role),
    };
    FileState::in_memory(path, role, content, LANGUAGES.lookalikes)
}

impl Default for Host {
    fn default() -> Host {
        Host::new()
    }
}

impl fmt::Debug for Host {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Host").finish_non_exhaustive()
    }
}

/// Files to create, replace or remove together. Of several changes to one path, the last counts.
#[derive(Clone, Debug, Default)]
pub struct Change {
    files: Vec<(String, Option<String>)>,
}

impl Change {
    /// A change that does nothing.
    pub fn new() -> Change {
        Change::default()
    }

    /// Creates or replaces a file.
    pub fn set_file(&mut self, path: impl Into<String>, text: impl Into<String>) {
        self.files.push((path.into(), Some(text.into())));
    }

    /// Removes a file, if it exists.
    pub fn remove_file(&mut self, path: impl Into<String>) {
        self.files.push((path.into(), None));
    }
}

impl<P: Into<String>, T: Into<String>> FromIterator<(P, T)> for Change {
    fn from_iter<I: IntoIterator<Item = (P, T)>>(files: I) -> Change {
        let mut change = Change::new();
        files.into_iter().for_each(|(path, text)| change.set_file(path, text));
        change
    }
}
