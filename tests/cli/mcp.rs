//! The MCP server, spoken to as Claude Code does.

use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout, Stdio};

use memkit_core::{Effect, ListKey};
use serde_json::{Value, json};

use crate::support::sandbox::Sandbox;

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
        self.send(&request.to_string())
    }

    pub(crate) fn call(&mut self, tool: &str, arguments: Value) -> Value {
        self.ask("tools/call", json!({"name": tool, "arguments": arguments}))["result"].clone()
    }

    fn send(&mut self, request: &str) -> Value {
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

#[test]
fn an_argument_that_would_be_lost_is_refused_with_the_right_one() {
    let sandbox = Sandbox::new();
    let mut client = Client::start(&sandbox);
    for (wrong, right) in
        [("body", "`text`"), ("path", "`paths`"), ("cue", "`cues`"), ("colour", "`title`")]
    {
        let result = client.call("note", json!({"title": "Tabs", "why": "habit", wrong: "x"}));
        assert_eq!(result["isError"], true);
        assert!(result["content"][0]["text"].as_str().unwrap().contains(right), "{result}");
    }
    assert_eq!(sandbox.json("list"), json!([]));
}

#[test]
fn a_value_in_another_form_is_taken() {
    let sandbox = Sandbox::new();
    let mut client = Client::start(&sandbox);
    let note = json!({
        "title": "Tabs", "why": "habit", "keywords": null, "always": "false",
        "cues": "[\"indent\", \"format\"]", "commands": "make fmt",
    });
    client.call("note", note);

    let result = client.call("search", json!({"query": "tabs", "limit": "5"}));
    let found: Value =
        serde_json::from_str(result["content"][0]["text"].as_str().unwrap()).unwrap();
    assert_eq!(result["structuredContent"], json!({"results": found}));
    assert_eq!(found[0]["cues"], json!(["indent", "format"]));
    assert_eq!(found[0]["triggers"]["commands"], json!(["make fmt"]));
}

#[test]
fn half_an_emoji_gets_an_answer() {
    let sandbox = Sandbox::new();
    let call = r#"{"name":"log","arguments":{"text":"C:\\udir \ud83d\ude00 \ud83d"}}"#;
    Client::start(&sandbox)
        .send(&format!(r#"{{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{call}}}"#));
    assert_eq!(sandbox.column("list", "body"), ["C:\\udir 😀 \u{fffd}"]);
}

#[test]
fn edit_and_forget_leave_guards_alone_and_purge_nothing() {
    let sandbox = Sandbox::new();
    sandbox.ok("note 'No pushing' --why risk --command 'git push' --path a --guard deny");
    sandbox.ok("note 'Use yarn' --why speed");
    sandbox.write("WAITING.md", "- [ ] Before running `make nuke`, ask. (guard: deny)\n");
    let before = sandbox.files();
    let mut client = Client::start(&sandbox);
    for (tool, arguments) in [
        ("forget", json!({"id": "pushing"})),
        ("edit", json!({"id": "nuke", "text": "Before running `make all`, ask."})),
        ("forget", json!({"id": "yarn", "purge": true})),
        ("edit", json!({"id": "pushing", "guard": "once"})),
        ("edit", json!({"id": "pushing", "remove": ["guard"]})),
        ("edit", json!({"id": "pushing", "drop_commands": ["git push"]})),
        ("edit", json!({"id": "pushing", "expires": "2020-01-01"})),
    ] {
        assert_eq!(client.call(tool, arguments.clone())["isError"], true, "{arguments}");
    }
    assert_eq!(sandbox.files(), before);

    client.call("edit", json!({"id": "pushing", "title": "Never push", "why": "", "cues": "ship"}));
    client.call("forget", json!({"id": "yarn"}));
    assert_eq!(sandbox.column("list --kind note", "body"), ["Never push\n\n**Why:** risk"]);
    assert_eq!(sandbox.bash("git push").decision(), Some("deny"));
}

/// The front ends name each key for its help text, so nothing but this makes them follow the table.
#[test]
fn every_list_key_reaches_every_front_end() {
    for key in ListKey::all() {
        let (name, noun) = (key.spec().key, key.spec().noun);
        let sandbox = Sandbox::new();
        let mut client = Client::start(&sandbox);
        let has =
            |value: &str| sandbox.ok("show tabs").contains(&format!("{}: {value}", key.label()));
        sandbox.write("memory/tabs.md", format!("---\n{name}: [zebra]\n---\nUse tabs.\n"));
        assert!(has("zebra"), "{name}");
        assert!(sandbox.ok("show tabs --json").contains("zebra"), "{name}");
        assert!(sandbox.read(sandbox.ok("review").trim()).contains("zebra"), "{name}");
        // Its values are worked out from a prompt, and are dropped all at once.
        if key.spec().effect == Effect::Excludes {
            continue;
        }

        sandbox.ok(&format!("edit tabs --{noun} okapi --drop-{noun} zebra"));
        assert!(has("okapi"), "{name}");
        client.call(
            "edit",
            json!({"id": "tabs", name: ["lemur"], format!("drop_{name}"): ["okapi"]}),
        );
        assert!(has("lemur"), "{name}");
        sandbox.piped("cue --from -", &json!({"tabs": {name: ["gecko"]}}).to_string()).ok();
        assert!(has("lemur; gecko"), "{name}");

        sandbox.ok(&format!("note One --why so --{noun} koala"));
        client.call("note", json!({"title": "Two", "why": "so", name: ["koala"]}));
        assert_eq!(sandbox.ok("list --json").matches("koala").count(), 2, "{name}");
    }
}
