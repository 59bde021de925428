//! A note's short id: six characters that name it in a command, such as `k7x2mp`.

use crate::digest::hash;
use crate::id::EntryId;
use crate::{paths, text};

/// No vowels, so that no id is a word, and nothing that looks like something else, as `l` and `1`.
const LETTERS: &[u8] = b"bcdfghjkmnpqrstvwxz";
const DIGITS: &[u8] = b"23456789";
const EITHER: &[u8] = b"bcdfghjkmnpqrstvwxz23456789";

/// What each place may hold. That makes 80 million ids, none of them a number or an option.
const PLACES: [&[u8]; 6] = [LETTERS, DIGITS, EITHER, EITHER, EITHER, EITHER];

/// The short id of the note `id`. It comes from the words of the file's name alone, so it lasts
/// through edits of the file, and through a move to another pack.
pub(crate) fn of(id: &EntryId) -> String {
    let mut digest = hash(text::spaced_words(paths::untagged(&id.path)));
    let mut next = |choices: &[u8]| {
        let count = choices.len() as u64;
        let chosen = choices[(digest % count) as usize];
        digest /= count;
        char::from(chosen)
    };
    PLACES.into_iter().map(&mut next).collect()
}

/// Whether `typed` could be some note's short id.
pub(crate) fn is_well_formed(typed: &str) -> bool {
    typed.len() == PLACES.len()
        && typed.bytes().zip(PLACES).all(|(byte, choices)| choices.contains(&byte))
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::id::Extent;

    fn of_path(path: &str) -> String {
        of(&EntryId::new(path, Extent::File))
    }

    #[test]
    fn only_the_words_of_the_files_name_count() {
        for (path, is_same) in [
            ("/home/me/private/lint-first.md", true),
            ("memory/lint-first.5c1f09.md", true),
            ("memory/Lint_First.md", true),
            ("memory/lint-first-2.md", false),
            ("memory/lint-first.v2.md", false),
        ] {
            assert_eq!(of_path(path) == of_path("memory/lint-first.md"), is_same, "{path}");
        }
    }

    #[test]
    fn a_thousand_notes_have_a_thousand_ids() {
        let ids: HashSet<String> = (0..1000).map(|n| of_path(&format!("rule-{n}.md"))).collect();
        assert_eq!(ids.len(), 1000);
        assert!(ids.iter().all(|id| is_well_formed(id)));
    }
}
