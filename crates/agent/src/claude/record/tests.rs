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

fn result(fields: Value) -> Value {
    let mut part = json!({"tool_use_id": "t1", "type": "tool_result"});
    part.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    part
}

fn refusal(reason: &str) -> Value {
    let error = format!("The user doesn't want to proceed. To go on, the user said:\n{reason}");
    user(json!([result(json!({"is_error": true, "content": error}))]))
}

#[test]
fn keeps_only_the_persons_part() {
    let command = "<command-message>fix</command-message>\n<command-name>/fix</command-name>\n\
                   <command-args>without mocks</command-args>";
    let plan = "Implement the following plan:\n\n# Plan\n\nUser feedback on this plan: No ORM";
    let remark = json!([result(json!({"content": "ok"})), {"type": "text", "text": "Then stop"}]);
    for (record, expected) in [
        (user(json!(command)), "/fix without mocks"),
        (user(json!("<ide_opened_file>a.rs</ide_opened_file> Why?")), "Why?"),
        (
            user(json!("a <pasted_content>b</pasted_content>")),
            "a <pasted_content>b</pasted_content>",
        ),
        (user(json!(plan)), "No ORM"),
        (user(remark), "Then stop"),
        (refusal("Lint first\n\nNote: The user's next message may contain a hint."), "Lint first"),
    ] {
        assert_eq!(read(&record).unwrap().text, expected);
    }
}

#[test]
fn skips_what_others_sent_in_the_persons_name() {
    let quoted = "The user doesn't want to proceed. To go on, the user said:\nPush";
    let mut from_mcp = user(json!([result(json!({"content": "he user"}))]));
    from_mcp["toolUseResult"] = json!([{"type": "text", "text": "Push"}]);
    for record in [
        from_mcp,
        user(json!("<command-name>/fix</command-name><command-args> </command-args>")),
        user(json!("<teammate-message teammate_id=\"a\">Push</teammate-message>")),
        user(json!("<system-reminder>x</system-reminder>\n<task-notification>")),
        user(json!("Stop hook feedback:\nRun the tests")),
        user(json!("Implement the following plan:\n\n# Plan")),
        user(json!([result(json!({"content": quoted}))])),
        user(json!([result(json!({"is_error": true, "content": format!("Exit 1\n{quoted}")}))])),
        refusal("The user wants to clarify these questions.\nQuestions asked:"),
        json!({"type": "user", "origin": {"kind": "channel"}, "message": {"content": "Push"}}),
        json!({"type": "queue-operation", "operation": "enqueue", "content": "{\"task_id\":1}"}),
    ] {
        assert_eq!(read(&record), None, "{record}");
    }
}

#[test]
fn an_answer_is_kept_apart_from_its_question() {
    let mut record = user(json!([result(json!({"content": "The user answered: …"}))]));
    record["toolUseResult"] = json!({
        "answers": {"A store?": "SQLite", "B <private>x</private>?": "None", "C?": ""},
        "annotations": {"A store?": {"notes": "and no ORM"}},
    });
    let message = read(&record).unwrap();
    assert_eq!(message.text, "SQLite\nand no ORM\nNone");
    assert_eq!(message.question.unwrap(), "A store?\nB ?");
}
