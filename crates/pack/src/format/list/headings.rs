//! Headings that say something about the items under them.

use memkit_core::text;

/// The heading for items that we add below headings of the user's own. It says nothing.
pub(super) const MORE: &str = "More";

const DONE: [&str; 5] = [" done ", " closed ", " completed ", " finished ", " resolved "];

/// A heading's words, made ready to be compared.
pub(super) struct Heading {
    words: String,
}

impl Heading {
    pub(super) fn new(title: &str) -> Self {
        Self { words: text::spaced_words(title) }
    }

    /// `Done` or `✅ Finished this week`, but not `Not done`.
    pub(super) fn says_done(&self) -> bool {
        DONE.iter().any(|word| self.words.starts_with(word))
    }

    /// `Superseded decisions`
    pub(super) fn says_superseded(&self) -> bool {
        self.words.starts_with(" superseded ")
    }

    /// `Still provisional`
    pub(super) fn says_provisional(&self) -> bool {
        self.words.contains(" provisional ")
    }

    /// `Major decisions`
    pub(super) fn says_major(&self) -> bool {
        self.words.contains(" major ")
    }
}
