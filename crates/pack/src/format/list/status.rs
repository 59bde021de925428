//! Guesses an item's status and weight from its box, its heading and its words. A field such as
//! `status:` is applied afterwards.

use memkit_core::{Kind, Status, text};

use super::headings::Heading;
use crate::format::item::Weight;
use crate::syntax::blocks::Block;

/// `major:` counts among this many first words of an item.
const LABEL_WORDS: usize = 4;

pub(super) struct Clues<'a> {
    is_ticked: bool,
    heading: Heading,
    /// The item's text without its fields.
    text: &'a str,
    lower_case: String,
    /// As [`text::spaced_words`] gives them.
    words: String,
}

impl<'a> Clues<'a> {
    pub(super) fn new(block: &Block, text: &'a str) -> Self {
        Self {
            is_ticked: block.ticked == Some(true),
            heading: Heading::new(block.heading),
            text,
            lower_case: text.to_lowercase(),
            words: text::spaced_words(text),
        }
    }

    pub(super) fn words(&self) -> &str {
        &self.words
    }

    pub(super) fn status(&self, kind: Kind) -> Status {
        match kind {
            Kind::Waiting if self.is_done() => Status::Done,
            Kind::Waiting => Status::Open,
            _ if self.is_withdrawn() => Status::Superseded,
            Kind::Decision if self.is_replaced() => Status::Superseded,
            Kind::Decision if self.is_provisional() => Status::Provisional,
            _ => Status::Final,
        }
    }

    /// Major under `## Major`, or with `(major)` or `Major: Use Postgres`.
    pub(super) fn weight(&self) -> Weight {
        let mut first_words = self.words.split_whitespace().take(LABEL_WORDS);
        let has_label = first_words.any(|word| word == "major") && self.text.contains("ajor:");
        if has_label || self.heading.says_major() || self.is_marked(&["major"]) {
            Weight::Major
        } else {
            Weight::Minor
        }
    }

    /// `[x] Ask Bob`, `Ask Bob (done)`, `~~Ask Bob~~`, or any item under `## Done`.
    fn is_done(&self) -> bool {
        self.is_ticked
            || self.heading.says_done()
            || self.after_strike().is_some_and(|rest| !goes_on(rest))
            || self.is_marked(&["done", "closed", "resolved", "✅"])
    }

    /// `~~Use Redis~~` or `Use Redis [superseded]`.
    fn is_withdrawn(&self) -> bool {
        self.after_strike().is_some() || self.is_marked(&["superseded", "reversed"])
    }

    /// `Use Redis, superseded by the next one`, or any decision under `## Superseded`.
    fn is_replaced(&self) -> bool {
        self.says(&[" superseded by "]) || self.heading.says_superseded()
    }

    /// `Use Redis, provisionally`, or any decision under `## Provisional`.
    fn is_provisional(&self) -> bool {
        let is_said = self.says(&[" provisional ", " provisionally ", " tentative "])
            && !self.says(&[" no longer provisional ", " not provisional "]);
        is_said || self.heading.says_provisional()
    }

    /// What follows the `~~struck words~~` that the text opens with.
    fn after_strike(&self) -> Option<&str> {
        let (_, rest) = self.text.strip_prefix("~~")?.split_once("~~")?;
        Some(rest)
    }

    fn says(&self, phrases: &[&str]) -> bool {
        phrases.iter().any(|phrase| self.words.contains(phrase))
    }

    /// Whether one of `marks` opens a bracket, as in `(done)` and `[Done today]`, or opens the text
    /// in capitals: `DONE Ask Bob`.
    fn is_marked(&self, marks: &[&str]) -> bool {
        marks.iter().any(|mark| {
            let mut bracketed = self.lower_case.split(['(', '[']).skip(1);
            bracketed.any(|inside| inside.starts_with(mark))
                || self.text.starts_with(&mark.to_uppercase())
        })
    }
}

/// In `~~Ask Bob~~ Ask Carla`, the item goes on in other words. In `~~Ask Bob~~ done`, it doesn't.
fn goes_on(rest: &str) -> bool {
    rest.trim_start().starts_with(char::is_alphabetic) && !rest.to_lowercase().contains("done")
}
