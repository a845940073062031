//! Matching lines as owned data, and as text: by file, and under what encloses them.

use std::fmt::Write;
use std::ops::Range;

use base_db::fit::shortened;
use base_db::{Db, File};
use hir_lite::{FileKind, ItemRef};

use crate::{FileHits, Hit, Sections};

/// Enough for any line written for people to read, while a generated one cannot flood an answer.
const MAX_LINE_CHARS: usize = 500;
/// How much of a longer line stays before the match that it is shown for.
const LEAD_IN_BYTES: usize = 60;

/// Lines that were found, by kind of file and then by path.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "camelCase"))]
#[non_exhaustive]
pub struct Listing {
    /// Every file that has one, also past a limit on lines.
    pub files: Vec<FileLines>,
    /// How many lines there are without that limit.
    pub total_lines: usize,
}

/// The lines that were found in one file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "camelCase"))]
#[non_exhaustive]
pub struct FileLines {
    /// The path of the file.
    pub path: String,
    /// What the file is to its project.
    pub kind: FileKind,
    /// Whether its text is that of an editor's buffer, and differs from the disk.
    pub is_unsaved: bool,
    /// The lines within the limit, in order.
    pub lines: Vec<FoundLine>,
    /// How many there are without the limit.
    pub total_lines: usize,
}

/// A line that was found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "camelCase"))]
#[non_exhaustive]
pub struct FoundLine {
    /// Its number, counting from one.
    pub line: u32,
    /// The bytes of its first match, in the file's text.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub range: Range<u32>,
    /// The line, without its indentation. A very long one is cut around the match.
    pub text: String,
    /// The definition, heading, statement or path of keys around it.
    pub within: Option<String>,
    /// The first and the last line of that.
    pub within_lines: Option<(u32, u32)>,
}

impl Listing {
    /// Reads the first `limit` lines, and counts the others.
    #[doc(hidden)]
    pub fn new(db: &dyn Db, found: &[FileHits], limit: usize) -> Listing {
        Listing::of_width(db, found, limit, MAX_LINE_CHARS)
    }

    /// The same, with each line cut to `max_chars`.
    #[doc(hidden)]
    pub fn of_width(db: &dyn Db, found: &[FileHits], limit: usize, max_chars: usize) -> Listing {
        let mut lines = 0;
        let shown_files = found.iter().take_while(|it| {
            let has_room = lines < limit;
            lines += it.hits.len();
            has_room
        });
        let shown_files: Vec<_> = shown_files.map(|it| it.file).collect();
        let warm = |db: &dyn Db, &file: &File| {
            base_db::line_index(db, file);
            ItemRef::root(db, file).span(db);
        };
        base_db::with_prefetch(db, &shown_files, warm, || {
            Listing::read(db, found, limit, max_chars)
        })
    }

    fn read(db: &dyn Db, found: &[FileHits], limit: usize, max_chars: usize) -> Listing {
        let mut listing = Listing::default();
        for FileHits { file, kind, hits } in found {
            let shown = &hits[..hits.len().min(limit.saturating_sub(listing.total_lines))];
            listing.total_lines += hits.len();
            listing.files.push(FileLines {
                path: file.path(db).to_owned(),
                kind: *kind,
                is_unsaved: file.content(db).is_unsaved(),
                lines: if shown.is_empty() {
                    Vec::new()
                } else {
                    read(db, *file, shown, max_chars)
                },
                total_lines: hits.len(),
            });
        }
        listing
    }

    /// The same under a lower limit.
    #[doc(hidden)]
    #[must_use]
    pub fn limited(&self, mut limit: usize) -> Listing {
        let mut listing = self.clone();
        for file in &mut listing.files {
            file.lines.truncate(limit);
            limit -= file.lines.len();
        }
        listing
    }

    /// How many lines are within the limit.
    pub fn line_count(&self) -> usize {
        self.files.iter().map(|file| file.lines.len()).sum()
    }

    /// The first `shown` lines, and how many others each of the next `counted` files has.
    #[doc(hidden)]
    pub fn render(&self, shown: usize, counted: usize) -> String {
        let mut text = String::new();
        let mut left_out = Vec::new();
        let mut room = shown;
        for file in &self.files {
            let lines = &file.lines[..file.lines.len().min(room)];
            room -= lines.len();
            if !lines.is_empty() {
                file.write(&mut text, lines);
            }
            if lines.len() < file.total_lines {
                left_out.push((&file.path, file.total_lines - lines.len()));
            }
        }
        let (named, rest) = left_out.split_at(counted.min(left_out.len()));
        let mut counts: Vec<_> =
            named.iter().map(|(path, lines)| format!("{path} ({lines})")).collect();
        if !rest.is_empty() {
            let lines = count(rest.iter().map(|(_, lines)| lines).sum(), "line");
            let files = count(rest.len(), if named.is_empty() { "file" } else { "other file" });
            counts.push(format!("{lines} in {files}"));
        }
        if !counts.is_empty() {
            _ = writeln!(text, "Not listed: {}.", counts.join(", "));
        }
        text
    }

    /// `3 lines in 2 files`.
    #[doc(hidden)]
    pub fn totals(&self) -> String {
        format!("{} in {}", count(self.total_lines, "line"), count(self.files.len(), "file"))
    }
}

fn read(db: &dyn Db, file: File, hits: &[Hit], max_chars: usize) -> Vec<FoundLine> {
    let (lines, sections) = (base_db::line_index(db, file), Sections::of(db, file));
    let read = |Hit { line, range }: &Hit| {
        let column = range.start - lines.line_range(line - 1).start;
        let (within, within_lines) = sections.label(*line).unzip();
        FoundLine {
            line: *line,
            range: range.clone(),
            text: cut_around(lines.line(line - 1), column as usize, max_chars),
            within,
            within_lines,
        }
    };
    hits.iter().map(read).collect()
}

impl FileLines {
    /// Indentation alone says what a line is under, so that the lines stay in order.
    #[doc(hidden)]
    pub fn write(&self, text: &mut String, lines: &[FoundLine]) {
        _ = writeln!(text, "{}{}", self.path, if self.is_unsaved { " (unsaved)" } else { "" });
        for group in lines.chunk_by(|a, b| a.within_lines == b.within_lines) {
            let mut margin = " ";
            if let Some((name, (first, last))) = group[0].within.as_ref().zip(group[0].within_lines)
            {
                _ = writeln!(text, " in {} {first}-{last}", base_db::printable(name));
                margin = "  ";
            }
            group.iter().for_each(|it| _ = writeln!(text, "{margin}{}\t{}", it.line, it.text));
        }
    }
}

fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// A line without its indentation. A very long one is cut around the byte `column`.
pub fn line_around(line: &str, column: usize) -> String {
    cut_around(line, column, MAX_LINE_CHARS)
}

fn cut_around(line: &str, column: usize, max_chars: usize) -> String {
    let (before, rest) = line.split_at(match line.trim().chars().nth(max_chars) {
        Some(_) => line.floor_char_boundary(column.saturating_sub(LEAD_IN_BYTES)),
        None => 0,
    });
    let mark = if before.trim().is_empty() { "" } else { "…" };
    format!("{mark}{}", shortened(rest.trim(), max_chars))
}
