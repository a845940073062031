//! Reads the files that a pattern's needs let through, on all cores.

use std::ops::Range;

use base_db::{Db, File, parallel};
use grep_matcher::Matcher;
use grep_searcher::{Searcher, SearcherBuilder, Sink, SinkMatch};
use hir_lite::FileKind;

use crate::{Pattern, sieve};

/// The matching lines of one file.
#[derive(Clone, PartialEq, Eq)]
pub struct FileHits {
    pub file: File,
    pub kind: FileKind,
    /// In order; at least one.
    pub hits: Vec<Hit>,
}

#[derive(Clone, PartialEq, Eq)]
pub struct Hit {
    /// Counting from one.
    pub line: u32,
    /// The bytes of the line's first match, in the file's shown text.
    pub range: Range<u32>,
}

impl Hit {
    /// Where its line starts in the text that was searched, and that line.
    pub fn line_in<'t>(&self, text: &'t str) -> (usize, &'t str) {
        let before = &text.as_bytes()[..self.range.start as usize];
        let start = memchr::memrchr(b'\n', before).map_or(0, |end| end + 1);
        (start, text[start..].lines().next().unwrap_or_default())
    }
}

/// Every line that matches, by kind of file and then by path.
pub fn search(db: &dyn Db, pattern: &Pattern) -> Vec<FileHits> {
    search_in(db, pattern, |_| true)
}

pub fn search_in(
    db: &dyn Db,
    pattern: &Pattern,
    is_wanted: impl Fn(File) -> bool,
) -> Vec<FileHits> {
    let found = search_with(db, pattern, is_wanted, |_, _| ());
    found.into_iter().map(|(hits, _)| hits).collect()
}

/// The same, with what `read` makes of each hit in the file's text.
pub fn search_with<T: Send>(
    db: &dyn Db,
    pattern: &Pattern,
    is_wanted: impl Fn(File) -> bool,
    read: impl Fn(&str, &Hit) -> T + Sync,
) -> Vec<(FileHits, Vec<T>)> {
    let read_all =
        |text: &str, hits: Vec<Hit>| (hits.iter().map(|it| read(text, it)).collect(), hits);
    let of_file =
        |(file, (read, hits))| (FileHits { file, kind: FileKind::of(db, file), hits }, read);
    let mut found: Vec<_> =
        scan(db, pattern, is_wanted, read_all).into_iter().map(of_file).collect();
    found.sort_by_key(|(file, _)| file.kind);
    found
}

/// What `read` makes of the text and the hits of each file that has any, by path.
pub fn scan<T: Send>(
    db: &dyn Db,
    pattern: &Pattern,
    is_wanted: impl Fn(File) -> bool,
    read: impl Fn(&str, Vec<Hit>) -> T + Sync,
) -> Vec<(File, T)> {
    let sieved = sieve::sieves(db).filter(|(_, sieve)| pattern.may_match(sieve));
    let files: Vec<File> = sieved.map(|&(file, _)| file).filter(|&file| is_wanted(file)).collect();
    // What other threads read is no dependency of the caller, but the sieves are, and cover it.
    let found = parallel::map(db, &files, |db, &file| {
        // It may rule out only what the shown text would, or a result could confirm a guess at a secret.
        let unmasked = base_db::file_text(db, file);
        if !pattern.may_match_shown(&unmasked) {
            return None;
        }
        let text = base_db::as_shown(db, file, unmasked);
        let hits = hits_in(&text, pattern);
        (!hits.is_empty()).then(|| (file, read(&text, hits)))
    });
    found.flatten().collect()
}

fn hits_in(text: &str, pattern: &Pattern) -> Vec<Hit> {
    let mut sink = Collector { pattern, hits: Vec::new() };
    let mut searcher = SearcherBuilder::new().bom_sniffing(false).build();
    // Neither a slice nor this sink can fail.
    _ = searcher.search_slice(&pattern.matcher, pattern.haystack(text).as_bytes(), &mut sink);
    sink.hits
}

struct Collector<'a> {
    pattern: &'a Pattern,
    hits: Vec<Hit>,
}

impl Sink for Collector<'_> {
    type Error = std::io::Error;

    fn matched(&mut self, _: &Searcher, line: &SinkMatch<'_>) -> std::io::Result<bool> {
        let first = self.pattern.matcher.find(line.bytes()).ok().flatten();
        let (start, end) = first.map_or((0, 0), |found| (found.start(), found.end()));
        let offset = line.absolute_byte_offset() as u32;
        let range = offset + start as u32..offset + end as u32;
        self.hits.push(Hit { line: line.line_number().unwrap_or(1) as u32, range });
        Ok(true)
    }
}
