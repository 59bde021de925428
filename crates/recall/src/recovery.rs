//! Work that nobody wrote down: the previous session's, or this one's before a compaction.

use std::path::Path;
use std::time::Duration;

use chrono::NaiveDateTime;
use memkit_core::{Entry, Kind, paths, text};
use memkit_history::{Message, Work};
use memkit_pack::Part;
use memkit_store::Store;

use crate::briefing::Start;
use crate::tool;

/// Changing this many files is real work.
const REAL_WORK: usize = 3;
/// How many of the latest sessions are looked at for one in which anything was asked.
const LOOK_BACK: usize = 4;
/// Older work is no news.
const OLDEST: Duration = Duration::from_secs(30 * 24 * 60 * 60);
/// A diary entry this many minutes after a session's end is taken to be about it.
const AFTERWARDS: u32 = 15;
const WRITERS: [&str; 7] = ["log", "close", "note", "wait", "done", "decide", "seed"];

/// A label for the briefing, and the work as an entry.
pub(crate) fn unrecorded(store: &Store, start: &Start) -> Option<(&'static str, Entry)> {
    match start.source {
        _ if !store.project.config.sessions => None,
        "compact" => {
            let logged = store
                .diary_moments()
                .filter(|&logged| logged <= minute(store.env.now))
                .max()
                .unwrap_or(0);
            let diary = store.project.file(Part::Diary);
            let is_logged = |message: &Message| {
                runs(message, &WRITERS[..2])
                    || message.changed_files.iter().any(|file| Path::new(file) == diary)
                    || message.time.is_some_and(|time| minute(time) < logged)
            };
            let (work, _) = Work::since(start.transcript?, is_logged);
            Some((
                "Work in this session since the last diary entry, which the compaction may have lost:",
                describe(store, start.session?, work)?,
            ))
        }
        "startup" | "clear" => previous(store, start),
        _ => None,
    }
}

fn previous(store: &Store, start: &Start) -> Option<(&'static str, Entry)> {
    let mut transcripts = memkit_store::project_transcripts(store.env, store.project);
    transcripts.retain(|transcript| {
        Some(transcript.id.as_str()) != start.session
            && transcript.modified().elapsed().unwrap_or_default() < OLDEST
    });
    transcripts.sort_by_key(|transcript| std::cmp::Reverse(transcript.modified()));
    let writes = |message: &Message| {
        runs(message, &WRITERS)
            || message.changed_files.iter().any(|file| tool::is_memory(store, file.as_ref()))
    };
    let mut ended = transcripts
        .iter()
        .filter(|transcript| !transcript.is_running(store.env))
        .take(LOOK_BACK)
        .map(|transcript| (transcript, Work::since(&transcript.path, writes)));
    let (transcript, (work, wrote)) =
        ended.find(|(_, (work, wrote))| *wrote || !work.requests.is_empty())?;
    let during = work
        .first
        .zip(work.last)
        .map(|(first, last)| minute(first) + 1..=minute(last) + AFTERWARDS);
    if wrote
        || during.is_some_and(|during| store.diary_moments().any(|logged| during.contains(&logged)))
    {
        return None;
    }
    let entry = describe(store, &transcript.id, work)?;
    memkit_store::claim_recovery(store.env, &transcript.id)
        .then_some(("The previous session changed files but wrote nothing to memory:", entry))
}

/// Whether the message calls one of our `commands`, in the shell or as an MCP tool.
fn runs(message: &Message, commands: &[&str]) -> bool {
    let is_ours = |call: &String, command: &str| {
        call.starts_with("mcp__") && call.ends_with(&format!("memkit__{command}"))
            || call.contains("memkit")
                && !call.contains("--dry-run")
                && crate::shell::Commands::parse(call).matches(&format!("memkit {command}"))
            || command == "log" && call.contains(">> DIARY.md")
    };
    message.calls.iter().any(|call| commands.iter().any(|command| is_ours(call, command)))
}

fn minute(time: NaiveDateTime) -> u32 {
    memkit_core::Moment::at(time).0
}

fn describe(store: &Store, session: &str, work: Work) -> Option<Entry> {
    let last = |count: usize, all: usize| all.saturating_sub(count);
    let requests = work.requests[last(3, work.requests.len())..]
        .iter()
        .map(|request| format!("Asked: {}\n", text::clip(&text::one_line(request), 200)));
    let files: Vec<String> = work.files[last(10, work.files.len())..]
        .iter()
        .map(|file| paths::shown(&store.project.working_root(), file.as_ref()))
        .collect();
    let more = if work.files.len() > files.len() {
        format!(" and {} more", work.files.len() - files.len())
    } else {
        String::new()
    };
    let body = format!("{}Changed: {}{more}", requests.collect::<String>(), files.join(", "));
    let entry = Entry {
        id: memkit_core::EntryId::of_session(session, memkit_core::Extent::File),
        kind: Kind::Conversation,
        date: work.last.map(|time| time.date().to_string()),
        body,
        ..Entry::default()
    };
    (work.files.len() >= REAL_WORK).then_some(entry)
}
