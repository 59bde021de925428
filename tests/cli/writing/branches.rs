//! What this clone has saved holds in all its branches and worktrees, until it is taken back.

use crate::support::output::{assert_has, assert_lacks};
use crate::support::sandbox::{SEED_ANSWERS, Sandbox, text_under};

const SET_UPS: [&str; 4] = ["", "--team", "--layout seven", "--layout seed --answers -"];
const GUARD: &str =
    "note 'Never push the zebra' --why 'it breaks' --command 'git push' --guard ask";

/// A project on the branch `fix`, which has just been made from `main`.
fn on_fix(options: &str) -> Sandbox {
    let sandbox = Sandbox::committed();

    sandbox.piped(&format!("init {options}"), SEED_ANSWERS).ok();
    sandbox.commit();
    sandbox.git("switch -c fix");
    sandbox
}

fn save_three(sandbox: &Sandbox) {
    sandbox.ok(GUARD);
    sandbox.ok("decide 'Feed the zebra hay' --why 'it is cheap'");
    sandbox.ok("wait 'Shoe the zebra' --command 'make shoes'");
}

/// The branch of each entry about the zebra that is in force. It is empty for the tree's own.
fn branches(sandbox: &Sandbox) -> Vec<String> {
    let all = sandbox.json("list");
    let about =
        all.as_array().unwrap().iter().filter(|it| it["body"].to_string().contains("zebra"));
    about.map(|entry| entry["branch"].as_str().unwrap_or("").to_owned()).collect()
}

fn is_guarded(sandbox: &Sandbox) -> bool {
    sandbox.bash("git push").decision().is_some()
}

/// A project on `main`, whose branch `fix` has three entries.
fn back_on_main(options: &str) -> Sandbox {
    let sandbox = on_fix(options);
    save_three(&sandbox);
    sandbox.commit();
    sandbox.git("switch main");
    sandbox
}

