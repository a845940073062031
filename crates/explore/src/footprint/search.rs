//! Finds the lines of each subject: names and quotes in one pass, and members through the graph.

use base_db::{Db, File, Format, Layout};
use graph::lookup::{self, Area};
use graph::mentions::{Mentions, Verdict};
use hir_lite::search::is_distinctive;
use hir_lite::{Def, Name, paths};
use rustc_hash::{FxHashMap, FxHashSet};
use text_search::{FileHits, Hit, Pattern, PatternOptions, Sections};

use super::Mark;
use super::sought::{Spellings, lowered};
use crate::query::{Query, Search, Shape, Token};

/// A name in the sentence, and the name of a listed file, were not asked for as such.
const PASSING_CLAIM: f32 = 0.5;
/// An example is wanted everywhere, so this many times the files may have it.
const EXAMPLE_TOLERANCE: f32 = 6.0;
/// A pattern is the asker's own grep, and all its lines are expected.
const PATTERN_TOLERANCE: f32 = 2.0;
/// The last part of a qualified name that nothing defines may belong to something else. It
/// mostly does where that name is a constant of a type.
const LAST_PART_FIT: f32 = 0.7;
const FOREIGN_PART_FIT: f32 = 0.1;
/// A member whose name more files mention is resolved only in those that mention its type too.
const MAX_FILES_RESOLVED: usize = 40;

/// Something whose lines are wanted.
#[derive(Clone, Copy)]
pub(crate) struct Subject<'q> {
    pub(super) typed: &'q str,
    text: &'q str,
    kind: SubjectKind,
    within: Option<&'q str>,
    pub(super) claim: f32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum SubjectKind {
    Name,
    /// A name as the place `within` defines it. Its uses may be anywhere.
    Placed,
    Example,
    Quote,
    Regex,
}

