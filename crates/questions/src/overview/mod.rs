//! What a colleague would tell a newcomer about a project or a folder.

mod configuration;
mod customs;
mod entries;
mod parts;
mod render;
mod roles;
mod types;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use base_db::{Db, File};
use graph::lookup;
use hir_lite::{FileKind, ItemRef, wiring};
use rustc_hash::FxHashMap;

pub(crate) use self::customs::is_model;
pub(crate) use self::entries::jobs;
use crate::{Error, LanguageCount, Location, Symbol, source};
use crate::{routes, subject};

const MAX_TYPES: usize = 12;
const MAX_CONFIGURATION: usize = 12;

/// What `Snapshot::overview` is about.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct OverviewOptions {
    /// A folder of the project; by default, all of it.
    pub folder: Option<String>,
}

/// The answer of `Snapshot::overview`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "camelCase"))]
#[non_exhaustive]
pub struct Overview {
    /// Empty for the whole project.
    pub folder: String,
    /// What it is, in the words of its README or manifest.
    pub about: Option<String>,
    /// Of its product code, the most common first.
    pub languages: Vec<LanguageCount>,
    /// Those that its files use.
    pub frameworks: Vec<String>,
    /// Its packages and main folders, by path.
    pub parts: Vec<Part>,
    /// Where running it starts.
    pub entry_points: Vec<EntryPoint>,
    /// The types that most files use, the most used first.
    pub central_types: Vec<Symbol>,
    /// The same among those that are kept as models, entities or schemas.
    pub models: Vec<Symbol>,
    /// The folders with most test files.
    pub tests: Vec<Part>,
    /// The paths of its main settings and manifests.
    pub configuration: Vec<String>,
    /// How many entries a list lacks, by `parts`, `tests`, `configuration` or a kind of entry point.
    pub left_out: BTreeMap<String, usize>,
}

/// How many entries each list lacks.
#[derive(Default)]
struct LeftOut(BTreeMap<String, usize>);

impl LeftOut {
    /// The first entries of a list. The others are counted.
    fn keep<T>(&mut self, list: &str, most: usize, mut entries: Vec<T>) -> Vec<T> {
        if entries.len() > most {
            self.0.insert(list.to_owned(), entries.len() - most);
            entries.truncate(most);
        }
        entries
    }
}

/// A package or a folder.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "camelCase"))]
#[non_exhaustive]
pub struct Part {
    /// Its folder, which ends in `/`. What is in another part below it is not counted.
    pub path: String,
    /// How many source files it has.
    pub files: usize,
    /// What it is for, in the project's own words.
    pub role: Option<String>,
    /// Its most used types.
    pub types: Vec<String>,
    /// The paths of the parts that a sample of its files uses, the most used first.
    pub depends_on: Vec<String>,
    /// A file that stands for it, to open.
    pub location: Location,
    /// How many routes its files declare.
    pub routes: usize,
}

/// A way into a program.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "camelCase"))]
#[non_exhaustive]
pub struct EntryPoint {
    /// `main`, `command`, `routes` or `job`.
    pub kind: String,
    /// A name, a path, or the start of some routes' patterns.
    pub name: String,
    /// Where it is, or the first of them.
    pub location: Location,
    /// How many routes it stands for; one for anything else.
    pub count: usize,
}

/// The languages, parts, entry points and central types of a project or a folder.
pub fn overview(db: &dyn Db, options: &OverviewOptions) -> Result<Overview, Error> {
    crate::require_source(db)?;
    let typed = options.folder.as_deref().unwrap_or_default();
    let folder = lookup::relative(db, typed);
    if sources_in(db, &folder).is_empty() {
        return Err(subject::unknown_path(db, typed));
    }
    Ok(overview_of(db, KnownFolder::new(db, folder)).clone())
}

/// Salsa keeps its keys, so only a folder that exists becomes one.
#[salsa::interned]
struct KnownFolder<'db> {
    path: String,
}

#[base_db::query(capacity = 16)]
fn overview_of<'db>(db: &'db dyn Db, folder: KnownFolder<'db>) -> Overview {
    let folder = folder.path(db);
    Overview::new(db, folder.clone(), &sources_in(db, folder))
}

fn sources_in(db: &dyn Db, folder: &str) -> Vec<File> {
    let mut files = lookup::files_at(db, folder);
    files.retain(|&file| source::is_source(db, file) && file.path(db) != folder);
    files
}

impl Overview {
    fn new(db: &dyn Db, folder: String, files: &[File]) -> Overview {
        let (tests, mut product): (Vec<File>, Vec<File>) =
            files.iter().partition(|&&it| hir_lite::is_test_file(db, it));
        product.retain(|&file| FileKind::of(db, file) == FileKind::Code);
        if product.is_empty() {
            product = files.to_vec();
        }
        let types = types::by_use(db, &product);
        let (models, central): (Vec<_>, Vec<_>) =
            types.iter().partition(|it| customs::is_model(it.file.path(db)));
        let symbols = |items: Vec<&ItemRef<'_>>| {
            items.into_iter().take(MAX_TYPES).map(|&it| Symbol::new(db, it)).collect()
        };
        let languages = product.iter().filter_map(|file| Some(file.language(db)?.0));
        let mut left_out = LeftOut::default();
        Overview {
            about: roles::of(db, &folder),
            languages: most_common(languages)
                .into_iter()
                .map(|(name, files)| LanguageCount { language: name.to_owned(), files })
                .collect(),
            frameworks: frameworks(db, &folder),
            parts: parts::of_product(db, &folder, &product, &types, &mut left_out),
            entry_points: entries::all(db, &folder, &product, &mut left_out),
            central_types: symbols(central),
            models: symbols(models),
            tests: parts::of_tests(db, &tests, &mut left_out),
            configuration: left_out.keep(
                "configuration",
                MAX_CONFIGURATION,
                configuration::of(db, &folder),
            ),
            left_out: left_out.0,
            folder,
        }
    }

    /// Always, since a folder without source is an error.
    pub fn found(&self) -> bool {
        !self.parts.is_empty()
    }
}

/// Those that the files show a sign of, or that their routes are declared with. A package that is
/// only listed in a manifest may be there for a tool.
fn frameworks(db: &dyn Db, folder: &str) -> Vec<String> {
    let Some(wiring) = wiring::of(db) else { return Vec::new() };
    let is_own = |file: File| lookup::is_below(file.path(db), folder);
    let mut shown = wiring.frameworks_in(db, &is_own);
    let routes = wiring.routes(db).iter().filter(|route| is_own(route.registration.file));
    shown.extend(routes.map(|route| route.framework));
    let mut names = routes::frameworks(db);
    names.retain(|name| shown.contains(&name.as_str()));
    names
}

/// Each with how often it comes. Ties go by their own order.
fn most_common<T: Ord + std::hash::Hash + Copy>(all: impl Iterator<Item = T>) -> Vec<(T, usize)> {
    let mut counts = FxHashMap::<T, usize>::default();
    all.for_each(|it| *counts.entry(it).or_default() += 1);
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_unstable_by_key(|&(it, count)| (Reverse(count), it));
    counts
}

fn start_of(db: &dyn Db, file: File) -> Location {
    Location::new(db, file, hir_lite::SiteSpan { line: 1, ..Default::default() })
}
