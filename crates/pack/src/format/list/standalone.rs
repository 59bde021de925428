//! Extracts an open item from its list, in a form that reads the same elsewhere.

use memkit_core::{Entry, Kind, Status, text};

use super::read::parse;
use super::read_item::read_one;
use super::write::{OPEN_ITEM, render};
use crate::format::item::Item;
use crate::syntax::lines;

/// The lines of `item`, which is in `content`: as they are written if that reads the same, or else
/// as we would write them. `None` if neither does.
pub fn standalone(content: &str, item: &Item) -> Option<String> {
    let as_written = text::unindented(&content[item.span.clone()]).trim_end().to_owned() + "\n";
    let candidates = [as_written, rendered(item)];
    candidates.into_iter().find(|text| text.starts_with(['-', '*']) && reads_as(text, &item.entry))
}

fn rendered(item: &Item) -> String {
    let mut entry = item.entry.clone();
    drop_implied(&mut entry);

    let open = Entry { status: Status::Open, ..entry };
    let text = render(&open, item.weight).replace(" <!-- added  -->", "");
    if item.entry.is_obsolete() { text.replacen(OPEN_ITEM, "- [x]", 1) } else { text }
}

fn reads_as(text: &str, entry: &Entry) -> bool {
    let [item] = &parse("", &lines::scan(text), Kind::Waiting).items[..] else { return false };
    let read = &item.entry;
    (&read.body, &read.date, read.status) == (&entry.body, &entry.date, entry.status)
        && (&read.when, &read.owner) == (&entry.when, &entry.owner)
}

/// Removes from an open item the triggers that its text implies, such as a path in backticks. They
/// are inferred again when it is read, so they need no field.
pub fn drop_implied(item: &mut Entry) {
    let implied = read_one(&item.body, Kind::Waiting).unwrap_or_default().when;
    for (key, values) in implied.lists() {
        item.when[key].retain(|value| !values.contains(value));
    }
}
