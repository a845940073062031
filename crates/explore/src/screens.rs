//! From the words on a screen to the code behind it: through the template that has them, or through
//! a translation and its key.

use std::sync::LazyLock;

use base_db::{Db, File, Format, Genre};
use hir_lite::FileKind;
use hir_lite::search::{Term, is_distinctive, words};
use regex::Regex;
use rustc_hash::FxHashMap;
use text_search::{Pattern, Sections};

use crate::search::Wanted;
use crate::standing;
use graph::lines::Lines;
use graph::lookup;

/// Where catalogues keep a message's key: gettext, XLIFF, XML resources, and `key = message`.
const KEY_FORMS: &str = concat!(
    r#"^msgid "(.+)"|<source>(.+?)</source>|\bname="([^"]+)"|"#,
    r#"^[ \t]*["']?([A-Za-z0-9_.-]+)["']?[ \t]*(?:=>|[:=])"#,
);
/// How many lines above its message a key may stand.
const MAX_KEY_DISTANCE: u32 = 4;
/// The catalogues and the templates with most of the words, which are read.
const MAX_CATALOGUES_READ: usize = 6;
const MAX_TEMPLATES_READ: usize = 12;
/// The lines that are most like the query, which are followed.
const MAX_LABELS: usize = 12;
/// One word in common is chance.
const MIN_SHARED_WORDS: usize = 2;
/// A key that more files use is that of a common button.
const MAX_FILES_OF_KEY: usize = 10;

/// What a project's screens are made of.
#[derive(Default, PartialEq, Eq)]
pub(crate) struct Screens {
    /// Those that are not source.
    pub(crate) templates: Vec<File>,
    /// Only the English ones, if there are any.
    catalogues: Vec<File>,
}

#[base_db::query]
pub(crate) fn screens(db: &dyn Db) -> Screens {
    let mut screens = Screens::default();
    for &file in text_search::all_files(db) {
        if standing::is_translation(db, file) {
            screens.catalogues.push(file);
        } else if file.language(db).is_none() && is_view(db, file) {
            screens.templates.push(file);
        }
    }
    screens.templates.retain(|&file| FileKind::of(db, file).is_product());
    screens.catalogues.retain(|&file| !hir_lite::is_test_file(db, file));
    lookup::narrow(&mut screens.catalogues, |file| {
        words(file.path(db)).any(|word| matches!(word, "en" | "pot"))
    });
    screens
}

/// Whether a file is a template or a component, whose markup is a place to change.
pub(crate) fn is_view(db: &dyn Db, file: File) -> bool {
    hir_lite::is_component(db, file) || Format::of_file(db, file).genre == Genre::Template
}

/// A line that has some of a query's words, or that puts them on a screen.
#[derive(Clone, Copy)]
pub(crate) struct Label {
    pub(crate) file: File,
    pub(crate) line: u32,
    pub(crate) strength: f32,
}

/// What the screens of a project have of one query.
#[derive(Default)]
pub(crate) struct Sightings {
    /// Those with most of its words.
    pub(crate) templates: Vec<File>,
    /// In templates and in code, the strongest first.
    pub(crate) labels: Vec<Label>,
}

pub(crate) fn search(db: &dyn Db, wanted: &Wanted<'_>) -> Sightings {
    let _span = tracing::debug_span!("screens").entered();
    let all = screens(db);
    let templates = wanted.best_files(db, all.templates.iter(), MAX_TEMPLATES_READ);
    let catalogues = wanted.best_files(db, all.catalogues.iter(), MAX_CATALOGUES_READ);
    let mut labels = best_lines(db, wanted, &templates);
    labels.extend(uses_of_keys(db, &best_lines(db, wanted, &catalogues)));
    labels.sort_by(|a, b| b.strength.total_cmp(&a.strength));
    Sightings { templates, labels }
}

