//! Why a request has no answer.

use std::path::PathBuf;

/// Why a request has no answer. Each displays as one line that a user can act on.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The root does not exist, is not a folder, or cannot be listed.
    #[error("cannot open the folder {path:?}: {reason}")]
    NoFolder {
        /// The root, as it was given.
        path: PathBuf,
        /// What the operating system said.
        reason: String,
    },
    /// The root is a home folder, a folder above one, or the root of the file system.
    #[error("{0:?} is a home folder or a file system root, not a project: name a project's folder")]
    NotAProject(PathBuf),
    /// No file is in a supported language.
    #[error("no source files in a supported language were found{}", in_folder(.0))]
    NoSource(Option<PathBuf>),
    /// The path is not an indexed file.
    #[error("{0:?} is not an indexed file")]
    UnknownFile(String),
    /// The query has nothing to search for.
    #[error("the query is empty: name symbols or files, or ask a question")]
    EmptyQuery,
    /// The request's [`CancellationToken`](crate::CancellationToken) was cancelled.
    #[error("the request was cancelled")]
    Cancelled,
    /// The files changed under a snapshot. Drop it and ask a new one;
    /// [`Workspace::request`](crate::Workspace::request) does that by itself.
    #[error("the files changed during the request")]
    Outdated,
    /// A bug in codegraph. It cost this request only.
    #[error("internal error, please report it: {0}")]
    Internal(String),
}

fn in_folder(root: &Option<PathBuf>) -> String {
    root.as_ref().map(|root| format!(" in {root:?}")).unwrap_or_default()
}
