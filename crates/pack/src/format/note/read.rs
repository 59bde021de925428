//! Reads a note, with or without front matter.

use chrono::NaiveDate;
use memkit_core::dates::Order;
use memkit_core::paths::{stem, untagged};
use memkit_core::secrets::Allowlist;
use memkit_core::{Entry, EntryId, Extent, Kind, NoteType, Problem, Status, dates, text};

use crate::format::apply::{apply, stated_status};
use crate::format::item::{Item, Parsed};
use crate::format::record;
use crate::syntax::fields::{Field, FieldKey, Fields};
use crate::syntax::front_matter::{FrontMatter, Key};
use crate::syntax::lines::{self, Class};
use crate::syntax::record::RecordPart;
use crate::syntax::values;

/// The keys of [`Entry::told`] and [`Entry::learned_from`].
pub const TOLD: &str = "told";
pub const LEARNED: &str = "learned";

/// Keys in which other tools keep a date, in order of preference.
const DATE_KEYS: [&str; 3] = ["modified", "updated", "created"];

/// The file's one entry, or none if the file is empty.
pub(crate) fn parse(path: &str, file: &str) -> Parsed {
    let content = &*text::strip_ansi(file);
    let front = FrontMatter::parse(content).unwrap_or_default();
    let body = body(content, &front);
    let outline = outline(&body);
    let mut entry = Entry {
        id: EntryId::new(path, Extent::File),
        title: title(path, &front, &outline),
        summary: first_text(&front, &["description", "summary"]).unwrap_or_default(),
        body,
        ..Entry::default()
    };
    entry.told = front.get(TOLD).map_or(0, |key| times_told(&key.word()));
    entry.learned_from = first_text(&front, &[LEARNED]);
    entry.when.add_checks(front.checks());

    let mut parsed = Parsed::default();
    let mut fields = fields(&front);
    // Whoever has given a note a type keeps its status in the front matter too.
    let is_typed = fields.get(FieldKey::Type).is_some();
    for field in record::fields(&outline) {
        if fields.get(field.key).is_none() && (!is_typed || field.key == FieldKey::Date) {
            fields.push(field);
        }
    }
    apply(&fields, Order::Unknown, &mut entry, &mut parsed.problems);
    let doubt = stated_status(&fields, &entry).and_then(|reading| reading.settle(&mut entry));
    if entry.status != Status::Superseded && fields.get(FieldKey::Status).is_some_and(is_needs_yes)
    {
        entry.status = Status::NeedsYes;
    }
    if entry.date.is_none() {
        entry.date = implied_day(path, &front).map(|day| day.to_string());
    }
    let is_record = entry.note_type.is_none()
        && fields.get(FieldKey::Status).is_some()
        && RecordPart::Decision.is_in(&outline);
    if is_record || entry.note_type == Some(NoteType::Decision) {
        entry.kind = Kind::Decision;
    }

    parsed.problems.extend(front_matter_problem(path, content, &front));
    if !entry.body.is_empty() || !front.keys.is_empty() {
        parsed.items.push(Item { entry, span: 0..file.len(), doubt, ..Item::default() });
    }
    parsed
}

fn front_matter_problem(path: &str, content: &str, front: &FrontMatter) -> Option<Problem> {
    if front.span.is_empty() && opens_like_front_matter(content) {
        let message = "the front matter is never closed, so it is read as text";
        return Some(Problem::new(path, 1, message, "end it with a line of ---"));
    }
    let message = format!("the key `{}` is no part of any check", front.stray_check_key()?);
    let remedy = "checks go under `checks`, each with its `unless` indented like its `at`";
    Some(Problem::new(path, 1, message, remedy))
}

/// The count in `told: 3`. Any other value that isn't a no, such as `yes`, counts as once.
fn times_told(value: &str) -> u32 {
    let count = value.split_whitespace().next().and_then(|word| word.parse().ok());
    count.unwrap_or(u32::from(!values::says_none(value) && values::truth(value) != Some(false)))
}

fn is_needs_yes(status: &str) -> bool {
    text::spaced_words(status).trim() == "needs yes"
}

/// The note's body: a title above the front matter, stray lines inside it, and the text below.
fn body(content: &str, front: &FrontMatter) -> String {
    let above = content[..front.span.start].trim();
    let stray = front.stray.join("\n");
    let below = without_marks(&content[front.span.end..]).trim_matches('\n').trim_end();

    let mut parts = vec![above, &stray, below];
    parts.retain(|part| !part.is_empty());
    parts.join("\n\n")
}

/// `text` without the secret allowlist marks at its start.
pub(super) fn without_marks(mut text: &str) -> &str {
    while Allowlist::is_mark(text) {
        text = text.split_once('\n').map_or("", |(_, rest)| rest);
    }
    text
}

/// The lines of `body` that are neither comments nor code, with a `#` for every heading.
fn outline(body: &str) -> String {
    let mut outline = String::new();
    for line in lines::scan(body) {
        match line.class {
            Class::Heading(_) => outline += &format!("# {}\n", line.title()),
            Class::Text => outline += &format!("{}\n", line.text),
            Class::Blank | Class::Hidden | Class::Fenced => {}
        }
    }
    outline
}

/// The note's title: from a key, a heading on the first line, or the file's name (`my_note.md`
/// gives `my note`).
fn title(path: &str, front: &FrontMatter, body: &str) -> String {
    first_text(front, &["name", "title"])
        .or_else(|| opening_heading(body).map(str::to_owned))
        .unwrap_or_else(|| untagged(path).replace(['-', '_'], " "))
}

fn opening_heading(body: &str) -> Option<&str> {
    let words = body.lines().next()?.strip_prefix('#')?.trim_start_matches('#');
    Some(words.strip_prefix(' ')?.trim())
}

/// The text of the first of these keys that has any.
fn first_text(front: &FrontMatter, names: &[&str]) -> Option<String> {
    let keys = names.iter().filter_map(|name| front.get(name));
    keys.map(Key::text).find(|text| !text.is_empty())
}

/// The keys that are fields. Lists add up, as with `aliases` and `tags`; otherwise the first wins.
fn fields(front: &FrontMatter) -> Fields {
    let mut fields = Fields::default();
    for written in &front.keys {
        match FieldKey::named(&written.name) {
            // Only list items have a due date, and checks are read apart.
            None | Some(FieldKey::Due | FieldKey::Checks) => {}
            Some(key) if key.is_list() => fields.push(Field { key, values: written.list() }),
            Some(key) if fields.get(key).is_some() => {}
            Some(key) => fields.push(Field { key, values: vec![written.word()] }),
        }
    }
    fields
}

/// The day in a name such as `2026-01-09-retro.md`, or in a key such as `updated`.
fn implied_day(path: &str, front: &FrontMatter) -> Option<NaiveDate> {
    let mut stamps = DATE_KEYS.iter().filter_map(|name| front.get(name));
    day_in(stem(path)).or_else(|| stamps.find_map(|key| day_in(&key.word())))
}

fn day_in(text: &str) -> Option<NaiveDate> {
    dates::find(text)?.day()
}

/// Whether `content` starts with `---`, and has `name:` or `description:` in its first four lines.
fn opens_like_front_matter(content: &str) -> bool {
    let mut first_lines = content.lines().take(4);
    content.trim_start().starts_with("---\n")
        && first_lines.any(|line| line.starts_with("name:") || line.starts_with("description:"))
}
