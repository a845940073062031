//! One database for several processes.

use std::fs::{self, Permissions};
use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::{UnixListener, UnixStream};
use std::process::{Command, Stdio};
use std::thread;

use serde_json::{Value, json};

use crate::sandbox::{BINARY, Mcp, Sandbox};

/// The process that answers `command`, unless that is the command itself.
fn host_of(sandbox: &Sandbox, command: &mut Command) -> Option<u32> {
    let host = sandbox.output(command.args(["status", "--json"])).json()["host"].take();
    (host["kind"] != "command").then(|| host["pid"].as_u64().unwrap().try_into().unwrap())
}

fn host(sandbox: &Sandbox) -> Option<u32> {
    host_of(sandbox, &mut sandbox.command(""))
}

fn is_hosted_by(client: &mut Mcp, pid: u32) -> bool {
    client.call("status", json!({})).unwrap().contains(&format!("(process {pid})"))
}

/// Runs a command against a listener that `behave` plays, and returns the call that it got.
fn with_listener(
    sandbox: &Sandbox,
    command: &mut Command,
    behave: impl FnOnce(&mut UnixStream) + Send,
) -> (String, Value) {
    drop(sandbox.mcp());
    let socket = sandbox.list("s").remove(0);
    fs::remove_file(&socket).unwrap();
    let listener = UnixListener::bind(socket).unwrap();
    thread::scope(|scope| {
        let call = scope.spawn(|| {
            let (mut stream, _) = listener.accept().unwrap();
            let call = BufReader::new(&stream).lines().next().unwrap().unwrap();
            behave(&mut stream);
            call.parse().unwrap()
        });
        (sandbox.output(command).success(), call.join().unwrap())
    })
}

#[test]
fn the_first_server_answers_for_commands_and_later_servers() {
    let sandbox = Sandbox::shop();
    assert_eq!(host(&sandbox), None);
    let (first, mut second) = (sandbox.mcp(), sandbox.mcp());
    assert_eq!(host(&sandbox), Some(first.process.id()));
    assert!(is_hosted_by(&mut second, first.process.id()));
    assert_eq!(sandbox.list("s").len(), 1);
}

#[test]
fn a_server_gives_way_to_an_editor_and_takes_over_again() {
    let sandbox = Sandbox::shop();
    let mut agent = sandbox.mcp();
    let mut command = sandbox.command("lsp");
    let mut editor = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let root = url::Url::from_file_path(sandbox.path("project")).unwrap();
    let start = json!({ "capabilities": {}, "rootUri": root.as_str() });
    for mut message in [
        json!({ "id": 1, "method": "initialize", "params": start }),
        json!({ "method": "initialized", "params": {} }),
        json!({ "id": "ready", "method": "workspace/symbol", "params": { "query": "total" } }),
    ] {
        message["jsonrpc"] = "2.0".into();
        let body = message.to_string();
        let input = editor.stdin.as_mut().unwrap();
        write!(input, "Content-Length: {}\r\n\r\n{body}", body.len()).unwrap();
    }
    let mut strings = BufReader::new(editor.stdout.take().unwrap()).split(b'"');
    assert!(strings.any(|string| string.unwrap() == b"ready"));

    assert!(is_hosted_by(&mut agent, editor.id()));
    assert_eq!(sandbox.list("s").len(), 1);
    editor.kill().and_then(|()| editor.wait()).unwrap();
    let own = agent.process.id();
    assert!(is_hosted_by(&mut agent, own));
}

#[test]
fn a_forwarded_question_has_the_same_output_and_status() {
    let sandbox = Sandbox::shop();
    let commands = [
        "explore checkout with_tax",
        "explore checkout with_tax --json --max-files 1",
        "explore total --explain",
        "explore zzqqxx",
        "callers total --json",
        "callers totl",
        "trace checkout with_tax --format mermaid",
        "affected shop/prices.py --quiet",
        "export",
    ];
    let alone = commands.map(|args| sandbox.run(args));
    let _server = sandbox.mcp();
    assert_eq!(commands.map(|args| sandbox.run(args)), alone);
}

