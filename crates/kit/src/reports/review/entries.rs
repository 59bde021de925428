//! Every entry, as the page shows it.

use std::collections::{HashMap, HashSet};

use chrono::NaiveDate;
use memkit_core::{Entry, Kind, LastingIds, Selector, SourceId, Status, paths, text};
use memkit_pack::branch_copies::Home;
use memkit_pack::format::seed::{Section, SeedFile};
use memkit_pack::format::tended;
use memkit_pack::{Level, Part, Slot};
use memkit_store::state::activity::Activity;
use serde::Serialize;

use super::markdown;
use crate::doctor::{Check, Finding};
use crate::kit::Kit;
use crate::reports::recent::is_of_week;
use crate::reports::usage::{self, Stops, Usage};

/// The page has this much of an entry's text.
const BODY_UNITS: usize = 20_000;

const READ_ONLY: &str = "read-only";

#[derive(Serialize)]
pub(super) struct Card {
    id: String,
    /// Its number among the cards, which links go by.
    pub anchor: usize,
    pub title: String,
    kind: Kind,
    /// Its kind, as the user is told.
    pub noun: &'static str,
    date: Option<String>,
    pub is_of_week: bool,
    /// Where it is kept, unless that is the pack.
    source: Option<&'static str>,
    /// For a branch copy, the few words of [`Home::label`].
    branch: Option<String>,
    /// Where it has to be changed, if that is another branch or worktree: `on the branch fix`.
    pub lives: Option<String>,
    /// Whether a branch copy is all that is left of it.
    pub is_stray: bool,
    summary: String,
    html: String,
    is_cut: bool,
    /// What sets it apart, such as "stale". Each is also a filter.
    pub marks: Vec<&'static str>,
    /// How often the user has told it.
    told: u32,
    /// Whether it is a rule that a check should be offered for.
    wants_check: bool,
    /// Each way in which it applies, with the user's own words for that.
    when: Vec<(String, Vec<String>)>,
    /// What else is known of it. The search leaves these out, since they have our words.
    about: Vec<(&'static str, String)>,
    /// Each check, as a line of YAML.
    checks: Vec<String>,
    /// How often it came up. `None` for a line whose file is counted as a whole.
    count: Option<usize>,
    last: Option<NaiveDate>,
    is_never_recalled: bool,
    stops: Option<Stops>,
    pub week_stops: Stops,
    /// What a command for it starts with.
    program: &'static str,
    /// What names it in a command, quoted for a shell.
    pub argument: String,
    /// Whether `edit` and `forget` take it.
    pub is_writable: bool,
}

/// What all cards are made from.
struct Sources<'a> {
    kit: &'a Kit<'a>,
    usage: Usage<'a>,
    week: Usage<'a>,
    ids: LastingIds<'a>,
    /// How many entries have each short id.
    short_ids: HashMap<String, usize>,
    seed: HashSet<(String, usize)>,
    /// By file, the lines at which `doctor` found a name of a file that is gone.
    stale: HashMap<&'a str, Vec<usize>>,
}

/// A card for each of `entries`, in their order.
pub(super) fn cards(
    kit: &Kit,
    entries: &[Entry],
    activity: &[Activity],
    findings: &[Finding],
) -> Vec<Card> {
    let mut stale: HashMap<&str, Vec<usize>> = HashMap::new();
    for finding in findings.iter().filter(|finding| finding.check == Check::MissingFile) {
        stale.entry(&finding.file).or_default().push(finding.line);
    }
    let mut short_ids = HashMap::new();
    for entry in entries {
        *short_ids.entry(entry.short_id()).or_default() += 1;
    }
    let sources = Sources {
        kit,
        short_ids,
        usage: Usage::of(activity),
        week: Usage::of(activity.iter().filter(|event| is_of_week(event.day, kit.env.today()))),
        ids: LastingIds::among(entries),
        seed: seed_lines(kit),
        stale,
    };
    entries.iter().enumerate().map(|(anchor, entry)| sources.card(anchor, entry)).collect()
}

impl Card {
    /// Whether it is of a source that memkit never writes to.
    pub(super) fn is_only_read(&self) -> bool {
        self.source == Some(READ_ONLY)
    }

    pub(super) fn command(&self, name: &str) -> String {
        format!("{} {name} {}", self.program, self.argument)
    }
}

