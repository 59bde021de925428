//! What becomes of an answer: a note, a count, a retirement, or nothing.

use std::fs;

use serde_json::json;

use super::telling::{ASKED_WHY, LINT, file_of, id_in, learn_to_lint, say, shown, tell};
use crate::support::output::{assert_has, assert_lacks};
use crate::support::sandbox::{Layout, Sandbox, text_under, token};

#[test]
fn a_learned_note_is_private_in_every_layout_and_mode() {
    let modes = ["init --team", "init --local"].map(|init| {
        let sandbox = Sandbox::committed();
        sandbox.ok(init);
        sandbox
    });
    for sandbox in Layout::ALL.map(Sandbox::with_layout).into_iter().chain(modes) {
        let before = sandbox.files();
        let id = learn_to_lint(&sandbox);
        assert_eq!(sandbox.files(), before);
        assert_has(&shown(&sandbox), LINT);

        let note = sandbox.json(&format!("show {id}")).to_string();
        assert_has(&note, "provisional");
        assert_has(&note, ASKED_WHY);
        let source = note.split(['"', ' ']).find(|word| word.starts_with("session/")).unwrap();
        assert_has(&sandbox.ok(&format!("show {}", source.trim_end_matches(')'))), ASKED_WHY);
    }
}

#[test]
fn each_bad_item_is_dropped_and_the_others_stand() {
    let sandbox = Sandbox::new();
    say(&sandbox, "2026-05-01", ASKED_WHY);
    say(&sandbox, "2026-05-02", "from now on, indent with tabs");
    sandbox.ok("learn");
    let item = |from: usize, quote: &str, name: &str| json!({"op": "new", "slug": name, "from": from, "quote": quote, "name": name});
    let answer = json!({"notes": [
        item(1, "indent with tabs", "Another message"),
        item(3, "indent with tabs", "No message"),
        item(1, "the user never said this", "Made up"),
        item(1, ASKED_WHY, &format!("Use the key {}", token())),
        "nonsense",
        {"op": "retire", "slug": "none", "from": 1, "quote": ASKED_WHY},
        {"op": "new", "slug": "../../up", "from": 2, "quote": "Indent with tabs.",
         "name": "Indent\nguard: deny", "provisional": false, "guard": "deny",
         "commands": ["make fmt"], "paths": ["**"], "checks": [{"at": {"run": "*"}}]},
    ]});
    let output = sandbox.piped("learn --apply -", &answer.to_string());
    assert_eq!(output.err.matches("dropped note").count(), 6, "{}", output.err);
    assert_lacks(&output.err, &token());

    let file = fs::read_to_string(file_of(&sandbox, "up")).unwrap();
    assert_has(&file, "commands: [make fmt]");
    for absent in ["\nguard", "checks:", "paths", "provisional"] {
        assert_lacks(&file, absent);
    }
    assert_eq!(sandbox.column("list --kind note", "title"), ["Indent guard: deny"]);
}

#[test]
fn a_bad_answer_changes_nothing_and_loses_no_message() {
    let sandbox = Sandbox::new();
    say(&sandbox, "2026-05-01", ASKED_WHY);
    sandbox.ok("learn");
    for answer in [
        "",
        "Sure!",
        "[]",
        r#"{"notes": 3}"#,
        r#"{"notes": [{"rule": "Lint"}]}"#,
        r#"{"error": "busy"}"#,
    ] {
        let output = sandbox.piped("learn --apply -", answer);
        assert_eq!(output.code, 1, "{answer}");
        assert_has(&output.err, "nothing was written");
    }
    let fenced = "```json\n{\"notes\": []}\n```";
    assert_has(&sandbox.piped("learn --apply -", fenced).ok(), "Read 1 message.");
}

