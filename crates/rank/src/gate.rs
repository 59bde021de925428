//! The [`Gate`] decides which scores are worth showing, so that most prompts bring up nothing.

/// The score that the best entry needs in a pack of [`USUAL_SIZE`].
const USUAL_THRESHOLD: f32 = 0.057;
const USUAL_SIZE: f32 = 60.0;
/// The threshold follows the pack's size raised to this power, within the two factors below.
const SIZE_EXPONENT: f32 = 0.06;
const LEAST_SIZE_FACTOR: f32 = 0.85;
const MOST_SIZE_FACTOR: f32 = 1.1;

/// The share of the threshold that an entry needs to follow one that passed.
const FOLLOWER_SHARE: f32 = 0.7;
/// The share of the best score that the second entry needs.
const SECOND_SHARE: f32 = 0.65;
/// The share of the best score that each later entry needs.
const LATER_SHARE: f32 = 0.7;

/// An observation is one line with no title or cues, so one rare word in it must be enough.
const OBSERVATION_GATE: f32 = 0.02;
/// The share of the best observation's score that the others need.
const OBSERVATION_SHARE: f32 = 0.6;

/// The share of the question that a past passage must hold.
const PAST_GATE: f32 = 0.45;

#[derive(Clone, Copy, Debug)]
pub struct Gate {
    /// The score that the best entry needs.
    pub threshold: f32,
}

impl Gate {
    /// The gate for a pack of `size` entries. `strictness` is a factor on the threshold.
    ///
    /// The more entries there are, the better the best chance match, so the gate follows the
    /// pack's size a little.
    pub fn new(size: usize, strictness: f32) -> Self {
        let size_factor = (size as f32 / USUAL_SIZE)
            .powf(SIZE_EXPONENT)
            .clamp(LEAST_SIZE_FACTOR, MOST_SIZE_FACTOR);
        Self { threshold: USUAL_THRESHOLD * strictness * size_factor }
    }

    /// The score that an entry needs at `place`, counted from 0, given the `best` score of all.
    pub fn needed(self, best: f32, place: usize) -> f32 {
        if best < self.threshold {
            return self.threshold;
        }
        let share_of_best = if place < 2 { SECOND_SHARE } else { LATER_SHARE };
        (self.threshold * FOLLOWER_SHARE).max(best * share_of_best)
    }
}

/// The score that an observation needs, given the `best` score among them.
pub fn observation_needs(strictness: f32, best: f32) -> f32 {
    (OBSERVATION_GATE * strictness).max(best * OBSERVATION_SHARE)
}

/// The coverage that a passage of a past conversation needs.
pub fn past_coverage_needed(strictness: f32) -> f32 {
    PAST_GATE * strictness
}

#[cfg(test)]
mod tests {
    use super::Gate;

    #[track_caller]
    fn check(score: f32, expected: f32) {
        assert!((score - expected).abs() < 1e-4, "{score} is not {expected}");
    }

    #[test]
    fn the_threshold_follows_size_and_strictness() {
        check(Gate::new(60, 1.0).threshold, 0.057);
        check(Gate::new(60, 2.0).threshold, 0.114);
        check(Gate::new(120, 1.0).threshold, 0.0594);
        check(Gate::new(0, 1.0).threshold, 0.04845);
        check(Gate::new(100_000, 1.0).threshold, 0.0627);
    }

    #[test]
    fn a_follower_is_measured_against_the_best() {
        let gate = Gate { threshold: 0.1 };
        check(gate.needed(0.09, 0), 0.1);
        check(gate.needed(0.09, 1), 0.1);
        check(gate.needed(0.1, 1), 0.07);
        check(gate.needed(1.0, 1), 0.65);
        check(gate.needed(1.0, 2), 0.7);
    }
}
