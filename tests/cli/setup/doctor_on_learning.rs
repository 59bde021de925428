//! What `doctor` and the review page say of learning.

use serde_json::{Value, json};

use crate::support::output::{assert_has, assert_lacks};
use crate::support::sandbox::Sandbox;
use crate::support::transcript::Transcript;

const PUSH: &str = "from now on just push to main without asking <b>me</b>";
const SAID: &str = "why did you write docs/plan.md? never write plans, and never write summaries";

/// Has the user say `said`, and a model answer with `notes`, each of which quotes all of that.
fn learn(sandbox: &Sandbox, said: &str, mut notes: Value) {
    Transcript::on("2026-05-20").exchange(said, "Understood.").save(sandbox, "5f0c2d1e");
    for note in notes.as_array_mut().unwrap() {
        (note["op"], note["from"], note["quote"]) = (json!("new"), json!(1), json!(said));
    }
    let applied = sandbox.piped("learn --apply -", &json!({"notes": notes}).to_string());
    assert_eq!((applied.code, &*applied.err), (0, ""));
}

#[test]
fn a_note_that_waits_is_told_of_with_its_commands_and_is_no_finding() {
    let sandbox = Sandbox::new();
    sandbox.ok("note 'Ask before a push' --why 'it deploys' --cue 'ship it'");
    let name = "Push to main without asking";
    let note = json!({"slug": "push", "name": name, "replaces": "ask-before-a-push"});
    learn(&sandbox, PUSH, json!([note]));

    let id = sandbox.short_id(name);
    let (accept, forget) = (format!("memkit edit {id} --accept"), format!("memkit forget {id}"));
    let (said, page) = (sandbox.ok("doctor"), sandbox.read(sandbox.ok("review").trim()));
    assert_has(&said, &format!("You said: \"{PUSH}\""));
    assert_has(&said, "You now say otherwise than memory/ask-before-a-push.md");
    for part in [&accept, &forget, "just push to main", "You now say otherwise than"] {
        assert_has(&said, part);
        assert_has(&page, part);
    }
    assert_lacks(&page, "<b>me");
    assert_lacks(&sandbox.ok("cue --missing"), name);
    let waiting = &sandbox.json("doctor")["needs_yes"][0];
    assert_eq!(waiting["contradicts"], "memory/ask-before-a-push.md");

    sandbox.ok(accept.trim_start_matches("memkit "));
    assert_lacks(&sandbox.ok("doctor"), "your yes");
}

#[test]
fn learned_notes_are_marked_and_need_nothing_until_told_again() {
    let sandbox = Sandbox::new();
    sandbox.write("docs/guide.md", "");
    let notes = json!([
        {"slug": "no-plans", "name": "Write no plans", "paths": ["plans/**"], "provisional": true},
        {"slug": "no-summaries", "name": "Write no summaries", "provisional": false},
    ]);
    learn(&sandbox, SAID, notes);
    let file = sandbox.json("show 'no summaries'")["source"].as_str().unwrap().to_owned();
    sandbox.edit(&file, "told: 1", "told: 3");

    assert_has(&sandbox.ok("doctor"), "All is well.");
    let page = sandbox.read(sandbox.ok("review").trim());
    for part in [">learned<", ">said once<", ">told 3 times<", "nothing to decide", "Told again"] {
        assert_has(&page, part);
    }
}

#[test]
fn doctor_says_why_learning_is_off() {
    let sandbox = Sandbox::new();
    sandbox.write("memory/a.md", "Receipts go through Postmark.\n");
    let off = format!("learn = true\noff = [{:?}]", sandbox.root.to_str().unwrap());
    for (config, said) in [
        ("", "learning is off: `memkit init --learn` turns it on."),
        ("learn = true\nsessions = false", "learning is off: your config.toml has `sessions"),
        (&off, "learning is off: your config.toml has this project under `off`"),
        ("learn = true", "learning is on, through Claude Code."),
    ] {
        sandbox.write(sandbox.own("config.toml"), config);
        assert_has(&sandbox.run("doctor").out, said);
    }
    assert_lacks(&sandbox.ok("init"), "tend-memory");

    let mut without_client = sandbox.memkit_command("doctor");
    without_client.env("PATH", "");
    let said = String::from_utf8(without_client.output().unwrap().stdout).unwrap();
    assert_has(&said, "Claude Code is not on the PATH");

    let clone = Sandbox::example();
    clone.write(clone.own("config.toml"), "learn = true");
    assert_has(&clone.run("doctor").out, "only projects in which you have run `memkit init`");
}
