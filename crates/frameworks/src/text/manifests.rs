//! The dependencies that manifests list.

use base_db::{Db, File};
use hir_lite::{paths, places};

/// The files that make their folder a project.
#[rustfmt::skip]
const MANIFESTS: [&str; 8] = [
    "package.json", "pom.xml", "build.gradle", "build.gradle.kts", "composer.json", "pyproject.toml",
    "go.mod", "Cargo.toml",
];

/// Those of every `package.json`.
#[base_db::query]
pub(crate) fn packages(db: &dyn Db) -> Vec<String> {
    let mut manifests = places::files_named(db, "package.json");
    manifests.retain(|&file| !hir_lite::is_test_file(db, file));
    let mut names: Vec<_> =
        manifests.into_iter().flat_map(|file| packages_in(db, file)).cloned().collect();
    names.sort_unstable();
    names.dedup();
    names
}

/// The keys of a `package.json` whose value is a version.
#[base_db::query]
pub(crate) fn packages_in(db: &dyn Db, manifest: File) -> Vec<String> {
    static DEPENDENCY: std::sync::LazyLock<regex::Regex> = std::sync::LazyLock::new(|| {
        let pattern = r#""([^"\n]+)" *: *"(?:[\^~>=0-9*]|latest|next|canary|[a-z]+:)"#;
        regex::Regex::new(pattern).expect("the tests compile it")
    });
    let text = base_db::file_text(db, manifest);
    DEPENDENCY.captures_iter(&text).map(|found| found[1].to_owned()).collect()
}

/// The nearest folder around a file that has a manifest, or else the root.
pub(crate) fn project_of(db: &dyn Db, file: File) -> &str {
    let has_manifest = |folder: &&str| is_project(db, (*folder).to_owned(), ());
    paths::ancestors(file.path(db)).find(has_manifest).unwrap_or_default()
}

#[base_db::query(returns(copy))]
fn is_project(db: &dyn Db, folder: String, _: ()) -> bool {
    let mut manifests = MANIFESTS.iter().filter_map(|name| paths::join(&folder, name));
    let is_project_file = |file: &File| file.path(db).ends_with(".csproj");
    manifests.any(|path| text_search::file_at(db, &path).is_some())
        || places::files_in(db, &folder).iter().any(is_project_file)
}

/// The URLs that a `web.xml` gives to the servlet whose description has one of these words.
pub(crate) fn servlet_path(db: &dyn Db, file: File, words: &[&str]) -> Option<String> {
    let text = base_db::file_text(db, file);
    let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    let document = roxmltree::Document::parse_with_options(&text, options).ok()?;
    let elements =
        |name: &'static str| document.descendants().filter(move |it| it.tag_name().name() == name);
    let child = |parent, name| {
        let child = elements(name).find(|it| it.parent() == Some(parent))?;
        Some(child.text()?.trim().to_owned())
    };
    let has_word = |text: &str| words.iter().any(|it| text.to_lowercase().contains(it));
    let servlet =
        elements("servlet").find(|it| it.descendants().filter_map(|it| it.text()).any(has_word))?;
    let name = child(servlet, "servlet-name");
    child(elements("servlet-mapping").find(|&it| child(it, "servlet-name") == name)?, "url-pattern")
}
