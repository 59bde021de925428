//! What the user must decide, and the upkeep that needs no decision.

use std::collections::HashSet;

use memkit_core::{Entry, SourceId};
use memkit_pack::Level;

use super::copies;
use super::entries::Card;
use super::findings::{self, Places};
use super::row::{Need, Row, Tone};
use crate::doctor::Finding;
use crate::learning::WaitingNote;
use crate::reports::usage::Stops;
use crate::reports::{recent, strays};

/// The rows that have anything, the most urgent first. `cards` are those of `entries`.
pub(super) fn rows(
    level: Level,
    entries: &[Entry],
    cards: &[Card],
    findings: &[Finding],
    waiting: &[WaitingNote],
) -> Vec<Row> {
    let places = Places::new(entries, cards);
    // Whether to keep an entry comes before any other question about it.
    let kept = || entries.iter().zip(cards).filter(|(_, card)| !card.is_stray);
    let marked = |mark: &'static str| kept().filter(move |(_, card)| card.marks.contains(&mark));
    let due = marked("due").map(|(item, card)| of_due(item, card));
    let expired = marked("expired").map(|(note, card)| {
        Need::of(card, format!("expired after {}", note.when.expires.unwrap_or_default()), "forget")
    });
    let untended = marked("no-cues").map(|(_, card)| Need::naming(card, String::new()));
    let waiting = waiting.iter().map(|note| of_waiting(note, &places));
    let sent_again = kept().filter_map(of_sent_again);

    let ask = "These don't come up until you accept them.";
    let tend = "Only their own words bring these up. Tell your agent to \"tend the memory\".";
    let mut rows = vec![
        Row::new("Waiting for a yes", Tone::Question, ask, waiting.collect()),
        Row::new("Due", Tone::Urgent, "", due.collect()),
        Row::new("Stops that change little", Tone::Warning, "", sent_again.collect()),
        Row::new("Expired", Tone::Upkeep, "These no longer come up.", expired.collect()),
        Row::new("No cues", Tone::Upkeep, tend, untended.collect()),
    ];
    rows.extend(of_strays(entries, &places));
    rows.extend(findings::rows(level.program(), findings, &places, &copies::spare(entries)));
    rows.sort_by_key(|row| row.tone);
    drop_moot(&mut rows);
    rows.retain(|row| !row.needs.is_empty());
    rows
}

/// Leaves one need for an entry that is to be forgotten, since any other would fail after that.
fn drop_moot(rows: &mut [Row]) {
    let needs = rows.iter().flat_map(|row| &row.needs);
    let leaving: HashSet<usize> =
        needs.filter(|need| need.forgets).filter_map(|need| need.anchor).collect();
    let mut offered = HashSet::new();
    for row in rows {
        row.needs.retain(|need| match need.anchor {
            Some(anchor) if leaving.contains(&anchor) => need.forgets && offered.insert(anchor),
            _ => true,
        });
    }
}

fn of_strays(entries: &[Entry], places: &Places) -> Vec<Row> {
    let advice = "That work was never merged, so only this clone has these. They hold until you \
        keep or forget each.";
    let need = |entry: &&Entry| {
        let (_, card) = places.at(&entry.id.path, entry.id.line())?;
        let commands = vec![card.command("edit") + " --shared", card.command("forget")];
        Some(Need { commands, ..Need::naming(card, String::new()) })
    };
    let row = |(origin, entries): (String, Vec<&Entry>)| {
        let title = format!("Keep what was saved {origin}?");
        Row::new(&title, Tone::Question, advice, entries.iter().filter_map(need).collect())
    };
    strays::by_origin(entries).into_iter().map(row).collect()
}

fn of_waiting(note: &WaitingNote, places: &Places) -> Need {
    Need {
        subject: note.title.clone(),
        detail: note.details().join(" "),
        anchor: places.at(&note.file, 1).map(|(_, card)| card.anchor),
        commands: vec![note.accept.clone(), note.forget.clone()],
        forgets: false,
    }
}

fn of_due(item: &Entry, card: &Card) -> Need {
    let detail = format!("due since {}", item.when.due.unwrap_or_default());
    if item.when.can_stop() {
        let rule = if item.when.guard.is_some() { "guard" } else { "check" };
        return Need::of(card, format!("{detail}; its {rule} ends with it"), "forget");
    }
    // `done` knows only the lists of a pack.
    Need::of(card, detail, if item.id.source == SourceId::AgentMemory { "forget" } else { "done" })
}

/// Only this week's stops count, so that a rule which was mended isn't blamed for ever.
fn of_sent_again((rule, card): (&Entry, &Card)) -> Option<Need> {
    if !rule.when.can_stop() || rule.is_obsolete() || !card.week_stops.is_mostly_sent_again() {
        return None;
    }
    let Stops { stopped, sent_again, .. } = card.week_stops;
    let remedy = if rule.when.checks.is_empty() {
        "if those calls were fine, a check can stop just the slip"
    } else {
        "if those calls were fine, narrow the check, and if not, give it `guard: ask`"
    };
    let detail = format!(
        "the agent sent the same call again after {sent_again} of {stopped} stops in {} days; \
        {remedy}",
        recent::WEEK_DAYS
    );
    let mut need = Need::of(card, detail, "edit");
    if card.lives.is_none() {
        // It is this project's past that counts, also for a global rule.
        let past = format!("{} why --past {}", Level::Project.program(), card.argument);
        need.commands.insert(0, past);
    }
    Some(need)
}
