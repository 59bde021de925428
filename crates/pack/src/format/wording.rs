//! The parts of an entry's text: what it claims, its why, and how to apply it.

use std::ops::Range;

use memkit_core::reason;

use crate::syntax::bullet::bullet;
use crate::syntax::lines::{self, Class, Line};
use crate::syntax::record::RecordPart;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Label {
    Why,
    How,
}

fn names() -> impl Iterator<Item = (&'static str, Label)> {
    reason::LABELS.into_iter().map(|name| (name, Label::Why)).chain([("how to apply", Label::How)])
}

struct LabelledPart {
    label: Label,
    /// Where its label starts.
    start: usize,
    value: Range<usize>,
}

/// The bytes of what `text` states: from after its first `lead` bytes to its first label or its
/// next section. In a decision record, it is the part `Decision`.
pub fn claim(text: &str, mut lead: usize) -> Range<usize> {
    let lines = lines::scan(text);
    let decision = lines.iter().find(|line| line.record_part() == Some(RecordPart::Decision));
    if let Some(heading) = decision {
        lead = lead.max(heading.start + heading.text.len());
    }
    let words = text.len() - text[lead..].trim_start().len();
    let section =
        lines.iter().find(|line| line.start > words && line.is_heading()).map(|line| line.start);
    let label = parts(text).iter().map(|part| part.start).find(|&start| start >= lead);
    let part = &text[lead..section.into_iter().chain(label).min().unwrap_or(text.len())];
    let start = lead + part.len() - part.trim_start().len();
    start..start.max(lead + part.trim_end().len())
}

/// Like [`claim`], for an item. The details below it stay apart: `- a step`, or `Notes: …`.
pub fn claim_of_item(text: &str, lead: usize) -> Range<usize> {
    let whole = claim(text, lead);
    let is_detail = |line: &Line| {
        let words = line.text.trim();
        let first = words.split(' ').next().unwrap_or("").trim_matches('*');
        line.start > whole.start && (bullet(words).is_some() || first.ends_with(':'))
    };
    let detail = lines::scan(text).into_iter().find(is_detail);
    let end = detail.map_or(whole.end, |line| line.start.min(whole.end));
    whole.start..whole.start + text[whole.start..end].trim_end().len()
}

/// Like [`claim`], with all the sections up to the first label.
pub fn whole_claim(text: &str, lead: usize) -> Range<usize> {
    let label = parts(text).iter().map(|part| part.start).find(|&start| start >= lead);
    let end = lead.max(text[..label.unwrap_or(text.len())].trim_end().len());
    end.min(text.len() - text[lead..].trim_start().len())..end
}

/// The words that a summary of `text` must stay in step with: its claim, and all its numbers.
pub fn key_words(text: &str) -> String {
    let numbers = text.split_whitespace().filter(|word| word.contains(char::is_numeric));
    [&text[claim(text, 0)]].into_iter().chain(numbers).collect::<Vec<_>>().join(" ")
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
            let next = if label == Label::Why { parts.first() } else { None };
            let at = next.map_or(text.len(), |next| end_before(next.start));
            lines::replace(text, at..at, &format!("{gap}**{name}:** {value}")).trim().to_owned()
        }
    }
}

/// The first part under each label. A part ends with its paragraph or its section.
fn parts(text: &str) -> Vec<LabelledPart> {
    let lines = lines::scan(text);
    let mut labels: Vec<(usize, Label, Range<usize>)> = Vec::new();
    for (at, line) in lines.iter().enumerate() {
        for (label, span) in labels_in(line) {
            let span = line.start + span.start..line.start + span.end;
            let is_new =
                labels.iter().all(|(_, seen, other)| *seen != label && other.end <= span.start);
            if is_new {
                labels.push((at, label, span));
            }
        }
    }

    let part = |index: usize| {
        let (at, label, span) = labels[index].clone();
        let next = labels.get(index + 1).map_or(text.len(), |(.., next)| next.start);
        let part = &text[span.end..next.min(end(&lines[at..], span.end - lines[at].start))];
        let start = span.end
            + if part.trim().is_empty() { 0 } else { part.len() - part.trim_start().len() };
        LabelledPart { label, start: span.start, value: start..start + part.trim().len() }
    };
    (0..labels.len()).map(part).collect()
}

/// The end of the part whose text starts at offset `from` in the first of `lines`.
fn end(lines: &[Line], from: usize) -> usize {
    let (line, below) = (&lines[0], &lines[1..]);
    let is_bullet = |line: &Line| bullet(line.text.trim()).is_some();
    let is_sibling = |next: &Line| {
        next.is_heading()
            || is_bullet(line) && is_bullet(next)
            || !line.is_heading() && next.text.starts_with("**")
    };
    let mut part = &below[..below.iter().position(is_sibling).unwrap_or(below.len())];
    if !line.is_heading() {
        // After `Why:` or `There are two reasons:`, the words may follow an empty line.
        let words = line.text[from..].trim();
        let is_announcing = words.is_empty() || words.ends_with(':');
        let gap = part.iter().take_while(|next| is_announcing && !next.is_content()).count();
        part = &part[..gap + part[gap..].iter().take_while(|next| next.is_content()).count()];
    }
    part.last().unwrap_or(line).end
}

/// The labels in `line`, with their byte ranges: `## Why`, `- Why:`, or `**Why:**` after other
/// words.
fn labels_in(line: &Line) -> Vec<(Label, Range<usize>)> {
    if line.is_heading() {
        let named = names().find(|(name, _)| line.title().eq_ignore_ascii_case(name));
        return named.map(|(_, label)| (label, 0..line.text.len())).into_iter().collect();
    }
    if line.class != Class::Text || !line.text.contains(':') {
        return Vec::new();
    }
    let lower = line.text.to_ascii_lowercase();
    let words = bullet(lower.trim()).unwrap_or(lower.trim());
    let mut found = Vec::new();
    for (name, label) in names() {
        let forms = [format!("**{name}:**"), format!("**{name}**:"), format!("{name}:")];
        let Some((at, form)) = forms.iter().find_map(|form| Some((lower.find(form)?, form))) else {
            continue;
        };
        if words.starts_with(form) {
            found.push((label, 0..at + form.len()));
        } else if form.starts_with('*') || name == "why" && lower[..at].ends_with(". ") {
            found.push((label, at..at + form.len()));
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
                "A.\nWhy: a\n\nB\n\nHow to apply: C",
                "A.\nWhy: new\n\nB\n\nHow to apply: C",
                "A.\n\nB\n\nHow to apply: C",
            ),
            ("A. Reason: B\n\n**Why:** old", "A. Reason: B\n\n**Why:** new", "A. Reason: B"),
            ("A **Why:**Reason:** B", "A **Why:**new", "A"),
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
