//! The conversations of other agents, and carrying on their work.

use std::path::Path;

use serde_json::{Value, json};

use crate::support::output::{assert_has, assert_lacks};
use crate::support::sandbox::Sandbox;
use crate::support::transcript::Transcript;

const TIME: &str = "2026-05-19T12:00:00.000Z";
const ASKED: &str = "Which queue should the kestrel importer use?";
const REPLY: &str = "Redis streams, as we run Redis anyway.";
/// A word that stands only in what a hook or the client has injected.
const INJECTED: &str = "wombat";
const HELD_BACK: &str = "memkit held back the end of this turn: mind the wombat.";
const RESUMING: [(&str, &str, &str); 3] = [
    ("codex", "Codex", "codex resume "),
    ("gemini", "Gemini CLI", "gemini --resume "),
    ("copilot", "Copilot CLI", "copilot --resume="),
];

/// A session in `folder` that asks, changes a file, runs `command` and replies.
fn save(sandbox: &Sandbox, agent: &str, folder: &Path, id: &str, command: &str) {
    let (path, records) = match agent {
        "codex" => (
            format!(".codex/sessions/2026/05/19/rollout-2026-05-19T12-00-00-{id}.jsonl"),
            of_codex(folder, command),
        ),
        "gemini" => {
            let root = sandbox.home.join(format!(".gemini/tmp/{id}/.project_root"));
            sandbox.write(root, folder.to_str().unwrap());
            (format!(".gemini/tmp/{id}/chats/session-1.jsonl"), of_gemini(id, command))
        }
        _ => (format!(".copilot/session-state/{id}/events.jsonl"), of_copilot(folder, command)),
    };
    let lines: Vec<String> = records.iter().map(Value::to_string).collect();
    sandbox.write(sandbox.home.join(path), lines.join("\n") + "\n");
}

fn of_codex(folder: &Path, command: &str) -> Vec<Value> {
    let record = |kind, payload| json!({"timestamp": TIME, "type": kind, "payload": payload});
    let item = |item| record("event_msg", json!({"type": "item_completed", "item": item}));
    let file = folder.join("src/queue.rs");
    vec![
        record("session_meta", json!({"cwd": folder})),
        record("response_item", json!({"role": "user", "content": [{"text": INJECTED}]})),
        item(json!({"type": "UserMessage", "content": [{"text": ASKED}]})),
        item(json!({"type": "FileChange", "changes": {file.to_str().unwrap(): {}}})),
        item(json!({"type": "CommandExecution", "command": ["bash", "-lc", command]})),
        item(json!({"type": "UserMessage", "content": [{"text": HELD_BACK}]})),
        item(json!({"type": "AgentMessage", "content": [{"text": REPLY}]})),
    ]
}

fn of_gemini(id: &str, command: &str) -> Vec<Value> {
    let record = |number: u8, kind, content: Value, calls: Value| {
        let id = format!("{id}{number}");
        json!({"id": id, "timestamp": TIME, "type": kind, "content": content, "toolCalls": calls})
    };
    let asked = format!("<hook_context>{INJECTED}</hook_context>\n\n{ASKED}");
    let calls = json!([
        {"name": "replace", "args": {"file_path": "src/queue.rs"}, "status": "success"},
        {"name": "run_shell_command", "args": {"command": command}, "status": "success"},
    ]);
    vec![
        json!({"sessionId": id, "kind": "main"}),
        record(1, "user", json!([{"text": format!("<session_context>{INJECTED}")}]), json!([])),
        record(2, "user", json!([{"text": asked}]), json!([])),
        record(3, "gemini", json!("Looking."), json!([])),
        json!({"$set": {"lastUpdated": TIME}}),
        record(3, "gemini", json!("Looking."), calls),
        record(4, "user", json!([{"text": HELD_BACK}]), json!([])),
        record(5, "gemini", json!(REPLY), json!([])),
    ]
}

fn of_copilot(folder: &Path, command: &str) -> Vec<Value> {
    let record = |kind, data| json!({"type": kind, "data": data, "timestamp": TIME});
    let calls = json!([
        {"toolCallId": "1", "name": "edit", "arguments": {"path": folder.join("src/queue.rs")}},
        {"name": "bash", "arguments": {"command": command}},
    ]);
    vec![
        record("session.start", json!({"context": {"cwd": folder}})),
        record("hook.end", json!({"output": {"additionalContext": INJECTED}})),
        record("user.message", json!({"content": ASKED, "transformedContent": INJECTED})),
        record("assistant.message", json!({"content": "", "toolRequests": calls})),
        record("user.message", json!({"content": HELD_BACK})),
        record("assistant.message", json!({"content": REPLY})),
    ]
}

