use std::path::Path;

use serde_json::{Value, json};

use super::*;
use crate::event::{StartCause, TurnEnd};
use crate::reply::{HELD_BACK, Verdict};
use crate::tool_call::{Action, TextEdit};

fn decoded(payload: &str) -> Option<Event> {
    let env = Env::isolated(Path::new("/nowhere"), chrono::NaiveDateTime::default());
    decode(&env, Payload::parse(payload.as_bytes()).unwrap())
}

fn kind(payload: &str) -> Option<EventKind> {
    decoded(payload).map(|event| event.kind)
}

#[test]
fn starts_prompts_and_ends() {
    let start = |cause| Some(EventKind::Start(cause));
    let prompt = |text: &str| Some(EventKind::Prompt(text.into()));
    let end = |reply: &str, is_continued| {
        Some(EventKind::TurnEnd(TurnEnd { reply: reply.into(), is_continued }))
    };
    let quoting = format!("why has {HELD_BACK}?");
    for (event, fields, expected) in [
        ("SessionStart", r#""source": "compact""#, start(StartCause::Compact)),
        ("SessionStart", r#""source": null"#, start(StartCause::Startup)),
        ("SessionStart", r#""source": "new in 2030""#, start(StartCause::Other)),
        ("UserPromptSubmit", r#""prompt": "hello""#, prompt("hello")),
        ("UserPromptSubmit", r#""prompt": "cut \ud83d""#, prompt("cut \u{fffd}")),
        ("UserPromptSubmit", r#""prompt": " <task-notification>done""#, None),
        ("UserPromptSubmit", &format!(r#""prompt": "{HELD_BACK}: a rule""#), None),
        ("UserPromptSubmit", &format!(r#""prompt": "<a id='1'>\n<b> {HELD_BACK}</b></a>""#), None),
        ("UserPromptSubmit", &format!(r#""prompt": "{quoting}""#), prompt(&quoting)),
        ("UserPromptSubmit", r#""prompt": null"#, None),
        ("Stop", r#""last_assistant_message": "Done.""#, end("Done.", false)),
        ("Stop", r#""stop_hook_active": true, "last_assistant_message": null"#, end("", true)),
        ("Stop", r#""agent_id": "7""#, None),
        ("SubagentStop", r#""last_assistant_message": "Done.""#, None),
    ] {
        let payload = format!(r#"{{"hook_event_name": "{event}", {fields}}}"#);
        assert_eq!(kind(&payload), expected, "{payload}");
    }
}

fn actions(tool: &str, input: Value) -> Vec<Action> {
    let payload = json!({"hook_event_name": "PreToolUse", "tool_name": tool, "tool_input": input});
    let Some(EventKind::BeforeTool(call)) = kind(&payload.to_string()) else { panic!() };
    call.actions
}

#[test]
fn tool_calls() {
    assert_eq!(actions("Bash", json!({"command": "ls"})), [Action::Run("ls".into())]);
    assert_eq!(actions("Read", json!({"file_path": "a"})), [Action::Read("a".into())]);
    assert_eq!(actions("Monitor", json!({"command": "ls"})), [Action::Run("ls".into())]);
    assert_eq!(
        actions("NotebookEdit", json!({"notebook_path": "a"})),
        [Action::Change { path: "a".into(), edit: TextEdit::default() }]
    );
    for tool in ["mcp__files__write", "Grep", "Skill", "WebFetch"] {
        assert_eq!(actions(tool, json!({"file_path": "a", "path": "a", "command": "ls"})), []);
    }
    assert_eq!(actions("Task", json!({"command": "ls"})), []);
    assert_eq!(actions("Bash", json!(3)), []);
}

#[test]
fn an_edit_gives_the_new_text() {
    let replace = |old, new| json!({"old_string": old, "new_string": new});
    for (mut input, expected) in [
        (replace("a", "x"), "x b\na"),
        (replace("b\r\na", "x"), "a x"),
        (json!({"old_string": "a", "new_string": "x", "replace_all": true}), "x b\nx"),
        (json!({"edits": [replace("a", "x"), replace("x b", "y")]}), "y\na"),
        (json!({"new_source": "x\n"}), "x\na b\na"),
        (json!({"new_source": "x\n", "edit_mode": "delete"}), "a b\na"),
        (json!({"content": "new\r\n"}), "new\n"),
    ] {
        input["file_path"] = "a".into();
        let [Action::Change { edit, .. }] = &actions("Edit", input)[..] else { panic!() };
        assert_eq!(edit.apply("a b\na"), expected);
    }
}

#[test]
fn a_subagent_has_a_transcript_of_its_own() {
    let payload =
        r#"{"hook_event_name": "PreToolUse", "agent_id": "7", "transcript_path": "s.jsonl"}"#;
    assert_eq!(decoded(payload).unwrap().transcript, Some("s/subagents/agent-7.jsonl".into()));
}

#[test]
fn a_reply_is_one_object_or_nothing() {
    let event = decoded(r#"{"hook_event_name": "PreToolUse"}"#).unwrap();
    assert_eq!(encode(&event, &Reply::default()), None);

    let reply = Reply {
        context: Some("Mind it.".into()),
        verdict: Some(Verdict::Ask("A guard.".into())),
        notices: vec!["recalled a.md".into(), "b.md\n\u{1b}is binary".into()],
        news: vec!["learned: Use\npnpm".into()],
    };
    let expected = json!({
        "hookSpecificOutput": {
            "hookEventName": "PreToolUse",
            "permissionDecision": "ask",
            "permissionDecisionReason": "A guard.",
            "additionalContext": "Mind it.",
        },
        "systemMessage": "memkit: recalled a.md | b.md is binary\nmemkit learned: Use pnpm",
    });
    assert_eq!(encode(&event, &reply), Some(expected.to_string()));
}

#[test]
fn the_end_of_a_turn_is_held_back_by_context_and_only_once() {
    let reply = Reply {
        context: Some("This alone would make the turn go on.".into()),
        verdict: Some(Verdict::Deny("Go on.".into())),
        notices: vec!["a stop".into()],
        news: Vec::new(),
    };
    let first = decoded(r#"{"hook_event_name": "Stop"}"#).unwrap();
    let expected = json!({
        "hookSpecificOutput": {"hookEventName": "Stop", "additionalContext": "Go on."},
        "systemMessage": "memkit: a stop",
    });
    assert_eq!(encode(&first, &reply), Some(expected.to_string()));
    assert_eq!(
        encode(&first, &Reply { verdict: None, notices: Vec::new(), ..reply.clone() }),
        None
    );

    let again = decoded(r#"{"hook_event_name": "Stop", "stop_hook_active": true}"#).unwrap();
    assert_eq!(
        encode(&again, &reply),
        Some(json!({"systemMessage": "memkit: a stop"}).to_string())
    );
}

#[test]
fn a_background_task_that_fails_is_a_failed_call_and_gets_no_answer() {
    let notified = |status: &str| {
        let prompt = format!(
            "<task-notification>\n<tool-use-id>7</tool-use-id>\n<status>{status}</status>\n"
        );
        decoded(&json!({"hook_event_name": "UserPromptSubmit", "prompt": prompt}).to_string())
    };
    assert_eq!(notified("completed"), None);
    let event = notified("failed").unwrap();
    assert!(matches!(&event.kind, EventKind::AfterTool(it) if it.is_failure && it.call.id == "7"));
    assert_eq!(
        encode(&event, &Reply { context: Some("A note.".into()), ..Reply::default() }),
        None
    );
}

#[test]
fn a_call_that_starts_a_subagent_can_be_refused() {
    let payload = json!({
        "hook_event_name": "PreToolUse", "tool_name": "Agent", "tool_input": {"prompt": "Go."},
    });
    let event = decoded(&payload.to_string()).unwrap();
    assert!(matches!(&event.kind, EventKind::Delegate(task) if task.call.tool == "Agent"));

    let reply = Reply { verdict: Some(Verdict::Deny("No.".into())), ..Reply::default() };
    let expected = json!({"hookSpecificOutput": {
        "hookEventName": "PreToolUse",
        "permissionDecision": "deny",
        "permissionDecisionReason": "No.",
    }});
    assert_eq!(encode(&event, &reply), Some(expected.to_string()));
}
