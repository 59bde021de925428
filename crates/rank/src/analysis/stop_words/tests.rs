//! The table of stop words, and telling languages apart.

use super::{LISTS, Languages, foreign, is_general, languages};

fn lines() -> impl Iterator<Item = &'static str> {
    str::from_utf8(LISTS).unwrap().lines()
}

/// The names of the languages in `set`, such as `de fr`.
fn names(set: Languages) -> String {
    let mut names = Vec::new();
    for (number, line) in lines().enumerate() {
        if set.intersects(Languages::of_line(number)) {
            names.push(line.split(':').next().unwrap());
        }
    }
    names.join(" ")
}

#[track_caller]
fn check(folded: &str, expected: &str) {
    assert_eq!(names(foreign(folded.split(' ').map(languages))), expected);
}

#[test]
fn a_language_is_known_by_its_stop_words() {
    check("die rechnung wird nicht gerundet", "de");
    check("nous avons une erreur dans cette page", "fr");
    check("почему это падает если нет базы", "ru");
    check("danke", "de");
}

#[test]
fn english_is_assumed_in_doubt() {
    check("the workers die in the war", "");
    check("workers die", "");
    check("database migration", "");
}

#[test]
fn general_stems() {
    assert!(is_general("upgrad"));
    assert!(is_general("file"));
    assert!(!is_general("postgr"));
    assert!(!is_general(""));
}

#[test]
fn the_table_holds_each_list_and_no_more() {
    let lists: Vec<Vec<&str>> =
        lines().map(|line| line.split_whitespace().skip(1).collect()).collect();

    for word in lists.iter().flatten().chain(&["migration", "th", "the the"]) {
        let holding = (0..lists.len()).filter(|&line| lists[line].contains(word));
        let expected = holding.map(Languages::of_line).fold(Languages::NONE, Languages::union);
        assert_eq!(languages(word), expected, "{word}");
    }
}
