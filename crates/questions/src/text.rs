//! The lines that have a text or match a regular expression, in every file.

use base_db::{Db, File, RootDatabase, SkipReason};
use globset::GlobMatcher;
use hir_lite::paths;
use text_search::{Listing, Pattern, PatternOptions, gaps};

use crate::globs::Globs;
use crate::page::{self, Page};
use crate::subject;
use crate::{Error, SkippedFile};

/// How many of the files whose lines are left out are named with their counts.
const MAX_FILES_COUNTED: usize = 30;
/// How many files that were not searched are named. `status` has them all.
const MAX_GAPS_SHOWN: usize = 5;

/// How and where `Snapshot::text` searches.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct TextOptions {
    /// Whether the pattern is a regular expression, in ripgrep's syntax.
    pub regex: bool,
    /// Whether upper and lower case are alike.
    pub ignore_case: bool,
    /// Whether a match must have no letter, digit or `_` beside it.
    pub whole_word: bool,
    /// Only these files and folders; by default, all.
    pub paths: Vec<String>,
    /// Only the files that match one of these, and none of those that start with `!`. A glob is
    /// tried on the path and the name of a file and of each folder above it. One entry may list
    /// several globs, with commas between them.
    pub globs: Vec<String>,
    /// The most lines to return; by default, all. The others are counted.
    pub limit: Option<usize>,
}

/// The answer of `Snapshot::text`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "camelCase"))]
#[non_exhaustive]
pub struct TextMatches {
    /// What was searched for.
    pub pattern: String,
    /// The lines that match.
    pub matches: Listing,
    /// The files and folders that might have a match and were not searched. Dependencies, build
    /// output, binary files and what the project ignores are not among them.
    pub not_searched: Vec<SkippedFile>,
    /// The globs and paths that select no file to search, in words for a user.
    pub notices: Vec<String>,
}

/// Every line that has a text, in source and in all other text files, with what encloses it.
pub fn text(db: &RootDatabase, pattern: &str, options: &TextOptions) -> Result<TextMatches, Error> {
    let compiled = compile(pattern, options)?;
    let filter = Filter::new(db, options)?;
    let found = text_search::search_in(db, &compiled, |file| filter.admits(file.path(db)));
    let mut skipped = gaps::unsearched(db);
    if found.is_empty() {
        skipped.extend(gaps::hidden_repositories(db));
    }
    skipped.retain(|gap| filter.admits(&gap.path));
    skipped.extend(filter.skipped_by_name(db));
    skipped.sort_by(|a, b| a.path.cmp(&b.path));
    skipped.dedup();
    Ok(TextMatches {
        pattern: pattern.to_owned(),
        matches: Listing::new(db, &found, options.limit.unwrap_or(usize::MAX)),
        not_searched: skipped.into_iter().map(SkippedFile::new).collect(),
        notices: filter.notices(db),
    })
}

fn compile(pattern: &str, options: &TextOptions) -> Result<Pattern, Error> {
    let (chars, limit) = (pattern.chars().count(), explore::MAX_QUERY_CHARS);
    if chars == 0 {
        return Err(Error::EmptyQuery);
    }
    if chars > limit {
        return Err(Error::QueryTooLong { chars, limit });
    }
    let &TextOptions { regex, ignore_case, whole_word, .. } = options;
    Pattern::new(pattern, PatternOptions { regex, ignore_case, whole_word })
        .map_err(|error| Error::BadPattern { pattern: pattern.into(), reason: error.to_string() })
}

struct Filter {
    paths: Vec<String>,
    globs: Globs,
}

impl Filter {
    fn new(db: &dyn Db, options: &TextOptions) -> Result<Filter, Error> {
        let mut filter = Filter { paths: Vec::new(), globs: Globs::default() };
        for typed in &options.paths {
            let path = graph::lookup::relative(db, typed);
            let is_there = |file: &File| is_at_or_below(file.path(db), &path);
            if text_search::all_files(db).iter().any(is_there) {
                filter.paths.push(path);
            } else {
                let files = subject::find_files(db, typed)?.into_iter();
                filter.paths.extend(files.map(|file| file.path(db).to_owned()));
            }
        }
        let matches_a_file = |glob: &GlobMatcher| {
            searched_paths(db).any(|path| filter.is_in_paths(path) && matches(glob, path))
        };
        filter.globs = Globs::new(&options.globs, matches_a_file)?;
        Ok(filter)
    }

