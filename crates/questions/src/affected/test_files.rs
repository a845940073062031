//! The files of tests: which of them can be run, and which of them mention a name.

use std::cell::OnceCell;

use base_db::{Db, File, LanguageTag, LineIndex, Role, RootDatabase, parallel};
use graph::lookup::is_below;
use hir_lite::facts::Origin;
use hir_lite::kept::Volume;
use hir_lite::{Flags, ItemRef, LanguageSet, SiteSpan, TextRange, paths, sketch};
use rustc_hash::{FxHashMap, FxHashSet};
use text_search::Sieves;

use super::runners::{
    self, BROWSER_MODULES, BROWSER_RUNNER, BROWSER_RUNNER_TESTS, BROWSER_TESTS, INLINE_TESTS, Part,
    Suite, TEST_CALLS,
};

/// Where one in this many of a language's test files is named as a test, that is the project's
/// convention, and the other files there are helpers and fixtures.
const CONVENTION_RATIO: usize = 4;
/// The words that mark a file name as that of a test.
const TEST_MARKS: [&str; 4] = ["test", "tests", "spec", "specs"];
/// The endings of a stem that do.
const TEST_ENDINGS: [&str; 4] = [".cy", ".e2e", "IT", "Cest"];
/// Part of the name of a folder that holds what tests have recorded.
const RECORD_MARKS: [&str; 4] = ["snap", "screenshot", "cassette", "approv"];

pub(super) struct TestFiles {
    files: Vec<File>,
    named_by_convention: FxHashSet<LanguageTag>,
    /// Those with a file below them that is named as a test.
    folders_with_tests: FxHashSet<String>,
    /// By the letters of their names, without the mark of a test.
    by_subject: FxHashMap<String, Vec<File>>,
    /// Those that declare a test by a call.
    declaring: FxHashSet<File>,
    /// Those that import what drives a browser.
    driving: FxHashSet<File>,
    /// Those that a runner loads by itself, though they may be named like tests.
    support: FxHashSet<File>,
    /// By path, with the files of the product that have tests in them.
    runnable: OnceCell<Vec<File>>,
}

impl TestFiles {
    pub(super) fn new(db: &dyn Db) -> TestFiles {
        let mut files = hir_lite::all_files(db).to_vec();
        files.retain(|&file| hir_lite::is_test_file(db, file));
        let mut counts: FxHashMap<LanguageTag, (usize, usize)> = FxHashMap::default();
        for file in &files {
            let Some(language) = file.language(db) else { continue };
            let (named, all) = counts.entry(language).or_default();
            *named += usize::from(is_named_as_test(file.path(db)));
            *all += 1;
        }
        counts.retain(|_, (named, all)| *named * CONVENTION_RATIO >= *all);
        let mut by_subject = FxHashMap::<_, Vec<_>>::default();
        for &file in &files {
            let stem = letters(paths::stem(file.path(db)));
            let subjects = TEST_MARKS
                .iter()
                .flat_map(|mark| [stem.strip_prefix(mark), stem.strip_suffix(mark)]);
            subjects
                .flatten()
                .for_each(|subject| by_subject.entry(subject.to_owned()).or_default().push(file));
        }
        let named = files.iter().map(|file| file.path(db)).filter(|path| is_named_as_test(path));
        let folders_with_tests = named.flat_map(paths::ancestors).map(str::to_owned).collect();
        let named_by_convention = counts.into_keys().collect();
        let is_support = |file: &File| {
            let path = file.path(db);
            let rows = runners::CONVENTIONS.iter().filter(|row| row.marker.is_empty());
            let mut rows = rows.filter(|row| matches!(row.part, Part::Setup | Part::Helpers));
            rows.any(|row| runners::start_of(row.paths, path).is_some())
                || path.contains(runners::MOCKS_FOLDER)
        };
        TestFiles {
            support: files.iter().copied().filter(is_support).collect(),
            declaring: TEST_CALLS
                .iter()
                .flat_map(|name| sketch::files::calling(db, name))
                .collect(),
            driving: BROWSER_MODULES
                .iter()
                .flat_map(|it| sketch::files::importing(db, it))
                .collect(),
            runnable: OnceCell::new(),
            files,
            named_by_convention,
            folders_with_tests,
            by_subject,
        }
    }

