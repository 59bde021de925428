//! Work that nobody wrote down: the previous session's, or this one's before a compaction.

use std::cmp::Reverse;
use std::path::Path;
use std::time::Duration;

use memkit_agent::transcript::{Call, Message, Transcript, Work};
use memkit_agent::{Agent, Event, StartCause};
use memkit_core::{Entry, EntryId, Extent, Kind, Moment, paths, text};
use memkit_pack::Part;
use memkit_store::Store;
use memkit_store::state::session;

use crate::render::Topic;
use crate::triggers::shell::{self, Commands};

/// Changing this many files is real work.
const REAL_WORK: usize = 3;
/// How many of the latest sessions are looked at for one in which anything was asked.
const LOOK_BACK: usize = 4;
/// Older work is no news.
const OLDEST: Duration = Duration::from_secs(30 * 24 * 60 * 60);
/// A diary entry this many minutes after a session's end is taken to be about it.
const AFTERWARDS: u32 = 15;
const REQUESTS_TOLD: usize = 3;
const FILES_TOLD: usize = 10;

/// Our commands that write a diary entry, and those that write anything.
const LOGGING: &[&str] = &["log", "close"];
const WRITING: &[&str] =
    &["log", "close", "note", "wait", "done", "decide", "seed", "edit", "forget"];

pub(crate) struct Unrecorded {
    pub topic: Topic,
    /// The id of the session that did the work, unless it is this one.
    pub earlier_session: Option<String>,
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
        StartCause::Startup | StartCause::Clear => of_previous_session(store, event),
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
            || message.changed_files.iter().any(|file| Path::new(file) == diary)
            || message.time.is_some_and(|time| Moment::at(time) < last_entry)
    });
    let entry = describe(store, event.session.as_ref()?, &work)?;
    Some(Unrecorded { topic: Topic::lines(LABEL, entry), earlier_session: None })
}

fn of_previous_session(store: &Store, event: &Event) -> Option<Unrecorded> {
    const LABEL: &str = "The previous session changed files but wrote nothing to memory:";
    let transcripts = recent_transcripts(store, event);
    let ended = transcripts.iter().filter(|one| !one.keeper.is_running(store.env, one));

    for transcript in ended.take(LOOK_BACK) {
        let work = Work::since(transcript.keeper, &transcript.path, |message| {
            let is_memory = |file: &String| store.project.pack_or_default().holds(Path::new(file));
            runs(message, WRITING)
                || appends_to_diary(store, message)
                || message.changed_files.iter().any(is_memory)
        });
        if work.follows_record {
            return None;
        }
        // A session that was opened and closed again isn't the previous one.
        if work.requests.is_empty() {
            continue;
        }

        if is_in_diary(store, &work) || session::is_recovered(store.env, &transcript.id) {
            return None;
        }
        let topic = Topic::lines(LABEL, describe(store, &transcript.id, &work)?);
        return Some(Unrecorded { topic, earlier_session: Some(transcript.id.clone()) });
    }
    None
}

/// Those of other sessions, the latest first.
fn recent_transcripts(store: &Store, event: &Event) -> Vec<Transcript> {
    let mut transcripts = memkit_store::project_transcripts(store.env, store.project);
    transcripts.retain(|transcript| {
        let age = transcript.modified().elapsed().unwrap_or_default();
        Some(&transcript.id) != event.session.as_ref() && age < OLDEST
    });
    transcripts.sort_by_key(|transcript| Reverse(transcript.modified()));
    transcripts
}

/// Whether somebody wrote a diary entry during the work, or soon after it.
fn is_in_diary(store: &Store, work: &Work) -> bool {
    let (Some(first), Some(last)) = (work.first, work.last) else { return false };
    let during = Moment::at(first).minutes_later(1)..=Moment::at(last).minutes_later(AFTERWARDS);
    store.diary_moments().any(|logged| during.contains(&logged))
}

/// Whether the message calls one of our `commands`, in the shell or as an MCP tool.
fn runs(message: &Message, commands: &[&str]) -> bool {
    message.calls.iter().any(|call| commands.iter().any(|command| is_call_of(call, command)))
}

/// Such as `echo … >> DIARY.md`.
fn appends_to_diary(store: &Store, message: &Message) -> bool {
    let Some(diary) = store.project.pack_or_default().layout.file_of(Part::Diary) else {
        return false;
    };
    let redirection = format!(">> {}", diary.name);
    message
        .calls
        .iter()
        .any(|call| matches!(call, Call::Shell(line) if line.contains(&redirection)))
}

fn is_call_of(call: &Call, command: &str) -> bool {
    match call {
        Call::Mcp { server, tool } => server.ends_with("memkit") && tool == command,
        Call::Shell(line) if line.contains("memkit") && !line.contains("--dry-run") => {
            shell::matches(&format!("memkit {command}"), &Commands::parse(line))
        }
        Call::Shell(_) | Call::Other => false,
    }
}

/// The last requests and the last files changed. `None` if it was too little to tell of.
fn describe(store: &Store, session: &str, work: &Work) -> Option<Entry> {
    if work.files.len() < REAL_WORK {
        return None;
    }
    let mut body = String::new();
    for request in last(&work.requests, REQUESTS_TOLD) {
        body += &format!("Asked: {}\n", text::clip(&text::one_line(request), 200));
    }

    let root = store.project.working_root();
    let files: Vec<String> = last(&work.files, FILES_TOLD)
        .iter()
        .map(|file| paths::shown(&root, file.as_ref()))
        .collect();
    body += &format!("Changed: {}", files.join(", "));
    if work.files.len() > files.len() {
        body += &format!(" and {} more", work.files.len() - files.len());
    }

    Some(Entry {
        id: EntryId::of_session(session, Extent::File),
        kind: Kind::Conversation,
        date: work.last.map(|time| time.date().to_string()),
        body,
        ..Entry::default()
    })
}

fn last(all: &[String], count: usize) -> &[String] {
    &all[all.len().saturating_sub(count)..]
}
