//! Buffers: edits, position encodings, and how a buffer and the disk take turns.

use serde_json::json;

use super::editor::{Editor, replace};
use crate::sandbox::Sandbox;

const PRICES: &str = "shop/prices.py";

#[test]
fn each_request_sees_the_edits_before_it() {
    let sandbox = Sandbox::shop();
    let mut editor = Editor::start(&sandbox);
    editor.open(PRICES, "def f(): pass\n");
    for count in 1..20 {
        editor.change(PRICES, json!([replace((0, 5), (0, 5), "x")]));
        assert_eq!(editor.outline(PRICES), format!("f{}", "x".repeat(count)));
    }
    editor.tell("didClose", PRICES);
    assert_eq!(editor.outline(PRICES), "total with_tax");
}

#[test]
fn changes_apply_in_order_and_are_clamped() {
    let sandbox = Sandbox::shop();
    let mut editor = Editor::start(&sandbox);
    editor.open(PRICES, "def gone(): pass\n");
    let changes = json!([
        { "text": "def a(): pass\r\ndef b(): pass\rdef c(): pass" },
        replace((0, 999), (1, 999), ""),
        replace((1, 4), (1, 5), "d"),
        replace((99, 0), (99, 9), "\ndef f(): pass"),
        replace((2, 4), (0, 0), "e"),
    ]);
    editor.change(PRICES, changes);
    assert_eq!(editor.outline(PRICES), "a d ef");
}

/// The line has a byte order mark, a control character and characters of 2 and 4 bytes.
#[test]
fn columns_count_in_the_agreed_encoding() {
    let sandbox = Sandbox::shop();
    let before = "\u{feff}s = '\x1bé😀'; ";
    let utf16 = before.encode_utf16().count();
    for (offer, encoding, column) in [
        (json!(null), "utf-16", utf16 as u32),
        (json!(["utf-32", "utf-16"]), "utf-16", utf16 as u32),
        (json!(["utf-16", "utf-8"]), "utf-8", before.len() as u32),
    ] {
        let capabilities = json!({ "general": { "positionEncodings": offer } });
        let mut editor = Editor::with(&sandbox, json!({ "capabilities": capabilities }));
        assert_eq!(editor.capabilities["positionEncoding"], encoding);
        editor.open("new.py", &format!("{before}x = 1\r\nprint(yz)\r\n"));
        editor.change("new.py", json!([replace((0, column), (0, column + 1), "yz")]));
        let expected = format!("new.py 0:{column}-0:{}", column + 2);
        assert_eq!(editor.definition("new.py", 1, 6), expected);
        assert_eq!(editor.definition("new.py", 0, column), expected);
    }
}

#[test]
fn a_file_that_is_not_open_is_counted_as_an_editor_would_load_it() {
    let sandbox = Sandbox::empty();
    sandbox.write("project/a.py", "\u{feff}s = '😀'; rate = 1\r\n\r\nprint(rate)\r\n");
    assert_eq!(Editor::start(&sandbox).definition("a.py", 2, 6), "a.py 0:10-0:14");
}

#[test]
fn any_spelling_of_a_uri_is_the_same_document() {
    let sandbox = Sandbox::empty();
    sandbox.write("project/[id] é.py", "def saved(): pass\n");
    let mut editor = Editor::start(&sandbox);
    assert_eq!(editor.search("saved"), "%5Bid%5D%20%C3%A9.py 0:4-0:9");
    editor.open("[id] é.py", "def typed(): pass\n");
    editor.change("%5bid%5d%20%c3%a9%2Epy", json!([replace((0, 4), (0, 4), "re")]));
    assert_eq!(editor.outline("[id] é.py"), "retyped");
}

#[test]
fn a_lost_edit_is_reported_and_the_disk_takes_over() {
    let sandbox = Sandbox::shop();
    let mut editor = Editor::start(&sandbox);
    editor.open(PRICES, "def typed(): pass\n");
    editor.change(PRICES, json!([{ "range": "everything" }]));
    let warning = editor.params_of("window/showMessage");
    assert!(warning["message"].as_str().unwrap().contains("prices.py"), "{warning}");
    editor.change(PRICES, json!([replace((0, 4), (0, 4), "re")]));
    assert_eq!(editor.outline(PRICES), "total with_tax");
    editor.change(PRICES, json!([{ "text": "def whole(): pass\n" }]));
    assert_eq!(editor.outline(PRICES), "whole");
}

#[test]
fn a_saved_buffer_does_not_hide_a_write_to_its_file() {
    let sandbox = Sandbox::shop();
    let mut editor = Editor::start(&sandbox);
    editor.open(PRICES, "def typed(): pass\n");
    assert_eq!(editor.search("typed"), "shop/prices.py 0:4-0:9");
    sandbox.write("project/shop/prices.py", "def typed(): pass\r\n");
    editor.tell("didSave", PRICES);
    assert_eq!(editor.outline(PRICES), "typed");

    sandbox.write("project/shop/prices.py", "def rewritten(): pass\n");
    assert_eq!(editor.search("rewritten"), "shop/prices.py 0:4-0:13");
    assert_eq!(editor.outline(PRICES), "typed", "the editor still shows its buffer");
    assert_eq!(editor.search("rewritten"), "shop/prices.py 0:4-0:13");
}

#[test]
fn an_unsaved_buffer_hides_the_disk() {
    let sandbox = Sandbox::shop();
    let mut editor = Editor::start(&sandbox);
    editor.open(PRICES, "def typed(): pass\n");
    sandbox.write("project/shop/prices.py", "def rewritten(): pass\n");
    assert_eq!(editor.search("rewritten"), "");
    assert_eq!(editor.search("typed"), "shop/prices.py 0:4-0:9");
}
