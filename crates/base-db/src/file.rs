//! The `File` input, and the one way to read its text.

use std::fmt;
use std::sync::Arc;

use crate::Db;

/// One path of the workspace. Salsa never frees an input, so deletion is [`Content::Absent`].
#[salsa::input(debug)]
pub struct File {
    /// Relative to the root, with `/` between components.
    #[returns(deref)]
    pub path: Box<str>,
    /// `None` for a manifest, which is read but never parsed as source.
    #[returns(copy)]
    pub language: Option<LanguageTag>,
    pub content: Content,
    /// Whether the project's configuration asks to rank this file low.
    #[returns(copy)]
    pub deprioritized: bool,
}

/// A language's name, opaque to this crate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct LanguageTag(pub &'static str);

/// Where a file's text is. Text on disk is not held in memory.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Content {
    Absent,
    Skipped(SkipReason),
    OnDisk(ContentHash),
    InMemory {
        hash: ContentHash,
        text: Arc<str>,
        /// An editor buffer that differs from the file on disk.
        unsaved: bool,
    },
}

impl Content {
    pub fn in_memory(text: Arc<str>, unsaved: bool) -> Content {
        Content::InMemory { hash: ContentHash::of(&text), text, unsaved }
    }

    pub fn hash(&self) -> Option<ContentHash> {
        match self {
            Content::OnDisk(hash) | Content::InMemory { hash, .. } => Some(*hash),
            Content::Absent | Content::Skipped(_) => None,
        }
    }

    pub fn is_unsaved(&self) -> bool {
        matches!(self, Content::InMemory { unsaved: true, .. })
    }
}

/// The hash of a file's decoded text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ContentHash(pub u128);

impl ContentHash {
    pub fn of(text: &str) -> ContentHash {
        ContentHash(xxhash_rust::xxh3::xxh3_128(text.as_bytes()))
    }
}

/// Why a source file is not indexed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SkipReason {
    Unreadable(String),
}

impl fmt::Display for SkipReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            SkipReason::Unreadable(error) => write!(f, "unreadable: {error}"),
        }
    }
}

/// The unwind payload of [`file_text`] when the disk no longer holds the text that was indexed.
///
/// Unwinding leaves no memo behind. The facade applies the change and runs the request again.
#[derive(Debug)]
pub struct StaleFile(pub File);

/// The decoded text: UTF-8, no byte order mark, `\n` line ends. Empty if absent or skipped.
pub fn file_text(db: &dyn Db, file: File) -> Arc<str> {
    match file.content(db) {
        Content::Absent | Content::Skipped(_) => Arc::from(""),
        Content::InMemory { text, .. } => Arc::clone(text),
        Content::OnDisk(hash) => {
            let read = db.root().and_then(|root| std::fs::read_to_string(root.join(file.path(db))).ok());
            match read {
                Some(text) if ContentHash::of(&text) == *hash => text.into(),
                _ => std::panic::resume_unwind(Box::new(StaleFile(file))),
            }
        }
    }
}
