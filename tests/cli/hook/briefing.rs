//! The hook at a session's start: all that the client doesn't load by itself.

use insta::assert_snapshot;
use serde_json::json;

use crate::support::output::assert_has;
use crate::support::reply::{start_event, with};
use crate::support::sandbox::{Layout, Sandbox, numbered_lines};
use crate::support::scene::Scene;

/// The entries of the example pack's briefing, the index aside.
const BRIEFING: [&str; 5] =
    ["WAKE-UP.md", "WAITING.md:3", "DIARY.md:3", "DIARY.md:6", "DIARY.md:9"];
const INDEX: &str = "memory/MEMORY.md";

fn briefing_with_index() -> Vec<&'static str> {
    BRIEFING.into_iter().chain([INDEX]).collect()
}

#[test]
fn it_has_the_handoff_open_items_the_latest_diary_entries_and_the_index() {
    let mut scene = Scene::brief(Sandbox::example());
    scene.append("DIARY.md", "\n## 2026-01-01\nThe oldest entry, which stays out.\n");
    assert_snapshot!(scene.session_start("startup"));
}

#[test]
fn a_resumed_session_gets_only_what_is_new() {
    let mut scene = Scene::brief(Sandbox::example());
    scene.start("startup");
    scene.ok("log 'Paid the hosting bill.'");
    assert_snapshot!(scene.session_start("resume"), @r#"
    session start: resume
    <memory>…
    The latest diary entries:
    <entry source="DIARY.md" line="12" kind="diary" date="2026-05-20">
    Paid the hosting bill.
    </entry>
    </memory>
    "#);
}

#[test]
fn what_it_showed_is_not_recalled_again() {
    let sandbox = Sandbox::example();
    sandbox.ok("log 'Paid the hosting bill.'");
    let prompt = "who paid the hosting bill?";
    assert_eq!(sandbox.ask(prompt).entries(), ["DIARY.md:12"]);

    sandbox.start("startup");
    sandbox.say(prompt).assert_silent();
}

#[test]
fn a_compaction_brings_it_again() {
    let sandbox = Sandbox::example();
    sandbox.start("startup");
    assert_eq!(sandbox.start("compact").entries(), briefing_with_index());
}

#[test]
fn a_hook_installed_twice_gives_it_once() {
    let sandbox = Sandbox::example();
    let event = with(start_event("compact"), json!({"prompt_id": "p"}));

    assert_eq!(sandbox.hook(event.clone()).entries(), briefing_with_index());
    sandbox.hook(event).assert_silent();
}

#[test]
fn it_leaves_out_an_index_that_the_instructions_import() {
    let sandbox = Sandbox::example();
    sandbox.ok("init");
    assert_eq!(sandbox.start("startup").entries(), BRIEFING);
}

/// The client follows no import of a `CLAUDE.md` above the folder in which it was launched.
#[test]
fn it_has_the_index_when_the_client_starts_in_a_sub_folder() {
    let sandbox = Sandbox::example();
    sandbox.ok("init");
    sandbox.write("src/a.py", "");

    let event = with(start_event("startup"), json!({"cwd": sandbox.root.join("src")}));
    assert_eq!(sandbox.hook(event).entries(), briefing_with_index());
}

#[test]
fn wake_prints_a_hand_written_handoff_as_it_is() {
    let sandbox = Sandbox::example();
    assert_eq!(sandbox.ok("wake"), sandbox.read("WAKE-UP.md"));
}

#[test]
fn it_keeps_to_its_budget_with_some_of_each_part() {
    let sandbox = Sandbox::empty();
    sandbox.write("WAKE-UP.md", "😀 long ".repeat(5000));
    sandbox.write("WAITING.md", numbered_lines(300, |n| format!("- [ ] Paint wall {n} in red.")));
    sandbox.write(INDEX, numbered_lines(300, |n| format!("- Fact {n} of the index")));

    let reply = sandbox.start("startup");
    assert!(reply.context().encode_utf16().count() <= 9000);
    for part in ["😀 long", "Paint wall 0", "Fact 0", "more lines left out"] {
        assert_has(reply.context(), part);
    }
}

#[test]
fn a_rule_that_the_client_has_loaded_does_not_come_again_with_its_path() {
    for layout in [Layout::Seven, Layout::Seed] {
        let sandbox = Sandbox::with_layout(layout);
        sandbox.ok("note 'Greet the kestrel' --why manners --path 'birds/**'");
        assert_eq!(sandbox.start("startup").entries(), [""; 0]);
        assert_eq!(sandbox.file_tool("Read", "birds/a").entries(), [""; 0]);
    }
}
