//! `note` and `decide`: writing a standing fact, and superseding the one that it replaces.

use std::fmt;

use anyhow::{Result, ensure};
use memkit_core::{Entry, EntryId, Kind, Link, Selector, Sought, Status, Triggers, text, usage};
use memkit_pack::Slot;
use memkit_pack::catalog::{Catalog, Wanted};
use memkit_pack::format::seed::Section;
use memkit_pack::syntax::mentions;
use memkit_pack::transaction::{NewEntry, Transaction};
use memkit_rank::similarity;
use memkit_store::{Scope, Search, Store};

use super::fact::Fact;
use crate::input::Input;
use crate::kit::Kit;

/// How alike two notes' texts, or their titles, must be for the reply to say so.
const ALIKE_TEXTS: f32 = 0.45;
const ALIKE_TITLES: f32 = 0.75;
/// How many of the best matches are compared.
const COMPARED: usize = 5;
/// The reply suggests this many commands, and as many paths.
const MOST_SUGGESTED: usize = 2;

#[derive(Debug)]
pub struct Saved {
    /// The file that it is in.
    pub path: String,
    pub link: Link,
    pub status: Status,
    pub replaced: Option<EntryId>,
    /// An older entry that says much the same.
    pub close_to: Option<EntryId>,
    pub wants_cues: bool,
    pub is_standing_rule: bool,
    /// For a note with no trigger, options for `cue` with the commands and paths that it names.
    pub suggested: Vec<String>,
}

/// The entry that a new one supersedes, and the catalog that it was found in.
struct Replaced {
    catalog: Catalog,
    entry: Entry,
}

pub fn note(kit: &Kit, transaction: &mut Transaction, fact: &Fact) -> Result<Saved> {
    let slot = kit.pack()?.slot(fact.part());
    let entry = fact.checked(kit.input, &slot, kit.env.today())?;
    let replaced = fact.replaces.as_ref().map(|old| replaceable(transaction, old)).transpose()?;
    let close_to = if replaced.is_none() { close_to(kit, &entry) } else { None };

    transaction
        .describe(if entry.kind == Kind::Decision { "decide" } else { "note" }, &entry.title);
    let new = for_slot(kit.input, entry, fact, &slot)?;
    let added = kit.append(transaction, fact.part(), &new)?;
    if let Some(Replaced { catalog, entry }) = &replaced {
        transaction.edit(catalog, &added.moved(entry.clone()))?.supersede(&added.link)?;
    }

    Ok(Saved {
        path: added.path,
        link: added.link,
        status: new.entry.status,
        replaced: replaced.map(|replaced| replaced.entry.id),
        close_to,
        wants_cues: new.entry.wants_cues(),
        suggested: suggested_options(&new.entry),
        is_standing_rule: new.entry.triggers.always,
    })
}

fn suggested_options(entry: &Entry) -> Vec<String> {
    if entry.triggers != Triggers::default() {
        return Vec::new();
    }
    let text = format!("{}.\n{}", entry.title, entry.body);
    let mut options = Vec::new();
    for (option, named) in
        [("command", mentions::commands(&text)), ("path", mentions::paths(&text))]
    {
        for value in named.iter().take(MOST_SUGGESTED) {
            options.push(format!("--{option} {}", shlex::try_quote(value).unwrap_or_default()));
        }
    }
    options
}

fn replaceable(transaction: &Transaction, old: &Selector) -> Result<Replaced> {
    let catalog = transaction.entries(Wanted::CurrentFacts);
    let sought = Sought { noun: "current note", listing: "memkit list" };
    let entry = catalog.select(old, sought)?.clone();
    // Otherwise an agent could lift a guard with a command that it may run unasked.
    ensure!(
        entry.triggers.guard.is_none(),
        "{} has a guard, so it is replaced only by hand; ask the user to edit it",
        entry.id
    );
    Ok(Replaced { catalog, entry })
}

fn close_to(kit: &Kit, new: &Entry) -> Option<EntryId> {
    let whole = |entry: &Entry| format!("{} {}", entry.title, text::clip(&entry.body, 4000));
    let text = whole(new);
    let found = Store::with(kit.env, kit.project, Scope::Live, |store| {
        store.search(&Search::recallable(&text, COMPARED))
    });

    let mut facts = found.entries.into_iter().map(|ranked| ranked.entry).filter(Entry::is_fact);
    let close = facts.find(|old| {
        similarity::between(&whole(old), &text) >= ALIKE_TEXTS
            || similarity::between(&old.title, &new.title) >= ALIKE_TITLES
    })?;
    Some(close.id)
}

fn for_slot(input: Input, mut entry: Entry, fact: &Fact, slot: &Slot) -> Result<NewEntry> {
    if matches!(slot, Slot::NoteFiles(_)) {
        return Ok(NewEntry { entry, ..NewEntry::default() });
    }
    // An item has no front matter, so its title opens its text.
    if !entry.body.starts_with(&entry.title) {
        entry.body = format!("**{}:** {}", entry.title, entry.body);
    }
    let heading = fact.section.as_deref().map(|heading| checked_heading(input, heading, slot));
    Ok(NewEntry { entry, weight: fact.weight, heading: heading.transpose()? })
}

fn checked_heading(input: Input, heading: &str, slot: &Slot) -> Result<String> {
    let heading = input.required("the section", &text::one_line(heading))?;
    let takes_notes =
        matches!(Section::named(&heading), Section::Own | Section::HowWeWork | Section::Scope);
    if !takes_notes || !matches!(slot, Slot::Section(..)) {
        usage!("--section takes How We Work, Scope or a section of your own, in the seed layout");
    }
    Ok(heading)
}

impl fmt::Display for Saved {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let status = if self.status == Status::Provisional { "as provisional: " } else { "" };
        let inside = if matches!(self.link, Link::Title(_)) { "in " } else { "" };
        write!(f, "Saved {status}{inside}{}.", self.path)?;

        if let Some(old) = &self.replaced {
            write!(f, " It replaces {old}.")?;
        }
        if let Some(close) = &self.close_to {
            write!(f, " Close to {close}: if this supersedes it, that takes --replaces.")?;
        }
        if self.is_standing_rule {
            f.write_str(" It is a standing rule.")?;
        }

        let id = match &self.link {
            Link::File(path) => path.clone(),
            Link::Title(title) => text::clip(title, 40).trim_end_matches('…').to_owned(),
        };
        let id = shlex::try_quote(&id).unwrap_or_default();
        if self.wants_cues {
            let advice = "five things the user might type when it matters";
            write!(f, " Add cues ({advice}): memkit cue {id} CUE…")?;
        }
        if !self.suggested.is_empty() {
            write!(
                f,
                "\nIf it applies at what it names, add that, with --guard once if it must be read \
                before the call: memkit cue {id} {}",
                self.suggested.join(" ")
            )?;
        }
        Ok(())
    }
}
