//! Files as people really write and save them. The crates have tables of all the forms.

use insta::assert_snapshot;
use serde_json::json;

use crate::support::sandbox::Sandbox;
use crate::support::scene::Scene;

/// A repository that has only this file.
fn with_file(path: &str, content: &str) -> Scene {
    let scene = Scene::brief(Sandbox::empty());
    scene.write(path, content);
    scene
}

#[test]
fn front_matter_as_the_client_writes_it_is_read() {
    let mut scene = Scene::brief(Sandbox::new());
    scene.write(
        "memory/sub/my_note.md",
        "---\nname: 'It''s'\ndescription: >-\n  two\n  lines\ntags: a, b\n\
         metadata:\n  node_type: memory\n  type: feedback\n---\nBody.\n",
    );
    assert_eq!(scene.column("list", "type"), ["feedback"]);
    assert_snapshot!(scene.memkit("show my_note.md"), @r"
    $ memkit show my_note.md
    memory/sub/my_note.md  It's  (note)
    summary: two lines
    cues: a; b

    Body.
    ");
}

#[test]
fn the_words_of_an_index_line_bring_up_its_note() {
    let mut scene = with_file("memory/MEMORY.md", "- [Tabs](tabs.md) — zeppelin hangar\n");
    scene.write("memory/tabs.md", "Indent with one character.");
    assert_snapshot!(scene.memkit("search zeppelin hangar").memkit("show tabs.md"), @r"
    $ memkit search zeppelin hangar
    memory/tabs.md  Tabs  (note)
        Indent with one character.

    $ memkit show tabs.md
    memory/tabs.md  Tabs  (note)
    summary: zeppelin hangar

    Indent with one character.
    ");
}

#[test]
fn an_index_line_whose_note_is_gone_is_recalled_itself() {
    let mut scene = with_file("memory/MEMORY.md", "- [Gone](gone.md) — the zeppelin hangar");
    assert_snapshot!(scene.prompt("the zeppelin hangar"), @r#"
    prompt: the zeppelin hangar
    <memory>…
    <entry source="memory/MEMORY.md" line="1" kind="note">
    [Gone](gone.md) — the zeppelin hangar
    </entry>
    </memory>
    [to the user] memkit: recalled "Gone"
    "#);
}

/// Asserts that the example pack has the same entries once `save` has rewritten each file.
#[track_caller]
fn assert_reads_the_same(save: impl Fn(&str) -> Vec<u8>) {
    let sandbox = Sandbox::example();
    let entries = sandbox.json("list");
    for path in sandbox.files().keys() {
        sandbox.write(path, save(&sandbox.read(path)));
    }
    assert_eq!(sandbox.json("list"), entries);
}

fn utf16(text: &str, byte_order: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(byte_order).collect()
}

#[test]
fn line_ends_make_no_difference() {
    assert_reads_the_same(|text| text.replace('\n', "\r\n").into());
    assert_reads_the_same(|text| text.replace('\n', "\r").into());
}

#[test]
fn the_encoding_makes_no_difference() {
    assert_reads_the_same(|text| format!("\u{feff}{text}").into());
    assert_reads_the_same(|text| utf16(text, u16::to_le_bytes));
    assert_reads_the_same(|text| utf16(text, u16::to_be_bytes));
}

#[test]
fn the_kind_of_bullet_makes_no_difference() {
    assert_reads_the_same(|text| text.replace("\n- [x]", "\n* [X]").replace("\n- ", "\n+ ").into());
}

/// Oldest first, and no two dates are spelled alike.
const DIARY: [&str; 4] = [
    "## State (2026-01-09)\nalpha\n",
    "**10.01.2026 update** beta\n",
    "## 11 January 2026 : retry\ngamma\n### Detail\nmore\n",
    "## Session Jan 12, 2026\ndelta\n",
];

fn with_diary(entries: &[&str]) -> Scene {
    with_file("diary.md", &format!("# Log\n\n{}", entries.join("\n")))
}

fn newest_first() -> Vec<&'static str> {
    DIARY.into_iter().rev().collect()
}

#[test]
fn dates_are_read_however_they_are_spelled() {
    let dates = with_diary(&DIARY).column("list", "date");
    assert_eq!(dates, ["2026-01-09", "2026-01-10", "2026-01-11", "2026-01-12"]);
}

#[test]
fn a_diary_that_grows_downward_gets_its_entry_at_the_end() {
    assert_snapshot!(with_diary(&DIARY).memkit("log epsilon"), @r"
    $ memkit log epsilon
    Logged in diary.md.
    [changed diary.md]
    | @@ -14 +14,5 @@
    |  delta
    | +
    | +## 2026-05-20 10:00
    | +epsilon
    | +<!-- id:… -->
    ");
}

#[test]
fn a_diary_that_grows_upward_gets_its_entry_below_the_title() {
    assert_snapshot!(with_diary(&newest_first()).memkit("log epsilon"), @r"
    $ memkit log epsilon
    Logged in diary.md.
    [changed diary.md]
    | @@ -2,2 +2,6 @@
    |
    | +## 2026-05-20 10:00
    | +epsilon
    | +<!-- id:… -->
    | +
    |  ## Session Jan 12, 2026
    ");
}

#[test]
fn the_briefing_has_the_latest_entries_of_a_diary_that_grows_upward() {
    assert_snapshot!(with_diary(&newest_first()).session_start("startup"));
}

#[test]
fn an_uncertain_date_is_shown_as_written_or_reported() {
    let diary = "- 3 Sept: alpha\n- 03/04/2026: beta\n\n## Day 2\n```\n## 2026-01-01\n```\n";
    assert_snapshot!(with_file("DIARY.md", diary).memkit("list"), @r"
    $ memkit list
    DIARY.md:1  alpha  (diary, 3 Sept)
    DIARY.md:2  beta  (diary, 03/04/2026)
    DIARY.md:4  Day 2  (diary)
    ! warning: DIARY.md:2: `03/04/2026` could be two dates; write it as YYYY-MM-DD
    ");
}

#[test]
fn no_break_spaces_and_trailing_words_lose_no_trigger_of_an_item() {
    let item = "- [ ] Add VAT (paths: src/a b/**) soon ✅".replace(' ', "\u{a0}");
    let entries = with_file("WAITING.md", &item).json("list");

    assert_eq!(entries[0]["body"], "Add VAT soon ✅");
    assert_eq!(entries[0]["triggers"]["paths"], json!(["src/a b/**"]));
}

#[test]
fn no_break_spaces_and_trailing_words_lose_no_trigger_of_a_note() {
    let sandbox = Sandbox::new();
    sandbox.write("memory/a.md", "---\ncommands: [git\u{a0}push, make] for now\n---\nText");
    assert_eq!(sandbox.json("list")[0]["triggers"]["commands"], json!(["git push", "make"]));
}

const WAITING: &str = "Things we owe people.\n\n\
    1. One (Owner: Sam, due: 15 Jan 2027)\n\
    - [ ] Two\n  - paths: `src/a/**`, src/b\n  - a detail\n\
    - ~~Three~~\n\n\
    | Item | Owner | Status |\n|---|---|---|\n| Four | Kim | open |\n\n\
    ## Done\n- Five\n";

#[test]
fn a_waiting_list_may_mix_its_forms() {
    assert_snapshot!(with_file("WAITING.md", WAITING).memkit("list"), @r"
    $ memkit list
    WAITING.md:1  Things we owe people.  (note)
    WAITING.md:3  One  (waiting, open, due 2027-01-15, owner Sam)
    WAITING.md:4  Two  (waiting, open)
    WAITING.md:7  ~~Three~~  (waiting, done)
    WAITING.md:11  Four  (waiting, open, owner Kim)
    WAITING.md:14  Five  (waiting, done)
    ");
}

#[test]
fn a_row_of_a_table_can_be_finished() {
    let scene = with_file("WAITING.md", WAITING);
    scene.ok("done four");
    assert_eq!(
        scene.column("list --kind waiting", "status"),
        ["open", "open", "done", "done", "done"]
    );
}

#[test]
fn a_new_item_goes_above_the_heading_of_those_that_are_done() {
    assert_snapshot!(with_file("WAITING.md", WAITING).memkit("wait Six"), @r"
    $ memkit wait Six
    Added to WAITING.md.
    [changed WAITING.md]
    | @@ -12,2 +12,4 @@
    |
    | +- [ ] Six <!-- added 2026-05-20 -->
    | +
    |  ## Done
    ");
}
