//! The editor's buffers, exactly as it has them: with their line ends and byte order marks.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ide::{ColumnUnit, LineCol, LineIndex};
use lsp_types::{Position, TextDocumentContentChangeEvent, Uri};

use crate::uri;

pub(crate) const BYTE_ORDER_MARK: char = '\u{feff}';

/// The open documents. A clone is cheap, and stays as it is.
#[derive(Clone, Default)]
pub(crate) struct Documents(BTreeMap<String, Arc<Document>>);

pub(crate) struct Document {
    /// As the editor spells it.
    pub(crate) uri: Uri,
    /// With no symbolic link in it; `None` for a document that is not a file.
    pub(crate) path: Option<PathBuf>,
    pub(crate) lines: LineIndex,
    /// Whether it differed from the disk when the editor last spoke of it.
    pub(crate) is_unsaved: bool,
}

impl Documents {
    pub(crate) fn get(&self, uri: &Uri) -> Option<&Arc<Document>> {
        self.0.get(&uri::key(uri))
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Document> {
        self.0.values().map(|document| &**document)
    }

    /// The document that stands for a file. Symbolic links can open a file twice.
    pub(crate) fn at(&self, path: &Path) -> Option<&Document> {
        let documents = self.iter().filter(|document| document.path.as_deref() == Some(path));
        documents.max_by_key(|document| document.is_unsaved)
    }

    /// A change that gives the whole text opens a document. `None` if it is still not open.
    pub(crate) fn edit(
        &mut self,
        uri: Uri,
        changes: Vec<TextDocumentContentChangeEvent>,
        unit: ColumnUnit,
    ) -> Option<Arc<Document>> {
        let open = self.get(&uri);
        let path = open.map_or_else(|| uri::real_path(&uri), |open| open.path.clone());
        let mut lines = open.map(|open| open.lines.clone());
        for change in changes {
            lines = match change.range {
                None => Some(LineIndex::new(change.text)),
                Some(range) => lines.map(|lines| {
                    let [start, end] = [range.start, range.end]
                        .map(|position| lines.offset(line_col(position), unit) as usize);
                    let (before, after) = (&lines.text()[..start], &lines.text()[end.max(start)..]);
                    LineIndex::new([before, &change.text, after].concat())
                }),
            };
        }
        let mut document = Document { uri, path, lines: lines?, is_unsaved: false };
        document.is_unsaved = document.differs_from_disk();
        let document = Arc::new(document);
        self.0.insert(uri::key(&document.uri), Arc::clone(&document));
        Some(document)
    }

    pub(crate) fn close(&mut self, uri: &Uri) -> Option<Arc<Document>> {
        self.0.remove(&uri::key(uri))
    }
}

impl Document {
    /// Line ends and a byte order mark do not count, since editors change them as they load a file.
    pub(crate) fn differs_from_disk(&self) -> bool {
        fn lines(text: &str) -> impl Iterator<Item = &str> {
            text.trim_start_matches(BYTE_ORDER_MARK).lines()
        }
        let text = self.lines.text();
        // Nothing else is worth reading, and reading a pipe would never end.
        let could_be_same = |path: &&Path| {
            let most_bytes = 2 * text.len() + BYTE_ORDER_MARK.len_utf8();
            path.metadata().is_ok_and(|file| file.is_file() && file.len() <= most_bytes as u64)
        };
        let disk = self.path.as_deref().filter(could_be_same).map(fs::read_to_string);
        !matches!(disk, Some(Ok(disk)) if lines(&disk).eq(lines(text)))
    }
}

fn line_col(position: Position) -> LineCol {
    LineCol { line: position.line, col: position.character }
}
