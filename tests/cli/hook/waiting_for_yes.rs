//! A learned note that waits for the user's yes reaches the agent by no path.

use std::path::Path;

use serde_json::json;

use crate::mcp::Client;
use crate::support::output::{assert_has, assert_lacks};
use crate::support::reply::{result_event, tool_event};
use crate::support::sandbox::{Sandbox, numbered_lines};
use crate::support::told::told_note;

/// A word that only the waiting note and its index line have.
const MARK: &str = "unasked";
const PROMPT: &str = "ship the zebra release";

/// The note, an index line for it, a note that links to it, and one that it has superseded.
fn write_notes(sandbox: &Sandbox, folder: &Path, status: &str) {
    let triggers = "always: true\nkeywords: [zebra]\ncommands: [git push]\npaths: ['src/**']";
    let keys = format!("told: 2\nstatus: {status}\n{triggers}");
    let note = told_note("Ship the zebra release unasked", &keys);
    sandbox.write(folder.join("ship.md"), note + "See `src/a.py` and `fatal: no such zebra`.\n");
    sandbox.write(folder.join("old.md"), told_note("Old", "superseded_by: ship.md\ncues: [zebra]"));
    sandbox.write(folder.join("see.md"), "The zebra release is in [[ship]] and [it](ship.md).\n");
    sandbox.append(folder.join("MEMORY.md"), "- [Ship unasked](ship.md) — the zebra, unasked\n");
}

/// All that the agent is given, by the name of each path.
fn all_paths(sandbox: &Sandbox) -> Vec<(&'static str, String)> {
    let subagent = json!({"hook_event_name": "SubagentStart", "agent_id": "a"});
    let events = [
        ("subagent", subagent),
        ("task", tool_event("Agent", json!({"prompt": PROMPT}))),
        ("command", tool_event("Bash", json!({"command": "git push"}))),
        ("file", tool_event("Edit", json!({"file_path": sandbox.root.join("src/a.py")}))),
        ("output", result_event("Bash", "make", "fatal: no such zebra")),
    ];
    let mut given: Vec<_> =
        events.map(|(name, event)| (name, sandbox.in_new_session(event).json.to_string())).into();
    given.push(("start", sandbox.start("startup").context().to_owned()));
    given.push(("prompt", sandbox.ask(PROMPT).context().to_owned()));
    for command in ["wake --all", "search zebra"] {
        given.push((command, sandbox.ok(command)));
    }
    let mut client = Client::start(sandbox);
    for (tool, arguments) in [
        ("wake", json!({})),
        ("search", json!({"query": "zebra"})),
        ("show", json!({"id": sandbox.short_id("ship.md")})),
        ("show", json!({"id": "zebra release"})),
        ("edit", json!({"id": "zebr", "title": "Other"})),
    ] {
        given.push((tool, client.call(tool, arguments).to_string()));
    }
    given
}

fn assert_withheld(sandbox: &Sandbox) {
    for (path, text) in all_paths(sandbox) {
        assert!(!text.contains(MARK), "{path}: {text}");
    }
    assert_lacks(&sandbox.ok("prompt paste"), MARK);
}

#[test]
fn a_private_one_is_withheld_until_it_is_in_force() {
    let sandbox = Sandbox::new();
    let folder = sandbox.private_notes();
    write_notes(&sandbox, &folder, "needs-yes");
    assert_withheld(&sandbox);

    write_notes(&sandbox, &folder, "final");
    for (path, text) in all_paths(&sandbox) {
        // A task leaves a standing rule to the subagent's start.
        assert!(text.contains(MARK) || path == "task", "{path}: {text}");
    }
}

#[test]
fn a_shared_one_is_withheld_whatever_the_index_is_like() {
    let sandbox = Sandbox::empty();
    sandbox.write("WAKE-UP.md", "Go on.\n");
    sandbox.write("memory/MEMORY.md", "");
    write_notes(&sandbox, Path::new("memory"), "needs-yes");
    assert_withheld(&sandbox);

    sandbox.append("memory/MEMORY.md", &numbered_lines(900, |n| format!("- Fact {n} of many")));
    assert_withheld(&sandbox);
    assert_has(&sandbox.ok("wake --all"), "only the foremost");
}
