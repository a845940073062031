//! The cache's file: SQLite, which is safe across processes and kills, and which gives errors
//! rather than signals when it is damaged. Each value has a checksum, since SQLite has none.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Once;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::time::Duration;

use parking_lot::Mutex;
use rusqlite::{Connection, ErrorCode, OptionalExtension, TransactionBehavior};
use xxhash_rust::const_xxh3;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::connect::{self, BUSY_TIMEOUT};
use super::{CacheKey, CachedValue, clear_cache, folder, unpacked};

/// A store that fails this often in a row is read-only, full or locked, and is left alone.
const MAX_FAILURES: u32 = 3;
/// Another build may share the file, and pack its values in another way.
const VALUE_LAYOUT: u64 = const_xxh3::xxh3_64(include_bytes!("compression.rs"));

pub(super) struct Store {
    folder: PathBuf,
    max_bytes: u64,
    idle: Mutex<Vec<Connection>>,
    /// Counts how often the file was replaced, to retire connections to the one before.
    generation: AtomicU32,
    read_failures: AtomicU32,
    write_failures: AtomicU32,
    /// Why the store was last given up on.
    problem: Mutex<String>,
    warned: Once,
    unsettled: AtomicBool,
}

impl Store {
    pub(super) fn new(folder: &Path, max_bytes: u64) -> Store {
        Store {
            folder: folder.to_owned(),
            max_bytes,
            idle: Mutex::default(),
            generation: AtomicU32::new(0),
            read_failures: AtomicU32::new(0),
            write_failures: AtomicU32::new(0),
            problem: Mutex::default(),
            warned: Once::new(),
            unsettled: AtomicBool::new(false),
        }
    }

    pub(super) fn get(&self, key: CacheKey) -> Option<Vec<u8>> {
        let found = self.run(&self.read_failures, |connection| {
            let mut select =
                connection.prepare_cached("SELECT checksum, value FROM entries WHERE key = ?")?;
            let read = |row: &rusqlite::Row<'_>| {
                let (sum, value) = (row.get_ref(0)?.as_i64().ok(), row.get_ref(1)?.as_blob().ok());
                Ok(value.filter(|value| sum == Some(checksum(key, value))).and_then(unpacked))
            };
            select.query_row([key.0 as i64], read).optional()
        });
        found.flatten().flatten()
    }

    /// Whether the entries were written.
    pub(super) fn put(&self, entries: &[CachedValue]) -> bool {
        if self.write_failures.load(Ordering::Relaxed) >= MAX_FAILURES {
            return false;
        }
        self.unsettled.store(true, Ordering::Relaxed);
        let written = self.run(&self.write_failures, |connection| {
            let batch = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            make_room(&batch, self.max_bytes)?;
            let mut insert = batch.prepare_cached(
                "INSERT OR REPLACE INTO entries (key, checksum, value) VALUES (?, ?, ?)",
            )?;
            for (key, value) in entries {
                insert.execute((key.0 as i64, checksum(*key, value), &**value))?;
            }
            drop(insert);
            batch.commit()
        });
        written.is_some()
    }

    /// Empties the write-ahead log, which the next process would otherwise have to read through.
    pub(super) fn settle(&self) {
        if self.unsettled.swap(false, Ordering::Relaxed) {
            self.run(&self.write_failures, |connection| {
                // If another process is at work, it is for that one to settle.
                connection.busy_timeout(Duration::ZERO)?;
                connection.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)")?;
                connection.busy_timeout(BUSY_TIMEOUT)
            });
        }
    }

    /// Fails, with the reason, if writing was given up on or would be refused.
    pub(super) fn check_writable(&self) -> Result<(), String> {
        let locked = self.run(&self.write_failures, |connection| {
            // A read-only connection would begin this transaction as one that reads.
            let trial = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            trial.execute_batch("DELETE FROM entries WHERE 0")?;
            trial.rollback()
        });
        locked.ok_or_else(|| self.problem.lock().clone())
    }

    /// Runs `task` on a connection of its own. A damaged file is replaced by an empty one.
    fn run<T>(
        &self,
        failures: &AtomicU32,
        task: impl Fn(&mut Connection) -> rusqlite::Result<T>,
    ) -> Option<T> {
        while failures.load(Ordering::Relaxed) < MAX_FAILURES {
            let (generation, connection) = self.connection();
            let result = connection.and_then(|mut it| Ok((task(&mut it)?, it)));
            let mut idle = self.idle.lock();
            let is_current = generation == self.generation.load(Ordering::Relaxed);
            match result {
                Ok((value, connection)) => {
                    idle.extend(is_current.then_some(connection));
                    failures.store(0, Ordering::Relaxed);
                    return Some(value);
                }
                Err(_) if !is_current => {}
                Err(error) => {
                    tracing::debug!("the cache in {:?} failed: {error}", self.folder);
                    if failures.fetch_add(1, Ordering::Relaxed) + 1 == MAX_FAILURES {
                        self.give_up(&error);
                    }
                    if is_damage(&error) {
                        idle.clear();
                        self.generation.fetch_add(1, Ordering::Relaxed);
                        clear_cache(&self.folder).ok();
                    }
                }
            }
        }
        None
    }

    fn give_up(&self, error: &rusqlite::Error) {
        // That is as expected in a sandbox, and reading goes on.
        if connect::is_read_only(error) {
            *self.problem.lock() = "it is read-only".to_owned();
            return;
        }
        *self.problem.lock() = error.to_string();
        self.warned.call_once(|| {
            tracing::warn!("going on without the cache in {:?}: {error}", self.folder);
        });
    }

    fn connection(&self) -> (u32, rusqlite::Result<Connection>) {
        // Opening under the lock keeps two threads from both setting up a new file.
        let mut idle = self.idle.lock();
        let connection = idle.pop().map_or_else(|| connect::creating(&self.folder), Ok);
        (self.generation.load(Ordering::Relaxed), connection)
    }
}

