//! What the user has typed in the project's conversations, each with what the agent had just done.

use std::collections::HashSet;

use chrono::{NaiveDate, NaiveDateTime};
use memkit_agent::Agent;
use memkit_agent::transcript::{Message, Position, Speaker, Transcript};
use memkit_core::{hash, text};
use memkit_rank::repeats::{self, Utterance};
use memkit_store::state::learning::Progress;

use super::paste::{self, Origin, Part};
use crate::kit::Kit;

/// With this set, sessions that are marked as headless are learned from too.
const HEADLESS_VARIABLE: &str = "MEMKIT_LEARN_HEADLESS";
const ID_BYTES: usize = 8;
const REPLY_CHARS: usize = 160;
const MAX_CALLS: usize = 3;
const CALL_END_BYTES: usize = 30;
/// How much of the transcripts that passes have finished is read again, to find repeats.
const HISTORY_BYTES: u64 = 64 << 20;

/// One message of the user's. Its secrets are masked, and its private parts left out.
#[derive(Clone)]
pub(super) struct UserMessage {
    /// A lasting digest of the message's id, which its copy in a fork shares.
    pub key: u64,
    /// An index into [`History::transcripts`].
    pub transcript: usize,
    /// Its conversation as `show` takes it, and its line there.
    pub session: String,
    pub line: u32,
    pub time: Option<NaiveDateTime>,
    pub parts: Vec<Part>,
    /// The agent's last calls, and the end of what it had said or asked.
    pub calls: Vec<String>,
    pub answered: String,
    /// In how many sessions the user has typed much the same, this one included.
    pub sessions: usize,
    /// Whether a model has answered for it.
    pub is_read: bool,
}

pub(super) struct History {
    /// All the transcripts of the agents, oldest first.
    pub transcripts: Vec<Transcript>,
    /// By day, and within a day by conversation.
    pub messages: Vec<UserMessage>,
}

/// How much a [`History`] must hold.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Needed {
    Unread,
    All,
}

impl History {
    pub(super) fn load(
        kit: &Kit,
        agents: &[&dyn Agent],
        progress: &Progress,
        needed: Needed,
    ) -> Self {
        let mut transcripts = memkit_store::project_transcripts(kit.env, kit.project);
        transcripts.retain(|file| agents.iter().any(|agent| agent.id() == file.format.agent().id));

        let mut messages = Vec::new();
        let mut room = HISTORY_BYTES;
        for (index, transcript) in transcripts.iter().enumerate().rev() {
            let length = transcript.metadata.len();
            if needed == Needed::Unread && progress.finished.get(&transcript.id) == Some(&length) {
                let Some(rest) = room.checked_sub(length) else { continue };
                room = rest;
            }
            if may_learn_from(kit, transcript) {
                messages.extend(read(&transcripts, index));
            }
        }

        // An original stands before its forks.
        messages.sort_by_key(|message| (message.transcript, message.line));
        let mut keys = HashSet::new();
        messages.retain(|message| keys.insert(message.key));
        messages.sort_by_key(UserMessage::day);
        for message in &mut messages {
            message.is_read = progress.read.contains(&message.key);
        }
        count_repeats(&mut messages);
        Self { transcripts, messages }
    }

    pub(super) fn unread(&self) -> Vec<&UserMessage> {
        self.messages.iter().filter(|message| !message.is_read).collect()
    }

    /// Counts the messages with these `keys` as read.
    pub(super) fn mark_read(&self, progress: &mut Progress, keys: &[u64]) {
        progress.read.extend(keys);
        let unread = self.messages.iter().filter(|message| !progress.read.contains(&message.key));
        let unfinished: HashSet<usize> = unread.map(|message| message.transcript).collect();
        for (index, transcript) in self.transcripts.iter().enumerate() {
            if !unfinished.contains(&index) && self.has_message_of(index) {
                progress.finished.insert(transcript.id.clone(), transcript.metadata.len());
            }
        }
    }

    /// A transcript that was skipped, or couldn't be read, is not finished.
    fn has_message_of(&self, transcript: usize) -> bool {
        self.messages.iter().any(|message| message.transcript == transcript)
    }
}

impl UserMessage {
    /// The message's id, as `show` takes it.
    pub(super) fn source(&self) -> String {
        format!("{}:{}", self.session, self.line)
    }

