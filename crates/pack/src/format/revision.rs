//! Writes a new version of an entry into its file, and makes sure that it reads back as meant.

use memkit_core::{Entry, Kind, ListKey};

use super::item::Item;
use super::parse::{Format, parse};
use super::{list, note, removal};
use crate::syntax::fields::{Field, FieldKey};

/// The file's `text` with `new` in the place of `item`, and the entry as it then reads. `None` if
/// the file is in a form in which that can't be done without misreading it.
pub(crate) fn revised(
    format: Format,
    text: &str,
    item: &Item,
    new: &Entry,
) -> Option<(String, Entry)> {
    let old = &item.entry;
    let before = fields_of(old);
    let changed: Vec<Field> =
        fields_of(new).into_iter().filter(|field| !before.contains(field)).collect();
    let versions = if old.id.is_whole_file() {
        vec![note::revised(text, old, new, &changed)]
    } else {
        list::revised(text, item, new, &changed)
    };

    let is_target = |other: &Item| {
        other.entry.id.is_whole_file() == old.id.is_whole_file()
            && other.span.start == item.span.start
    };
    let others =
        |items: &[Item]| removal::signatures(items.iter().filter(|other| !is_target(other)));
    let expected = others(&parse(format, &old.id.path, text).items);
    let (version, read) = versions.into_iter().find_map(|version| {
        let items = parse(format, &old.id.path, &version).items;
        let read = items.iter().find(|other| is_target(other))?.clone();
        (others(&items) == expected && matches_intent(&read.entry, old, new))
            .then_some((version, read))
    })?;

    // A due date or an owner that stood in the old words becomes a field.
    let mut completed = read.entry.clone();
    completed.when.due = completed.when.due.or(new.when.due);
    completed.owner = completed.owner.or(new.owner.clone());
    if completed == read.entry {
        Some((version, completed))
    } else {
        revised(format, &version, &read, &completed)
    }
}

/// The fields that can be changed.
fn fields_of(entry: &Entry) -> Vec<Field> {
    let mut fields = Field::of_when(&entry.when);
    fields.extend([
        Field::optional(FieldKey::Owner, entry.owner.as_ref()),
        Field::optional(FieldKey::SupersededBy, entry.superseded_by.as_ref()),
    ]);
    fields
}

fn matches_intent(read: &Entry, old: &Entry, new: &Entry) -> bool {
    let mut fields = fields_of(read).into_iter().zip(fields_of(old)).zip(fields_of(new));
    let has_fields = fields.all(|((read, old), wanted)| {
        // An open item's words imply some, which then change with them.
        let may_be_implied = new.kind == Kind::Waiting
            && old == wanted
            && matches!(
                old.key,
                FieldKey::List(ListKey::Paths | ListKey::Commands)
                    | FieldKey::Due
                    | FieldKey::Owner
            );
        may_be_implied
            || read.values.len() == wanted.values.len()
                && wanted.values.iter().all(|value| read.values.contains(value))
    });
    let has_words =
        !new.id.is_whole_file() || read.title == new.title && read.summary == new.summary;
    has_fields && has_words && read.body == new.body && read.status == new.status
}
