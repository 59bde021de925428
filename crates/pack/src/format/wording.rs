//! The parts of an entry's text: what it claims, its why, and how to apply it.

use std::ops::Range;

use crate::syntax::bullet::bullet;
use crate::syntax::lines::{self, Line};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Label {
    Why,
    How,
}

const NAMES: [(&str, Label); 4] = [
    ("why", Label::Why),
    ("reason", Label::Why),
    ("rationale", Label::Why),
    ("how to apply", Label::How),
];

struct Part {
    label: Label,
    /// Where its label starts.
    start: usize,
    value: Range<usize>,
}

/// The bytes of what `text` states: from behind its first `lead` bytes to its first label.
pub fn claim(text: &str, lead: usize) -> Range<usize> {
    let end = parts(text).iter().map(|part| part.start).find(|&start| start >= lead);
    let own = &text[lead..end.unwrap_or(text.len())];
    let start = lead + own.len() - own.trim_start().len();
    start..start.max(lead + own.trim_end().len())
}

pub fn has(text: &str, label: Label) -> bool {
    parts(text).iter().any(|part| part.label == label)
}

/// `text` with `value` under `label`, or without that part if `value` is empty. `gap` goes before
/// a part that is new.
pub fn with_part(text: &str, label: Label, value: &str, gap: &str) -> String {
    let parts = parts(text);
    let end_before = |at: usize| text[..at].trim_end().len();
    match parts.iter().find(|part| part.label == label) {
        Some(part) if value.is_empty() => {
            lines::replace(text, end_before(part.start)..part.value.end, "").trim().to_owned()
        }
        Some(part) if part.value.is_empty() => {
            lines::replace(text, part.value.clone(), &format!(" {value}"))
        }
        Some(part) => lines::replace(text, part.value.clone(), value),
        None if value.is_empty() => text.to_owned(),
        None => {
            let name = if label == Label::Why { "Why" } else { "How to apply" };
            let next = parts.first().filter(|_| label == Label::Why);
            let at = next.map_or(text.len(), |next| end_before(next.start));
            lines::replace(text, at..at, &format!("{gap}**{name}:** {value}")).trim().to_owned()
        }
    }
}

fn parts(text: &str) -> Vec<Part> {
    let lines = lines::scan(text);
    let mut parts: Vec<Part> = Vec::new();
    // Where the latest part ends at the latest, if another label follows it.
    let mut reach = 0;
    for (at, line) in lines.iter().enumerate() {
        for (label, span) in labels_in(line) {
            let (start, value) = (line.start + span.start, line.start + span.end);
            if let Some(last) = parts.last_mut().filter(|_| start <= reach) {
                last.value.end = start;
            }
            let (end, furthest) = ends(line, &lines[at + 1..], span.end);
            reach = furthest;
            parts.push(Part { label, start, value: value..end });
        }
    }
    for Part { value, .. } in &mut parts {
        let own = &text[value.clone()];
        let words = own.trim();
        value.start += if words.is_empty() { 0 } else { own.len() - own.trim_start().len() };
        value.end = value.start + words.len();
    }
    parts
}

/// Where the paragraph ends whose words start at the byte `from` of `line`, and where its section
/// does. A paragraph such as `See also …` may be no part of it.
fn ends(line: &Line, below: &[Line], from: usize) -> (usize, usize) {
    let is_bullet = |line: &Line| bullet(line.text.trim()).is_some();
    let is_sibling = |next: &Line| next.is_heading() || is_bullet(line) && is_bullet(next);
    let section = &below[..below.iter().position(is_sibling).unwrap_or(below.len())];
    let end_of = |own: &[Line]| own.last().map_or(line.end, |last| last.end);

    let words = line.text[from..].trim();
    let is_announcing = words.is_empty() || words.ends_with(':');
    let gap = section.iter().take_while(|next| is_announcing && !next.is_content()).count();
    let length = gap + section[gap..].iter().take_while(|next| next.is_content()).count();
    (end_of(if line.is_heading() { section } else { &section[..length] }), end_of(section))
}

/// With the bytes of each in the line: `## Why`, `- Why:`, or behind other words `**Why:**`.
fn labels_in(line: &Line) -> Vec<(Label, Range<usize>)> {
    if line.is_heading() {
        let named = NAMES.iter().find(|(name, _)| line.title().eq_ignore_ascii_case(name));
        return named.map(|&(_, label)| (label, 0..line.text.len())).into_iter().collect();
    }
    let lower = if line.class == lines::Class::Text {
        line.text.to_ascii_lowercase()
    } else {
        String::new()
    };
    let mut found = Vec::new();
    for (name, label) in NAMES {
        for form in [format!("**{name}:**"), format!("**{name}**:"), format!("{name}:")] {
            let Some(at) = lower.find(&form) else { continue };
            let before = &lower[..at];
            let opens_line = before.trim().is_empty()
                || bullet(&format!("{}x", before.trim_start())) == Some("x");
            if opens_line || form.starts_with('*') || before.ends_with(". ") {
                found.push((label, if opens_line { 0 } else { at }..at + form.len()));
                break;
            }
        }
    }
    found.sort_by_key(|(_, span)| span.start);
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_why_is_replaced_or_removed_and_the_rest_stays() {
        for (text, replaced, removed) in [
            ("A.", "A.\n\n**Why:** new", "A."),
            (
                "A. **Why:** old **How to apply:** B",
                "A. **Why:** new **How to apply:** B",
                "A. **How to apply:** B",
            ),
            ("A.\n\n**Why**: old\nolder\n\nSee B", "A.\n\n**Why**: new\n\nSee B", "A.\n\nSee B"),
            (
                "A.\nWhy: a\n\nb\n\nHow to apply: B",
                "A.\nWhy: new\n\nHow to apply: B",
                "A.\n\nHow to apply: B",
            ),
            ("A\n- Why: old\n- B", "A\n- Why: new\n- B", "A\n- B"),
            ("A\n\n## Why\n\na\n\nb\n\n## B", "A\n\n## Why\n\nnew\n\n## B", "A\n\n## B"),
            (
                "A\n\n**How to apply:** B",
                "A\n\n**Why:** new\n\n**How to apply:** B",
                "A\n\n**How to apply:** B",
            ),
            ("That is why: A", "That is why: A\n\n**Why:** new", "That is why: A"),
        ] {
            assert_eq!(with_part(text, Label::Why, "new", "\n\n"), replaced);
            assert_eq!(with_part(text, Label::Why, "", "\n\n"), removed);
        }
    }
}
