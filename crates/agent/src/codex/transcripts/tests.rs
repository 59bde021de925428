use super::*;
use crate::transcript::SessionIndex;

fn read(kind: &str, payload: Value) -> Option<Message> {
    CodexTranscripts.message(json!({"type": kind, "payload": payload}).to_string().as_bytes())
}

#[test]
fn keeps_only_the_persons_part_of_a_prompt() {
    for (text, expected) in [
        ("Why?", Some("Why?")),
        ("# Context from my IDE setup:\n\na.rs\n\n## My request for Codex:\nWhy?", Some("Why?")),
        ("<hook_prompt hook_run_id=\"1\">Run the tests</hook_prompt>", None),
    ] {
        let item = json!({"type": "UserMessage", "content": [{"type": "text", "text": text}]});
        let message = read("event_msg", json!({"type": "item_completed", "item": item}));
        assert_eq!(message.map(|message| message.text).as_deref(), expected);
    }
}

#[test]
fn an_answer_is_kept_apart_from_its_question() {
    let questions = json!([{"question": "Which store?", "answer": "SQLite\nuser_note: no ORM"}]);
    let payload = json!({"type": "verified_answer", "questions": questions});
    let message = read("retained_context", payload).unwrap();
    assert_eq!((message.speaker, &*message.text), (Speaker::User, "SQLite\nno ORM"));
    assert_eq!(message.question.unwrap(), "Which store?");
}

#[test]
fn finds_archived_threads_and_tells_headless_ones() {
    let folder = tempfile::tempdir().unwrap();
    let env = Env::isolated(folder.path(), Default::default());
    for (place, id, source) in [
        ("sessions/2026/03/02", "a", json!("exec")),
        ("archived_sessions", "b", json!("cli")),
        ("archived_sessions", "c", json!({"subagent": "review"})),
    ] {
        let first = json!({"type": "session_meta", "payload": {"cwd": "/shop", "source": source}});
        let path = home(&env).join(place).join(format!("rollout-2026-03-02T14-05-00-{id}.jsonl"));
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, format!("{first}\n")).unwrap();
    }
    let found = CodexTranscripts.find(&env, &mut Search::new(None, SessionIndex::default(), None));
    let found: Vec<_> = found.iter().map(|thread| (&*thread.id, thread.is_headless())).collect();
    assert_eq!(found, [("a", true), ("b", false)]);
}
