//! What is in the context of a session's main conversation, or of one subagent.
//!
//! Everything is stored with the number of the prompt that added it, so that a turn can be undone.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Range, RangeBounds};

use memkit_core::{Entry, Fingerprint, Version, hash};
use memkit_rules::Ledger;
use serde::{Deserialize, Serialize};

/// After this many prompts an entry has faded, and may be shown again.
const FADES_AFTER: u32 = 30;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ContextWindow {
    shown: BTreeMap<Fingerprint, Shown>,
    /// Digests of the parts of the briefing that it holds.
    briefed: BTreeSet<u64>,
    /// The entries in `shown` that some clients drop when the session is resumed.
    transient: BTreeSet<Fingerprint>,
    /// For each path whose mention in a note got that note shown: its digest, and the prompt's
    /// number.
    pub named_files: BTreeMap<u64, u32>,
    /// Like `named_files`, for commands.
    pub named_commands: BTreeMap<u64, u32>,
    pub ledger: Ledger,
    /// Digests of the told rules with `always` that there were at its briefing, if it has had one.
    pub standing_at_start: Option<BTreeSet<u64>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Shown {
    /// A digest of the entry's path.
    path: u64,
    version: Version,
    /// Each time that the entry was shown, oldest first. Never empty.
    times: Vec<Showing>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Showing {
    at: u32,
    /// The byte range that was shown, or `None` for the whole text.
    passage: Option<Range<usize>>,
}

impl ContextWindow {
    /// Whether the entry was shown, if only in part, and hasn't faded by the prompt `now`. A told
    /// rule never fades.
    pub fn holds(&self, entry: &Entry, now: u32) -> bool {
        self.showings(entry).iter().any(|showing| entry.is_told() || showing.lasts_to(now))
    }

    /// Whether the entry was ever shown as it is now, or a copy from another file was.
    pub fn was_shown(&self, entry: &Entry) -> bool {
        !self.showings(entry).is_empty()
    }

    /// The passages of the entry that are still in context, in order. `None` if the whole entry is.
    pub fn passages(&self, entry: &Entry, now: u32) -> Option<Vec<Range<usize>>> {
        let held = self.showings(entry).iter().filter(|showing| showing.lasts_to(now));
        let mut passages: Vec<_> =
            held.map(|shown| shown.passage.clone()).collect::<Option<_>>()?;
        passages.sort_by_key(|passage| passage.start);
        Some(passages)
    }

    fn showings(&self, entry: &Entry) -> &[Showing] {
        let Some(shown) = self.shown.get(&entry.fingerprint()) else { return &[] };
        let is_edited = shown.path == hash(&entry.id.path) && shown.version != entry.version();
        if is_edited { &[] } else { &shown.times }
    }

    pub fn mark_shown(&mut self, entry: &Entry, passage: Option<Range<usize>>, now: u32) {
        let mut times = self.showings(entry).to_vec();
        times.retain(|showing| showing.lasts_to(now));
        times.push(Showing { at: now, passage });

        let path = hash(&entry.id.path);
        // A note's new text displaces the old, so that a note whose edit is undone is shown again.
        if entry.id.is_whole_file() {
            self.shown.retain(|_, shown| shown.path != path);
        }
        self.shown.insert(entry.fingerprint(), Shown { path, version: entry.version(), times });
    }

    /// Forgets what was shown at these `prompts`.
    pub fn forget(&mut self, prompts: &impl RangeBounds<u32>) {
        for shown in self.shown.values_mut() {
            shown.times.retain(|showing| !prompts.contains(&showing.at));
        }
        self.shown.retain(|_, shown| !shown.times.is_empty());
        self.named_files.retain(|_, at| !prompts.contains(at));
        self.named_commands.retain(|_, at| !prompts.contains(at));
        self.ledger.forget(prompts);
    }

    pub fn mark_transient(&mut self, entry: &Entry) {
        self.transient.insert(entry.fingerprint());
    }

    /// Forgets the briefing, and what came with tool calls.
    pub fn forget_transient(&mut self) {
        let transient = std::mem::take(&mut self.transient);
        self.shown.retain(|entry, _| !transient.contains(entry));
        self.briefed.clear();
        self.named_files.clear();
        self.named_commands.clear();
    }

    pub fn has_entries(&self) -> bool {
        !self.shown.is_empty()
    }

    pub fn was_briefed(&self, part: &str) -> bool {
        self.briefed.contains(&hash(part))
    }

    pub fn mark_briefed(&mut self, part: &str) {
        self.briefed.insert(hash(part));
    }
}

impl Showing {
    fn lasts_to(&self, now: u32) -> bool {
        now < self.at + FADES_AFTER
    }
}

#[cfg(test)]
mod tests {
    use memkit_core::{EntryId, Extent};

    use super::*;

    fn note(path: &str, body: &str) -> Entry {
        Entry { id: EntryId::new(path, Extent::File), body: body.into(), ..Entry::default() }
    }

    #[test]
    fn what_was_shown_is_held_until_it_fades_or_changes() {
        let mut context = ContextWindow::default();
        let shown = note("a.md", "Port 5432.");
        context.mark_shown(&shown, None, 5);

        for (entry, now, expected) in [
            (shown.clone(), 34, true),
            (shown.clone(), 35, false),
            (note("copy.md", "Port  5432."), 6, true),
            (note("a.md", "Port 6543."), 6, false),
            (Entry { title: "Staging".into(), ..shown }, 6, false),
        ] {
            assert_eq!(context.holds(&entry, now), expected, "{entry:?} at {now}");
        }
    }

    #[test]
    fn an_edit_that_is_undone_is_news() {
        let mut context = ContextWindow::default();
        context.mark_shown(&note("a.md", "Port 5432."), None, 1);
        context.mark_shown(&note("a.md", "Port 6543."), None, 2);
        assert!(!context.holds(&note("a.md", "Port 5432."), 3));
    }

    #[test]
    fn passages_add_up_and_go_with_their_turn() {
        let mut context = ContextWindow::default();
        let long = note("a.md", "A long note.");
        context.mark_shown(&long, Some(6..9), 1);
        context.mark_shown(&long, Some(0..2), 2);
        context.mark_shown(&long, None, 3);
        assert_eq!(context.passages(&long, 3), None);

        context.forget(&(3..));
        assert_eq!(context.passages(&long, 3), Some(vec![0..2, 6..9]));
        context.forget(&(1..));
        assert!(!context.holds(&long, 3));
    }
}
