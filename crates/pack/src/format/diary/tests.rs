//! Tables of cases for reading a diary and adding to it.

use chrono::NaiveDateTime;
use memkit_core::Moment;

use super::{add, parse, render};
use crate::syntax::lines::scan;

/// Each of `expected` is an entry, as `date|title|body`.
#[track_caller]
fn check(text: &str, expected: &[&str]) {
    let entries = parse("DIARY.md", &scan(text)).items.into_iter().map(|item| item.entry);
    let found =
        entries.map(|entry| [entry.date.unwrap_or_default(), entry.title, entry.body].join("|"));
    assert_eq!(found.collect::<Vec<_>>(), expected, "{text}");
}

fn time(text: &str) -> NaiveDateTime {
    text.parse().unwrap()
}

#[test]
fn heads_in_every_form() {
    check("## State (2026-01-09)\na", &["2026-01-09|State|a"]);
    check("**10.01.2026 update** a", &["2026-01-10|update|a"]);
    check("## 11 January 2026 : retry\na", &["2026-01-11|retry|a"]);
    check("## Session Jan 12, 2026\na", &["2026-01-12|Session|a"]);
    check("# 2026-01-09T14:05 - Oven\na", &["2026-01-09|Oven|a"]);
    check("[2026-01-09] a\nb", &["2026-01-09|a|a\nb"]);
    check("- 3 Sept: a\n- **4 Sept** b", &["3 Sept|a|a", "4 Sept|b|b"]);
    check("## Day 2\n```\n## 2026-01-01\n```", &["|Day 2|```\n## 2026-01-01\n```"]);
    check("# Diary\n## 2026-01-09\n## 2026-01-10 Shipped", &["2026-01-10|Shipped|"]);
}

#[test]
fn where_an_entry_ends() {
    check("## 9 Jan\na\n### Detail\nb", &["9 Jan|a|a\n### Detail\nb"]);
    check("## 9 Jan\na\n- 3 Sept: we ship", &["9 Jan|a|a\n- 3 Sept: we ship"]);
    check("## 9 Jan\na\n\n---\n\n## 10 Jan\nb", &["9 Jan|a|a", "10 Jan|b|b"]);
    check("## 9 Jan\na\n\n---\n<!-- id:1 -->", &["9 Jan|a|a\n\n---"]);
    check("## 9 Jan\na\n<!-- id:1 -->\nb\n<!-- id:2 -->", &["9 Jan|a|a", "9 Jan|b|b"]);
}

#[test]
fn entries_come_oldest_first() {
    check("## 2026-01-10\nb\n## 2026-01-09\na", &["2026-01-09|a|a", "2026-01-10|b|b"]);
    check("## 30 Dec\na\n## 2 Jan\nb", &["30 Dec|a|a", "2 Jan|b|b"]);
    check("Intro\n## Day 10\nb\n## Day 9\na", &["|Intro|Intro", "|Day 9|a", "|Day 10|b"]);
}

#[test]
fn an_entry_with_no_time_follows_its_neighbour() {
    let lines = scan("## 2026-01-09 2:05 pm\na\n## 2026-01-09\nb\n## Later\nc\n## 2026-01-10\nd");
    let moments: Vec<Moment> = parse("", &lines).items.iter().map(|item| item.moment).collect();

    let afternoon = Moment::at(time("2026-01-09T14:05:00"));
    let midnight = Moment::at(time("2026-01-10T00:00:00"));
    assert_eq!(moments, [afternoon, afternoon, afternoon, midnight]);
}

#[test]
fn an_uncertain_date_is_reported() {
    let parsed = parse("DIARY.md", &scan("- 3 Sept: a\n- 03/04/2026: b\n"));
    assert_eq!(parsed.items[1].entry.date.as_deref(), Some("03/04/2026"));
    assert_eq!(
        parsed.problems[0].to_string(),
        "DIARY.md:2: `03/04/2026` could be two dates; write it as YYYY-MM-DD"
    );
}

#[test]
fn a_new_entry_goes_where_the_diary_grows() {
    for (diary, expected) in [
        ("", "## New\n"),
        ("## 1 May\n## 2 May\n", "## 1 May\n## 2 May\n\n## New\n"),
        ("# Log\n## 2 May\n## 1 May\n", "# Log\n\n## New\n\n## 2 May\n## 1 May\n"),
        ("## 2026-02\n## 2026-01\n", "## New\n\n## 2026-02\n## 2026-01\n"),
        ("## 1 May\n", "## 1 May\n\n## New\n"),
        ("Newest first.\n## 1 May\n", "Newest first.\n\n## New\n\n## 1 May\n"),
    ] {
        assert_eq!(add(diary, "## New\n"), expected);
    }
}

#[test]
fn a_written_entry_reads_back() {
    let written = render(time("2026-01-09T14:05:00"), "A\ntitle", "## Plan\nBake", 2);
    assert!(written.starts_with("## 2026-01-09 14:05 A title\n<!-- start id:"));
    assert!(written.contains(" -->\n\\## Plan\nBake\n<!-- id:"));
    check(&written, &["2026-01-09|A title|## Plan\nBake"]);
}
