//! A client of `serve --mcp` over stdio.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Stdio};

use anyhow::{Context, Result, bail};
use serde_json::{Value, json};

use super::tool::Tool;

pub(crate) struct Server {
    process: Child,
    replies: BufReader<ChildStdout>,
    last_id: u64,
}

impl Server {
    pub(crate) fn start(tool: &Tool, root: &Path) -> Result<Server> {
        let mut command = tool.command();
        command.args(["serve", "--mcp", "--path"]).arg(root).current_dir(root);
        let mut process =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let replies = BufReader::new(process.stdout.take().context("no stdout")?);
        let mut server = Server { process, replies, last_id: 0 };
        let client = json!({"name": "xtask", "version": "1"});
        server.request(
            "initialize",
            json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}),
        )?;
        server.send(json!({"jsonrpc": "2.0", "method": "notifications/initialized"}))?;
        Ok(server)
    }

    pub(crate) fn explore(&mut self, query: &str) -> Result<String> {
        let result = self.request(
            "tools/call",
            json!({"name": "codegraph_explore", "arguments": {"query": query}}),
        )?;
        let parts = result["content"].as_array().context("a result without content")?;
        Ok(parts.iter().filter_map(|part| part["text"].as_str()).collect::<Vec<_>>().join("\n"))
    }

    /// A line of Linux's `/proc/PID/status`: `VmRSS` now, or `VmHWM` at the peak.
    pub(super) fn megabytes(&self, field: &str) -> Result<f64> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.process.id()))?;
        let kilobytes =
            status.lines().find_map(|line| line.strip_prefix(field)?.split_whitespace().nth(1));
        Ok(kilobytes.context("no such field")?.parse::<f64>()? / 1024.0)
    }

    fn request(&mut self, method: &str, params: Value) -> Result<Value> {
        self.last_id += 1;
        self.send(
            json!({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params}),
        )?;
        for line in (&mut self.replies).lines() {
            let mut reply: Value = serde_json::from_str(&line?)?;
            if reply["id"] == self.last_id && reply.get("method").is_none() {
                return reply
                    .get_mut("result")
                    .map(Value::take)
                    .with_context(|| format!("{method}: {}", reply["error"]));
            }
        }
        bail!("the server closed its output during {method}")
    }

    fn send(&mut self, message: Value) -> Result<()> {
        let stdin = self.process.stdin.as_mut().context("no stdin")?;
        Ok(stdin.write_all(format!("{message}\n").as_bytes())?)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // Waiting closes stdin, which ends the server.
        _ = self.process.wait();
    }
}
