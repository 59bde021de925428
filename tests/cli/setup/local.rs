//! `init --local` and `init --publish`.

use crate::support::output::{assert_has, assert_lacks};
use crate::support::sandbox::{MIGRATE, SEED_ANSWERS, Sandbox, text_under};

const NOTE: &str = "note 'Migrations need a backup' --why 'production lost a day'";
const STATUS: &str = "status --porcelain --untracked-files=all";

fn after_a_day(init: &str) -> Sandbox {
    let sandbox = Sandbox::committed();
    sandbox.write("CLAUDE.md", "Be brief.\n");
    sandbox.write("docs/adr/0001-use-go.md", "# Use Go\n\nStatus: accepted\n\n## Decision\nGo.\n");
    sandbox.commit();
    sandbox.piped(init, SEED_ANSWERS).ok();
    for command in [
        NOTE,
        "note 'My zebra' --why mine --private",
        "log 'Started'",
        "wait 'Call Sam'",
        "wait 'Call Kim'",
        "done 'call sam'",
        "cue docs/adr/0001-use-go.md 'which language'",
        "profile use developer",
        "close --summary Done --next 'Ship it' --yes",
        "tidy",
        "doctor --fix",
    ] {
        sandbox.ok(command);
    }
    sandbox
}

#[test]
fn git_sees_nothing_in_any_layout() {
    for layout in ["five", "seven", "seed --answers -"] {
        let sandbox = after_a_day(&format!("init --local --layout {layout}"));

        assert_eq!(sandbox.git(STATUS), "", "{layout}");
        let reply = sandbox.ask("is there a backup before this migration?");
        assert_has(reply.context(), "production lost a day");
        assert_has(sandbox.start("startup").context(), "Ship it");
        assert_has(&sandbox.read("CLAUDE.local.md"), "memkit:begin");
    }
}

#[test]
fn plain_init_keeps_the_mode_even_after_a_clean() {
    let sandbox = after_a_day("init --local");
    assert_has(&sandbox.ok("init"), "Nothing to change");

    sandbox.git("clean -fdx");
    assert_has(&sandbox.ok("init"), "The memory is local");
    assert_eq!(sandbox.git(STATUS), "");

    sandbox.git("worktree add ../side -b side");
    assert_has(sandbox.moved_to("../side").ask(MIGRATE).context(), "production lost a day");
}

#[test]
fn publishing_lists_what_git_will_see_and_can_be_undone() {
    let sandbox = after_a_day("init --local");
    let titles = sandbox.column("list", "title");

    let reply = sandbox.ok("init --publish");
    let listed = reply.lines().skip(1).take_while(|line| !line.is_empty()).map(str::trim);
    let status = sandbox.git(STATUS);
    let mut seen: Vec<&str> = status.lines().map(|line| &line[3..]).collect();
    seen.sort_unstable();
    assert_eq!(listed.collect::<Vec<_>>(), seen);

    assert_eq!(sandbox.column("list", "title"), titles);
    assert!(
        sandbox.exists("memory/migrations-need-a-backup.md") && !sandbox.exists("CLAUDE.local.md")
    );
    assert_lacks(&text_under(&sandbox.root), "zebra");
    assert_lacks(&sandbox.read("CLAUDE.md"), "packs");
    sandbox.ok("doctor");

    sandbox.ok("undo");
    assert_eq!(sandbox.git(STATUS), "");
    assert_eq!(sandbox.column("list", "title"), titles);
}

#[test]
fn publishing_overwrites_nothing() {
    let sandbox = after_a_day("init --local");
    sandbox.write("memory/pool.c", "");
    assert_has(&sandbox.run("init --publish").err, "--memory DIR");

    sandbox.write("DIARY.md", "Dear diary\n");
    assert_has(&sandbox.run("init --publish --memory notes").err, "DIARY.md is there already");

    std::fs::remove_file(sandbox.root.join("DIARY.md")).unwrap();
    sandbox.ok("init --publish --memory notes");
    assert_eq!(sandbox.ask(MIGRATE).entries(), ["notes/migrations-need-a-backup.md"]);
}

#[test]
fn it_changes_no_tracked_file_and_hides_no_pack() {
    let sandbox = Sandbox::committed();
    sandbox.write("CLAUDE.local.md", "Mine.\n");
    sandbox.commit();
    assert_has(&sandbox.run("init --local").err, "git tracks CLAUDE.local.md");

    sandbox.ok("init");
    assert_has(&sandbox.run("init --local").err, "has a shared memory");
}

#[test]
fn uninstall_leaves_the_repository_as_it_was() {
    let sandbox = Sandbox::committed();
    let (files, exclude) = (sandbox.files(), sandbox.read(".git/info/exclude"));
    sandbox.ok("init --local");
    sandbox.ok("uninstall");

    assert!(sandbox.files() == files);
    assert_eq!(sandbox.read(".git/info/exclude"), exclude);
}

#[test]
fn a_rule_that_shares_skills_and_a_worktree_leave_git_clean() {
    let sandbox = Sandbox::committed();
    sandbox.write(".gitignore", ".claude/*\n!.claude/skills/\n!.claude/skills/**\n");
    sandbox.commit();
    sandbox.ok("init --local");
    assert_eq!(sandbox.git(STATUS), "");

    sandbox.git("worktree add ../second");
    sandbox.ok("-C ../second init");
    assert_has(&sandbox.read("../second/CLAUDE.local.md"), "memkit log");
    assert_has(&sandbox.ok("-C ../second doctor"), "All is well");
    assert_eq!(sandbox.git(&format!("-C ../second {STATUS}")), "");

    sandbox.ok("init --publish");
    assert_has(&sandbox.git(STATUS), ".claude/skills/memkit-remember/SKILL.md");
}
