//! Reads a document as one entry, or as one for each of its sections.

use memkit_core::{Entry, EntryId, Extent, Kind, ListKey, When, dates, text};

use super::genre::{Genre, is_template, record_number};
use super::sections::{Section, sections};
use crate::format::item::{Item, Parsed};
use crate::format::note;
use crate::syntax::blocks::{self, ListKind, Shape};
use crate::syntax::fields::{self, FieldKey};
use crate::syntax::front_matter::FrontMatter;
use crate::syntax::lines::{self, Line};
use crate::syntax::record::RecordPart;
use crate::syntax::{checks, values};

/// A file of up to this size fits into one recall, and stays whole.
const SHORT_BYTES: usize = 2000;
/// A list needs this many items to be split into one lesson each.
const MIN_LESSONS: usize = 3;
const TITLE_UNITS: usize = 100;
/// Limits on what each section inherits from the headings above it and from the front matter.
const HEADING_UNITS: usize = 160;
const SUMMARY_UNITS: usize = 300;
const MAX_INHERITED: usize = 40;
/// Headings that name a part of a lesson. Those of a decision record count too.
const PARTS: [&str; 12] = [
    "solution",
    "fix",
    "cause",
    "root cause",
    "symptom",
    "symptoms",
    "lesson",
    "mistake",
    "rule",
    "prevention",
    "example",
    "what happened",
];

pub(crate) fn parse(path: &str, text: &str) -> Parsed {
    if is_template(note::stem(path)) {
        return Parsed::default();
    }
    // The note's problems are dropped: its keys are for another tool, so unreadable ones are fine.
    let Some(Item { entry: mut whole, .. }) = note::parse(path, text).items.pop() else {
        return Parsed::default();
    };
    let front = FrontMatter::parse(text).unwrap_or_default();
    add_foreign_triggers(&front, &mut whole.when);
    // Another tool may have a key of that name.
    whole.when.checks.retain(|check| checks::is_meant(&check.to_string()));

    let mut lines = lines::scan(text);
    lines.retain(|line| !front.span.contains(&line.start));
    let is_collection = is_collection(path);
    let entries = if !is_collection && is_record(&whole, &lines) {
        vec![Entry { kind: Kind::Decision, ..whole }]
    } else if !is_collection && text.len() <= SHORT_BYTES {
        Vec::from_iter(has_content(&lines).then_some(whole))
    } else {
        limit_lists(&mut whole);
        let all = sections(&lines, is_part);
        let is_example = |title: &&str| title.len() <= HEADING_UNITS && is_template(title);
        let kept = all
            .iter()
            .filter(|section| !section.above.iter().chain([&section.title]).any(is_example));
        kept.flat_map(|section| section_entries(&whole, section, &lines[section.lines.clone()]))
            .collect()
    };
    let items = entries.into_iter().map(|entry| Item { entry, ..Item::default() }).collect();
    Parsed { items, problems: Vec::new() }
}

/// Adds the triggers of other tools' rule files: `globs`, `applyTo`, `alwaysApply` and `trigger`.
fn add_foreign_triggers(front: &FrontMatter, when: &mut When) {
    let keys = ["globs", "applyto"].into_iter().filter_map(|name| front.get(name));
    // Commas separate the patterns even in quotes.
    let patterns = keys.flat_map(|key| key.list()).flat_map(|value| values::list(&value));
    let trigger = front.get("trigger").map(|key| key.word());
    if trigger.as_deref().is_none_or(|trigger| trigger == "glob") {
        when[ListKey::Paths].extend(patterns);
    }

    let always = front.get("alwaysapply").and_then(|key| values::truth(&key.word()));
    when.always |= always == Some(true) || trigger.as_deref() == Some("always_on");
}

/// Whether the file is named as a log of decisions or lessons.
fn is_collection(path: &str) -> bool {
    matches!(Genre::named(note::file_name(path)), Genre::Decisions | Genre::Lessons)
}

/// Whether the file is a single decision record rather than a log of several.
fn is_record(whole: &Entry, lines: &[Line]) -> bool {
    let path = &whole.id.path;
    let is_filed =
        Genre::of(path) == Genre::Decisions && note::stem(path).contains(char::is_numeric);
    let decisions = lines.iter().filter(|line| line.record_part() == Some(RecordPart::Decision));
    is_filed || whole.kind == Kind::Decision && decisions.count() == 1
}

/// Whether `heading` continues `section`, as `### Context` does under `## Use Go`. Under a file's
/// title it starts a section like any other.
fn is_part(heading: &Line, section: &Section) -> bool {
    let title = heading.title();
    let is_named =
        RecordPart::named(title).is_some() || PARTS.contains(&text::spaced_words(title).trim());
    is_named && section.level > 1 && heading.level().is_some_and(|level| level > section.level)
}

