//! One word for each thing, in all that a user or an agent reads.

use std::path::Path;

use regex_lite::Regex;
use walkdir::WalkDir;

use crate::assert_none;
use crate::sources::{Source, sources};

/// Each dropped word, as a pattern, and what to say instead.
const DROPPED: &[(&str, &str)] = &[
    ("packs?", "memory"),
    ("facts?", "note"),
    ("wake-up notes?", "handoff"),
    ("open loops?|waiting (list|items?)", "open item"),
    ("fire[sd]?", "comes up, or matches"),
    ("supersedes", "replaces"),
    ("auto memory", "built-in memory"),
];

/// Where our prose is, beside the code.
const PROSE: &[&str] = &["README.md", "docs", "plugin/skills", "crates/kit/templates", "example"];

const EXEMPT: &[&str] = &[
    // These list words that others write.
    "crates/kit/src/ops/close/document.rs",
    "crates/rules/src/shell/",
    // This uses the code's names.
    "docs/architecture.md",
    // Its heading is the file's name.
    "crates/kit/templates/seven/06-open-loops.md",
    // The wording of a model's instructions was measured.
    "crates/kit/templates/learning/",
];

/// A line that earlier releases stored, and by which `init --publish` knows it.
const STORED: &str = "# While this file is here";

#[test]
fn no_text_for_users_has_a_dropped_word() {
    let mut texts = prose();
    for source in sources() {
        texts.extend(sentences(source).into_iter().map(|text| (source.path.clone(), text)));
    }
    texts.retain(|(path, text)| {
        !EXEMPT.iter().any(|place| path.starts_with(place)) && !text.contains(STORED)
    });

    let mut found = Vec::new();
    for (dropped, instead) in DROPPED {
        // Within a path, a name or a placeholder it is no word.
        let word = Regex::new(&format!(r#"(?i)(^|[\s"*(])({dropped})($|[\s"*),.:;'?])"#)).unwrap();
        let offending = texts.iter().filter(|(_, text)| word.is_match(text));
        found.extend(offending.map(|(path, text)| format!("{path}: say {instead}: {text}")));
    }
    assert_none(&found);
}

/// The strings of several words in `source`, and the comments that become help.
fn sentences(source: &Source) -> Vec<String> {
    let function_docs = r"(///.*\s*)+(pub\S* )?fn ";
    let string = r##"r#"[\s\S]*?"#|"(\\[\s\S]|[^"\\])*""##;
    let token = Regex::new(&format!(r"{function_docs}|//.*|'\\?.'|{string}")).unwrap();
    let is_help =
        |token: &str| source.is_in("src/") && token.starts_with("///") && !token.ends_with("fn ");
    let tokens = token.find_iter(&source.code).map(|found| found.as_str());
    tokens
        .filter(|token| is_help(token) || token.starts_with(['"', 'r']) && token.contains(' '))
        .map(|token| Vec::from_iter(token.replace("\\\n", "").split_whitespace()).join(" "))
        .collect()
}

/// Each line of the manual, the skills and the templates, with its file.
fn prose() -> Vec<(String, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut lines = Vec::new();
    for file in PROSE.iter().flat_map(|place| WalkDir::new(root.join(place))).flatten() {
        let path = file.path().strip_prefix(root).unwrap().to_string_lossy().replace('\\', "/");
        if file.path().extension().is_some_and(|end| end == "md" || end == "html") {
            let text = std::fs::read_to_string(file.path()).unwrap();
            lines.extend(text.lines().map(|line| (path.clone(), line.to_owned())));
        }
    }
    lines
}
