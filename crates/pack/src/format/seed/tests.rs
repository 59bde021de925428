//! Tables of cases for the sections of a seed file.

use super::{Section, SeedFile, is_seed, parse};

#[test]
fn headings() {
    for (heading, expected) in [
        ("Current State", Section::State),
        ("🚩 FLAGS: open first", Section::Flags),
        ("6. Lessons and stances (top ten)", Section::Lessons),
        ("Comp — older sessions", Section::Comp),
        ("Full moon", Section::Own),
    ] {
        assert_eq!(Section::named(heading), expected, "{heading}");
    }
}

#[test]
fn three_known_headings_make_a_seed_file() {
    assert!(is_seed("## Scope\n## Flags\n## seed\n"));
    assert!(!is_seed("## Scope\n## Flags\n## Mine\n### seed\n"));
}

#[test]
fn each_section_is_read_in_its_format() {
    let text = "Intro\n## Current State\n- Skipped\n## Decision Log\n- Gas\n## Flags\n- Call\n\
                ## Ovens\n- Big\n## Full\n### 2026-01-09\nBaked\n\
                ## Comp\n- 2026-01-02: Later\n- 2026-01-01: Earlier\n";
    let entries = parse("", text).items.into_iter().map(|item| item.entry);
    let found = entries.map(|entry| format!("{}|{}|{}", entry.kind, entry.summary, entry.body));
    assert_eq!(
        found.collect::<Vec<_>>(),
        [
            "note||Intro",
            "decision||Gas",
            "waiting||Call",
            "note|Ovens|Big",
            "diary||Baked",
            "diary||Earlier",
            "diary||Later",
        ]
    );
}

#[test]
fn bodies() {
    let file = SeedFile::new("## Scope\nBread\n\n## seed\nOne  \n## seed\nTwo\n");
    assert_eq!(file.body(Section::Scope), "Bread\n");
    assert_eq!(file.body(Section::Flags), "");
    assert_eq!(file.seed(), "One\nTwo");
}

#[test]
fn replacing_a_body() {
    for (text, expected) in [
        ("## Scope\nOld\n\n## seed\n", "## Scope\n\nNew\n\n## seed\n"),
        ("## seed\n", "## Scope\n\nNew\n\n## seed\n"),
    ] {
        assert_eq!(SeedFile::new(text).with_body(Section::Scope, "New"), expected);
    }
}

#[test]
fn adding_an_item_to_a_group() {
    let file = SeedFile::new("## Flags\n### Open\n- a\n\n### Later\n- b\n");
    for (group, expected) in [
        (Some("open"), "## Flags\n### Open\n- a\n- [ ] c\n\n### Later\n- b\n"),
        (Some("other"), "## Flags\n### Open\n- a\n- [ ] c\n\n### Later\n- b\n"),
        (None, "## Flags\n### Open\n- a\n- [ ] c\n\n### Later\n- b\n"),
    ] {
        assert_eq!(file.with_item(Section::Flags, group, "- [ ] c\n"), expected);
    }
}

#[test]
fn adding_an_item_under_a_heading() {
    let file = SeedFile::new("## Ovens\n- a\n\n## Lessons & Stances\n");
    for (heading, expected) in [
        ("ovens", "## Ovens\n- a\n- b\n\n## Lessons & Stances\n"),
        ("Flour", "## Ovens\n- a\n\n## Flour\n\n- b\n\n## Lessons & Stances\n"),
    ] {
        assert_eq!(file.with_item_under(heading, "- b\n"), expected);
    }
}
