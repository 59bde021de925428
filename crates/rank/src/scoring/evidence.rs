//! What an entry has in common with a prompt, and whether that is more than everyday words.

use crate::analysis::common_words::Discount;
use crate::corpus::{Field, Posting};
use crate::scoring::bm25f::Count;

#[derive(Clone, Copy, Default)]
pub(crate) struct Evidence {
    /// The weight that the entry earns by how often it holds the words.
    pub earned: f32,
    has_particular_word: bool,
    /// How many everyday words of the prompt the entry holds.
    everyday: u16,
    /// How many of the everyday words are in its cues.
    in_cues: u16,
    /// How many of the everyday words are technical, such as "branch" or "migration".
    technical: u16,
    /// Whether a technical word is outside the body, where it names the entry's subject.
    has_subject: bool,
}

impl Evidence {
    /// Adds one word of the prompt, with its `postings` in this entry.
    pub(crate) fn add(
        &mut self,
        weight: f32,
        discount: Discount,
        count: Count,
        postings: &[Posting],
    ) {
        self.earned += weight * count.share(discount);
        if !discount.is_everyday() {
            self.has_particular_word = true;
            return;
        }
        self.everyday += 1;
        self.in_cues += u16::from(postings.iter().any(|posting| posting.hit.is_in(Field::Cues)));
        if !discount.is_plain() {
            self.technical += 1;
            self.has_subject |= count.head > 0.0;
        }
    }

    /// Whether the match counts. An everyday word needs a second one, and plain English must be in
    /// cues.
    pub(crate) fn is_sufficient(&self) -> bool {
        self.has_particular_word
            || self.in_cues >= 2
            || self.technical >= 2
            || (self.has_subject && self.everyday >= 2)
    }
}
