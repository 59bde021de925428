//! `undo` and a purge act on exactly what was named, wholly or not at all, and claim only that.

use std::fs;

use super::{assert_refused, findings};
use crate::support::output::{assert_has, assert_lacks};
use crate::support::sandbox::{Layout, Sandbox, text_under, token};

/// A pack in each layout, a team's and a local one.
fn each_pack() -> Vec<Sandbox> {
    let mut all = Vec::from(Layout::ALL.map(Sandbox::with_layout));
    for init in ["init --team", "init --local"] {
        let sandbox = Sandbox::committed();
        sandbox.ok(init);
        all.push(sandbox);
    }
    all
}

fn committed_pack() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.commit();
    sandbox
}

#[track_caller]
fn assert_nowhere(sandbox: &Sandbox, word: &str) {
    let all = text_under(&sandbox.root) + &text_under(&sandbox.home);
    assert_lacks(&all.to_lowercase(), &word.to_lowercase());
}

/// Runs `command`, and returns the number that `undo` knows it by.
fn change(sandbox: &Sandbox, command: &str) -> String {
    sandbox.ok(command);
    sandbox.json("undo --list")[0]["number"].to_string()
}

#[test]
fn undo_on_another_branch_keeps_the_private_note() {
    let sandbox = committed_pack();
    sandbox.ok("note Tabs --why habit");
    sandbox.commit();
    sandbox.git("switch -c other");
    sandbox.ok("edit tabs --private");
    sandbox.commit();
    sandbox.git("switch main");
    assert_refused(&sandbox, "undo", "another branch or in a stash");

    sandbox.git("switch other");
    assert_has(&sandbox.ok("list"), "Tabs");
    sandbox.ok("undo");
    assert!(sandbox.exists("memory/tabs.md"));
}

#[test]
fn undo_waits_for_a_stash_to_come_back() {
    let sandbox = committed_pack();
    let before = sandbox.files();
    sandbox.ok("note Tabs --why habit");
    sandbox.git("stash");
    assert_refused(&sandbox, "undo", "memory/MEMORY.md is as it was before");
    sandbox.git("stash pop");
    sandbox.ok("undo");
    assert_eq!(sandbox.files(), before);
}

#[test]
fn a_purge_leaves_another_entry_with_the_same_text() {
    for sandbox in each_pack() {
        sandbox.ok("wait 'Sign the lease' --owner Sam");
        sandbox.ok("done lease");
        sandbox.ok("forget lease");
        sandbox.ok("wait 'Sign the lease' --owner Kimiko");
        assert_has(&sandbox.ok("forget lease --purge --yes"), "still speak of it");
        assert_nowhere(&sandbox, "Kimiko");
        assert_has(&sandbox.ok("search --archive lease"), "Sign the lease");
        assert_has(&sandbox.ok("undo --list"), "done: Sign the lease");
    }
}

#[test]
fn other_changes_can_be_undone_after_a_purge() {
    let cases = [
        ("note Zebulon --why y", "note Kept --why y", "edit kept --text Alpha"),
        ("note Zebulon --why y", "note Kept --why y", "note Alpha --why y"),
        ("wait Zebulon", "wait Kept", "wait Alpha"),
        ("wait --private Zebulon", "wait --private Kept", "edit kept --text Alpha"),
        ("log Zebulon", "log Kept", "log Alpha"),
    ];
    for (secret, first, second) in cases {
        for order in [[secret, first, second], [first, secret, second], [first, second, secret]] {
            let sandbox = Sandbox::new();
            let numbers = order.map(|command| (command, change(&sandbox, command)));
            sandbox.ok("forget zebulon --purge --yes");
            assert_nowhere(&sandbox, "zebulon");
            for (command, word) in [(second, "Alpha"), (first, "Kept")] {
                assert_has(&sandbox.ok("list --json"), word);
                let (_, number) = numbers.iter().find(|(one, _)| *one == command).unwrap();
                let undone = sandbox.run(&format!("undo {number}"));
                assert_eq!(undone.code, 0, "{order:?}: {}", undone.err);
                assert_lacks(&sandbox.ok("list --json"), word);
            }
            assert_nowhere(&sandbox, "zebulon");
        }
    }
}

#[test]
fn a_forgotten_entry_comes_back_after_another_is_purged() {
    for sandbox in each_pack() {
        for command in ["wait Zebulon", "wait First", "wait Second", "wait Third"] {
            sandbox.ok(command);
        }
        let number = change(&sandbox, "forget second");
        sandbox.ok("forget zebulon");
        sandbox.ok("forget zebulon --purge --yes");
        sandbox.ok(&format!("undo {number}"));
        assert_eq!(sandbox.column("list --kind waiting", "body"), ["First", "Second", "Third"]);
        assert_nowhere(&sandbox, "zebulon");
    }
}

#[test]
fn a_purge_reaches_every_earlier_version() {
    for sandbox in each_pack() {
        sandbox.ok("wait 'Call Xavier'");
        sandbox.ok("wait 'Order flour'");
        sandbox.ok("edit xavier --text 'Ring Yolanda'");
        sandbox.ok("edit yolanda --private");
        sandbox.ok("done yolanda");
        sandbox.ok("forget yolanda --purge --yes");
        assert_nowhere(&sandbox, "xavier");
        assert_nowhere(&sandbox, "yolanda");
        assert_has(&sandbox.ok("undo --list"), "wait: Order flour");
    }
}

