//! Tells from its wording whether a prompt asks for a note, or corrects the agent.
//!
//! Phrases are as [`text::spaced_words`] gives them.

use memkit_core::text;

/// Only the opening of a prompt is read.
const OPENING_UNITS: usize = 600;

const ASKS: &[&str] = &[
    " write that down ",
    " write this down ",
    " write it down ",
    " note that down ",
    " make a note ",
    " remember that ",
    " remember this ",
    " remember to ",
    " remember for ",
    " please remember ",
    " dont forget that ",
    " keep that in mind ",
    " for future reference ",
    " from now on ",
    " going forward ",
    " in the future always ",
    " merk dir ",
    " schreib das auf ",
    " souviens toi ",
    " zapamatuj si ",
    " запомни ",
    "记住",
    "覚えておいて",
    "기억해",
];

/// These speak of remembering, and ask for nothing: "do you remember that film?"
const RECALLS: &[&str] = &[
    " you remember ",
    " i remember ",
    " dont remember ",
    " cant remember ",
    " remember when ",
    " remember how ",
    " remember what ",
];

const CORRECTS: &[&str] = &[
    " i told you ",
    " i already told ",
    " i already said ",
    " ive told you ",
    " how many times ",
    " thats wrong ",
    " that is wrong ",
    " thats not how ",
    " thats not what i ",
    " never do that ",
    " dont do that ",
    " stop doing ",
    " dont ever ",
    " you keep ",
    " you should never ",
    " you should always ",
    " you were supposed to ",
];

/// After an opening "no", these make it a correction and not an answer: "no, use pnpm".
const AFTER_NO: &[&str] =
    &["dont", "do", "never", "always", "use", "we", "stop", "not", "thats", "you", "wrong"];

#[derive(Debug, PartialEq)]
pub(super) enum Intent {
    AsksForNote,
    Corrects,
    Other,
}

pub(super) fn intent(prompt: &str) -> Intent {
    let words = text::spaced_words(&text::truncate(before_any_paste(prompt), OPENING_UNITS));
    let says = |phrases: &[&str]| phrases.iter().any(|phrase| words.contains(phrase));

    // "Remember: we ship on Tuesdays", but not "remember me" as on a login form.
    let opens_with_remember =
        words.starts_with(" remember ") && !words.starts_with(" remember me ");
    if (says(ASKS) || opens_with_remember) && !says(RECALLS) {
        Intent::AsksForNote
    } else if says(CORRECTS) || opens_with_objection(&words) {
        Intent::Corrects
    } else {
        Intent::Other
    }
}

fn before_any_paste(prompt: &str) -> &str {
    let starts = ["```", "<pasted_content"].into_iter().filter_map(|mark| prompt.find(mark));
    &prompt[..starts.min().unwrap_or(prompt.len())]
}

fn opens_with_objection(words: &str) -> bool {
    let mut opening = words.split_whitespace();
    matches!(opening.next(), Some("no" | "nope" | "wrong"))
        && opening.next().is_some_and(|second| AFTER_NO.contains(&second))
        && !words.contains(" never mind ")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(expected: &Intent, prompts: &[&str]) {
        for prompt in prompts {
            assert_eq!(intent(prompt), *expected, "{prompt}");
        }
    }

    #[test]
    fn asking_for_a_note() {
        let prompts = [
            "write that down",
            "Remember: we ship on Tuesdays",
            "From now on, use tabs",
            "记住这个",
        ];
        check(&Intent::AsksForNote, &prompts);
    }

    #[test]
    fn correcting() {
        check(&Intent::Corrects, &["No, don't use npm here", "I told you to ask first"]);
    }

    #[test]
    fn neither() {
        check(
            &Intent::Other,
            &[
                "no",
                "no, thanks",
                "no, never mind",
                "1. yes 2. no",
                "sorry, wrong window",
                "do you remember that film?",
                "remember me box is broken",
                "what is this?\n```\n// remember to close it\n```",
            ],
        );
    }
}
