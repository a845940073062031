//! Files as salsa inputs. All file IO of the engine is here, and no language's syntax is.
//!
//! This crate is internal to codegraph and has no stable API: depend on `codegraph-ide`.

// For the paths in what `query` writes.
extern crate self as base_db;

mod cache;
mod config;
mod database;
mod encoding;
mod file;
pub mod fit;
mod format;
pub mod installed;
mod lines;
pub mod literal;
mod lookalike;
mod numbering;
pub mod parallel;
mod prefetch;
mod secrets;
mod text;
mod text_files;
pub mod trace;
mod verbatim;
mod vfs;
mod workers;

pub use query::query;

pub use crate::cache::{
    CacheKey, CacheUsage, FactCache, MAX_CACHE_BYTES, PagedTable, Shelf, StoredPage, cache_problem,
    cache_usage, clear_cache, hash_of, packed, program_stamp, unpacked, user_cache_folder,
};
pub use crate::config::{ConfigProblem, Dependencies, EntryPoints};
pub use crate::database::{
    Db, EventLog, RootDatabase, config_problems, entry_points, skipped_folders,
};
pub use crate::encoding::{Decoded, Doubt, decode, encoding_doubts, record_doubts};
pub use crate::file::{
    Content, ContentHash, File, LanguageTag, Role, SkipReason, StaleFile, as_shown, by_path,
    file_text, line_index, shown_text, text_on_disk,
};
pub use crate::format::{Format, Genre, Layout};
pub use crate::lines::{ColumnUnit, LineCol, LineIndex};
pub use crate::lookalike::Lookalike;
pub use crate::numbering::Numbering;
pub use crate::prefetch::{while_warming, with_prefetch};
pub use crate::secrets::{MASKING_VERSION, is_copy, masked_source, may_touch_mask};
pub use crate::text::{MAX_FILE_BYTES, fence_for, printable};
pub use crate::text_files::{TextWriter, text_file_at, text_files};
pub use crate::trace::Traced;
pub use crate::verbatim::Verbatim;
pub use crate::vfs::{
    Analyzer, FileChange, FileState, HistoryPolicy, Languages, LeftOut, Refresh, RootError, Vfs,
    clean_path, hidden_repositories, resolve_root, skip_by_file_name,
};
pub use crate::workers::Workers;
