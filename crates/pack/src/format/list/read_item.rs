//! Reads one block as an entry: its fields, its date, its title and its text.

use memkit_core::dates::{self, Date, Order};
use memkit_core::{Entry, EntryId, Extent, Kind, Problem, text};

use super::headings::{Above, MORE, says_done, says_open};
use super::status::Clues;
use super::waiting;
use crate::format::apply::apply;
use crate::format::item::{Item, Weight};
use crate::format::record;
use crate::syntax::blocks::{Block, Shape};
use crate::syntax::checks;
use crate::syntax::fields::{Field, FieldKey, Fields};
use crate::syntax::record::RecordPart;

/// Placeholders that people write in an empty list.
const PLACEHOLDERS: [&str; 8] =
    ["", "none", "none yet", "nothing", "nothing yet", "n a", "tbd", "empty"];
/// The words of a line such as `Still open:` take fewer bytes than this.
const CAPTION_BYTES: usize = 30;
const TITLE_LENGTH: usize = 100;
const HEADING_LENGTH: usize = 300;

/// What a block's entry depends on besides the block itself.
pub(super) struct ReadContext<'a> {
    pub path: &'a str,
    pub kind: Kind,
    pub order: Order,
    pub above: &'a Above,
}

/// Reads `text` as one item typed on its own.
pub fn read_one(text: &str, kind: Kind) -> Option<Entry> {
    let block = Block { line: 1, last_line: 1, text: text.to_owned(), ..Block::default() };
    read_alone("", &block, kind, &mut Vec::new()).map(|item| item.entry)
}

/// Reads a block that is no part of a list.
pub(crate) fn read_alone(
    path: &str,
    block: &Block,
    kind: Kind,
    problems: &mut Vec<Problem>,
) -> Option<Item> {
    let above = Above::new(&block.above, block.heading);
    read(block, &ReadContext { path, kind, order: Order::Unknown, above: &above }, problems)
}

/// The entry that `block` holds, unless it is only a placeholder such as "none yet".
pub(super) fn read(
    block: &Block,
    context: &ReadContext,
    problems: &mut Vec<Problem>,
) -> Option<Item> {
    let &ReadContext { path, kind, order, above } = context;
    let content =
        Content::literal(&block.text, kind).unwrap_or_else(|| Content::plain(&block.text, kind));
    let clues = Clues::new(block.tick, above, content.markup());
    if !content.is_literal && is_placeholder(block, &content.text, &clues.words) {
        return None;
    }

    let mut entry = Entry {
        id: EntryId::new(path, Extent::Lines { first: block.line, last: block.last_line }),
        kind,
        group: above.group.clone(),
        repeat: content.fields.repeat,
        ..Entry::default()
    };
    let weight = match content.fields.get(FieldKey::Weight) {
        Some("major") => Weight::Major,
        _ => clues.weight(),
    };
    apply(&content.fields, order, &mut entry, problems);
    if checks::are_nested_in(content.markup()) {
        let message = "has checks on several lines, which in an item are only text";
        let remedy = "write each on one line, as in (checks: `{at: {run: git push}, guard: ask}`)";
        problems.push(Problem::at(&entry.id, message, remedy));
    }
    let doubt = clues.reading(&content.fields, &entry).settle(&mut entry);

    let statement = take_date(&content, block.heading, order, &mut entry, problems);
    entry.title = title(statement);
    if kind == Kind::Waiting {
        waiting::infer(statement, order, &mut entry, problems);
    } else if kind == Kind::Note && block.heading != MORE {
        entry.summary = text::truncate(block.heading, HEADING_LENGTH);
    }
    let drops_date = opens_with_day(&entry) && !statement.is_empty();
    entry.body = if drops_date { statement.to_owned() } else { content.text };

    let (span, header) = (block.span.clone(), block.header.clone());
    Some(Item { entry, span, weight, header, doubt, ..Item::default() })
}

/// Whether the entry's line starts with its day, which is no part of its text:
/// `- 2026-01-09: Use Postgres`.
pub(super) fn opens_with_day(entry: &Entry) -> bool {
    matches!(entry.kind, Kind::Decision | Kind::Diary) && entry.day().is_some()
}

/// An item's text, and the fields that were taken out of it.
struct Content {
    text: String,
    fields: Fields,
    /// Whether the text was written as a JSON string.
    is_literal: bool,
}

impl Content {
    fn plain(item: &str, kind: Kind) -> Self {
        let mut fields = Fields::default();
        // In `Renew the certificate (expires: 2027-01-15)`, it is not the item that expires.
        fields.ignored =
            (!matches!(kind, Kind::Note | Kind::Decision)).then_some(FieldKey::Expires);
        let text = fields.extract(item);
        if let Some(status) = record::status_under_heading(&text) {
            fields.push(Field::single(FieldKey::Status, status));
        }
        Self { text, fields, is_literal: false }
    }

