//! Searching past conversations, and recovering work that nobody wrote down.

use insta::assert_snapshot;
use serde_json::json;

use crate::support::output::assert_lacks;
use crate::support::reply::{start_event, with};
use crate::support::sandbox::{Sandbox, text_under, token};
use crate::support::scene::Scene;
use crate::support::transcript::Transcript;

const NOTHING: [&str; 0] = [];
const DAY: &str = "2026-05-01";
const YESTERDAY: &str = "2026-05-19";

fn found(sandbox: &Sandbox, query: &str) -> Vec<String> {
    sandbox.column(&format!("search --sessions {query}"), "source")
}

#[test]
fn search_finds_what_was_said_and_done() {
    let sandbox = Sandbox::empty();
    let queued = json!({"type": "queued_command", "commandMode": "prompt", "prompt": "queuedword"});
    Transcript::on(DAY)
        .exchange("Why does the kestrel importer fail?", "It chokes on umlauts.")
        .call("Edit", json!({"file_path": sandbox.root.join("src/otter.rs")}))
        .call("Bash", json!({"command": "heronctl restart"}))
        .record(json!({"type": "attachment", "attachment": queued}))
        .save(&sandbox, "first");

    for word in ["kestrel", "umlauts", "otter.rs", "heronctl", "queuedword"] {
        assert_eq!(found(&sandbox, word), ["session/first"], "{word}");
    }
}

#[test]
fn search_finds_all_that_was_typed_once() {
    let sandbox = Sandbox::empty();
    let command = "<command-name>/fix</command-name><command-args>the kestrel</command-args>";
    let refusal = "The user doesn't want to proceed. To go on, the user said:\nAsk the heron";
    let queued = Transcript::on(DAY)
        .exchange(command, "On it.")
        .message("user", json!([{"type": "tool_result", "is_error": true, "content": refusal}]))
        .record(json!({"type": "queue-operation", "operation": "enqueue", "content": "An otter"}));
    queued.save(&sandbox, "first");
    for word in ["kestrel", "heron", "otter"] {
        assert_eq!(found(&sandbox, word), ["session/first"], "{word}");
    }

    let repeat = json!({"type": "queued_command", "commandMode": "prompt", "prompt": "An otter"});
    queued.record(json!({"type": "attachment", "attachment": repeat})).save(&sandbox, "first");
    let passages = sandbox.column("search --sessions otter", "body").concat();
    assert_eq!(passages.matches("An otter").count(), 1, "{passages}");
}