impl<'q> Subject<'q> {
    pub(crate) fn name(text: &'q str) -> Subject<'q> {
        Subject { typed: text, text, kind: SubjectKind::Name, within: None, claim: 1.0 }
    }

    /// Those of a sentence and its list.
    pub(crate) fn all_in(db: &dyn Db, query: &Query<'q>) -> Vec<Subject<'q>> {
        let searches = query.all_searches().map(Subject::of_search);
        let tokens = query.tokens.iter().filter(|token| !query.is_quoted(token));
        let mut all: Vec<_> = tokens.filter_map(|token| Subject::of_token(db, token)).collect();
        all.extend(searches);
        all.sort_by(|a, b| b.claim.total_cmp(&a.claim));
        let mut seen = FxHashSet::default();
        all.retain(|subject| seen.insert(subject.typed));
        all
    }

    fn of_search(Search { text, is_regex, within, typed }: Search<'q>) -> Subject<'q> {
        let kind = if is_regex { SubjectKind::Regex } else { SubjectKind::Quote };
        Subject { typed, text, kind, within, claim: 1.0 }
    }

    fn of_token(db: &dyn Db, token: &Token<'q>) -> Option<Subject<'q>> {
        let name = Subject::name(token.text);
        if lookup::is_glob(token.text) {
            return None;
        }
        if token.shape != Shape::Word && !lookup::files(db, token.text).is_empty() {
            // Whoever includes, imports or tests a file spells its name.
            let stem = paths::file_name(token.text).split('.').next()?.trim_start_matches('_');
            let kind = if token.is_example { SubjectKind::Example } else { SubjectKind::Name };
            let is_telling = token.is_example || (is_distinctive(stem) && token.lines.is_none());
            return is_telling.then_some(Subject {
                text: stem,
                kind,
                claim: PASSING_CLAIM,
                ..name
            });
        }
        match token.shape {
            _ if token.is_example => {
                let text =
                    lookup::segments(token.text).pop().filter(|_| token.shape != Shape::Word);
                Some(Subject {
                    text: text.unwrap_or(token.text),
                    kind: SubjectKind::Example,
                    ..name
                })
            }
            _ if token.within.is_some() => {
                let mut placed =
                    Subject { kind: SubjectKind::Placed, within: token.within, ..name };
                if placed.definitions(db).is_empty() {
                    placed.kind = SubjectKind::Name;
                }
                Some(placed)
            }
            Shape::Path if token.is_listed => Some(Subject { kind: SubjectKind::Quote, ..name }),
            _ if token.is_listed => Some(name),
            Shape::Code => Some(Subject { claim: PASSING_CLAIM, ..name }),
            _ => None,
        }
    }

    pub(super) fn tolerance(&self) -> f32 {
        match self.kind {
            SubjectKind::Example => EXAMPLE_TOLERANCE,
            SubjectKind::Regex => PATTERN_TOLERANCE,
            _ => 1.0,
        }
    }

    pub(super) fn is_example(&self) -> bool {
        self.kind == SubjectKind::Example
    }

    fn definitions(&self, db: &dyn Db) -> Vec<Def> {
        let mut defs = lookup::definitions(db, self.text);
        let area = self.area();
        defs.retain(|def| area.has(def.file.path(db)));
        defs
    }

    fn area(&self) -> Area {
        Area::new(self.within.unwrap_or_default())
    }
}

pub(crate) fn pattern_of(text: &str, is_regex: bool) -> Result<Pattern, String> {
    let options = PatternOptions { regex: is_regex, ..PatternOptions::default() };
    Pattern::new(text, options).map_err(|error| error.to_string())
}

type Marks = FxHashMap<File, Vec<Mark>>;

/// The marks of each file, and why some subjects could not be looked for.
pub(super) fn marks(db: &dyn Db, subjects: &[Subject<'_>]) -> (Marks, FxHashMap<usize, String>) {
    let (mut marks, mut errors) = (Marks::default(), FxHashMap::default());
    let areas: Vec<_> = subjects.iter().map(Subject::area).collect();
    let mut spelled = Vec::new();
    for (at, subject) in subjects.iter().enumerate() {
        let text = subject.text;
        let mut found = Vec::new();
        match subject.kind {
            SubjectKind::Regex => match pattern_of(text, true) {
                Ok(it) => {
                    found = text_search::search_in(db, &it, |file| areas[at].has(file.path(db)))
                }
                Err(error) => _ = errors.insert(at, error),
            },
            SubjectKind::Placed => {
                let name = qualified_end(text).unwrap_or(text);
                found = uses_of_member(db, name, &subject.definitions(db));
            }
            SubjectKind::Example => {
                spelled.push((at, Spellings::of_name(text, true), 1.0));
                spelled.extend(Spellings::of_ending(text).map(|it| (at, it, LAST_PART_FIT)));
            }
            SubjectKind::Quote => {
                spelled.push((at, Spellings::of_quote(text), 1.0));
                found = with_nested_keys(db, text, found);
            }
            SubjectKind::Name => {
                spelled.push((at, Spellings::of_name(text, false), 1.0));
                let last = qualified_end(text);
                let defs = last.map(|_| subject.definitions(db)).unwrap_or_default();
                match last {
                    Some(last) if is_own_name(db, last, &defs) => {
                        let is_constant = |name: &str| !name.contains(char::is_lowercase);
                        let fit = match defs.is_empty() {
                            true if is_constant(last) => FOREIGN_PART_FIT,
                            true => LAST_PART_FIT,
                            false => 1.0,
                        };
                        spelled.push((at, Spellings::of_name(last, false), fit));
                    }
                    Some(last) if !defs.is_empty() => found = uses_of_member(db, last, &defs),
                    _ => {}
                }
                if defs.is_empty() {
                    found = with_nested_keys(db, text, found);
                }
            }
        }
        for FileHits { file, hits, .. } in found {
            let mark = |Hit { line, range }| Mark { line, range, subject: at, fit: 1.0 };
            marks.entry(file).or_default().extend(hits.into_iter().map(mark));
        }
    }
    for (file, mut found) in spelled_marks(db, &spelled) {
        found.retain(|mark| areas[mark.subject].has(file.path(db)));
        if !found.is_empty() {
            marks.entry(file).or_default().extend(found);
        }
    }
    (marks, errors)
}

/// The `add` of `Cart.add`. A hyphen joins the words of one name.
fn qualified_end(text: &str) -> Option<&str> {
    let is_qualified = text.contains(['.', ':', '#', '\\', '>']);
    lookup::segments(text).pop().filter(|last| is_qualified && *last != text)
}

/// Whether a member's name needs no qualifier to be told from others.
fn is_own_name(db: &dyn Db, name: &str, defs: &[Def]) -> bool {
    is_distinctive(name) && (defs.is_empty() || hir_lite::is_unique(db, Name::new(name)))
}

/// The resolved uses of a member, and the unresolved ones that could be it.
fn uses_of_member(db: &dyn Db, name: &str, defs: &[Def]) -> Vec<FileHits> {
    let mut files: FxHashSet<_> =
        hir_lite::files_mentioning(db, Name::new(name)).into_iter().collect();
    if files.len() > MAX_FILES_RESOLVED {
        let owners = defs.iter().filter_map(|def| def.item(db).qualifiers().next());
        let near = owners.flat_map(|owner| hir_lite::files_mentioning(db, Name::new(owner)));
        files = near.filter(|file| files.contains(file)).collect();
    }
    files.extend(defs.iter().map(|def| def.file));
    let mentions = Mentions::find_in(db, &[name], defs, |file| files.contains(&file));
    mentions.with(&[Verdict::Known, Verdict::Named, Verdict::Unresolved])
}

/// Reads each file once for all spellings, which come with their subject and their best fit.
fn spelled_marks(db: &dyn Db, spelled: &[(usize, Spellings, f32)]) -> Vec<(File, Vec<Mark>)> {
    let all = spelled.iter().flat_map(|(_, spellings, _)| &spellings.all);
    let Some(pattern) = Pattern::any_case(&all.map(String::as_str).collect::<Vec<_>>()) else {
        return Vec::new();
    };
    let read = |text: &str, hits: Vec<Hit>| {
        let mut marks = Vec::new();
        for hit in hits {
            let (start, line) = hit.line_in(text);
            let lowered = lowered(line);
            for &(subject, ref spellings, best) in spelled {
                if let Some((fit, found)) = spellings.find(line, &lowered) {
                    let range = (start + found.start) as u32..(start + found.end) as u32;
                    marks.push(Mark { line: hit.line, range, subject, fit: fit * best });
                }
            }
        }
        marks
    };
    text_search::scan(db, &pattern, |_| true, read)
}

/// Adds the lines where YAML or JSON spell a dotted key level by level.
pub(crate) fn with_nested_keys(db: &dyn Db, key: &str, mut found: Vec<FileHits>) -> Vec<FileHits> {
    let last = key.rsplit_once('.').filter(|_| !key.contains([' ', '/']));
    let Some(pattern) = last.and_then(|(_, last)| Pattern::words(&[last])) else { return found };
    let is_new = |file| found.iter().all(|hits| hits.file != file);
    let has_keys = |file: File| Format::of(file.path(db)).layout == Layout::Keys && is_new(file);
    for mut hits in text_search::search_in(db, &pattern, has_keys) {
        let sections = Sections::of(db, hits.file);
        let is_key = |path: String| path == key || path.ends_with(&format!(".{key}"));
        hits.hits.retain(|hit| sections.key_at(hit.line).is_some_and(is_key));
        found.push(hits);
    }
    found.retain(|hits| !hits.hits.is_empty());
    found.sort_by_key(|hits| (hits.kind, hits.file.path(db)));
    found
}
