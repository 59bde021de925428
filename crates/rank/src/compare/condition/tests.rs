//! Keywords and conditions.

use super::Prompt;

fn says(prompt: &str, keyword: &str) -> bool {
    Prompt::new(prompt).wording.says(keyword)
}

/// In this pack, `server` and `test` are common.
fn meets(prompt: &str, condition: &str) -> bool {
    Prompt::new(prompt).meets(condition, |term| ["server", "test"].contains(&term))
}

#[test]
fn a_keyword_is_said_in_whole_words() {
    assert!(says("Issue a REFUND.", "refund"));
    assert!(says("two refunds", "refund"));
    assert!(says("the black\n  friday sale", "Black Friday"));
    assert!(says("le deploiement", "déploiement"));
    assert!(says("open prod.env", ".env"));
    assert!(says("请做备份吧", "备份"));
    assert!(says("这个API坏了", "api"));

    assert!(!says("it was refunded", "refund"));
    assert!(!says("a rapid fix", "api"));
    assert!(!says("friday is black", "black friday"));
    assert!(!says("anything", " "));
}

#[test]
fn one_particular_term_must_be_rare_or_come_with_the_general_ones() {
    assert!(meets("is postgres slow?", "when we upgrade Postgres"));
    assert!(meets("upgrading the server", "when we upgrade the server"));

    assert!(!meets("upgrade node", "when we upgrade Postgres"));
    assert!(!meets("is the server slow?", "when we upgrade the server"));
}

#[test]
fn half_of_several_terms_are_enough_if_one_is_rare() {
    assert!(meets("the test server", "when the server is tested"));
    assert!(meets("invoice export", "when the invoice export supports Excel"));
    assert!(meets("load the catalog", "when load_catalog changes"));
    assert!(meets("red blue pink gray", "red blue pink gray teal cyan lime plum gold"));

    assert!(!meets("the invoice", "when the invoice export changes"));
    assert!(!meets("the test server", "when the test server gets Redis"));
    assert!(!meets("red blue", "red blue pink gray teal"));
}

#[test]
fn a_general_condition_needs_all_its_terms() {
    assert!(meets("time to upgrade", "when we upgrade"));

    assert!(!meets("upgrade it", "when we upgrade the project"));
    assert!(!meets("when we do it", "when we do it"));
}
