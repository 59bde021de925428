//! Tables of cases for reading, writing and naming notes.

use memkit_core::{Entry, Guard, Kind, ListKey, NoteType, Status};

use super::{parse, render, slug};

fn read(text: &str) -> Entry {
    parse("memory/sub/my_note.md", text).items.remove(0).entry
}

fn with_keys(keys: &str) -> Entry {
    read(&format!("---\n{keys}\n---\nBody.\n"))
}

#[test]
fn front_matter_in_every_form() {
    for (keys, title, summary) in [
        ("name: Tabs\ndescription: Rule: no tabs\ntype: feedback", "Tabs", "Rule: no tabs"),
        ("name: \"x\" y\ndescription: PR #12\ntype: feedback # a rule", "\"x\" y", "PR #12"),
        ("title: 'It''s'\nsummary: >-\n  a\n  b\nmetadata:\n  type: feedback", "It's", "a b"),
        ("name:\nDescription: \"a \\\"b\\\"\"\nTYPE: Feedback", "my note", "a \"b\""),
    ] {
        let entry = with_keys(keys);
        assert_eq!([entry.title, entry.summary, entry.body], [title, summary, "Body."]);
        assert_eq!(entry.note_type, Some(NoteType::Feedback), "{keys}");
    }
}

#[test]
fn a_title_may_stand_above_the_front_matter_and_lists_add_up() {
    let entry = read(
        "# Title on top\n\n---\naliases:\n  - one\n  - \"two, three\"\ntags: a, b\n\
         paths: [src/**/*.{js,ts}, 'x']\nstray words\n---\nBody.",
    );
    assert_eq!(entry.title, "Title on top");
    assert_eq!(entry.body, "# Title on top\n\nstray words\n\nBody.");
    assert_eq!(entry.when[ListKey::Cues], ["one", "two, three", "a", "b"]);
    assert_eq!(entry.when[ListKey::Paths], ["src/**/*.{js,ts}", "x"]);
}

#[test]
fn kinds_and_statuses() {
    for (keys, kind, status) in [
        ("type: decision", Kind::Decision, Status::Final),
        ("status: Tentative", Kind::Note, Status::Provisional),
        ("status: deprecated", Kind::Note, Status::Superseded),
        ("superseded_by: new.md", Kind::Note, Status::Superseded),
    ] {
        let entry = with_keys(keys);
        assert_eq!((entry.kind, entry.status), (kind, status), "{keys}");
    }
}

#[test]
fn dates() {
    for (path, keys, expected) in [
        ("2026-01-01-a.md", "date: 9 Jan 2026", Some("2026-01-09")),
        ("2026-01-01-a.md", "updated: 2026-02-02", Some("2026-01-01")),
        ("a.md", "created: 2026-01-01\nupdated: 2026-02-02", Some("2026-02-02")),
        ("a.md", "date: 3 Sept", Some("3 Sept")),
        ("a.md", "name: a", None),
    ] {
        let items = parse(path, &format!("---\n{keys}\n---\n")).items;
        assert_eq!(items[0].entry.date.as_deref(), expected, "{keys}");
    }
}

#[test]
fn problems() {
    for (text, expected) in [
        ("---\nguard: yes\n---\n", "`guard: yes` is not a guard, so nothing is guarded"),
        ("---\ndate: soon\n---\n", "`date: soon` is not a full date"),
        ("---\nadded: 03/04/2026\n---\n", "`date: 03/04/2026` could be two dates"),
        ("---\nname: a\nBody", "the front matter is never closed, so it is read as text"),
    ] {
        assert_eq!(parse("a.md", text).problems[0].message, expected);
    }
}

#[test]
fn an_empty_file_is_no_note() {
    assert!(parse("a.md", "\n\n").items.is_empty());
}

#[test]
fn a_note_is_written_as_it_is_read() {
    let text = "---\nname: \"Rule: no force\"\ndescription: Never\ntype: feedback\n\
                date: 2026-01-09\nstatus: provisional\ncues: [rewrite, \"why?\"]\n\
                commands: [git push -f]\nguard: deny\n---\nBody.\n";
    let entry = read(text);
    assert_eq!(entry.when.guard, Some(Guard::Deny));
    assert_eq!(render(&entry, ""), text);
}

#[test]
fn slugs() {
    for (title, expected) in [
        ("Don't use npm!", "dont-use-npm"),
        ("../../etc/passwd", "etc-passwd"),
        ("Café 客户", "café-客户"),
        ("???", "note"),
    ] {
        assert_eq!(slug(title), expected);
    }
    assert_eq!(slug(&"abcdefghi ".repeat(8)), ["abcdefghi"; 7].join("-"));
    assert_eq!(slug(&"客".repeat(30)), "客".repeat(24));
}

#[test]
fn reasons() {
    for (body, expected) in [
        ("**Why:** speed", true),
        ("Tabs, weil es geht", true),
        ("因为更快", true),
        ("Be reasonable", false),
    ] {
        assert_eq!(memkit_core::reason::is_given(body), expected, "{body}");
    }
}
