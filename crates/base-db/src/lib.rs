//! Files as salsa inputs. All file IO of the engine is here, and no language's syntax is.
//!
//! This crate is internal to codegraph and has no stable API: depend on `codegraph-ide`.

mod cache;
mod database;
mod file;
mod line_index;

pub use crate::cache::{CacheKey, FactCache};
pub use crate::database::{Db, EventLog, RootDatabase};
pub use crate::file::{Content, ContentHash, File, LanguageTag, SkipReason, StaleFile, file_text};
pub use crate::line_index::{ColumnUnit, LineCol, LineIndex};
