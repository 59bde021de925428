//! Tables of cases for reading and writing fields.

use super::{Field, FieldKey, Fields, group, is_label};
use memkit_core::ListKey;

/// Each of `expected` is a field, as `key=value|value`.
#[track_caller]
fn check(text: &str, rest: &str, expected: &[&str]) {
    let mut fields = Fields::default();
    assert_eq!(fields.extract(text), rest);

    let found = fields.iter().map(|field| format!("{}={}", field.key, field.values.join("|")));
    assert_eq!(found.collect::<Vec<_>>(), expected, "{text}");
}

#[test]
fn groups_at_the_end_of_a_line() {
    check("Call (due: 2027-01-15)", "Call", &["due=2027-01-15"]);
    check("Call (path: a, b; Who: Sam)", "Call", &["paths=a|b", "owner=Sam"]);
    check("Call (paths: a, owner: Sam, Kim)", "Call", &["paths=a", "owner=Sam, Kim"]);
    check("Call (cues: \"a; b)\", f(x))", "Call", &["cues=a; b)|f(x)"]);
    check("Call (tag: a) (owner: Sam).", "Call", &["owner=Sam", "cues=a"]);
    check("Call (urgent; owner: Sam) soon ✅", "Call (urgent) soon ✅", &["owner=Sam"]);
    check("Call <!-- added 2026-01-09 --> <!-- id:1 -->", "Call", &["date=2026-01-09"]);
}

#[test]
fn other_brackets_are_text() {
    for text in ["Call (closed on Mondays)", "Use load(path: a)", "Call (note: early)", "Due: May"]
    {
        check(text, text, &[]);
    }
}

#[test]
fn lines_under_an_item() {
    check("Call\n- **Due date:** 1 May\n- detail", "Call\n- detail", &["due=1 May"]);
    check("Call\npaths: **/a, `b`", "Call", &["paths=**/a|b"]);
    check("Call\nreplaced_by: Write", "Call", &["superseded by=Write"]);
    check("Call\n**Why:** cost\nowner:", "Call\n**Why:** cost\nowner:", &[]);
}

#[test]
fn labels() {
    for (line, expected) in [
        ("- owner: Sam", true),
        ("**How to apply:** always", true),
        ("Done: the import", false),
        ("Oven: the big one", false),
    ] {
        assert_eq!(is_label(line), expected, "{line}");
    }
}

#[test]
fn a_written_group_reads_back() {
    let written = group(&[
        list(ListKey::Paths, &["src/**".into(), "a, b".into()]),
        list(ListKey::Cues, &[]),
        Field::single(FieldKey::SupersededBy, "Use (gas)"),
    ]);
    assert_eq!(written, r#" (paths: src/**, "a, b"; superseded by: "Use (gas)")"#);
    check(&written, "", &["paths=src/**|a, b", "superseded by=Use (gas)"]);
    assert_eq!(group(&[list(ListKey::Cues, &[])]), "");
}

fn list(key: ListKey, values: &[String]) -> Field {
    Field { key: FieldKey::List(key), values: values.to_vec() }
}
