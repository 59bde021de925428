use serde_json::{Value, json};

use super::super::transcripts::ClaudeTranscripts;
use super::*;
use crate::transcript::Transcript;

fn queue(operation: &str, text: Option<&str>) -> Value {
    json!({"type": "queue-operation", "operation": operation, "content": text})
}

fn enqueue(text: &str) -> Value {
    queue("enqueue", Some(text))
}

fn prompt(text: &str) -> Value {
    json!({"type": "user", "message": {"content": text}})
}

fn attached(text: &str) -> Value {
    let attachment = json!({"type": "queued_command", "commandMode": "prompt", "prompt": text});
    json!({"type": "attachment", "attachment": attachment})
}

fn reply() -> Value {
    json!({"type": "assistant", "message": {"content": "Done"}})
}

fn with(mut record: Value, key: &str, value: Value) -> Value {
    record[key] = value;
    record
}

/// The user's messages with their lines, from a file that is read each time that it has grown by
/// `step` records.
fn typed(records: &[Value], step: usize) -> Vec<(u32, Message)> {
    let file = tempfile::NamedTempFile::new().unwrap();
    let (mut text, mut from, mut found) = (String::new(), Position::default(), Vec::new());
    for added in records.chunks(step) {
        text.extend(added.iter().map(|record| format!("{record}\n")));
        std::fs::write(&file, &text).unwrap();
        let transcript = Transcript::at(&ClaudeTranscripts, file.path().into(), "id").unwrap();
        let keep = |at: Position, message| found.push((at.lines + 1, message));
        from = transcript.read(from, u64::MAX, keep).unwrap();
    }
    found.retain(|(_, message)| message.speaker == Speaker::User);
    found
}

fn lines(records: &[Value], step: usize) -> Vec<u32> {
    typed(records, step).into_iter().map(|(line, _)| line).collect()
}

#[test]
fn a_queued_message_comes_once_wherever_a_read_ends() {
    let (remove, dequeue) = (|| queue("remove", None), || queue("dequeue", None));
    for (records, expected) in [
        (vec![enqueue("a")], vec![1]),
        (vec![enqueue("a"), remove(), reply()], vec![1]),
        (vec![enqueue("a"), remove(), attached("a"), reply()], vec![1]),
        (vec![enqueue("a"), reply(), dequeue(), prompt("a")], vec![1]),
        (vec![enqueue("a"), enqueue("a"), remove(), attached("a"), attached("a")], vec![1, 2]),
        (vec![enqueue("a"), enqueue("b"), remove(), reply(), dequeue(), prompt("b")], vec![1, 2]),
        (vec![enqueue("a"), remove(), reply(), prompt("a")], vec![1, 4]),
        (vec![enqueue("/tmp/a is wrong"), remove(), attached("b")], vec![1, 3]),
    ] {
        for step in 1..=records.len() {
            assert_eq!(lines(&records, step), expected, "by {step}: {records:?}");
        }
    }
}

#[test]
fn later_records_tell_what_no_person_sent() {
    let dequeue = || queue("dequeue", None);
    let command = "<command-name>/loop</command-name><command-args>poll</command-args>";
    let due = json!({"type": "system", "subtype": "scheduled_task_fire", "uuid": "due"});
    for (records, expected) in [
        (vec![enqueue("a"), dequeue(), prompt("a")], vec![3]),
        (vec![enqueue("/loop poll"), reply(), dequeue(), prompt(command)], vec![4]),
        (vec![enqueue("a"), queue("popAll", Some("a")), prompt("ab")], vec![3]),
        (vec![enqueue("a"), reply(), dequeue(), with(prompt("a"), "isMeta", true.into())], vec![]),
        (vec![enqueue("a"), with(attached("a"), "origin", json!({"kind": "peer"}))], vec![]),
        (vec![due.clone(), with(prompt(command), "parentUuid", "due".into())], vec![]),
        (vec![with(prompt("a"), "isSidechain", true.into())], vec![]),
    ] {
        assert_eq!(lines(&records, records.len()), expected, "{records:?}");
    }
    assert!(lines(&[due, with(prompt("a"), "parentUuid", "due".into())], 1).is_empty());
}

#[test]
fn a_refusal_names_its_call() {
    for (tool, input, expected) in [
        ("Bash", json!({"command": "git push"}), "[$ git push]"),
        ("ExitPlanMode", json!({"plan": "All of it"}), "[ExitPlanMode]"),
    ] {
        let call = json!([{"type": "tool_use", "id": "t1", "name": tool, "input": input}]);
        let error = "The user doesn't want to proceed. To go on, the user said:\nLint first";
        let result = json!([{"tool_use_id": "t1", "type": "tool_result", "is_error": true, "content": error}]);
        let records = [
            with(reply(), "message", json!({"content": call})),
            json!({"type": "progress", "toolUseID": "t1"}),
            with(prompt(""), "message", json!({"content": result})),
        ];
        let [(3, message)] = &typed(&records, 1)[..] else { panic!("{records:?}") };
        assert_eq!((&*message.text, message.question.as_deref()), ("Lint first", Some(expected)));
    }
}

#[test]
fn only_a_session_that_a_program_started_is_headless() {
    for (entrypoint, expected) in [(Some("sdk-cli"), true), (Some("cli"), false), (None, false)] {
        let file = tempfile::NamedTempFile::new().unwrap();
        let first = json!({"type": "user", "cwd": "/shop", "entrypoint": entrypoint});
        std::fs::write(&file, format!("{}\n{first}\n", enqueue("a"))).unwrap();
        let transcript = Transcript::at(&ClaudeTranscripts, file.path().into(), "id").unwrap();
        assert_eq!(transcript.is_headless(), expected, "{entrypoint:?}");
    }
}
