//! `codegraph mcp`, as an agent sees it.

use expect_test::{expect, expect_file};
use serde_json::{Value, json};

use crate::sandbox::{Mcp, Sandbox};

/// Some agents cut instructions and descriptions just past this.
const MAX_PROSE_CHARS: usize = 2000;

fn stateless(version: &str, mut params: Value) -> Value {
    params["_meta"] = json!({
        "io.modelcontextprotocol/protocolVersion": version,
        "io.modelcontextprotocol/clientCapabilities": {},
    });
    params
}

fn listed_tools(sandbox: &Sandbox, names: &str) -> Vec<Value> {
    let mut server = Mcp::start(sandbox.command("mcp").env("CODEGRAPH_MCP_TOOLS", names));
    server.request("tools/list", json!({}))["result"]["tools"].as_array().unwrap().clone()
}

#[test]
fn the_handshake_agrees_on_a_revision() {
    let sandbox = Sandbox::shop();
    let mut server = Mcp::start(&mut sandbox.command("serve --mcp --path ."));
    let mut agreed = |version| {
        let response = server.request("initialize", json!({ "protocolVersion": version }));
        let result = &response["result"];
        assert_eq!(result["capabilities"], json!({ "tools": {} }));
        assert_eq!(result["serverInfo"]["name"], "codegraph");
        assert!(result["instructions"].as_str().unwrap().len() < MAX_PROSE_CHARS);
        result["protocolVersion"].clone()
    };
    for version in ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"] {
        assert_eq!(agreed(version), version);
    }
    assert_eq!(agreed("2026-07-28"), "2025-11-25");
    assert_eq!(agreed("1999-01-01"), "2025-11-25");
}

#[test]
fn the_stateless_revision_needs_no_handshake() {
    let sandbox = Sandbox::shop();
    let mut server = sandbox.mcp();
    let mut result = |method, params| {
        let result = server.request(method, stateless("2026-07-28", params))["result"].take();
        assert_eq!(result["resultType"], "complete");
        assert_eq!(result["_meta"]["io.modelcontextprotocol/serverInfo"]["name"], "codegraph");
        result
    };
    let call = json!({ "name": "codegraph_explore", "arguments": { "query": "with_tax" } });
    assert!(result("tools/call", call)["content"][0]["text"].to_string().contains("amount * 1.2"));
    for method in ["server/discover", "tools/list"] {
        let result = result(method, json!({}));
        assert!(result["ttlMs"].is_u64() && result["cacheScope"] == "private");
    }
    assert_eq!(result("server/discover", json!({}))["supportedVersions"][0], "2026-07-28");

    let accepted = server.request("subscriptions/listen", stateless("2026-07-28", json!({})));
    assert_eq!(accepted["method"], "notifications/subscriptions/acknowledged");
    let refused = server.request("tools/list", stateless("2099-01-01", json!({})))["error"].take();
    assert_eq!(refused["code"], -32022);
    assert_eq!(refused["data"]["requested"], "2099-01-01");
    assert_eq!(refused["data"]["supported"].as_array().unwrap().len(), 5);
}

