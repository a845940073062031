//! The salsa database.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;

use crate::FactCache;

/// What queries may ask of the database beyond their inputs.
#[salsa::db]
pub trait Db: salsa::Database {
    /// The folder that file paths are relative to; `None` when every file is in memory.
    fn root(&self) -> Option<&Path>;

    fn cache(&self) -> &FactCache;
}

/// A clone is a snapshot: a write cancels every clone, and waits until all are dropped.
#[salsa::db]
#[derive(Clone, Default)]
pub struct RootDatabase {
    storage: salsa::Storage<RootDatabase>,
    root: Option<Arc<Path>>,
    cache: Arc<FactCache>,
}

impl RootDatabase {
    pub fn new(root: Option<PathBuf>, cache: Arc<FactCache>) -> RootDatabase {
        RootDatabase { storage: salsa::Storage::default(), root: root.map(Arc::from), cache }
    }

    /// An in-memory database that records every query that runs, for tests of incrementality.
    pub fn with_event_log() -> (RootDatabase, EventLog) {
        let log = EventLog::default();
        let executed = Arc::clone(&log.executed);
        let storage = salsa::Storage::new(Some(Box::new(move |event: salsa::Event| {
            if let salsa::EventKind::WillExecute { database_key } = event.kind {
                executed.lock().push(database_key.ingredient_index());
            }
        })));
        (RootDatabase { storage, root: None, cache: Arc::default() }, log)
    }
}

#[salsa::db]
impl salsa::Database for RootDatabase {}

#[salsa::db]
impl Db for RootDatabase {
    fn root(&self) -> Option<&Path> {
        self.root.as_deref()
    }

    fn cache(&self) -> &FactCache {
        &self.cache
    }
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
