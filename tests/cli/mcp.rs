//! The MCP server, spoken to as Claude Code does.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::sandbox::*;

#[test]
fn serves_the_seven_tools() {
    let sandbox = Sandbox::new();
    let mut server = sandbox.command(MEMKIT).arg("mcp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, mut output) = (server.stdin.take().unwrap(), BufReader::new(server.stdout.take().unwrap()).lines());
    let mut ask = |method: &str, params: Value| {
        writeln!(input, "{}", json!({"jsonrpc": "2.0", "id": method, "method": method, "params": params})).unwrap();
        serde_json::from_str::<Value>(&output.next().unwrap().unwrap()).unwrap()
    };
    assert_eq!(ask("server/discover", json!({}))["id"], "server/discover");
    assert_eq!(
        ask(
            "initialize",
            json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}})
        )["result"]["serverInfo"]["name"],
        "memkit"
    );
    let tools = ask("tools/list", json!({}));
    assert_eq!(
        tools["result"]["tools"]
            .as_array()
            .unwrap()
            .iter()
            .map(|tool| tool["name"].as_str().unwrap())
            .collect::<Vec<_>>(),
        ["done", "log", "note", "search", "show", "wait", "wake"]
    );
    for (tool, arguments, expected, fails) in [
        ("note", json!({"title": "Use pnpm"}), "why", true),
        (
            "note",
            json!({"title": "Use pnpm", "why": "the lock file", "commands": ["npm"]}),
            "memory/use-pnpm.md",
            false,
        ),
        ("log", json!({"text": "-"}), "DIARY.md", false),
        ("wait", json!({"text": "Order trays", "due": "tomorrow"}), "2026-05-21", false),
        ("wake", json!({}), "Order trays", false),
        ("done", json!({"id": "trays"}), "Done", false),
        ("search", json!({"query": "pnpm"}), "lock file", false),
        ("show", json!({"id": "use-pnpm.md"}), "commands: npm", false),
    ] {
        let result = &ask("tools/call", json!({"name": tool, "arguments": arguments}))["result"];
        assert!(
            result["isError"] == fails && result["content"][0]["text"].as_str().unwrap().contains(expected),
            "{tool}: {result}"
        );
    }
    drop(input);
    assert!(server.wait().unwrap().success());
}