/// Whether `lines` hold more than headings or a table of contents.
fn has_content(lines: &[Line]) -> bool {
    let body =
        lines.iter().filter(|line| line.is_body() && line.text.contains(char::is_alphanumeric));
    let is_link = |line: &&Line| line.text.contains("](#") || line.text.contains(".md)");
    let (links, all) = (body.clone().filter(is_link).count(), body.count());
    all > 0 && (links < 3 || links * 3 < all * 2)
}

/// The entries of one section. They inherit the front matter of `whole`, the entry for the file.
fn section_entries(whole: &Entry, section: &Section, lines: &[Line]) -> Vec<Entry> {
    let below = &lines[usize::from(section.level > 0)..];
    if !has_content(below) {
        return Vec::new();
    }
    let path = &whole.id.path;
    let title = if section.title.is_empty() { &whole.title } else { section.title };
    let title = &*text::truncate(title, HEADING_UNITS);
    let part = |first: usize, last: usize, title: &str, above: &[&str]| Entry {
        id: EntryId::new(path, Extent::Lines { first, last }),
        title: text::one_line(title),
        summary: if above.is_empty() {
            text::truncate(&whole.summary, SUMMARY_UNITS)
        } else {
            breadcrumb(above)
        },
        group: breadcrumb(above),
        date: dates::find(title).and_then(|found| found.day()).map(|day| day.to_string()),
        when: whole.when.clone(),
        ..Entry::default()
    };

    let items = items_in(path, section, below);
    if !items.is_empty() {
        let above = [&section.above[..], &[title]].concat();
        let item = |block: blocks::Block| {
            let title = text::headline(&block.text.replace("**", ""), TITLE_UNITS);
            Entry { body: block.text, ..part(block.line, block.last_line, &title, &above) }
        };
        return items.into_iter().map(item).collect();
    }

    let last = lines.last().map_or(1, |line| line.number);
    let body = lines::visible(below).trim().trim_end_matches("\n---").trim_end().to_owned();
    let mut entry = Entry { body, ..part(lines[0].number, last, title, &section.above) };
    // The section may be one decision record in a log of them.
    let alone = note::parse(path, &format!("# {title}\n\n{}", entry.body)).items.pop();
    if let Some(Entry { kind, status, superseded_by, date, .. }) = alone.map(|item| item.entry) {
        let is_numbered = Genre::of(path) == Genre::Decisions && record_number(title).is_some();
        entry.kind = if is_numbered { Kind::Decision } else { kind };
        (entry.status, entry.superseded_by) = (status, superseded_by);
        entry.date = entry.date.or(date);
    }
    vec![entry]
}

fn breadcrumb(headings: &[&str]) -> String {
    Vec::from_iter(headings.iter().map(|heading| text::truncate(heading, HEADING_UNITS)))
        .join(" > ")
}

/// Caps the cue and trigger lists, since every section gets a copy of them.
fn limit_lists(whole: &mut Entry) {
    for list in &mut whole.when.lists {
        list.retain(|value| value.len() <= SUMMARY_UNITS);
        list.truncate(MAX_INHERITED);
    }
    whole.when.checks.truncate(MAX_INHERITED);
}

/// The items of a section that is a list of lessons or decisions. Empty if the section is a single
/// one, as told by a date or a number in its heading, or by labels such as `- Mistake:`.
fn items_in<'a>(path: &str, section: &Section, lines: &[Line<'a>]) -> Vec<blocks::Block<'a>> {
    let is_single =
        section.title.contains(char::is_numeric) && section.title.split_whitespace().count() > 2;
    if !is_collection(path) || is_single || lines.iter().any(Line::is_heading) {
        return Vec::new();
    }
    let blocks = blocks::split(lines, ListKind::Notes);
    let is_item = |block: &blocks::Block| {
        let label = block.text.split_once(':').map_or("", |(label, _)| label.trim_matches('*'));
        let is_part =
            PARTS.iter().any(|part| text::spaced_words(label).starts_with(&format!(" {part} ")))
                || RecordPart::named(label).is_some()
                || fields::of_line(&block.text)
                    .is_some_and(|(key, _)| matches!(key, FieldKey::Date | FieldKey::Status));
        block.shape == Shape::Bullet && !is_part
    };
    let has_enough = blocks.iter().filter(|block| is_item(block)).count() >= MIN_LESSONS;
    // The first block may be an introduction.
    if has_enough && blocks[1..].iter().all(is_item) { blocks } else { Vec::new() }
}
