//! A [`Transcript`] is one session's file, and [`Transcripts`] is how an agent keeps such files.

use std::fs::Metadata;
use std::io;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use memkit_core::Env;

use super::message::Message;
use super::reader::{self, Position};

/// For an agent that appends a line of JSON to a file for each thing that happens.
pub trait Transcripts: Sync {
    /// The sessions launched in or below `roots`, or with `None` anywhere.
    fn find(&'static self, env: &Env, roots: Option<&[PathBuf]>) -> Vec<Transcript>;

    /// The message on one line, unless the line is about something else.
    fn message(&self, line: &[u8]) -> Option<Message>;

    /// The message on the line that starts at the byte `offset`.
    fn message_at(&self, path: &Path, offset: u64) -> Option<Message> {
        self.message(&reader::line_at(path, offset)?)
    }

    /// What the agent's messages are labelled with.
    fn speaker(&self) -> &'static str;

    /// The transcripts of the subagents that the session in `path` started.
    fn subagents(&self, path: &Path) -> Vec<PathBuf>;

    fn is_running(&self, env: &Env, transcript: &Transcript) -> bool;

    /// The shell line that continues the conversation.
    fn resume_command(&self, transcript: &Transcript) -> String;

    /// Whether the call `later` was sent before the model could read the result of `earlier`.
    /// Where the transcript doesn't tell, the answer is no.
    fn in_same_reply(&self, path: &Path, earlier: &str, later: &str) -> bool;

    /// What became of the prompt `id`, which was sent when the transcript had `start` bytes.
    /// Nothing before the byte `previous` is about it.
    fn fate(&self, path: &Path, id: Option<&str>, start: u64, previous: u64) -> Fate;
}

/// What the agent did with a prompt, and so with the context that the hook gave it.
#[derive(Clone, Debug, PartialEq)]
pub enum Fate {
    /// The transcript doesn't tell yet.
    Unknown,
    /// It was sent, and the transcript doesn't tell after what.
    Sent,
    /// Another hook stopped it. The notice of that ends by the byte `end`.
    Blocked { end: u64 },
    /// Its record is at the byte `at`, and goes on from the message that ends at `after`. A rewind
    /// has taken out any turn between the two.
    Continues { at: u64, after: u64 },
}

#[derive(Clone)]
pub struct Transcript {
    pub path: PathBuf,
    /// The session's id.
    pub id: String,
    pub metadata: Metadata,
    pub keeper: &'static dyn Transcripts,
}

impl Transcript {
    /// Calls `each` with every message that starts between `from` and the byte `until`, and returns
    /// where the next read starts. A half-written last line is left for that read.
    pub fn read(
        &self,
        from: Position,
        until: u64,
        mut each: impl FnMut(Position, Message),
    ) -> io::Result<Position> {
        reader::lines(&self.path, from, until, |position, line| {
            if let Some(message) = self.keeper.message(line) {
                each(position, message);
            }
            ControlFlow::Continue(())
        })
    }

    /// The message on the line that starts at byte `offset`.
    pub fn message_at(&self, offset: u64) -> Option<Message> {
        let mut found = None;
        self.read(Position { offset, lines: 0 }, offset + 1, |_, message| found = Some(message))
            .ok()?;
        found
    }

    pub fn modified(&self) -> SystemTime {
        self.metadata.modified().unwrap_or(UNIX_EPOCH)
    }

    /// Puts the oldest first, so that an original stands before its forks.
    pub fn sort(transcripts: &mut [Self]) {
        transcripts.sort_by_cached_key(|one| {
            let created = one.metadata.created().unwrap_or(one.modified());
            (created, one.modified(), one.metadata.len(), one.id.clone())
        });
    }
}
