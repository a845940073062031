//! Holds the directions of the imports between the top-level modules of a crate.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

/// The crates whose top-level modules form layers. The files of one module may import each other.
const LAYERED: &[&str] = &["hir-lite", "explore"];
/// The crates that compute facts and answers, which must follow from the files alone.
const PURE: &[&str] = &["hir-lite", "languages", "frameworks", "libraries", "graph", "explore"];

/// For each top-level module, the others that it imports.
type Imports = BTreeMap<String, BTreeSet<String>>;

#[test]
fn no_modules_import_one_another_in_a_circle() {
    for name in LAYERED {
        let imports = imports(&source_folder(name));
        let circle = imports.keys().filter(|&module| reached(&imports, module).contains(module));
        let circle: Vec<_> = circle.map(|module| (module, &imports[module])).collect();
        assert!(circle.is_empty(), "in {name}: {circle:#?}");
    }
}

#[test]
fn the_cache_key_covers_extraction_and_nothing_else() {
    let mut shaping = reached(&imports(&source_folder("hir-lite")), "extract");
    shaping.insert("extract".to_owned());
    // The key has the few values that extraction reads from a spec.
    assert!(shaping.remove("spec"));

    let script = fs::read_to_string(source_folder("hir-lite").join("../build.rs")).unwrap();
    let list = script.lines().find(|line| line.starts_with("const SOURCES")).unwrap();
    let hashed = list.split('"').skip(1).step_by(2).map(|it| it.trim_end_matches(".rs").to_owned());
    assert_eq!(hashed.collect::<BTreeSet<_>>(), shaping);
}

#[test]
fn no_result_reads_a_clock_or_a_file() {
    for file in PURE.iter().flat_map(|name| rust_files(&source_folder(name))) {
        let code = code(&file);
        let is_impure = |word: &&str| ["Instant", "SystemTime"].contains(word);
        assert_eq!(words(&code).find(is_impure), None, "in {file:?}");
        assert!(!code.contains("::fs") && !code.contains(" fs::"), "in {file:?}");
    }
}

#[test]
fn frameworks_read_facts_and_no_syntax_or_source_text() {
    const SYNTAX: [&str; 5] = ["syntax", "Node", "Lowering", "as_lowering", "Construct"];
    const TEXT: [&str; 4] = ["file_text", "shown_text", "line_index", "Regex"];
    let source = source_folder("frameworks");
    for file in rust_files(&source) {
        let code = code(&file);
        // Templates and manifests have no facts.
        let may_read = file.starts_with(source.join("text"));
        let is_banned = |word: &&str| SYNTAX.contains(word) || (!may_read && TEXT.contains(word));
        assert_eq!(words(&code).find(is_banned), None, "in {file:?}");
        let is_for_people =
            file.ends_with("rules/handlers.rs") || file.ends_with("rules/guards.rs");
        assert!(is_for_people || !code.contains(".display()"), "in {file:?}");
    }
}

#[test]
fn every_query_is_traced() {
    let crates = source_folder("query").join("../..");
    let mut files = rust_files(&crates);
    files.retain(|file| code(file).contains("#[salsa::tracked"));
    let names: Vec<_> = files.iter().map(|file| file.strip_prefix(&crates).unwrap()).collect();
    assert_eq!(names, [Path::new("query/src/lib.rs")], "use `base_db::query`");
}

#[test]
fn an_import_is_seen_however_it_is_spelled() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("a")).unwrap();
    for (path, text) in [
        ("lib.rs", "pub use crate::b::{One, two};\nuse c::Three;"),
        ("a/mod.rs", "use super::b::One; // crate::d"),
        ("a/inner.rs", "use super::d;\nuse super::super::c;"),
        ("b.rs", "use crate::{\n    Three,\n    a::{self, d},\n};"),
        ("c.rs", "fn f() { crate::two() }\n#[cfg(test)]\nmod tests { use crate::d; }"),
        ("d.rs", ""),
    ] {
        fs::write(folder.path().join(path), text).unwrap();
    }
    let found = format!("{:?}", imports(folder.path()));
    assert_eq!(found, r#"{"a": {"b", "c"}, "b": {"a", "c"}, "c": {"b"}, "d": {}}"#);
}

fn imports(source: &Path) -> Imports {
    let root = source.join("lib.rs");
    let files: Vec<_> = rust_files(source).into_iter().filter(|file| *file != root).collect();
    let modules: BTreeSet<_> =
        files.iter().map(|file| module_path(source, file).remove(0)).collect();

    // What the root imports, the others can import from it.
    let root = code(&root);
    let mut homes: BTreeMap<&str, &String> = BTreeMap::new();
    for statement in root.split(';').filter_map(|statement| statement.split_once("use ")) {
        let mut names = words(statement.1).skip_while(|&word| word == "crate" || word == "self");
        if let Some(module) = names.next().and_then(|name| modules.get(name)) {
            homes.extend(names.map(|name| (name, module)));
        }
    }

    let mut imports = Imports::new();
    for file in &files {
        let (path, code) = (module_path(source, file), code(file));
        let up_to_root = "super::".repeat(path.len());
        let paths = code.split("crate::").skip(1).chain(code.split(&up_to_root).skip(1));
        let names = paths.flat_map(first_segments);
        let used = names.filter_map(|name| modules.get(name).or(homes.get(name).copied()));
        let others = used.filter(|&module| *module != path[0]);
        imports.entry(path[0].clone()).or_default().extend(others.cloned());
    }
    imports
}

/// `a` from `a::b`, and `a` and `c` from `{a::{b}, c}`.
fn first_segments(path: &str) -> Vec<&str> {
    let mut starts = Vec::new();
    let mut depth = 0;
    for (at, character) in path.char_indices() {
        depth += i32::from(character == '{') - i32::from(character == '}');
        if at == 0 || (depth == 1 && character == ',') {
            starts.push(at);
        }
        if depth == 0 {
            let path = if at == 0 { path } else { &path[..at] };
            return starts.iter().filter_map(|&start| words(&path[start..]).next()).collect();
        }
    }
    Vec::new()
}

/// The modules that one imports, directly or not.
fn reached(imports: &Imports, start: &str) -> BTreeSet<String> {
    let mut reached = BTreeSet::new();
    let mut pending: Vec<_> = imports[start].iter().collect();
    while let Some(module) = pending.pop() {
        if reached.insert(module.clone()) {
            pending.extend(&imports[module]);
        }
    }
    reached
}

fn source_folder(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../crates").join(name).join("src")
}

fn rust_files(path: &Path) -> Vec<PathBuf> {
    if path.is_dir() {
        return path.read_dir().unwrap().flat_map(|it| rust_files(&it.unwrap().path())).collect();
    }
    Vec::from_iter(path.extension().is_some_and(|it| it == "rs").then(|| path.to_owned()))
}

fn module_path(source: &Path, file: &Path) -> Vec<String> {
    let path = file.strip_prefix(source).unwrap().with_extension("");
    let segments = path.iter().filter(|&segment| segment != "mod");
    segments.map(|segment| segment.to_str().unwrap().to_owned()).collect()
}

/// Without comments and unit tests.
fn code(file: &Path) -> String {
    let text = fs::read_to_string(file).unwrap();
    let product = text.split("#[cfg(test)]\nmod tests").next().unwrap();
    product.lines().flat_map(|line| [line.split("//").next().unwrap(), "\n"]).collect()
}

fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}
