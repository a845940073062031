//! The salsa database.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use salsa::Setter;

use crate::trace::{Read, Tracer, note};
use crate::{
    ConfigProblem, Dependencies, EntryPoints, FactCache, LeftOut, SkipReason, Workers, text_files,
};

/// What queries may ask of the database beyond their inputs.
#[salsa::db]
pub trait Db: salsa::Database {
    /// The folder that file paths are relative to; `None` when every file is in memory.
    fn root(&self) -> Option<&Path>;

    fn cache(&self) -> &Arc<FactCache>;

    fn workers(&self) -> &Workers;

    /// `None` unless it is tracing.
    fn tracer(&self) -> Option<&Arc<Tracer>>;

    /// A snapshot for another thread.
    fn fork(&self) -> RootDatabase;
}

/// A clone is a snapshot: a write cancels every clone, and waits until all are dropped.
#[salsa::db]
#[derive(Clone)]
pub struct RootDatabase {
    storage: salsa::Storage<RootDatabase>,
    root: Option<Arc<Path>>,
    cache: Arc<FactCache>,
    workers: Workers,
    tracer: Option<Arc<Tracer>>,
}

impl RootDatabase {
    pub fn new(root: Option<PathBuf>, cache: Arc<FactCache>, workers: Workers) -> RootDatabase {
        RootDatabase::with_storage(salsa::Storage::default(), root, cache, workers)
    }

    fn with_storage(
        storage: salsa::Storage<RootDatabase>,
        root: Option<PathBuf>,
        cache: Arc<FactCache>,
        workers: Workers,
    ) -> RootDatabase {
        let db = RootDatabase { storage, root: root.map(Arc::from), cache, workers, tracer: None };
        Survey::new(
            &db,
            Vec::new(),
            Vec::new(),
            Vec::new(),
            EntryPoints::default(),
            Dependencies::Found,
        );
        crate::installed::create_record(&db);
        text_files::create_list(&db);
        crate::encoding::create_record(&db);
        db
    }

    /// Has a new database trace what its queries read, until the first write after one has run.
    #[must_use]
    pub fn tracing(self) -> RootDatabase {
        RootDatabase { tracer: Some(Arc::default()), ..self }
    }

    /// Records what discovery has to report. What is unchanged starts no new revision.
    pub fn set_survey(&mut self, problems: &[ConfigProblem], folders: LeftOut) {
        let LeftOut { skipped, ignored } = folders;
        let survey = Survey::get(self);
        if survey.config_problems(self) != problems {
            survey.set_config_problems(self).to(problems.to_vec());
        }
        if *survey.skipped_folders(self) != skipped {
            survey.set_skipped_folders(self).to(skipped);
        }
        if *survey.ignored_folders(self) != ignored {
            survey.set_ignored_folders(self).to(ignored);
        }
    }

    /// Records those of `codegraph.json`. If they are unchanged, it starts no new revision.
    pub fn set_entry_points(&mut self, entry_points: &EntryPoints) {
        let survey = Survey::get(self);
        if survey.entry_points(self) != entry_points {
            survey.set_entry_points(self).to(entry_points.clone());
        }
    }

    pub fn set_dependencies(&mut self, dependencies: &Dependencies) {
        let survey = Survey::get(self);
        if survey.dependencies(self) != dependencies {
            survey.set_dependencies(self).to(dependencies.clone());
        }
    }

    /// A database without a folder that records every query that runs, for tests of incrementality.
    pub fn with_event_log(cache: Arc<FactCache>) -> (RootDatabase, EventLog) {
        let log = EventLog::default();
        let executed = Arc::clone(&log.executed);
        let storage = salsa::Storage::new(Some(Box::new(move |event: salsa::Event| {
            if let salsa::EventKind::WillExecute { database_key } = event.kind {
                executed.lock().push(database_key.ingredient_index());
            }
        })));
        (RootDatabase::with_storage(storage, None, cache, Workers::default()), log)
    }
}

impl Default for RootDatabase {
    fn default() -> RootDatabase {
        RootDatabase::new(None, Arc::default(), Workers::default())
    }
}

#[salsa::db]
impl salsa::Database for RootDatabase {}

#[salsa::db]
impl Db for RootDatabase {
    fn root(&self) -> Option<&Path> {
        self.root.as_deref()
    }

    fn cache(&self) -> &Arc<FactCache> {
        &self.cache
    }

    fn workers(&self) -> &Workers {
        &self.workers
    }

    fn tracer(&self) -> Option<&Arc<Tracer>> {
        self.tracer.as_ref().filter(|it| it.enter(salsa::plumbing::current_revision(self)))
    }

    fn fork(&self) -> RootDatabase {
        self.clone()
    }
}

/// What discovery has to report besides files.
#[salsa::input(singleton)]
struct Survey {
    config_problems: Vec<ConfigProblem>,
    skipped_folders: Vec<(String, SkipReason)>,
    ignored_folders: Vec<String>,
    entry_points: EntryPoints,
    dependencies: Dependencies,
}

fn survey(db: &dyn Db) -> Survey {
    note(Read::Unknown);
    Survey::get(db)
}

pub(crate) fn dependencies(db: &dyn Db) -> &Dependencies {
    survey(db).dependencies(db)
}

/// Those that `codegraph.json` declares.
pub fn entry_points(db: &dyn Db) -> &EntryPoints {
    survey(db).entry_points(db)
}

/// The mistakes in `codegraph.json`, by line.
pub fn config_problems(db: &dyn Db) -> &[ConfigProblem] {
    survey(db).config_problems(db)
}

/// The folders that are not indexed although the project does not ignore them, by path.
pub fn skipped_folders(db: &dyn Db) -> &[(String, SkipReason)] {
    survey(db).skipped_folders(db)
}

pub(crate) fn ignored_folders(db: &dyn Db) -> &[String] {
    survey(db).ignored_folders(db)
}

/// The queries that salsa has executed.
#[derive(Default)]
pub struct EventLog {
    executed: Arc<Mutex<Vec<salsa::IngredientIndex>>>,
}

impl EventLog {
    /// The names of the queries that ran since the last call, in order, one for each run.
    pub fn take(&self, db: &dyn Db) -> Vec<String> {
        let executed = std::mem::take(&mut *self.executed.lock());
        executed.into_iter().map(|query| db.ingredient_debug_name(query).into_owned()).collect()
    }
}
