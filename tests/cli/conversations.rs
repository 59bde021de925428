//! Searching past conversations, and recovering work that nobody wrote down.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::sandbox::*;

pub fn record(kind: &str, day: &str, content: Value) -> Value {
    json!({"type": kind, "uuid": format!("{day}{content}").replace(['"', '\\'], ""), "timestamp": format!("{day}T12:00:00.000Z"), "message": {"role": kind, "content": content}})
}

pub fn exchange(day: &str, asked: &str, answered: &str) -> Vec<Value> {
    vec![
        record("user", day, json!(asked)),
        record("assistant", day, json!([{"type": "text", "text": answered}])),
    ]
}

fn call(tool: &str, input: Value) -> Value {
    record("assistant", "2026-05-19", json!([{"type": "tool_use", "name": tool, "input": input}]))
}

pub fn transcript(sandbox: &Sandbox, folder: &Path, id: &str, records: &[Value]) -> PathBuf {
    let line = |record: &Value| {
        let mut record = record.clone();
        record["cwd"] = json!(folder);
        format!("{record}\n")
    };
    let path = sandbox.client_folder(folder).join(format!("{id}.jsonl"));
    sandbox.write(&path, records.iter().map(line).collect::<String>());
    path
}

fn found(sandbox: &Sandbox, query: &str) -> Vec<String> {
    sandbox.column(&["search", "--sessions", query], "source")
}

#[test]
fn finds_what_was_said_and_done_and_nothing_else() {
    let (sandbox, day) = (Sandbox::empty(), "2026-05-01");
    let mut records = exchange(
        day,
        &format!("Why does the kestrel importer fail? <memory>recalledword</memory> {}", token()),
        "It chokes on umlauts.",
    );
    records.extend([
        call("Edit", json!({"file_path": sandbox.root.join("src/otter.rs")})),
        call("Bash", json!({"command": "heronctl restart"})),
        json!({"type": "attachment", "attachment": {"type": "queued_command", "commandMode": "prompt", "prompt": "queuedword"}}),
        json!({"type": "attachment", "attachment": {"type": "hook_additional_context", "content": ["hookword"]}}),
        json!({"type": "api-request-blob", "message": {"role": "user", "content": "blobword"}}),
        json!({"type": "user", "isMeta": true, "message": {"content": "metaword"}}),
        json!({"type": "from-the-future", "message": 3}),
        record("user", day, json!([{"type": "tool_result", "content": "outputword"}])),
        record("user", day, json!("<command-name>slashword</command-name>")),
        record("assistant", day, json!([{"type": "thinking", "thinking": "thoughtword"}])),
    ]);
    transcript(&sandbox, &sandbox.root, "first", &records);
    records.extend(exchange(day, "And the zeppelin?", "Moored."));
    transcript(&sandbox, &sandbox.root, "fork", &records);
    ["kestrel", "umlauts", "otter.rs", "heronctl"]
        .iter()
        .for_each(|word| assert_eq!(found(&sandbox, word), ["session/first"], "{word}"));
    assert!(found(&sandbox, "queuedword").contains(&"session/first".to_owned()));
    assert_eq!(found(&sandbox, "zeppelin"), ["session/fork"]);
    assert!(
        found(
            &sandbox,
            &format!(
                "recalledword hookword blobword metaword outputword slashword thoughtword {}",
                token()
            )
        )
        .is_empty()
    );
    let hit = &sandbox.json(&["search", "--sessions", "kestrel"])[0];
    assert_eq!((&hit["kind"], &hit["date"]), (&json!("conversation"), &json!(day)));
    has(&hit.to_string(), &["claude --resume first", "umlauts", "masked"], &[&token()]);
    has(
        &sandbox.ok(&["show", "session/first:1"]),
        &["User: Why does", "Claude: It chokes"],
        &[&token()],
    );
}

#[test]
fn covers_sub_folders_but_not_a_neighbour() {
    let sandbox = Sandbox::empty();
    transcript(
        &sandbox,
        &sandbox.root.join("web"),
        "inside",
        &exchange("2026-05-01", "kestrel one", "ok"),
    );
    transcript(
        &sandbox,
        &sandbox.root.with_file_name("my project-two"),
        "beside",
        &exchange("2026-04-01", "kestrel two", "ok"),
    );
    assert_eq!(found(&sandbox, "kestrel"), ["session/inside"]);
    assert_eq!(
        sandbox.column(&["--global", "search", "--sessions", "kestrel in April"], "source"),
        ["session/beside", "session/inside"]
    );
    sandbox
        .write(sandbox.own("config.toml"), "sessions = false")
        .run(&["search", "--sessions", "x"])
        .fails(1, "turned off");
}

