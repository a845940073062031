//! The project as text: which lines have a pattern, what encloses them, and what was not searched.
//! It is the safety net under the graph, since whatever is not understood is still listed.
//!
//! This crate is internal to codegraph and has no stable API: depend on `codegraph-ide`.

#![warn(clippy::disallowed_methods)]

mod files;
pub mod gaps;
mod listing;
mod pattern;
mod search;
mod sections;
mod sieve;
mod words;

pub use crate::files::{all_files, file_at, text_files_at, text_files_named};
pub use crate::listing::{FileLines, FoundLine, Listing, line_around};
pub use crate::pattern::{Pattern, PatternError, PatternOptions};
pub use crate::search::{FileHits, Hit, scan, search, search_in, search_with};
pub use crate::sections::{Section, Sections};
pub use crate::sieve::{Sieves, load_sieves, plan_sieves};
pub use crate::words::{best_files, for_each_word};