impl Sources<'_> {
    fn card(&self, anchor: usize, entry: &Entry) -> Card {
        let today = self.kit.env.today();
        let recalled = if entry.is_fact() { self.usage.recalls_of(entry) } else { None };
        let body = text::truncate(entry.text(), BODY_UNITS);
        let is_summary_in_body = body.contains(entry.summary.trim_end_matches('…'));
        let home = Home::of(entry);
        let lives = home.as_ref().filter(|home| !home.is_gone).map(ToString::to_string);
        let is_in_seed = self.seed.contains(&(entry.id.path.clone(), entry.id.line()));
        let is_global = entry.id.source == SourceId::Global;
        let mut marks = marks(entry, today);
        marks.extend(self.is_stale(entry).then_some("stale"));
        Card {
            id: entry.id.to_string(),
            anchor,
            title: title(entry),
            kind: entry.kind,
            noun: noun(entry.kind),
            date: entry.date.clone(),
            is_of_week: entry.day().is_some_and(|day| is_of_week(day, today)),
            source: source(entry),
            branch: home.as_ref().map(Home::label),
            is_stray: home.is_some_and(|home| home.is_gone),
            summary: if is_summary_in_body { String::new() } else { entry.summary.clone() },
            html: markdown::html(&body),
            is_cut: body.len() < entry.text().trim().len(),
            marks,
            told: entry.told,
            wants_check: usage::wants_check(entry, today),
            when: when(entry),
            about: about(entry),
            checks: entry.when.checks.iter().map(ToString::to_string).collect(),
            count: entry.is_fact().then(|| recalled.map_or(0, |recalls| recalls.count)),
            last: recalled.map(|recalls| recalls.last),
            is_never_recalled: self.usage.is_never_recalled(entry),
            stops: self.usage.stops_of(entry),
            week_stops: self.week.stops_of(entry).unwrap_or_default(),
            program: if is_global { Level::Global } else { self.kit.project.level() }.program(),
            argument: self.argument(entry),
            is_writable: source(entry) != Some(READ_ONLY) && !is_in_seed && lives.is_none(),
            lives,
        }
    }

    /// The path of a file in the clone's own folder would fill three lines.
    fn argument(&self, entry: &Entry) -> String {
        let is_alone = self.short_ids[&entry.short_id()] == 1;
        match (entry.id.source, entry.id.is_whole_file()) {
            (SourceId::Private | SourceId::Branch, true) if is_alone => entry.short_id(),
            (SourceId::Branch, false) if is_alone => {
                Selector::new(paths::file_name(&entry.id.path)).quoted()
            }
            _ => self.ids.of(entry).quoted(),
        }
    }

    fn is_stale(&self, entry: &Entry) -> bool {
        let mut lines = self.stale.get(entry.id.path.as_str()).into_iter().flatten();
        lines.any(|&line| entry.id.extent.contains(line))
    }
}

fn noun(kind: Kind) -> &'static str {
    match kind {
        Kind::Decision => "decision",
        Kind::Waiting => "open item",
        Kind::Diary => "diary",
        Kind::Note | Kind::Observation | Kind::Conversation => "note",
    }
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
        SourceId::Branch => Some("other-branch"),
        SourceId::Global => Some("global"),
        SourceId::AgentMemory => Some("built-in"),
        _ => Some(READ_ONLY),
    }
}

fn marks(entry: &Entry, today: NaiveDate) -> Vec<&'static str> {
    let is_due = entry.status == Status::Open && entry.when.due.is_some_and(|due| due <= today);
    let can_be_tended = entry.id.is_whole_file()
        && !entry.is_learned()
        && entry.id.source != SourceId::Branch
        && source(entry) != Some(READ_ONLY);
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
        ("no-cues", can_be_tended && tended::is_untended(entry)),
    ];
    marks.into_iter().filter(|&(_, applies)| applies).map(|(mark, _)| mark).collect()
}

fn when(entry: &Entry) -> Vec<(String, Vec<String>)> {
    let mut ways = Vec::new();
    for (key, values) in entry.when.lists() {
        let mut label = key.label();
        label[..1].make_ascii_uppercase();
        ways.push((label, values.to_vec()));
    }
    ways.push(("Condition".into(), Vec::from_iter(entry.when.condition.clone())));
    ways.push(("Owner".into(), Vec::from_iter(entry.owner.clone())));
    ways.retain(|(_, values)| !values.is_empty());
    ways
}

fn about(entry: &Entry) -> Vec<(&'static str, String)> {
    let when = &entry.when;
    let all = [
        ("Comes up", when.always.then(|| "at every start".to_owned())),
        ("Tended", entry.is_tended_by_pass.then(|| tended::ORIGIN.to_owned())),
        ("Guard", when.guard.map(|guard| guard.to_string())),
        ("Due", when.due.map(|day| day.to_string())),
        ("Expires", when.expires.map(|day| day.to_string())),
        ("Said in", entry.learned_from.clone()),
        ("Replaced by", entry.superseded_by.clone()),
    ];
    all.into_iter().filter_map(|(label, value)| Some((label, value?))).collect()
}

/// The path and the number of each line of the seed, which nothing may change.
fn seed_lines(kit: &Kit) -> HashSet<(String, usize)> {
    let pack = kit.project.pack_or_default();
    let Slot::Section(file, _) = pack.slot(Part::Waiting) else { return HashSet::new() };
    let (name, text) = (kit.shown(&file), pack.site().text_or_empty(&file));
    let file = SeedFile::new(&text);
    file.lines(Section::Seed).iter().map(|line| (name.clone(), line.number)).collect()
}
