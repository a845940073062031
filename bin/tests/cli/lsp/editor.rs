//! A small LSP client. It fails on any output of the server that is not a well-formed message.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

pub(super) struct Editor<'a> {
    sandbox: &'a Sandbox,
    pub(super) process: Child,
    pub(super) output: BufReader<ChildStdout>,
    requests_sent: u32,
    /// What came while something else was awaited.
    backlog: Vec<Value>,
    /// The server's, once it is initialized.
    pub(super) capabilities: Value,
}

impl<'a> Editor<'a> {
    /// An editor with no optional capability, in the sandbox's project.
    pub(super) fn start(sandbox: &'a Sandbox) -> Editor<'a> {
        Editor::with(sandbox, json!({}))
    }

    pub(super) fn with(sandbox: &'a Sandbox, params: Value) -> Editor<'a> {
        Editor::spawn(sandbox, sandbox.command("lsp")).initialize(params)
    }

    pub(super) fn spawn(sandbox: &'a Sandbox, mut command: Command) -> Editor<'a> {
        command.env("TMPDIR", sandbox.path("home"));
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(process.stdout.take().unwrap());
        let (requests_sent, backlog, capabilities) = Default::default();
        Editor { sandbox, process, output, requests_sent, backlog, capabilities }
    }

    /// The root is the project unless `params` give another.
    pub(super) fn initialize(mut self, mut params: Value) -> Editor<'a> {
        params.as_object_mut().unwrap().entry("rootUri").or_insert(self.uri("").into());
        self.capabilities = self.request("initialize", params)["capabilities"].take();
        self.notify("initialized", json!({}));
        self
    }

    /// Of a path in the project, or beside it with `../`. Nothing is escaped.
    pub(super) fn uri(&self, path: &str) -> String {
        uri(self.sandbox, &path.strip_prefix("../").map_or(format!("project/{path}"), Into::into))
    }

    pub(super) fn at(&self, path: &str, line: u32, character: u32) -> Value {
        let position = json!({ "line": line, "character": character });
        json!({ "textDocument": { "uri": self.uri(path) }, "position": position })
    }

    pub(super) fn open(&mut self, path: &str, text: &str) {
        let document =
            json!({ "uri": self.uri(path), "languageId": "", "version": 0, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
    }

    pub(super) fn change(&mut self, path: &str, changes: Value) {
        let document = json!({ "uri": self.uri(path), "version": 1 });
        let params = json!({ "textDocument": document, "contentChanges": changes });
        self.notify("textDocument/didChange", params);
    }

    /// `event` is `didSave` or `didClose`.
    pub(super) fn tell(&mut self, event: &str, path: &str) {
        let params = json!({ "textDocument": { "uri": self.uri(path) } });
        self.notify(&format!("textDocument/{event}"), params);
    }

    /// The names of a file's symbols.
    pub(super) fn outline(&mut self, path: &str) -> String {
        let params = json!({ "textDocument": { "uri": self.uri(path) } });
        names(&self.request("textDocument/documentSymbol", params))
    }

    pub(super) fn definition(&mut self, path: &str, line: u32, character: u32) -> String {
        let found = self.request("textDocument/definition", self.at(path, line, character));
        self.locations(&found)
    }

    pub(super) fn search(&mut self, query: &str) -> String {
        let found = self.request("workspace/symbol", json!({ "query": query }));
        self.locations(&list(&found).iter().map(|it| it["location"].clone()).collect())
    }

    pub(super) fn explore(&mut self, query: &str) -> String {
        let answer = self.request("codegraph/explore", json!({ "query": query }));
        answer["markdown"].as_str().unwrap().to_owned()
    }

    /// As `path line:column-line:column`, with commas between.
    pub(super) fn locations(&self, locations: &Value) -> String {
        let show = |it: &Value| {
            let path = it["uri"].as_str().unwrap().replace(&self.uri(""), "");
            format!("{} {}", path.replace(&self.uri("../"), "../"), span(&it["range"]))
        };
        list(locations).iter().map(show).collect::<Vec<_>>().join(", ")
    }

    #[track_caller]
    pub(super) fn request(&mut self, method: &str, params: Value) -> Value {
        let mut response = self.exchange(method, params);
        assert_eq!(response.get("error"), None);
        response.get_mut("result").unwrap().take()
    }

    /// The code of the error that a request gets.
    #[track_caller]
    pub(super) fn refusal(&mut self, method: &str, params: Value) -> i64 {
        let response = self.exchange(method, params);
        response["error"]["code"].as_i64().unwrap_or_else(|| panic!("no error: {response}"))
    }

    pub(super) fn exchange(&mut self, method: &str, params: Value) -> Value {
        let id = self.send_request(method, params);
        self.response(&id)
    }

    pub(super) fn send_request(&mut self, method: &str, params: Value) -> Value {
        self.requests_sent += 1;
        let id = json!(self.requests_sent);
        self.send(json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params }));
        id
    }

    pub(super) fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({ "jsonrpc": "2.0", "method": method, "params": params }));
    }

