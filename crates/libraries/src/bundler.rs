//! The gems of `Gemfile.lock`.

use base_db::installed::{self, Store};
use base_db::{Db, File};
use hir_lite::paths;

use crate::catalog::{self, Shelved};
use crate::{Ecosystem, disk};

pub(crate) const BUNDLER: Ecosystem = Ecosystem {
    name: "Bundler",
    language: "ruby",
    shelved,
    package: |_, path| disk::versioned_folder(path, |it| paths::file_name(it) == "gems"),
    places,
    ..Ecosystem::BLANK
};

const LOCK: &str = "Gemfile.lock";

fn lock(db: &dyn Db, file: File) -> Option<File> {
    disk::own_above(db, file, LOCK)
        .or_else(|| text_search::text_files_named(db, LOCK).first().copied())
}

/// A folder of gems lies in a store, or in a folder there that is named after a version of Ruby.
fn places(db: &dyn Db, file: File) -> Vec<String> {
    let Some(lock) = lock(db, file) else { return Vec::new() };
    let mut places = Vec::new();
    for store in disk::folder_above(db, lock, "vendor/bundle/ruby")
        .into_iter()
        .chain(installed::store(Store::Gems))
    {
        let inner = [String::new()].into_iter().chain(installed::list(db, &store));
        places
            .extend(inner.filter_map(|it| installed::real_path(db, &format!("{store}/{it}gems"))));
    }
    places
}

fn shelved(db: &dyn Db, file: File) -> Vec<Shelved> {
    let (places, namespace) = (places(db, file), catalog::global_namespace(db, file));
    let listed: Vec<_> = places.iter().map(|it| (it, installed::list(db, it))).collect();
    let shelve = |gem: &String| {
        let (place, _) = listed.iter().find(|it| it.1.binary_search(&format!("{gem}/")).is_ok())?;
        Some(Shelved { root: format!("{place}/{gem}/lib"), namespace, version: String::new() })
    };
    lock(db, file).into_iter().flat_map(|it| gems(db, it)).filter_map(shelve).collect()
}

/// Each as `NAME-VERSION`.
#[base_db::query]
fn gems(db: &dyn Db, lock: File) -> Vec<String> {
    let gem = |line: &str| {
        let (name, version) =
            line.strip_prefix("    ").filter(|it| !it.starts_with(' '))?.split_once(" (")?;
        Some(format!("{name}-{}", version.strip_suffix(')')?))
    };
    base_db::file_text(db, lock).lines().filter_map(gem).collect()
}
