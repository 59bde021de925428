//! How alike texts are.

use super::{Duplicate, between, near_duplicates};

#[track_caller]
fn check(one: &str, other: &str, expected: f32) {
    assert_eq!(between(one, other), expected);
}

#[test]
fn similarity_is_the_share_of_common_terms() {
    check("Rotate the keys", "rotating a key", 1.0);
    check("red blue pink gray", "red blue teal cyan", 0.5);
    check("red blue", "teal cyan", 0.0);
    check("", "", 0.0);
}

#[test]
fn one_term_or_a_label_makes_no_likeness() {
    check("Use pnpm", "Use tabs", 0.0);
    check("How to apply: use pnpm", "How to apply: use tabs", 0.0);
}

#[test]
fn a_duplicate_is_paired_with_the_first_like_it() {
    let texts = [
        "Rotate the signing key yearly",
        "Bake bread at night",
        "Rotate signing keys yearly",
        "Yearly, rotate the signing key",
        "Rotate the signing certificate monthly",
    ];
    let of_the_first = |copy| Duplicate { copy, original: 0 };
    assert_eq!(near_duplicates(texts.into_iter(), 0.8), [2, 3].map(of_the_first));
    assert_eq!(near_duplicates(texts.into_iter(), 0.5), [2, 3, 4].map(of_the_first));
}

#[test]
fn a_very_short_text_is_no_duplicate() {
    assert_eq!(near_duplicates(["Rotate keys"; 2].into_iter(), 0.8), []);
}
