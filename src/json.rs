//! The JSON that programs rely on. It has types of its own, so that [`Entry`] is free to change.

use chrono::NaiveDate;
use memkit_core::{Check, Effect, Entry, Guard, Kind, ListKey, Status};
use memkit_pack::branch_copies::Home;
use serde::Serialize;
use serde_json::{Map, Value};

use crate::lookup::Found;
use crate::output;

/// An entry as `--json` and the MCP server give it. `docs/commands.md` lists the fields.
#[derive(Serialize)]
pub(crate) struct EntryJson<'a> {
    source: &'a str,
    line: usize,
    kind: Kind,
    title: &'a str,
    summary: &'a str,
    body: &'a str,
    date: Option<&'a str>,
    status: Status,
    cues: &'a [String],
    triggers: TriggersJson<'a>,
    #[serde(rename = "type")]
    note_type: Option<String>,
    owner: Option<&'a str>,
    superseded_by: Option<&'a str>,
    expires: Option<NaiveDate>,
    not_for: &'a [String],
    private: bool,
    /// For an entry that holds here from another branch, that branch.
    branch: Option<String>,
    /// Only a note that is a file has one.
    short_id: Option<String>,
    told: u32,
    said_once: bool,
    /// Where a learned note was said, as `show` takes it.
    learned: Option<&'a str>,
    /// For a note that waits for a yes, the command that gives it.
    accept: Option<String>,
    /// Whether `cues` and `triggers` are from a learning pass, and not in the entry's file.
    tended_by_pass: bool,
}

#[derive(Serialize)]
struct TriggersJson<'a> {
    always: bool,
    /// `keywords`, `paths` and `commands`.
    #[serde(flatten)]
    lists: Map<String, Value>,
    guard: Option<Guard>,
    checks: Vec<Value>,
    due: Option<NaiveDate>,
    condition: Option<&'a str>,
}

/// A result of `search`.
#[derive(Serialize)]
pub(crate) struct FoundJson<'a> {
    #[serde(flatten)]
    entry: EntryJson<'a>,
    score: f32,
    #[serde(skip_serializing_if = "Option::is_none")]
    resume: Option<&'a str>,
    /// For a conversation, the agent that it was in.
    #[serde(skip_serializing_if = "Option::is_none")]
    agent: Option<&'a str>,
}

impl<'a> From<&'a Entry> for EntryJson<'a> {
    fn from(entry: &'a Entry) -> Self {
        let when = &entry.when;
        let lists = when.lists().filter(|(key, _)| key.spec().effect == Effect::Triggers);
        Self {
            source: &entry.id.path,
            line: entry.id.line(),
            kind: entry.kind,
            title: &entry.title,
            summary: &entry.summary,
            body: &entry.body,
            date: entry.date.as_deref(),
            status: entry.status,
            cues: &entry.when[ListKey::Cues],
            triggers: TriggersJson {
                always: when.always,
                lists: lists.map(|(key, values)| (key.spec().key.into(), values.into())).collect(),
                guard: when.guard,
                checks: when.checks.iter().map(Check::to_json).collect(),
                due: when.due,
                condition: when.condition.as_deref(),
            },
            note_type: entry.note_type.as_ref().map(ToString::to_string),
            owner: entry.owner.as_deref(),
            superseded_by: entry.superseded_by.as_deref(),
            expires: entry.when.expires,
            not_for: &entry.when[ListKey::NotFor],
            private: entry.is_private(),
            branch: Home::of(entry).and_then(|home| home.branch),
            short_id: entry.id.is_whole_file().then(|| entry.short_id()),
            told: entry.told,
            said_once: entry.is_said_once(),
            learned: entry.learned_from.as_deref(),
            accept: output::accept_command(entry),
            tended_by_pass: entry.is_tended_by_pass,
        }
    }
}

impl<'a> From<&'a Found> for FoundJson<'a> {
    fn from(Found { entry, score, resume, .. }: &'a Found) -> Self {
        let agent = resume.is_some().then_some(entry.group.as_str());
        Self { entry: entry.into(), score: *score, resume: resume.as_deref(), agent }
    }
}

pub(crate) fn entries(entries: &[Entry]) -> Vec<EntryJson<'_>> {
    entries.iter().map(EntryJson::from).collect()
}

pub(crate) fn found(found: &[Found]) -> Vec<FoundJson<'_>> {
    found.iter().map(FoundJson::from).collect()
}
