//! The life of a session, cancellation, progress, and messages that are wrong.

use serde_json::{Value, json};

use super::editor::{Editor, frame, replace};
use crate::sandbox::Sandbox;

const PARSE_ERROR: i64 = -32700;
const INVALID_REQUEST: i64 = -32600;
const METHOD_NOT_FOUND: i64 = -32601;
pub(super) const INVALID_PARAMS: i64 = -32602;
const NOT_INITIALIZED: i64 = -32002;
const CANCELLED: i64 = -32800;
const CONTENT_MODIFIED: i64 = -32801;

#[test]
fn requests_outside_the_session_are_refused() {
    let sandbox = Sandbox::shop();
    let mut editor = Editor::spawn(&sandbox, sandbox.command("lsp --stdio"));
    assert_eq!(editor.refusal("workspace/symbol", json!({ "query": "a" })), NOT_INITIALIZED);
    let mut editor = editor.initialize(json!({}));
    assert_eq!(editor.refusal("initialize", json!({})), INVALID_REQUEST);

    let before_shutdown = editor.send_request("codegraph/explore", json!({ "query": "total" }));
    editor.request("shutdown", Value::Null);
    assert_eq!(editor.response(&before_shutdown)["result"]["found"], true);
    assert_eq!(editor.refusal("workspace/symbol", json!({ "query": "a" })), INVALID_REQUEST);
    editor.notify("exit", Value::Null);
    assert_eq!(editor.wait(), (0, vec![]));
}

#[test]
fn ending_without_a_shutdown_is_status_1() {
    let sandbox = Sandbox::shop();
    let mut editor = Editor::start(&sandbox);
    editor.notify("exit", Value::Null);
    assert_eq!(editor.wait().0, 1);

    let mut editor = Editor::start(&sandbox);
    editor.write(b"Content-Length: 100\r\n\r\n{");
    drop(editor.process.stdin.take());
    assert_eq!(editor.wait().0, 1);
    assert!(sandbox.list("s").is_empty(), "a socket is left");
}

