//! `cue`: adds to notes when they apply, and changes nothing else in their files.
//!
//! An agent may run it unasked. So it only adds, and leaves every guard that stops a call for good
//! to the user.

use std::fmt;
use std::path::PathBuf;

use anyhow::{Context, Result};
use memkit_core::text::count;
use memkit_core::{
    Check, Effect, Entry, EntryId, Fault, Guard, ListKey, Selector, SelectorTarget, SourceId, When,
    paths, usage,
};
use memkit_pack::catalog::{Catalog, Wanted};
use memkit_pack::edits::{self, Editor};
use memkit_pack::transaction::Transaction;
use memkit_store::client;

use crate::input::Input;
use crate::kit::Kit;

const NOTE: SelectorTarget = SelectorTarget { noun: "note", kind: None };

/// The cues and triggers to add to one note.
pub struct Request {
    pub note: Selector,
    pub when: When,
}

#[derive(Debug, Default)]
pub struct Cued {
    /// How many of the cues were new.
    cues: usize,
    /// How many of the keywords, paths and commands were new.
    triggers: usize,
    checks: usize,
    changed: Vec<EntryId>,
    standing_rules: Vec<EntryId>,
    guards: Vec<EntryId>,
    /// The notes whose guard would have changed.
    kept_guard: Vec<EntryId>,
    /// The notes that say `always: false`, which only the user may change.
    kept_always: Vec<EntryId>,
}

pub fn cue(kit: &Kit, transaction: &mut Transaction, requests: &[Request]) -> Result<Cued> {
    let folders = client::searched_memory(kit.env, kit.project);
    let catalog = catalog(kit, &folders, Wanted::Facts)?;

    let mut cued = Cued::default();
    for request in requests {
        let entry = catalog.select(&request.note, NOTE, |_| true)?;
        if entry.id.source == SourceId::AgentMemory {
            transaction
                .reach_also(folders.iter().filter_map(|folder| paths::real(folder)).collect());
        }
        // In a file of cues, a note may well have none.
        let mut when =
            checked(kit.input, &request.when, entry).with_context(|| entry.id.to_string())?;
        if when.is_empty() && requests.len() == 1 {
            usage!("no cue given; add what the user might type when {} matters", entry.id);
        }
        if entry.is_obsolete() {
            // An obsolete note still leads to its successor, but can't be a rule or a guard.
            when.always = false;
            when.guard = None;
            when.checks.clear();
        }
        if strip_guard_changes(&mut when, entry) {
            cued.kept_guard.push(entry.id.clone());
        }

        let asks_for_rule = when.always && !entry.when.always;
        let added = add(transaction, &catalog, entry, when)?;
        if asks_for_rule && !added.always {
            cued.kept_always.push(entry.id.clone());
        }
        cued.count(&entry.id, &added);
    }
    transaction.describe("cue", &cued.notes());
    Ok(cued)
}

/// Returns the part of `when` that was new.
fn add(
    transaction: &mut Transaction,
    catalog: &Catalog,
    entry: &Entry,
    when: When,
) -> Result<When> {
    if entry.id.source != SourceId::Documents {
        return Editor::open(transaction, catalog, entry)?.add_when(when);
    }
    let mut new = entry.clone();
    new.when.merge(when.clone());
    edits::set_source_cues(transaction, catalog, entry, &new)?;
    Ok(when.missing_from(&entry.when))
}

/// The current notes and decisions that have no cues, and are no standing rules.
pub fn missing(kit: &Kit) -> Result<Vec<Entry>> {
    let folders = client::searched_memory(kit.env, kit.project);
    let catalog = catalog(kit, &folders, Wanted::CurrentFacts)?;
    let own = catalog.entries.iter().filter(|entry| entry.id.source != SourceId::Branch);
    let lacking = own.filter(|entry| entry.wants_cues() && entry.is_in_force());
    Ok(lacking.filter(|entry| !catalog.is_dead_link(entry)).cloned().collect())
}

