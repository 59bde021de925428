//! Writes a revision, and has the index, the file's name and the links follow.

use anyhow::Result;
use memkit_core::{Entry, EntryId, Hint, ListKey, Message, Selector, SourceId, ToMessage, message};
use memkit_pack::Audience;
use memkit_pack::catalog::Catalog;
use memkit_pack::edits::{self, Editor};
use memkit_pack::format::index;
use memkit_pack::transaction::Transaction;

use super::revision::{self, Revision};
use super::words::{Shape, Words};
use super::{audience, backlinks};
use crate::kit::Kit;
use crate::ops::forget;
use crate::ops::lookup::{self, Place};

#[derive(Debug)]
pub struct Edited {
    pub old: Entry,
    pub new: Entry,
    /// If the entry has become private, the shared entries that still mention it.
    mentions: Vec<EntryId>,
    /// If the entry has moved to the other pack, how many items were nested in it.
    sub_items: usize,
    /// A file whose link kept the note's file from being renamed.
    linked_from: Option<String>,
}

impl Edited {
    pub(super) fn new(old: Entry, new: Entry) -> Self {
        Self { old, new, mentions: Vec::new(), sub_items: 0, linked_from: None }
    }
}

pub fn edit(
    kit: &Kit,
    transaction: &mut Transaction,
    selector: &Selector,
    revision: &Revision,
) -> Result<Edited> {
    let Some(audience) = revision.audience else {
        return revise(kit, transaction, selector, revision);
    };
    let has_more = !Revision { audience: None, ..revision.clone() }.is_empty();
    let (catalog, old, _) = lookup::find(kit, transaction, selector)?;

    let sub_items = Editor::open(transaction, &catalog, &old)?.sub_items();

    // Other changes are made while it is private, so that no shared file learns of them.
    let mut new = old.clone();
    if audience == Audience::Private && !old.is_private() {
        new = audience::move_entry(&kit.for_audience(audience), transaction, &new.id)?;
    }
    if has_more {
        new = revise(kit, transaction, &Selector::new(&new.id.to_string()), revision)?.new;
    }
    if audience == Audience::Shared && old.id.source != SourceId::Project {
        transaction.publish();
        new = audience::move_entry(&kit.for_audience(audience), transaction, &new.id)?;
    }
    transaction.describe("edit", &old.title);
    let mentions =
        if new.is_private() { audience::mentions(kit, transaction, &old) } else { Vec::new() };
    Ok(Edited { mentions, sub_items, ..Edited::new(old, new) })
}

fn revise(
    kit: &Kit,
    transaction: &mut Transaction,
    selector: &Selector,
    revision: &Revision,
) -> Result<Edited> {
    let (catalog, named, place) = lookup::find(kit, transaction, selector)?;

    if named.id.source == SourceId::Documents
        && revision.words == Words::default()
        && revision.owner.is_none()
    {
        let new = revision.applied(kit, &named, Shape::Section, &named.summary)?;
        edits::set_source_cues(transaction, &catalog, &named, &new)?;
        transaction.describe("edit", &named.title);
        return Ok(Edited::new(named, new));
    }

    let editor = Editor::open(transaction, &catalog, &named)?;
    let old = editor.entry().clone();
    let shape = if old.id.is_whole_file() {
        Shape::Note
    } else if editor.is_section() {
        Shape::Section
    } else {
        Shape::Item
    };
    let wanted = revision.applied(kit, &old, shape, &named.summary)?;
    let new = if wanted == old { wanted } else { editor.revise(&wanted)? };
    // An item's words may be what gives its guard a command.
    revision::check_guard(&old, &new)?;
    update_references(kit, transaction, &place, named.id.source, Edited::new(old, new))
}

/// Updates the successor links, index lines and file name of an edited entry of `source`.
pub(super) fn update_references(
    kit: &Kit,
    transaction: &mut Transaction,
    place: &Place,
    source: SourceId,
    mut edited: Edited,
) -> Result<Edited> {
    let Edited { old, new, linked_from, .. } = &mut edited;
    (old.id.source, new.id.source) = (source, source);
    transaction.describe("edit", &old.title);
    if (&old.title, &old.summary, &old.body) == (&new.title, &new.summary, &new.body) {
        return Ok(edited);
    }

    let catalog = place.entries(transaction);
    if new.title != old.title {
        edits::update_successor_titles(transaction, &catalog, old, &new.title)?;
    }
    if old.id.is_whole_file() {
        edits::update_index_lines(transaction, &catalog, old, new)?;
        if new.title != old.title {
            *linked_from = rename(kit, transaction, &catalog, new)?;
        }
    }
    Ok(edited)
}

/// Renames the file of `note` after its title, unless a file that we don't write links to it.
/// Returns that file.
fn rename(
    kit: &Kit,
    transaction: &mut Transaction,
    catalog: &Catalog,
    note: &mut Entry,
) -> Result<Option<String>> {
    let pack = kit.project.pack_or_default();
    let mut others = pack.reading_order();
    others.push(kit.instruction_file());
    others.retain(|file| {
        note.id.source == SourceId::Project && pack.site().fence.resolve(file).is_ok()
    });
    if let Some(file) = backlinks::outside_pack(kit, catalog, note, &others) {
        return Ok(Some(kit.shown(&file)));
    }
    let taken = kit.taken_names(pack, note);
    note.id.path = edits::rename_note(transaction, catalog, note, &others, &taken)?;
    Ok(None)
}

impl ToMessage for Edited {
    fn to_message(&self) -> Message {
        let Self { old, new, mentions, sub_items, linked_from } = self;
        let left = forget::remark_on_sub_items(*sub_items);
        if old == new {
            return message!("Nothing to change in {}.", old.id);
        }
        if old.is_private() && !new.is_private() {
            return message!("It is shared now, as {}.{left}", new.id);
        }
        if new.is_private() && !old.is_private() {
            let history = "If it was committed, git's history still has the text.";
            let mut reply = message!("{} is private now, as {}. {history}{left}", old.id, new.id);
            for id in mentions {
                reply.push(format!("\n{id} still speaks of it."));
            }
            return reply;
        }
        let mut reply = message!("Changed {}.", old.id);
        if new.id.path != old.id.path {
            reply.push(format!(" It is now {}.", new.id));
        }
        if let Some(file) = linked_from {
            reply.push(format!(" Its file keeps its name, since {file} links to it."));
        }
        let has_kept_check = old.when.checks.iter().any(|check| new.when.checks.contains(check));
        if has_kept_check && new.when.checks.len() > old.when.checks.len() {
            let id = Selector::new(&new.id.to_string()).quoted();
            let (count, drop) =
                (new.when.checks.len(), Hint::run(format!("edit {id} --drop-check 1")));
            reply.push(message!(" It now has {count} checks; {} takes off the first.", drop));
        }
        let (before, after) = (&old.when[ListKey::NotFor], &new.when[ListKey::NotFor]);
        for words in after.iter().filter(|words| !before.contains(words)) {
            reply.push(format!(" It stays away from prompts about: {words}."));
        }
        let mut numbers =
            new.title.split_whitespace().filter(|word| word.contains(char::is_numeric));
        if new.title == old.title
            && let Some(value) = numbers.find(|word| index::is_outdated(word, &old.body, &new.body))
        {
            let title = Hint::Option("title");
            reply.push(message!(" Its title still says {value}; {} changes that.", title));
        }
        reply
    }
}
