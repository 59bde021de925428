//! BM25F: how much of a term's weight an entry earns, by how often each of its fields holds it.

use crate::analysis::common_words::Discount;
use crate::corpus::{Field, Lengths, Posting};

/// A shorter body counts as this long, or any one word of a one-line entry would bring it up.
const MIN_BODY_WORDS: u32 = 100;
/// The weighted count at which a term gives half of its weight.
const SATURATION: f32 = 7.0;

pub(crate) struct FieldParams {
    /// What one occurrence counts in a field of the usual length.
    pub weight: f32,
    /// How much a long field is discounted, from 0 to 1.
    pub b: f32,
    /// A fixed length, and not the pack's average, lets one gate serve a pack of any size.
    pub usual_words: f32,
}

pub(crate) fn params(field: Field) -> FieldParams {
    match field {
        Field::Title => FieldParams { weight: 2.0, b: 0.5, usual_words: 7.0 },
        Field::Cues => FieldParams { weight: 5.0, b: 0.5, usual_words: 15.0 },
        Field::IndexLine => FieldParams { weight: 2.0, b: 0.5, usual_words: 15.0 },
        Field::Summary => FieldParams { weight: 2.0, b: 0.5, usual_words: 13.0 },
        Field::Body => FieldParams { weight: 1.0, b: 0.95, usual_words: 280.0 },
    }
}

/// The count of one term in one entry, with each occurrence at its [`occurrence_weight`].
#[derive(Clone, Copy, Default)]
pub(crate) struct Count {
    /// The count in every field but the body.
    pub head: f32,
    pub body: f32,
}

impl Count {
    /// Adds up field by field, so that the order of `postings` can't change the rounding.
    pub(crate) fn of(postings: &[Posting], lengths: &Lengths) -> Self {
        let mut times = [0u32; Field::ALL.len()];
        for posting in postings {
            times[posting.hit.field()] += 1;
        }

        let mut count = Self::default();
        for (field, times) in Field::ALL.into_iter().zip(times).filter(|&(_, times)| times > 0) {
            let part = if field == Field::Body { &mut count.body } else { &mut count.head };
            *part += times as f32 * occurrence_weight(field, lengths);
        }
        count
    }

    pub(crate) fn total(self) -> f32 {
        self.head + self.body
    }

    /// The share of the term's weight that the entry earns. The head goes first, and the body adds
    /// to it.
    pub(crate) fn share(self, discount: Discount) -> f32 {
        let by_head = saturate(self.head);
        discount.head * by_head + discount.body * (saturate(self.total()) - by_head)
    }
}

/// What one occurrence counts in `field`, in an entry with these `lengths`.
pub(crate) fn occurrence_weight(field: Field, lengths: &Lengths) -> f32 {
    let FieldParams { weight, b, usual_words } = params(field);
    let mut words = lengths[field as usize];
    if field == Field::Body {
        words = words.max(MIN_BODY_WORDS);
    }
    weight / (1.0 - b + b * words as f32 / usual_words)
}

/// The share of a term's weight that a weighted count earns. Each repetition adds less.
pub(crate) fn saturate(count: f32) -> f32 {
    count / (count + SATURATION)
}
