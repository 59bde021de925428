//! The terms of a document, and where they stand.

use super::Analyzer;
use crate::corpus::Field;

/// `expected` has each term with its position, as in `disk@0`, and each spelling and whole cue
/// without one.
#[track_caller]
fn check(cues: &[&str], expected: &str) {
    let fields: Vec<(Field, &str)> = cues.iter().map(|&cue| (Field::Cues, cue)).collect();
    let mut analyzer = Analyzer::default();
    let mut hits = Vec::new();
    analyzer.document(&fields, |term, hit| hits.push((term, hit)));

    let mut shown = Vec::new();
    for (term, hit) in hits {
        let name = analyzer.name(term);
        if hit.is_in(Field::Cues) && !name.starts_with('=') {
            shown.push(format!("{name}@{}", hit.position()));
        } else {
            shown.push(name.to_owned());
        }
    }
    assert_eq!(shown.join(" "), expected);
}

#[test]
fn words_are_stemmed_and_stop_words_take_no_position() {
    check(&["The disks are failing"], "disk@0 fail@1 ~failing");
    check(&["plan B"], "=plan plan@0");
    check(&["ok, thanks"], "");
    check(&["ＤＩＳＫ"], "=disk disk@0");
}

#[test]
fn a_compound_stands_where_its_first_part_does() {
    check(&["db_url host"], "dburl@0 db@0 url@1 host@2");
}

#[test]
fn two_texts_of_a_field_are_not_adjacent() {
    check(&["disk", "host"], "=disk disk@0 =host host@3");
}

#[test]
fn the_language_decides_on_stop_words_and_spellings() {
    check(&["the jobs die"], "job@0 die@1");
    check(&["die Uhr ist weg"], "uhr@0 !uhr weg@1 !weg");
    check(&["die Uhr", "ist nicht da"], "=uhr uhr@0 !uhr");
    check(&["копия"], "=копия копия@0 !копия");
}

#[test]
fn a_number_is_half_a_word_long_and_a_compound_as_long_as_its_parts() {
    let fields = [(Field::Title, "The db_url"), (Field::Body, "Ports 80 and 443")];
    assert_eq!(Analyzer::default().document(&fields, |_, _| {}), [2, 0, 0, 0, 2]);
}
