//! Looks back at past conversations, for a prompt that points at the past.

use memkit_core::text;
use memkit_store::{Conversations, IndexBudget, Question, Store};

use crate::pick::{Outcome, Pick, Reason};

/// How much unread transcript a prompt may index. The first build is left to `init` and `search`.
const CATCH_UP_BYTES: u64 = 2 << 20;
const QUESTION_UNITS: usize = 2000;

/// Phrases as [`text::spaced_words`] gives them. Those of scripts with no spaces match anywhere.
const POINTS_BACK: &[&str] = &[
    " last time ",
    " last session ",
    " last week ",
    " last month ",
    " yesterday ",
    " the other day ",
    " days ago ",
    " weeks ago ",
    " a while ago ",
    " a while back ",
    " previously ",
    " previous session ",
    " previous conversation ",
    " earlier ",
    " did we ",
    " didnt we ",
    " had we ",
    " have we ",
    " havent we ",
    " were we ",
    " we discussed ",
    " we talked ",
    " we spoke ",
    " we decided ",
    " we agreed ",
    " we settled ",
    " we chose ",
    " we tried ",
    " we said ",
    " as discussed ",
    " you said ",
    " you suggested ",
    " you mentioned ",
    " i mentioned ",
    " you remember ",
    " remember when ",
    " remind me what ",
    " letztes mal ",
    " besprochen ",
    " dernière fois ",
    " minule ",
    "上次",
    "前回",
    "지난번",
];

/// The words of those phrases, which say nothing of the subject.
const POINTING_WORDS: &str = "last time session previous previously conversation earlier discuss \
    talk spoke decide decision agree settle chose pick suggest mention remember remind recall back \
    end conclude day letztes besprochen dernière fois minule 上次 前回 지난번";

/// The best passage of a past conversation, if any. `session` is the current session's id.
pub(crate) fn passages(store: &Store, prompt: &str, session: Option<&str>) -> Vec<Pick> {
    let config = &store.project.config;
    let text = text::truncate(prompt, QUESTION_UNITS);
    if !config.sessions || !points_back(&text) {
        return Vec::new();
    }

    let question = Question {
        text: &text,
        ignored_words: POINTING_WORDS,
        limit: 1,
        current_session: session,
        meaning: None,
    };
    let effort = IndexBudget::AtMost(CATCH_UP_BYTES);
    let found = Conversations::with(store.env, store.project, effort, |all| all.search(&question));

    let needed = memkit_rank::gate::past_coverage_needed(config.strictness);
    let mut picks = Vec::new();
    for passage in found.unwrap_or_default() {
        let coverage = passage.coverage;
        let outcome = if coverage >= needed { Outcome::Wanted } else { Outcome::BelowGate };
        picks.push(Pick { outcome, ..Pick::new(passage.entry, Reason::Past { coverage, needed }) });
    }
    picks
}

fn points_back(prompt: &str) -> bool {
    let words = text::spaced_words(prompt);
    POINTS_BACK.iter().any(|phrase| words.contains(phrase))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn some_prompts_point_back() {
        for (prompt, expected) in [
            ("What did we decide about the queue?", true),
            ("Didn't we fix this?", true),
            ("as discussed, ship it", true),
            ("上次的方案是什么", true),
            ("fix the queue", false),
            ("the last timeout was too short", false),
        ] {
            assert_eq!(points_back(prompt), expected, "{prompt}");
        }
    }
}
