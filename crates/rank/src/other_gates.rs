//! The gates for observations and for past conversations.

/// An observation is one line with no title or cues, so one rare word in it must be enough.
pub fn observation_needs(strictness: f32, best: f32) -> f32 {
    (0.02 * strictness).max(best * 0.6)
}

/// The share of the question that a past passage must hold.
pub fn past_coverage_needed(strictness: f32) -> f32 {
    0.45 * strictness
}
