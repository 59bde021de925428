//! The findings of `doctor`: a row for each kind, and one for all that `doctor --fix` mends.

use std::collections::HashMap;

use memkit_core::{Entry, EntryId};

use super::entries::Card;
use super::row::{Need, Row, Tone};
use crate::doctor::{Check, Finding};

/// Finds the entry that a finding is about.
pub(super) struct Places<'a> {
    by_file: HashMap<&'a str, Vec<(&'a EntryId, &'a Card)>>,
}

impl<'a> Places<'a> {
    /// `cards` are those of `entries`.
    pub(super) fn new(entries: &'a [Entry], cards: &'a [Card]) -> Self {
        let mut by_file: HashMap<_, Vec<_>> = HashMap::new();
        for (entry, card) in entries.iter().zip(cards) {
            by_file.entry(entry.id.path.as_str()).or_default().push((&entry.id, card));
        }
        Self { by_file }
    }

    pub(super) fn at(&self, file: &str, line: usize) -> Option<(&'a EntryId, &'a Card)> {
        self.by_file.get(file)?.iter().rfind(|(id, _)| id.extent.contains(line)).copied()
    }
}

/// `spare` has, for a duplicate, the copy that can be forgotten.
pub(super) fn rows(
    program: &str,
    findings: &[Finding],
    places: &Places,
    spare: &HashMap<&EntryId, &Entry>,
) -> Vec<Row> {
    let mut rows: Vec<Row> = Vec::new();
    for finding in findings {
        let (title, tone) = heading(finding);
        let at = rows.iter().position(|row| row.title == title).unwrap_or_else(|| {
            rows.push(Row::new(title, tone, "", Vec::new()));
            rows.len() - 1
        });
        rows[at].needs.push(need(finding, places, spare));
        if finding.fixable {
            rows[at].command = Some(format!("{program} doctor --fix"));
        } else if finding.remedy.contains(&format!("`{program} init`")) {
            rows[at].command = Some(format!("{program} init"));
        }
    }
    rows
}

fn need(finding: &Finding, places: &Places, spare: &HashMap<&EntryId, &Entry>) -> Need {
    let detail = format!("{}; {}", finding.message, finding.remedy);
    let Some((id, card)) = places.at(&finding.file, finding.line) else {
        let subject = format!("{}:{}", finding.file, finding.line);
        return Need { subject, detail, ..Need::default() };
    };
    let copy = spare.get(id).filter(|_| finding.check == Check::Duplicate);
    match copy.and_then(|copy| places.at(&copy.id.path, copy.id.line())) {
        Some((copy, card)) if copy == id => Need::of(card, finding.message.clone(), "forget"),
        Some((_, card)) => Need::of(card, format!("is a duplicate of {id}"), "forget"),
        None if finding.fixable => Need::naming(card, finding.message.clone()),
        None => Need::of(card, detail, "edit"),
    }
}

fn heading(finding: &Finding) -> (&'static str, Tone) {
    match finding.check {
        _ if finding.fixable => ("Safe to mend", Tone::Upkeep),
        Check::Secret => ("Secrets", Tone::Urgent),
        Check::Personal => ("Personal text in git", Tone::Urgent),
        Check::Unreadable | Check::Profile => ("Can't be read", Tone::Urgent),
        Check::Conflict | Check::Merged => ("Left by a merge", Tone::Urgent),
        Check::SeedChanged => ("The seed has changed", Tone::Urgent),
        Check::Settings
        | Check::Hook
        | Check::HookDoubled
        | Check::Fault
        | Check::AgentsHidden
        | Check::Snippet
        | Check::Orphaned => ("The set-up", Tone::Urgent),
        Check::Trigger => ("Triggers and checks that can't match", Tone::Warning),
        Check::MissingFile => ("Naming a file that is gone", Tone::Warning),
        Check::Duplicate => ("Duplicates", Tone::Warning),
        Check::NoWhy => ("No reason given", Tone::Warning),
        Check::Unclear => ("Unclear", Tone::Warning),
        Check::DeadLink | Check::OutdatedLine | Check::StaleLine | Check::NotInIndex => {
            ("Links and index lines", Tone::Warning)
        }
        Check::TooLong | Check::IndexTooLong | Check::IndexOverBudget | Check::TooManyAlways => {
            ("Too long", Tone::Warning)
        }
    }
}
