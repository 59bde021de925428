use serde_json::{Value, json};

use super::*;
use crate::HELD_BACK;

/// The events of the first of `files`, a few words for each.
fn read(agent: &str, files: &[(&str, &[Value])], max_bytes: u64) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    for (name, records) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        let lines: Vec<String> = records.iter().map(|record| format!("{record}\n")).collect();
        std::fs::write(path, lines.concat()).unwrap();
    }
    let format = crate::named(agent).unwrap().transcripts().unwrap();
    let transcript = Transcript::at(format, folder.path().join(files[0].0), "id").unwrap();
    Timeline::read(&transcript, max_bytes).events.iter().map(describe).collect()
}

fn describe(event: &PastEvent) -> String {
    match &event.kind {
        PastEventKind::Prompt(text) => format!("> {text}"),
        PastEventKind::Reply(text) => format!("< {text}"),
        PastEventKind::Compaction => "compaction".into(),
        PastEventKind::Call(PastCall { call, folder, is_failure }) => {
            let mut words = vec![call.shell_lines().next().unwrap_or(&call.tool).to_owned()];
            words.extend(folder.as_ref().map(|folder| format!("in {}", folder.display())));
            words.extend(is_failure.then(|| "failed".into()));
            words.extend(event.subagent.map(|_| "by a subagent".into()));
            words.join(" ")
        }
    }
}

fn prompt(text: &str) -> Value {
    json!({"type": "user", "message": {"content": text}})
}

fn says(text: &str, stop_reason: Option<&str>) -> Value {
    json!({"type": "assistant", "message": {"content": text, "stop_reason": stop_reason}})
}

fn runs(line: &str) -> Value {
    let call = json!({"type": "tool_use", "id": line, "name": "Bash", "input": {"command": line}});
    json!({"type": "assistant", "message": {"content": [call]}})
}

fn fails(line: &str, error: &str) -> Value {
    let result =
        json!({"type": "tool_result", "content": error, "is_error": true, "tool_use_id": line});
    json!({"type": "user", "message": {"content": [result]}})
}

fn with(mut record: Value, key: &str, value: &str) -> Value {
    record[key] = value.into();
    record
}

fn at(second: u32, record: Value) -> Value {
    with(record, "timestamp", &format!("2026-03-02T10:00:{second:02}Z"))
}

#[test]
fn claude_code() {
    let queue = |operation| json!({"type": "queue-operation", "operation": operation});
    let enqueue = || with(queue("enqueue"), "content", "b");
    let skill = "<command-message>ship</command-message>\n<command-name>/ship</command-name>";
    let built_in = "<command-name>/model</command-name>\n<command-message>model</command-message>";
    let refusal = "The user doesn't want to proceed. To go on, the user said:\nLater";
    let done = || says("Done", Some("end_turn"));
    for (records, expected) in [
        (vec![prompt("a"), says("So", None), runs("ls"), says("Done", None)], "> a|ls|< Done"),
        (vec![says("So", Some("tool_use")), prompt("a")], "> a"),
        (vec![done(), prompt("<task-notification>"), runs("ls")], "< Done|ls"),
        (vec![with(runs("ls"), "cwd", "/web"), fails("ls", "Exit code 2")], "ls in /web failed"),
        (vec![runs("ls"), fails("ls", refusal), runs("pwd")], "ls failed|pwd"),
        (vec![enqueue(), runs("ls"), done(), queue("dequeue"), prompt("b")], "ls|< Done|> b"),
        (vec![enqueue(), queue("remove"), runs("ls")], "> b|ls"),
        (vec![prompt(built_in), prompt(skill)], "> /ship"),
        (vec![json!({"type": "system", "subtype": "compact_boundary"})], "compaction"),
        (vec![with(runs("ls"), "uuid", "1"), prompt("a"), with(runs("ls"), "uuid", "1")], "ls|> a"),
    ] {
        assert_eq!(read("claude", &[("s.jsonl", &records)], u64::MAX).join("|"), expected);
    }
}

