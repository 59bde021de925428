//! What an entry has in common with a prompt, and whether that is more than everyday words.

use crate::bm25f::Count;
use crate::common::Discount;
use crate::corpus::Posting;
use crate::fields::Field;

#[derive(Clone, Copy, Default)]
pub(crate) struct Evidence {
    /// The weight that it earns by how often it holds the words.
    pub earned: f32,
    has_particular_word: bool,
    /// How many everyday words it holds.
    everyday: u16,
    /// How many of those stand in its cues.
    in_cues: u16,
    /// How many are no plain English, such as "branch" or "migration".
    technical: u16,
    /// Whether one of these says what it is about, by standing in its head.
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
        self.in_cues += u16::from(postings.iter().any(|one| one.hit.is_in(Field::Cues)));
        if !discount.is_plain() {
            self.technical += 1;
            self.has_subject |= count.head > 0.0;
        }
    }

    /// An everyday word counts only in company, and plain English only in cues.
    pub(crate) fn is_telling(&self) -> bool {
        self.has_particular_word
            || self.in_cues >= 2
            || self.technical >= 2
            || (self.has_subject && self.everyday >= 2)
    }
}