#[cfg(unix)]
#[test]
fn the_server_ends_with_its_parent_while_its_input_stays_open() {
    use std::io::Read;

    let sandbox = Sandbox::shop();
    let mut parent = sandbox.program("sh");
    parent.args(["-c", r#""$0" lsp; true"#, crate::sandbox::BINARY]);
    let mut editor = Editor::spawn(&sandbox, parent).initialize(json!({}));
    let input = editor.process.stdin.take();
    editor.process.kill().unwrap();
    assert_eq!(editor.output.read(&mut [0]).unwrap(), 0);
    drop(input);
}

#[test]
fn a_malformed_message_gets_its_error_and_the_server_goes_on() {
    let sandbox = Sandbox::shop();
    let mut editor = Editor::start(&sandbox);
    let oversized = frame(&vec![b' '; 65 << 20]);
    for (bytes, id, code) in [
        (frame(b"{\"id\": 1,"), json!(null), PARSE_ERROR),
        (frame(b""), json!(null), PARSE_ERROR),
        (frame(b"{\"id\": 1, \"method\": \"\xff\"}"), json!(null), PARSE_ERROR),
        (frame(&[b'['; 100_000]), json!(null), PARSE_ERROR),
        (frame(b"[]"), json!(null), INVALID_REQUEST),
        (frame(br#"{"id": "a"}"#), json!("a"), INVALID_REQUEST),
        (frame(br#"{"id": "b", "method": 7}"#), json!("b"), INVALID_REQUEST),
        (frame(br#"{"id": null, "method": "shutdown"}"#), json!(null), INVALID_REQUEST),
        (frame(br#"{"id": 4294967296, "method": "a"}"#), json!(1_u64 << 32), INVALID_REQUEST),
        (frame(br#"{"id": "c", "method": "$/unknown"}"#), json!("c"), METHOD_NOT_FOUND),
        (frame(br#"{"id": "d", "method": "textDocument/hover"}"#), json!("d"), INVALID_PARAMS),
        (b"hello\r\n\r\n".to_vec(), json!(null), PARSE_ERROR),
        (b"Content-Length: many\r\n\r\n{}".to_vec(), json!(null), PARSE_ERROR),
        (b"Content-Length: 99999999999999\r\n\r\n".to_vec(), json!(null), INVALID_REQUEST),
        (oversized, json!(null), INVALID_REQUEST),
    ] {
        editor.write(&bytes);
        assert_eq!(editor.response(&id)["error"]["code"], code);
        assert_eq!(editor.outline("shop/prices.py"), "total with_tax");
    }
    assert_eq!(editor.quit(), [] as [Value; 0]);
}

#[test]
fn notifications_and_responses_are_never_answered() {
    let sandbox = Sandbox::shop();
    let mut editor = Editor::start(&sandbox);
    editor.notify("unknown", json!({}));
    editor.notify("textDocument/didOpen", json!(7));
    editor.notify("$/cancelRequest", json!({ "id": 99 }));
    editor.send(json!({ "id": null, "error": { "code": PARSE_ERROR, "message": "" } }));
    editor.send(json!({ "id": 99, "result": null }));
    assert_eq!(editor.quit(), [] as [Value; 0]);
}

/// Enough to index that a message which follows a request is read long before it is answered.
fn large_project() -> Sandbox {
    let sandbox = Sandbox::shop();
    for file in 0..20 {
        let functions = (0..1000).map(|it| format!("def f{file}_{it}(a):\n    return a + {it}\n"));
        sandbox.write(&format!("project/bulk{file}.py"), &functions.collect::<String>());
    }
    sandbox
}

#[test]
fn a_cancelled_request_is_answered_once_and_its_id_is_free_again() {
    let sandbox = large_project();
    let mut editor = Editor::start(&sandbox);
    let ask = |query| json!({"id": "x", "method": "codegraph/explore", "params": {"query": query}});
    let cancel = json!({ "method": "$/cancelRequest", "params": { "id": "x" } });
    let messages = [ask("checkout"), cancel, ask("with_tax")];
    editor.write(&messages.map(|it| frame(it.to_string().as_bytes())).concat());

    assert_eq!(editor.response(&json!("x"))["error"]["code"], CANCELLED);
    let second = editor.response(&json!("x"));
    assert_eq!(second["result"]["markdown"], editor.explore("with_tax"));
    assert_eq!(editor.quit(), [] as [Value; 0]);
}

#[test]
fn a_position_is_never_applied_to_a_later_text() {
    let sandbox = large_project();
    let mut editor = Editor::start(&sandbox);
    editor.open("new.py", "def one(): pass\ndef two(): pass\n");
    let params = editor.at("new.py", 0, 4);
    let ask = json!({ "id": "x", "method": "textDocument/definition", "params": params });
    let changes = [replace((0, 0), (1, 0), "")];
    let params = json!({ "textDocument": params["textDocument"], "contentChanges": changes });
    let edit = json!({ "method": "textDocument/didChange", "params": params });
    editor.write(&[ask, edit].map(|it| frame(it.to_string().as_bytes())).concat());
    assert_eq!(editor.response(&json!("x"))["error"]["code"], CONTENT_MODIFIED);
}

#[test]
fn indexing_is_reported_to_an_editor_that_shows_progress() {
    let sandbox = large_project();
    let capabilities = json!({ "window": { "workDoneProgress": true } });
    let mut editor = Editor::with(&sandbox, json!({ "capabilities": capabilities }));
    let token = editor.params_of("window/workDoneProgress/create")["token"].take();
    let begin = editor.params_of("$/progress");
    assert_eq!((&begin["token"], &begin["value"]["title"]), (&token, &json!("Indexing project")));
    let mut percentage = 0;
    let end = loop {
        let progress = editor.params_of("$/progress")["value"].take();
        if progress["kind"] != "report" {
            break progress;
        }
        let now = progress["percentage"].as_u64().unwrap_or(percentage);
        assert!((percentage..=100).contains(&now), "{percentage}, then {progress}");
        percentage = now;
    };
    assert_eq!(end, json!({ "kind": "end", "message": "23 files" }));
}

#[test]
fn navigation_can_be_left_out_by_flag_or_by_option() {
    let sandbox = Sandbox::shop();
    let by_option = json!({ "initializationOptions": { "navigation": false } });
    for (args, params) in [("lsp --no-navigation", json!({})), ("lsp", by_option)] {
        let mut editor = Editor::spawn(&sandbox, sandbox.command(args)).initialize(params);
        let names = editor.capabilities.as_object().unwrap().keys();
        let providers: Vec<_> = names.filter(|name| name.ends_with("Provider")).collect();
        assert_eq!(providers, ["codeActionProvider", "executeCommandProvider"]);
        let at = editor.at("shop/prices.py", 0, 4);
        assert_eq!(editor.refusal("textDocument/definition", at), METHOD_NOT_FOUND);
        assert!(editor.explore("total").contains("def total"));
    }
}
