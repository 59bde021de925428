//! When sessions close at about the same time, the next one hears of them all.

use serde_json::json;

use super::handoff_age::{all_kinds, set_up};
use crate::support::output::{Output, assert_has, assert_lacks};
use crate::support::reply::{start_event, with};
use crate::support::sandbox::{Layout, Sandbox};

fn start(sandbox: &Sandbox, session: &str) {
    sandbox.hook(with(start_event("startup"), json!({"session_id": session})));
}

fn close(sandbox: &Sandbox, session: &str, animal: &str) -> String {
    let arguments = format!("close --summary 'Saw a {animal}.' --next 'Feed the {animal}.' --yes");
    let mut command = sandbox.memkit_command(&arguments);
    command.env("CLAUDE_CODE_SESSION_ID", session);
    Output::of(command, "").ok()
}

#[track_caller]
fn assert_to_feed(sandbox: &Sandbox, expected: &[&str]) {
    let briefing = sandbox.ok("wake --all");
    for animal in ["kestrel", "otter", "heron", "vole"] {
        let count = briefing.matches(&format!("Feed the {animal}.")).count();
        assert_eq!(count, usize::from(expected.contains(&animal)), "{animal}: {briefing}");
    }
    for animal in expected {
        assert_has(&sandbox.ok(&format!("search feed {animal}")), &format!("Feed the {animal}"));
    }
}

#[test]
fn both_are_kept_until_a_session_that_has_seen_them_closes() {
    for sandbox in all_kinds() {
        start(&sandbox, "one");
        start(&sandbox, "two");
        close(&sandbox, "one", "kestrel");
        close(&sandbox, "two", "otter");
        assert_to_feed(&sandbox, &["kestrel", "otter"]);

        close(&sandbox, "two", "heron");
        assert_to_feed(&sandbox, &["kestrel", "heron"]);
        close(&sandbox, "one", "otter");
        assert_to_feed(&sandbox, &["otter", "heron"]);

        start(&sandbox, "three");
        close(&sandbox, "three", "vole");
        assert_to_feed(&sandbox, &["vole"]);
        assert_lacks(&sandbox.ok("wake"), "same time");
        assert!(!sandbox.ok("wake").ends_with("Feed the vole.\n\n"));
    }
}

#[test]
fn a_close_in_another_worktree_is_heard_of() {
    for mut sandbox in all_kinds() {
        sandbox.git("worktree add ../side -b side");
        start(&sandbox, "one");
        sandbox = sandbox.moved_to("../side");
        start(&sandbox, "two");
        sandbox.now.set("2026-05-20T10:02:00");
        close(&sandbox, "two", "otter");
        sandbox = sandbox.moved_to("../my project");
        sandbox.now.set("2026-05-20T10:05:00");
        close(&sandbox, "one", "kestrel");
        assert_to_feed(&sandbox, &["kestrel", "otter"]);
        for id in sandbox.column("search feed otter", "source") {
            sandbox.ok(&format!("show '{id}'"));
        }

        sandbox.now.set("2026-05-20T11:00:00");
        start(&sandbox, "three");
        close(&sandbox, "three", "vole");
        assert_to_feed(&sandbox, &["vole"]);
    }
}

#[test]
fn a_teams_later_handoff_says_that_its_branch_is_merged() {
    let sandbox = set_up("init --team");
    sandbox.commit();
    close(&sandbox, "one", "kestrel");
    sandbox.git("checkout -b fix");
    sandbox.write("oven.txt", "Hot.");
    sandbox.commit();
    sandbox.now.set("2026-05-20T11:00:00");
    close(&sandbox, "two", "otter");
    sandbox.git("checkout main");
    sandbox.git("merge fix");
    assert_has(
        &sandbox.ok("wake --all"),
        "Feed the otter.\nSince then, fix has been merged into main.",
    );
}

#[test]
fn an_older_handoff_that_comes_with_a_branch_is_not_kept() {
    let sandbox = set_up("init");
    close(&sandbox, "zero", "kestrel");
    sandbox.commit();
    sandbox.git("branch old");
    sandbox.now.set("2026-05-21T10:00:00");
    close(&sandbox, "one", "otter");
    sandbox.commit();

    start(&sandbox, "two");
    sandbox.git("checkout old");
    close(&sandbox, "two", "vole");
    assert_to_feed(&sandbox, &["vole"]);
}

#[test]
fn a_committed_handoff_is_heard_of_after_its_branch_is_left_or_its_worktree_removed() {
    for mut sandbox in Layout::ALL.map(Sandbox::with_layout) {
        sandbox.commit();
        sandbox.git("worktree add ../side -b side");
        sandbox = sandbox.moved_to("../side");
        sandbox.now.set("2026-05-21T10:00:00");
        close(&sandbox, "one", "otter");
        sandbox.commit();
        sandbox = sandbox.moved_to("../my project");
        sandbox.git("worktree remove ../side");
        sandbox.git("switch -c fix");
        close(&sandbox, "two", "heron");
        sandbox.commit();
        sandbox.git("switch main");
        for told in [sandbox.start("startup").context(), &sandbox.run("wake").err] {
            assert_has(told, "side, 2026-05-21 10:00: Saw a otter. Next: Feed the otter.");
            assert_has(told, "fix, 2026-05-21 10:00: Saw a heron.");
        }

        sandbox.now.set("2026-05-21T11:00:00");
        close(&sandbox, "three", "vole");
        assert_to_feed(&sandbox, &["vole"]);
    }
}

#[test]
fn the_reply_says_when_some_go_to_the_archive() {
    let sandbox = set_up("init");
    let sessions = ["ant", "bee", "cat", "dog", "eel", "fox"];
    for session in sessions {
        start(&sandbox, session);
    }
    let replies = sessions.map(|session| close(&sandbox, session, session));
    assert_has(&replies[1], "has both handoffs");
    assert_has(&replies[3], "has their last 3 handoffs too.");
    assert_has(&replies[5], "the latest 3 of their handoffs too, and the earlier ones are in");
}