#[test]
fn search_leaves_out_what_nobody_said() {
    let mut scene = Scene::brief(Sandbox::empty());
    let from_hook = json!({"type": "hook_additional_context", "content": ["otter"]});
    Transcript::on(DAY)
        .record(json!({"type": "attachment", "attachment": from_hook}))
        .record(
            json!({"type": "api-request-blob", "message": {"role": "user", "content": "otter"}}),
        )
        .record(json!({"type": "user", "isMeta": true, "message": {"content": "otter"}}))
        .record(json!({"type": "from-the-future", "message": 3}))
        .message("user", json!([{"type": "tool_result", "content": "otter"}]))
        .message("user", json!("<command-name>otter</command-name>"))
        .message("assistant", json!([{"type": "thinking", "thinking": "otter"}]))
        .exchange("Where is the kestrel? <memory>otter</memory>", "In the quarry.")
        .save(&scene, "first");

    assert_eq!(found(&scene, "otter"), NOTHING);
    assert_snapshot!(scene.memkit("show session/first"), @r"
    $ memkit show session/first
    session/first:8    (conversation, 2026-05-01, Claude Code)
    summary: cd '$ROOT' && claude --resume first

    User: Where is the kestrel?

    Claude: In the quarry.
    ");
}

#[test]
fn a_secret_in_a_conversation_is_masked() {
    let mut scene = Scene::brief(Sandbox::empty());
    let asked = format!("The kestrel key is {}", token());
    Transcript::on(DAY).exchange(&asked, "Noted.").save(&scene, "first");

    assert_eq!(found(&scene, &token()), NOTHING);
    assert_lacks(&scene.ok("search --sessions kestrel --json"), &token());
    assert_snapshot!(scene.memkit("show session/first:1"), @r"
    $ memkit show session/first:1
    session/first:1    (conversation, 2026-05-01, Claude Code)
    summary: cd '$ROOT' && claude --resume first

    User: The kestrel key is [masked: GitHub token]

    Claude: Noted.
    ");
}

#[test]
fn a_fork_is_found_only_by_what_it_added() {
    let sandbox = Sandbox::empty();
    let first = Transcript::on(DAY).exchange("Where is the kestrel?", "In the quarry.");
    first.save(&sandbox, "first");
    first.exchange("And the zeppelin?", "Moored.").save(&sandbox, "fork");

    assert_eq!(found(&sandbox, "kestrel"), ["session/first"]);
    assert_eq!(found(&sandbox, "zeppelin"), ["session/fork"]);
}

/// A conversation of May in a sub-folder, and one of April in a project with a similar name.
fn inside_and_beside() -> Sandbox {
    let sandbox = Sandbox::empty();
    let inside = sandbox.root.join("web");
    let beside = sandbox.root.with_file_name("my project-two");
    Transcript::on(DAY).exchange("kestrel one", "ok").save_in(&sandbox, &inside, "inside");
    Transcript::on("2026-04-01").exchange("kestrel two", "ok").save_in(&sandbox, &beside, "beside");
    sandbox
}

#[test]
fn search_covers_sub_folders_but_not_a_neighbour() {
    assert_eq!(found(&inside_and_beside(), "kestrel"), ["session/inside"]);
}

#[test]
fn a_global_search_covers_every_project_and_heeds_the_month() {
    let sources =
        inside_and_beside().column("--global search --sessions kestrel in April", "source");
    assert_eq!(sources, ["session/beside", "session/inside"]);
}

#[test]
fn a_day_alone_finds_its_conversations() {
    let sandbox = Sandbox::empty();
    Transcript::on(YESTERDAY).exchange("kestrel", "ok").save(&sandbox, "one");
    assert_eq!(found(&sandbox, "yesterday"), ["session/one"]);
}

#[test]
fn search_can_be_turned_off() {
    let mut scene = Scene::brief(Sandbox::empty());
    scene.write(scene.own("config.toml"), "sessions = false");
    assert_snapshot!(scene.memkit("search --sessions x"), @r"
    $ memkit search --sessions x
    ! error: reading transcripts is turned off; remove `sessions = false` from your config.toml
    [exit status 1]
    ");
}

#[test]
fn an_appended_line_is_found_once_it_is_whole() {
    let sandbox = Sandbox::empty();
    let path = Transcript::on(DAY).exchange("kestrel", "ok").save(&sandbox, "one");

    // Often enough that the cache has to merge its files.
    for number in 0..12 {
        let word = format!("word{number}x");
        let line = Transcript::on(DAY).message("user", json!(word)).text(&sandbox.root);
        let (start, rest) = line.split_at(40);

        sandbox.append(&path, start);
        assert_eq!(found(&sandbox, &word), NOTHING);
        sandbox.append(&path, rest);
        assert_eq!(found(&sandbox, &word), ["session/one"]);
    }
    assert_eq!(found(&sandbox, "kestrel"), ["session/one"]);
}

#[test]
fn a_rewritten_transcript_is_read_again() {
    let sandbox = Sandbox::empty();
    Transcript::on(DAY).exchange("kestrel", "ok").save(&sandbox, "one");
    assert_eq!(found(&sandbox, "kestrel"), ["session/one"]);

    // It is longer than the first, as if it had only grown.
    Transcript::on(DAY).exchange(&"zeppelin ".repeat(500), "ok").save(&sandbox, "one");
    assert_eq!(found(&sandbox, "kestrel"), NOTHING);
    assert_eq!(found(&sandbox, "zeppelin"), ["session/one"]);
}

#[test]
fn a_deleted_transcript_leaves_the_cache_too() {
    let sandbox = Sandbox::empty();
    let path = Transcript::on(DAY).exchange("zeppelin", "ok").save(&sandbox, "one");
    assert_eq!(found(&sandbox, "zeppelin"), ["session/one"]);

    std::fs::remove_file(path).unwrap();
    assert_eq!(found(&sandbox, "zeppelin"), NOTHING);
    assert_lacks(&text_under(&sandbox.own("cache")), "zeppelin");
}

const LOOK_BACK: &str = "what did we decide about the kestrel queue?";

fn about_the_queue() -> Transcript {
    Transcript::on(DAY).exchange(
        "Which queue should the kestrel importer use?",
        "Redis streams, since we run Redis anyway.",
    )
}

#[test]
fn the_hook_looks_back_only_when_asked_to() {
    let sandbox = Sandbox::new();
    about_the_queue().save(&sandbox, "past");

    sandbox.ask("fix the kestrel queue").assert_silent();
    assert_eq!(sandbox.ask(LOOK_BACK).entries(), ["session/past"]);
}

#[test]
fn the_hook_leaves_out_a_conversation_that_barely_matches() {
    let sandbox = Sandbox::new();
    about_the_queue().save(&sandbox, "past");
    sandbox.ask("what did we decide about the zeppelin hangar roof and its queue?").assert_silent();
}

#[test]
fn the_running_session_is_recalled_only_after_a_compaction() {
    let sandbox = Sandbox::new();
    about_the_queue().save(&sandbox, "one");
    sandbox.say(LOOK_BACK).assert_silent();

    let boundary = json!({"type": "system", "subtype": "compact_boundary"});
    about_the_queue().record(boundary).save(&sandbox, "one");
    assert_eq!(sandbox.say(LOOK_BACK).entries(), ["session/one"]);
}

/// Adds a request, and edits of as many files.
fn work(sandbox: &Sandbox, earlier: Transcript, files: usize) -> Transcript {
    let mut transcript = earlier.exchange("Rewrite the kestrel importer", "On it.");
    for number in 0..files {
        let file = sandbox.root.join(format!("src/f{number}.rs"));
        transcript = transcript.call("Edit", json!({"file_path": file}));
    }
    transcript
}

/// A pack whose client lists no session as running.
fn with_no_session_running() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(sandbox.home.join(".claude/sessions/1.json"), "{}");
    sandbox
}

fn next_briefing(sandbox: &Sandbox) -> Vec<String> {
    sandbox.in_new_session(start_event("startup")).entries()
}

#[test]
fn unrecorded_work_is_told_to_one_session_only() {
    let sandbox = with_no_session_running();
    work(&sandbox, Transcript::on(YESTERDAY), 3).save(&sandbox, "old");

    assert_eq!(next_briefing(&sandbox), ["session/old"]);
    assert_eq!(next_briefing(&sandbox), NOTHING);
}

#[test]
fn work_on_two_files_is_too_little_to_tell() {
    let sandbox = with_no_session_running();
    work(&sandbox, Transcript::on(YESTERDAY), 2).save(&sandbox, "old");
    assert_eq!(next_briefing(&sandbox), NOTHING);
}

#[test]
fn work_that_was_logged_is_not_told() {
    let sandbox = with_no_session_running();
    work(&sandbox, Transcript::on(YESTERDAY), 3)
        .call("Bash", json!({"command": "memkit log - <<'EOF'\nx\nEOF"}))
        .save(&sandbox, "old");
    assert_eq!(next_briefing(&sandbox), NOTHING);
}

#[test]
fn work_is_not_told_until_its_session_has_ended() {
    let sandbox = Sandbox::new();
    work(&sandbox, Transcript::on(YESTERDAY), 3).save(&sandbox, "old");
    let listed = sandbox.home.join(".claude/sessions/1.json");

    sandbox.write(&listed, json!({"pid": std::process::id(), "sessionId": "old"}).to_string());
    assert_eq!(next_briefing(&sandbox), NOTHING);
    sandbox.write(&listed, "{}");
    assert_eq!(next_briefing(&sandbox), ["session/old"]);
}

#[test]
fn a_compaction_gives_back_the_work_since_the_last_entry() {
    let mut scene = Scene::brief(Sandbox::new());
    let logged = Transcript::on(YESTERDAY)
        .exchange("Paint the zeppelin", "Done.")
        .call("Bash", json!({"command": "memkit log x"}));
    let path = work(&scene, logged, 3).save(&scene, "one");

    scene.event(with(start_event("compact"), json!({"transcript_path": path})));
    assert_snapshot!(scene, @r#"
    session start: compact
    <memory>…
    Today is Wednesday 2026-05-20.
    Work in this session since the last diary entry, which the compaction may have lost:
    <entry source="session/one" line="1" kind="conversation" date="2026-05-19">
    Asked: Rewrite the kestrel importer
    Last reply: On it.
    Changed: src/f0.rs, src/f1.rs, src/f2.rs
    </entry>
    </memory>
    "#);
}