    fn admits(&self, path: &str) -> bool {
        self.is_in_paths(path) && self.globs.admit(|glob| matches(glob, path))
    }

    fn is_in_paths(&self, path: &str) -> bool {
        self.paths.is_empty() || self.paths.iter().any(|place| is_at_or_below(path, place))
    }

    fn notices(&self, db: &dyn Db) -> Vec<String> {
        let noun =
            if self.paths.is_empty() { "searched file" } else { "searched file in those paths" };
        let is_any_admitted = searched_paths(db).any(|path| self.admits(path));
        let mut notices = self.globs.notices(noun, is_any_admitted);
        if notices.is_empty() && !is_any_admitted && !self.paths.is_empty() {
            notices.push("No file in those paths is searched.".to_owned());
        }
        notices
    }

    /// The skipped files that were asked for by their own paths, whatever they hold.
    fn skipped_by_name(&self, db: &dyn Db) -> Vec<gaps::Blindspot> {
        let named = self.paths.iter().filter_map(|path| text_search::file_at(db, path));
        named.filter_map(|file| gaps::skipped(db, file)).collect()
    }
}

fn searched_paths(db: &dyn Db) -> impl Iterator<Item = &str> {
    let files = text_search::all_files(db).iter();
    files.filter(|file| file.has_text(db)).map(|file| file.path(db))
}

fn matches(glob: &GlobMatcher, path: &str) -> bool {
    let mut places = paths::ancestors(path).chain([path]).filter(|it| !it.is_empty());
    places.any(|place| glob.is_match(place) || glob.is_match(paths::file_name(place)))
}

fn is_at_or_below(path: &str, place: &str) -> bool {
    path == place || graph::lookup::is_below(path, place)
}

impl TextMatches {
    /// Whether any line matches.
    pub fn found(&self) -> bool {
        self.matches.total_lines > 0
    }

    /// The answer as plain text of at most `max_chars` characters.
    pub fn render(&self, max_chars: Option<usize>) -> String {
        let (matches, pattern) = (&self.matches, base_db::printable(&self.pattern));
        let lines = matches.line_count();
        Page::fit(max_chars, crate::Gaps::NONE, lines, |page, shown| {
            if !self.found() {
                page.line(format_args!("# No line matches `{pattern}`"));
            } else if shown < matches.total_lines {
                page.line(format_args!("# `{pattern}`: {shown} of {}", matches.totals()));
            } else {
                page.line(format_args!("# `{pattern}`: {}", matches.totals()));
            }
            self.notices.iter().for_each(|notice| page.line(notice));
            // Under a low ceiling, lines come before counts.
            let counted = if shown < lines { shown } else { usize::MAX };
            page.text(&matches.render(shown, counted.min(MAX_FILES_COUNTED)));
            if shown < matches.total_lines {
                page.line("To see those, ask again with their paths or a glob.");
            }
            if !self.not_searched.is_empty() {
                page.paragraph(format_args!(
                    "Not searched: {}.",
                    gaps_in_words(&self.not_searched)
                ));
            }
        })
    }
}

/// Files of secrets are only counted: a name would invite the reader to open the file and look.
fn gaps_in_words(gaps: &[SkippedFile]) -> String {
    let secret = SkipReason::Secret.to_string();
    let (secrets, others): (Vec<_>, Vec<_>) = gaps.iter().partition(|it| it.reason == secret);
    let named = others.iter().map(|it| format!("{} ({})", it.path, it.reason));
    let named = page::inline(named, MAX_GAPS_SHOWN);
    if secrets.is_empty() {
        return named;
    }
    let counted = format!("{} that {secret}", page::count(secrets.len(), "path"));
    if others.is_empty() { counted } else { format!("{named}; {counted}") }
}
