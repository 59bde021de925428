//! Takes the fields out of an item's text.

use super::key::{Field, FieldKey};
use crate::syntax::bullet::bullet;
use crate::syntax::record::RecordPart;
use crate::syntax::{checks, values};

/// Labels that belong to an item but stay part of its text.
const PROSE_LABELS: [&str; 9] = [
    "why",
    "reason",
    "because",
    "rationale",
    "how to apply",
    "decision",
    "blocked by",
    "unblocked by",
    "unblocks",
];

/// How many `(` are tried as the start of a group. It bounds the work on a line full of brackets.
const MAX_OPENINGS: usize = 40;

/// The fields of one item, in the order in which they were found. A key may come twice.
#[derive(Clone, Debug, Default)]
pub(crate) struct Fields {
    found: Vec<Field>,
    /// The number in `<!-- repeat 1 -->`.
    pub repeat: u32,
    /// A key that is read as ordinary text in this item.
    pub ignored: Option<FieldKey>,
}

impl Fields {
    /// Takes the fields out of an item's text, and returns the rest.
    ///
    /// Any line may end in a group: `Call (due: 2027-01-15)`. Any line but the first may be a field
    /// as a whole: `- **Due:** 2027-01-15`.
    pub(crate) fn extract(&mut self, text: &str) -> String {
        let mut lines = text.split('\n');
        let mut kept = vec![self.take_trailing(lines.next().unwrap_or(""))];
        // The status of an option that was turned down is not the decision's.
        let mut is_about_options = false;
        for line in lines {
            if let Some(part) = line.strip_prefix('#').and_then(RecordPart::named) {
                is_about_options = part == RecordPart::Alternatives;
            }
            if let Some((key, value)) = of_line(line)
                && !value.is_empty()
                && self.accepts(key, value)
                && !(is_about_options && key == FieldKey::Status)
                // `Added: a page for the demo` is no date.
                && (key != FieldKey::Date || value.contains(char::is_numeric))
            {
                // Brackets in a check's pattern are no group of fields.
                let is_whole = key == FieldKey::Checks && value.ends_with(['}', ']', '`', '"']);
                let value = if is_whole { value.to_owned() } else { self.take_trailing(value) };
                self.push_raw(key, &value);
            } else {
                kept.push(self.take_trailing(line));
            }
        }
        kept.join("\n").trim().to_owned()
    }

    pub(crate) fn push(&mut self, mut field: Field) {
        field.values.retain(|value| !field.key.is_unset_by(value));
        self.found.push(field);
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Field> {
        self.found.iter()
    }

    /// The first value that this key is given.
    pub(crate) fn get(&self, key: FieldKey) -> Option<&str> {
        let mut fields = self.iter().filter(|field| field.key == key);
        fields.find_map(|field| field.values.first()).map(String::as_str)
    }

    /// Takes the groups of fields and the comments off the end of one line, last first.
    ///
    /// What is no field stays: `Call (urgent; owner: Sam) soon` leaves `Call (urgent) soon`.
    fn take_trailing(&mut self, line: &str) -> String {
        let mut rest = line;
        let mut remarks = Vec::new();
        // Words after the fields. Only one such run is allowed, for a group between two runs of
        // words is part of the sentence.
        let mut tail = "";

        loop {
            let trimmed = rest.trim_end();
            if let Some(before) = self.take_comment(trimmed) {
                rest = before.trim_end();
                continue;
            }

            let Some((open, after)) = trimmed.rsplit_once(')') else { break };
            if !tail.is_empty() && !after.is_empty() {
                break;
            }
            let Some(group) = Group::ending(open) else { break };
            if tail.is_empty() {
                tail = after.trim_start_matches('.');
            }
            self.take_parts(&group.parts, &mut remarks);
            rest = group.before.trim_end();
        }

        if remarks.is_empty() {
            return [rest, tail].concat();
        }
        format!("{rest} ({}){tail}", remarks.join("; "))
    }

    /// What stands before the comment that ends `line`. `<!-- added 2026-01-09 -->` is a date.
    fn take_comment<'a>(&mut self, line: &'a str) -> Option<&'a str> {
        if !line.ends_with("-->") {
            return None;
        }
        let (before, comment) = line.rsplit_once("<!--")?;
        let words = comment.strip_suffix("-->").unwrap_or("").trim();
        if let Some(day) = words.strip_prefix("added ") {
            self.push_raw(FieldKey::Date, day);
        }
        if let Some(Ok(repeat)) = words.strip_prefix("repeat ").map(str::parse) {
            self.repeat = repeat;
        }
        Some(before)
    }

    /// Keeps the parts that are fields, and adds the others to `remarks`.
    fn take_parts<'a>(&mut self, parts: &[&'a str], remarks: &mut Vec<&'a str>) {
        for part in parts {
            if let Some((key, value)) = of_part(part)
                && self.accepts(key, value)
            {
                self.push_raw(key, value);
            } else {
                remarks.push(part.trim());
            }
        }
    }

    fn accepts(&self, key: FieldKey, value: &str) -> bool {
        self.ignored != Some(key) && key.takes(value)
    }

    fn push_raw(&mut self, key: FieldKey, value: &str) {
        let values = match key {
            FieldKey::List(_) => values::list(value),
            FieldKey::Checks => checks::inline_items(value).into_iter().map(Into::into).collect(),
            _ => vec![values::unquote(value)],
        };
        self.push(Field { key, values });
    }
}

