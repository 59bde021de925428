//! Every entry, as the page shows it.

use std::collections::HashSet;

use chrono::NaiveDate;
use memkit_core::{Entry, Kind, LastingIds, SourceId, Status, text};
use memkit_pack::format::seed::{Section, SeedFile};
use memkit_pack::format::tended;
use memkit_pack::tree::{Tree, WalkLimit};
use memkit_pack::{Level, Part, Slot};
use memkit_store::state::activity::Activity;
use serde::Serialize;

use super::{cost, markdown};
use crate::kit::Kit;
use crate::reports::usage::{self, Stops, Usage};

/// The page has this much of an entry's text.
const BODY_UNITS: usize = 20_000;

#[derive(Serialize)]
pub(super) struct Card {
    pub id: String,
    /// Its number among the cards, which links go by.
    pub anchor: usize,
    pub title: String,
    pub kind: Kind,
    pub date: Option<String>,
    /// Where it is kept, unless that is the pack.
    source: Option<&'static str>,
    summary: String,
    html: String,
    is_cut: bool,
    /// What sets it apart, such as "stale". Each is also a filter.
    pub marks: Vec<&'static str>,
    /// How often the user has told it.
    pub told: u32,
    /// Whether it is a rule that a check should be offered for.
    pub wants_check: bool,
    pub missing_file: Option<String>,
    /// Each way in which it applies, with its values.
    when: Vec<(String, Vec<String>)>,
    /// Each check, as a line of YAML.
    checks: Vec<String>,
    /// How often it came up. `None` for a line whose file is counted as a whole.
    count: Option<usize>,
    last: Option<NaiveDate>,
    is_never_recalled: bool,
    stops: Option<Stops>,
    /// Those of the chart's days, so that a rule which was mended isn't blamed for ever.
    pub recent_stops: Stops,
    /// What a command for it starts with.
    pub program: &'static str,
    /// What names it in a command, quoted for a shell.
    pub argument: String,
    /// Whether `edit` and `forget` take it.
    pub is_writable: bool,
}

/// A card for each of `entries`, in their order.
pub(super) fn cards(kit: &Kit, entries: &[Entry], activity: &[Activity]) -> Vec<Card> {
    let usage = Usage::of(activity);
    let lately = Usage::of(cost::recent(activity, kit.env.today()));
    let ids = LastingIds::among(entries);
    let seed = seed_lines(kit);

    let tree = Tree::of(kit.env, kit.project, WalkLimit::Command);
    let mut cards = Vec::new();
    for (anchor, entry) in entries.iter().enumerate() {
        let recalled = if entry.is_fact() { usage.recalls_of(entry) } else { None };
        let missing_file = if entry.is_obsolete() { None } else { tree.missing(entry).next() };
        let body = text::truncate(entry.text(), BODY_UNITS);
        let is_summary_in_body = body.contains(entry.summary.trim_end_matches('…'));
        let mut marks = marks(entry, kit.env.today());
        marks.extend(missing_file.map(|_| "stale"));
        let is_in_seed = seed.contains(&(entry.id.path.clone(), entry.id.line()));
        let level =
            if entry.id.source == SourceId::Global { Level::Global } else { kit.project.level() };
        cards.push(Card {
            id: entry.id.to_string(),
            anchor,
            title: title(entry),
            kind: entry.kind,
            date: entry.date.clone(),
            source: source(entry),
            summary: if is_summary_in_body { String::new() } else { entry.summary.clone() },
            html: markdown::html(&body),
            is_cut: body.len() < entry.text().trim().len(),
            marks,
            told: entry.told,
            wants_check: usage::wants_check(entry, kit.env.today()),
            missing_file: missing_file.map(str::to_owned),
            when: when(entry),
            checks: entry.when.checks.iter().map(ToString::to_string).collect(),
            count: entry.is_fact().then(|| recalled.map_or(0, |recalls| recalls.count)),
            last: recalled.map(|recalls| recalls.last),
            is_never_recalled: usage.is_never_recalled(entry),
            stops: usage.stops_of(entry),
            recent_stops: lately.stops_of(entry).unwrap_or_default(),
            program: level.program(),
            argument: ids.of(entry).quoted(),
            is_writable: source(entry) != Some("read-only") && !is_in_seed,
        });
    }
    cards
}

/// A diary entry's title may be only its date.
fn title(entry: &Entry) -> String {
    if entry.title.contains(char::is_alphabetic) {
        entry.title.clone()
    } else {
        text::headline(entry.text(), 100)
    }
}

fn source(entry: &Entry) -> Option<&'static str> {
    match entry.id.source {
        SourceId::Project => None,
        SourceId::Private => Some("private"),
        SourceId::Global => Some("global"),
        SourceId::AgentMemory => Some("built-in"),
        _ => Some("read-only"),
    }
}

fn marks(entry: &Entry, today: NaiveDate) -> Vec<&'static str> {
    let is_due = entry.status == Status::Open && entry.when.due.is_some_and(|due| due <= today);
    let can_be_tended =
        entry.id.is_whole_file() && !entry.is_learned() && source(entry) != Some("read-only");
    let marks = [
        ("due", is_due),
        ("expired", entry.is_expired(today) && !entry.is_obsolete()),
        ("always", entry.when.always),
        ("guard", entry.when.guard.is_some()),
        ("check", !entry.when.checks.is_empty()),
        ("learned", entry.is_learned()),
        ("needs-yes", entry.status == Status::NeedsYes),
        ("said-once", entry.is_said_once()),
        ("provisional", entry.status == Status::Provisional && !entry.is_said_once()),
        ("superseded", entry.status == Status::Superseded),
        ("done", entry.status == Status::Done),
        ("untended", can_be_tended && tended::is_untended(entry)),
    ];
    marks.into_iter().filter(|&(_, applies)| applies).map(|(mark, _)| mark).collect()
}

fn when(entry: &Entry) -> Vec<(String, Vec<String>)> {
    fn listed(value: Option<impl ToString>) -> Vec<String> {
        value.iter().map(ToString::to_string).collect()
    }
    let when = &entry.when;
    let mut ways = vec![("Always".to_owned(), listed(when.always.then_some("at every start")))];
    for (key, values) in when.lists() {
        let mut label = key.label();
        label[..1].make_ascii_uppercase();
        ways.push((label, values.to_vec()));
    }
    let others = [
        ("Tended", listed(entry.is_tended_by_pass.then_some(tended::ORIGIN))),
        ("Guard", listed(when.guard)),
        ("Condition", listed(when.condition.as_ref())),
        ("Due", listed(when.due)),
        ("Expires", listed(when.expires)),
        ("Said in", listed(entry.learned_from.as_ref())),
        ("Owner", listed(entry.owner.as_ref())),
        ("Replaced by", listed(entry.superseded_by.as_ref())),
    ];
    ways.extend(others.map(|(label, values)| (label.to_owned(), values)));
    ways.retain(|(_, values)| !values.is_empty());
    ways
}

/// The path and the number of each line of the seed, which nothing may change.
fn seed_lines(kit: &Kit) -> HashSet<(String, usize)> {
    let pack = kit.project.pack_or_default();
    let Slot::Section(file, _) = pack.slot(Part::Waiting) else { return HashSet::new() };
    let (name, text) = (kit.shown(&file), pack.site().text_or_empty(&file));
    let file = SeedFile::new(&text);
    file.lines(Section::Seed).iter().map(|line| (name.clone(), line.number)).collect()
}