#[test]
fn a_purge_of_words_reaches_the_journal_the_archive_and_the_handoffs() {
    for sandbox in each_pack() {
        let secret = token();
        sandbox.ok(&format!("--not-secret note Login --text 'It is {secret}.' --why y"));
        sandbox.ok("edit login --text 'It is in the vault.'");
        sandbox.ok(&format!("forget {secret} --purge --yes"));
        assert_nowhere(&sandbox, &secret);
        assert_has(&sandbox.ok("show login"), "vault");

        for summary in ["Baked", "Swept"] {
            sandbox.ok(&format!("close --summary {summary} --next 'Meet Zebulon' --yes"));
        }
        sandbox.ok("search zebulon");
        assert_refused(&sandbox, "forget zebulon --purge", "--yes");
        sandbox.ok("forget zebulon --purge --yes");
        assert_nowhere(&sandbox, "zebulon");
        assert_has(&sandbox.ok("wake"), "Swept");
    }
}

#[test]
fn a_purge_of_words_reaches_the_handoff_of_each_branch() {
    let sandbox = Sandbox::committed();
    sandbox.ok("init --team");
    sandbox.ok("close --summary 'Met Zebulon' --next Bake --yes");
    sandbox.git("switch -c other");
    sandbox.ok("close --summary Rested --next Sweep --yes");
    sandbox.ok("forget zebulon --purge --yes");
    assert_nowhere(&sandbox, "zebulon");
}

#[test]
fn words_that_entries_still_have_erase_nothing() {
    let sandbox = Sandbox::new();
    sandbox.ok("wait 'Call Sam today'");
    sandbox.ok("undo");
    sandbox.ok("wait 'Call Sam twice'");
    sandbox.ok("wait 'Call Sam again'");
    sandbox.ok("note Tabs --why 'Zebulon asked'");
    let changes = sandbox.ok("undo --list");
    assert_refused(&sandbox, "forget call sam --purge --yes", "matches 2");
    assert_refused(&sandbox, "forget zebulon --purge --yes", "memory/tabs.md");
    assert_refused(&sandbox, "forget yolanda --purge --yes", "no entry matches");
    assert_eq!(sandbox.ok("undo --list"), changes);
}

#[test]
fn with_no_journal_no_reply_promises_undo_or_claims_an_erasure() {
    let sandbox = Sandbox::new();
    for folder in ["state", "cache"].map(|name| sandbox.own(name)) {
        _ = fs::remove_dir_all(&folder);
        fs::write(folder, "a file in the folder's place").unwrap();
    }
    assert_lacks(&sandbox.ok("note Tabs --why y --command indent --guard ask"), "undo");
    assert_lacks(&sandbox.ok("forget tabs"), "undo");
    let reply = sandbox.ok("forget tabs --purge --yes");
    assert_lacks(&reply, "journal");
    assert_lacks(&reply, "cache");
}

#[test]
fn doctor_names_a_purged_item_that_a_merge_brings_back() {
    let sandbox = committed_pack();
    sandbox.ok("wait 'Call Zebulon'");
    sandbox.commit();
    sandbox.git("switch -c other");
    sandbox.ok("forget zebulon --purge --yes");
    assert_nowhere(&sandbox, "zebulon");
    sandbox.commit();
    sandbox.git("switch main");
    sandbox.ok("wait 'Order flour'");
    sandbox.commit();
    sandbox.git("merge other -m Merge");
    assert_eq!(findings(&sandbox, "merged"), ["WAITING.md:7"]);

    sandbox.ok("forget WAITING.md:7 --purge --yes");
    sandbox.ok("wait 'Call Zebulon'");
    assert_eq!(findings(&sandbox, "merged"), [""; 0]);
}

#[test]
fn words_that_were_edited_out_name_no_other_note() {
    for words in ["blue heron", "host:8080"] {
        let sandbox = Sandbox::new();
        sandbox.ok(&format!("note Host --text 'The door code is {words}' --why x"));
        sandbox.ok("note Birds --text 'The heron logo must be blue' --why x");
        sandbox.ok("edit memory/host.md --text 'Ask for the door code'");
        assert!(sandbox.ok(&format!("forget '{words}' --purge --yes")).contains("undo journal"));
        assert_eq!(sandbox.column("list", "title"), ["Birds", "Host"]);
        assert!(!text_under(&sandbox.home).contains(words));
    }
}

#[test]
fn a_line_that_two_notes_shared_costs_neither_its_history() {
    let sandbox = Sandbox::new();
    sandbox.ok("note Sweep --why 'the team said so'");
    sandbox.ok("note Mop --why 'the team said so'");
    sandbox.ok("edit Sweep --why dust");
    sandbox.ok("forget Mop --purge --yes");
    sandbox.ok("undo 4");
    assert!(sandbox.read("memory/sweep.md").contains("the team said so"));
}

#[test]
fn the_first_private_entry_is_undone_after_another_worktree_has_added_one() {
    for command in ["note --why x", "wait", "log"] {
        let sandbox = Sandbox::committed();
        sandbox.ok("init");
        sandbox.commit();
        sandbox.git("worktree add ../side");
        sandbox.ok(&format!("{command} Sweep --private"));
        sandbox.ok(&format!("-C ../side {command} Mop --private"));
        sandbox.ok("undo");
        assert_eq!(sandbox.column("list", "title"), ["Mop"], "{command}");
    }
}

#[test]
fn a_purge_finds_its_text_in_the_history_of_files_that_stay() {
    let sandbox = Sandbox::new();
    sandbox.write("WAITING.md", "---\ntags: x\n---\n");
    sandbox.ok("wait 'Call zebulon at home'");
    sandbox.ok("forget WAITING.md --purge --yes");
    for title in ["Office", "Door"] {
        sandbox.ok(&format!("note {title} --text 'The code is zebulon' --why x"));
    }
    sandbox.ok("edit Office --text 'Ask the desk'");
    sandbox.ok("forget memory/door.md --purge --yes");
    assert!(!text_under(&sandbox.home).contains("zebulon"));
}
