use serde_json::{Value, json};

use super::*;

fn read(record: &Value) -> Option<Message> {
    message(record.to_string().as_bytes())
}

fn user(content: Value) -> Value {
    json!({"type": "user", "message": {"content": content}})
}

fn call(name: &str, input: Value) -> Value {
    let content = json!([{"type": "tool_use", "name": name, "input": input}]);
    json!({"type": "assistant", "cwd": "/shop", "message": {"content": content}})
}

#[test]
fn keeps_what_was_said_and_done() {
    let queued = json!({"type": "queued_command", "commandMode": "prompt", "prompt": "And this"});
    for (record, expected) in [
        (user(json!("Hello")), "Hello"),
        (
            user(json!([{"type": "text", "text": "One"}, {"type": "text", "text": "Two"}])),
            "One\nTwo",
        ),
        (
            user(json!("Fix <memory>recalled</memory>it<system-reminder>x</system-reminder>")),
            "Fix it",
        ),
        (user(json!("the password is a1B2c3D4")), "the password is [masked: password or key]"),
        (json!({"type": "attachment", "attachment": queued}), "And this"),
        (call("Edit", json!({"file_path": "/shop/src/a.rs"})), "[Edit src/a.rs]"),
        (call("Read", json!({"file_path": "/shopping/a.rs"})), "[Read /shopping/a.rs]"),
        (call("Bash", json!({"command": "cargo\n  test"})), "[$ cargo test]"),
    ] {
        assert_eq!(read(&record).unwrap().text, expected);
    }
}

#[test]
fn skips_what_nobody_said() {
    for record in [
        user(json!("<command-name>/clear</command-name>")),
        user(json!([{"type": "tool_result", "content": "output"}])),
        json!({"type": "user", "isMeta": true, "message": {"content": "meta"}}),
        json!({"type": "user", "isCompactSummary": true, "message": {"content": "summary"}}),
        json!({"type": "assistant", "message": {"content": [{"type": "thinking"}]}}),
        json!({"type": "attachment", "attachment": {"type": "hook_additional_context"}}),
        json!({"type": "api-request-blob", "message": {"content": "blob"}}),
        json!({"type": "from-the-future", "message": 3}),
    ] {
        assert_eq!(read(&record), None, "{record}");
    }
}

#[test]
fn tells_changes_calls_and_compactions() {
    let changes =
        |tool| read(&call(tool, json!({"file_path": "/a"}))).unwrap().changed_files().count();
    assert_eq!([changes("Write"), changes("MultiEdit"), changes("Read")], [1, 1, 0]);

    let written = read(&call("Write", json!({"file_path": "/a", "content": "new"}))).unwrap();
    let edit = crate::TextEdit { content: Some("new".into()), replacements: Vec::new() };
    assert_eq!(written.calls[0].actions, [Action::Change { path: "/a".into(), edit }]);

    let logged = read(&call("mcp__memkit__log", json!({"text": "x"}))).unwrap();
    assert_eq!(logged.calls[0].memkit_tool(), Some("log"));

    let boundary = json!({"type": "system", "subtype": "compact_boundary"});
    assert_eq!(read(&boundary).unwrap().speaker, Speaker::Compaction);
}
