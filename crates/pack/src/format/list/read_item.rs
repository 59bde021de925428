//! Reads one block as an entry: its fields, its date, its title and its text.

use memkit_core::dates::{self, Date, Found};
use memkit_core::{Entry, EntryId, Extent, Kind, Problem, text};

use super::headings::MORE;
use super::status::Clues;
use super::waiting;
use crate::format::apply::apply;
use crate::format::item::{Item, Weight};
use crate::syntax::blocks::{Block, Shape};
use crate::syntax::fields::{FieldKey, Fields};

/// What people write in a list that has no items.
const STAND_INS: [&str; 8] =
    ["", "none", "none yet", "nothing", "nothing yet", "n a", "tbd", "empty"];
/// The words of a line such as `Still open:` take fewer bytes than this.
const CAPTION_BYTES: usize = 30;
const TITLE_LENGTH: usize = 100;

/// Reads `text` as one item typed on its own.
pub fn read_one(text: &str, kind: Kind) -> Option<Entry> {
    let block = Block {
        line: 1,
        last_line: 1,
        span: 0..0,
        text: text.to_owned(),
        ticked: None,
        shape: Shape::Bullet(0),
        heading: "",
    };
    read("", &block, kind, &mut Vec::new()).map(|item| item.entry)
}

/// The entry that `block` holds, unless it is only a stand-in such as "none yet".
pub(crate) fn read(
    path: &str,
    block: &Block,
    kind: Kind,
    problems: &mut Vec<Problem>,
) -> Option<Item> {
    let content = Content::literal(&block.text).unwrap_or_else(|| Content::plain(&block.text));
    let clues = Clues::new(block, content.markup());
    if !content.is_literal && is_stand_in(block, &content.text, clues.words()) {
        return None;
    }

    let id = EntryId::new(path, Extent::Lines { first: block.line, last: block.last_line });
    let mut entry = Entry { id, kind, status: clues.status(kind), ..Entry::default() };
    let weight = match content.fields.get(FieldKey::Weight) {
        Some("major") => Weight::Major,
        _ => clues.weight(),
    };
    apply(&content.fields, &mut entry, problems);

    let statement = take_date(&content, block.heading, &mut entry, problems);
    entry.title = title(statement);
    if kind == Kind::Waiting {
        waiting::infer(statement, &mut entry, problems);
    } else if kind == Kind::Note && block.heading != MORE {
        entry.summary = block.heading.to_owned();
    }

    let drops_date = opens_with_day(&entry) && !statement.is_empty();
    entry.body = if drops_date { statement.to_owned() } else { content.text };
    Some(Item { entry, span: block.span.clone(), weight, ..Item::default() })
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
    fn plain(item: &str) -> Self {
        let mut fields = Fields::default();
        let text = fields.extract(item);
        Self { text, fields, is_literal: false }
    }

    /// An item that is one JSON string and then only fields: `"~~a~~ (due: b)" (owner: Sam)`.
    fn literal(item: &str) -> Option<Self> {
        if !item.starts_with('"') {
            return None;
        }
        let mut strings = serde_json::Deserializer::from_str(item).into_iter::<String>();
        let text = strings.next()?.ok()?;

        let rest = Self::plain(&item[strings.byte_offset()..]);
        rest.text.is_empty().then_some(Self { text, fields: rest.fields, is_literal: true })
    }

    /// The text in which marks and an opening date count. In a literal, none do.
    fn markup(&self) -> &str {
        if self.is_literal { "" } else { &self.text }
    }
}

/// `- None yet`, `- …`, or a short bare line that announces a list: `Still open:`.
fn is_stand_in(block: &Block, text: &str, words: &str) -> bool {
    let is_caption =
        block.shape == Shape::Plain && text.ends_with(':') && words.len() < CAPTION_BYTES;
    is_caption || STAND_INS.contains(&words.trim())
}

/// Dates `entry`, unless a field has done so, and returns its text without that date at the start.
fn take_date<'a>(
    content: &'a Content,
    heading: &str,
    entry: &mut Entry,
    problems: &mut Vec<Problem>,
) -> &'a str {
    let text = content.text.as_str();
    let Some(opening) = opening_date(content.markup()) else {
        // `Use Postgres, agreed 9 Jan 2026`, or a decision under `## 2026-01-09`.
        if entry.date.is_none() && entry.kind == Kind::Decision {
            entry.date = first_date(text).or_else(|| first_date(heading));
        }
        return without_bold_end(text);
    };

    let shown = opening.shown(text);
    if entry.date.is_none() && opening.date == Date::Ambiguous {
        let message = format!("`{shown}` could be two dates");
        problems.push(Problem::new(&entry.id.path, entry.id.line(), message, dates::REMEDY));
    }
    // If a field gives another date, this one is part of what the item says.
    if entry.date.as_ref().is_some_and(|date| *date != shown) {
        return without_bold_end(text);
    }

    entry.date = Some(shown);
    without_bold_end(text[opening.range.end..].trim_start_matches(is_separator))
}

/// A date at the start, or behind `[`, `**` or `~~`.
fn opening_date(text: &str) -> Option<Found> {
    dates::find(text).filter(|found| found.range.start <= "**".len())
}

fn first_date(text: &str) -> Option<String> {
    dates::find(text).map(|found| found.shown(text))
}

fn is_separator(sign: char) -> bool {
    sign.is_whitespace() || "-—–:]~".contains(sign)
}

/// Drops the stars that are left when the date is cut from `**2026-01-09**: Use Postgres`.
fn without_bold_end(text: &str) -> &str {
    text.strip_prefix("** ").or_else(|| text.strip_prefix("**: ")).unwrap_or(text)
}

/// The `Term` of `**Term:** meaning`, or else the first line up to its `**Why:**`.
fn title(statement: &str) -> String {
    if let Some((bold, _)) = statement.strip_prefix("**").and_then(|rest| rest.split_once("**")) {
        return bold.trim_end_matches(':').to_owned();
    }
    let claim = statement.split_once(" **Why:**").map_or(statement, |(claim, _)| claim);
    text::headline(claim, TITLE_LENGTH)
}
