//! That each navigation request reaches the engine and comes back in the protocol's shape.

use expect_test::expect;
use serde_json::{Value, json};

use super::editor::{Editor, list, names, span};
use crate::sandbox::Sandbox;

const SHAPES: &str = r#"class Shape:
    def area(self):
        """In ![square](units), as ``` says."""


class Square(Shape):
    def area(self):
        return 1
"#;

fn shapes() -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox.write("project/shapes.py", SHAPES);
    sandbox
}

#[test]
fn definition_and_references() {
    let sandbox = Sandbox::shop();
    let mut editor = Editor::start(&sandbox);
    assert_eq!(editor.definition("shop/checkout.py", 4, 11), "shop/prices.py 0:4-0:9");
    assert_eq!(editor.definition("shop/checkout.py", 1, 0), "");
    assert_eq!(editor.definition("shop/checkout.py", u32::MAX, u32::MAX), "");

    let mut references = |include_declaration: bool| {
        let mut params = editor.at("shop/prices.py", 4, 4);
        params["context"] = json!({ "includeDeclaration": include_declaration });
        let found = editor.request("textDocument/references", params);
        editor.locations(&found)
    };
    assert_eq!(references(false), "shop/prices.py 1:11-1:19");
    assert_eq!(references(true), "shop/prices.py 4:4-4:12, shop/prices.py 1:11-1:19");
}

#[test]
fn implementation_and_type_hierarchy() {
    let sandbox = shapes();
    let mut editor = Editor::start(&sandbox);
    let found = editor.request("textDocument/implementation", editor.at("shapes.py", 1, 8));
    assert_eq!(editor.locations(&found), "shapes.py 6:8-6:12");

    let prepare = "textDocument/prepareTypeHierarchy";
    assert_eq!(editor.request(prepare, editor.at("shapes.py", 1, 8)), Value::Null);
    let shape = editor.request(prepare, editor.at("shapes.py", 5, 13));
    let subtypes = editor.request("typeHierarchy/subtypes", json!({ "item": shape[0] }));
    assert_eq!((names(&shape), names(&subtypes)), ("Shape".into(), "Square".into()));
    assert_eq!(editor.request("typeHierarchy/supertypes", json!({ "item": subtypes[0] })), shape);
}

#[test]
fn call_hierarchy() {
    let sandbox = Sandbox::shop();
    sandbox.write("project/main.py", "from shop.prices import total\ntotal([]), total([1])\n");
    let mut editor = Editor::start(&sandbox);
    let at = editor.at("shop/checkout.py", 4, 11);
    let item = editor.request("textDocument/prepareCallHierarchy", at)[0].take();
    assert_eq!([span(&item["range"]), span(&item["selectionRange"])], ["0:0-1:30", "0:4-0:9"]);

    let show = |calls: &Value, end: &str| {
        let show = |call: &Value| {
            let sites: Vec<_> = list(&call["fromRanges"]).iter().map(span).collect();
            format!("{} {}", call[end]["name"].as_str().unwrap(), sites.join(" "))
        };
        list(calls).iter().map(show).collect::<Vec<_>>()
    };
    let incoming = editor.request("callHierarchy/incomingCalls", json!({ "item": item }));
    assert_eq!(show(&incoming, "from"), ["main.py 1:0-1:5 1:11-1:16", "checkout 4:11-4:16"]);
    let outgoing = editor.request("callHierarchy/outgoingCalls", json!({ "item": item }));
    assert_eq!(show(&outgoing, "to"), ["with_tax 1:11-1:19"]);
    let top_level = json!({ "item": incoming[0]["from"] });
    let outgoing = editor.request("callHierarchy/outgoingCalls", top_level);
    assert_eq!(show(&outgoing, "to"), ["total 1:0-1:5 1:11-1:16"]);
}

#[test]
fn hover_shows_a_comment_as_text() {
    let sandbox = shapes();
    let hover = |format: &str| {
        let capabilities = json!({ "textDocument": { "hover": { "contentFormat": [format] } } });
        let mut editor = Editor::with(&sandbox, json!({ "capabilities": capabilities }));
        let hover = editor.request("textDocument/hover", editor.at("shapes.py", 1, 9));
        assert_eq!(span(&hover["range"]), "1:8-1:12");
        assert_eq!(hover["contents"]["kind"], format);
        hover["contents"]["value"].as_str().unwrap().to_owned()
    };
    expect![[r#"
        ```python
        def area(self)
        ```

        ````text
        In ![square](units), as ``` says.
        ````"#]]
    .assert_eq(&hover("markdown"));
    expect![[r#"
        def area(self)

        In ![square](units), as ``` says."#]]
    .assert_eq(&hover("plaintext"));
}

#[test]
fn document_symbols_nest_if_the_editor_can_show_that() {
    let sandbox = shapes();
    assert_eq!(Editor::start(&sandbox).outline("shapes.py"), "Shape area Square area");

    let nesting = json!({ "documentSymbol": { "hierarchicalDocumentSymbolSupport": true } });
    let mut editor = Editor::with(&sandbox, json!({ "capabilities": { "textDocument": nesting } }));
    let symbols = editor.request("textDocument/documentSymbol", editor.at("shapes.py", 0, 0));
    assert_eq!(names(&symbols), "Shape Square");
    let method = &symbols[1]["children"][0];
    assert_eq!((&symbols[1]["kind"], &method["kind"]), (&json!(5), &json!(6)));
    assert_eq!([span(&method["range"]), span(&method["selectionRange"])], ["6:4-7:16", "6:8-6:12"]);
}