/// A line is strong if its words are rare in these files, and the query has most of them.
fn best_lines(db: &dyn Db, wanted: &Wanted<'_>, files: &[File]) -> Vec<Label> {
    let mut line_counts = FxHashMap::<Term, f32>::default();
    let (mut matching, mut all_lines) = (Vec::new(), 0.0);
    for &file in files {
        for (text, line) in base_db::line_index(db, file).text().lines().zip(1..) {
            let mut terms: Vec<Term> = words(text).filter_map(Term::of).collect();
            terms.sort_unstable();
            terms.dedup();
            let length = terms.len() as f32;
            terms.retain(|&term| wanted.has(term));
            terms.iter().for_each(|&term| *line_counts.entry(term).or_default() += 1.0);
            all_lines += 1.0;
            if terms.len() >= MIN_SHARED_WORDS {
                let strength = (terms.len() as f32 / length).sqrt();
                matching.push((Label { file, line, strength }, terms));
            }
        }
    }
    let weigh = |(label, terms): (Label, Vec<Term>)| {
        let rarity: f32 = terms.iter().map(|term| (all_lines / line_counts[term]).ln_1p()).sum();
        Label { strength: label.strength * rarity, ..label }
    };
    let mut labels: Vec<_> = matching.into_iter().map(weigh).collect();
    labels.sort_by(|a, b| b.strength.total_cmp(&a.strength));
    labels.truncate(MAX_LABELS);
    labels
}

/// The lines of the product that spell the keys of some messages. Files that share a key share its strength.
fn uses_of_keys(db: &dyn Db, messages: &[Label]) -> Vec<Label> {
    let mut keys: Vec<(String, f32)> = Vec::new();
    let mut sections = FxHashMap::default();
    for &Label { file, line, strength } in messages {
        let sections = sections.entry(file).or_insert_with(|| Sections::of(db, file));
        let Some(key) = key_among(db, file, sections, line) else { continue };
        if keys.iter().all(|(known, _)| *known != key) {
            keys.push((key, strength));
        }
    }
    let telling_ends = |key| ends_of(key).filter(|end| is_distinctive(end));
    let ends: Vec<_> = keys.iter().flat_map(|(key, _)| telling_ends(key)).collect();
    let Some(pattern) = Pattern::words(&ends) else { return Vec::new() };
    let is_wanted =
        |file| FileKind::of(db, file) <= FileKind::Template && !standing::is_translation(db, file);
    let mut places = FxHashMap::<String, Vec<(File, u32)>>::default();
    for found in text_search::search_in(db, &pattern, is_wanted) {
        let source = base_db::line_index(db, found.file);
        for hit in &found.hits {
            let text = source.line(hit.line - 1);
            for end in pattern.matches_in(text).into_iter().filter_map(|range| text.get(range)) {
                places.entry(end.to_owned()).or_default().push((found.file, hit.line));
            }
        }
    }
    let mut uses = Vec::new();
    for (key, strength) in &keys {
        let Some(lines) = telling_ends(key).find_map(|end| places.get(end)) else { continue };
        let files = lines.chunk_by(|a, b| a.0 == b.0).count();
        if files <= MAX_FILES_OF_KEY {
            let strength = strength / (files as f32).sqrt();
            uses.extend(lines.iter().map(|&(file, line)| Label { file, line, strength }));
        }
    }
    uses
}

/// A key, and then ever less of it. Code leaves out its language, or the part that its file implies.
pub(crate) fn ends_of(key: &str) -> impl Iterator<Item = &str> {
    let dots = key.match_indices('.').filter(|_| !key.contains(' '));
    std::iter::once(key).chain(dots.map(|(dot, _)| &key[dot + 1..]))
}

/// The key of the message on a line of a catalogue.
pub(crate) fn key_at(db: &dyn Db, file: File, line: u32) -> Option<String> {
    key_among(db, file, &Sections::of(db, file), line)
}

fn key_among(db: &dyn Db, file: File, sections: &Sections, line: u32) -> Option<String> {
    static KEY: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(KEY_FORMS).expect("the tests compile it"));
    sections.key_at(line).or_else(|| {
        let source = base_db::line_index(db, file);
        let mut upwards = Lines::new(line.saturating_sub(MAX_KEY_DISTANCE), line).iter().rev();
        let found = upwards.find_map(|number| KEY.captures(source.line(number - 1)))?;
        Some(found.iter().skip(1).flatten().next()?.as_str().to_owned())
    })
}
