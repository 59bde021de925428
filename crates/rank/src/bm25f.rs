//! BM25F: how much of a term's weight an entry earns, by how often each of its fields holds it.

use crate::corpus::Posting;
use crate::fields::{Field, Lengths};

/// A shorter body counts as this long, or any one word of a one-line entry would bring it up.
const SHORTEST_BODY: u32 = 50;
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
        Field::Title => FieldParams { weight: 1.0, b: 0.5, usual_words: 7.0 },
        Field::Cues => FieldParams { weight: 5.0, b: 0.5, usual_words: 15.0 },
        Field::IndexLine => FieldParams { weight: 1.0, b: 0.5, usual_words: 15.0 },
        Field::Summary => FieldParams { weight: 1.0, b: 0.5, usual_words: 13.0 },
        Field::Body => FieldParams { weight: 1.0, b: 0.95, usual_words: 280.0 },
    }
}

/// The count of one term in one entry, with each occurrence at its [`worth`].
///
/// It is added up field by field, so the order of `postings` can't change even its last bit.
pub(crate) fn weighted_count(postings: &[Posting], lengths: &Lengths) -> f32 {
    let mut counts = [0u32; Field::ALL.len()];
    for posting in postings {
        counts[posting.hit.field()] += 1;
    }

    let mut total = 0.0;
    for (field, count) in Field::ALL.into_iter().zip(counts) {
        if count > 0 {
            total += count as f32 * worth(field, lengths);
        }
    }
    total
}

/// What one occurrence counts in `field`, in an entry with these `lengths`.
pub(crate) fn worth(field: Field, lengths: &Lengths) -> f32 {
    let FieldParams { weight, b, usual_words } = params(field);
    let mut words = lengths[field as usize];
    if field == Field::Body {
        words = words.max(SHORTEST_BODY);
    }
    weight / (1.0 - b + b * words as f32 / usual_words)
}

/// The share of a term's weight that a weighted count earns. Each repetition adds less.
pub(crate) fn saturate(count: f32) -> f32 {
    count / (count + SATURATION)
}
