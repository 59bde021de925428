//! A [`Transcript`] is one session's file; a [`TranscriptFormat`] finds and reads an agent's.

use std::fs::Metadata;
use std::io;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use memkit_core::Env;

use super::message::Message;
use super::reader::{self, Position};
use super::search::Search;
use crate::info::AgentInfo;

/// A session that has been silent for longer than this is not in the middle of a turn.
const RECENT: Duration = Duration::from_secs(2 * 60);
const TURN_BYTES: u64 = 4 << 20;

/// Takes a transcript's lines in order, each with its offset, and gives their messages.
pub type MessageReader<'a> = Box<dyn FnMut(u64, &[u8]) -> Option<Message> + 'a>;

/// How to find and parse an agent's transcripts, which are files of JSON lines.
pub trait TranscriptFormat: Sync {
    /// The transcripts that `search` covers, without those of subagents.
    fn find(&'static self, env: &Env, search: &mut Search) -> Vec<Transcript>;

    /// The message on one line, unless the line is about something else.
    fn message(&self, line: &[u8]) -> Option<Message>;

    /// A reader for the lines of `path` from the byte `from` on. Unlike `message`, it may go by the
    /// records around a line.
    fn reader<'a>(&'a self, _path: &'a Path, _from: u64) -> MessageReader<'a> {
        Box::new(|_, line| self.message(line))
    }

    /// The message on the line that starts at the byte `offset`.
    fn message_at(&self, path: &Path, offset: u64) -> Option<Message> {
        self.message(&reader::line_at(path, offset)?)
    }

    /// The agent that writes this format.
    fn agent(&self) -> &'static AgentInfo;

    /// The command that resumes a conversation, to which its id is appended.
    fn resume_prefix(&self) -> &'static str;

    /// Where the session in `path` was launched.
    fn launch_folder(&self, path: &Path) -> Option<PathBuf>;

    /// Whether the session in `path` is marked as one that a program ran.
    fn is_headless(&self, _path: &Path) -> bool {
        false
    }

    /// The id of the call that `line` reports as failed or refused, for a client that records a
    /// call and its result apart.
    fn failed_call(&self, _line: &[u8]) -> Option<String> {
        None
    }

    /// The prompt on `line` if it is only a command, such as `/review`. It starts a turn, but says
    /// too little to be given as a message.
    fn bare_command(&self, _line: &[u8]) -> Option<Message> {
        None
    }

    /// The transcripts of the subagents that the session in `path` started.
    fn subagents(&self, _path: &Path) -> Vec<PathBuf> {
        Vec::new()
    }

    /// Whether the session is still running. `false` if that can't be told.
    fn is_running(&self, _env: &Env, _transcript: &Transcript) -> bool {
        false
    }

    /// What became of `prompt`, according to the transcript at `path`.
    fn prompt_outcome(&self, _path: &Path, _prompt: SentPrompt) -> PromptOutcome {
        PromptOutcome::Sent
    }
}

/// Where to look for a prompt in a transcript.
#[derive(Clone, Copy)]
pub struct SentPrompt<'a> {
    pub id: Option<&'a str>,
    /// The transcript's length when the prompt was sent.
    pub start: u64,
    /// The `start` of the prompt before. Nothing earlier is about this one.
    pub previous_start: u64,
}

/// What the agent did with a prompt, and so with the context that the hook gave it.
#[derive(Clone, Debug, PartialEq)]
pub enum PromptOutcome {
    /// The transcript doesn't tell yet.
    Unknown,
    /// The prompt was sent, but the message that it follows is unknown.
    Sent,
    /// Another hook blocked the prompt. The notice of that ends by the byte `end`.
    Blocked { end: u64 },
    /// The prompt's record is at the byte `at`, and follows the message that ends at `after`. A
    /// rewind has removed any turn between the two.
    Continues { at: u64, after: u64 },
}

#[derive(Clone)]
pub struct Transcript {
    pub path: PathBuf,
    /// The session's id.
    pub id: String,
    pub metadata: Metadata,
    pub format: &'static dyn TranscriptFormat,
}

impl Transcript {
    pub(crate) fn at(
        format: &'static dyn TranscriptFormat,
        path: PathBuf,
        id: &str,
    ) -> Option<Self> {
        let metadata = path.metadata().ok().filter(Metadata::is_file)?;
        Some(Self { path, id: id.to_owned(), metadata, format })
    }

    /// The shell line that continues the conversation.
    pub fn resume_command(&self) -> String {
        let quoted = |word: &str| shlex::try_quote(word).unwrap_or_default().into_owned();
        let resume = format!("{}{}", self.format.resume_prefix(), quoted(&self.id));
        match self.format.launch_folder(&self.path) {
            Some(folder) => format!("cd {} && {resume}", quoted(&folder.to_string_lossy())),
            None => resume,
        }
    }

    /// Whether the session is marked as one that a program ran. An unmarked one is a person's.
    pub fn is_headless(&self) -> bool {
        self.format.is_headless(&self.path)
    }

    /// Whether the file was just written to, and its last turn marker is `opens`, not in `closes`.
    pub(crate) fn is_in_turn(&self, opens: &str, closes: &[&str]) -> bool {
        let end = self.metadata.len().saturating_sub(TURN_BYTES)..self.metadata.len();
        let last = |mark: &str| reader::rfind(&self.path, mark, end.clone());
        self.modified().elapsed().map_or(true, |age| age < RECENT)
            && last(opens) > closes.iter().filter_map(|mark| last(mark)).max()
    }

    /// Calls `each` with every message that starts between `from` and the byte `until`, and returns
    /// where the next read starts. A half-written last line is left for that read. What
    /// subagents said and were told is left out.
    pub fn read(
        &self,
        from: Position,
        until: u64,
        mut each: impl FnMut(Position, Message),
    ) -> io::Result<Position> {
        let mut held: Option<(Position, Message)> = None;
        let mut message_on = self.format.reader(&self.path, from.offset);
        let end = reader::lines(&self.path, from, until, |position, line| {
            if let Some(message) =
                message_on(position.offset, line).filter(|sent| !sent.is_subagents)
            {
                if let Some((at, earlier)) = held.take_if(|(_, it)| !message.replaces(it)) {
                    each(at, earlier);
                }
                held = Some((position, message));
            }
            ControlFlow::Continue(())
        });
        if let Some((position, message)) = held {
            each(position, message);
        }
        end
    }

    /// The message on the line that starts at byte `offset`.
    pub fn message_at(&self, offset: u64) -> Option<Message> {
        self.format.message_at(&self.path, offset)
    }

    pub fn modified(&self) -> SystemTime {
        self.metadata.modified().unwrap_or(UNIX_EPOCH)
    }

    /// Puts the oldest first, so that an original stands before its forks.
    pub fn sort(transcripts: &mut [Self]) {
        transcripts.sort_by_cached_key(|file| {
            let created = file.metadata.created().unwrap_or(file.modified());
            (created, file.modified(), file.metadata.len(), file.id.clone())
        });
    }
}