#[test]
fn told_again_it_is_widened_and_counted_once_for_each_message() {
    let sandbox = Sandbox::new();
    let id = learn_to_lint(&sandbox);
    sandbox.ok(&format!("edit {id} --cue 'my own cue'"));
    let wider = "Run the linter and the tests before every push";
    let item = json!({"op": "update", "slug": "lint-first", "name": wider, "commands": ["gh pr"]});
    assert_has(&tell(&sandbox, "2026-05-03", "and the tests too", item).out, "Told again");

    let read = || fs::read_to_string(file_of(&sandbox, "lint-first")).unwrap();
    let file = read();
    for part in [wider, "told: 2", "date: 2026-05-03", "[git push, gh pr]", "my own cue", ASKED_WHY]
    {
        assert_has(&file, part);
    }
    assert_lacks(&format!("{file}{}", shown(&sandbox)), "provisional");
    assert_has(&sandbox.ok("doctor"), "All is well");

    sandbox.ok("learn --restart");
    let again = json!({"op": "update", "slug": "lint-first", "from": 2, "quote": "the tests too"});
    sandbox.piped("learn --apply -", &json!({"notes": [again]}).to_string()).ok();
    assert_eq!(read(), file);
}

#[test]
fn an_older_message_neither_rewords_nor_retires_a_newer_rule() {
    let sandbox = Sandbox::new();
    tell(&sandbox, "2026-05-03", "use tabs here", json!({"slug": "tabs", "name": "Use tabs"}));
    let spaces = json!({"op": "update", "slug": "tabs", "name": "Use spaces"});
    tell(&sandbox, "2026-05-01", "use spaces here", spaces);
    tell(&sandbox, "2026-05-02", "no more tabs", json!({"op": "retire", "slug": "tabs"}));
    assert_has(&shown(&sandbox), "Use tabs");
}

#[test]
fn reversed_it_is_retired_and_may_be_learned_again() {
    let sandbox = Sandbox::new();
    let tabs = json!({"slug": "tabs", "name": "Indent with tabs"});
    tell(&sandbox, "2026-05-01", "tabs, please", tabs.clone());
    let spaces = json!({"slug": "spaces", "name": "Indent with spaces", "replaces": "tabs"});
    assert_has(&tell(&sandbox, "2026-05-02", "spaces after all", spaces).out, "Retired: Indent");
    assert_lacks(&shown(&sandbox), "tabs");

    tell(&sandbox, "2026-05-03", "as you like it", json!({"op": "retire", "slug": "spaces"}));
    assert_lacks(&shown(&sandbox), "Indent");
    sandbox.ok("tidy");
    assert_has(
        &tell(&sandbox, "2026-05-04", "tabs, really", tabs).out,
        "Learned: Indent with tabs",
    );
}

#[test]
fn however_it_is_dropped_it_is_never_learned_again() {
    let ways: [fn(&Sandbox, &str); 3] = [
        |sandbox, id| drop(sandbox.ok(&format!("forget {id}"))),
        |sandbox, id| drop(sandbox.ok(&format!("forget {id} --purge --yes"))),
        |sandbox, _| fs::remove_file(file_of(sandbox, "lint-first")).unwrap(),
    ];
    for drop_it in ways {
        let sandbox = Sandbox::new();
        drop_it(&sandbox, &learn_to_lint(&sandbox));
        for (day, item) in [
            ("2026-05-02", json!({"slug": "lint-first", "name": "Lint all the code"})),
            ("2026-05-03", json!({"slug": "other", "name": LINT})),
            ("2026-05-04", json!({"op": "update", "slug": "lint-first", "name": LINT})),
        ] {
            assert_has(&tell(&sandbox, day, "lint it first!", item).err, "has forgotten");
        }
    }
}

#[test]
fn undo_takes_a_pass_back_and_its_messages_stay_read() {
    let sandbox = Sandbox::new();
    learn_to_lint(&sandbox);
    sandbox.ok("undo");
    assert_lacks(&shown(&sandbox), LINT);
    assert_has(&sandbox.ok("learn"), "Nothing new");

    let item = json!({"slug": "lint-first", "name": LINT});
    assert_has(&tell(&sandbox, "2026-05-02", "lint it first!", item).out, "Learned");
}