    /// Whether an item is test code in a file that a test runner would be given.
    pub(super) fn runs(&self, db: &dyn Db, item: ItemRef<'_>) -> bool {
        if !hir_lite::is_test_file(db, item.file) {
            return item.flags.contains(Flags::TEST);
        }
        self.is_runnable(db, item.file)
    }

    /// For a test file.
    fn is_runnable(&self, db: &dyn Db, file: File) -> bool {
        let Some(language) = file.language(db) else { return false };
        if self.support.contains(&file) {
            return false;
        }
        is_named_as_test(file.path(db))
            || !self.named_by_convention.contains(&language)
            || self.declaring.contains(&file)
            || has_tests(db, file)
    }

    /// For each name, the test files that have it as a word, by path, with its first place there.
    pub(super) fn mentions<'a>(
        &self,
        db: &RootDatabase,
        names: &FxHashSet<&'a str>,
    ) -> FxHashMap<&'a str, Vec<(File, SiteSpan)>> {
        let files = if names.is_empty() { &[] } else { &self.files[..] };
        let files = Sieves::of(db, files).may_have(names.iter().copied());
        let first_places = |db: &RootDatabase, &file: &File| first_places(db, file, names);
        let mut mentions = FxHashMap::<_, Vec<_>>::default();
        for (&file, places) in files.iter().zip(parallel::map(db, &files, first_places)) {
            for (name, place) in places {
                mentions.entry(name).or_default().push((file, place));
            }
        }
        mentions
    }

    /// The test files that are named after something: `test_NAME`, `NAME.spec`, `NameTests`.
    pub(super) fn named_after(&self, name: &str) -> &[File] {
        self.by_subject.get(&letters(name)).map_or(&[], Vec::as_slice)
    }

    /// The tests that a snapshot or a recording is named after: `__snapshots__/a.test.js.snap`,
    /// `cassettes/test_a/b.yaml`, `ATest.b.approved.txt`, `snapshots/crate__module__b.snap`.
    pub(super) fn owners_of(&self, db: &dyn Db, path: &str) -> Vec<File> {
        let is_for_records = |name: &str| RECORD_MARKS.iter().any(|mark| name.contains(mark));
        if !path.split('/').any(is_for_records) {
            return Vec::new();
        }
        let owns = |folder: &str, file: File| {
            let (own, inside) = (file.path(db), &path[folder.len()..]);
            let mut names = inside.split('/').flat_map(|it| it.split("__"));
            let ends_there = |rest: &str| rest.is_empty() || rest.starts_with(['.', '-']);
            names.any(|name| name.strip_prefix(paths::stem(own)).is_some_and(ends_there))
        };
        let owners_below = |folder| -> Vec<File> {
            self.of_suite(db, Suite::Every, folder).filter(|&file| owns(folder, file)).collect()
        };
        let mut owners = paths::ancestors(path).map(owners_below);
        owners.find(|owners| !owners.is_empty()).unwrap_or_default()
    }

    /// Those below a folder that can be run, by path.
    pub(super) fn of_suite(
        &self,
        db: &dyn Db,
        suite: Suite,
        folder: &str,
    ) -> impl Iterator<Item = File> {
        let runnable = self.runnable.get_or_init(|| {
            let is_runnable = |&file: &File| {
                if hir_lite::is_test_file(db, file) {
                    return self.is_runnable(db, file);
                }
                INLINE_TESTS.contains(&ecosystem(db, file)) && has_tests(db, file)
            };
            hir_lite::all_files(db).iter().copied().filter(is_runnable).collect()
        });
        let from = &runnable[runnable.partition_point(|file| file.path(db) < folder)..];
        let alike = from.iter().copied().take_while(move |it| it.path(db).starts_with(folder));
        alike.filter(move |&it| is_below(it.path(db), folder) && self.is_in(db, suite, it))
    }

    pub(super) fn is_in(&self, db: &dyn Db, suite: Suite, file: File) -> bool {
        match suite {
            Suite::Every => true,
            Suite::Language(name) => ecosystem(db, file) == name,
            Suite::Unit(name) => ecosystem(db, file) == name && !self.has_own_runner(db, file),
            Suite::Browser => self.drives_browser(db, file),
        }
    }

    pub(super) fn has_browser_tests(&self, db: &dyn Db) -> bool {
        self.files.iter().any(|&file| self.drives_browser(db, file))
    }

    pub(super) fn may_send_forms(&self, db: &dyn Db) -> bool {
        let mut senders = runners::FORM_CALLS.iter().flat_map(|it| sketch::files::calling(db, it));
        senders.any(|file| hir_lite::is_test_file(db, file)) || self.has_browser_tests(db)
    }

    pub(super) fn drives_browser(&self, db: &dyn Db, file: File) -> bool {
        let is_placed_so = || runners::start_of(BROWSER_TESTS, file.path(db)).is_some();
        hir_lite::is_test_file(db, file) && (self.driving.contains(&file) || is_placed_so())
    }

    /// Other browser tests may run under the runner of the unit tests.
    fn has_own_runner(&self, db: &dyn Db, file: File) -> bool {
        let mut imports = ItemRef::root(db, file).tree.imports.iter();
        let is_runner =
            |origin: &Origin| matches!(origin, Origin::Specifier(it) if it == BROWSER_RUNNER);
        runners::start_of(BROWSER_RUNNER_TESTS, file.path(db)).is_some()
            || self.driving.contains(&file) && imports.any(|import| is_runner(&import.origin))
    }

    /// A folder that has only helpers serves the tests around it.
    pub(super) fn folder_served<'db>(&self, db: &'db dyn Db, helper: File) -> &'db str {
        let path = helper.path(db);
        let nearest = paths::ancestors(path).find(|&it| self.folders_with_tests.contains(it));
        nearest.unwrap_or(paths::folder(path))
    }
}

