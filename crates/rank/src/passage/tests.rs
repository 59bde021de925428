//! Which part of a text is shown.

use super::Focus;
use crate::query::Query;
use crate::scoring::matching::Matches;
use crate::test_corpus::{TestCorpus, filler};

const TEXT: &str = "Cats purr. Dogs bark. Cows moo. Owls hoot. Bees hum.";

#[track_caller]
fn check(focus: &Focus, text: &str, limit: usize, expected: &str) {
    assert_eq!(text[focus.best(text, limit)].trim(), expected);
}

#[test]
fn without_a_match_the_opening_is_shown() {
    check(&Focus::default(), TEXT, 24, "Cats purr. Dogs bark.");
    check(&Focus::on("zebra"), TEXT, 24, "Cats purr. Dogs bark.");
    check(&Focus::default(), TEXT, 100, TEXT);
    check(&Focus::default(), TEXT, 0, "");
    check(&Focus::on("cat"), "", 24, "");
}

#[test]
fn the_opening_of_a_long_text_is_the_same_with_no_terms_as_with_no_match() {
    for text in [TEXT.repeat(200), "天气。午饭".repeat(500), "😀".repeat(2000), filler(1, 2000)]
    {
        for limit in [0, 1, 5, 24, 300, usize::MAX] {
            assert_eq!(Focus::default().best(&text, limit), Focus::on("zebra").best(&text, limit));
        }
    }
}

#[test]
fn a_match_is_shown_with_the_sentence_before_it() {
    check(&Focus::on("owl"), TEXT, 24, "Cows moo. Owls hoot.");
    check(&Focus::on("备份"), "天气。午饭。散步。备份。", 18, "天气。午饭。散步。备份。");
}

#[test]
fn more_terms_win_and_the_opening_wins_a_tie() {
    check(&Focus::on("cat owl bee"), TEXT, 24, "Owls hoot. Bees hum.");
    check(&Focus::on("cat bee"), TEXT, 24, "Cats purr. Dogs bark.");
}

#[test]
fn a_long_sentence_is_cut_between_words_or_else_characters() {
    check(&Focus::default(), "alpha beta gamma delta omega", 16, "alpha beta");
    check(&Focus::default(), "😀😀😀😀", 5, "😀😀");
}

#[test]
fn a_slip_finds_its_passage_deep_in_a_note() {
    let note = format!("{}\nThe thumbnails are stale.\n{}", filler(1, 400), filler(2, 400));
    let query = Query::new("thumbnials");
    let focus = Focus::new(&Matches::find(&query, &TestCorpus::of(&[&note])));
    assert!(note[focus.best(&note, 200)].contains("The thumbnails are stale."));
}

#[test]
fn a_text_adds_only_terms_that_the_other_lacks() {
    let focus = Focus::on("cat owl");
    assert!(focus.adds_to("Cats and owls", "A cat"));
    assert!(!focus.adds_to("Cats and dogs", "A cat"));
    assert!(!focus.adds_to("Dogs", ""));
}
