//! The sections of files that are not source, found by a line or by the words of a query.

use base_db::{Db, File};
use hir_lite::FileKind;
use hir_lite::search::Term;
use rustc_hash::FxHashSet;
use text_search::Sections;

use crate::query::{Query, is_one_of};
use crate::search::{Wanted, terms_in};
use graph::lines::Lines;

/// A longer section is read in the sections that it holds.
const MAX_SECTION_LINES: u32 = 60;
/// What is shown on each side of a line that is in no such section.
const SURROUNDING_LINES: u32 = 4;
const NEARBY_LINES: u32 = 8;
/// The files that have most of the words, which are read.
const MAX_FILES_READ: usize = 8;
const DOCUMENT_WORDS: [&str; 6] =
    ["docs", "documentation", "documented", "guide", "manual", "readme"];

pub(crate) struct Passage {
    pub(crate) file: File,
    pub(crate) name: String,
    pub(crate) lines: Lines,
    /// The share of the query's words that it and its path have.
    pub(crate) share: f32,
}

/// Whether documents are searched beside templates, settings and schemas.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Documents {
    Searched,
    IfAskedFor,
}

/// The section around a line.
pub(crate) fn around(db: &dyn Db, file: File, line: u32) -> Lines {
    let sections = Sections::of(db, file);
    let around = sections.around(line).map(|it| Lines::new(it.first_line, it.last_line));
    let nearby = Lines::new(line.saturating_sub(SURROUNDING_LINES), line + SURROUNDING_LINES);
    let lines =
        around.take_while(|lines| lines.count() <= MAX_SECTION_LINES).find(|it| it.count() > 1);
    let lines = lines.unwrap_or(nearby);
    Lines::new(lines.first, lines.last.min(Lines::of_file(db, file).last))
}

/// The short section of a text that starts on a line, such as a schema's message.
pub(crate) fn opened_by(db: &dyn Db, file: File, line: u32) -> Option<Lines> {
    if file.language(db).is_some() {
        return None;
    }
    let sections = Sections::of(db, file);
    let section = sections.around(line).next().filter(|it| it.first_line == line)?;
    let lines = Lines::new(section.first_line, section.last_line);
    (2..=MAX_SECTION_LINES / 2).contains(&lines.count()).then_some(lines)
}

/// The lines on both sides of one, enough to see the statement or the tag that it is in.
pub(crate) fn nearby(db: &dyn Db, file: File, line: u32) -> Lines {
    let last = Lines::of_file(db, file).last.min(line + NEARBY_LINES);
    Lines::new(line.saturating_sub(NEARBY_LINES), last)
}

/// The passages of the project that have a query's words, the best first.
pub(crate) fn search(db: &dyn Db, query: &Query<'_>, documents: Documents) -> Vec<Passage> {
    let wanted = Wanted::of(db, query, &DOCUMENT_WORDS);
    let with_documents = documents == Documents::Searched
        || query.tokens.iter().any(|token| is_one_of(token.text, &DOCUMENT_WORDS));
    let documents = if with_documents { &texts(db).documents[..] } else { &[] };
    let files = wanted.best_files(db, texts(db).product.iter().chain(documents), MAX_FILES_READ);
    passages_of(db, &wanted, &files)
}

/// The same within one file.
pub(crate) fn search_file(db: &dyn Db, query: &Query<'_>, file: File) -> Vec<Passage> {
    if FileKind::of(db, file) == FileKind::Data {
        return Vec::new();
    }
    let mut wanted = Wanted::of(db, query, &DOCUMENT_WORDS);
    wanted.leave_out(file.path(db));
    passages_of(db, &wanted, &[file])
}

#[derive(Default, PartialEq, Eq)]
struct Texts {
    product: Vec<File>,
    documents: Vec<File>,
}

#[base_db::query]
fn texts(db: &dyn Db) -> Texts {
    let mut texts = Texts::default();
    for &file in text_search::all_files(db).iter().filter(|file| file.language(db).is_none()) {
        let is_style = base_db::Format::of_file(db, file).genre == base_db::Genre::Style;
        match FileKind::of(db, file) {
            FileKind::Documentation => texts.documents.push(file),
            kind if kind.is_product() && !is_style => texts.product.push(file),
            _ => {}
        }
    }
    texts
}

fn passages_of(db: &dyn Db, wanted: &Wanted<'_>, files: &[File]) -> Vec<Passage> {
    let mut passages = Vec::new();
    let weigh_all = || {
        for &file in files {
            let in_path = terms_in([file.path(db)]);
            for WordedLines { name, lines, terms } in worded_pieces(db, file) {
                let share = wanted.share_of(|it| terms.contains(it) || in_path.contains(it));
                passages.push(Passage { file, name: name.clone(), lines: *lines, share });
            }
        }
    };
    base_db::with_prefetch(db, files, |db, &file| _ = worded_pieces(db, file), weigh_all);
    passages.retain(|passage| passage.share > 0.0);
    passages.sort_by(|a, b| b.share.total_cmp(&a.share));
    passages
}

#[derive(PartialEq, Eq)]
struct WordedLines {
    name: String,
    lines: Lines,
    terms: FxHashSet<Term>,
}

/// The largest files have the words of nearly every query.
#[base_db::query(capacity = 32)]
fn worded_pieces(db: &dyn Db, file: File) -> Vec<WordedLines> {
    let source = base_db::line_index(db, file);
    let worded = |(name, lines): (String, Lines)| {
        let terms = terms_in(lines.iter().map(|number| source.line(number - 1)));
        WordedLines { name, lines, terms }
    };
    pieces(db, file).into_iter().map(worded).collect()
}

/// The outermost sections that are short enough to read, and what lies between them.
fn pieces(db: &dyn Db, file: File) -> Vec<(String, Lines)> {
    let mut pieces: Vec<(String, Lines)> = Vec::new();
    for section in Sections::of(db, file).all() {
        let lines = Lines::new(section.first_line, section.last_line);
        let is_inside = pieces.last().is_some_and(|(_, outer)| outer.covers(lines));
        if !is_inside && (2..=MAX_SECTION_LINES).contains(&lines.count()) {
            pieces.push((section.name.clone(), lines));
        }
    }
    let taken: Vec<_> = pieces.iter().map(|&(_, lines)| lines).collect();
    for gap in Lines::of_file(db, file).without(&taken) {
        let step = MAX_SECTION_LINES / 2;
        let piece = |first: u32| (String::new(), Lines::new(first, gap.last.min(first + step - 1)));
        pieces.extend(gap.iter().step_by(step as usize).map(piece));
    }
    pieces
}
