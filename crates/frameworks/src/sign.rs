//! What shows that a workspace uses a framework, or that a rule should read a file.

use base_db::{Db, File};
use hir_lite::sketch::{Expr, files};
use hir_lite::{paths, places};

/// All but the paths are exact keys of the index.
#[derive(Clone, Copy)]
pub(crate) enum Sign {
    /// An import of this module, or of anything in it. Its segments are joined by dots or slashes.
    Import(&'static str),
    /// The same, or for a workspace an entry of a `package.json`.
    Package(&'static str),
    /// A call of this name, or a call or an attribute with its receiver: `http.Handle`.
    Call(&'static str),
    Attribute(&'static str),
    /// Any use of a name.
    Name(&'static str),
    /// A string with this word.
    Word(&'static str),
    /// A string that may be a URL.
    Url,
    /// A call of this name in a file with such a string.
    CallNearUrl(&'static str),
    /// A path that ends in this file name, and perhaps in these folders.
    File(&'static str),
    /// A path that ends like this.
    Ending(&'static str),
    /// Being source.
    Any,
    Both(&'static Sign, &'static Sign),
    /// Some framework with routes is in use.
    Routes,
}

impl Sign {
    /// In no order.
    pub(crate) fn files(self, db: &dyn Db) -> Vec<File> {
        let ending_in = |ending: &str, all: &[File]| {
            all.iter().copied().filter(|file| file.path(db).ends_with(ending)).collect()
        };
        match self {
            Sign::Import(module) | Sign::Package(module) => files::importing(db, module),
            Sign::Call(name) => match name.split_once('.') {
                Some((receiver, name)) => calling_member(db, receiver, name),
                None => files::calling(db, name),
            },
            Sign::Attribute(name) => files::with_attribute(db, name),
            Sign::Name(name) => files::with_name(db, name),
            Sign::Word(word) => files::quoting(db, word),
            Sign::Url => files::with_url(db),
            Sign::CallNearUrl(name) => in_both(files::calling(db, name), || files::with_url(db)),
            Sign::File(end) => ending_in(end, &places::files_named(db, paths::file_name(end))),
            Sign::Ending(end) => ending_in(end, hir_lite::all_files(db)),
            Sign::Any => hir_lite::all_files(db).to_vec(),
            Sign::Both(first, second) => in_both(first.files(db), || second.files(db)),
            Sign::Routes => Vec::new(),
        }
    }
}

fn in_both(mut first: Vec<File>, second: impl FnOnce() -> Vec<File>) -> Vec<File> {
    if !first.is_empty() {
        let second = rustc_hash::FxHashSet::from_iter(second());
        first.retain(|file| second.contains(file));
    }
    first
}

fn calling_member(db: &dyn Db, receiver: &str, name: &str) -> Vec<File> {
    let is_it = |call: Expr<'_>| {
        call.name() == name && call.receiver().is_some_and(|it| it.name() == receiver)
    };
    let mut files = [files::calling(db, name), files::with_attribute(db, name)].concat();
    files.retain(|&file| Expr::root(db, file).is_some_and(|root| root.descendants().any(is_it)));
    files
}

/// The product's calls and attributes of some names, by path and in the order in which they run.
pub(crate) fn calls<'db>(db: &'db dyn Db, names: &[&str]) -> Vec<Expr<'db>> {
    let having =
        names.iter().flat_map(|it| [files::calling(db, it), files::with_attribute(db, it)]);
    let mut calls = Vec::new();
    for file in base_db::by_path(db, having.flatten()) {
        let phrases = Expr::root(db, file).filter(|_| !hir_lite::is_test_file(db, file));
        let start = calls.len();
        calls.extend(
            phrases
                .into_iter()
                .flat_map(Expr::descendants)
                .filter(|it| it.is_call() && names.contains(&it.name())),
        );
        calls[start..].sort_by_key(|it| it.offset());
    }
    calls
}