#[test]
fn the_clients_environment_decides_on_adaptive_sizing() {
    let sandbox = Sandbox::shop();
    let mut command = sandbox.command("explore total");
    command.env("CODEGRAPH_ADAPTIVE_EXPLORE", "0");
    let (_, call) = with_listener(&sandbox, &mut command, |_| {});
    assert_eq!(call["params"]["_meta"]["codegraph/options"]["adaptive"], false);
}

#[test]
fn a_killed_listener_is_replaced() {
    let sandbox = Sandbox::shop();
    let (first, mut second, mut third) = (sandbox.mcp(), sandbox.mcp(), sandbox.mcp());
    let (answer, stale) = (second.explore("total"), sandbox.list("s"));
    drop(first);
    assert_eq!(sandbox.list("s"), stale);

    assert_eq!(second.explore("total"), answer);
    assert!(is_hosted_by(&mut third, second.process.id()));
    assert_eq!(sandbox.list("s").len(), 1);
}

#[test]
fn servers_that_take_over_at_once_end_up_with_one_database() {
    let sandbox = Sandbox::shop();
    let first = sandbox.mcp();
    let mut others = [(); 4].map(|()| sandbox.mcp());
    drop(first);
    let call = json!({ "name": "codegraph_explore", "arguments": { "query": "total" } });
    others.iter_mut().for_each(|server| server.send_request("tools/call", call.clone()));
    others.iter_mut().for_each(|it| assert_eq!(it.receive().unwrap()["result"]["isError"], false));

    let winner = host(&sandbox).unwrap();
    assert!(others.iter_mut().all(|server| is_hosted_by(server, winner)));
    assert_eq!(sandbox.list("s").len(), 1);
}

#[test]
fn a_listener_that_dies_in_the_middle_of_an_answer_fails_no_request() {
    let sandbox = Sandbox::shop();
    let (answer, _) = with_listener(&sandbox, &mut sandbox.command("explore total"), |stream| {
        stream.write_all(br#"{"jsonrpc":"2.0","id":"call","result":{"content":[{"te"#).unwrap();
    });
    assert!(answer.contains("sum(cart)"));
}

#[test]
fn a_suspended_listener_fails_no_request() {
    let sandbox = Sandbox::shop();
    let (answer, _) = with_listener(&sandbox, &mut sandbox.command("explore total"), |stream| {
        std::io::copy(stream, &mut std::io::sink()).unwrap();
    });
    assert!(answer.contains("sum(cart)"));
}

#[test]
fn another_project_or_build_is_never_joined() {
    let sandbox = Sandbox::shop();
    let _server = sandbox.mcp();
    assert_eq!(host_of(&sandbox, &mut sandbox.command("--path shop")), None);
    // A file that this process wrote could be open in another test's child, and refuse to run.
    sandbox.output(sandbox.program("cp").args([BINARY, "../rebuilt"])).success();
    assert_eq!(host_of(&sandbox, &mut sandbox.program(sandbox.path("rebuilt"))), None);
}

#[test]
fn sharing_can_be_turned_off_on_either_side() {
    let sandbox = Sandbox::shop();
    let _private = Mcp::start(sandbox.command("mcp").env("CODEGRAPH_SHARE", "0"));
    assert_eq!(host(&sandbox), None);
    let _shared = sandbox.mcp();
    assert_eq!(host_of(&sandbox, sandbox.command("").env("CODEGRAPH_SHARE", "0")), None);
}

#[test]
fn a_folder_that_others_can_enter_is_not_used() {
    let sandbox = Sandbox::shop();
    let _server = sandbox.mcp();
    assert_eq!(sandbox.path("s").metadata().unwrap().permissions().mode() & 0o777, 0o700);

    fs::set_permissions(sandbox.path("s"), Permissions::from_mode(0o755)).unwrap();
    let output = sandbox.run("status --json");
    assert_eq!(output.stdout.parse::<Value>().unwrap()["host"]["kind"], "command");
    assert!(output.stderr.contains("must be your own folder"));
}
