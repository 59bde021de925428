//! `edit` in the user's editor. That works on a copy, so that the change is one like any other: it
//! can be previewed and undone, and the index follows.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use memkit_core::{Entry, Message, Selector, ToMessage, When, message};
use memkit_pack::edits::Editor;
use memkit_pack::format::{self, Format};
use memkit_pack::transaction::Transaction;

use super::words::update_description;
use super::write::{self, Edited};
use crate::kit::Kit;
use crate::ops::lookup::{self, Place};

/// An entry's file, as it was when the editor was opened.
pub struct Opened {
    pub entry: Entry,
    pub file: PathBuf,
    pub text: String,
    format: Format,
    place: Place,
}

/// Finds the entry and reads its file for the editor, without changing anything.
pub fn open(kit: &Kit, transaction: &mut Transaction, selector: &Selector) -> Result<Opened> {
    let (catalog, entry, place) = lookup::find(kit, transaction, selector)?;
    let file = catalog.file_of(&entry);
    // Called only to fail early on a read-only entry.
    Editor::open(transaction, &catalog, &entry)?;
    let text = transaction.text(&file.path)?;
    Ok(Opened { entry, place, file: file.path.clone(), text, format: file.format })
}

/// Writes the file as the user has left it, and returns the reply.
pub fn save(
    kit: &Kit,
    transaction: &mut Transaction,
    opened: &Opened,
    text: &str,
) -> Result<Message> {
    opened.place.enter(transaction);
    let id = &opened.entry.id;
    ensure!(
        transaction.text(&opened.file)? == opened.text,
        "{} has changed while you were editing it, so nothing was written",
        id.path
    );
    let checks_in = |text: &str| {
        let items = format::parse(opened.format, &id.path, text).items.into_iter();
        When { checks: items.flat_map(|item| item.entry.when.checks).collect(), ..When::default() }
    };
    kit.input.when(&checks_in(text).missing_from(&checks_in(&opened.text)))?;
    transaction.write(&opened.file, text.to_owned())?;
    transaction.describe("edit", &opened.entry.title);

    let note_in = |text: &str| {
        let mut items = format::parse(opened.format, &id.path, text).items.into_iter();
        items.find(|item| item.entry.id.is_whole_file()).map(|item| item.entry)
    };
    let (Some(old), Some(mut new)) = (note_in(&opened.text), note_in(text)) else {
        return Ok(message!("Changed {}.", id.path));
    };
    let as_typed = new.clone();
    update_description(&old, &mut new);
    if new != as_typed && !old.summary.is_empty() {
        let catalog = opened.place.entries(transaction);
        Editor::open(transaction, &catalog, &as_typed)?.revise(&new)?;
    } else {
        new = as_typed;
    }
    let edited = Edited::new(old, new);
    let edited = write::update_references(kit, transaction, &opened.place, id.source, edited)?;
    Ok(if edited.old == edited.new { message!("Changed {id}.") } else { edited.to_message() })
}
