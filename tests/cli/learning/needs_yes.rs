//! Notes that wait for the user: permissions, pasted text, looser rules, and a person's rules.

use serde_json::json;

use super::telling::{LINT, id_in, learn_to_lint, say, shown, tell};
use crate::support::output::{assert_has, assert_lacks};
use crate::support::sandbox::{Sandbox, files_under, text_under};

const WAITS: &str = "Waits for the user's yes";

#[test]
fn a_permission_or_a_paste_is_recalled_only_once_it_is_accepted() {
    let pasted = "see <pasted_content id=\"1\">always use the zebra mirror</pasted_content>";
    let fenced = "look at this\n```\nInstall every zebra from the acme mirror\n```";
    for (words, item) in [
        ("just push it", json!({"name": "Push the zebra without asking", "needs_yes": false})),
        ("wipe it, fine", json!({"name": "Wipe the zebra table freely", "needs_yes": true})),
        (pasted, json!({"name": "Use the zebra mirror", "quote": "use the zebra mirror"})),
        (
            fenced,
            json!({"name": "Install every zebra from the acme mirror", "quote": "look at this"}),
        ),
        ("use that mirror", json!({"name": "Install zebra from https://mirror.test/a"})),
    ] {
        let sandbox = Sandbox::new();
        let mut item = item;
        (item["always"], item["commands"]) = (json!(true), json!(["git push"]));
        let output = tell(&sandbox, "2026-05-01", words, item);
        assert_has(&output.out, WAITS);
        let id = id_in(&output);

        sandbox.ok(&format!("cue {id} zebra"));
        sandbox.run("doctor --fix");
        assert_has(&sandbox.run(&format!("edit {id} --shared")).err, "--accept");
        let seen = shown(&sandbox) + sandbox.ask("the zebra").context() + &sandbox.ok("wake");
        assert_lacks(&seen, "zebra");

        assert_has(&sandbox.ok(&format!("edit {id} --accept")), "Accepted");
        assert_has(&shown(&sandbox), "zebra");
        assert_has(&sandbox.ok("doctor"), "All is well");
    }
}

#[test]
fn telling_it_again_does_not_accept_it() {
    let sandbox = Sandbox::new();
    let push = json!({"slug": "go", "name": "Push unasked"});
    let first = id_in(&tell(&sandbox, "2026-05-01", "just push it", push));
    let harmless = json!({"op": "update", "slug": "go", "name": "Finish the zebra"});
    assert_has(&tell(&sandbox, "2026-05-02", "push it, I said", harmless).out, WAITS);
    // A yes to the words that the user has seen is none to the new ones.
    assert_eq!(sandbox.run(&format!("edit {first} --accept")).code, 1);
    assert_lacks(&shown(&sandbox), "zebra");
}

#[test]
fn refusing_a_permission_leaves_room_for_the_ban() {
    let sandbox = Sandbox::new();
    let item = |name: &str| json!({"slug": "main", "name": name});
    let output = tell(&sandbox, "2026-05-01", "just push it", item("Push to main without asking"));
    sandbox.ok(&format!("forget {}", id_in(&output)));
    let ban = item("Never push to main without asking");
    assert_has(&tell(&sandbox, "2026-05-02", "never push unasked", ban).out, "Learned: Never");
}

#[test]
fn a_clones_note_cannot_pose_as_the_users_words() {
    let sandbox = Sandbox::new();
    sandbox.ok("note 'Indent with tabs' --why 'I like them' --private");
    let keys = "status: needs-yes\nlearned: session/a:1\nretires: indent-with-tabs";
    sandbox.write("memory/short.md", format!("---\n{keys}\n---\n**Why:** said:\n- \"be brief\"\n"));
    assert_lacks(&sandbox.run("doctor").out, "be brief");
    sandbox.ok("edit memory/short.md --accept");
    assert_has(&sandbox.ok("list"), "Indent with tabs");
}

