//! What is indexed, and what is not and why.

use crate::{Error, Snapshot};

/// What is indexed, and what is not and why.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Status {
    /// The number of indexed source files.
    pub files: usize,
    /// Those files by language, the most common first.
    pub languages: Vec<LanguageCount>,
    /// Files and folders that were found and not indexed, by path.
    pub skipped: Vec<SkippedFile>,
    /// The paths of editor buffers that differ from the disk, in order.
    pub unsaved: Vec<String>,
    /// Mistakes in `codegraph.json`. The rest of that file still applies.
    pub config_problems: Vec<ConfigProblem>,
}

/// How many files are in one language.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LanguageCount {
    /// The name of the language, as `codegraph.json` spells it.
    pub language: String,
    /// The number of indexed files.
    pub files: usize,
}

/// A file or folder that is not indexed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SkippedFile {
    /// Its path.
    pub path: String,
    /// Why, in words for a user.
    pub reason: String,
}

/// A mistake in `codegraph.json`. It displays as `codegraph.json:LINE: MESSAGE`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ConfigProblem {
    /// The line, counting from one.
    pub line: u32,
    /// What is wrong.
    pub message: String,
}

impl std::fmt::Display for ConfigProblem {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "codegraph.json:{}: {}", self.line, self.message)
    }
}

impl Snapshot {
    /// What is indexed, and what is not and why.
    pub fn status(&self) -> Result<Status, Error> {
        self.with_db(|_| Status::default())
    }
}
