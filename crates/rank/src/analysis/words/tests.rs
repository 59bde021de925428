//! How text is split into words.

use super::{Lexeme, joined, split};

/// In `expected`, a compound stands in `[…]` and an unspaced run in `<…>`.
#[track_caller]
fn check(text: &str, expected: &str) {
    let mut shown = Vec::new();
    split(text, &mut |lexeme| {
        shown.push(match lexeme {
            Lexeme::Word(word) => word.to_owned(),
            Lexeme::Compound(compound) => format!("[{compound}]"),
            Lexeme::Unspaced(run) => format!("<{run}>"),
        });
    });
    assert_eq!(shown.join(" "), expected);
}

#[test]
fn signs_part_words() {
    check("", "");
    check("Hello, world!", "Hello world");
    check("one. Two -- three", "one Two three");
    check("--force", "force");
    check("déjà vu", "déjà vu");
    check("API配置ok", "API <配置> ok");
}

#[test]
fn a_compound_comes_before_its_parts() {
    check("snake_case", "[snake_case] snake case");
    check("read-only", "[read-only] read only");
    check("1.0.21", "[1.0.21] 1 0 21");
    check("src/a_b.ts", "[src/a_b.ts] src [a_b.ts] [a_b] a b ts");
}

#[test]
fn a_change_of_case_parts_words() {
    check("getUserName", "[getUserName] get User Name");
    check("HTTPServer", "[HTTPServer] HTTP Server");
    check("utf8Reader", "[utf8Reader] utf8 Reader");
    check("PRs README", "PRs README");
}

#[test]
fn apostrophes() {
    check("don't won’t", "");
    check("l'export Sam’s", "l export Sam s");
}

#[test]
fn a_very_long_run_is_dropped() {
    let longest = "a".repeat(80);
    check(&longest, &longest);
    check(&format!("{longest}a"), "");
    check(&format!("dir/{longest}a"), "dir");
}

#[test]
fn compounds_have_one_spelling() {
    for compound in ["load_catalog", "loadCatalog", "load-catalog"] {
        assert_eq!(joined(compound), "loadcatalog");
    }
    assert_eq!(joined("v1.0.21"), "1.0.21");
}
