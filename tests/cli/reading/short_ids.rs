//! A note's short id, and what `show` and `list` tell of a rule that was told.

use crate::support::output::{assert_has, assert_lacks};
use crate::support::sandbox::Sandbox;
use crate::support::told::told_note;

const TITLE: &str = "Run the linter before every push";

/// A project with a private rule, and its short id.
fn with_rule(keys: &str) -> (Sandbox, String) {
    let sandbox = Sandbox::committed();
    sandbox.ok("init");
    sandbox.write(sandbox.private_notes().join("lint-first.md"), told_note(TITLE, keys));
    let id = sandbox.short_id(TITLE);
    (sandbox, id)
}

#[test]
fn every_command_takes_it() {
    let (sandbox, id) = with_rule("told: 1");
    for command in [
        format!("show {id}"),
        format!("cue {id} 'open a PR'"),
        format!("edit {id} --not-for 'push notifications'"),
        format!("note 'Lint and test' --why slow --private --replaces {id} --dry-run"),
        format!("forget {id}"),
    ] {
        assert_has(&sandbox.ok(&command), "lint-first");
    }
    sandbox.ok(&format!("forget {id} --purge --yes"));
    assert_lacks(&sandbox.ok("search linter --archive"), TITLE);
}

#[test]
fn it_lasts_through_an_edit_by_hand_and_a_move_to_the_team() {
    let (sandbox, id) = with_rule("told: 1");
    sandbox.write(sandbox.private_notes().join("lint-first.md"), told_note("Lint it", "told: 2"));
    sandbox.ok("init --team");
    assert_has(&sandbox.ok(&format!("edit {id} --shared")), "memory/lint-first.");
    assert_eq!(sandbox.short_id("Lint it"), id);
}

#[test]
fn two_notes_with_one_id_must_be_told_apart() {
    let (sandbox, id) = with_rule("told: 1");
    sandbox.write("memory/lint-first.md", told_note("Lint the docs", "told: 1"));
    for command in ["show", "forget"] {
        assert_has(&sandbox.run(&format!("{command} {id}")).err, "matches 2 entries");
    }
}

#[test]
fn show_and_list_tell_how_it_was_told() {
    for (keys, expected) in [
        ("told: 3\nlearned: session/9937:40", "learned from session/9937:40, told 3 times)"),
        ("told: 1\nstatus: provisional", "id ID, said once)"),
        ("told: 1\nstatus: needs-yes", "waits for your yes: memkit edit ID --accept)"),
    ] {
        let (sandbox, id) = with_rule(keys);
        for command in ["list".to_owned(), format!("show {id}")] {
            assert_has(&sandbox.ok(&command), &expected.replace("ID", &id));
        }
    }
}
