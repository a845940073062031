//! The `File` input, and the one way to read its text.

use std::borrow::Cow;
use std::fmt;
use std::path::Path;
use std::sync::Arc;

use encoding_rs::UTF_8;

use crate::trace::{Read, note};
use crate::vfs::read_text_bytes;
use crate::{Db, Format, LineIndex, MAX_FILE_BYTES, decode, secrets, text};

/// One path of the workspace. Salsa never frees an input, so deletion is [`Content::Absent`].
#[salsa::input(debug)]
pub struct File {
    /// Relative to the root, with `/` between components.
    #[returns(deref)]
    pub path: Box<str>,
    /// `None` for a manifest or a text file, which is read but never parsed as source.
    #[returns(copy)]
    pub language: Option<LanguageTag>,
    #[get(untraced_content)]
    pub content: Content,
    /// Whether the project's configuration asks to rank this file low.
    #[returns(copy)]
    pub deprioritized: bool,
    /// What a text file holds, where its name says that it is source. See [`Format::of_file`].
    #[default]
    #[returns(copy)]
    pub lookalike: Option<&'static Format>,
    /// Whether it is a text file of a size that only programs write.
    #[default]
    #[returns(copy)]
    pub is_large: bool,
    /// Whether it is a library's, and no part of the workspace. Its path is then absolute.
    #[default]
    #[returns(copy)]
    pub is_installed: bool,
}

impl File {
    pub fn content(self, db: &dyn Db) -> &Content {
        note(Read::Whole(self));
        self.untraced_content(db)
    }

    /// Whether it is neither absent nor skipped.
    pub fn has_text(self, db: &dyn Db) -> bool {
        self.untraced_content(db).hash().is_some()
    }

    /// Unlike [`Self::content`], it counts as no read of a file that has text.
    pub fn skip_reason(self, db: &dyn Db) -> Option<&SkipReason> {
        if self.has_text(db) {
            return None;
        }
        note(Read::Unknown);
        if let Content::Skipped(reason) = self.content(db) { Some(reason) } else { None }
    }
}

/// Sorts files and drops the repeated ones. Runs that are sorted already are only merged.
pub fn by_path(db: &dyn Db, files: impl IntoIterator<Item = File>) -> Vec<File> {
    let mut files: Vec<_> = files.into_iter().map(|file| (file.path(db), file)).collect();
    files.sort_by_key(|&(path, _)| path);
    files.dedup_by_key(|&mut (_, file)| file);
    files.into_iter().map(|(_, file)| file).collect()
}

/// A language's name, opaque to this crate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct LanguageTag(pub &'static str);

/// Why the engine wants a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Source(LanguageTag),
    /// It says how modules are laid out, as `go.mod` does.
    Manifest,
    /// Anything else. It is searched and shown, and means nothing to the resolver.
    Text,
}

impl Role {
    pub fn language(self) -> Option<LanguageTag> {
        match self {
            Role::Source(language) => Some(language),
            Role::Manifest | Role::Text => None,
        }
    }

    pub(crate) fn accept(self, text: String) -> Result<Arc<str>, SkipReason> {
        match self {
            Role::Source(_) | Role::Text if text::is_minified(&text) => Err(SkipReason::Minified),
            _ => Ok(text.into()),
        }
    }
}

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
    pub fn in_memory(text: Arc<str>) -> Content {
        Content::InMemory { hash: ContentHash::of(&text), text, unsaved: false }
    }

    /// Text that did not come from the disk, under the same normalisation and limits.
    pub fn from_buffer(raw: String, role: Role) -> Content {
        let text = text::check_size(raw.len() as u64).and_then(|()| {
            if text::is_binary(&raw.as_bytes()[..raw.len().min(text::HEAD_BYTES)]) {
                return Err(SkipReason::Binary);
            }
            role.accept(text::normalize(raw))
        });
        text.map_or_else(Content::Skipped, Content::in_memory)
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

/// The hash of a file's decoded text. As a number, its alignment would pad all that holds one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ContentHash(pub [u8; 16]);

impl ContentHash {
    pub fn of(text: &str) -> ContentHash {
        ContentHash::of_bytes(text.as_bytes())
    }

    fn of_bytes(bytes: &[u8]) -> ContentHash {
        ContentHash(xxhash_rust::xxh3::xxh3_128(bytes).to_le_bytes())
    }
}

/// Why a file or folder is not indexed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SkipReason {
    Unreadable(std::io::ErrorKind),
    TooLarge,
    Binary,
    Minified,
    Secret,
    SymbolicLink,
    /// A named pipe, a socket or a device.
    Special,
    UnprintableName,
    Dependencies,
    BuildOutput,
    Worktree,
    /// By `.gitignore`, which the user need not be told.
    Ignored,
    /// Analysing the file panicked, with this message.
    Crashed(Box<str>),
}

