//! Several workspace folders, folders that come and go, and files outside all of them.

use serde_json::{Value, json};

use super::editor::{Editor, list, uri};
use crate::sandbox::{Mcp, Sandbox};

const SCRIPT: &str = "def helper(): pass\n\n\ndef main():\n    helper()\n";

fn folders(sandbox: &Sandbox, paths: &[&str]) -> Value {
    paths.iter().map(|path| json!({ "uri": uri(sandbox, path), "name": path })).collect()
}

fn agent_in_stock(sandbox: &Sandbox) -> Mcp {
    Mcp::start(&mut sandbox.command("mcp --path ../stock"))
}

fn two_projects() -> Sandbox {
    let sandbox = Sandbox::shop();
    sandbox.write("stock/count.py", "def total(shelf): pass\n\n\ndef restock(): pass\n");
    sandbox
}

#[test]
fn every_folder_is_asked() {
    let sandbox = two_projects();
    let both = folders(&sandbox, &["project", "stock"]);
    let mut editor = Editor::with(&sandbox, json!({ "workspaceFolders": both }));
    assert_eq!(editor.search("total"), "shop/prices.py 0:4-0:9, ../stock/count.py 0:4-0:9");
    assert_eq!(editor.definition("shop/checkout.py", 4, 11), "shop/prices.py 0:4-0:9");
    assert_eq!(editor.explore("restock"), agent_in_stock(&sandbox).explore("restock"));

    let answer = editor.request("codegraph/explore", json!({ "query": "total", "maxChars": 1500 }));
    let markdown = answer["markdown"].as_str().unwrap();
    for part in ["# project\n", "def total(cart)", "# stock\n", "def total(shelf)"] {
        assert!(markdown.contains(part), "no {part:?} in {markdown}");
    }
    assert!(markdown.chars().count() <= 1500);
    let shelf = markdown.lines().position(|line| line.contains("def total(shelf)")).unwrap();
    let link = list(&answer["links"]).iter().find(|it| it["range"]["start"]["line"] == shelf);
    assert_eq!(editor.locations(&json!([link.unwrap()["location"]])), "../stock/count.py 0:0-0:0");

    let params = json!({ "query": "total", "uri": editor.uri("../stock") });
    let answer = editor.request("codegraph/explore", params);
    assert_eq!(answer["markdown"], agent_in_stock(&sandbox).explore("total"));
}

#[test]
fn folders_come_and_go() {
    let sandbox = two_projects();
    let mut editor = Editor::start(&sandbox);
    editor.open("../stock/count.py", "def recount(): pass\n");
    assert_eq!(editor.search("recount"), "");

    let added = folders(&sandbox, &["stock", "stock"]);
    let event = json!({ "added": added, "removed": folders(&sandbox, &["project"]) });
    editor.notify("workspace/didChangeWorkspaceFolders", json!({ "event": event }));
    assert_eq!(editor.search("recount"), "../stock/count.py 0:4-0:11");
    assert_eq!(editor.search("with_tax"), "");
}

#[test]
fn a_folder_inside_another_lists_a_symbol_once() {
    let sandbox = Sandbox::shop();
    let nested = folders(&sandbox, &["project", "project/shop"]);
    let mut editor = Editor::with(&sandbox, json!({ "workspaceFolders": nested }));
    editor.open("shop/prices.py", "def typed(): pass\n");
    assert_eq!(editor.search("typed"), "shop/prices.py 0:4-0:9");
    assert_eq!(editor.search("with_tax"), "");
}

#[test]
fn a_file_that_no_folder_indexes_is_analysed_alone() {
    let sandbox = Sandbox::shop();
    sandbox.write("project/.gitignore", "ignored.py\n");
    let mut editor = Editor::start(&sandbox);
    for path in ["../home/script.py", "ignored.py"] {
        editor.open(path, SCRIPT);
        assert_eq!(editor.definition(path, 4, 4), format!("{path} 0:4-0:10"));
    }
    assert_eq!(editor.search("helper"), "");

    editor.open("notes.txt", "total");
    for path in ["notes.txt", "../home/never_opened.py"] {
        assert_eq!(editor.request("textDocument/hover", editor.at(path, 0, 0)), Value::Null);
    }
}

#[test]
fn with_no_folder_the_open_files_are_explored() {
    let sandbox = Sandbox::empty();
    let mut editor = Editor::with(&sandbox, json!({ "rootUri": null }));
    let refusal = editor.exchange("codegraph/explore", json!({ "query": "helper" }));
    assert_eq!(refusal["error"]["message"], "no folder or source file is open");
    editor.open("script.py", SCRIPT);
    assert!(editor.explore("helper").contains("def helper(): pass"));
}

#[test]
fn a_folder_that_cannot_be_indexed_is_reported_and_the_others_work() {
    let sandbox = Sandbox::shop();
    sandbox.write("project/codegraph.json", "{\"exclude\": 7}");
    let all = folders(&sandbox, &["home", "missing", "project"]);
    let mut editor = Editor::with(&sandbox, json!({ "workspaceFolders": all }));
    for part in ["is a home folder", "cannot open the folder", "codegraph.json:1"] {
        let warning = editor.params_of("window/showMessage");
        assert!(warning["message"].as_str().unwrap().contains(part), "{warning}");
    }
    assert_eq!(editor.search("with_tax"), "shop/prices.py 4:4-4:12");
}

#[cfg(unix)]
#[test]
fn locations_keep_the_symbolic_link_that_the_folder_was_opened_through() {
    let sandbox = Sandbox::shop();
    std::os::unix::fs::symlink(sandbox.path("project"), sandbox.path("link")).unwrap();
    let mut editor = Editor::with(&sandbox, json!({ "rootUri": uri(&sandbox, "link") }));
    editor.open("../link/new/a.py", "from shop.prices import total\ntotal([])\n");
    assert_eq!(editor.definition("../link/new/a.py", 1, 0), "../link/shop/prices.py 0:4-0:9");
}
