//! What needs the user, each with the command that mends it.

use std::collections::{HashMap, HashSet};

use memkit_core::{Entry, EntryId, SourceId, placeholder, text};
use memkit_pack::Level;
use serde::Serialize;

use super::entries::Card;
use super::{copies, cost};
use crate::doctor::{Check, Finding};
use crate::learning::WaitingNote;
use crate::reports::usage::Stops;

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
    /// The command that mends it.
    command: String,
    /// The command for a user who decides the other way.
    alternative: Option<String>,
    /// Whether that command takes the entry away.
    #[serde(skip)]
    forgets: bool,
}

/// The non-empty groups, the most urgent first. `cards` are those of `entries`.
pub(super) fn groups(
    level: Level,
    entries: &[Entry],
    cards: &[Card],
    findings: &[Finding],
    waiting: &[WaitingNote],
) -> Vec<Group> {
    let marked = |mark: &'static str| {
        entries.iter().zip(cards).filter(move |(_, card)| card.marks.contains(&mark))
    };
    let due = marked("due").map(|(item, card)| Need::of_due(item, card));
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
        Need::of(card, detail, "cue", &format!(" {}", placeholder::CUES))
    });
    let told_again = cards.iter().filter(|card| card.wants_check).map(Need::of_told_again);
    let sent_again = entries.iter().zip(cards).filter_map(Need::of_sent_again);
    let waiting = waiting.iter().map(|note| Need::of_waiting(note, cards));
    let (duplicates, others) = of_findings(level, entries, cards, findings);

    let group = |title, tone, needs| Group { title, tone, needs };
    let mut groups = vec![
        group("Due", "urgent", due.collect()),
        group("Findings", "urgent", others),
        group("Waiting for your yes", "warning", waiting.collect()),
        group("Stale", "warning", expired.chain(gone).collect()),
        group("Duplicates", "warning", duplicates),
        group("Stops that change little", "warning", sent_again.collect()),
        group("Told again", "calm", told_again.collect()),
        group("Untended", "calm", untended.collect()),
    ];
    drop_moot(&mut groups);
    groups.retain(|group| !group.needs.is_empty());
    groups
}

/// The needs for the duplicates among `findings`, and for the others that have no group of their
/// own.
fn of_findings(
    level: Level,
    entries: &[Entry],
    cards: &[Card],
    findings: &[Finding],
) -> (Vec<Need>, Vec<Need>) {
    let card_of: HashMap<&EntryId, &Card> =
        entries.iter().map(|entry| &entry.id).zip(cards).collect();
    let mut by_file: HashMap<&str, Vec<&EntryId>> = HashMap::new();
    for entry in entries {
        by_file.entry(&entry.id.path).or_default().push(&entry.id);
    }
    let spare = copies::spare(entries);

    let (mut duplicates, mut others) = (Vec::new(), Vec::new());
    for finding in findings.iter().filter(|finding| finding.check != Check::MissingFile) {
        let mut in_file = by_file.get(finding.file.as_str()).into_iter().flatten().copied();
        let id = in_file.rfind(|id| id.extent.contains(finding.line));
        let need = Need::of_finding(level, finding, id.map(|id| card_of[id]));
        if finding.check != Check::Duplicate {
            others.push(need);
            continue;
        }
        duplicates.push(match id.and_then(|id| Some((id, spare.get(id)?))) {
            Some((id, copy)) if *id == copy.id => {
                Need::of(card_of[id], finding.message.clone(), "forget", "")
            }
            Some((id, copy)) => {
                Need::of(card_of[&copy.id], format!("is a duplicate of {id}"), "forget", "")
            }
            None => need,
        });
    }
    (duplicates, others)
}

/// Leaves one need for an entry that is to be forgotten, since any other would fail after that.
fn drop_moot(groups: &mut [Group]) {
    let needs = groups.iter().flat_map(|group| &group.needs);
    let leaving: HashSet<usize> =
        needs.filter(|need| need.forgets).filter_map(|need| need.anchor).collect();
    let mut offered = HashSet::new();
    for group in groups {
        group.needs.retain(|need| match need.anchor {
            Some(anchor) if leaving.contains(&anchor) => need.forgets && offered.insert(anchor),
            _ => true,
        });
    }
}

impl Need {
    /// An entry that memkit can't change is only shown.
    fn of(card: &Card, detail: String, command: &str, options: &str) -> Self {
        let (command, options) = if card.is_writable { (command, options) } else { ("show", "") };
        Self {
            subject: text::truncate(&card.title, 100),
            detail,
            anchor: Some(card.anchor),
            command: format!("{} {command} {}{options}", card.program, card.argument),
            alternative: None,
            forgets: command == "forget",
        }
    }

    fn of_waiting(note: &WaitingNote, cards: &[Card]) -> Self {
        Self {
            subject: note.title.clone(),
            detail: note.details().join(" "),
            anchor: cards.iter().find(|card| card.id == note.file).map(|card| card.anchor),
            command: note.accept.clone(),
            alternative: Some(note.forget.clone()),
            forgets: false,
        }
    }

    fn of_due(item: &Entry, card: &Card) -> Self {
        let detail = format!("due since {}", item.when.due.unwrap_or_default());
        if item.when.can_stop() {
            let rule = if item.when.guard.is_some() { "guard" } else { "check" };
            return Self::of(card, format!("{detail}; its {rule} ends with it"), "forget", "");
        }
        // `done` knows only the lists of a pack.
        let command = if item.id.source == SourceId::AgentMemory { "forget" } else { "done" };
        Self::of(card, detail, command, "")
    }

    fn of_told_again(card: &Card) -> Self {
        let detail = format!(
            "told {} times; if the slip has a plain sign, a check can stop it. Write one, or tell \
            the agent to \"tend the memory\"",
            card.told
        );
        Self::of(card, detail, "edit", &format!(" --check {}", placeholder::CHECK))
    }

    fn of_sent_again((rule, card): (&Entry, &Card)) -> Option<Self> {
        if !rule.when.can_stop() || rule.is_obsolete() || !card.recent_stops.is_mostly_sent_again()
        {
            return None;
        }
        let Stops { stopped, sent_again, .. } = card.recent_stops;
        let remedy = if rule.when.checks.is_empty() {
            "if those calls were fine, a check can stop just the slip"
        } else {
            "if those calls were fine, narrow the check, and if not, give it `guard: ask`"
        };
        let detail = format!(
            "the agent sent the same call again after {sent_again} of {stopped} stops in {} days; \
            {remedy}",
            cost::DAYS
        );
        // It is this project's past that counts, also for a global rule.
        let past = format!("{} why --past {}", Level::Project.program(), card.argument);
        let edit = Self::of(card, detail, "edit", "");
        Some(Self { command: past, alternative: Some(edit.command.clone()), ..edit })
    }

    fn of_finding(level: Level, finding: &Finding, card: Option<&Card>) -> Self {
        let detail = format!("{}; {}", finding.message, finding.remedy);
        let command = match (finding.check, card) {
            _ if finding.fixable => "doctor --fix",
            (Check::Hook | Check::Snippet | Check::AgentsHidden, _) => "init",
            (_, Some(card)) => return Self::of(card, detail, "edit", ""),
            (_, None) => "doctor",
        };
        Self {
            subject: format!("{}:{}", finding.file, finding.line),
            detail,
            anchor: card.map(|card| card.anchor),
            command: format!("{} {command}", level.program()),
            alternative: None,
            forgets: false,
        }
    }
}
