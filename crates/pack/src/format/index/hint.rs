//! The hints of index lines: writing them, adding them to a note's summary, and noticing stale
//! ones.

use std::collections::HashSet;

use memkit_core::{Entry, SourceId, Status, text};

/// How long a hint that we write may be.
pub const HINT_UNITS: usize = 160;

/// A line that differs from its note in more words than this is not a stale copy of it.
const MAX_CHANGED_WORDS: usize = 2;
const MIN_VALUE_DIGITS: usize = 3;

/// Whether `note` belongs in the index of the pack `source`. A private learned one doesn't: the
/// briefing has its title anyway, and a line would outlive a file that the user deletes.
pub fn lists(note: &Entry, source: SourceId) -> bool {
    note.is_in_force() && !(note.learned_from.is_some() && source == SourceId::Private)
}

/// The hint that we write for `note` in the index.
pub fn hint(note: &Entry) -> String {
    let mark = if note.status == Status::Provisional { "(provisional) " } else { "" };
    text::truncate(&format!("{mark}{}", note.summary), HINT_UNITS).trim().to_owned()
}

/// Whether `words`, which describe a text, use a significant word that its `new` version dropped.
pub fn is_outdated(words: &str, old: &str, new: &str) -> bool {
    const MIN_WORD_BYTES: usize = 3;
    let [words, old, new] = [words, old, new].map(text::spaced_words);
    let is_significant =
        |word: &&str| word.len() >= MIN_WORD_BYTES || word.contains(char::is_numeric);
    let mut significant =
        words.split_whitespace().filter(is_significant).map(|word| format!(" {word} "));
    significant.any(|word| old.contains(&word) && !new.contains(&word))
}

/// Merges the title and the hint of the index `line` into `note`.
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
///
/// People word a line as they like, so it must be the note's own title or description but for that
/// word, or else the word must be a value.
pub fn is_stale(note: &Entry, line: &Entry) -> bool {
    let note_words = text::spaced_words(&[&*note.title, &note.summary, &note.body].join(" "));
    let is_missing = |word: &str| !note_words.contains(&format!(" {word} "));
    let description = note.summary.split(" — ").next().unwrap_or("");
    [(&line.title, &*note.title), (&line.summary, description), (&line.summary, &note.summary)]
        .into_iter()
        .any(|(copy, original)| is_outdated_copy(copy, original, is_missing))
        || has_outdated_value(note, &format!("{} {}", line.title, line.summary), is_missing)
}

/// Whether `copy` is `original`, but for a word or two that the note no longer has anywhere.
fn is_outdated_copy(copy: &str, original: &str, is_missing: impl Fn(&str) -> bool) -> bool {
    let is_cut = copy.ends_with('…');
    let (copy, original) = (text::spaced_words(copy), text::spaced_words(original));
    let copy: Vec<&str> = copy.split_whitespace().collect();
    let original: Vec<&str> = original.split_whitespace().collect();

    let changed: Vec<_> = copy.iter().zip(&original).filter(|(old, new)| old != new).collect();
    let is_replaced = |(old, new): &(&&str, &&str)| {
        let is_inflected = old.starts_with(**new) || new.starts_with(**old);
        is_missing(old) && (!is_inflected || old.starts_with(char::is_numeric))
    };
    (copy.len() == original.len() || is_cut && copy.len() < original.len())
        && (1..=MAX_CHANGED_WORDS).contains(&changed.len())
        && changed.len() * 2 <= copy.len()
        && changed.iter().all(is_replaced)
}

/// Whether `line` has a number that the note lacks, and the note just one of that length instead.
fn has_outdated_value(note: &Entry, line: &str, is_missing: impl Fn(&str) -> bool) -> bool {
    values(line).filter(|old| is_missing(old)).any(|old| {
        let others = values(&note.summary).chain(values(&note.body));
        let new: HashSet<&str> =
            others.filter(|new| new.len() == old.len() && !line.contains(new)).collect();
        new.len() == 1
    })
}

/// Numbers such as a port or a limit. `#123` names something, and `2026-01-09` is a date.
fn values(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|ch: char| ch.is_whitespace() || "`*:=()".contains(ch));
    let words = words.map(|word| word.trim_end_matches(['.', ',', ';']));
    words.filter(|word| {
        word.len() >= MIN_VALUE_DIGITS && word.bytes().all(|byte| byte.is_ascii_digit())
    })
}

/// Whether `title` is a slug of the index's `label`. An agent that edits a note in its own memory
/// folder reduces the name to ASCII, or drops it, while the index keeps the real title.
fn is_slug_of(title: &str, label: &str) -> bool {
    let letters = |text: &str| text.to_lowercase().replace(|ch: char| !ch.is_alphanumeric(), "");
    let ascii = |text: &str| letters(text).replace(|ch: char| !ch.is_ascii(), "");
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