#[test]
fn only_this_projects_are_read_and_only_once_the_agent_is_set_up() {
    for (agent, product, resume) in RESUMING {
        let sandbox = Sandbox::new();
        save(&sandbox, agent, &sandbox.root, "ours", "ls");
        save(&sandbox, agent, &sandbox.root.with_file_name("my project 2"), "theirs", "ls");
        sandbox.write("clients/other/.git/HEAD", "ref: refs/heads/main\n");
        save(&sandbox, agent, &sandbox.root.join("clients/other"), "nested", "ls");
        assert_eq!(sandbox.json("search --sessions kestrel"), json!([]));

        sandbox.ok(&format!("init --agent {agent}"));
        assert_eq!(sandbox.column("search --sessions kestrel", "agent"), [product]);
        assert_has(&sandbox.ok("search --sessions kestrel"), &format!("&& {resume}ours"));
        assert_eq!(sandbox.json(&format!("search --sessions {INJECTED}")), json!([]));
        assert!(sandbox.ok("show session/ours").matches("Looking.").count() <= 1);
        assert_has(&sandbox.ok("learn"), &format!("[1] user: {ASKED}"));
        let looked_back = sandbox.ask("which queue did we choose for the kestrel importer?");
        assert_has(looked_back.context(), &format!("(in {product}; to resume: "));

        save(&sandbox, agent, &sandbox.root.join("src"), "later", "ls");
        assert_eq!(sandbox.column("search --sessions kestrel", "agent").len(), 2);
    }
}

#[test]
fn work_that_nobody_wrote_down_is_told_once_in_the_next_agent() {
    for (agent, product, _) in RESUMING {
        let sandbox = Sandbox::new();
        sandbox.ok(&format!("init --agent {agent}"));
        save(&sandbox, agent, &sandbox.root, "ours", "ls");

        let told = format!("Asked: {ASKED}\nLast reply: {REPLY}\nChanged: src/queue.rs\n");
        assert_has(sandbox.start("startup").context(), &format!("{told}It was in {product}"));
        assert_lacks(sandbox.start("clear").context(), "kestrel");

        save(&sandbox, agent, &sandbox.root, "then", "memkit log 'Chose the queue'");
        assert_lacks(sandbox.start("startup").context(), "kestrel");
    }
}

#[test]
#[cfg(unix)]
fn every_agent_carries_on_from_one_that_is_still_open() {
    use super::client::{AGENTS, Client};

    for agent in AGENTS {
        let sandbox = Sandbox::new();
        sandbox.ok(&format!("init --agent {agent}"));
        Transcript::on("2026-05-19")
            .exchange(ASKED, "Let me see.")
            .call("Bash", json!({"command": "memkit note 'Use Redis' --why 'we run it'"}))
            .call("Edit", json!({"file_path": sandbox.root.join("src/queue.rs")}))
            .save(&sandbox, "first");
        let briefing = Client::of(&sandbox, agent).start("startup");
        assert_has(&briefing, &format!("Asked: {ASKED}\nChanged: src/queue.rs"));
    }
}

#[test]
fn a_resumed_session_is_told_too_and_a_mere_question_hides_nothing() {
    let sandbox = Sandbox::new();
    sandbox.ok("init --agent codex");
    save(&sandbox, "codex", &sandbox.root, "ours", "ls");
    Transcript::on("2026-05-20").exchange("still there?", "Yes.").save(&sandbox, "later");
    assert_has(sandbox.start("resume").context(), "Changed: src/queue.rs");
}

#[test]
fn a_refused_change_is_no_work() {
    let sandbox = Sandbox::new();
    sandbox.ok("init --agent copilot");
    save(&sandbox, "copilot", &sandbox.root, "ours", "ls");
    let end =
        json!({"type": "tool.execution_complete", "data": {"toolCallId": "1", "success": false}});
    sandbox
        .append(sandbox.home.join(".copilot/session-state/ours/events.jsonl"), &format!("{end}\n"));
    assert_lacks(sandbox.start("startup").context(), "kestrel");

    let sandbox = Sandbox::new();
    sandbox.write(sandbox.home.join(".claude/sessions/1.json"), "{}");
    let mut transcript = Transcript::on("2026-05-19").exchange(ASKED, "Let me see.");
    for name in ["a", "b", "c", "refused"] {
        let input = json!({"file_path": sandbox.root.join(name)});
        let call = json!({"type": "tool_use", "id": name, "name": "Write", "input": input});
        let result =
            json!({"type": "tool_result", "tool_use_id": name, "is_error": name == "refused"});
        transcript =
            transcript.message("assistant", json!([call])).message("user", json!([result]));
    }
    transcript.save(&sandbox, "later");
    assert_has(sandbox.start("clear").context(), "Changed: a, b, c\n");
}