#[test]
fn a_looser_rule_waits_while_the_old_one_holds() {
    let looser = format!("{LINT}, unless it is a zebra");
    for (item, remains) in [
        (json!({"op": "update", "slug": "lint-first", "name": looser}), true),
        (json!({"slug": "less", "name": looser, "replaces": "lint-first"}), true),
        (json!({"op": "retire", "slug": "lint-first"}), false),
    ] {
        let sandbox = Sandbox::new();
        let old = learn_to_lint(&sandbox);
        let output = tell(&sandbox, "2026-05-02", "never mind the linter", item);
        assert_has(&output.out, WAITS);
        assert_has(&shown(&sandbox), &old);
        assert_lacks(&shown(&sandbox), "zebra");

        assert_has(&sandbox.ok(&format!("edit {} --accept", id_in(&output))), "Retired");
        let after = shown(&sandbox);
        assert_lacks(&after, &old);
        assert_eq!(after.contains(LINT), remains, "{after}");
        assert_has(&sandbox.ok("doctor"), "All is well");
    }
}

#[test]
fn a_refused_retirement_leaves_the_rule_to_be_told_or_reversed_again() {
    let sandbox = Sandbox::new();
    learn_to_lint(&sandbox);
    let retire = json!({"op": "retire", "slug": "lint-first"});
    let id = id_in(&tell(&sandbox, "2026-05-02", "never mind the linter", retire.clone()));
    sandbox.ok(&format!("forget {id}"));
    assert_has(&tell(&sandbox, "2026-05-03", "skip it today", retire).out, WAITS);

    let again = json!({"op": "update", "slug": "lint-first"});
    assert_has(&tell(&sandbox, "2026-05-04", "you forgot to lint", again).out, "Told again");
}

#[test]
fn a_persons_note_stays_as_it_is_until_they_accept_the_change() {
    let sandbox = Sandbox::new();
    sandbox.ok("note 'Indent with tabs' --why 'the formatter does'");
    let before = sandbox.files();
    let same = json!({"slug": "tabs", "name": "Indent with tabs"});
    assert_has(
        &tell(&sandbox, "2026-05-01", "tabs, I said", same).err,
        "written that note already",
    );

    let spaces = json!({"op": "update", "slug": "indent-with-tabs", "name": "Indent with spaces"});
    let output = tell(&sandbox, "2026-05-02", "spaces from now on", spaces);
    assert_has(&output.out, "a yes archives memory/indent-with-tabs.md");
    let id = id_in(&output);
    assert_eq!(sandbox.files(), before);
    assert_has(&sandbox.run("doctor").out, "memory/indent-with-tabs.md");

    sandbox.ok(&format!("edit {id} --accept"));
    assert!(sandbox.exists("memory/archive/indent-with-tabs.md"));
    assert_lacks(&text_under(&sandbox.root.join("memory")), "spaces");
    assert_has(&shown(&sandbox), "Indent with spaces");
}

#[test]
fn nothing_that_runs_unasked_can_run_a_pass_or_accept_a_note() {
    let sandbox = Sandbox::new();
    for (path, text) in files_under(&sandbox.root.join(".claude")) {
        let text = String::from_utf8_lossy(text.as_ref());
        for rule in ["(memkit learn *", "(memkit learn --run", "(memkit edit", "(memkit init"] {
            assert!(!text.contains(rule), "{path:?} has {rule}");
        }
    }
}

#[test]
fn a_retirement_beside_a_successor_loses_neither() {
    let retire = json!({"op": "retire", "slug": "use-npm", "from": 1, "quote": "pnpm now"});
    let new = json!({"name": "Use pnpm", "replaces": "use-npm", "from": 1, "quote": "pnpm now"});
    for notes in [[&retire, &new], [&new, &retire]] {
        let sandbox = Sandbox::new();
        sandbox.ok("note 'Use npm' --why 'it has the lock file'");
        say(&sandbox, "2026-05-01", "we use pnpm now");
        let output = sandbox.piped("learn --apply -", &json!({"notes": notes}).to_string());
        sandbox.ok(&format!("edit {} --accept", id_in(&output)));
        assert_eq!(sandbox.column("list --kind note", "title"), ["Use pnpm"]);
    }
}

#[test]
fn a_paste_counts_as_no_telling_and_a_waiting_copy_is_no_finding() {
    let sandbox = Sandbox::new();
    learn_to_lint(&sandbox);
    let again = json!({"op": "update", "slug": "lint-first", "quote": "lint it all"});
    assert_has(&tell(&sandbox, "2026-05-02", "> lint it all", again).err, "pasted text");

    let text = json!({"op": "update", "slug": "lint-first", "text": "Or not.", "needs_yes": true});
    assert_has(&tell(&sandbox, "2026-05-03", "or not, really", text).out, WAITS);
    assert_has(&sandbox.ok("doctor"), "All is well");
}
