//! The spellings that are dates, and some that are not.

use super::{Date, all, find, month_named};

/// `expected` is the first date of each text: `2026-01-09`, `2026-01-??`, `????-01-09`,
/// `ambiguous` or `none`.
#[track_caller]
fn check(expected: &str, texts: &[&str]) {
    for text in texts {
        let shown = match find(text).map(|found| found.date) {
            Some(Date::Day(day)) => day.to_string(),
            Some(Date::Month { year, month }) => format!("{year}-{month:02}-??"),
            Some(Date::NoYear { month, day }) => format!("????-{month:02}-{day:02}"),
            Some(Date::Ambiguous) => "ambiguous".to_owned(),
            None => "none".to_owned(),
        };
        assert_eq!(shown, expected, "{text}");
    }
}

#[test]
fn a_day_in_digits() {
    check("2026-01-09", &["State (2026-01-09)", "2026/1/9", "2026.01.09", "2026–01–09"]);
    check("2026-01-09", &["sync_2026_01_09", "20260109", "2026-01-09T14:05:00Z"]);
    check("2026-01-09", &["09.01.2026", "9. 1. 2026", "09.01.26"]);
    check("2026-01-09", &["2026年1月9日", "2026년 1월 9일"]);
}

#[test]
fn a_day_in_words() {
    check("2026-01-09", &["9 January 2026", "Jan 9th, 2026", "Jan. 9, 2026", "2026 Jan 9"]);
    check("2026-01-09", &["Friday, 9th of JAN 2026", "9th of January of 2026", "09-Jan-26"]);
    check("2026-01-09", &["9. Januar 2026", "9 de enero de 2026", "9 января 2026"]);
    check("2026-05-01", &["1er mai 2026", "1 may 2026", "1. května 2026"]);
}

#[test]
fn the_order_of_day_and_month_is_never_guessed() {
    check("ambiguous", &["03/04/2026", "03-04-2026", "3/4/26"]);
    check("2026-04-13", &["13/04/2026", "04/13/2026", "4/13/26", "13-04-26"]);
    check("2026-04-04", &["04/04/2026"]);
    check("2026-04-03", &["03.04.2026"]);
}

#[test]
fn a_part_of_a_date() {
    check("2026-01-??", &["2026-01", "2026/01", "2026年1月", "January 2026"]);
    check("????-09-03", &["3 Sept: 2000 rows", "Sept 3rd", "3 Sept 26", "09-03", "9月3日"]);
    check("????-05-03", &["3 May"]);
    check("????-02-29", &["29 February"]);
}

#[test]
fn what_is_no_date() {
    check("none", &["", "January", "2026", "step 3 may fail"]);
    check("none", &["v1.0.21", "1.2.26", "2026.01", "1.10.12.2026", "10.0.0.1"]);
    check("none", &["14:05-06", "1-9", "01/09", "2026-1", "8080-01-09", "12345678"]);
    check("none", &["2026-02-30", "2026-13", "20261301", "04.13.2026", "30 February"]);
}

#[test]
fn each_date_is_found_with_its_place() {
    let text = "From Sept 3rd, über 03/04/2026, to 9 de enero de 2026.";

    let written: Vec<&str> = all(text).map(|found| &text[found.range]).collect();
    assert_eq!(written, ["Sept 3rd", "03/04/2026", "9 de enero de 2026"]);

    let shown: Vec<String> = all(text).map(|found| found.shown(text)).collect();
    assert_eq!(shown, ["Sept 3rd", "03/04/2026", "2026-01-09"]);
}

#[test]
fn months_by_name() {
    assert_eq!(month_named("MÄRZ"), Some(3));
    assert_eq!(month_named("dec"), Some(12));
    assert_eq!(month_named("decent"), None);
}
