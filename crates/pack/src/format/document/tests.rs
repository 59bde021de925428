use memkit_core::{Entry, Kind, ListKey, Status};

use super::parse;

fn entries(path: &str, text: &str) -> Vec<Entry> {
    parse(path, text).items.into_iter().map(|item| item.entry).collect()
}

/// `…` stands for enough words to make a file long.
fn outline(path: &str, text: &str) -> Vec<String> {
    let entries = entries(path, &text.replace('…', &"word ".repeat(500)));
    entries
        .iter()
        .map(|entry| format!("{} {} ({})", entry.id.line(), entry.title, entry.group))
        .collect()
}

#[test]
fn a_document_is_one_entry_or_one_for_each_section() {
    for (path, text, expected) in [
        ("a.md", "# A\nx\n## B\ny\n", &["1 A ()"][..]),
        (
            "a.md",
            "Intro\n# A\n## B\n…\n### C\ny\n```\n# no\n```\n## D\n",
            &["1 a ()", "3 B (A)", "5 C (A > B)"],
        ),
        ("a.md", "---\ndescription: d\n---\n## B\n…\n### Fix\ny\n", &["4 B ()"]),
        ("a.md", "## Contents\n- [a](#a)\n- [b](#b)\n- [c](#c)\n## A\n…\n", &["5 A ()"]),
        ("LESSONS.md", "# L\n## Entry template\nx\n### B\ny\n## C\nz\n", &["6 C (L)"]),
        (
            "lessons.md",
            "## Git\n- Pull\n- **Push**\n- Tag\n",
            &["2 Pull (Git)", "3 Push (Git)", "4 Tag (Git)"],
        ),
        ("lessons.md", "## Git\n- Date: 2026-01-09\n- Mistake: a\n- Rule: b\n", &["1 Git ()"]),
        ("adr/0002-go.md", "# 2. Go\n## Context\n…\n## Outcome\ny\n", &["1 2. Go ()"]),
        ("adr/0000-template.md", "# Title\nx\n", &[]),
        ("adr/0007-email-template.md", "# Mail\nx\n", &["1 Mail ()"]),
    ] {
        assert_eq!(outline(path, text), expected, "{text}");
    }
}

#[test]
fn a_log_of_records_keeps_the_status_of_each() {
    let record = |title, status| format!("## {title}\n### Status\n{status}\n### Decision\nSo.\n");
    let log = record("ADR-1: Rust", "Superseded by ADR-2") + &record("ADR-2: Go", "Accepted");
    let read: Vec<_> =
        entries("DECISIONS.md", &log).iter().map(|entry| (entry.kind, entry.status)).collect();
    assert_eq!(read, [(Kind::Decision, Status::Superseded), (Kind::Decision, Status::Final)]);
}

#[test]
fn rules_keep_their_meaning() {
    for (keys, paths, always) in [
        ("globs: *.ts,src/**/*.{a,b}\nalwaysApply: false", &["*.ts", "src/**/*.{a,b}"][..], false),
        ("description:\nglobs:\nalwaysApply: true", &[], true),
        ("globs: [\"**/*.py\"]", &["**/*.py"], false),
        ("globs: **/*.py, tests/**", &["**/*.py", "tests/**"], false),
        ("applyTo: \"**/*.ts, **/*.tsx\"", &["**/*.ts", "**/*.tsx"], false),
        ("applyTo: '**'", &["**"], false),
        ("paths:\n  - \"api/**\"", &["api/**"], false),
        ("trigger: always_on", &[], true),
        ("trigger: manual\nglobs: *.ts", &[], false),
    ] {
        let triggers = entries("a.mdc", &format!("---\n{keys}\n---\nA rule.\n")).remove(0).when;
        assert_eq!(
            (triggers[ListKey::Paths].clone(), triggers.always),
            (paths.iter().map(|path| path.to_string()).collect(), always),
            "{keys}"
        );
    }
}

#[test]
fn a_status_may_be_a_notice_or_in_a_table() {
    for (head, status, successor) in [
        ("**Superseded by [ADR 32](0032-b.md).**", Status::Superseded, Some("0032-b.md")),
        ("| Status | Date |\n|---|---|\n| Superseded | 2024-01-02 |", Status::Superseded, None),
        (
            "| | |\n|---|---|\n| **Status** | Proposed |\n| Date | 2024-01-02 |",
            Status::Provisional,
            None,
        ),
        ("Written by Sam.", Status::Final, None),
    ] {
        let read = entries("adr/0001-a.md", &format!("# 1. A\n\n{head}\n\n## Decision\nGo.\n"));
        assert_eq!(
            (read[0].status, read[0].superseded_by.as_deref()),
            (status, successor),
            "{head}"
        );
    }
}

#[test]
fn a_label_that_only_starts_like_a_part_is_a_lesson() {
    assert_eq!(entries("lessons.md", "- Pull\n- Fixtures: small\n- Tag\n").len(), 3);
}

#[test]
fn a_section_has_little_of_a_huge_heading_above_it() {
    let read = entries("a.md", &format!("# {}\n## B\nx\n", "word ".repeat(9000)));
    assert!(read[0].group.len() < 200 && read[0].summary.len() < 200);
}
