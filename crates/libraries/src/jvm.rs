//! The source jars that Maven and Gradle have downloaded.

use std::sync::LazyLock;

use base_db::installed::{self, IN_ARCHIVE, Store};
use base_db::{Db, File};
use hir_lite::{paths, places};
use regex::Regex;

use crate::catalog::{self, Shelved};
use crate::{Ecosystem, Package, disk};

pub(crate) const JVM: Ecosystem = Ecosystem {
    name: "Maven and Gradle",
    language: "java",
    shelved,
    package,
    places: |db, file| {
        let jars = shelved(db, file);
        let stores = installed::store(Store::Maven).chain(installed::store(Store::Gradle));
        stores.filter(|store| jars.iter().any(|it| it.root.starts_with(store))).collect()
    },
    ..Ecosystem::BLANK
};

const MANIFESTS: [&str; 3] = ["pom.xml", "build.gradle.kts", "build.gradle"];
const SOURCES: &str = "-sources.jar";
/// A starter has no source of its own, and what it brings is a level or two down.
const MAX_DEPTH: usize = 2;

#[derive(Clone, PartialEq, Eq)]
struct Artifact {
    group: String,
    name: String,
    /// `None` where a parent or a platform chooses it.
    version: Option<String>,
}

fn shelved(db: &dyn Db, file: File) -> Vec<Shelved> {
    let anywhere = |name: &&str| {
        text_search::text_files_named(db, name)
            .first()
            .copied()
            .or(places::files_named(db, name).pop())
    };
    let manifest = MANIFESTS
        .iter()
        .find_map(|it| disk::own_above(db, file, it))
        .or_else(|| MANIFESTS.iter().find_map(anywhere));
    let namespace = catalog::global_namespace(db, file);
    let mut pending: Vec<_> =
        manifest.into_iter().flat_map(|it| artifacts(db, it)).map(|it| (it, 0)).collect();
    let (mut shelved, mut next) = (Vec::new(), 0);
    while let Some(&(artifact, depth)) = pending.get(next) {
        next += 1;
        let Some(files) = files_of(db, artifact) else { continue };
        let jar = files.iter().find(|it| it.ends_with(SOURCES));
        shelved.extend(jar.map(|it| Shelved {
            root: format!("{it}{IN_ARCHIVE}"),
            namespace,
            version: String::new(),
        }));
        let pom = files
            .iter()
            .find(|it| it.ends_with(".pom") && depth < MAX_DEPTH)
            .and_then(|it| installed::file(db, it, None));
        for inner in pom.into_iter().flat_map(|it| artifacts(db, it)) {
            // The nearest mention of an artifact chooses its version.
            if pending.iter().all(|(it, _)| (&it.group, &it.name) != (&inner.group, &inner.name)) {
                pending.push((inner, depth + 1));
            }
        }
    }
    shelved
}

/// Without a stated version, only one that is alone in its store can be the project's.
fn files_of(db: &dyn Db, artifact: &Artifact) -> Option<Vec<String>> {
    let Artifact { group, name, version } = artifact;
    let maven =
        installed::store(Store::Maven).map(|it| format!("{it}/{}/{name}", group.replace('.', "/")));
    let mut folders =
        maven.chain(installed::store(Store::Gradle).map(|it| format!("{it}/{group}/{name}")));
    folders.find_map(|folder| {
        let mut versions = installed::list(db, &folder);
        versions.retain(|it| {
            it.strip_suffix('/').is_some_and(|it| version.as_ref().is_none_or(|own| own == it))
        });
        let [version] = &versions[..] else { return None };
        // Gradle keeps each file in a folder of its hash.
        let below = |folder: String| {
            installed::list(db, &folder).into_iter().map(move |it| format!("{folder}{it}"))
        };
        let files = below(format!("{folder}/{version}"))
            .flat_map(|it| if it.ends_with('/') { below(it).collect() } else { vec![it] });
        Some(files.collect())
    })
}

#[base_db::query]
fn artifacts(db: &dyn Db, manifest: File) -> Vec<Artifact> {
    static COORDINATES: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"["']([\w.-]+):([\w.-]+)(?::([\w.-]+)|:\$[^"']*)?["']"#)
            .expect("the tests compile it")
    });
    let text = base_db::file_text(db, manifest);
    if manifest.path(db).contains("build.gradle") {
        let artifact = |it: regex::Captures<'_>| Artifact {
            group: it[1].into(),
            name: it[2].into(),
            version: it.get(3).map(|it| it.as_str().into()),
        };
        return COORDINATES.captures_iter(&text).map(artifact).collect();
    }
    let Ok(document) = roxmltree::Document::parse(&text) else { return Vec::new() };
    let child = |parent: roxmltree::Node<'_, '_>, name: &str| {
        Some(parent.children().find(|it| it.tag_name().name() == name)?.text()?.trim().to_owned())
    };
    let properties = document.descendants().find(|it| it.tag_name().name() == "properties");
    let filled = |version: String| match version.strip_prefix("${") {
        Some(property) => child(properties?, property.trim_end_matches('}')),
        None => Some(version),
    };
    let is_used = |it: &roxmltree::Node<'_, '_>| {
        it.tag_name().name() == "dependency"
            && !(manifest.is_installed(db) && child(*it, "scope").is_some_and(|it| it == "test"))
    };
    let artifact = |it| {
        Some(Artifact {
            group: child(it, "groupId")?,
            name: child(it, "artifactId")?,
            version: child(it, "version").and_then(filled),
        })
    };
    document.descendants().filter(is_used).filter_map(artifact).collect()
}

fn package(_: &dyn Db, path: &str) -> Option<Package> {
    let (jar, _) = path.split_once(IN_ARCHIVE)?;
    let stem = paths::file_name(jar).strip_suffix(SOURCES)?;
    let version =
        paths::ancestors(jar).map(paths::file_name).find(|it| stem.ends_with(&format!("-{it}")))?;
    Some(Package {
        name: stem[..stem.len() - version.len() - 1].to_owned(),
        version: version.to_owned(),
        root: format!("{jar}{IN_ARCHIVE}"),
    })
}
