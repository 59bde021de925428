//! Writes index lines, adds them and takes them out.

use memkit_core::{Entry, text};

use super::read::parse;
use crate::format::item::Item;
use crate::format::list::MORE;
use crate::syntax::blocks::{self, ListKind};
use crate::syntax::bullet::bullet;
use crate::syntax::lines::{self, Class, Gap};

const NEUTRAL_HEADINGS: [&str; 7] = [MORE, "Notes", "Index", "Memory", "Memories", "Other", "Misc"];
/// The longest title that an index line shows.
const LABEL_UNITS: usize = 200;
const SEPARATORS: [char; 5] = [' ', '-', '—', '–', ':'];

/// The line for the note in `file`, a path from the index's folder: `- [Tabs](tabs.md) — hint`.
pub fn line(title: &str, file: &str, hint: &str) -> String {
    let file = &file.replace('%', "%25").replace('#', "%23");
    let target = if file.contains([' ', '(', ')']) { format!("<{file}>") } else { file.to_owned() };
    let link = format!("- [{}]({target})", escaped(&text::truncate(title, LABEL_UNITS)));
    if hint.is_empty() { link } else { format!("{link} — {}", escaped(hint)) }
}

/// `index` with a new label or a new hint, or both, in its line `item`.
pub(crate) fn reworded(
    index: &str,
    item: &Item,
    label: Option<&str>,
    hint: Option<&str>,
) -> String {
    let line = &item.entry;
    let mut new = line.body.clone();
    if let Some(hint) = hint {
        let hint = escaped(hint);
        let at = if line.summary.is_empty() { None } else { new.rfind(&line.summary) };
        new = match at {
            Some(at) if hint.is_empty() => new[..at].trim_end_matches(SEPARATORS).to_owned(),
            Some(at) => lines::replace(&new, at..at + line.summary.len(), &hint),
            None if hint.is_empty() => new,
            None => format!("{new} — {hint}"),
        };
    }
    if let (Some(label), Some(start), Some(end)) = (label, opening_bracket(&new), new.find("]("))
        && start < end
    {
        new.replace_range(start + 1..end, &escaped(&text::truncate(label, LABEL_UNITS)));
    }
    let written = &index[item.span.clone()];
    let (old, new) = if item.header.is_some() {
        // A row's text is its cells, joined.
        let last_cell = line.summary.rsplit(" — ").next().filter(|cell| !cell.is_empty());
        let Some((cell, hint)) = last_cell.zip(hint) else { return index.to_owned() };
        (cell.to_owned(), escaped(hint).replace('|', "\\|"))
    } else {
        // Further lines of an item have lost their indent.
        (line.body.replace('\n', "\n  "), new.replace('\n', "\n  "))
    };
    lines::replace(index, item.span.clone(), &written.replacen(&old, &new, 1))
}

/// The offset of the `[` that opens the first link. Its label may have escaped brackets.
fn opening_bracket(line: &str) -> Option<usize> {
    let mut opening = line[..line.find("](")?].rmatch_indices('[').map(|(at, _)| at);
    opening.find(|&at| !line[..at].ends_with('\\'))
}

/// `words` on one line, such that no link, comment or `@` import can be made of them.
fn escaped(words: &str) -> String {
    let mut escaped = String::new();
    for ch in text::one_line(words).chars() {
        if "\\[]<@`".contains(ch) {
            escaped.push('\\');
        }
        escaped.push(ch);
    }
    escaped
}

/// `index` with the lines `new` at its end. Only a bullet under a bullet gets no empty line.
pub fn append(index: &str, new: &str) -> String {
    let lines = lines::scan(index);
    let last = lines.iter().rfind(|line| line.class != Class::Blank);

    let follows_item = last.is_some_and(|line| bullet(line.text.trim()).is_some());
    let gap = if follows_item && bullet(new).is_some() { Gap::None } else { Gap::Blank };
    lines::insert(index, last.map_or(0, |line| line.end), new, gap)
}

/// Like [`append`], but not under a heading of the user's, which may be `## Outdated, ignore`.
pub fn add(index: &str, new: &str) -> String {
    let lines = lines::scan(index);
    let mut above = blocks::above_end(&lines, ListKind::Notes).to_vec();
    above.retain(|title| {
        !NEUTRAL_HEADINGS.iter().any(|neutral| title.eq_ignore_ascii_case(neutral))
    });
    if above.is_empty() {
        return append(index, new);
    }
    let has_chapters = lines.iter().filter(|line| line.class == Class::Heading(1)).count() > 1;
    append(index, &format!("{} {MORE}\n\n{new}", if has_chapters { "#" } else { "##" }))
}

/// The items of `index` that link to the notes that `gone` accepts.
pub(crate) fn lines_linking_to(path: &str, index: &str, gone: impl Fn(&str) -> bool) -> Vec<Item> {
    let mut items = parse(path, &lines::scan(index)).items;
    items.retain(|item| item.linked_note.as_deref().is_some_and(&gone));
    items
}

/// `index`, the text of the file `path`, without its links to the notes that `gone` accepts. A line
/// with several links keeps the others.
pub fn remove(path: &str, index: &str, gone: impl Fn(&str) -> bool) -> String {
    let items = parse(path, &lines::scan(index)).items;
    let is_gone = |item: &Item| item.linked_note.as_deref().is_some_and(&gone);
    let mut edited = String::new();
    let mut done = 0;
    for on_line in items.chunk_by(|first, second| first.span == second.span) {
        let span = on_line[0].span.clone();
        // In `[A](a.md) — unlike [B](b.md)`, B is only mentioned in the hint of A.
        let is_mention =
            |at: usize| at > 0 && on_line[at - 1].entry.body.ends_with(char::is_alphabetic);
        let mut kept = String::new();
        if (0..on_line.len()).any(|at| !is_gone(&on_line[at]) && !is_mention(at)) {
            kept += &index[span.clone()];
            for (at, item) in on_line.iter().enumerate().filter(|(_, item)| is_gone(item)) {
                let Entry { title, summary, body, .. } = &item.entry;
                let words =
                    if is_mention(at) { format!("{title} {summary}") } else { String::new() };
                kept = kept.replacen(body, words.trim_end(), 1);
            }
        }
        edited += &index[done..span.start];
        edited += &kept;
        done = span.end;
    }
    edited + &index[done..]
}
