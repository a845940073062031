//! A database of in-memory files for tests, here and in the crates above.

use std::sync::Arc;

use base_db::{Content, EventLog, FactCache, File, FileState, Role, RootDatabase, TextWriter};
use hir_lite::{FileUpdate, IndexWriter, Summary};

pub struct Fixture {
    pub db: RootDatabase,
    log: EventLog,
    writer: IndexWriter,
    text_writer: TextWriter,
}

impl Fixture {
    /// `text` holds any number of files, each after a line `//- PATH`.
    pub fn new(text: &str) -> Fixture {
        Fixture::with_cache(text, Arc::default())
    }

    pub fn with_cache(text: &str, cache: Arc<FactCache>) -> Fixture {
        let (db, log) = RootDatabase::with_event_log(cache);
        crate::ALL.install(&db);
        let mut fixture =
            Fixture { writer: IndexWriter::new(&db), text_writer: TextWriter::default(), db, log };
        for (path, text) in split(text) {
            fixture.write(&path, &text);
        }
        fixture
    }

    pub fn write(&mut self, path: &str, text: &str) {
        let content = Content::in_memory(text.into());
        let role = crate::ALL.classify(path, text.lines().next()).unwrap_or(Role::Text);
        let state = FileState::in_memory(path, role, content, &crate::LOOKALIKES);
        if state.role == Role::Text {
            return self.text_writer.apply(&mut self.db, [(path, &state)]);
        }
        let (language, content) = (state.role.language(), state.content);
        // The facts are not kept, so that the event log shows the parse that a query needs.
        let summary = match (language.and_then(|tag| crate::ALL.get(tag)), content.hash()) {
            (Some(language), Some(hash)) => {
                Summary::compute(&FactCache::default(), language, hash, text, None)
            }
            _ => Summary::default(),
        };
        let update =
            FileUpdate { path: path.to_owned(), language, content, deprioritized: false, summary };
        self.writer.apply(&mut self.db, vec![update]);
    }

    pub fn delete(&mut self, path: &str) {
        let (content, summary) = (Content::Absent, Summary::default());
        let update = FileUpdate {
            path: path.to_owned(),
            language: None,
            content,
            deprioritized: false,
            summary,
        };
        self.writer.apply(&mut self.db, vec![update]);
    }

    pub fn file(&self, path: &str) -> Option<File> {
        self.writer.file(path)
    }

    /// The names of the queries that ran since the last call, one for each run.
    pub fn executed(&self) -> Vec<String> {
        self.log.take(&self.db)
    }
}

/// The paths and texts of a fixture.
pub fn split(text: &str) -> Vec<(String, String)> {
    let mut files: Vec<(String, String)> = Vec::new();
    for line in text.split_inclusive('\n') {
        match (line.strip_prefix("//- "), files.last_mut()) {
            (Some(path), _) => files.push((path.trim().to_owned(), String::new())),
            (None, Some((_, text))) => text.push_str(line),
            (None, None) => {}
        }
    }
    files
}
