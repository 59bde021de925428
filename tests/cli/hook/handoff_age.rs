//! The briefing says what git has seen since the handoff, and how old its State is.

use crate::support::output::{assert_has, assert_lacks};
use crate::support::reply::start_event;
use crate::support::sandbox::{Layout, Sandbox, files_under};

const CLOSE: &str = "close --summary 'Fixed it.' --next 'Push the branch.' --yes";

/// Each layout, and each mode, in a real repository.
pub(super) fn all_kinds() -> Vec<Sandbox> {
    let mut all = Vec::from(Layout::ALL.map(Sandbox::with_layout));
    all.extend(["init --team", "init --local"].map(set_up));
    for sandbox in &all {
        sandbox.write("oven.txt", "1\n2\n3\n4\n5\n6\n7\n8\n");
        sandbox.commit();
    }
    all
}

pub(super) fn set_up(init: &str) -> Sandbox {
    let sandbox = Sandbox::committed();
    sandbox.ok(init);
    sandbox
}

fn close_on_fix(sandbox: &Sandbox) {
    sandbox.git("checkout -b fix");
    sandbox.ok(CLOSE);
    sandbox.edit("oven.txt", "1", "one");
    sandbox.commit();
}

fn since(sandbox: &Sandbox) -> String {
    let reply = sandbox.in_new_session(start_event("startup"));
    let mut lines = reply.context().lines();
    lines.find_map(|line| line.strip_prefix("Since the handoff: ")).unwrap_or("").to_owned()
}

#[test]
fn commits_another_branch_and_a_merge_are_told() {
    for sandbox in all_kinds() {
        close_on_fix(&sandbox);
        assert_eq!(since(&sandbox), "1 new commit, \"Work\".");

        sandbox.git("checkout main");
        sandbox.git("merge --no-ff fix -m Merge");
        let merged = "fix has been merged into main; main is checked out, not fix; \
            2 new commits, the last \"Merge\"";
        assert_eq!(since(&sandbox), format!("{merged}."));
        sandbox.git("branch -d fix");
        sandbox.git("pack-refs --all");
        assert_eq!(sandbox.json("wake")["since"], merged);
    }
}

#[test]
fn a_squash_is_recognised_though_main_has_changed_the_same_file() {
    for sandbox in all_kinds() {
        close_on_fix(&sandbox);
        sandbox.git("checkout main");
        sandbox.edit("oven.txt", "8", "eight");
        sandbox.commit();
        assert_lacks(&since(&sandbox), "merged");

        sandbox.git("merge --squash fix");
        sandbox.commit();
        sandbox.git("branch -D fix");
        assert_has(&since(&sandbox), "fix has been merged into main, squashed or rebased");
    }
}

#[test]
fn a_branch_that_is_empty_or_dropped_is_not_called_merged() {
    let sandbox = set_up("init --local");
    sandbox.git("checkout -b idea");
    sandbox.ok(CLOSE);
    sandbox.git("checkout main");
    assert_eq!(since(&sandbox), "main is checked out, not idea.");

    sandbox.git("branch -D idea");
    assert_has(&since(&sandbox), "idea is gone");
}

#[test]
fn git_is_not_asked_while_head_stays() {
    let sandbox = set_up("init --local");
    sandbox.write("oven.txt", "1\n");
    close_on_fix(&sandbox);
    sandbox.ok("close --summary Again. --next Push. --yes");
    assert_eq!(since(&sandbox), "");

    sandbox.git("branch -f main fix");
    assert_has(&since(&sandbox), "main has moved");
    assert_has(&sandbox.run("wake").err, "fix has been merged into main");
}

#[test]
fn a_handoff_by_hand_goes_by_its_date() {
    let sandbox = set_up("init");
    sandbox.write("WAKE-UP.md", "Updated: 2 March 2020\n\nNext: push it\n");
    sandbox.commit();
    assert_eq!(since(&sandbox), "2 new commits, the last \"Work\".");

    sandbox.write("WAKE-UP.md", "Updated: 2090-01-01 10:00\n\nNext: push it\n");
    assert_eq!(since(&sandbox), "");
}

#[test]
fn a_shared_handoff_names_no_branch() {
    let sandbox = set_up("init");
    sandbox.git("checkout -b for-acme");
    sandbox.ok(CLOSE);
    assert_lacks(&sandbox.read("WAKE-UP.md"), "acme");
}

#[test]
fn a_state_that_is_carried_over_keeps_its_date() {
    for sandbox in all_kinds() {
        sandbox.ok(&format!("{CLOSE} --state 'Billing is done.'"));
        for (now, branch) in [("2026-05-22T10:00:00", "one"), ("2026-05-25T10:00:00", "two")] {
            sandbox.now.set(now);
            sandbox.git(&format!("checkout -b {branch}"));
            sandbox.ok(CLOSE);
            let briefing = sandbox.ok("wake --all");
            assert_has(&briefing, "Billing is done.");
            assert_has(&briefing, "(as of 2026-05-20)");
            assert_eq!(briefing.matches("as of").count(), 1, "{briefing}");
            assert_has(&briefing, "was written today");
        }
        sandbox.ok(&format!("{CLOSE} --state 'Mail is next.'"));
        assert_lacks(&sandbox.ok("wake --all"), "as of");
    }
}

#[test]
fn a_state_that_was_edited_by_hand_gets_no_old_date() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("{CLOSE} --state 'Billing is done.'"));
    sandbox.now.set("2026-05-22T10:00:00");
    sandbox.edit("WAKE-UP.md", "Billing", "Mail");
    sandbox.ok(CLOSE);
    assert_lacks(&sandbox.read("WAKE-UP.md"), "as of");
}

#[test]
fn the_commit_of_the_handoff_alone_is_no_news() {
    for sandbox in Layout::ALL.map(Sandbox::with_layout) {
        sandbox.commit();
        for summary in ["One.", "Two."] {
            sandbox.ok(&format!("close --summary {summary} --next Push. --yes"));
            sandbox.commit();
            assert_eq!(since(&sandbox), "");
            assert_eq!(sandbox.run("wake").err, "");
        }
        sandbox.write("oven.txt", "Hot.");
        sandbox.commit();
        assert_eq!(since(&sandbox), "1 new commit, \"Work\".");
    }
}

#[test]
fn conflict_markers_are_told_to_the_agent_and_the_user() {
    let sandbox = set_up("init");
    sandbox.write("WAKE-UP.md", "## Next\n<<<<<<< HEAD\nPush.\n=======\nPull.\n>>>>>>> fix\n");
    let reply = sandbox.start("startup");
    assert_has(reply.context(), "conflict markers: ask the user which one holds.");
    assert_has(reply.notice().unwrap(), "WAKE-UP.md:2: holds two handoffs");
    assert_has(&sandbox.run("wake").err, "WAKE-UP.md:2: holds two handoffs");
}

#[test]
fn a_stored_commit_is_never_an_option_of_git() {
    let sandbox = set_up("init");
    sandbox.write("oven.txt", "1\n");
    sandbox.commit();
    let commit = sandbox.git("rev-parse HEAD");
    close_on_fix(&sandbox);
    let state = sandbox.own("state");
    let mut closes = files_under(&state).into_keys();
    let close = state.join(closes.find(|file| file.iter().any(|part| part == "closes")).unwrap());
    let record = sandbox.read(&close);
    assert_has(&record, commit.trim());
    sandbox.write(&close, record.replace(commit.trim(), "--output=stray"));

    let before = sandbox.files();
    since(&sandbox);
    assert_eq!(sandbox.files().keys().len(), before.len());
}
