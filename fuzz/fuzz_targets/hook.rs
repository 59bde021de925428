//! The hook, given any bytes as its payload, as a prompt, a command, a path and a transcript.
#![no_main]

use std::fs;
use std::sync::LazyLock;

use memkit_core::{Env, limits, text};
use serde_json::{Value, json};

static SCRATCH: LazyLock<tempfile::TempDir> = LazyLock::new(|| tempfile::tempdir().unwrap());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut env = Env::from_process(&[]).unwrap().confined_to(SCRATCH.path());
    let project = SCRATCH.path().join("project");
    if !project.exists() {
        fs::create_dir_all(project.join("memory")).unwrap();
        fs::write(project.join("memory/MEMORY.md"), "- [Push](push.md) — 数据库 migration\n")
            .unwrap();
        fs::write(
            project.join("memory/push.md"),
            "---\ncommands: [git push -f]\npaths: [src/**]\nkeywords: [alter table]\n---\nMind the notification.",
        )
        .unwrap();
        fs::write(project.join("WAITING.md"), "- When we touch the export, add VAT.\n").unwrap();
    }
    env.launch = Some(project.clone());
    let (words, transcript) = (String::from_utf8_lossy(bytes), SCRATCH.path().join("one.jsonl"));
    fs::write(&transcript, bytes).unwrap();
    let events = [
        json!({"hook_event_name": "UserPromptSubmit", "prompt": words}),
        json!({"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": words}}),
        json!({"hook_event_name": "PreToolUse", "tool_name": "Edit", "tool_input": {"file_path": words}}),
        json!({"hook_event_name": "SessionStart", "source": "compact", "transcript_path": transcript}),
    ];
    for payload in [bytes.to_vec(), events[bytes.len() % events.len()].to_string().into_bytes()] {
        if let Ok((Some(answer), _)) = memkit_recall::respond(&env, &payload) {
            let answer: Value = serde_json::from_str(&answer).unwrap();
            assert!(
                text::units(
                    answer["hookSpecificOutput"]["additionalContext"].as_str().unwrap_or("")
                ) <= limits::CLIENT_UNITS
            );
        }
    }
});
