//! What is left out with no word from the project: dependencies, build output and secrets.

use crate::{SkipReason, secrets};

/// Entries that hold no source, and are not worth a mention.
#[rustfmt::skip]
const TOOL_STATE: &[&str] = &[
    ".git", ".hg", ".svn", ".jj", ".idea", ".vs", ".history", "__pycache__", ".mypy_cache",
    ".pytest_cache", ".ruff_cache", ".ipynb_checkpoints", ".DS_Store",
];
#[rustfmt::skip]
const DEPENDENCIES: &[&str] = &[
    "node_modules", "bower_components", "jspm_packages", ".yarn", ".pnpm-store", "site-packages",
    "__pypackages__", ".venv", ".eggs", ".tox", ".nox", ".direnv", ".terraform",
];
#[rustfmt::skip]
const OUTPUT: &[&str] = &[
    ".build", ".gradle", ".next", ".nuxt", ".output", ".svelte-kit", ".angular", ".turbo", ".cache",
    ".parcel-cache", ".docusaurus", "DerivedData", ".dart_tool", ".zig-cache", ".stack-work", "dist-newstyle",
];

/// Files by which a tool marks its folder, whatever that is called.
const MARKERS: &[(&str, SkipReason)] = &[
    ("pyvenv.cfg", SkipReason::Dependencies),
    ("conda-meta", SkipReason::Dependencies),
    ("CACHEDIR.TAG", SkipReason::BuildOutput),
];
/// Marks the output of CMake, except in a build that was made inside the source folder.
const CMAKE_CACHE: &str = "CMakeCache.txt";
const CMAKE_SOURCE: &str = "CMakeLists.txt";

/// Names that tools give to their output, and people to source packages.
const AMBIGUOUS: &[(&str, SkipReason)] = &[
    ("build", SkipReason::BuildOutput),
    ("coverage", SkipReason::BuildOutput),
    ("dist", SkipReason::BuildOutput),
    ("obj", SkipReason::BuildOutput),
    ("out", SkipReason::BuildOutput),
    ("target", SkipReason::BuildOutput),
    ("Carthage", SkipReason::Dependencies),
    ("Pods", SkipReason::Dependencies),
    ("venv", SkipReason::Dependencies),
];
/// The manifests of tools that write such folders beside them.
#[rustfmt::skip]
const BUILD_MANIFESTS: &[&str] = &[
    "Cargo.toml", "package.json", "pom.xml", "build.gradle", "build.gradle.kts", "build.sbt",
    "pyproject.toml", "setup.py", "Podfile", "Cartfile",
];
/// Tools emit JavaScript, type declarations and launchers at the top of their output, and no other source.
const EMITTED: &[&str] =
    &[".js", ".mjs", ".cjs", ".d.ts", ".d.mts", ".d.cts", ".g.cs", ".sh", ".ps1"];

/// These need not be opened, and some start with enough text to pass for it.
#[rustfmt::skip]
const BINARY_ENDINGS: &[&str] = &[
    ".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif", ".ico", ".icns", ".bmp", ".tiff", ".psd",
    ".pdf", ".woff", ".woff2", ".ttf", ".otf", ".eot", ".mp3", ".mp4", ".ogg", ".wav", ".webm",
    ".zip", ".gz", ".xz", ".tar", ".jar", ".wasm", ".exe", ".dll", ".so", ".o", ".a", ".class",
    ".pyc", ".mo", ".sqlite", ".sqlite3",
];

pub(super) fn is_tool_state(name: &str) -> bool {
    TOOL_STATE.contains(&name)
}

pub(super) fn skip_by_name(name: &str) -> Option<SkipReason> {
    if secrets::is_secret_folder(name) {
        return Some(SkipReason::Secret);
    }
    [(DEPENDENCIES, SkipReason::Dependencies), (OUTPUT, SkipReason::BuildOutput)]
        .into_iter()
        .find_map(|(names, reason)| names.contains(&name).then_some(reason))
}

/// Judges a folder by the names in it. Tools write to the top of a project, so only there does an
/// ambiguous name count, and only if nothing in the folder looks written by hand.
pub(super) fn skip_by_listing(
    name: &str,
    listing: &[&str],
    at_project_top: bool,
    is_source: impl Fn(&str) -> bool,
) -> Option<SkipReason> {
    let has = |name| listing.contains(&name);
    if let Some((_, reason)) = MARKERS.iter().find(|(marker, _)| has(marker)) {
        return Some(reason.clone());
    }
    if has(CMAKE_CACHE) && !has(CMAKE_SOURCE) {
        return Some(SkipReason::BuildOutput);
    }
    // Composer installs here. Any other `vendor` is source that the project keeps.
    if name == "vendor" && has("autoload.php") {
        return Some(SkipReason::Dependencies);
    }
    let (_, reason) = AMBIGUOUS.iter().find(|(it, _)| at_project_top && *it == name)?;
    let is_written = |entry: &&str| {
        let is_package = name != "dist" && name != "out" && is_build_manifest(entry);
        is_package || is_source(entry) && !EMITTED.iter().any(|ending| entry.ends_with(ending))
    };
    (!listing.iter().any(is_written)).then(|| reason.clone())
}

/// Whether tools are expected to write their output into a folder with these names in it.
pub(super) fn is_project_top(listing: &[&str], is_root: bool) -> bool {
    // The Go tools write nothing into a module, whose packages may be folders of folders.
    listing.iter().any(|name| is_build_manifest(name)) || is_root && !listing.contains(&"go.mod")
}

fn is_build_manifest(name: &str) -> bool {
    BUILD_MANIFESTS.contains(&name) || name.ends_with(".csproj")
}

/// Whether an entry called `name` can change how the folder called `folder` is judged.
pub(super) fn is_evidence(folder: &str, name: &str) -> bool {
    MARKERS.iter().any(|(marker, _)| *marker == name)
        || [CMAKE_CACHE, CMAKE_SOURCE, "autoload.php", "go.mod"].contains(&name)
        || is_build_manifest(name)
        || AMBIGUOUS.iter().any(|(ambiguous, _)| *ambiguous == folder)
}

pub(super) fn is_named_binary(name: &str) -> bool {
    let own = name.rfind('.').map_or("", |at| &name[at..]);
    BINARY_ENDINGS.iter().any(|ending| ending.eq_ignore_ascii_case(own))
}

pub(super) fn is_named_minified(name: &str) -> bool {
    [".min.js", ".min.mjs", ".min.cjs", ".min.css"]
        .iter()
        .any(|ending| ends_with_any_case(name, ending))
}

fn ends_with_any_case(name: &str, ending: &str) -> bool {
    let start = name.len().checked_sub(ending.len());
    start.is_some_and(|start| name.as_bytes()[start..].eq_ignore_ascii_case(ending.as_bytes()))
}