/// The entries of the pack and of its documents, and the agent's own notes in `folders`.
fn catalog(kit: &Kit, folders: &[PathBuf], wanted: Wanted) -> Result<Catalog> {
    let mut others = kit.project.agent_sources(folders);
    others.extend(kit.project.documents(kit.env));
    others.extend(kit.project.branch_copies());
    let catalog = Catalog::read_also(kit.project.pack_or_default(), &others, wanted);
    if catalog.entries.is_empty() {
        kit.pack()?;
    }
    Ok(catalog)
}

fn checked(input: Input, when: &When, entry: &Entry) -> Result<When> {
    let guard = when.guard;
    if let Some(guard) = guard
        && guard != Guard::Once
        && entry.when.guard != Some(guard)
    {
        usage!("`cue` sets no guard but once; for `guard: {guard}`, ask the user to edit the note");
    }

    let mut new_checks = when.checks.iter().filter(|check| !entry.when.checks.contains(check));
    if let Some(Check { guard, .. }) = new_checks.find(|check| check.guard != Guard::Once) {
        usage!(
            "`cue` adds no check with `guard: {guard}`; for that, ask the user to edit the note"
        );
    }

    let checked = When { guard, ..input.when(&When { guard: None, ..when.clone() })? };
    let mut merged = checked.clone();
    merged.merge(entry.when.clone());
    if let Some(Fault { message, remedy }) = guard.and(merged.idle_guard()) {
        usage!("{message}; {remedy}");
    }
    Ok(checked)
}

/// Takes out of `when` what would change a guard that asks or denies, and tells whether there was
/// any. A new path or command would make it stop more calls.
fn strip_guard_changes(when: &mut When, entry: &Entry) -> bool {
    if entry.when.guard.is_none_or(|guard| guard == Guard::Once) {
        return false;
    }
    let new = when.clone().missing_from(&entry.when);
    let is_other_guard = when.guard == Some(Guard::Once);
    when[ListKey::Paths].clear();
    when[ListKey::Commands].clear();
    is_other_guard || new.matches_calls()
}

impl Cued {
    fn count(&mut self, id: &EntryId, added: &When) {
        self.cues += added.values(Effect::Ranks).count();
        self.triggers += added.values(Effect::Triggers).count();
        self.checks += added.checks.len();
        if !added.is_empty() {
            self.changed.push(id.clone());
        }
        if added.always {
            self.standing_rules.push(id.clone());
        }
        if added.guard.is_some() {
            self.guards.push(id.clone());
        }
    }

    fn summary(&self) -> Option<String> {
        let counts =
            [(self.cues, "cue"), (self.triggers, "trigger"), (self.checks, "check")].into_iter();
        let added: Vec<_> =
            counts.filter(|&(n, _)| n > 0).map(|(n, noun)| count(n, noun)).collect();
        if [&self.changed, &self.kept_guard, &self.kept_always].into_iter().all(Vec::is_empty) {
            return Some("Nothing to add: those cues are there already.".into());
        }
        (!added.is_empty()).then(|| format!("Added {} to {}.", added.join(" and "), self.notes()))
    }

    /// The note that changed, or how many did.
    fn notes(&self) -> String {
        match &self.changed[..] {
            [id] => id.to_string(),
            several => count(several.len(), "note"),
        }
    }
}

impl fmt::Display for Cued {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut lines = Vec::from_iter(self.summary());
        for (ids, remark) in [
            (&self.standing_rules, "is now a standing rule."),
            (&self.kept_always, "keeps its own `always`: only the user changes that."),
            (&self.guards, "now stops a matching call once."),
            (&self.kept_guard, "keeps its guard, paths and commands: only the user changes those."),
        ] {
            lines.extend(ids.iter().map(|id| format!("{id} {remark}")));
        }
        f.write_str(&lines.join("\n"))
    }
}
