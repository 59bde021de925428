//! Finds words that a user has typed, whatever their case, markup and line breaks.

use std::collections::BTreeSet;

use memkit_core::text;

/// Whole words in a row: `ticket 47` is not in "ticket 4711".
#[derive(Clone, Debug)]
pub struct Phrase(String);

impl Phrase {
    /// `None` if `typed` has no words.
    pub fn new(typed: &str) -> Option<Self> {
        let words = words_of(typed);
        let bare = words.trim();
        let start = if bare.starts_with(text::is_unspaced) { "" } else { " " };
        let end = if bare.ends_with(text::is_unspaced) { "" } else { " " };
        (!bare.is_empty()).then(|| Self(format!("{start}{bare}{end}")))
    }

    pub fn is_in(&self, text: &str) -> bool {
        words_of(text).contains(&self.0)
    }

    /// The numbers, from 1, of the lines of `text` that have the phrase or a part of it.
    pub fn lines_in(&self, text: &str) -> BTreeSet<usize> {
        let mut words = String::from(" ");
        let mut line_ends = Vec::new();
        for line in text.lines() {
            words += words_of(line).trim_start();
            line_ends.push(words.len());
        }
        let line_at = |byte: usize| line_ends.partition_point(|&end| end <= byte) + 1;

        let mut lines = BTreeSet::new();
        let mut from = 0;
        // Two matches may share the space between them.
        while let Some(found) = words[from..].find(&self.0) {
            let start = from + found + usize::from(self.0.starts_with(' '));
            from = start + self.0.trim().len();
            lines.extend(line_at(start)..=line_at(from - 1));
        }
        lines
    }
}

/// An accent that is typed apart from its letter would end the word.
fn words_of(text: &str) -> String {
    text::spaced_words(&text::composed(text))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lines_that_have_a_phrase() {
        for (typed, text, expected) in [
            ("ticket 47", "See **Ticket** 47.\nticket 4711", &[1][..]),
            ("red door", "a\nthe red\ndoor\nb", &[2, 3]),
            ("key", "key\nkey\n\nkey", &[1, 2, 4]),
            ("迁移", "a\n数据库迁移了", &[2]),
            ("key", "monkey", &[]),
            ("chị Hạ", "chị Hạnh\nchị Hạ\nchi\u{323} Ha\u{323}nh\nchi\u{323} Ha\u{323}", &[2, 4]),
            ("ანა", "ბანანა\nანა", &[2]),
            ("민수", "김민수\n민수 씨", &[2]),
        ] {
            let lines = Phrase::new(typed).unwrap().lines_in(text);
            assert_eq!(Vec::from_iter(lines), expected, "{typed}");
        }
    }
}
