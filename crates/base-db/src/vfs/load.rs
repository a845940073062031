//! From a file that the walk found to its state and summary, reading as little as possible.

use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use super::read::{is_missing, open, read_open};
use super::stamp::{Marks, Reading, Stamp};
use super::walk::{OnDisk, Sighting};
use crate::{
    Content, ContentHash, Decoded, Doubt, Format, LanguageTag, Lookalike, Role, SkipReason,
};

/// Nobody keeps a text file of this size by hand.
const MIN_LARGE_BYTES: u64 = 256 << 10;

/// Turns source text into what the index needs. Its methods run on many threads at once.
pub trait Analyzer: Sync {
    type Summary: Send;

    /// The summary of a text that has been analysed before.
    fn recall(&self, path: &str, language: LanguageTag, content: &Content)
    -> Option<Self::Summary>;

    fn analyze(
        &self,
        path: &str,
        language: LanguageTag,
        content: &Content,
        text: &str,
    ) -> Result<Self::Summary, SkipReason>;
}

/// What the database is told about a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileState {
    pub role: Role,
    pub content: Content,
    pub deprioritized: bool,
    /// What a text file holds, where its name says that it is source.
    pub lookalike: Option<&'static Format>,
    pub doubt: Option<Doubt>,
    pub is_large: bool,
}

impl FileState {
    /// The state of a file that is not from the disk. `role` is the one that its name gives it.
    pub fn in_memory(
        path: &str,
        role: Role,
        content: Content,
        table: &'static [Lookalike],
    ) -> FileState {
        let (row, bytes) = match &content {
            Content::InMemory { text, .. } => (Lookalike::find(table, path, text), text.len()),
            _ => (None, 0),
        };
        FileState::new(role, content, row.map(|index| &table[index]), bytes as u64)
    }

    /// That of a file in a database, with another content.
    pub fn like(db: &dyn crate::Db, file: crate::File, role: Role, content: Content) -> FileState {
        let (lookalike, is_large) = (file.lookalike(db), file.is_large(db));
        FileState {
            role,
            content,
            deprioritized: file.deprioritized(db),
            lookalike,
            doubt: None,
            is_large,
        }
    }

    fn new(
        role: Role,
        content: Content,
        lookalike: Option<&'static Lookalike>,
        bytes: u64,
    ) -> FileState {
        let (role, lookalike) = match (role, lookalike) {
            (Role::Source(_), Some(lookalike)) => (Role::Text, Some(&lookalike.format)),
            _ => (role, None),
        };
        let is_large = role == Role::Text && bytes >= MIN_LARGE_BYTES;
        FileState { role, content, deprioritized: false, lookalike, doubt: None, is_large }
    }
}

/// A file that is new, changed or gone.
pub struct FileChange<S> {
    pub path: String,
    pub state: FileState,
    /// `None` for a file that is not source, or is absent or skipped.
    pub summary: Option<S>,
}

impl<S> FileChange<S> {
    /// Summarises a file, or skips it if that fails. Content on disk needs its `disk_text`.
    pub fn new(
        path: String,
        mut state: FileState,
        disk_text: Option<&str>,
        analyzer: &impl Analyzer<Summary = S>,
    ) -> FileChange<S> {
        let content = &state.content;
        let text = match content {
            Content::InMemory { text, .. } => Some(&**text),
            Content::OnDisk(_) => disk_text,
            Content::Absent | Content::Skipped(_) => None,
        };
        let summary = state.role.language().zip(text).map(|(language, text)| {
            let recalled = analyzer.recall(&path, language, content);
            recalled.map_or_else(|| analyzer.analyze(&path, language, content, text), Ok)
        });
        let summary = summary.transpose().unwrap_or_else(|reason| {
            state.content = Content::Skipped(reason);
            None
        });
        FileChange { path, state, summary }
    }
}

/// What is remembered of a file.
pub(super) struct KnownFile {
    /// Vouches for [`Self::disk`], if it can.
    pub(super) stamp: Option<Stamp>,
    pub(super) state: FileState,
    /// Only where the state does not tell it, which is seldom.
    disk: Option<Box<Reading>>,
}

impl KnownFile {
    fn new(stamp: Option<Stamp>, disk: Reading, state: FileState) -> KnownFile {
        let known = KnownFile { stamp, state, disk: None };
        if known.disk() == disk { known } else { KnownFile { disk: Some(Box::new(disk)), ..known } }
    }

    pub(super) fn disk(&self) -> Reading {
        let FileState { ref content, doubt, .. } = self.state;
        match &self.disk {
            Some(reading) => Reading::clone(reading),
            None => Reading { content: content.clone(), lookalike: None, doubt },
        }
    }
}

/// One file to bring up to date.
pub(super) struct Load<'a> {
    pub(super) sighting: &'a Sighting,
    /// What is on disk, if a stamp vouches for it.
    pub(super) known: Option<Reading>,
    pub(super) lookalikes: &'static [Lookalike],
    /// Whether the file is source whatever it looks like.
    pub(super) is_dictated: bool,
    /// The editor's text.
    pub(super) overlay: Option<&'a str>,
    /// Whether to keep the text in memory.
    pub(super) is_held: bool,
    pub(super) deprioritized: bool,
    pub(super) before: Option<&'a FileState>,
}

/// What is on disk, with the text if it had to be read.
struct Disk {
    stamp: Option<Stamp>,
    reading: Reading,
    text: Option<Arc<str>>,
}

