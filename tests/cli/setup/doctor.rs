//! `doctor` finds each kind of trouble, and says how to mend it.

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::support::sandbox::{HOOK, LOCAL_SETTINGS, Sandbox, numbered_lines, source, token};
use crate::support::scene::Scene;

const INDEX: &str = "memory/MEMORY.md";

/// A healthy pack, but for `file`.
fn with_file(file: &str, content: &str) -> Scene {
    let scene = Scene::brief(Sandbox::new());
    scene.write(file, content);
    scene
}

/// A healthy pack, but for one note, which is in the index.
fn with_note(content: &str) -> Scene {
    let scene = with_file("memory/a.md", content);
    scene.write(INDEX, "- [A](a.md)\n");
    scene
}

/// Runs `doctor`, whose JSON must name these checks, and gives what it printed for a person.
#[track_caller]
fn diagnosis(mut scene: Scene, checks: &[&str]) -> Scene {
    let report: Value = serde_json::from_str(&scene.run("doctor --json").out).unwrap();
    let findings = report["findings"].as_array().unwrap();
    let named: Vec<&str> = findings.iter().map(|found| found["check"].as_str().unwrap()).collect();
    assert_eq!(named, checks);

    scene.memkit("doctor");
    scene
}

#[test]
fn finds_two_notes_that_say_the_same() {
    let fact = "Moor the zeppelin in the hangar before any storm arrives.";
    let scene = with_note(fact);
    scene.write("memory/b.md", format!("{fact} Always."));
    scene.append(INDEX, "- [B](b.md)\n");
    assert_snapshot!(diagnosis(scene, &["duplicate"]), @r"
    $ memkit doctor
    memory/b.md:1: is a near-duplicate of memory/a.md; merge them into one
    Note: learning is off: `memkit init --learn` turns it on.
    The memory costs about … tokens at every start.
    1 finding.
    [exit status 1]
    ");
}

#[test]
fn a_rule_without_a_why_gets_a_suggestion_and_is_no_finding() {
    let scene = with_note("---\ntype: feedback\n---\nIndent with tabs.");
    assert_snapshot!(diagnosis(scene, &[]), @r"
    $ memkit doctor
    Suggestions, which you may leave:
    memory/a.md:1: is a rule with no why; if there is a reason, add it after `**Why:**`
    Note: learning is off: `memkit init --learn` turns it on.
    The memory costs about … tokens at every start.
    All is well.
    ");
}

#[test]
fn finds_triggers_that_can_never_fire() {
    let scene = with_note("---\npaths: ['src/[a']\ncommands: [a && b]\n---\nText.");
    assert_snapshot!(diagnosis(scene, &["trigger", "trigger"]));
}

#[test]
fn finds_a_guard_of_no_known_kind() {
    let scene = with_note("---\ncommands: [rm]\nguard: sometimes\n---\nText.");
    assert_snapshot!(diagnosis(scene, &["unreadable"]), @r"
    $ memkit doctor
    memory/a.md:1: `guard: sometimes` is not a guard, so nothing is guarded; write once, ask or deny
    Note: learning is off: `memkit init --learn` turns it on.
    The memory costs about … tokens at every start.
    1 finding.
    [exit status 1]
    ");
}

#[test]
fn finds_a_due_date_that_is_no_date() {
    let scene = with_file("WAITING.md", "- Pay (due: soon)");
    assert_snapshot!(diagnosis(scene, &["unreadable"]), @r"
    $ memkit doctor
    WAITING.md:1: `due: soon` is not a full date, so it never comes up; write it as YYYY-MM-DD
    Note: learning is off: `memkit init --learn` turns it on.
    The memory costs about … tokens at every start.
    1 finding.
    [exit status 1]
    ");
}

#[test]
fn finds_a_note_about_a_file_that_is_gone() {
    let scene = with_note("Text.\nSee `src/old.rs`.");
    scene.write("src/new.rs", "");
    assert_snapshot!(diagnosis(scene, &["missing-file"]));
}

#[test]
fn finds_a_conflict_marker() {
    assert_snapshot!(diagnosis(with_note("<<<<<<< HEAD\nText.\n"), &["conflict"]), @r"
    $ memkit doctor
    memory/a.md:1: has a merge conflict marker; keep what holds of each side, and remove the markers
    Note: learning is off: `memkit init --learn` turns it on.
    The memory costs about … tokens at every start.
    1 finding.
    [exit status 1]
    ");
}

#[test]
fn a_secret_is_reported_but_not_repeated() {
    let scene = with_note(&format!("The key:\n{}\n", token()));
    assert_snapshot!(diagnosis(scene, &["secret"]));
}

#[test]
fn finds_an_agents_file_that_the_instructions_hide() {
    assert_snapshot!(diagnosis(with_file("AGENTS.md", "Ours."), &["agents-hidden"]));
}

/// The index links to a note that is gone, and lacks one that is there.
fn with_a_stale_index() -> Scene {
    let scene = with_file(INDEX, "- [Gone](gone.md) — the kestrel\n");
    scene.write("memory/b.md", "Herons fish at the weir.");
    scene
}

#[test]
fn finds_an_index_that_does_not_match_the_notes() {
    assert_snapshot!(diagnosis(with_a_stale_index(), &["dead-link", "not-in-index"]));
}

#[test]
fn fix_mends_the_index_and_keeps_the_dead_line_in_the_archive() {
    let mut scene = with_a_stale_index();
    assert_snapshot!(scene.memkit("doctor --fix").memkit("search --archive kestrel"), @r"
    $ memkit doctor --fix
      created  memory/archive/old-notes.md
      updated  memory/MEMORY.md
    Note: learning is off: `memkit init --learn` turns it on.
    The memory costs about … tokens at every start.
    All is well.
    [changed memory/MEMORY.md]
    | @@ -1 +1 @@
    | -- [Gone](gone.md) — the kestrel
    | +- [b](b.md)
    [created memory/archive/old-notes.md]
    | # Old notes
    |
    | <!-- from memory/MEMORY.md -->
    | - [Gone](gone.md) — the kestrel

    $ memkit search --archive kestrel
    memory/archive/old-notes.md:4  [Gone](gone.md) — the kestrel  (note)
        [Gone](gone.md) — the kestrel
    ");
}

#[test]
fn finds_a_built_in_index_that_is_longer_than_the_client_loads() {
    let mut scene = Scene::brief(Sandbox::new());
    let index = numbered_lines(201, |number| format!("- Fact {number}"));
    scene.write(scene.built_in_memory("MEMORY.md"), index);
    assert_snapshot!(scene.memkit("doctor"));
}

#[test]
fn finds_a_hook_that_is_not_installed() {
    assert_snapshot!(with_file(LOCAL_SETTINGS, "{}").memkit("doctor"), @r"
    $ memkit doctor
    .claude/settings.local.json:1: the hook is not installed; run `memkit init`
    Note: learning is off: `memkit init --learn` turns it on.
    The memory costs about … tokens at every start.
    1 finding.
    [exit status 1]
    ");
}

#[test]
fn finds_settings_that_are_no_json() {
    assert_snapshot!(with_file(LOCAL_SETTINGS, "{,}").memkit("doctor"));
}

#[test]
fn finds_a_hook_that_is_installed_twice() {
    let mut scene = Scene::brief(Sandbox::new());
    scene.write(".claude/settings.json", scene.read(source("hooks/settings.example.json")));
    assert_snapshot!(scene.memkit("doctor"));
}

#[test]
fn a_hook_that_has_moved_is_reported_and_init_mends_it() {
    let mut scene = Scene::brief(Sandbox::new());
    let healthy = scene.read_json(LOCAL_SETTINGS);
    let elsewhere = json!(scene.home.join("memkit-recall"));
    scene.edit(LOCAL_SETTINGS, &json!(HOOK).to_string(), &elsewhere.to_string());
    assert_snapshot!(scene.memkit("doctor"));

    scene.ok("init");
    assert_eq!(scene.read_json(LOCAL_SETTINGS).to_string(), healthy.to_string());
}
