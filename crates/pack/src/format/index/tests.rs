//! Tables of cases for reading and editing index lines.

use super::{append, line, parse, parse_with_note, remove};
use crate::syntax::lines::scan;

/// Each of `expected` is an item, as `note|title|hint`. A fact names no note.
#[track_caller]
fn check(text: &str, expected: &[&str]) {
    let items = parse("m/MEMORY.md", &scan(text)).items.into_iter();
    let found = items.map(|item| {
        [item.linked_note.unwrap_or_default(), item.entry.title, item.entry.summary].join("|")
    });
    assert_eq!(found.collect::<Vec<_>>(), expected, "{text}");
}

#[test]
fn links_in_every_form() {
    check("- [Tabs](tabs.md) — hint", &["m/tabs.md|Tabs|hint"]);
    check("* [tabs.md](./tabs.md) -- hint", &["m/tabs.md|tabs.md|hint"]);
    check("- **[Tabs](tabs.md)** hint", &["m/tabs.md|Tabs|hint"]);
    check("1. ★★ [**Tabs**](tabs.md) — ✅ hint", &["m/tabs.md|Tabs|✅ hint"]);
    check("- [O](o.md) · [Tabs](tabs.md) hint", &["m/o.md|O|", "m/tabs.md|Tabs|hint"]);
    check("| a | b |\n|---|---|\n| `tabs.md` | hint |", &["m/tabs.md|tabs.md|hint"]);
    check("• [Tabs](tabs.md) — see [[o]]\n  hint", &["m/tabs.md|Tabs|see [[o]] hint"]);
    check("- [[tabs]] hint", &["m/tabs.md|tabs|hint"]);
    check("- [Tabs](../my%20tabs.md#top)", &["my tabs.md|Tabs|"]);
}

#[test]
fn other_lines_are_facts() {
    check("## Fleet\n- **Zeppelin**: one hangar only", &["|Zeppelin|Fleet"]);
    check("The zeppelin has one hangar.", &["|The zeppelin has one hangar.|"]);
    check("- We never fly late: [why](a.md)", &["|We never fly late: [why](a.md)|"]);
    check("- [Site](https://example.org/a.md)", &["|[Site](https://example.org/a.md)|"]);
}

#[test]
fn an_index_md_may_be_a_note_too() {
    let cases: &[(&str, &[&str])] = &[
        ("# List\n- [A](a.md)\n", &["A"]),
        ("# Search\nRebuild it nightly.\n", &["Search"]),
        ("# Search\nRebuild it nightly.\n- [A](a.md)\n", &["Search", "A"]),
    ];
    for (text, expected) in cases {
        let items = parse_with_note("index.md", text).items.into_iter();
        assert_eq!(items.map(|item| item.entry.title).collect::<Vec<_>>(), *expected);
    }
}

#[test]
fn written_lines() {
    assert_eq!(line("Tabs", "tabs.md", "a\nhint"), "- [Tabs](tabs.md) — a hint");
    assert_eq!(line("[a] @b", "my tabs.md", ""), r"- [\[a\] \@b](<my tabs.md>)");
    check(r"- [\[a\] \@b](<my tabs.md>)", &["m/my tabs.md|[a] @b|"]);
}

#[test]
fn appending() {
    for (index, expected) in
        [("", "- new\n"), ("# Index", "# Index\n\n- new\n"), ("- old\n\n", "- old\n- new\n\n")]
    {
        assert_eq!(append(index, "- new"), expected);
    }
}

#[test]
fn removing() {
    for (index, expected) in [
        ("- [A](a.md) — hint\n- [B](b.md)\n- Fact\n", "- [B](b.md)\n- Fact\n"),
        ("- [B](b.md) · [A](a.md) hint\n", "- [B](b.md) · \n"),
    ] {
        assert_eq!(remove("MEMORY.md", index, |note| note == "a.md"), expected);
    }
}