#[test]
fn follows_appends_rewrites_and_deletions() {
    let sandbox = Sandbox::empty();
    let path = transcript(&sandbox, &sandbox.root, "one", &exchange("2026-05-19", "kestrel", "ok"));
    for n in 0..12 {
        let (whole, line) = (
            sandbox.read(&path),
            record("user", "2026-05-19", json!(format!("word{n}x"))).to_string(),
        );
        sandbox.write(&path, format!("{whole}{}", &line[..40]));
        assert!(found(&sandbox, &format!("word{n}x")).is_empty());
        sandbox.write(&path, format!("{whole}{line}\n"));
        assert_eq!(found(&sandbox, &format!("word{n}x")), ["session/one"]);
    }
    assert_eq!((found(&sandbox, "kestrel").len(), found(&sandbox, "yesterday").len()), (1, 1));
    transcript(
        &sandbox,
        &sandbox.root,
        "one",
        &exchange("2026-05-19", &"zeppelin ".repeat(500), "ok"),
    );
    assert_eq!((found(&sandbox, "kestrel").len(), found(&sandbox, "zeppelin").len()), (0, 1));
    std::fs::remove_file(path).unwrap();
    assert!(found(&sandbox, "zeppelin").is_empty());
    let cached = walkdir::WalkDir::new(sandbox.own("cache"))
        .into_iter()
        .flatten()
        .filter_map(|file| std::fs::read(file.path()).ok());
    has(&String::from_utf8_lossy(&cached.flatten().collect::<Vec<u8>>()), &[], &["zeppelin"]);
}

#[test]
fn the_hook_looks_back_only_when_asked_to() {
    let sandbox = Sandbox::new();
    let mut records = exchange(
        "2026-05-01",
        "Which queue should the kestrel importer use?",
        "Redis streams, since we run Redis anyway.",
    );
    transcript(&sandbox, &sandbox.root, "one", &records);
    let question = "what did we decide about the kestrel queue?";
    has(
        &sandbox.ask(question),
        &["source=\"session/one\"", "kind=\"conversation\" date=\"2026-05-01\"", "Redis streams"],
        &[],
    );
    assert_eq!(
        sandbox.ask("fix the kestrel queue")
            + &sandbox.ask("what did we decide about the zeppelin hangar roof and its queue?")
            + &sandbox.say(question),
        ""
    );
    records.push(json!({"type": "system", "subtype": "compact_boundary"}));
    transcript(&sandbox, &sandbox.root, "one", &records);
    has(&sandbox.say(question), &["Redis streams"], &[]);
}

fn work(sandbox: &Sandbox, files: usize, last: &[Value]) -> Vec<Value> {
    let edits = (0..files)
        .map(|n| call("Edit", json!({"file_path": sandbox.root.join(format!("src/f{n}.rs"))})));
    exchange("2026-05-19", "Rewrite the kestrel importer", "On it.")
        .into_iter()
        .chain(edits)
        .chain(last.iter().cloned())
        .collect()
}

#[test]
fn unrecorded_work_is_told_once_and_only_when_it_is_lost() {
    let sandbox = Sandbox::new();
    let listed = sandbox.home.join(".claude/sessions/1.json");
    sandbox.write(&listed, "{}");
    let briefing = |session: &str| {
        context(&sandbox.hook(
            json!({"hook_event_name": "SessionStart", "source": "startup", "session_id": session}),
        ))
    };
    for (session, records) in [
        ("little", work(&sandbox, 2, &[])),
        (
            "logged",
            work(&sandbox, 3, &[call("Bash", json!({"command": "memkit log - <<'EOF'\nx\nEOF"}))]),
        ),
    ] {
        transcript(&sandbox, &sandbox.root, "old", &records);
        has(&briefing(session), &[], &["kestrel"]);
    }
    transcript(&sandbox, &sandbox.root, "old", &work(&sandbox, 3, &[]));
    sandbox.write(&listed, json!({"pid": std::process::id(), "sessionId": "old"}).to_string());
    has(&briefing("while running"), &[], &["kestrel"]);
    sandbox.write(&listed, "{}");
    has(
        &briefing("next"),
        &[
            "wrote nothing to memory",
            "Asked: Rewrite the kestrel importer",
            "src/f0.rs, src/f1.rs, src/f2.rs",
        ],
        &[],
    );
    has(&briefing("later"), &[], &["kestrel"]);
}

#[test]
fn a_compaction_gives_back_the_work_since_the_last_entry() {
    let sandbox = Sandbox::new();
    let before = [
        exchange("2026-05-18", "Paint the zeppelin", "Done."),
        vec![record(
            "assistant",
            "2026-05-18",
            json!([{"type": "tool_use", "name": "Bash", "input": {"command": "memkit log x"}}]),
        )],
    ];
    let path = transcript(
        &sandbox,
        &sandbox.root,
        "one",
        &[before.concat(), work(&sandbox, 3, &[])].concat(),
    );
    has(
        &context(
            &sandbox.hook(json!({"hook_event_name": "SessionStart", "source": "compact", "transcript_path": path})),
        ),
        &["since the last diary entry", "kestrel", "src/f2.rs"],
        &["zeppelin"],
    );
}