#[test]
fn entries_hold_on_another_branch_and_come_once_after_the_merge() {
    for options in SET_UPS {
        let sandbox = back_on_main(options);
        assert_has(sandbox.bash("git push").context(), r#"branch="fix""#);
        assert!(is_guarded(&sandbox), "{options}");
        assert_has(sandbox.bash("make shoes").context(), "Shoe the zebra");
        assert_eq!(branches(&sandbox), ["fix"; 3], "{options}");
        assert_eq!(sandbox.git("status --porcelain"), "");

        sandbox.git("merge --squash fix");
        sandbox.commit();
        sandbox.git("branch -D fix");
        assert_eq!(branches(&sandbox), [""; 3], "{options}");
        sandbox.git("switch -c older HEAD~1");
        assert_eq!(branches(&sandbox), ["main"; 3], "{options}");
    }
}

#[test]
fn a_session_starts_with_them() {
    let briefing = back_on_main("").start("startup");
    for part in ["Never push the zebra", "Shoe the zebra"] {
        assert_has(briefing.context(), part);
    }
}

#[test]
fn what_is_uncommitted_goes_along_to_the_branch_that_commits_it() {
    let sandbox = on_fix("");
    sandbox.git("switch main");
    sandbox.ok(GUARD);
    sandbox.git("switch fix");
    sandbox.commit();
    sandbox.git("switch main");
    assert!(is_guarded(&sandbox));
    assert_eq!(branches(&sandbox), ["fix"]);
}

#[test]
fn they_hold_in_other_worktrees_at_once_and_outlive_their_own() {
    let sandbox = on_fix("");
    sandbox.git("worktree add -b side ../side");
    let sandbox = sandbox.moved_to("../side");
    save_three(&sandbox);
    let sandbox = sandbox.moved_to("../my project");
    assert!(is_guarded(&sandbox));
    assert_has(&sandbox.run("done 'Shoe the zebra'").err, "on the branch side (saved in ");

    sandbox.git("worktree remove --force ../side");
    sandbox.git("switch side");
    assert!(is_guarded(&sandbox));
    assert_eq!(branches(&sandbox), ["side"; 3]);
}

#[test]
fn they_are_changed_where_they_live() {
    let sandbox = back_on_main("");
    for command in [
        "done 'Shoe the zebra'",
        "forget 'Feed the zebra'",
        "edit 'Never push' --text 'Push at will'",
        "edit 'Never push' --private",
        "decide 'Feed it oats' --why 'it is ill' --replaces 'Feed the zebra'",
    ] {
        assert_has(&sandbox.run(command).err, "lives on the branch fix");
    }

    sandbox.git("switch fix");
    sandbox.ok("done 'Shoe the zebra'");
    sandbox.ok("forget 'Feed the zebra'");
    sandbox.ok("edit 'Never push' --title 'Never push the old zebra'");
    sandbox.edit("memory/never-push-the-old-zebra.md", "it breaks", "it bites");
    sandbox.commit();
    sandbox.git("switch main");
    assert_eq!(branches(&sandbox), ["fix"]);
    assert_has(&sandbox.ok("show 'old zebra'"), "it bites");
}

#[test]
fn undo_and_purge_reach_the_copy() {
    let sandbox = on_fix("");
    sandbox.git("worktree add -b side ../side");
    sandbox.ok(GUARD);
    sandbox.ok("undo");
    sandbox.ok("wait 'Shoe the zebra'");
    sandbox.ok("forget 'Shoe the zebra' --purge --yes");
    assert!(branches(&sandbox.moved_to("../side")).is_empty());

    let sandbox = back_on_main("");
    for words in ["Never push", "Feed the zebra", "Shoe the zebra"] {
        sandbox.ok(&format!("forget '{words}' --purge --yes"));
    }
    assert_lacks(&text_under(&sandbox.own("packs")), "zebra");
    assert_lacks(&text_under(&sandbox.own("cache")), "zebra");
}

#[test]
fn what_is_deleted_by_hand_where_it_lives_is_gone() {
    for is_committed in [false, true] {
        let sandbox = on_fix("--team");
        sandbox.ok(GUARD);
        let file = sandbox.column("list", "source").pop().unwrap();
        if is_committed {
            sandbox.commit();
        }
        std::fs::remove_file(sandbox.root.join(file)).unwrap();
        assert!(!is_guarded(&sandbox));

        sandbox.git("commit -a --allow-empty -m Drop");
        sandbox.git("switch main");
        sandbox.start("startup");
        assert!(!is_guarded(&sandbox));
        assert_lacks(&text_under(&sandbox.own("packs")), "the zebra\n");
    }
}

#[test]
fn what_the_main_branch_has_had_and_dropped_is_gone() {
    for options in SET_UPS {
        let sandbox = back_on_main(options);
        sandbox.git("merge fix");
        sandbox.git("revert --no-edit HEAD");
        sandbox.start("startup");
        assert!(!is_guarded(&sandbox), "{options}");
        assert!(branches(&sandbox).is_empty(), "{options}");
    }
}

#[test]
fn the_only_copy_is_not_deleted_on_a_guess() {
    for commands in [
        &["commit --allow-empty -m Code", "switch main", "stash -u"][..],
        &["add -A", "commit -m Rule", "switch main", "branch -D fix", "switch -c fix"],
    ] {
        let sandbox = on_fix("");
        sandbox.ok(GUARD);
        for command in commands {
            sandbox.git(command);
        }
        assert_eq!(branches(&sandbox), ["fix"], "{commands:?}");
    }
}

#[test]
fn guards_hold_while_a_rebase_has_stopped() {
    let sandbox = on_fix("");
    sandbox.git("commit --allow-empty -m Code");
    sandbox.ok(GUARD);
    sandbox.commit();
    sandbox.git("-c 'sequence.editor=sed -i.old 1s/pick/edit/' rebase -i main");
    assert!(is_guarded(&sandbox));
    assert_eq!(branches(&sandbox), ["fix"]);
}

#[test]
fn a_new_note_neither_hides_a_copy_nor_repeats_one() {
    let sandbox = back_on_main("");
    sandbox.ok("wait 'Shoe the zebra' --command 'make shoes'");
    sandbox.ok("decide 'Feed the zebra hay' --why 'it is cheap'");
    assert_eq!(sandbox.git("status --porcelain"), "");
    sandbox.ok("note 'Never push the zebra' --text 'Push when you like'");
    assert!(is_guarded(&sandbox));
}

#[test]
fn a_branch_that_had_an_entry_and_dropped_it_reads_no_copy() {
    let sandbox = back_on_main("");
    sandbox.git("merge fix");
    sandbox.git("switch -c next");
    sandbox.git("rm memory/never-push-the-zebra.md");
    sandbox.start("startup");
    assert!(!is_guarded(&sandbox));
}

#[test]
fn a_pull_request_that_was_merged_is_not_taken_for_a_deleted_branch() {
    let sandbox = back_on_main("");
    sandbox.git("update-ref refs/remotes/origin/main fix");
    sandbox.git("branch -D fix");
    assert_eq!(branches(&sandbox), ["origin/main"; 3]);
}

#[test]
fn a_purge_reaches_words_that_only_the_copy_still_has() {
    let sandbox = on_fix("");
    sandbox.ok("note 'Zebra pen' --text 'The okapi lives there too'");
    sandbox.edit("memory/zebra-pen.md", "okapi", "goat");
    sandbox.edit("memory/MEMORY.md", "okapi", "goat");
    sandbox.ok("forget okapi --purge --yes");
    assert_lacks(&text_under(&sandbox.own("packs")), "okapi");
}

#[test]
fn a_note_that_another_branch_has_replaced_is_not_recalled() {
    for options in SET_UPS {
        let sandbox = on_fix(options);
        sandbox.ok("decide 'Indent with tabs' --why 'habit' --cue 'how to indent'");
        sandbox.commit();
        sandbox.git("switch -c next");
        sandbox
            .ok("decide 'Indent with spaces' --why 'taste' --cue 'how to indent' --replaces tabs");
        sandbox.commit();
        sandbox.git("switch fix");
        let reply = sandbox.ask("how to indent");
        assert_has(reply.context(), "with spaces");
        assert_lacks(reply.context(), "with tabs");

        sandbox.git("branch -D next");
        sandbox.ok("edit 'with spaces' --shared");
        assert_lacks(sandbox.ask("how to indent").context(), "with tabs");
    }
}

#[test]
fn undo_takes_back_no_older_change_in_place_of_a_removed_worktrees() {
    let sandbox = on_fix("");
    sandbox.git("worktree add -b side ../side");
    let sandbox = sandbox.moved_to("../side");
    sandbox.ok(GUARD);
    let sandbox = sandbox.moved_to("../my project");
    sandbox.git("worktree remove --force ../side");
    assert_has(&sandbox.run("undo").err, "a worktree that is gone");
    assert_eq!(sandbox.git("status --porcelain"), "");
}

#[cfg(debug_assertions)]
#[test]
fn a_crash_in_a_worktree_blocks_no_write_in_the_main_checkout() {
    for is_removed in [false, true] {
        let sandbox = on_fix("");
        sandbox.git("worktree add -b side .claude/worktrees/a");
        let mut crashing = sandbox.memkit_command("-C .claude/worktrees/a note Hello");
        assert!(!crashing.env("MEMKIT_CRASH_AT", "3").output().unwrap().status.success());
        if is_removed {
            sandbox.git("worktree remove --force .claude/worktrees/a");
        }
        sandbox.ok("note After");
    }
}

#[test]
fn a_note_that_is_kept_keeps_its_name() {
    let sandbox = back_on_main("");
    sandbox.git("branch -D fix");
    sandbox.ok("edit 'Never push' --shared");
    assert!(sandbox.exists("memory/never-push-the-zebra.md"));
}

#[test]
fn a_stash_takes_no_rule_away() {
    let sandbox = on_fix("");
    save_three(&sandbox);
    sandbox.git("stash -u");
    assert!(is_guarded(&sandbox));
    assert_eq!(branches(&sandbox), ["fix"; 3]);
    sandbox.git("stash pop");
    assert_eq!(branches(&sandbox), [""; 3]);
}

#[test]
fn the_entries_of_a_deleted_branch_can_be_kept_or_dropped() {
    for options in SET_UPS {
        let sandbox = back_on_main(options);
        sandbox.git("branch -D fix");
        assert_has(&sandbox.ok("list"), "branch fix, never merged");

        sandbox.ok("forget 'Feed the zebra'");
        assert_eq!(sandbox.git("status --porcelain"), "");
        sandbox.ok("edit 'Never push' --shared");
        sandbox.ok("edit 'Shoe the zebra' --shared");
        assert_eq!(branches(&sandbox), [""; 2], "{options}");
        assert!(is_guarded(&sandbox));

        for _ in 0..3 {
            sandbox.ok("undo");
        }
        assert_eq!(sandbox.git("status --porcelain"), "");
        assert_eq!(branches(&sandbox), ["fix"; 3], "{options}");
    }
}

#[cfg(unix)]
#[test]
fn the_hook_starts_no_git_on_a_prompt_or_a_call() {
    let sandbox = back_on_main("");
    use std::os::unix::fs::PermissionsExt;

    use crate::support::output::Output;

    let (git, log) = (sandbox.home.join("bin/git"), sandbox.home.join("git.log"));
    sandbox.write(&git, format!("#!/bin/sh\necho ran >> '{}'\nexit 1\n", log.display()));
    std::fs::set_permissions(&git, PermissionsExt::from_mode(0o755)).unwrap();
    let send = |fields: &str| {
        let mut hook = sandbox.command(env!("CARGO_BIN_EXE_memkit-recall"));
        hook.env("PATH", git.parent().unwrap());
        let payload = format!(r#"{{"session_id": "a", "hook_event_name": {fields}}}"#);
        Output::of(hook, payload).ok()
    };

    assert_has(&send(r#""UserPromptSubmit", "prompt": "what do we feed the zebra""#), "hay");
    send(r#""PreToolUse", "tool_name": "Bash", "tool_input": {"command": "git push"}"#);
    assert!(!log.exists());
    // At a start it does, and a git that fails takes nothing away.
    assert_has(&send(r#""SessionStart""#), "zebra");
    assert!(log.exists());
}

#[test]
fn a_close_leaves_open_the_item_of_another_branch() {
    for options in SET_UPS {
        let sandbox = back_on_main(options);
        let closing = "## Summary\nShod it.\n## Next\nRide.\n## Finished\n- Shoe the zebra\n";
        let reply = sandbox.piped("close --yes -", closing).ok();
        assert_has(&reply, "\"Shoe the zebra\" stays open, as it lives on the branch fix;");
        assert_has(&sandbox.ok("wake"), "Shod it.");
        assert_eq!(branches(&sandbox), ["fix"; 3], "{options}");
    }
}
