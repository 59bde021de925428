//! Tables of cases for reading and writing checks, in front matter and in items.

use memkit_core::{Check, Entry, Kind, When};
use serde_json::json;

use crate::format::{self, Format, Weight, list, note};
use crate::syntax::checks::read;
use crate::syntax::front_matter::set_checks;

const PUSH: &str = "{at: {run: git push}, guard: deny}";
const PRINT: &str = r"{at: {edit: '*.py', has: '\bprint\(|a, b'}}";

fn fenced(keys: &str) -> String {
    format!("---\n{keys}\n---\nText\n")
}

fn entry(format: Format, text: &str) -> Entry {
    format::parse(format, "a.md", text).items.remove(0).entry
}

fn shown(when: &When) -> Vec<String> {
    when.checks.iter().map(Check::to_string).collect()
}

#[test]
fn front_matter_in_every_form() {
    let json = json!([read(PUSH)[0].to_json(), read(PRINT)[0].to_json()]);
    for keys in [
        format!("checks:\n  - at: {{run: git push}}\n    guard: deny\n  - {PRINT}"),
        format!(
            "Checks: # mine\n- at:\n    run: git push # why\n  guard: deny #firm\n\n#x\n- {PRINT}"
        ),
        format!("checks: [{PUSH}, {PRINT}] # mine"),
        format!("checks: [\n  {PUSH},\n  {PRINT},\n]"),
        format!("checks: {json}"),
        format!("{{\"checks\": {json}}}"),
        format!("name: Rule: \"x\" *\nchecks:\n  -\n    {PUSH}\n  - {PRINT}"),
        format!("metadata:\n  checks:\n  - at: {{run: git push}}\n    guard: deny\n  - {PRINT}"),
        format!("check:\n  at: {{run: git push}}\n  guard: deny\nchecks: {PRINT}"),
        format!("mine: &push {PUSH}\nchecks:\n  - *push\n  - {PRINT}"),
        format!("checks:\n  - \"{PUSH}\"\n  - {PRINT}\n  - {PUSH}"),
    ] {
        let Entry { when, body, .. } = entry(Format::Note, &fenced(&keys));
        assert_eq!(shown(&when), [PUSH, PRINT], "{keys}");
        assert_eq!((when.guard, &*body), (None, "Text"), "{keys}");
    }
    for keys in ["checks:", "checks: []", "checks: none", "checks: ~ # later", "checks: # later"] {
        assert_eq!(entry(Format::Note, &fenced(keys)).when, When::default(), "{keys}");
    }
}

#[test]
fn a_broken_check_has_its_cause_and_is_kept_and_the_others_hold() {
    for (broken, cause) in [
        ("{at: {edit: *.py}}", "starts with `*` needs single quotes"),
        (r"{at: {run: git commit, has: #\d+}}", "starts with `#` needs single quotes"),
        (r#"{at: {run: git commit, has: "\d"}}"#, "a backslash in double quotes"),
        ("{at: {run: git commit, has: a,b}}", "a comma needs quotes"),
        ("{at: {run: python, has: 3.10}}", "put it in quotes"),
        ("{at: {run: a: b: c}}", "not valid YAML"),
        ("at:\n      run: git commit\n      has: foo #bar", "for a comment"),
        ("at:\n      run: git commit\n      has: #bar", "a `#` needs quotes"),
        ("lint", "it has no keys"),
    ] {
        let flow = (!broken.contains('\n')).then(|| format!("checks: [{broken}, {PUSH}]"));
        for keys in flow.into_iter().chain([format!("checks:\n  - {broken}\n  - {PUSH}")]) {
            let read = entry(Format::Note, &fenced(&keys));
            let faults = Vec::from_iter(read.when.faults().into_iter().map(|fault| fault.message));
            assert!(faults.len() == 1 && faults[0].contains(cause), "{keys}: {faults:?}");
            assert_eq!(shown(&read.when)[1], PUSH, "{keys}");
            assert_eq!(entry(Format::Note, &note::render(&read, "")).when, read.when, "{keys}");
        }
    }
}

#[test]
fn a_change_keeps_the_lines_of_the_other_checks() {
    let wanted = read("[{at: {edit: *.py}}, {at: {run: new}, guard: ask}]");
    let new = "- at: {run: new}\n  guard: ask";
    for (before, after) in [
        (
            format!("checks:\n- {PUSH}\n# mine\n- {{at: {{edit: *.py}}}}\nb: c"),
            format!("checks:\n# mine\n- {{at: {{edit: *.py}}}}\n{new}\nb: c"),
        ),
        (
            "b: c".to_owned(),
            format!("b: c\nchecks:\n  - \"{}\"\n  {}", wanted[0], new.replace('\n', "\n  ")),
        ),
    ] {
        assert_eq!(set_checks(&fenced(&before), &wanted), fenced(&after));
    }
    assert_eq!(set_checks(&fenced(&format!("a: b\nchecks: {PUSH}")), &[]), fenced("a: b"));
}

#[test]
fn items_in_every_form() {
    let row = PRINT.replace('|', r"\|");
    for text in [
        format!("- Lint (checks: `{PUSH}`, `{PRINT}`)"),
        format!("- Lint (owner: Sam; checks: [{PUSH}, {PRINT}]) <!-- a -->"),
        format!("- Lint (check: {PRINT}) (check: {PUSH})"),
        format!("- Lint\n  - **Checks:** {PUSH}, {PRINT}"),
        format!("| Rule | Checks |\n|--|--|\n| Lint | `{PUSH}`, `{row}` |"),
    ] {
        let Entry { when, body, .. } = entry(Format::List(Kind::Note), &text);
        assert_eq!(shown(&when), [PUSH, PRINT], "{text}");
        assert_eq!((when.guard, &*body), (None, "Lint"), "{text}");
    }
    let nested = "- Lint\n  checks:\n    - at: {run: git push}\n";
    let problems = format::parse(Format::List(Kind::Note), "a.md", nested).problems;
    assert!(problems[0].message.contains("on several lines"));
    for prose in ["Lint (checks: fast, slow)", "Lint\nChecks: fast"] {
        assert_eq!(list::read_one(prose, Kind::Note).unwrap().body, prose);
    }
}

#[test]
fn any_pattern_reads_back() {
    for has in [
        "a`b",
        "\"",
        "it's",
        "''",
        "a (guard: deny)",
        "a) (b",
        "<!-- a -->",
        "@a.md",
        "a\nb",
        " #a",
        "a\u{a0}\u{2028}\u{feff}\u{85}\u{7f}",
        "}, {",
        "a; owner: b",
        "\\",
        "---",
        "客",
        "1.10",
        "~",
    ] {
        let check = Check::from_json(&json!({"at": {"edit": "a", "has": has}, "guard": "deny"}));
        let when = When { checks: vec![check], ..When::default() };
        let written = Entry { title: "A".into(), body: "A".into(), when, ..Entry::default() };
        let item = list::render(&written, Weight::Minor);
        assert_eq!(entry(Format::List(Kind::Note), &item).when, written.when, "{item}");
        assert_eq!(entry(Format::Note, &note::render(&written, "")).when, written.when, "{has}");
    }
}
