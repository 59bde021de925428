//! What an index line says of its note becomes a part of that note's summary.

use memkit_core::{Entry, text};

/// How long a hint that we write may be.
pub const HINT_UNITS: usize = 160;

/// A line with more words than this that its note lacks is in words of its own.
const MOST_CHANGED: usize = 2;

/// Gives `note` what its index `line` says of it.
pub fn join(note: &mut Entry, line: &Entry) {
    if is_slug_of(&note.title, &line.title) {
        note.title = line.title.replace('\\', "");
    }
    if !line.summary.is_empty() && !note.summary.contains(&line.summary) && !is_stale(note, line) {
        add_hint(note, &line.summary);
    }
}

/// Whether the index `line` has a word where its `note` now has another, as after a search and
/// replace: `listens on 5433` in one, and `listens on 5544` in the other.
pub fn is_stale(note: &Entry, line: &Entry) -> bool {
    let said = text::spaced_words(&[&*note.title, &note.summary, &note.body].join(" ; "));
    let said: Vec<&str> = said.split_whitespace().collect();
    [&line.title, &line.summary].into_iter().any(|part| {
        let part = text::spaced_words(part.trim_end_matches('…'));
        let words: Vec<&str> = part.split_whitespace().take(HINT_UNITS).collect();
        let lacking: Vec<usize> =
            (0..words.len()).filter(|&at| !said.contains(&words[at])).collect();
        lacking.len() <= MOST_CHANGED && lacking.iter().any(|&at| is_replaced(&words, at, &said))
    })
}

/// Whether `said` has the neighbours of `words[at]` around another word. For a number one of them
/// will do. Any other word needs its whole line, since a hint may well reword a phrase.
fn is_replaced(words: &[&str], at: usize, said: &[&str]) -> bool {
    let is_number = |word: &str| word.contains(|sign: char| sign.is_ascii_digit());
    let reach = if is_number(words[at]) { 1 } else { words.len() };
    let start = at.saturating_sub(reach);
    let end = if is_number(words[at]) && at > 0 { at + 1 } else { words.len().min(at + reach + 1) };
    let (phrase, at) = (&words[start..end], at - start);

    let fits = |other: &[&str]| {
        let differing = phrase.iter().zip(other).filter(|(one, other)| one != other).count();
        let is_inflected = other[at].starts_with(phrase[at]) || phrase[at].starts_with(other[at]);
        let is_other_word =
            if is_number(phrase[at]) { is_number(other[at]) } else { !is_inflected };
        is_other_word && differing <= 1 + usize::from(phrase.len() > 6)
    };
    phrase.len() > if is_number(phrase[at]) { 1 } else { 2 } && said.windows(phrase.len()).any(fits)
}

/// An agent that edits a note in its own memory folder rewrites the name as a slug of its ASCII
/// letters, or with none leaves us the file's name. The index still has the title.
fn is_slug_of(title: &str, label: &str) -> bool {
    let letters =
        |text: &str| text.to_lowercase().replace(|sign: char| !sign.is_alphanumeric(), "");
    let ascii = |text: &str| letters(text).replace(|sign: char| !sign.is_ascii(), "");
    let is_slug = !title.contains(char::is_uppercase) && !label.ends_with(".md");
    is_slug && [letters(label), ascii(label), ascii(&text::fold(label))].contains(&letters(title))
}

/// Adds an index line's hint, as it is written there, to a summary that doesn't say it already.
/// `Use pnpm` and the hint `not npm` give `Use pnpm — not npm`.
fn add_hint(entry: &mut Entry, hint: &str) {
    // Backslashes are Markdown's escapes.
    let hint = hint.replace('\\', "");
    if text::spaced_words(&entry.summary).contains(text::spaced_words(&hint).trim()) {
        return;
    }

    if !entry.summary.is_empty() {
        entry.summary.push_str(" — ");
    }
    entry.summary.push_str(&hint);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hint_is_added_unless_the_summary_says_it() {
        for (summary, hint, expected) in [
            ("", "not npm", "not npm"),
            ("Use pnpm", "not npm", "Use pnpm — not npm"),
            ("Use pnpm, not npm", "Not npm.", "Use pnpm, not npm"),
            ("Use pnpm", "", "Use pnpm"),
            ("", r"see \[1\]", "see [1]"),
        ] {
            let mut entry = Entry { summary: summary.into(), ..Entry::default() };
            add_hint(&mut entry, hint);
            assert_eq!(entry.summary, expected);
        }
    }
}
