//! Ask how a codebase works: call paths, navigation and the source that matters.
//!
//! A [`Workspace`] follows a folder on disk and a [`Host`] takes files from memory. Both answer
//! through a [`Snapshot`]. Paths are relative to the root, with `/` between components.

#![deny(missing_docs)]

mod analyzer;
mod cache;
mod error;
mod explore;
mod export;
mod host;
mod kinds;
mod navigation;
mod parallel;
mod questions;
mod request;
mod snapshot;
mod source;
mod status;
mod symbol;
mod uses;
mod workspace;

pub use base_db::{ColumnUnit, ConfigProblem, LineCol, LineIndex};

pub use crate::cache::{CacheInfo, CacheLocation};
pub use crate::error::Error;
pub use crate::explore::{
    Answer, AnswerFile, AnswerSpan, Detail, ExploreOptions, FileView, FlowStep, Mention,
};
pub use crate::export::{ExportRow, ExportedCall};
pub use crate::host::{Change, Host};
pub use crate::kinds::{Resolution, SymbolKind, UseKind};
pub use crate::symbol::{Location, Symbol};
pub use crate::navigation::Hover;
pub use crate::questions::*;
pub use crate::uses::{CallGroup, Site};
pub use crate::request::{CancellationToken, Progress, RequestOptions};
pub use crate::snapshot::Snapshot;
pub use crate::status::{LanguageCount, SkippedFile, Status};
pub use crate::workspace::{Workspace, WorkspaceOptions};
