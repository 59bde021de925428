//! The [`Gate`] decides which scores are worth showing, so that most prompts bring up nothing.

/// The score that an entry needs.
const THRESHOLD: f32 = 0.031;
/// The factor on the threshold after a session's first prompt. Half of all first prompts have a
/// note that bears on them, and a fifth of the later ones.
const FOLLOW_UP_FACTOR: f32 = 1.6;
/// The share of the best score that an entry needs if it matches by the same words.
const RUNNER_UP_SHARE: f32 = 0.75;

/// An observation is one line with no title or cues, so one rare word in it must be enough.
const OBSERVATION_GATE: f32 = 0.011;
/// The share of the best observation's score that the others need.
const OBSERVATION_SHARE: f32 = 0.6;

/// The share of the question that a past passage must hold.
const PAST_GATE: f32 = 0.45;

#[derive(Clone, Copy, Debug)]
pub struct Gate {
    pub threshold: f32,
}

impl Gate {
    /// The gate for a text that sets a task: a session's first prompt, a plan, or a subagent's
    /// task. `strictness` is a factor on the threshold.
    pub fn opening(strictness: f32) -> Self {
        Self { threshold: THRESHOLD * strictness }
    }

    /// The gate for later prompts, most of which continue the current task.
    pub fn follow_up(strictness: f32) -> Self {
        Self::opening(strictness * FOLLOW_UP_FACTOR)
    }

    /// The score that an entry needs behind a better one on the same subject, which has `best`.
    pub fn needed_behind(self, best: f32) -> f32 {
        self.threshold.max(best * RUNNER_UP_SHARE)
    }
}

/// The score that an observation needs, given the `best` score among them.
pub fn observation_threshold(strictness: f32, best: f32) -> f32 {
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
    fn the_threshold_follows_strictness_and_the_session() {
        check(Gate::opening(1.0).threshold, 0.031);
        check(Gate::opening(2.0).threshold, 0.062);
        check(Gate::follow_up(1.0).threshold, 0.0496);
    }

    #[test]
    fn a_runner_up_is_measured_against_the_best() {
        let gate = Gate { threshold: 0.1 };
        check(gate.needed_behind(0.09), 0.1);
        check(gate.needed_behind(1.0), 0.75);
    }
}
