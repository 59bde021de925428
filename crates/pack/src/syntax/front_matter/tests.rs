//! Tables of cases for finding, reading and editing front matter.

use super::{FrontMatter, Key, extend, locate, scalar, set};

fn fenced(keys: &str) -> String {
    format!("---\n{keys}\n---\nText")
}

/// What `reading` makes of the key `a` among `keys`.
fn read<T>(keys: &str, reading: impl Fn(&Key) -> T) -> T {
    let text = fenced(keys);
    reading(FrontMatter::parse(&text).unwrap().get("a").unwrap())
}

#[test]
fn where_it_is() {
    for (text, expected) in [
        ("---\na: b\n---\nText", Some(0..13)),
        ("\n---\na: b\n...", Some(1..13)),
        ("---\n---\n", Some(0..8)),
        ("# T\n---\nname: b\n---\n", Some(4..20)),
        ("# T\n---\nNote: b\n---\n", None),
        ("---\nProse\n---\n", None),
        ("---\nhttps://example.org\n---\n", None),
        ("---\na: b\nText", None),
    ] {
        assert_eq!(locate(text), expected, "{text}");
    }
}

#[test]
fn free_text() {
    for (keys, expected) in [
        ("a: Rule: no tabs", "Rule: no tabs"),
        ("A: fixed in PR #12", "fixed in PR #12"),
        ("a: \"x\" prefix", "\"x\" prefix"),
        ("a: 'It''s'", "It's"),
        (r#"a: "\x41 \"b\"""#, "A \"b\""),
        ("a: >-\n  two\n  lines\nb: c", "two lines"),
        ("a: one\n  b: two", "one b: two"),
        ("metadata:\n  b: c\n  a: nested", "nested"),
        ("metadata:\n  a: nested\na: top", "top"),
    ] {
        assert_eq!(read(keys, |key| key.text()), expected);
    }
}

#[test]
fn words_and_lists() {
    assert_eq!(read("a: feedback # a rule", |key| key.word()), "feedback");

    let cases: &[(&str, &[&str])] = &[
        ("a: one, two", &["one", "two"]),
        ("a: [one,\n  'two'\n] # mine", &["one", "two"]),
        ("a:\n  - one # mine\n  - \"two, three\"", &["one", "two, three"]),
        ("a:\n- one\n* two", &["one", "two"]),
        ("a: null", &[]),
    ];
    for (keys, expected) in cases {
        assert_eq!(read(keys, |key| key.list()), *expected, "{keys}");
    }
}

#[test]
fn setting_a_key_changes_nothing_else() {
    for (before, after) in [
        ("b: Rule: \"x\" #1", "b: Rule: \"x\" #1\na: new"),
        ("a: >\n  old\nb: c", "a: new\nb: c"),
        ("metadata:\n  a: old", "metadata:\n  a: new"),
    ] {
        assert_eq!(set(&fenced(before), "a", "new"), fenced(after));
    }
    assert_eq!(set("Text", "a", "new"), "---\na: new\n---\nText");
}

#[test]
fn a_list_is_extended_in_its_own_style() {
    let new = ["new one".to_owned(), "a, b".to_owned()];
    for (before, after) in [
        ("name: Rule: \"x\" #1", "name: Rule: \"x\" #1\ncues: [new one, \"a, b\"]"),
        ("cues: ['old'] # mine\ntype: user", "cues: ['old', new one, \"a, b\"] # mine\ntype: user"),
        ("cues: [old,]", "cues: [old, new one, \"a, b\",]"),
        ("cues:\n  - Old", "cues:\n  - Old\n  - new one\n  - \"a, b\""),
        ("cues: old", "cues: [old, new one, \"a, b\"]"),
        ("cues: []", "cues: [new one, \"a, b\"]"),
    ] {
        assert_eq!(extend(&fenced(before), "cues", &new), fenced(after));
    }
    assert_eq!(extend("Text\n", "cues", &new), "---\ncues: [new one, \"a, b\"]\n---\nText\n");
}

#[test]
fn a_value_is_quoted_where_yaml_needs_it() {
    for (value, expected) in [
        ("Use tabs (always)", "Use tabs (always)"),
        ("Rule: tabs", "\"Rule: tabs\""),
        ("No", "\"No\""),
        ("12", "\"12\""),
        ("", "\"\""),
    ] {
        assert_eq!(scalar(value), expected);
    }
}
