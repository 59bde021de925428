//! Text that looks like a secret, and that its author has said is none.
//!
//! A file says so in a comment such as `<!-- not-secret: 3fa9c1d27e4b -->`, which holds a digest of
//! the text, or when it is typed by hand the text itself. So it travels with the file, and clears
//! nothing that is added later.

use std::borrow::Cow;
use std::collections::HashSet;

use super::scan::{self, Secret};
use crate::digest::hash;

const OPENING: &str = "<!-- not-secret: ";

/// What one file clears. The default clears nothing.
#[derive(Default)]
pub struct Allowlist {
    marks: HashSet<String>,
}

impl Allowlist {
    pub fn by(file: &str) -> Self {
        let lines = file.match_indices(OPENING).filter_map(|(at, _)| file[at..].lines().next());
        Self { marks: lines.map(|line| line.trim_end().to_owned()).collect() }
    }

    /// The line that clears `value`.
    pub fn mark(value: &str) -> String {
        // Quoting may add a backslash at its end, and a sentence a full stop.
        let value = value.trim_end_matches(|sign: char| !sign.is_alphanumeric());
        format!("{OPENING}{:012x} -->", hash(value) >> 16)
    }

    pub fn is_mark(line: &str) -> bool {
        line.starts_with(OPENING)
    }

    /// Like [`find`](super::find), without what is cleared.
    pub fn find(&self, text: &str) -> Vec<Secret> {
        let mut secrets = scan::find(text);
        secrets.retain(|secret| !self.clears(&text[secret.range.clone()]));
        secrets
    }

    fn clears(&self, value: &str) -> bool {
        [Self::mark(value), format!("{OPENING}{value} -->")]
            .iter()
            .any(|own| self.marks.contains(own))
    }

    /// Like [`mask`](super::mask), without what is cleared.
    pub fn mask<'a>(&self, text: &'a str) -> Cow<'a, str> {
        scan::replace(text, self.find(text), scan::label)
    }

    /// Masks a pattern with `*`, so that it still matches what it did.
    pub fn mask_pattern<'a>(&self, pattern: &'a str) -> Cow<'a, str> {
        scan::replace(pattern, self.find(pattern), |_| "*".to_owned())
    }
}

/// Masks the whole text of a file, less what it clears itself.
pub fn mask_file(file: &str) -> Cow<'_, str> {
    Allowlist::by(file).mask(file)
}
