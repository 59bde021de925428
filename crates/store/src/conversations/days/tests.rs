//! The days that questions name, when asked on Friday 25 December 2026.

use super::NamedDays;

fn find(question: &str) -> NamedDays {
    NamedDays::find(question, "2026-12-25".parse().unwrap())
}

/// Checks the last span of days that `question` names, and the words that name them.
#[track_caller]
fn check(question: &str, days: &str, words: &str) {
    let when = find(question);
    let found = when.spans.last().map(|span| format!("{} {}", span.first, span.last));
    assert_eq!(found.unwrap_or_default(), days, "{question}");
    assert_eq!(when.words().trim(), words, "{question}");
}

#[test]
fn dates_that_are_written_out() {
    check("the outage on 3 June 2025", "2025-06-03 2025-06-03", "3 June 2025");
    check("the outage in June 2025", "2025-06-01 2025-06-30", "June 2025");
    check("the outage on 3 June", "2026-06-03 2026-06-03", "3 June");
    check("not yesterday but 2026-03-02", "2026-03-02 2026-03-02", "2026-03-02");
}

#[test]
fn phrases() {
    check("today", "2026-12-25 2026-12-25", "today");
    check("this morning", "2026-12-25 2026-12-25", "this morning");
    check("what broke yesterday?", "2026-12-24 2026-12-24", "yesterday");
    check("last night", "2026-12-24 2026-12-24", "last night");
    check("this week", "2026-12-21 2026-12-25", "this week");
    check("last week's deploy", "2026-12-14 2026-12-20", "last week");
    check("this month", "2026-12-01 2026-12-31", "this month");
    check("last month", "2026-11-01 2026-11-30", "last month");
    check("two days ago", "2026-12-23 2026-12-23", "two days ago");
    check("a week ago", "2026-12-15 2026-12-21", "a week ago");
    check("2 months ago", "2026-10-11 2026-11-10", "2 months ago");
    check("on Tuesday", "2026-12-22 2026-12-22", "on tuesday");
    check("last Friday", "2026-12-18 2026-12-18", "last friday");
    check("the outage in May", "2026-05-01 2026-05-31", "may");
    check("during 2025", "2025-01-01 2025-12-31", "2025");
}

#[test]
fn words_that_name_no_day() {
    for question in ["it may fail", "on holiday", "many days ago", "in 8080", "03/04/2026", ""] {
        check(question, "", "");
    }
}

#[test]
fn the_week_after_counts_for_half() {
    let when = find("in May");
    for (day, expected) in [
        ("2026-04-30", 0.0),
        ("2026-05-31", 1.0),
        ("2026-06-07", 0.5),
        ("2026-06-08", 0.0),
        ("2021-05-01", 1.0),
        ("2020-05-01", 0.0),
    ] {
        assert_eq!(when.fit(day.parse().unwrap()), expected, "{day}");
    }
}
