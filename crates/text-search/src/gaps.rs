//! Why an answer may lack something: files that were not searched, or not understood.

use base_db::{Db, File, Format, Genre, SkipReason};
use hir_lite::{paths, places};
use rustc_hash::FxHashSet;

use crate::files;

/// A file or a folder, and why an answer cannot vouch for it.
#[derive(Clone, PartialEq, Eq)]
pub struct Blindspot {
    /// That of a folder ends in `/`.
    pub path: String,
    pub reason: String,
}

impl Blindspot {
    fn new(path: &str, reason: &impl ToString) -> Blindspot {
        Blindspot { path: path.to_owned(), reason: reason.to_string() }
    }
}

/// The files and folders whose text is not known, and in which a person may have written anything.
pub fn unsearched(db: &dyn Db) -> Vec<Blindspot> {
    skipped_paths(db).iter().map(|(path, reason)| Blindspot::new(path, reason)).collect()
}

/// Those of [`unsearched`] that may name a definition, which a file of secrets does not.
pub fn unsearched_code(db: &dyn Db) -> impl Iterator<Item = Blindspot> {
    let code = skipped_paths(db).iter().filter(|(_, reason)| *reason != SkipReason::Secret);
    code.map(|(path, reason)| Blindspot::new(path, reason))
}

#[base_db::query]
fn skipped_paths(db: &dyn Db) -> Vec<(String, SkipReason)> {
    let mut paths = Vec::new();
    for &file in files::all_files(db) {
        if let Some(reason) = file.skip_reason(db)
            && may_hide_something(db, file, reason)
        {
            paths.push((file.path(db).to_owned(), reason.clone()));
        }
    }
    for (path, reason) in base_db::skipped_folders(db) {
        if !matches!(
            reason,
            SkipReason::Dependencies | SkipReason::BuildOutput | SkipReason::Worktree
        ) {
            paths.push((format!("{path}/"), reason.clone()));
        }
    }
    paths
}

pub fn skipped(db: &dyn Db, file: File) -> Option<Blindspot> {
    let reason = file.skip_reason(db)?;
    Some(Blindspot::new(file.path(db), reason))
}

fn may_hide_something(db: &dyn Db, file: File, reason: &SkipReason) -> bool {
    let path = file.path(db);
    match reason {
        SkipReason::Binary => file.language(db).is_some(),
        // A bundle repeats source that is searched, or is a library.
        SkipReason::Minified => !path.contains(".min.") && !hir_lite::is_peripheral_path(db, file),
        // A link's target is searched if it is in the project, and a document calls nothing.
        SkipReason::SymbolicLink => Format::of(path).genre != Genre::Prose,
        _ => true,
    }
}

/// The ignored repositories of which nothing is indexed. It looks at the disk, so no memoized query
/// may call it.
pub fn hidden_repositories(db: &dyn Db) -> Vec<Blindspot> {
    let files = files::all_files(db);
    let gap = |folder: String| {
        let path = folder + "/";
        let next = files.get(files.partition_point(|file| *file.path(db) < *path));
        if next.is_some_and(|file| file.path(db).starts_with(&path)) {
            return None;
        }
        let advice = format!("add \"/{path}\" to \"include\" in codegraph.json");
        Some(Blindspot { path, reason: format!("a repository that .gitignore hides; {advice}") })
    };
    base_db::hidden_repositories(db).into_iter().filter_map(gap).collect()
}

/// The manifests that do not parse, by path, each with what is wrong.
#[base_db::query]
pub fn broken_manifests(db: &dyn Db) -> Vec<(File, Blindspot)> {
    let manifests = hir_lite::all_files(db).iter().filter(|file| file.language(db).is_none());
    manifests.filter_map(|&file| Some((file, syntax_error(db, file).clone()?))).collect()
}

/// The broken manifests that say how the imports of any of these files are found.
pub fn broken_manifests_of(db: &dyn Db, files: &[File]) -> Vec<Blindspot> {
    let mut governing = Vec::new();
    for &file in files {
        let above =
            paths::ancestors(file.path(db)).flat_map(|folder| places::manifests_in(db, folder));
        governing.extend(above.filter(|&&it| hir_lite::reads_manifest(db, file, it)));
    }
    let governing = base_db::by_path(db, governing).into_iter();
    governing.filter_map(|manifest| syntax_error(db, manifest).clone()).collect()
}

#[base_db::query]
fn syntax_error(db: &dyn Db, manifest: File) -> Option<Blindspot> {
    let (path, text) = (manifest.path(db), base_db::file_text(db, manifest));
    let (offset, message) = match Format::of(paths::file_name(path)).name {
        "json" => {
            let error = jsonc_parser::parse_to_value(&text, &Default::default()).err()?;
            (error.range().start, error.kind().to_string())
        }
        "toml" => {
            let error = toml_edit::Document::parse(&*text).err()?;
            (error.span().map_or(0, |span| span.start), error.message().to_owned())
        }
        // The others are read line by line.
        _ => return None,
    };
    let line = 1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
    let message = base_db::printable(message.lines().next().unwrap_or_default());
    let reason =
        format!("does not parse at line {line} ({message}), so imports may not be followed");
    Some(Blindspot { path: path.to_owned(), reason })
}

/// Those of these files that were not wholly parsed, and the broken manifests of all.
pub fn not_understood(db: &dyn Db, files: &[File]) -> Vec<Blindspot> {
    let wanted: FxHashSet<_> = files.iter().collect();
    let mut gaps = broken_manifests_of(db, files);
    let narrow = |all: Vec<File>| all.into_iter().filter(|file| wanted.contains(file)).collect();
    let broken = hir_lite::files_with_problems(db, narrow);
    gaps.extend(broken.iter().map(|(file, problem)| Blindspot::new(file.path(db), problem)));
    gaps.extend(read_by_name(db, files));
    gaps
}

/// For each language of which only names are known, the first of these files that is in it.
pub fn read_by_name(db: &dyn Db, files: &[File]) -> Vec<Blindspot> {
    let mut languages = FxHashSet::default();
    let files = files.iter().filter(|&&file| hir_lite::is_read_by_name(db, file));
    let gap = |file: &File| {
        let language = file.language(db).filter(|&language| languages.insert(language))?.0;
        let reason =
            format!("is {language}, which is read by name only: calls may be wrong or missing");
        Some(Blindspot { path: file.path(db).to_owned(), reason })
    };
    files.filter_map(gap).collect()
}
