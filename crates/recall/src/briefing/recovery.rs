//! Work that nobody wrote down: the previous session's, in whichever agent that was, or this one's
//! before a compaction.

use std::cmp::Reverse;
use std::time::Duration;

use memkit_agent::transcript::{Message, Transcript, Work};
use memkit_agent::{Agent, Event, StartCause, ToolCall};
use memkit_core::{Entry, EntryId, Extent, Kind, Moment, paths, text};
use memkit_pack::Part;
use memkit_rules::shell;
use memkit_store::Store;
use memkit_store::state::session;

use crate::render::Topic;

/// A session that changed fewer files than this isn't worth reporting.
const MIN_FILES_CHANGED: usize = 3;
/// How many of the latest sessions are looked at for one in which anything was asked.
const MAX_SESSIONS: usize = 4;
/// Older sessions are ignored.
const MAX_AGE: Duration = Duration::from_secs(30 * 24 * 60 * 60);
/// A diary entry this many minutes after a session's end is taken to be about it.
const DIARY_GRACE_MINUTES: u32 = 15;
const MAX_REQUESTS: usize = 3;
const REQUEST_UNITS: usize = 200;
const REPLY_UNITS: usize = 400;
const MAX_FILES: usize = 10;

/// Our commands that write a diary entry, and those that write anything.
const LOGGING: &[&str] = &["log", "close"];
const WRITING: &[&str] =
    &["log", "close", "note", "wait", "done", "decide", "seed", "edit", "forget"];

pub(crate) struct Unrecorded {
    pub topic: Topic,
    /// The key that keeps the work from being reported twice. `None` for this session's own work.
    pub id: Option<String>,
}

pub(crate) fn unrecorded(
    store: &Store,
    agent: &dyn Agent,
    event: &Event,
    cause: StartCause,
) -> Option<Unrecorded> {
    if !store.project.config.sessions {
        return None;
    }
    match cause {
        StartCause::Compact => before_compaction(store, agent, event),
        StartCause::Startup | StartCause::Clear => of_previous_session(store, agent, event, cause),
        // People go back to the first agent once its usage limit is over.
        StartCause::Resume if event.session.is_some() => {
            of_previous_session(store, agent, event, cause)
        }
        StartCause::Resume | StartCause::Fork | StartCause::Other => None,
    }
}

fn before_compaction(store: &Store, agent: &dyn Agent, event: &Event) -> Option<Unrecorded> {
    const LABEL: &str =
        "Work in this session since the last diary entry, which the compaction may have lost:";
    let now = Moment::at(store.env.now);
    let last_entry = store.diary_moments().filter(|&at| at <= now).max().unwrap_or_default();
    let diary = store.project.pack_or_default().path(Part::Diary);

    let work = Work::since(agent.transcripts()?, event.transcript.as_ref()?, |message| {
        runs(message, LOGGING)
            || appends_to_diary(store, message)
            || message.changed_files().any(|file| file == diary)
            || message.time.is_some_and(|time| Moment::at(time) < last_entry)
    });
    let entry = describe(store, event.session.as_ref()?, &work);
    (work.files.len() >= MIN_FILES_CHANGED)
        .then(|| Unrecorded { topic: Topic::lines(LABEL, entry), id: None })
}

fn of_previous_session(
    store: &Store,
    agent: &dyn Agent,
    event: &Event,
    cause: StartCause,
) -> Option<Unrecorded> {
    const LABEL: &str = "The previous session changed files but wrote nothing to memory:";
    const OTHER_LABEL: &str = "The previous session, in another agent, stopped with work that \
        nobody wrote down. The user may want it carried on:";
    // At a usage limit, people leave the first agent open and the task half done.
    let is_other_agents = |transcript: &Transcript| transcript.format.agent().id != agent.id();
    let transcripts = recent_transcripts(store, event);
    let ended = transcripts
        .iter()
        .filter(|file| is_other_agents(file) || !file.format.is_running(store.env, file));

    let mut only_other_agents = cause == StartCause::Resume;
    for transcript in ended.take(MAX_SESSIONS) {
        let work =
            Work::since(transcript.format, &transcript.path, |sent| writes_to_memory(store, sent));
        // A session that was opened and closed again isn't the previous one. Nor does one that only
        // asked, perhaps in vain at a usage limit, hide another agent's work.
        if work.files.is_empty() && !work.follows_record {
            only_other_agents |= !work.requests.is_empty();
            continue;
        }
        let is_real_work = if is_other_agents(transcript) {
            !work.files.is_empty()
        } else {
            !only_other_agents && work.files.len() >= MIN_FILES_CHANGED && !work.follows_record
        };
        let id = format!("{} {}", transcript.id, work.last_change.unwrap_or_default());
        if !is_real_work || is_in_diary(store, &work) || session::is_recovered(store.env, &id) {
            return None;
        }

        let mut entry = describe(store, &transcript.id, &work);
        let mut label = LABEL;
        if is_other_agents(transcript) {
            let (product, resume) =
                (transcript.format.agent().product, transcript.resume_command());
            entry.body += &format!("\nIt was in {product}; to resume it there: {resume}");
            label = OTHER_LABEL;
        }
        return Some(Unrecorded { topic: Topic::lines(label, entry), id: Some(id) });
    }
    None
}

