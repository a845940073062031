//! Composer's `vendor`.

use base_db::{Db, File, installed};
use hir_lite::{Name, paths};
use serde_json::Value;

use crate::catalog::{self, Shelved};
use crate::{Ecosystem, Package, disk};

pub(crate) const COMPOSER: Ecosystem = Ecosystem {
    name: "Composer",
    language: "php",
    shelved: |db, file| {
        listing(db, file)
            .map(|it| shelved(db, it, catalog::global_namespace(db, file)).clone())
            .unwrap_or_default()
    },
    package,
    places: |db, file| {
        listing(db, file)
            .map(|it| paths::folder(paths::folder(it.path(db))).to_owned())
            .into_iter()
            .collect()
    },
    ..Ecosystem::BLANK
};

const LISTING: &str = "vendor/composer/installed.json";

fn listing(db: &dyn Db, file: File) -> Option<File> {
    installed::file(db, &disk::folder_above(db, file, LISTING)?, None)
}

fn packages(db: &dyn Db, listing: File) -> Vec<(Package, Value)> {
    let json: Value = serde_json::from_str(&base_db::file_text(db, listing)).unwrap_or_default();
    let package = |entry: &Value| {
        let (name, version) =
            (entry["name"].as_str()?.to_owned(), entry["version"].as_str()?.to_owned());
        let folder = entry["install-path"].as_str().map_or(format!("../{name}"), str::to_owned);
        let root =
            installed::real_path(db, &format!("{}/{folder}", paths::folder(listing.path(db))))?;
        Some((Package { name, version, root }, entry["autoload"].clone()))
    };
    json["packages"]
        .as_array()
        .or(json.as_array())
        .into_iter()
        .flatten()
        .filter_map(package)
        .collect()
}

#[base_db::query]
fn shelved(db: &dyn Db, listing: File, global: Name) -> Vec<Shelved> {
    let mut shelved = Vec::new();
    for (Package { root, version, .. }, autoload) in packages(db, listing) {
        for (prefix, folders) in autoload["psr-4"].as_object().into_iter().flatten() {
            let mut namespace = global;
            for part in prefix.split('\\').filter(|it| !it.is_empty()) {
                shelved.push(Shelved { root: String::new(), namespace, version: String::new() });
                namespace = namespace.join(Name::new(part));
            }
            let folders = folders.as_array().cloned().unwrap_or(vec![folders.clone()]);
            let below = |it: &Value| {
                Some(format!("{root}/{}", it.as_str()?).trim_end_matches('/').to_owned())
            };
            shelved.extend(folders.iter().filter_map(below).map(|root| Shelved {
                root,
                namespace,
                version: version.clone(),
            }));
        }
    }
    shelved
}

fn package(db: &dyn Db, path: &str) -> Option<Package> {
    let listing = paths::ancestors(path)
        .find_map(|it| installed::file(db, &format!("{it}/{LISTING}"), None))?;
    packages(db, listing)
        .into_iter()
        .map(|it| it.0)
        .find(|it| path.starts_with(&format!("{}/", it.root)))
}
