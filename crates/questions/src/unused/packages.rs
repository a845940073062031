//! Whether a file is in an application, on which no other project depends.

use std::cell::RefCell;

use base_db::{Db, File};
use hir_lite::{paths, places, wiring};
use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::candidates::is_product_source;
use super::rules::{Oddity, Rules};

/// An ecosystem, and the folder of a manifest.
type Package<'db> = (&'static str, &'db str);

pub(super) struct Packages<'db> {
    db: &'db dyn Db,
    with_routes: FxHashSet<Package<'db>>,
    is_application: RefCell<FxHashMap<Package<'db>, bool>>,
}

impl<'db> Packages<'db> {
    pub(super) fn new(db: &'db dyn Db) -> Packages<'db> {
        let handlers = wiring::routes(db).iter().filter_map(|route| route.handler);
        let files: FxHashSet<File> = handlers.map(|handler| handler.file).collect();
        let files = files.into_iter().filter(|&file| is_product_source(db, file));
        let with_routes = files.filter_map(|file| Some(package(db, file, Rules::of(db, file)?)));
        Packages { db, with_routes: with_routes.collect(), is_application: RefCell::default() }
    }

    pub(super) fn is_in_application(&self, file: File, rules: &Rules) -> bool {
        let db = self.db;
        if rules.has(Oddity::InternalFolders) && file.path(db).split('/').any(|it| it == "internal")
        {
            return true;
        }
        let package @ (_, folder) = package(db, file, rules);
        let shows = |signs: &[(&str, &str)]| signs.iter().any(|&sign| has_sign(db, folder, sign));
        *self.is_application.borrow_mut().entry(package).or_insert_with(|| {
            let is_run = self.with_routes.contains(&package) || shows(rules.application_signs);
            is_run && !shows(rules.library_signs)
        })
    }
}

pub(super) fn package<'db>(db: &'db dyn Db, file: File, rules: &Rules) -> Package<'db> {
    let is_read = |&manifest: &File| hir_lite::reads_manifest(db, file, manifest);
    let has_manifest = |folder: &&str| places::manifests_in(db, folder).iter().any(is_read);
    (rules.ecosystem(), paths::ancestors(file.path(db)).find(has_manifest).unwrap_or_default())
}

fn has_sign(db: &dyn Db, folder: &str, (name, pattern): (&str, &str)) -> bool {
    let Some(path) = paths::join(folder, name) else { return false };
    let Some(file) = places::file_at(db, &path) else { return false };
    Regex::new(pattern).is_ok_and(|pattern| pattern.is_match(&base_db::file_text(db, file)))
}