/// Whether `line` opens with a field's name, or with a label such as `**Why:**`.
///
/// `Done: the import` doesn't count, as it more often starts an item of its own.
pub(crate) fn is_label(line: &str) -> bool {
    let Some((word, value)) = split_label(line) else { return false };
    FieldKey::labelled(word, value).is_some_and(|key| key != FieldKey::Done)
        || PROSE_LABELS.iter().any(|prose| word.trim_matches('*').eq_ignore_ascii_case(prose))
}

/// The field that `line` is as a whole, and its value: `**Date:** 2026-03-05`.
pub(crate) fn of_line(line: &str) -> Option<(FieldKey, &str)> {
    let (word, value) = split_label(line)?;
    Some((FieldKey::labelled(word, value)?, value))
}

/// Splits a line of the form `word: value`, with or without a bullet.
fn split_label(line: &str) -> Option<(&str, &str)> {
    let line = line.trim();
    let (word, mut value) = bullet(line).unwrap_or(line).split_once(':')?;
    // In `**Due:** May` the bold ends after the colon. In `path: **/a` the stars are a glob.
    if word.starts_with("**") && !word.ends_with("**") {
        value = value.strip_prefix("**").unwrap_or(value);
    }
    Some((word, value.trim()))
}

/// Brackets with at least one field in them.
pub(super) struct Group<'a> {
    /// The line up to the `(`.
    pub before: &'a str,
    pub parts: Vec<&'a str>,
}

impl<'a> Group<'a> {
    /// The group that a `)` after `open` closes.
    ///
    /// `Call (due: 2027-01-15)` has one. `Call (closed on Mondays)` has no field, and in
    /// `load(path: a)` the brackets are part of a word.
    pub(super) fn ending(open: &'a str) -> Option<Self> {
        for (at, _) in open.rmatch_indices('(').take(MAX_OPENINGS) {
            let Some(parts) = values::split_outside(&open[at + 1..], ends_part) else { continue };
            let before = &open[..at];
            let stands_free = before.is_empty() || before.ends_with([' ', ')', '.']);
            if stands_free && parts.iter().any(|part| of_part(part).is_some()) {
                return Some(Self { before, parts });
            }
        }
        None
    }
}

/// A `;` always ends a part, and a `,` only before another field: `paths: a, b, owner: Sam`.
fn ends_part(rest: &str) -> bool {
    rest.starts_with(';') || rest.strip_prefix(',').and_then(of_part).is_some()
}

/// The field that one part of a group names, and its value.
pub(super) fn of_part(part: &str) -> Option<(FieldKey, &str)> {
    let (word, value) = part.split_once(':')?;
    Some((FieldKey::labelled(word, value)?, value))
}
