//! Joins scores by words with an embedding model's similarities, for notes and for conversations.
//!
//! A similarity is `None` for a text that has no vector yet, which then counts by its words alone.

use crate::scoring::conversations::Fit;
use crate::scoring::notes::Scored;

/// Below this similarity, meaning adds nothing.
const UNRELATED: f32 = 0.15;

/// The share of a note's score that comes from meaning.
const MEANING_SHARE: f32 = 0.5;
/// The score by words that is worth as much as a similarity of 1.
const SCORE_PER_SIMILARITY: f32 = 0.17;

/// What the passage closest in meaning gains. The best match by words has 1.
const CLOSEST_PASSAGE_GAIN: f32 = 0.7;

/// Each document that matches by words or by meaning, with its joint score.
///
/// `similarities` has a place for every document number.
pub fn notes(by_words: &[Scored], similarities: &[Option<f32>]) -> Vec<Scored> {
    let mut scores: Vec<f32> = similarities
        .iter()
        .map(|&similarity| MEANING_SHARE * SCORE_PER_SIMILARITY * relatedness(similarity))
        .collect();

    for &Scored { document, score } in by_words {
        scores[document as usize] += (1.0 - MEANING_SHARE) * score;
    }
    Scored::above_zero(scores)
}

/// Raises the score of each passage by how close it is in meaning, against the closest of all.
pub fn conversations(fits: &mut [Fit], similarities: &[Option<f32>]) {
    // With a floor under the best, a passage that is barely related can't get the whole gain.
    let best = similarities.iter().flatten().copied().fold(2.0 * UNRELATED, f32::max);

    for (fit, &similarity) in fits.iter_mut().zip(similarities) {
        fit.score += CLOSEST_PASSAGE_GAIN * relatedness(similarity) / (best - UNRELATED);
    }
}

/// How far a similarity is above that of unrelated texts.
fn relatedness(similarity: Option<f32>) -> f32 {
    (similarity.unwrap_or(0.0) - UNRELATED).max(0.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(found: &[f32], expected: &[f32]) {
        let is_near = found.iter().zip(expected).all(|(one, other)| (one - other).abs() < 1e-5);
        assert!(is_near && found.len() == expected.len(), "{found:?} is not {expected:?}");
    }

    #[test]
    fn a_note_counts_by_words_and_by_meaning() {
        let matched = [Scored { document: 0, score: 0.2 }];
        for (by_words, similarity, expected) in [
            (&matched[..], None, &[0.1][..]),
            (&matched, Some(0.1), &[0.1]),
            (&matched, Some(0.65), &[0.1425]),
            (&[], Some(0.65), &[0.0425]),
            (&[], Some(0.15), &[]),
        ] {
            let fused = notes(by_words, &[similarity]);
            check(&fused.iter().map(|scored| scored.score).collect::<Vec<_>>(), expected);
        }
    }

    #[test]
    fn a_passage_gains_against_the_closest() {
        for (similarities, expected) in [
            ([Some(0.75), Some(0.45)], [1.2, 0.85]),
            ([Some(0.225), Some(0.1)], [0.85, 0.5]),
            ([None, None], [0.5, 0.5]),
        ] {
            let mut fits = [Fit { score: 0.5, coverage: 0.0 }; 2];
            conversations(&mut fits, &similarities);
            check(&fits.map(|fit| fit.score), &expected);
        }
    }
}
