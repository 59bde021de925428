//! Tables of cases for reading, chaining and compiling profiles.

use std::fs;

use crate::{Library, Placeholders, Profile, compile, entries};

fn placeholders() -> Placeholders {
    let yaml = "settings: {a: {b: value}, n: 3, list: [x, 1], loop: '{{settings.n}}'}";
    Placeholders::parse("settings.yaml", yaml).unwrap()
}

/// The profile `A`, with `tree` between its braces.
fn profile(tree: &str) -> Profile {
    Profile::parse("a.yaml", &format!("A: {{{tree}}}")).unwrap()
}

/// The chain of `A`, or its problem. Each of `families` is a profile's name, then its parents'.
fn chain(families: &[&str]) -> String {
    let folder = tempfile::tempdir().unwrap();
    for family in families {
        let mut names = family.split(' ');
        let name = names.next().unwrap();
        let mut yaml = format!("{name}:\n  relations:\n");
        for parent in names {
            yaml += &format!("    - {{target: {parent}, type: inherits}}\n");
        }
        fs::write(folder.path().join(format!("{name}.yaml")), yaml).unwrap();
    }

    match Library::in_folder(folder.path(), folder.path()).chain("a") {
        Ok(chain) => chain.into_iter().map(|profile| profile.name).collect::<Vec<_>>().join(" "),
        Err(problem) => format!("{}:{}: {}", problem.file, problem.line, problem.message),
    }
}

#[test]
fn chains() {
    let cases: &[(&[&str], &str)] = &[
        (&["A"], "A"),
        (&["A B C", "B", "C"], "A C B"),
        (&["A B C", "B D", "C D", "D"], "A C B D"),
        (&["A B", "B A"], "B.yaml:3: the inheritance A → B → A is a cycle"),
        (&["A B Z", "B"], "A.yaml:4: there is no profile `Z` (chain: A → Z)"),
        (&[], "profiles:1: there is no profile `a` (chain: A)"),
    ];
    for (families, expected) in cases {
        assert_eq!(chain(families), *expected);
    }
}

#[test]
fn files_that_are_refused() {
    for (yaml, expected) in [
        ("A: text", "holds no profile"),
        ("A: {relations: B}", "`relations` is not a list"),
        ("A: {relations: [{type: inherits}]}", "a relation has no target"),
        ("A: {relations: [{target: B, type: likes}]}", "`likes` is no type of relation"),
    ] {
        assert_eq!(Profile::parse("a.yaml", yaml).unwrap_err().message, expected);
    }
}

#[test]
fn filling_placeholders() {
    for (text, expected) in [
        ("a {{settings.a.b}} {{settings.n}}", "a value 3"),
        ("{{settings.list}}", "x,1"),
        ("{{{settings.n}}}", "{3}"),
        ("{{settings.loop}}", "{{settings.n}}"),
        ("{{settings.a}} {{ settings.n }}", "{{settings.a}} {{ settings.n }}"),
    ] {
        assert_eq!(placeholders().fill(text), expected);
    }
}

#[test]
fn compiling() {
    for (tree, expected) in [
        ("z: 1, description: D", r#"{"description":"D","z":1}"#),
        ("relations: [{target: B, type: inherits}], z: 1", r#"{"z":1,"inherits":["B"]}"#),
        ("relations: [{target: B, type: extends}, {target: C}]", "{}"),
        ("z: {description: D, k: ['{{settings.n}}']}", r#"{"z":{"k":["3"]}}"#),
        ("z: [{description: '{{settings.n}}'}]", r#"{"z":[{"description":"{{settings.n}}"}]}"#),
    ] {
        let opening = r#"{"framework-methodology":"Framework Memory Data","memory":{"A":"#;
        let file = [opening, expected, "},\"version\":\"1.2.1\"}\n"].concat();
        assert_eq!(compile(&[profile(tree)], &placeholders()), file);
    }
}

#[test]
fn observations_and_catalogs_become_entries() {
    let cases: &[(&str, &[&str])] = &[
        ("a: {b: {observations: [One, 'Try {{settings.n}}']}}", &["a > b|One", "a > b|Try 3"]),
        ("a: {Observations: [{Note: this}, 12]}", &["a|Note: this"]),
        (
            "feelings: {deep_calm: {feel: Still., use: Rarely}}",
            &["feelings > deep_calm|deep calm (feel: Still; use: Rarely)"],
        ),
        ("tools: {saw: {use: Rarely}}", &[]),
    ];
    for (tree, expected) in cases {
        let entries = entries(&profile(tree), &placeholders()).into_iter();
        let found: Vec<String> = entries.map(|entry| [entry.title, entry.body].join("|")).collect();
        assert_eq!(found, *expected);
    }
}