impl fmt::Display for SkipReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            SkipReason::Unreadable(error) => return write!(f, "unreadable: {error}"),
            SkipReason::TooLarge => return write!(f, "larger than {} MiB", MAX_FILE_BYTES >> 20),
            SkipReason::Crashed(message) => return write!(f, "internal error: {message}"),
            SkipReason::Binary => "binary",
            SkipReason::Minified => "minified",
            SkipReason::Secret => "may hold secrets",
            SkipReason::SymbolicLink => "a symbolic link, which is never followed",
            SkipReason::Special => "not a regular file",
            SkipReason::UnprintableName => "its name has control characters or is not UTF-8",
            SkipReason::Dependencies => "installed dependencies",
            SkipReason::BuildOutput => "build output",
            SkipReason::Worktree => "a nested git worktree",
            SkipReason::Ignored => "ignored by .gitignore",
        })
    }
}

impl From<std::io::Error> for SkipReason {
    fn from(error: std::io::Error) -> SkipReason {
        SkipReason::Unreadable(error.kind())
    }
}

/// The unwind payload of [`file_text`] when the disk no longer holds the text that was indexed.
///
/// Unwinding leaves no memo behind. The facade applies the change and runs the request again.
#[derive(Debug)]
pub struct StaleFile {
    pub path: String,
}

/// The decoded text: UTF-8, no byte order mark, `\n` line ends. Empty if absent or skipped.
pub fn file_text(db: &dyn Db, file: File) -> Arc<str> {
    match file.content(db) {
        Content::Absent | Content::Skipped(_) => Arc::from(""),
        Content::InMemory { text, .. } => Arc::clone(text),
        Content::OnDisk(hash) => {
            match db.root().and_then(|root| text_on_disk(root, file.path(db), *hash)) {
                Some(text) => text,
                None => {
                    std::panic::resume_unwind(Box::new(StaleFile { path: file.path(db).into() }))
                }
            }
        }
    }
}

/// The text of a file, if it still has this hash. It is for work outside the database.
pub fn text_on_disk(root: &Path, path: &str, hash: ContentHash) -> Option<Arc<str>> {
    let bytes = read_text_bytes(&root.join(path)).ok()?;
    // Most files are in the engine's form already, and their hash says so.
    if ContentHash::of_bytes(&bytes) == hash {
        return Some(UTF_8.decode_without_bom_handling(&bytes).0.into());
    }
    let text = decode(&bytes).text;
    (ContentHash::of(&text) == hash).then(|| text.into())
}

/// What an answer may show: [`file_text`], with its secrets masked.
pub fn shown_text(db: &dyn Db, file: File) -> Arc<str> {
    as_shown(db, file, file_text(db, file))
}

/// The same, for whoever has read the [`file_text`].
pub fn as_shown(db: &dyn Db, file: File, text: Arc<str>) -> Arc<str> {
    let (format, cache) = (Format::of_file(db, file), db.cache().for_content(file.content(db)));
    match secrets::shown(file.path(db), format, file.language(db), &text, cache) {
        Cow::Borrowed(_) => text,
        Cow::Owned(masked) => masked.into(),
    }
}

/// The lines of [`shown_text`]. It holds the text, so few are kept.
#[base_db::query(returns(clone), capacity = 64)]
pub fn line_index(db: &dyn Db, file: File) -> Arc<LineIndex> {
    Arc::new(LineIndex::new(shown_text(db, file)))
}
