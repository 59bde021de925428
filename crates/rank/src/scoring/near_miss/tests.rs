//! Which words are taken for one another.

use crate::query::Query;
use crate::scoring::matching::Matches;
use crate::test_corpus::TestCorpus;

/// `expected` has the words of `prompt` that are found in the first of `bodies`.
#[track_caller]
fn check(bodies: &[&str], prompt: &str, expected: &[&str]) {
    let query = Query::new(prompt);
    assert_eq!(Matches::find(&query, &TestCorpus::of(bodies)).words_in(0), expected, "{prompt}");
}

#[test]
fn one_slip_in_a_long_word_is_forgiven() {
    for slip in ["thumbnials", "thumbails", "humbnails", "thumbnaiks", "thumbbnails"] {
        check(&["thumbnails"], slip, &[slip]);
    }
}

#[test]
fn two_slips_or_a_short_word_are_not() {
    check(&["thumbnails"], "thmubnials", &[]);
    check(&["slack"], "clack", &[]);
}

#[test]
fn a_word_that_the_corpus_knows_is_no_slip() {
    check(&["contract"], "contrast", &["contrast"]);
    check(&["contract", "contrast"], "contrast", &[]);
}

#[test]
fn a_common_word_is_not_guessed() {
    check(&["thumbnails"; 8], "thumbnials", &["thumbnials"]);
    check(&["thumbnails"; 9], "thumbnials", &[]);
}

#[test]
fn a_foreign_word_is_found_in_its_other_forms() {
    check(&["резервную копию"], "копии", &["копии"]);
    check(&["die Rechnungen und so"], "Rechnung", &["rechnung"]);
    check(&["die Rechnungsnummer und so"], "Rechnungen", &["rechnungen"]);
    check(&["die Datenbankmigration und so"], "Daten", &["daten"]);
    check(&["die Datenbankmigration und so"], "ist die Migration da", &["migration"]);
    check(&["резервную копию"], "копейка", &[]);
}

#[test]
fn an_english_word_is_left_to_the_stemmer() {
    check(&["the passport"], "passp", &[]);
    check(&["the migrations"], "migrating", &["migrating"]);
}
