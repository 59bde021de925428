//! Tells from its wording whether a prompt asks for a note.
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

pub(super) fn asks_for_note(prompt: &str) -> bool {
    let words = text::spaced_words(&text::truncate(before_any_paste(prompt), OPENING_UNITS));
    let says = |phrases: &[&str]| phrases.iter().any(|phrase| words.contains(phrase));

    // "Remember: we ship on Tuesdays", but not "remember me" as on a login form.
    let opens_with_remember =
        words.starts_with(" remember ") && !words.starts_with(" remember me ");
    (says(ASKS) || opens_with_remember) && !says(RECALLS)
}

fn before_any_paste(prompt: &str) -> &str {
    let starts = ["```", "<pasted_content"].into_iter().filter_map(|mark| prompt.find(mark));
    &prompt[..starts.min().unwrap_or(prompt.len())]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_request_is_told_from_talk_of_remembering() {
        for (prompt, expected) in [
            ("write that down", true),
            ("Remember: we ship on Tuesdays", true),
            ("From now on, use tabs", true),
            ("记住这个", true),
            ("do you remember that film?", false),
            ("remember me box is broken", false),
            ("what is this?\n```\n// remember to close it\n```", false),
        ] {
            assert_eq!(asks_for_note(prompt), expected, "{prompt}");
        }
    }
}