#[test]
fn a_bad_message_gets_its_error_and_the_server_goes_on() {
    let sandbox = Sandbox::shop();
    let mut server = sandbox.mcp();
    let request = |method: &str, params: Value| {
        json!({ "jsonrpc": "2.0", "id": "a", "method": method, "params": params }).to_string()
    };
    let no_capabilities =
        json!({"_meta": {"io.modelcontextprotocol/protocolVersion": "2026-07-28"}});
    let cases: [(Vec<u8>, i32, Option<&str>); 14] = [
        ("{\"jsonrpc\"".into(), -32700, None),
        (b"\"\xff\"".into(), -32700, None),
        ("[".repeat(100_000).into(), -32700, None),
        (request("ping", json!({ "padding": "x".repeat(5 << 20) })).into(), -32600, None),
        ("7".into(), -32600, None),
        ("[]".into(), -32600, None),
        (r#"{"jsonrpc":"2.0","id":{},"method":"ping"}"#.into(), -32600, None),
        (r#"{"id":"a","method":"ping"}"#.into(), -32600, Some("a")),
        (request("sampling/list", json!({})).into(), -32601, Some("a")),
        (request("ping", stateless("2026-07-28", json!({}))).into(), -32601, Some("a")),
        (request("tools/list", no_capabilities).into(), -32602, Some("a")),
        (request("tools/call", json!(null)).into(), -32602, Some("a")),
        (request("tools/call", json!({ "name": "codegraph_export" })).into(), -32602, Some("a")),
        (request("tools/call", json!({"name": "x", "arguments": 1})).into(), -32602, Some("a")),
    ];
    for (line, code, id) in cases {
        server.send(line);
        let response = server.receive().unwrap();
        assert_eq!((&response["error"]["code"], response["id"].as_str()), (&json!(code), id));
    }
    for unanswered in ["", r#"{"jsonrpc":"2.0","method":"x"}"#, r#"{"id":9,"result":{}}"#] {
        server.send(unanswered);
    }
    assert!(server.explore("with_tax").contains("amount * 1.2"));
}

#[test]
fn a_batch_is_answered_as_one() {
    let sandbox = Sandbox::shop();
    let mut server = sandbox.mcp();
    let call = json!({ "name": "codegraph_explore", "arguments": { "query": "total" } });
    let batch = json!([
        { "jsonrpc": "2.0", "id": u64::MAX, "method": "tools/call", "params": call },
        { "jsonrpc": "2.0", "method": "notifications/initialized" },
        { "jsonrpc": "2.0", "id": "b", "method": "ping" },
    ]);
    server.send(batch.to_string());
    let responses = server.receive().unwrap();
    let ids: Value = responses.as_array().unwrap().iter().map(|it| it["id"].clone()).collect();
    assert_eq!(ids, json!([u64::MAX, "b"]));
}

#[test]
fn a_bad_argument_is_explained_to_the_model() {
    let sandbox = Sandbox::shop();
    let mut server = sandbox.mcp();
    let complaints = [
        json!({}),
        json!({ "query": 7 }),
        json!({ "query": "" }),
        json!({ "query": "total", "maxFiles": 0 }),
        json!({ "query": "total", "maxChars": "many" }),
    ]
    .map(|arguments| server.call("explore", arguments).unwrap_err() + "\n");
    expect![[r#"
        `query` is required
        `query` must be a string
        the query is empty: name symbols or files, or ask a question
        `maxFiles` must be a whole number, 1 or more
        `maxChars` must be a whole number, 1 or more
    "#]]
    .assert_eq(&complaints.concat());

    let sloppy = json!({ "query": "total", "maxFiles": "5", "maxChars": 9e3, "projectPath": null });
    assert_eq!(server.call("explore", sloppy).unwrap(), server.explore("total"));
}

#[test]
fn the_tools_are_as_released() {
    let tools = listed_tools(&Sandbox::shop(), "all");
    assert!(tools.iter().all(|it| it["description"].as_str().unwrap().len() < MAX_PROSE_CHARS));
    expect_file!["tools.json"].assert_eq(&format!("{:#}\n", json!(tools)));
}

#[test]
fn only_explore_is_listed_unless_more_are_named() {
    let sandbox = Sandbox::shop();
    let names = |names| -> Value {
        listed_tools(&sandbox, names).iter().map(|tool| tool["name"].clone()).collect()
    };
    assert_eq!(names(""), json!(["codegraph_explore"]));
    assert_eq!(
        names("trace, codegraph_search"),
        json!(["codegraph_explore", "codegraph_search", "codegraph_trace"])
    );
    let output = sandbox.output(sandbox.command("mcp").env("CODEGRAPH_MCP_TOOLS", "calers"));
    assert!(output.stderr.contains("no tool `calers`") && output.code == 0);
}

#[test]
fn an_answer_is_the_command_lines_and_follows_the_disk() {
    let sandbox = Sandbox::shop();
    let mut server = Mcp::start(sandbox.command("mcp").env("CODEGRAPH_SHARE", "0"));
    assert_eq!(
        server.explore("total").trim_end(),
        sandbox.run("explore total").success().trim_end()
    );
    sandbox.write("project/shop/coupons.py", "def redeem():\n    return 4711\n");
    assert!(server.explore("redeem").contains("return 4711"));
}

#[test]
fn a_server_started_at_home_says_how_to_name_a_project() {
    let sandbox = Sandbox::shop();
    let mut server = Mcp::start(sandbox.command("mcp").current_dir(sandbox.path("home")));
    let complaint = server.call("explore", json!({ "query": "total" })).unwrap_err();
    assert!(
        complaint.contains("home folder") && complaint.contains("`projectPath`"),
        "{complaint}"
    );
    let named = json!({ "query": "total", "projectPath": sandbox.path("project") });
    assert!(server.call("explore", named).unwrap().contains("sum(cart)"));
}

#[test]
fn few_projects_stay_open_and_a_closed_one_opens_again() {
    let sandbox = Sandbox::shop();
    let mut server = sandbox.mcp();
    for number in 0..6 {
        sandbox.write(&format!("{number}/a.py"), &format!("def which():\n    return {number}\n"));
        let arguments = json!({ "query": "which", "projectPath": format!("../{number}") });
        assert!(server.call("explore", arguments).unwrap().contains(&format!("return {number}")));
    }
    // Each open project has a socket.
    assert_eq!(sandbox.list("s").len(), 4);
    assert!(server.explore("total").contains("sum(cart)"));
}

#[test]
fn the_server_answers_what_it_was_sent_and_ends_with_its_input() {
    let sandbox = Sandbox::shop();
    let mut server = sandbox.mcp();
    let call = json!({ "name": "codegraph_explore", "arguments": { "query": "total" } });
    (0..100).for_each(|_| server.send_request("tools/call", call.clone()));
    server.process.stdin = None;
    let responses = std::iter::from_fn(|| server.receive());
    assert_eq!(responses.filter(|it| it["result"]["isError"] == false).count(), 100);
    assert!(server.process.wait().unwrap().success());
    assert!(sandbox.list("s").is_empty());
}

#[cfg(unix)]
#[test]
fn the_server_ends_with_its_parent_even_if_its_input_stays_open() {
    let sandbox = Sandbox::shop();
    let mut shell = sandbox.program("sh");
    let mut server = Mcp::start(shell.args(["-c", "\"$0\" mcp; exit", crate::sandbox::BINARY]));
    server.process.kill().unwrap();
    assert_eq!(server.receive(), None);
}