#[test]
fn once_a_person_has_reworded_guarded_or_shared_it_no_pass_changes_it() {
    for edit in ["--text 'CI is slow.'", "--guard once", "--check 'at: {run: a}'", "--shared"] {
        let sandbox = Sandbox::new();
        let id = learn_to_lint(&sandbox);
        sandbox.ok(&format!("edit {id} {edit}"));
        let before = sandbox.ok(&format!("show {id}"));
        let wider =
            json!({"op": "update", "slug": "lint-first", "name": format!("{LINT} or merge")});
        let proposal = id_in(&tell(&sandbox, "2026-05-02", "merges too", wider));
        assert_ne!(proposal, id);
        assert_eq!(sandbox.ok(&format!("show {id}")), before, "{edit}");
    }
}

#[test]
fn worktrees_share_what_was_read_and_learned() {
    let mut sandbox = Sandbox::committed();
    sandbox.ok("init");
    sandbox.commit();
    sandbox.git("worktree add -q ../side");
    learn_to_lint(&sandbox);
    sandbox.root.set_file_name("side");
    assert_has(&sandbox.ok("learn"), "Nothing new");
    assert_has(&shown(&sandbox), LINT);
}

#[test]
fn a_new_note_with_a_slug_that_is_taken_stands_beside_the_old_one() {
    let sandbox = Sandbox::new();
    let item = |name: &str| json!({"slug": "packages", "name": name, "from": "1"});
    tell(&sandbox, "2026-05-01", "pnpm in web", item("Use pnpm for packages in web/"));
    tell(&sandbox, "2026-05-02", "uv in the api", item("Use uv for packages in api/"));
    let shown = shown(&sandbox);
    assert!(shown.contains("Use pnpm") && shown.contains("Use uv"), "{shown}");
}

#[test]
fn an_older_message_brings_back_no_rule_that_was_reversed() {
    let sandbox = Sandbox::new();
    let yarn = json!({"slug": "yarn", "name": "Install with yarn"});
    tell(&sandbox, "2026-04-01", "yarn, please", yarn.clone());
    tell(&sandbox, "2026-05-10", "no more yarn", json!({"op": "retire", "slug": "yarn"}));
    assert_has(&tell(&sandbox, "2026-05-01", "always use yarn", yarn).err, "reversed that since");
}

#[test]
fn the_team_gets_the_rule_without_the_users_words() {
    let sandbox = Sandbox::new();
    let id = learn_to_lint(&sandbox);
    sandbox.append(file_of(&sandbox, "lint-first"), "\nMy own remark.\n");
    sandbox.ok(&format!("edit {id} --shared"));
    let file = sandbox.read("memory/lint-first.md");
    assert_has(&file, "My own remark.");
    assert_has(&file, "told: 1");
    for personal in [ASKED_WHY, "session/", "checksum"] {
        assert_lacks(&text_under(&sandbox.root.join("memory")), personal);
    }
    assert_lacks(&format!("{file}{}", sandbox.read("memory/MEMORY.md")), "provisional");
    assert_has(&sandbox.ok("doctor"), "All is well");
}

#[test]
fn forgetting_a_wrong_rule_leaves_room_for_its_opposite() {
    let sandbox = Sandbox::new();
    let id = id_in(&tell(&sandbox, "2026-05-01", "npm here", json!({"name": "Use npm, not pnpm"})));
    sandbox.ok(&format!("forget {id}"));
    let right = json!({"slug": "use-npm-not-pnpm", "name": "Use pnpm instead of npm"});
    assert_has(&tell(&sandbox, "2026-05-02", "pnpm here", right).out, "Learned");
}

#[test]
fn a_mere_question_is_provisional_whatever_the_model_says() {
    let sandbox = Sandbox::new();
    let item = json!({"name": "Rename foo to bar", "provisional": "false"});
    tell(&sandbox, "2026-05-01", "can you rename foo to bar?", item);
    assert_has(&shown(&sandbox), "(said once)");
}

#[test]
fn a_new_note_that_says_the_opposite_does_not_count_for_the_old_one() {
    let sandbox = Sandbox::new();
    let item = |name: &str| json!({"slug": "packages", "name": name});
    tell(&sandbox, "2026-05-01", "npm here", item("Use npm, not pnpm"));
    let output = tell(&sandbox, "2026-05-02", "pnpm here", item("Use pnpm, not npm"));
    assert_has(&output.out, "Learned: Use pnpm");
    assert_has(&tell(&sandbox, "2026-04-01", "yarn here", item("Use yarn")).err, "reversed");
}
