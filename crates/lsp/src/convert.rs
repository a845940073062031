//! Between the engine's paths and offsets and the editor's URIs and positions.

use std::ops::Range;
use std::sync::Arc;

use ide::{ColumnUnit, Error, LineIndex, Snapshot, SymbolKind};
use lsp_types::{Position, Uri};

use crate::documents::{BYTE_ORDER_MARK, Document};
use crate::uri;
use crate::world::{Project, World};

/// A snapshot of one project, with what it takes to convert its answers.
pub(crate) struct Scope<'a> {
    pub(crate) world: &'a World,
    pub(crate) project: Project<'a>,
    pub(crate) snapshot: &'a Snapshot,
}

impl Scope<'_> {
    pub(crate) fn file(&self, path: &str) -> Result<File<'_>, Error> {
        let (uri, buffer) = match self.project {
            Project::Alone(document) => (Some(document.uri.clone()), Some(document)),
            Project::Folder(folder) => {
                match self.world.documents.at(&folder.workspace.root().join(path)) {
                    Some(document) => (Some(document.uri.clone()), Some(document)),
                    None => (uri::from_path(&folder.path.join(path)), None),
                }
            }
        };
        let uri = uri.ok_or_else(|| Error::UnknownFile(path.to_owned()))?;
        let lines = self.snapshot.line_index(path)?;
        Ok(File { uri, lines, buffer, unit: self.world.settings.unit })
    }

    pub(crate) fn location(&self, location: &ide::Location) -> Result<lsp_types::Location, Error> {
        Ok(self.file(&location.path)?.location(&location.range))
    }
}

/// One file, as the engine and as the editor have it.
///
/// The engine drops a leading byte order mark and replaces control characters one for one, which
/// moves bytes but not characters. So a column crosses over as a count of characters.
pub(crate) struct File<'a> {
    pub(crate) uri: Uri,
    lines: Arc<LineIndex>,
    buffer: Option<&'a Document>,
    unit: ColumnUnit,
}

impl File<'_> {
    pub(crate) fn location(&self, range: &Range<u32>) -> lsp_types::Location {
        lsp_types::Location::new(self.uri.clone(), self.range(range))
    }

    pub(crate) fn range(&self, range: &Range<u32>) -> lsp_types::Range {
        lsp_types::Range::new(self.position(range.start), self.position(range.end))
    }

    fn position(&self, offset: u32) -> Position {
        let at = self.lines.line_col(offset, ColumnUnit::Utf8);
        let (marks, text) = self.editor_line(at.line);
        let before = marks + self.lines.line(at.line)[..at.col as usize].chars().count();
        Position::new(at.line, text.chars().take(before).map(|c| self.unit.width(c)).sum())
    }

    pub(crate) fn offset(&self, Position { line, character }: Position) -> u32 {
        let (marks, text) = self.editor_line(line);
        let ends = text.chars().scan(0, |end, c| {
            *end += self.unit.width(c);
            Some(*end)
        });
        let before = ends.take_while(|&end| end <= character).count().saturating_sub(marks);
        let bytes: usize = self.lines.line(line).chars().take(before).map(char::len_utf8).sum();
        self.lines.line_range(line).start + bytes as u32
    }

    /// The text that the editor counts columns in, and how many characters of it the engine dropped.
    fn editor_line(&self, line: u32) -> (usize, &str) {
        let indexed = self.lines.line(line);
        let Some(buffer) = self.buffer else { return (0, indexed) };
        let text = buffer.lines.line(line);
        let marks = text.chars().take_while(|&c| line == 0 && c == BYTE_ORDER_MARK).count();
        // Otherwise the snapshot is newer than the buffer.
        let is_same_line = text.chars().count() == marks + indexed.chars().count();
        if is_same_line { (marks, text) } else { (0, indexed) }
    }
}

pub(crate) fn symbol_kind(kind: SymbolKind) -> lsp_types::SymbolKind {
    use lsp_types::SymbolKind as Lsp;
    match kind {
        SymbolKind::File => Lsp::FILE,
        SymbolKind::Module => Lsp::MODULE,
        SymbolKind::Namespace => Lsp::NAMESPACE,
        SymbolKind::Class => Lsp::CLASS,
        SymbolKind::Struct => Lsp::STRUCT,
        SymbolKind::Enum => Lsp::ENUM,
        SymbolKind::Interface => Lsp::INTERFACE,
        SymbolKind::Object | SymbolKind::Extension => Lsp::OBJECT,
        SymbolKind::TypeAlias => Lsp::TYPE_PARAMETER,
        SymbolKind::Function | SymbolKind::Macro => Lsp::FUNCTION,
        SymbolKind::Method => Lsp::METHOD,
        SymbolKind::Constructor => Lsp::CONSTRUCTOR,
        SymbolKind::Property => Lsp::PROPERTY,
        SymbolKind::Field => Lsp::FIELD,
        SymbolKind::Constant => Lsp::CONSTANT,
        SymbolKind::Variant => Lsp::ENUM_MEMBER,
        _ => Lsp::VARIABLE,
    }
}
