//! What is indexed, and what is not and why.

mod render;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use base_db::{ConfigProblem, Content, Db, Format, Genre};
use text_search::gaps::{self, Blindspot};

use crate::{Error, source};

/// What is indexed, and what is not and why.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "camelCase"))]
#[non_exhaustive]
pub struct Status {
    /// The number of indexed source files.
    pub files: usize,
    /// Those files by language, the most common first.
    pub languages: Vec<LanguageCount>,
    /// Source files, manifests and folders that were found and not indexed, by path.
    pub skipped: Vec<SkippedFile>,
    /// Indexed files in which some syntax was not understood, by path.
    pub partly_parsed: Vec<SkippedFile>,
    /// The paths of editor buffers that differ from the disk, in order.
    pub unsaved: Vec<String>,
    /// Mistakes in `codegraph.json`. The rest of that file still applies.
    pub config_problems: Vec<ConfigProblem>,
    /// Code and templates that are searched as text and not parsed, by language, the most common
    /// first.
    pub unread_languages: Vec<LanguageCount>,
    /// All other files that are searched as text, by format, the most common first.
    pub text_formats: Vec<LanguageCount>,
    /// The files that are not source and are not searched either, by path.
    pub skipped_text: Vec<SkippedFile>,
    /// Manifests that do not parse, by path, each with its line.
    pub broken_manifests: Vec<SkippedFile>,
    /// Repositories inside the project that `.gitignore` hides, by path.
    pub hidden_repositories: Vec<SkippedFile>,
    /// Indexed files whose encoding is a guess or does not fit all their bytes, by path.
    pub doubtful_encodings: Vec<SkippedFile>,
    /// Where installed libraries are read from, each as its ecosystem and its folder.
    pub environments: Vec<String>,
}

/// How many files are in one language.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "camelCase"))]
#[non_exhaustive]
pub struct LanguageCount {
    /// The name of the language, as `codegraph.json` spells it.
    pub language: String,
    /// The number of indexed files.
    pub files: usize,
}

/// A file or folder that is not indexed, or not all of it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "camelCase"))]
#[non_exhaustive]
pub struct SkippedFile {
    /// Its path. That of a folder ends in `/`.
    pub path: String,
    /// Why, in words for a user.
    pub reason: String,
}

impl SkippedFile {
    pub(crate) fn new(Blindspot { path, reason }: Blindspot) -> SkippedFile {
        SkippedFile { path, reason }
    }
}

/// Fails with [`Error::NoSource`] if no file is in a supported language.
pub fn require_source(db: &dyn Db) -> Result<(), Error> {
    if hir_lite::source_count(db) == 0 {
        return Err(Error::NoSource(db.root().map(Into::into)));
    }
    Ok(())
}

/// The paths of the indexed source files, in order.
pub fn source_files(db: &dyn Db) -> Vec<String> {
    let indexed = hir_lite::all_files(db).iter().filter(|&&file| source::is_source(db, file));
    indexed.map(|file| file.path(db).to_owned()).collect()
}

/// What is indexed, and what is not and why.
pub fn status(db: &dyn Db) -> Status {
    let mut status = Status {
        files: hir_lite::source_count(db),
        config_problems: base_db::config_problems(db).to_vec(),
        ..Status::default()
    };
    let mut languages = BTreeMap::<_, usize>::new();
    for file in hir_lite::all_files(db) {
        let (path, content) = (file.path(db), file.content(db));
        if let Content::Skipped(reason) = content {
            status.skipped.push(SkippedFile { path: path.to_owned(), reason: reason.to_string() });
        } else if let Some(language) = file.language(db) {
            *languages.entry(language.0).or_default() += 1;
        }
    }
    for (path, reason) in base_db::skipped_folders(db) {
        status.skipped.push(SkippedFile { path: format!("{path}/"), reason: reason.to_string() });
    }
    for (file, problem) in hir_lite::files_with_problems(db, |all| all) {
        let path = file.path(db).to_owned();
        status.partly_parsed.push(SkippedFile { path, reason: problem.to_string() });
    }
    for (path, doubt) in base_db::encoding_doubts(db) {
        let file = SkippedFile { path: path.clone(), reason: doubt.to_string() };
        status.doubtful_encodings.push(file);
    }
    status.skipped.sort_by(|a, b| a.path.cmp(&b.path));
    status.languages = most_common_first(languages);
    let environments = libraries::environments(db).into_iter();
    status.environments = environments.map(|(name, place)| format!("{name}: {place}")).collect();
    add_text(db, &mut status);
    status
}

fn add_text(db: &dyn Db, status: &mut Status) {
    let (mut code, mut other) = (BTreeMap::new(), BTreeMap::new());
    for &file in text_search::all_files(db) {
        let (path, content) = (file.path(db), file.content(db));
        status.unsaved.extend(content.is_unsaved().then(|| path.to_owned()));
        if file.language(db).is_none() && content.hash().is_some() {
            let Format { name, genre, .. } = Format::of_file(db, file);
            let is_code = matches!(genre, Genre::Code | Genre::Script | Genre::Template);
            let counts = if is_code { &mut code } else { &mut other };
            *counts.entry(name).or_default() += 1;
        }
    }
    status.unread_languages = most_common_first(code);
    status.text_formats = most_common_first(other);

    let skipped = base_db::text_files(db).iter().filter_map(|&file| gaps::skipped(db, file));
    status.skipped_text = skipped.map(SkippedFile::new).collect();
    let broken = gaps::broken_manifests(db).iter().map(|(_, gap)| gap.clone());
    status.broken_manifests = broken.map(SkippedFile::new).collect();
    let hidden = gaps::hidden_repositories(db).into_iter();
    status.hidden_repositories = hidden.map(SkippedFile::new).collect();
}

fn most_common_first(files: BTreeMap<&str, usize>) -> Vec<LanguageCount> {
    let count = |(language, files): (&str, _)| LanguageCount { language: language.into(), files };
    let mut counts: Vec<_> = files.into_iter().map(count).collect();
    counts.sort_by_key(|count| Reverse(count.files));
    counts
}