#[test]
fn a_subagents_calls_stand_where_they_happened() {
    let main = [at(1, prompt("a")), at(2, runs("ls")), at(6, says("Done", None))];
    let subagent = [at(3, prompt("Task")), at(4, runs("pwd")), at(5, says("Found", None))];
    let files = [("s.jsonl", &main[..]), ("s/subagents/agent-1.jsonl", &subagent)];
    assert_eq!(read("claude", &files, u64::MAX), ["> a", "ls", "pwd by a subagent", "< Done"]);
}

#[test]
fn of_a_long_session_the_latest_whole_turns_are_read() {
    let records = [prompt(&"a".repeat(2000)), runs("ls"), prompt("b"), runs("pwd")];
    assert_eq!(read("claude", &[("s.jsonl", &records)], 1000), ["> b", "pwd"]);
}

#[test]
fn codex() {
    let item =
        |item| json!({"type": "event_msg", "payload": {"type": "item_completed", "item": item}});
    let says = |kind, text| item(json!({"type": kind, "content": [{"text": text}]}));
    let runs = |line, status| {
        let cwd = "file:///my%20shop";
        item(json!({"type": "CommandExecution", "command": [line], "cwd": cwd, "status": status}))
    };
    let changes = json!({"/a": {"type": "add", "content": ""}});
    let main = [
        json!({"type": "session_meta", "payload": {"id": "main", "cwd": "/shop"}}),
        at(1, says("UserMessage", "a")),
        says("AgentMessage", "So"),
        runs("ls", "failed"),
        item(json!({"type": "FileChange", "changes": changes, "status": "declined"})),
        at(3, says("AgentMessage", "Done")),
    ];
    let source = json!({"subagent": {"thread_spawn": {"parent_thread_id": "main"}}});
    let first = json!({"type": "session_meta", "payload": {"source": source}});
    let subagent = [first, at(2, runs("pwd", "completed"))];
    let files = [
        ("rollout-2026-03-02T10-00-00-main.jsonl", &main[..]),
        ("rollout-2026-03-02T10-00-02-sub.jsonl", &subagent),
    ];
    assert_eq!(
        read("codex", &files, u64::MAX).join("|"),
        "> a|ls in /my shop failed|apply_patch failed|pwd in /my shop by a subagent|< Done"
    );
}

#[test]
fn gemini() {
    let says = |id, kind, text| json!({"id": id, "type": kind, "content": text});
    let runs = |line, status, output| {
        let result = json!([{"functionResponse": {"response": {"output": output}}}]);
        let (name, args) = ("run_shell_command", json!({"command": line}));
        let call = json!({"name": name, "args": args, "status": status, "result": result});
        json!({"id": line, "type": "gemini", "content": "So", "toolCalls": [call]})
    };
    let main = [
        json!({"sessionId": "main"}),
        at(1, says("1", "user", "a")),
        says("ls", "gemini", "So"),
        runs("ls", "scheduled", ""),
        runs("ls", "success", "Output: a"),
        runs("make", "success", "Output: a\nExit Code: 2"),
        runs("rm a", "cancelled", ""),
        at(3, says("2", "gemini", "Done")),
        says("3", "user", HELD_BACK),
    ];
    let subagent = [at(2, runs("pwd", "success", ""))];
    assert_eq!(
        read("gemini", &[("s.jsonl", &main), ("main/sub.jsonl", &subagent)], u64::MAX).join("|"),
        "> a|ls|make failed|rm a failed|pwd by a subagent|< Done"
    );
}

#[test]
fn copilot() {
    let says = |kind, text| json!({"type": kind, "data": {"content": text}});
    let runs = |line| {
        let call = json!({"toolCallId": line, "name": "bash", "arguments": {"command": line}});
        json!({"type": "assistant.message", "data": {"content": "So", "toolRequests": [call]}})
    };
    let exits = |line, code| {
        let data =
            json!({"toolCallId": line, "shellExecution": {"exitCode": code}, "success": true});
        json!({"type": "tool.execution_complete", "data": data})
    };
    let records = [
        says("user.message", "a"),
        runs("ls"),
        exits("ls", 0),
        with(runs("make"), "agentId", "1"),
        exits("make", 2),
        says("assistant.message", "Done"),
        says("user.message", HELD_BACK),
    ];
    assert_eq!(
        read("copilot", &[("events.jsonl", &records)], u64::MAX).join("|"),
        "> a|ls|make failed by a subagent|< Done"
    );
}
