//! A [`Timeline`]: a past session as the hook would have seen it, with its subagents' calls.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use chrono::NaiveDateTime;
use memkit_core::hash_fields;

use super::file::{Transcript, TranscriptFormat};
use super::message::{Message, Speaker};
use super::reader;
use crate::tool_call::ToolCall;

#[derive(Debug, Default)]
pub struct Timeline {
    /// Oldest first.
    pub events: Vec<PastEvent>,
    /// How much was read for them.
    pub bytes: u64,
}

#[derive(Debug)]
pub struct PastEvent {
    pub kind: PastEventKind,
    /// Local time.
    pub time: Option<NaiveDateTime>,
    /// Its line in the session's transcript, from 1, if it is there and that was read whole.
    pub line: Option<u32>,
    /// Tells apart the subagents that act. `None` is the main agent.
    pub subagent: Option<usize>,
    /// A digest that its copy in a forked or resumed session shares, if it has an id.
    pub key: Option<u64>,
}

/// In what was said, secrets are masked. A call is as it was sent.
#[derive(Debug, PartialEq)]
pub enum PastEventKind {
    /// A prompt that the user typed, where the model got it.
    Prompt(String),
    Call(PastCall),
    /// The message with which the agent ended a turn.
    Reply(String),
    Compaction,
}

#[derive(Debug, PartialEq)]
pub struct PastCall {
    pub call: ToolCall,
    /// Where the agent was working, if that is recorded. If not, it is where it was launched.
    pub folder: Option<PathBuf>,
    /// Whether it is known to have failed, or to have been refused.
    pub is_failure: bool,
}

/// The messages of one file, in the order in which the model got or sent them.
#[derive(Default)]
struct Recording {
    /// Each with the number of its line, if that is known.
    messages: Vec<(Option<u32>, Message)>,
    failed_calls: HashSet<String>,
}

impl Timeline {
    /// Reads `max_bytes` at most. Of a longer session, that gives the latest turns.
    pub fn read(transcript: &Transcript, max_bytes: u64) -> Self {
        let Transcript { format, path, metadata, .. } = transcript;
        let subagents = newest_first(format.subagents(path));
        let of_subagents: u64 = subagents.iter().map(|(_, length)| length).sum();
        let mut bytes = metadata.len().min(max_bytes - of_subagents.min(max_bytes / 3));
        let is_cut = bytes < metadata.len();

        let mut events = Recording::read(*format, path, metadata.len() - bytes).events(None);
        if is_cut {
            // In a turn that lacks its start, a step would seem to have been left out.
            let is_prompt = |event: &PastEvent| matches!(event.kind, PastEventKind::Prompt(_));
            events.drain(..events.iter().position(is_prompt).unwrap_or(0));
        }
        let start = events.first().and_then(|first| first.time).filter(|_| is_cut);

        let mut parts = vec![events];
        for (number, (file, length)) in subagents.iter().enumerate() {
            let tail = (max_bytes - bytes).min(*length);
            if tail == 0 {
                continue;
            }
            bytes += tail;
            let mut events = Recording::read(*format, file, length - tail).events(Some(number + 1));
            events.retain(|event| event.time >= start);
            parts.push(events);
        }
        Self { events: interleaved(parts), bytes }
    }
}

/// Each file with its length.
fn newest_first(files: Vec<PathBuf>) -> Vec<(PathBuf, u64)> {
    let described = files.into_iter().filter_map(|file| Some((file.metadata().ok()?, file)));
    let mut files: Vec<_> = described.filter(|(metadata, _)| metadata.is_file()).collect();
    files.sort_by_cached_key(|(metadata, file)| (Reverse(metadata.modified().ok()), file.clone()));
    files.into_iter().map(|(metadata, file)| (file, metadata.len())).collect()
}

/// The events of several files by their times, each file's in its own order, and each event once.
fn interleaved(parts: Vec<Vec<PastEvent>>) -> Vec<PastEvent> {
    let mut keys = HashSet::new();
    let mut timed = Vec::new();
    for part in parts {
        let mut latest = None;
        for event in part {
            if event.key.is_none_or(|key| keys.insert(key)) {
                latest = latest.max(event.time);
                timed.push((latest, event));
            }
        }
    }
    timed.sort_by_key(|(time, _)| *time);
    timed.into_iter().map(|(_, event)| event).collect()
}

impl Recording {
    /// Reads from the byte `from` on. A file that can't be read has no messages.
    fn read(format: &dyn TranscriptFormat, path: &Path, from: u64) -> Self {
        let mut recording = Self::default();
        let mut queued = HashMap::new();
        let mut message_on = format.reader(path, from);
        let start = reader::Position { offset: from, lines: 0 };
        _ = reader::lines(path, start, u64::MAX, |at, line| {
            recording.failed_calls.extend(format.failed_call(line));
            recording.messages.extend(queued.remove(&at.offset));
            if let Some(message) = message_on(at.offset, line).or_else(|| format.bare_command(line))
            {
                let number = (from == 0).then_some(at.lines + 1);
                match message.delivered_at {
                    Some(delivery) => _ = queued.insert(delivery, (number, message)),
                    None => recording.add(number, message),
                }
            }
            ControlFlow::Continue(())
        });
        recording
    }

    fn add(&mut self, line: Option<u32>, message: Message) {
        self.messages.pop_if(|(_, earlier)| message.replaces(earlier));
        self.messages.push((line, message));
    }

    /// `subagent` is the one whose file this is.
    fn events(self, subagent: Option<usize>) -> Vec<PastEvent> {
        let mut events = Vec::new();
        let mut messages = self.messages.into_iter().peekable();
        while let Some((line, mut message)) = messages.next() {
            let line = line.filter(|_| subagent.is_none());
            let subagent = subagent.or(message.is_subagents.then_some(0));
            let (time, id) = (message.time, message.id);
            let event = |kind, key| PastEvent { kind, time, line, subagent, key };

            let next = messages.peek().map(|(_, next)| next);
            if message.speaker == Speaker::Compaction {
                events.push(event(PastEventKind::Compaction, id));
            } else if subagent.is_none() && message.is_prompt() {
                events.push(event(PastEventKind::Prompt(message.words().to_owned()), id));
            } else if subagent.is_none() && ends_turn(&message, next) {
                events.push(event(PastEventKind::Reply(message.words().to_owned()), id));
            }
            for (index, call) in
                take_calls(&mut message, &self.failed_calls).into_iter().enumerate()
            {
                let key = id.map(|id| hash_fields((id, index)));
                events.push(event(PastEventKind::Call(call), key));
            }
        }
        events
    }
}

/// Where the client doesn't say, a turn ends with words after which the agent does nothing more.
fn ends_turn(message: &Message, next: Option<&Message>) -> bool {
    let is_last = || message.calls.is_empty() && next.is_none_or(Message::is_prompt);
    message.speaker == Speaker::Agent
        && !message.words().is_empty()
        && message.ends_turn.unwrap_or_else(is_last)
}

fn take_calls(message: &mut Message, failed: &HashSet<String>) -> Vec<PastCall> {
    let mut calls = Vec::new();
    for call in message.calls.drain(..) {
        let is_failure = failed.contains(&call.id) || message.failed_calls.contains(&call.id);
        calls.push(PastCall { call, folder: message.folder.clone(), is_failure });
    }
    for call in message.calls_without_effect.drain(..) {
        calls.push(PastCall { call, folder: message.folder.clone(), is_failure: true });
    }
    calls
}

#[cfg(test)]
mod tests;
