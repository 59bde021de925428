//! What a session did, for telling the next one about work that nobody wrote down.

use std::fs;
use std::path::Path;

use chrono::NaiveDateTime;

use crate::reader;
use crate::record::{Message, Speaker};

/// Only the end of a longer transcript is read, since this runs as a session starts.
const TAIL_BYTES: u64 = 32 << 20;

#[derive(Debug, Default)]
pub struct Work {
    /// What the user asked for, oldest first.
    pub requests: Vec<String>,
    /// The files that were changed, the pack's own aside.
    pub files: Vec<String>,
    pub first: Option<NaiveDateTime>,
    pub last: Option<NaiveDateTime>,
}

impl Work {
    /// The work in a transcript and in those of its subagents, after the last message that
    /// `is_recorded` accepts. Also says whether there was such a message.
    pub fn since(transcript: &Path, is_recorded: impl Fn(&Message) -> bool) -> (Self, bool) {
        let agents = fs::read_dir(transcript.with_extension("").join("subagents"))
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path());
        let mut messages = Vec::new();
        for (index, path) in [transcript.to_owned()].into_iter().chain(agents.take(50)).enumerate()
        {
            let bytes = if index == 0 { TAIL_BYTES } else { TAIL_BYTES / 32 };
            // A subagent's "user" is Claude.
            drop(reader::read(&path, reader::tail(&path, bytes), u64::MAX, |_, message| {
                messages
                    .extend((index == 0 || message.speaker == Speaker::Claude).then_some(message))
            }));
        }
        messages.sort_by_key(|message| message.time);
        let recorded = messages.iter().rposition(is_recorded);
        let mut work = Self::default();
        for message in messages.into_iter().skip(recorded.map_or(0, |at| at + 1)) {
            (work.first, work.last) = (work.first.or(message.time), message.time.or(work.last));
            work.files.retain(|file| !message.changed_files.contains(file));
            work.files.extend(message.changed_files);
            work.requests.extend((message.speaker == Speaker::User).then_some(message.text));
        }
        (work, recorded.is_some())
    }
}