/// Whether the message writes anything to memory.
fn writes_to_memory(store: &Store, message: &Message) -> bool {
    let is_memory = |file| store.project.pack_or_default().holds(file);
    runs(message, WRITING)
        || appends_to_diary(store, message)
        || message.changed_files().any(is_memory)
}

/// The transcripts of other recent sessions, the latest first.
fn recent_transcripts(store: &Store, event: &Event) -> Vec<Transcript> {
    let mut transcripts = memkit_store::transcripts_within_deadline(store.env, store.project);
    transcripts.retain(|transcript| {
        let age = transcript.modified().elapsed().unwrap_or_default();
        Some(&transcript.id) != event.session.as_ref() && age < MAX_AGE
    });
    transcripts.sort_by_key(|transcript| Reverse(transcript.modified()));
    transcripts
}

/// Whether somebody wrote a diary entry during the work, or soon after it.
fn is_in_diary(store: &Store, work: &Work) -> bool {
    let (Some(first), Some(last)) = (work.first, work.last) else { return false };
    let during =
        Moment::at(first).minutes_later(1)..=Moment::at(last).minutes_later(DIARY_GRACE_MINUTES);
    store.diary_moments().any(|logged| during.contains(&logged))
}

/// Whether the message calls one of our `commands`, in the shell or as an MCP tool.
fn runs(message: &Message, commands: &[&str]) -> bool {
    message.calls.iter().any(|call| commands.iter().any(|command| is_call_of(call, command)))
}

/// Whether the message appends to the diary in the shell, as with `echo … >> DIARY.md`.
fn appends_to_diary(store: &Store, message: &Message) -> bool {
    let Some(diary) = store.project.pack_or_default().layout.file_of(Part::Diary) else {
        return false;
    };
    let redirection = format!(">> {}", diary.name);
    message.calls.iter().flat_map(ToolCall::shell_lines).any(|line| line.contains(&redirection))
}

fn is_call_of(call: &ToolCall, command: &str) -> bool {
    let runs_it = |line: &str| {
        line.contains("memkit")
            && !line.contains("--dry-run")
            && shell::line_runs(line, &format!("memkit {command}"))
    };
    call.memkit_tool() == Some(command) || call.shell_lines().any(runs_it)
}

/// The last requests, the last reply and the last files changed.
fn describe(store: &Store, session: &str, work: &Work) -> Entry {
    let mut body = String::new();
    for request in last(&work.requests, MAX_REQUESTS) {
        body += &format!("Asked: {}\n", text::truncate(&text::one_line(request), REQUEST_UNITS));
    }
    if let Some(reply) = &work.reply {
        body += &format!("Last reply: {}\n", text::truncate(&text::one_line(reply), REPLY_UNITS));
    }

    let root = store.project.working_root();
    let files: Vec<String> = last(&work.files, MAX_FILES)
        .iter()
        .map(|file| paths::shown(&root, file.as_ref()))
        .collect();
    body += &format!("Changed: {}", files.join(", "));
    if work.files.len() > files.len() {
        body += &format!(" and {} more", work.files.len() - files.len());
    }

    Entry {
        id: EntryId::of_session(session, Extent::File),
        kind: Kind::Conversation,
        date: work.last.map(|time| time.date().to_string()),
        body,
        ..Entry::default()
    }
}

fn last(all: &[String], count: usize) -> &[String] {
    &all[all.len().saturating_sub(count)..]
}
