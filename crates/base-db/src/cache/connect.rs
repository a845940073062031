//! Opens the database: to write where that is allowed, and else, as in a sandbox, only to read.

use std::io;
use std::path::Path;
use std::time::{Duration, Instant};

use rusqlite::config::DbConfig;
use rusqlite::{Connection, Error, ErrorCode, MAIN_DB, OpenFlags, Result, ffi};

use super::folder;

/// Many times what another process needs to write one batch.
pub(super) const BUSY_TIMEOUT: Duration = Duration::from_secs(2);
/// SQLite's way to the file system that takes no locks.
const LOCKLESS_VFS: &str = if cfg!(windows) { "win32-none" } else { "unix-none" };

/// Nothing is synced, since a power cut can only damage what is checked anyway. Rows are numbered
/// in the order of writing, which keeps a batch together and tells the oldest. A value is read once, so
/// SQLite's own cache needs room only for the upper pages of its trees.
const SETUP: &str = "
    PRAGMA page_size = 8192;
    PRAGMA cache_size = -512;
    PRAGMA synchronous = OFF;
    PRAGMA journal_mode = WAL;
    CREATE TABLE IF NOT EXISTS entries (
        id INTEGER PRIMARY KEY,
        key INTEGER NOT NULL UNIQUE,
        checksum INTEGER NOT NULL,
        value BLOB NOT NULL
    );";

pub(super) fn creating(folder: &Path) -> Result<Connection> {
    let created = folder::create(folder);
    // A sandbox may refuse to create even what exists.
    existing(folder).map_err(|error| created.map_or_else(cannot_open, |()| error))
}

pub(super) fn existing(folder: &Path) -> Result<Connection> {
    match for_writing(folder) {
        Err(error) if is_read_only(&error) => for_reading(folder),
        Err(error) if is_refusal(&error) => for_reading(folder).or(Err(error)),
        result => result,
    }
}

fn for_writing(folder: &Path) -> Result<Connection> {
    folder::make_private(folder).map_err(cannot_open)?;
    let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let connection = Connection::open_with_flags(folder::database(folder), flags)?;
    if connection.is_readonly(MAIN_DB)? {
        return Err(Error::SqliteFailure(ffi::Error::new(ffi::SQLITE_READONLY), None));
    }
    connection.busy_timeout(BUSY_TIMEOUT)?;
    // SQLite does not wait when two processes both turn the log on: the loser has to ask again.
    let started = Instant::now();
    loop {
        match connection.execute_batch(SETUP) {
            Err(error) if is_busy(&error) && started.elapsed() < BUSY_TIMEOUT => {
                std::thread::sleep(Duration::from_millis(1));
            }
            result => return result.map(|()| connection),
        }
    }
}

/// An ordinary reader has to create the log and its index, which the last process to close has
/// deleted. This one creates nothing and takes no lock. A writer outside the sandbox can therefore
/// make it miss or fail, but not read a wrong value: the checksums see to that.
fn for_reading(folder: &Path) -> Result<Connection> {
    let path = percent_encoded(&folder::database(folder));
    let uri = if folder::has_log(folder) {
        format!("file:{path}?vfs={LOCKLESS_VFS}")
    } else {
        format!("file:{path}?immutable=1")
    };
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY
        | OpenFlags::SQLITE_OPEN_URI
        | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let connection = Connection::open_with_flags(uri, flags)?;
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    // In this mode, the index of the log is kept on the heap and not in a file.
    connection.execute_batch("PRAGMA locking_mode = EXCLUSIVE")?;
    // Opening reads nothing, so it succeeds on a file that is no cache.
    connection.execute_batch("SELECT key FROM entries LIMIT 0")?;
    Ok(connection)
}

fn percent_encoded(path: &Path) -> String {
    let bytes = path.as_os_str().as_encoded_bytes();
    bytes.iter().map(|byte| format!("%{byte:02x}")).collect()
}

fn cannot_open(error: io::Error) -> Error {
    Error::SqliteFailure(ffi::Error::new(ffi::SQLITE_CANTOPEN), Some(error.to_string()))
}

fn is_busy(error: &Error) -> bool {
    error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy)
}

pub(super) fn is_read_only(error: &Error) -> bool {
    error.sqlite_error_code() == Some(ErrorCode::ReadOnly)
}

/// Whether the system denied a file, a lock or room, none of which reading needs.
fn is_refusal(error: &Error) -> bool {
    matches!(
        error.sqlite_error_code(),
        Some(
            ErrorCode::CannotOpen
                | ErrorCode::PermissionDenied
                | ErrorCode::SystemIoFailure
                | ErrorCode::DiskFull
        )
    )
}
