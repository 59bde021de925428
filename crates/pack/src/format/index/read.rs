//! Reads an index: an item for each link to a note, and one for each other line.

use memkit_core::{Entry, EntryId, Extent, Kind, Link, text};

use super::links::{NoteLink, links};
use crate::format::item::{Item, Parsed};
use crate::format::{list, note};
use crate::syntax::blocks::{self, Block, ListKind};
use crate::syntax::lines::{self, Line};

/// With more words than this before its link, a line is a fact that cites a note:
/// `We never deploy on Fridays, see [the outage](outage.md)`.
const LEAD_WORDS: usize = 3;

pub(crate) fn parse(path: &str, lines: &[Line]) -> Parsed {
    let mut parsed = Parsed::default();
    for block in blocks::split(lines, ListKind::Notes) {
        let links = links(&block.text);
        if links.first().is_some_and(|link| words_before(link, &block.text) <= LEAD_WORDS) {
            parsed.items.extend((0..links.len()).map(|at| link_item(path, &block, &links, at)));
        } else {
            parsed.items.extend(list::read_alone(path, &block, Kind::Note, &mut parsed.problems));
        }
    }
    parsed
}

/// An `index.md`, which may list a sub-folder's notes and may be a note about an index. What isn't
/// a list of links is read as one note.
pub(crate) fn parse_with_note(path: &str, content: &str) -> Parsed {
    let mut link_items = parse(path, &lines::scan(content)).items;
    link_items.retain(|item| item.linked_note.is_some());

    let rest = lines::remove(content, link_items.iter().map(|item| item.span.clone()));
    let is_note = link_items.is_empty() || lines::has_text(&lines::scan(&rest));
    let mut parsed = if is_note { note::parse(path, &rest) } else { Parsed::default() };

    parsed.items.extend(link_items);
    parsed
}

/// Whether an index line names its note with a real link. A name in backticks may be any file.
pub fn is_link(item: &Item) -> bool {
    item.entry.body.contains("](")
}

/// Whether an agent that loads `index` pays more than `budget` tokens for it.
pub fn exceeds_tokens(index: &str, budget: usize) -> bool {
    /// Scanning this many bytes per token of the budget is enough to tell, even with comments.
    const BYTES_PER_TOKEN: usize = 16;
    let start =
        &index[..index.floor_char_boundary(budget.saturating_mul(BYTES_PER_TOKEN).max(1 << 12))];
    text::tokens(&lines::visible(&lines::scan(start))) > budget
}

/// The number of words before `link`. Symbols such as `★★` don't count.
fn words_before(link: &NoteLink, line: &str) -> usize {
    let lead = line[..link.range.start].split_whitespace();
    lead.filter(|word| word.contains(char::is_alphanumeric)).count()
}

/// The item for `links[at]`. Its text runs up to the next link, and the first also has the lead.
fn link_item(path: &str, block: &Block, links: &[NoteLink], at: usize) -> Item {
    let link = &links[at];
    let start = if at == 0 { 0 } else { link.range.start };
    let end = links.get(at + 1).map_or(block.text.len(), |next| next.range.start);
    let hint = block.text[link.range.end..end].trim_matches(is_separator);

    let entry = Entry {
        id: EntryId::new(path, Extent::Lines { first: block.line, last: block.last_line }),
        title: link.label.clone(),
        summary: text::one_line(hint),
        body: block.text[start..end].trim().to_owned(),
        ..Entry::default()
    };
    let linked_note = Some(Link::path(path, &link.target));
    Item {
        entry,
        span: block.span.clone(),
        header: block.header.clone(),
        linked_note,
        ..Item::default()
    }
}

fn is_separator(ch: char) -> bool {
    ch.is_whitespace() || "-—–:*·|".contains(ch)
}
