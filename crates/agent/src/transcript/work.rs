//! What a session did, for telling the next one about work that nobody wrote down.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::path::Path;

use chrono::NaiveDateTime;
use memkit_core::paths;

use super::file::TranscriptFormat;
use super::message::{Message, Speaker};
use super::reader;
use crate::tool_call::Action;

/// Only the end of a longer transcript is read, since this runs as a session starts.
const TAIL_BYTES: u64 = 32 << 20;
const SUBAGENT_TAIL_BYTES: u64 = 1 << 20;
const MAX_SUBAGENTS: usize = 50;

#[derive(Debug, Default)]
pub struct Work {
    /// What the user asked for, oldest first.
    pub requests: Vec<String>,
    /// What the agent said last.
    pub reply: Option<String>,
    /// The files that were changed, the most recently changed last.
    pub files: Vec<String>,
    pub first: Option<NaiveDateTime>,
    pub last: Option<NaiveDateTime>,
    /// When a file was last changed.
    pub last_change: Option<NaiveDateTime>,
    /// Whether the session wrote to memory before this work. If not, this is all of its work.
    pub follows_record: bool,
}

impl Work {
    /// The work in the transcript `path` and in those of its subagents, after the last message that
    /// `is_record` accepts.
    pub fn since(
        format: &dyn TranscriptFormat,
        path: &Path,
        is_record: impl Fn(&Message) -> bool,
    ) -> Self {
        let mut messages = latest_messages(format, path);
        let mut work = Self::default();
        if let Some(record) = messages.iter().rposition(is_record) {
            // What follows a record in its turn was still done for that turn's request.
            let asked = messages.drain(..=record).rfind(|sent| sent.speaker == Speaker::User);
            if messages.first().is_some_and(|next| next.speaker != Speaker::User) {
                work.requests.extend(asked.map(|request| request.text));
            }
            work.follows_record = true;
        }

        for message in messages {
            work.first = work.first.or(message.time);
            work.last = message.time.or(work.last);
            let changed: Vec<String> = message.changed_files().map(paths::slashed).collect();
            if !changed.is_empty() {
                work.last_change = message.time;
            }
            match message.speaker {
                Speaker::User => work.requests.push(message.text.clone()),
                _ if !message.words().is_empty() => work.reply = Some(message.words().to_owned()),
                _ => {}
            }
            work.files.retain(|file| !changed.contains(file));
            work.files.extend(changed);
        }
        work
    }
}

/// The last messages of a session and of its subagents, oldest first.
fn latest_messages(format: &dyn TranscriptFormat, path: &Path) -> Vec<Message> {
    let mut messages = messages_at_end(format, path, TAIL_BYTES);

    // Some clients name a file from where they were launched.
    let launch = format.launch_folder(path).unwrap_or_default();
    for call in messages.iter_mut().flat_map(|message| &mut message.calls) {
        for action in &mut call.actions {
            if let Action::Change { path, .. } = action {
                *path = paths::normalize(&launch.join(&path));
            }
        }
    }

    for subagent in format.subagents(path).iter().take(MAX_SUBAGENTS) {
        let recent = messages_at_end(format, subagent, SUBAGENT_TAIL_BYTES);
        // A subagent's "user" is the agent that started it.
        messages.extend(recent.into_iter().filter(|message| message.speaker == Speaker::Agent));
    }
    messages.sort_by_key(|message| message.time);
    messages
}

/// The messages in the last `bytes` of a transcript, without the file changes that failed.
fn messages_at_end(format: &dyn TranscriptFormat, path: &Path, bytes: u64) -> Vec<Message> {
    let (mut messages, mut failed) = (Vec::new(), HashSet::new());
    let from = reader::before_end(path, bytes);
    let mut message_on = format.reader(path, from.offset);
    _ = reader::lines(path, from, u64::MAX, |at, line| {
        // An answer is no request, and says little without its question.
        messages.extend(message_on(at.offset, line).filter(|sent| sent.question.is_none()));
        failed.extend(format.failed_call(line));
        ControlFlow::Continue(())
    });
    for message in &mut messages {
        // A command that failed may still have done a part of its work.
        message
            .calls
            .retain(|call| !failed.contains(&call.id) || call.changed_files().next().is_none());
    }
    messages
}