    /// An item that is one JSON string and then only fields: `"~~a~~ (due: b)" (owner: Sam)`.
    fn literal(item: &str, kind: Kind) -> Option<Self> {
        if !item.starts_with('"') {
            return None;
        }
        let mut strings = serde_json::Deserializer::from_str(item).into_iter::<String>();
        let text = strings.next()?.ok()?;

        let rest = Self::plain(&item[strings.byte_offset()..], kind);
        rest.text.is_empty().then_some(Self { text, fields: rest.fields, is_literal: true })
    }

    /// The text to search for status marks and a leading date. Empty for a literal.
    fn markup(&self) -> &str {
        if self.is_literal { "" } else { &self.text }
    }
}

/// Whether the block is no real item: `- None yet`, `- …`, a caption such as `Still open:`, or
/// navigation.
fn is_placeholder(block: &Block, text: &str, words: &str) -> bool {
    let says_status =
        text.starts_with("**") && text.ends_with("**") && (says_done(text) || says_open(text));
    let is_caption = block.shape == Shape::Plain
        && (text.trim_end_matches('*').ends_with(':') && words.len() < CAPTION_BYTES
            || says_status);
    let is_decoration = block.tick.is_none() && (is_caption || is_navigation(block, text));
    is_decoration || PLACEHOLDERS.contains(&words.trim())
}

/// `- [Setup](#setup)` in a table of contents, `[1]: https://…`, and `<a id="top"></a>`.
fn is_navigation(block: &Block, text: &str) -> bool {
    let mut lines = text.lines().map(|line| line.trim_start_matches([' ', '-', '*']));
    if lines.all(|line| line.starts_with('[') && line.contains("](#") && line.ends_with(')')) {
        return true;
    }
    let label = text.strip_prefix('[').and_then(|rest| rest.split_once(']'));
    let is_definition = label.is_some_and(|(_, rest)| rest.starts_with(": "));
    let is_tags = text.starts_with('<') && text.ends_with('>') && !text.contains('\n');
    block.shape == Shape::Plain && (is_definition || is_tags)
}

/// Dates `entry`, unless a field has done so, and returns its text without that date at the start.
fn take_date<'a>(
    content: &'a Content,
    heading: &str,
    order: Order,
    entry: &mut Entry,
    problems: &mut Vec<Problem>,
) -> &'a str {
    let text = content.text.as_str();
    // The date may follow `[`, `**` or `~~`.
    let opening = order.find(content.markup()).filter(|found| found.range.start <= "**".len());
    let Some(opening) = opening else {
        // `Use Postgres, agreed 9 Jan 2026`, or a decision under `## 2026-01-09`.
        if entry.date.is_none() && entry.kind == Kind::Decision {
            entry.date =
                [text, heading].iter().find_map(|words| Some(order.find(words)?.shown(words)));
        }
        return without_bold_end(text);
    };

    let shown = opening.shown(text);
    if entry.date.is_none() && opening.date == Date::Ambiguous {
        let message = format!("`{shown}` could be two dates");
        problems.push(Problem::at(&entry.id, message, dates::REMEDY));
    }
    // If a field gives another date, this one is part of what the item says.
    if entry.date.as_ref().is_some_and(|date| *date != shown) {
        return without_bold_end(text);
    }

    entry.date = Some(shown);
    without_bold_end(text[opening.range.end..].trim_start_matches(is_separator))
}

fn is_separator(ch: char) -> bool {
    ch.is_whitespace() || "-—–:]~".contains(ch)
}

/// Drops the stars that are left when the date is cut from `**2026-01-09**: Use Postgres`.
fn without_bold_end(text: &str) -> &str {
    text.strip_prefix("** ").or_else(|| text.strip_prefix("**: ")).unwrap_or(text)
}

/// The `Term` of `**Term:** meaning`, or else the first line up to its `**Why:**`.
fn title(statement: &str) -> String {
    // In a record that opens with `## Decision` or `## Context`, the heading says nothing.
    let is_record = statement.lines().next().and_then(RecordPart::named).is_some();
    let decided = is_record.then(|| RecordPart::Decision.lines_in(statement).next()).flatten();
    let statement = decided.unwrap_or(statement);

    if let Some((bold, _)) = statement.strip_prefix("**").and_then(|rest| rest.split_once("**")) {
        return bold.trim_end_matches(':').to_owned();
    }
    let claim = statement.split_once(" **Why:**").map_or(statement, |(claim, _)| claim);
    text::headline(claim, TITLE_LENGTH)
}
