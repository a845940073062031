//! Holds the directions of the crates' dependencies, as docs/architecture.md describes them.

use std::process::Command;

use serde_json::Value;

/// Each crate, with the crates of this workspace that it uses.
const LAYERS: [(&str, &[&str]); 14] = [
    ("codegraph-query", &[]),
    ("codegraph-base-db", &["codegraph-query"]),
    ("codegraph-hir-lite", &["codegraph-base-db"]),
    ("codegraph-text-search", &["codegraph-base-db", "codegraph-hir-lite"]),
    ("codegraph-graph", &["codegraph-base-db", "codegraph-hir-lite", "codegraph-text-search"]),
    (
        "codegraph-explore",
        &["codegraph-base-db", "codegraph-graph", "codegraph-hir-lite", "codegraph-text-search"],
    ),
    ("codegraph-frameworks", &["codegraph-base-db", "codegraph-hir-lite", "codegraph-text-search"]),
    ("codegraph-languages", &["codegraph-base-db", "codegraph-hir-lite"]),
    ("codegraph-libraries", &["codegraph-base-db", "codegraph-hir-lite", "codegraph-text-search"]),
    (
        "codegraph-questions",
        &[
            "codegraph-base-db",
            "codegraph-explore",
            "codegraph-graph",
            "codegraph-hir-lite",
            "codegraph-libraries",
            "codegraph-text-search",
        ],
    ),
    (
        "codegraph-ide",
        &[
            "codegraph-base-db",
            "codegraph-explore",
            "codegraph-frameworks",
            "codegraph-hir-lite",
            "codegraph-languages",
            "codegraph-libraries",
            "codegraph-questions",
            "codegraph-text-search",
        ],
    ),
    ("codegraph-lsp", &["codegraph-ide"]),
    ("codegraph-mcp", &["codegraph-ide"]),
    ("codegraph", &["codegraph-ide", "codegraph-lsp", "codegraph-mcp"]),
];

/// Libraries, by the start of their names, with the only crates that know them.
const CONFINED: [(&str, &[&str]); 7] = [
    ("clap", &["codegraph"]),
    ("tree-sitter", &["codegraph-hir-lite", "codegraph-languages"]),
    ("tree-sitter-", &["codegraph-languages"]),
    (
        "salsa",
        &[
            "codegraph-base-db",
            "codegraph-hir-lite",
            "codegraph-languages",
            "codegraph-text-search",
            "codegraph-explore",
            "codegraph-frameworks",
            "codegraph-libraries",
            "codegraph-questions",
            "codegraph-ide",
        ],
    ),
    ("grep-", &["codegraph-text-search"]),
    ("lsp-", &["codegraph-lsp"]),
    ("rusqlite", &["codegraph-base-db"]),
];

#[test]
fn each_crate_knows_only_the_layers_below_it() {
    let metadata = Command::new(env!("CARGO"))
        .args(["metadata", "--no-deps", "--format-version=1"])
        .output()
        .unwrap();
    let metadata: Value = serde_json::from_slice(&metadata.stdout).unwrap();
    let packages = metadata["packages"].as_array().unwrap();
    assert_eq!(packages.len(), LAYERS.len() + 1, "every crate but xtask has a layer");
    for (name, below) in LAYERS {
        let package = packages.iter().find(|package| package["name"] == name).unwrap();
        let normal = package["dependencies"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|used| used["kind"].is_null());
        let mut used: Vec<_> = normal.map(|used| used["name"].as_str().unwrap()).collect();
        for (library, owners) in CONFINED {
            assert!(
                owners.contains(&name) || !used.iter().any(|used| used.starts_with(library)),
                "{name} uses {library}"
            );
        }
        used.retain(|used| used.starts_with("codegraph"));
        used.sort_unstable();
        assert_eq!(used, below, "{name}");
    }
}
