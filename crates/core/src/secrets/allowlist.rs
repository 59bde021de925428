//! The [`Allowlist`]: text that looks like a secret, but that its author has marked as harmless.
//!
//! The mark is a comment such as `<!-- not-secret: 3fa9c1d27e4b -->`, with a digest of the text or,
//! if typed by hand, the text itself. So it travels with the file, and allows nothing added later.

use std::borrow::Cow;
use std::collections::HashSet;

use super::scan::{self, Secret};
use crate::digest::hash;

const OPENING: &str = "<!-- not-secret: ";

/// The `not-secret` marks of one file. The default allows nothing.
#[derive(Default)]
pub struct Allowlist {
    marks: HashSet<String>,
}

impl Allowlist {
    pub fn of_file(file: &str) -> Self {
        let lines = file.match_indices(OPENING).filter_map(|(at, _)| file[at..].lines().next());
        Self { marks: lines.map(|line| line.trim_end().to_owned()).collect() }
    }

    /// The comment line that allows `value`.
    pub fn mark(value: &str) -> String {
        // Quoting may add a backslash at its end, and a sentence a full stop.
        let value = value.trim_end_matches(|c: char| !c.is_alphanumeric());
        format!("{OPENING}{:012x} -->", hash(value) >> 16)
    }

    pub fn is_mark(line: &str) -> bool {
        line.starts_with(OPENING)
    }

    /// Like [`find`](super::find), but skips allowed values.
    pub fn find(&self, text: &str) -> Vec<Secret> {
        let mut secrets = scan::find(text);
        secrets.retain(|secret| !self.allows(&text[secret.range.clone()]));
        secrets
    }

    fn allows(&self, value: &str) -> bool {
        self.marks.contains(&Self::mark(value))
            || self.marks.contains(&format!("{OPENING}{value} -->"))
    }

    /// Like [`mask`](super::mask), but skips allowed values.
    pub fn mask<'a>(&self, text: &'a str) -> Cow<'a, str> {
        scan::replace(text, self.find(text), scan::label)
    }

    /// Masks a pattern with `*`, so that it still matches what it did.
    pub fn mask_pattern<'a>(&self, pattern: &'a str) -> Cow<'a, str> {
        scan::replace(pattern, self.find(pattern), |_| "*".to_owned())
    }
}

/// Masks the whole text of a file, except what its own marks allow.
pub fn mask_file(file: &str) -> Cow<'_, str> {
    Allowlist::of_file(file).mask(file)
}