    pub(super) fn day(&self) -> Option<NaiveDate> {
        self.time.map(|time| time.date())
    }

    /// Its words, without those that were pasted.
    pub(super) fn typed(&self) -> String {
        let typed = self.parts.iter().filter(|part| part.origin == Origin::Typed);
        typed.map(|part| part.words.as_str()).collect::<Vec<_>>().join("\n")
    }

    /// All its words.
    pub(super) fn whole(&self) -> String {
        self.parts.iter().map(|part| part.words.as_str()).collect::<Vec<_>>().join("\n")
    }
}

/// A script's prompts are nobody's lessons, and `off` holds for a sub-folder or a worktree too.
fn may_learn_from(kit: &Kit, transcript: &Transcript) -> bool {
    let config = &kit.project.config;
    let is_off = !config.off.is_empty()
        && transcript
            .format
            .launch_folder(&transcript.path)
            .is_some_and(|it| config.is_off_in(&it));
    let wants_headless = kit.env.variable(HEADLESS_VARIABLE).is_some_and(|value| value == "1");
    !is_off && (wants_headless || !transcript.is_headless())
}

/// The user's messages in one of `transcripts`. One that can't be read has none.
fn read(transcripts: &[Transcript], index: usize) -> Vec<UserMessage> {
    let transcript = &transcripts[index];
    let session = format!("session/{}", short_id(transcript, transcripts));
    let mut found = Vec::new();
    let mut calls = Vec::new();
    let mut reply = String::new();

    let length = transcript.metadata.len();
    _ = transcript.read(Position::default(), length, |position, message: Message| {
        if message.speaker == Speaker::Agent {
            let lines = message.text[message.words().len()..].lines();
            calls.extend(lines.filter(|line| !line.is_empty()).map(shortened_call));
            calls.dedup();
            calls.drain(..calls.len().saturating_sub(MAX_CALLS));
            if !message.words().is_empty() {
                reply = end_of(message.words());
            }
        } else if message.speaker == Speaker::User && !message.text.is_empty() {
            let place = || hash(format!("{}{}", transcript.id, position.offset));
            let reply = std::mem::take(&mut reply);
            found.push(UserMessage {
                key: message.id.unwrap_or_else(place),
                transcript: index,
                session: session.clone(),
                line: position.lines + 1,
                time: message.time,
                parts: paste::split(&text::strip_controls(&message.text)),
                calls: std::mem::take(&mut calls),
                answered: message.question.as_deref().map_or(reply, end_of),
                sessions: 1,
                is_read: false,
            });
        }
    });
    // What is sent again after an interruption has not been told twice.
    found.dedup_by(|later, earlier| later.parts == earlier.parts && later.answered.is_empty());
    found
}

fn count_repeats(messages: &mut [UserMessage]) {
    let typed: Vec<String> = messages.iter().map(UserMessage::typed).collect();
    let said = messages.iter().zip(&typed);
    let said: Vec<Utterance> =
        said.map(|(message, text)| Utterance { session: message.transcript, text }).collect();
    for (message, alike) in messages.iter_mut().zip(repeats::find(&said)) {
        let others: HashSet<usize> = alike.iter().map(|&other| said[other].session).collect();
        message.sessions += others.len();
    }
}

/// The shortest unique prefix of the transcript's id. Some agents' ids start with the time.
fn short_id<'a>(transcript: &'a Transcript, all: &[Transcript]) -> &'a str {
    let id = &transcript.id;
    let is_shared = |start: &str| all.iter().any(|one| one.id != *id && one.id.starts_with(start));
    let mut starts = id.match_indices('-').map(|(at, _)| &id[..at]);
    starts.find(|start| start.len() >= ID_BYTES && !is_shared(start)).unwrap_or(id)
}

/// A line such as `[$ cargo test]`, without its brackets.
fn shortened_call(line: &str) -> String {
    let inside = line.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
    elided(inside.unwrap_or(line), CALL_END_BYTES)
}

/// A `line` without its middle, if it is longer than its two ends.
pub(super) fn elided(line: &str, end_bytes: usize) -> String {
    text::without_middle(line, end_bytes).replace('\n', "…")
}

fn end_of(reply: &str) -> String {
    let start = reply.char_indices().rev().nth(REPLY_CHARS).map_or(0, |(at, _)| at);
    let end = text::one_line(&reply[start..]);
    if start == 0 { end } else { format!("…{end}") }
}
