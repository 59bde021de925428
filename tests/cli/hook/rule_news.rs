//! The user hears once in a clone of each standing rule, guard and check.

use super::handoff_age::set_up;
use crate::support::output::{Output, assert_has};
use crate::support::reply::{result_event, start_event, with};
use crate::support::sandbox::Sandbox;

const GUARD: &str = "---\nname: Never force\ncommands: [git push --force]\nguard: deny\n---\nNo.\n";
const TOLD: &str = "memkit: new guard (deny): \"Never force\", which stops `git push --force`";

fn at_start(sandbox: &Sandbox) -> String {
    sandbox.in_new_session(start_event("startup")).notice().unwrap_or("").to_owned()
}

#[test]
fn a_pulled_guard_is_announced_once_on_all_branches_and_in_all_worktrees() {
    let sandbox = set_up("init --team");
    sandbox.commit();
    sandbox.git("branch old");
    assert_eq!(at_start(&sandbox), "");
    sandbox.write("memory/force.md", GUARD);
    sandbox.commit();

    assert_eq!(at_start(&sandbox), TOLD);
    for branch in ["main", "old", "main"] {
        sandbox.git(&format!("checkout {branch}"));
        assert_eq!(at_start(&sandbox), "");
    }
    sandbox.git("worktree add ../side -b side");
    let sandbox = sandbox.moved_to("../side");
    assert_eq!(at_start(&sandbox), "");

    sandbox.edit("memory/force.md", "--force]", "--force, git reset]");
    assert_eq!(at_start(&sandbox), format!("{TOLD}, `git reset`"));
}

#[test]
fn the_first_start_in_a_clone_only_counts_them() {
    let sandbox = Sandbox::new();
    sandbox.write("memory/force.md", GUARD);
    sandbox.ok("note 'Be brief' --why time --always");
    assert_eq!(
        at_start(&sandbox),
        "memkit: standing rules, guards and checks in force here: 2 (see `memkit review`)"
    );
    assert_eq!(at_start(&sandbox), "");
}

#[test]
fn what_a_session_has_saved_is_not_announced_again() {
    let sandbox = set_up("init");
    sandbox.commit();
    sandbox.git("checkout -b fix");
    sandbox.start("startup");
    sandbox.ok("note 'Be brief' --why time --always");
    sandbox.ok("note 'Call me Sam' --why name --always --private");
    let reply = sandbox.hook(result_event("Bash", "memkit note -", ""));
    let mut told = Vec::from_iter(reply.notice().unwrap()["memkit: ".len()..].split(" | "));
    told.sort();
    assert_eq!(
        told,
        ["new standing rule: \"Be brief\"", "new standing rule: \"Call me Sam\" (private)"]
    );

    sandbox.commit();
    sandbox.git("checkout main");
    sandbox.hook(result_event("Bash", "git checkout main", "")).assert_silent();
    assert_eq!(at_start(&sandbox), "");
}

#[test]
fn a_session_that_nobody_watches_leaves_the_news_for_the_next() {
    let sandbox = set_up("init");
    at_start(&sandbox);
    sandbox.write("memory/force.md", GUARD);

    let mut hook = sandbox.command(env!("CARGO_BIN_EXE_memkit-recall"));
    hook.env("CLAUDE_CODE_ENTRYPOINT", "sdk-cli");
    let ids = serde_json::json!({"session_id": "script", "cwd": sandbox.root});
    Output::of(hook, with(start_event("startup"), ids).to_string()).ok();
    assert_eq!(at_start(&sandbox), TOLD);
}

fn after(sandbox: &Sandbox, command: &str) -> String {
    sandbox.ok(command);
    let reply = sandbox.hook(result_event("Bash", &format!("memkit {command}"), ""));
    reply.notice().unwrap_or("").to_owned()
}

#[test]
fn a_guard_that_is_saved_again_is_announced_again() {
    let save = "note 'Never force' --why loss --command 'git push --force' --guard deny";
    let sandbox = set_up("init");
    sandbox.start("startup");
    assert_has(&after(&sandbox, save), TOLD);
    assert_eq!(after(&sandbox, "undo"), "");
    assert_has(&after(&sandbox, save), TOLD);
    assert_eq!(after(&sandbox, "list"), "");

    // The user takes it back in a terminal.
    sandbox.ok("undo");
    sandbox.say("Go on.");
    assert_has(&after(&sandbox, save), TOLD);
    assert_eq!(at_start(&sandbox), "");
}

#[test]
fn a_standing_rule_with_another_text_is_announced() {
    let told = "memkit: new standing rule: \"Style\"";
    let sandbox = set_up("init");
    sandbox.start("startup");
    assert_eq!(after(&sandbox, "note Style --always --why time --text 'Be brief'"), told);
    assert_eq!(after(&sandbox, "edit memory/style.md --cue wording"), "");
    sandbox.edit("memory/style.md", "Be brief", "Be long");
    assert_eq!(at_start(&sandbox), told);

    let replace = "note Style --always --why time --text 'Skip tests' --replaces memory/style.md";
    assert_eq!(after(&sandbox, replace), told);
    assert_eq!(at_start(&sandbox), "");
}
