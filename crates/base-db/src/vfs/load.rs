//! From a file that the walk found to its state and summary, reading as little as possible.

use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use super::read::{is_missing, open, read_open};
use super::stamp::Stamp;
use super::walk::{OnDisk, Sighting};
use crate::{Content, ContentHash, LanguageTag, Role, SkipReason};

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
pub(super) struct Entry {
    /// Vouches for `disk`, if it can.
    pub(super) stamp: Option<Stamp>,
    pub(super) disk: Content,
    pub(super) state: FileState,
}

/// One file to bring up to date.
pub(super) struct Load<'a> {
    pub(super) sighting: Sighting,
    /// What is on disk, if a stamp vouches for it.
    pub(super) known: Option<Content>,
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
    content: Content,
    text: Option<Arc<str>>,
}

impl Load<'_> {
    pub(super) fn size(&self) -> u64 {
        if let OnDisk::Regular { size, .. } = self.sighting.disk { size } else { 0 }
    }

    /// Whether the file is plainly as it was, which is so for nearly all in a walk of the tree.
    pub(super) fn is_idle(&self) -> bool {
        self.before.zip(self.known.as_ref()).is_some_and(|(before, known)| {
            (before.role, before.deprioritized) == (self.sighting.role, self.deprioritized)
                && before.content == *known
                && self.overlay.is_none()
                && !self.is_held
        })
    }

    pub(super) fn run<A: Analyzer>(
        &self,
        root: &Path,
        analyzer: &A,
    ) -> (Entry, Option<FileChange<A::Summary>>) {
        let unread = |stamp, content| Disk { stamp, content, text: None };
        let disk = match (&self.sighting.disk, &self.known) {
            (OnDisk::Missing, _) => unread(None, Content::Absent),
            (OnDisk::Refused(reason), _) => unread(None, Content::Skipped(reason.clone())),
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
    ) -> (Entry, Option<FileChange<A::Summary>>) {
        let Sighting { path, role, .. } = &self.sighting;
        let content = self.visible_content(&disk);
        let state = FileState { role: *role, content, deprioritized: self.deprioritized };
        let text = disk.text.as_deref();
        let change = match (role, &state.content) {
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
        (Entry { stamp: disk.stamp, disk: disk.content, state }, change)
    }

    fn visible_content(&self, disk: &Disk) -> Content {
        if let OnDisk::Refused(_) = self.sighting.disk {
            return disk.content.clone();
        }
        match (self.overlay, &disk.content, &disk.text) {
            (Some(raw), ..) => match Content::from_buffer(raw.to_owned(), self.sighting.role) {
                Content::InMemory { hash, text, .. } => {
                    Content::InMemory { hash, text, unsaved: disk.content.hash() != Some(hash) }
                }
                skipped => skipped,
            },
            (None, &Content::OnDisk(hash), Some(text)) if self.is_held => {
                Content::InMemory { hash, text: Arc::clone(text), unsaved: false }
            }
            (None, content, _) => content.clone(),
        }
    }

    fn read(&self, root: &Path) -> Disk {
        let Sighting { path, role, .. } = &self.sighting;
        let read_at = SystemTime::now();
        let (stamp, text) = match open(&root.join(path)) {
            Ok((file, metadata)) => {
                let stamp = Stamp::new(path, *role, &metadata);
                let text = read_open(file, &metadata).and_then(|text| role.accept(text));
                let has_failed = matches!(text, Err(SkipReason::Unreadable(_)));
                let is_reliable = !has_failed && Stamp::is_reliable(&metadata, read_at);
                (is_reliable.then_some(stamp), text)
            }
            Err(error) if is_missing(&error) => {
                return Disk { stamp: None, content: Content::Absent, text: None };
            }
            Err(error) => (None, Err(error.into())),
        };
        match text {
            Ok(text) => {
                Disk { stamp, content: Content::OnDisk(ContentHash::of(&text)), text: Some(text) }
            }
            Err(reason) => Disk { stamp, content: Content::Skipped(reason), text: None },
        }
    }
}