    pub(super) fn send(&mut self, message: Value) {
        self.write(&frame(message.to_string().as_bytes()));
    }

    pub(super) fn write(&mut self, bytes: &[u8]) {
        self.process.stdin.as_mut().unwrap().write_all(bytes).unwrap();
    }

    pub(super) fn response(&mut self, id: &Value) -> Value {
        self.wait_for(|message| message.get("id") == Some(id) && message.get("method").is_none())
    }

    /// The params of the server's next request or notification with this method.
    pub(super) fn params_of(&mut self, method: &str) -> Value {
        self.wait_for(|message| message["method"] == method)["params"].take()
    }

    fn wait_for(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            if let Some(index) = self.backlog.iter().position(&is_wanted) {
                return self.backlog.remove(index);
            }
            let message = self.receive().expect("the server's output has ended");
            self.backlog.push(message);
        }
    }

    fn receive(&mut self) -> Option<Value> {
        let mut header = (&mut self.output).lines().map(Result::unwrap);
        let length = header.next()?.strip_prefix("Content-Length: ").unwrap().parse().unwrap();
        assert_eq!(header.next().unwrap(), "");
        let mut body = vec![0; length];
        self.output.read_exact(&mut body).unwrap();
        let message: Value = serde_json::from_slice(&body).unwrap();
        assert_eq!(message["jsonrpc"], "2.0");
        Some(message)
    }

    /// Waits for the server to end. Returns its status, and the messages that nobody waited for.
    pub(super) fn wait(&mut self) -> (i32, Vec<Value>) {
        while let Some(message) = self.receive() {
            self.backlog.push(message);
        }
        (self.process.wait().unwrap().code().unwrap(), std::mem::take(&mut self.backlog))
    }

    /// Ends the session properly, and returns the messages that nobody waited for.
    pub(super) fn quit(&mut self) -> Vec<Value> {
        assert_eq!(self.request("shutdown", Value::Null), Value::Null);
        self.notify("exit", Value::Null);
        let (status, unread) = self.wait();
        assert_eq!(status, 0);
        unread
    }
}

impl Drop for Editor<'_> {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

pub(super) fn uri(sandbox: &Sandbox, path: &str) -> String {
    let path = sandbox.path(path).to_str().unwrap().replace('\\', "/");
    format!("file:///{}", path.trim_start_matches(['/', '?']))
}

pub(super) fn frame(body: &[u8]) -> Vec<u8> {
    [format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes(), body].concat()
}

/// A change of the text between two (line, column) pairs.
pub(super) fn replace(start: (u32, u32), end: (u32, u32), text: &str) -> Value {
    let position = |(line, character)| json!({ "line": line, "character": character });
    json!({ "range": { "start": position(start), "end": position(end) }, "text": text })
}

pub(super) fn span(range: &Value) -> String {
    let position = |it: &Value| format!("{}:{}", it["line"], it["character"]);
    format!("{}-{}", position(&range["start"]), position(&range["end"]))
}

pub(super) fn names(items: &Value) -> String {
    list(items).iter().map(|it| it["name"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

#[track_caller]
pub(super) fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap_or_else(|| panic!("not a list: {value}"))
}
