//! What needs the user, each with the command that mends it.

use std::collections::HashMap;

use memkit_core::{Entry, text};
use serde::Serialize;

use super::entries::Card;
use crate::doctor::{Check, Finding};

#[derive(Serialize)]
pub(super) struct Group {
    title: &'static str,
    /// The urgency, as a class of the style sheet.
    tone: &'static str,
    pub needs: Vec<Need>,
}

#[derive(Serialize)]
pub(super) struct Need {
    subject: String,
    detail: String,
    /// The card of its entry.
    anchor: Option<usize>,
    /// The command that mends it, without the program's name.
    command: String,
}

/// The non-empty groups, the most urgent first. `cards` are those of `entries`.
pub(super) fn groups(entries: &[Entry], cards: &[Card], findings: &[Finding]) -> Vec<Group> {
    let marked = |mark: &'static str| {
        entries.iter().zip(cards).filter(move |(_, card)| card.marks.contains(&mark))
    };
    let due = marked("due").map(|(item, card)| {
        let since = item.when.due.unwrap_or_default();
        Need::of(card, format!("due since {since}"), "done", "")
    });
    let expired = marked("expired").map(|(note, card)| {
        let last_day = note.when.expires.unwrap_or_default();
        Need::of(card, format!("expired after {last_day}"), "forget", "")
    });
    let gone = marked("stale").map(|(_, card)| {
        let file = card.missing_file.as_deref().unwrap_or("");
        Need::of(card, format!("names {file}, which is gone"), "edit", "")
    });
    let untended = marked("untended").map(|(_, card)| {
        let detail = "only its own words bring it up".to_owned();
        Need::of(card, detail, "cue", " 'WHAT YOU WOULD TYPE'")
    });

    let mut by_file: HashMap<&str, Vec<(&Entry, &Card)>> = HashMap::new();
    for (entry, card) in entries.iter().zip(cards) {
        by_file.entry(&entry.id.path).or_default().push((entry, card));
    }
    let of_findings = |is_wanted: fn(Check) -> bool| {
        let wanted = findings.iter().filter(|finding| is_wanted(finding.check));
        let need = |finding: &Finding| {
            let mut in_file = by_file.get(finding.file.as_str()).into_iter().flatten();
            let found = in_file.rfind(|(entry, _)| entry.id.extent.contains(finding.line));
            Need::of_finding(finding, found.map(|&(_, card)| card))
        };
        wanted.map(need).collect()
    };

    let has_no_own_group = |check| !matches!(check, Check::Duplicate | Check::MissingFile);
    let group = |title, tone, needs| Group { title, tone, needs };
    let mut groups = vec![
        group("Due", "urgent", due.collect()),
        group("Findings", "urgent", of_findings(has_no_own_group)),
        group("Stale", "warning", expired.chain(gone).collect()),
        group("Duplicates", "warning", of_findings(|check| check == Check::Duplicate)),
        group("Untended", "calm", untended.collect()),
    ];
    groups.retain(|group| !group.needs.is_empty());
    groups
}

impl Need {
    fn of(card: &Card, detail: String, command: &str, options: &str) -> Self {
        let command = format!("{command} {}{options}", card.argument);
        let subject = text::truncate(&card.title, 100);
        Self { subject, detail, anchor: Some(card.anchor), command }
    }

    fn of_finding(finding: &Finding, card: Option<&Card>) -> Self {
        let detail = format!("{}; {}", finding.message, finding.remedy);
        let command = match (finding.check, card) {
            _ if finding.fixable => "doctor --fix",
            (Check::Hook | Check::Snippet | Check::AgentsHidden, _) => "init",
            (Check::NoWhy, Some(card)) => {
                return Self::of(card, finding.message.clone(), "edit", " --why 'THE REASON'");
            }
            (Check::Duplicate, Some(card)) => {
                return Self::of(card, finding.message.clone(), "forget", "");
            }
            (_, Some(card)) => return Self::of(card, detail, "edit", ""),
            (_, None) => "doctor",
        };
        let subject = format!("{}:{}", finding.file, finding.line);
        Self { subject, detail, anchor: card.map(|card| card.anchor), command: command.to_owned() }
    }
}