fn is_damage(error: &rusqlite::Error) -> bool {
    // Our statements are fixed, so a generic error means that the schema is not ours.
    matches!(
        error.sqlite_error_code(),
        None | Some(
            ErrorCode::DatabaseCorrupt
                | ErrorCode::NotADatabase
                | ErrorCode::ConstraintViolation
                | ErrorCode::Unknown
        )
    )
}

/// Deletes the oldest quarter of a full store. The file does not shrink; its pages are reused.
fn make_room(connection: &Connection, max_bytes: u64) -> rusqlite::Result<()> {
    let used: i64 = connection.query_row(
        "SELECT (page_count - freelist_count) * page_size
         FROM pragma_page_count, pragma_freelist_count, pragma_page_size",
        [],
        |row| row.get(0),
    )?;
    if used as u64 > max_bytes {
        connection.execute_batch(
            "DELETE FROM entries WHERE id IN
             (SELECT id FROM entries ORDER BY id LIMIT (SELECT count(*) / 4 + 1 FROM entries))",
        )?;
    }
    Ok(())
}

/// Rows are found by the low half of a key. The checksum covers both halves, and the layout.
fn checksum(key: CacheKey, value: &[u8]) -> i64 {
    xxh3_64_with_seed(value, (key.0 >> 64) as u64 ^ key.0 as u64 ^ VALUE_LAYOUT) as i64
}

/// How much a cache folder holds.
pub struct CacheUsage {
    pub bytes: u64,
    pub entries: u64,
}

/// Measures a cache without creating it. One that is missing or damaged has no entries.
pub fn cache_usage(folder: &Path) -> CacheUsage {
    let count = |connection: Connection| {
        connection.query_row("SELECT count(*) FROM entries", [], |row| row.get::<_, i64>(0))
    };
    let bytes = folder::size(folder);
    let entries = connect::existing(folder).and_then(count).unwrap_or(0);
    CacheUsage { bytes, entries: entries as u64 }
}

/// Why the cache cannot be opened, as far as that shows without creating it.
pub fn cache_problem(folder: &Path) -> Option<String> {
    match folder::database(folder).symlink_metadata() {
        Ok(_) => connect::existing(folder).err().map(|error| error.to_string()),
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            let nearest = folder.ancestors().find_map(|it| it.metadata().ok())?;
            if !nearest.is_dir() {
                return Some("it is not a folder".to_owned());
            }
            (cfg!(unix) && nearest.permissions().readonly()).then(|| "it is read-only".to_owned())
        }
        Err(error) => Some(error.to_string()),
    }
}