/// Where a file first has each of some names as a word.
fn first_places<'a>(
    db: &dyn Db,
    file: File,
    names: &FxHashSet<&'a str>,
) -> Vec<(&'a str, SiteSpan)> {
    let text = base_db::file_text(db, file);
    let mut starts = FxHashMap::default();
    text_search::for_each_word(&text, |start, word| {
        if let Some(&name) = names.get(word) {
            starts.entry(name).or_insert(start);
        }
    });
    if starts.is_empty() {
        return Vec::new();
    }
    let lines = LineIndex::new(text);
    let place = |(name, start): (&'a str, u32)| {
        let range = TextRange { start, end: start + name.len() as u32 };
        (name, SiteSpan { name: range, line: lines.line_of(start) + 1 })
    };
    starts.into_iter().map(place).collect()
}

#[base_db::query(returns(copy), kept = Volume::Walks)]
fn has_tests(db: &dyn Db, file: File) -> bool {
    ItemRef::root(db, file).file_items().any(|item| item.flags.contains(Flags::TEST))
}

/// Empty for a file that is not source.
pub(super) fn ecosystem(db: &dyn Db, file: File) -> &'static str {
    hir_lite::language_of(db, file).map_or("", |language| language.spec().ecosystem)
}

/// That of the source file which has, or had, a path.
pub(super) fn ecosystem_of_path(db: &dyn Db, path: &str) -> Option<&'static str> {
    let languages = LanguageSet::of(db);
    let Role::Source(language) = languages.classify(path, None)? else { return None };
    let is_template = base_db::Format::is_template(path);
    Some(languages.get(language).filter(|_| !is_template)?.spec().ecosystem)
}

/// The nearest folder with a manifest, from this one up, or else the root.
pub(super) fn package_around<'p>(db: &dyn Db, folder: &'p str) -> &'p str {
    let has_manifest = |folder: &&str| {
        let is_manifest = |name: &str| {
            let path = paths::join(folder, name).unwrap_or_default();
            text_search::file_at(db, &path).is_some()
        };
        let rows = runners::CONVENTIONS.iter().filter(|row| row.part == Part::Manifest);
        rows.flat_map(|row| row.paths.split_whitespace()).any(is_manifest)
    };
    std::iter::once(folder).chain(paths::ancestors(folder)).find(has_manifest).unwrap_or_default()
}

fn is_named_as_test(path: &str) -> bool {
    if TEST_ENDINGS.iter().any(|ending| paths::stem(path).ends_with(ending)) {
        return true;
    }
    let mut spaced = String::new();
    for letter in paths::stem(path).chars() {
        spaced.extend(letter.is_uppercase().then_some(' '));
        spaced.extend(letter.to_lowercase());
    }
    spaced.split(|it: char| !it.is_alphabetic()).any(|word| TEST_MARKS.contains(&word))
}

fn letters(name: &str) -> String {
    name.chars().filter(|it| it.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