impl Load<'_> {
    /// How many bytes it is expected to read.
    pub(super) fn weight(&self) -> u64 {
        if self.known.is_some() { 0 } else { self.size() }
    }

    fn size(&self) -> u64 {
        if let OnDisk::Regular { size, .. } = self.sighting.disk { size } else { 0 }
    }

    /// Whether the file is plainly as it was, which is so for nearly all in a walk of the tree.
    pub(super) fn is_idle(&self) -> bool {
        self.before.zip(self.known.as_ref()).is_some_and(|(before, known)| {
            self.overlay.is_none() && !self.is_held && *before == self.state_of(known.clone())
        })
    }

    pub(super) fn run<A: Analyzer>(
        &self,
        root: &Path,
        analyzer: &A,
    ) -> (KnownFile, Option<FileChange<A::Summary>>) {
        let unread = |stamp, reading| Disk { stamp, reading, text: None };
        let disk = match (&self.sighting.disk, &self.known) {
            (OnDisk::Missing, _) => unread(None, Content::Absent.into()),
            (OnDisk::Refused(reason), _) => unread(None, Content::Skipped(reason.clone()).into()),
            (OnDisk::Regular { stamp, .. }, Some(known)) if !self.is_held => {
                unread(Some(*stamp), known.clone())
            }
            (OnDisk::Regular { .. }, _) => self.read(root),
        };
        self.conclude(disk, root, analyzer)
    }

    fn conclude<A: Analyzer>(
        &self,
        disk: Disk,
        root: &Path,
        analyzer: &A,
    ) -> (KnownFile, Option<FileChange<A::Summary>>) {
        let path = &self.sighting.path;
        let state = self.state_of(self.visible(&disk));
        let text = disk.text.as_deref();
        let change = match (&state.role, &state.content) {
            _ if self.before == Some(&state) => None,
            (Role::Source(language), Content::OnDisk(_)) if text.is_none() => {
                match analyzer.recall(path, *language, &state.content) {
                    // With the text in hand, this branch is not taken again.
                    None => return self.conclude(self.read(root), root, analyzer),
                    summary => {
                        Some(FileChange { path: path.clone(), state: state.clone(), summary })
                    }
                }
            }
            _ => Some(FileChange::new(path.clone(), state.clone(), text, analyzer)),
        };
        (KnownFile::new(disk.stamp, disk.reading, state), change)
    }

    fn state_of(&self, Reading { content, lookalike, doubt }: Reading) -> FileState {
        let lookalike = match lookalike {
            Some(index) if !self.is_dictated => self.lookalikes.get(index),
            _ => None,
        };
        let bytes = self.overlay.map_or(self.size(), |text| text.len() as u64);
        let state = FileState::new(self.sighting.role, content, lookalike, bytes);
        FileState { deprioritized: self.deprioritized, doubt, ..state }
    }

    /// The editor's text, or else that of the disk.
    fn visible(&self, disk: &Disk) -> Reading {
        if let OnDisk::Refused(_) = self.sighting.disk {
            return disk.reading.clone();
        }
        match (self.overlay, &disk.reading.content, &disk.text) {
            (Some(raw), ..) => self.read_buffer(raw, &disk.reading),
            (None, &Content::OnDisk(hash), Some(text)) if self.is_held => {
                let content = Content::InMemory { hash, text: Arc::clone(text), unsaved: false };
                Reading { content, ..disk.reading }
            }
            (None, ..) => disk.reading.clone(),
        }
    }

    fn read_buffer(&self, raw: &str, disk: &Reading) -> Reading {
        let Sighting { path, role, .. } = self.sighting;
        match Content::from_buffer(raw.to_owned(), *role) {
            Content::InMemory { hash, text, .. } => {
                let unsaved = disk.content.hash() != Some(hash);
                let lookalike = Lookalike::find(self.lookalikes, path, &text);
                // The editor has done the decoding.
                Reading {
                    content: Content::InMemory { hash, text, unsaved },
                    lookalike,
                    doubt: None,
                }
            }
            skipped => skipped.into(),
        }
    }

    fn read(&self, root: &Path) -> Disk {
        let Sighting { path, role, .. } = self.sighting;
        let read_at = SystemTime::now();
        let accept = |Decoded { text, doubt }| Ok((role.accept(text)?, doubt));
        let (stamp, read) = match open(&root.join(path)) {
            Ok((file, metadata)) => {
                let marks = Marks::from(&metadata);
                let stamp = Stamp::new(path, *role, &marks);
                let read = read_open(file, &metadata).and_then(accept);
                let has_failed = matches!(read, Err(SkipReason::Unreadable(_)));
                let is_reliable = !has_failed && Stamp::is_reliable(&marks, read_at);
                (is_reliable.then_some(stamp), read)
            }
            Err(error) if is_missing(&error) => {
                return Disk { stamp: None, reading: Content::Absent.into(), text: None };
            }
            Err(error) => (None, Err(error.into())),
        };
        match read {
            Ok((text, doubt)) => {
                let content = Content::OnDisk(ContentHash::of(&text));
                let lookalike = Lookalike::find(self.lookalikes, path, &text);
                Disk { stamp, reading: Reading { content, lookalike, doubt }, text: Some(text) }
            }
            Err(reason) => Disk { stamp, reading: Content::Skipped(reason).into(), text: None },
        }
    }
}
