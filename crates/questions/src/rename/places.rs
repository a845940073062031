//! Collects the places that are edited, and those that are in doubt.

use std::collections::BTreeMap;

use base_db::{Db, File, SkipReason};
use graph::mentions::{Mentions, Verdict};
use hir_lite::tokens::{self, Stance};
use hir_lite::{FileKind, TextRange};
use text_search::{FileHits, Hit, Pattern};

use super::judge::{Judge, Ruling};
use super::subject::Subject;
use super::{derived, refusal};
use crate::Error;

#[derive(Default)]
pub(super) struct Places {
    /// Those of a file are together, in order.
    pub(super) edits: Vec<(File, TextRange, Change)>,
    pub(super) doubtful: Vec<FileHits>,
}

/// Which meaning of a word changes. In `{ name }` it has two.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Change {
    Whole,
    Key,
    Value,
}

impl Places {
    pub(super) fn of(db: &dyn Db, subject: &Subject<'_>) -> Result<Places, Error> {
        let places = Places::judged(db, subject, false)?;
        let keeps_key =
            !subject.defs.is_empty() && places.edits.iter().any(|it| it.2 == Change::Value);
        if keeps_key { Places::judged(db, subject, true) } else { Ok(places) }
    }

    /// `keeps_key` says that some record goes on holding the subject under its old name.
    fn judged(db: &dyn Db, subject: &Subject<'_>, keeps_key: bool) -> Result<Places, Error> {
        let mut places = Places::default();
        let Some(pattern) = Pattern::words(&[&subject.name]) else { return Ok(places) };
        let is_foreign = |file| !subject.is_related(db, file) && !subject.defs.is_empty();
        let leads = Mentions::find_in(db, &[&subject.name], &subject.defs, is_foreign)
            .with(&[Verdict::Likely]);
        let derived = derived::pattern(db, subject);
        for file in files(db, subject, &pattern, derived.as_ref())? {
            let led = leads.iter().find(|it| it.file == file).map_or(&[][..], |it| &it.hits);
            let first = places.edits.len();
            let mut doubts =
                places.add_file(&Judge::new(db, subject, file, led, keeps_key), &pattern);
            let problem = hir_lite::problem(db, file).filter(|_| subject.is_related(db, file));
            if let Some(problem) = problem.filter(|_| !doubts.is_empty()) {
                return Err(refusal(format!(
                    "{} has the name, and is not wholly understood: {problem}",
                    file.path(db)
                )));
            }
            let edited = &places.edits[first..];
            let is_edited = |word: &TextRange| {
                let next = edited.partition_point(|it| it.1.start < word.start);
                edited.get(next).is_some_and(|it| it.1.end <= word.end)
            };
            let longer = derived.iter().flat_map(|it| words(db, file, it));
            doubts.extend(longer.filter(|it| !is_edited(it)));
            places.doubtful.extend(by_line(db, file, doubts));
        }
        Ok(places)
    }

    /// Gives its doubtful words.
    fn add_file(&mut self, judge: &Judge<'_>, pattern: &Pattern) -> Vec<TextRange> {
        let Judge { db, file, subject, .. } = *judge;
        let mut words = words(db, file, pattern);
        // A keyword may have the name inside a longer word.
        words.extend(judge.wires.values().filter(|it| it.slice(judge.text()) == subject.name));
        words.sort_by_key(|it| it.start);
        words.dedup();
        let stances = match subject.is_related(db, file) {
            true => tokens::stances(db, file, &words),
            false => vec![Stance::Unknown; words.len()],
        };
        let mut doubtful = Vec::new();
        for (word, stance) in words.into_iter().zip(stances) {
            // `import name as name` passes it on.
            let repeats = |&(edited, last, _): &(File, TextRange, Change)| {
                edited == file
                    && judge.text().get(last.end as usize..word.start as usize) == Some(" as ")
            };
            match judge.rule(word, stance) {
                Ruling::Edit(change) => self.edits.push((file, word, change)),
                _ if stance == Stance::Bare && self.edits.last().is_some_and(repeats) => {
                    self.edits.push((file, word, Change::Whole));
                }
                Ruling::Doubt => doubtful.push(word),
                Ruling::Other => {}
            }
        }
        doubtful
    }
}

/// Those that may have a use, by path.
fn files(
    db: &dyn Db,
    subject: &Subject<'_>,
    pattern: &Pattern,
    derived: Option<&Pattern>,
) -> Result<Vec<File>, Error> {
    if subject.defs.is_empty() && subject.labelled_in(db).is_none() {
        return Ok(vec![subject.file]);
    }
    refuse_unread(db, subject)?;
    let found = [pattern].into_iter().chain(derived).flat_map(|it| text_search::search(db, it));
    let mut files: Vec<_> = found.map(|it| it.file).collect();
    files.extend(subject.defs.iter().flat_map(|&it| hir_lite::wiring::files_reaching(db, it)));
    files.sort_by_key(|it| it.path(db));
    files.dedup();
    Ok(files)
}

pub(super) fn words(db: &dyn Db, file: File, pattern: &Pattern) -> Vec<TextRange> {
    let found = pattern.matches_in(base_db::line_index(db, file).text()).into_iter();
    found.map(|it| TextRange { start: it.start as u32, end: it.end as u32 }).collect()
}

fn by_line(db: &dyn Db, file: File, words: Vec<TextRange>) -> Option<FileHits> {
    let lines = base_db::line_index(db, file);
    let firsts: BTreeMap<_, _> =
        words.iter().rev().map(|it| (lines.line_of(it.start) + 1, it.start..it.end)).collect();
    let hits: Vec<_> = firsts.into_iter().map(|(line, range)| Hit { line, range }).collect();
    (!hits.is_empty()).then(|| FileHits { file, kind: FileKind::of(db, file), hits })
}

fn refuse_unread(db: &dyn Db, subject: &Subject<'_>) -> Result<(), Error> {
    use SkipReason::{Crashed, TooLarge, Unreadable};
    for &file in hir_lite::all_files(db) {
        if let Some(reason @ (Unreadable(_) | TooLarge | Crashed(_))) = file.skip_reason(db)
            && subject.is_related(db, file)
        {
            return Err(refusal(format!(
                "{} may have a use, and is not read: {reason}",
                file.path(db)
            )));
        }
    }
    Ok(())
}
