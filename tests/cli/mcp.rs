//! The MCP server, spoken to as Claude Code does.

use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

pub(crate) struct Client {
    server: Child,
    answers: Lines<BufReader<ChildStdout>>,
}

impl Client {
    /// Starts the server, and shakes hands with it.
    pub(crate) fn start(sandbox: &Sandbox) -> Self {
        let mut command = sandbox.memkit_command("mcp");
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut server = command.spawn().unwrap();
        let answers = BufReader::new(server.stdout.take().unwrap()).lines();
        let mut client = Self { server, answers };

        // Claude Code opens with a method that the server needn't know, but must answer.
        assert_eq!(client.ask("server/discover", json!({}))["id"], "server/discover");
        let hello = json!({
            "protocolVersion": "2025-11-25",
            "capabilities": {},
            "clientInfo": {"name": "test", "version": "1"},
        });
        assert_eq!(client.ask("initialize", hello)["result"]["serverInfo"]["name"], "memkit");
        client
    }

    pub(crate) fn ask(&mut self, method: &str, params: Value) -> Value {
        let request = json!({"jsonrpc": "2.0", "id": method, "method": method, "params": params});
        writeln!(self.server.stdin.as_mut().unwrap(), "{request}").unwrap();
        serde_json::from_str(&self.answers.next().unwrap().unwrap()).unwrap()
    }
}

#[test]
fn a_dash_is_text_and_not_standard_input() {
    let sandbox = Sandbox::new();
    let call = json!({"name": "log", "arguments": {"text": "-"}});
    Client::start(&sandbox).ask("tools/call", call);
    assert_eq!(sandbox.column("list", "body"), ["-"]);
}

#[test]
fn the_server_ends_when_the_client_goes() {
    let sandbox = Sandbox::new();
    let mut client = Client::start(&sandbox);
    client.server.stdin = None;
    assert!(client.server.wait().unwrap().success());
}
