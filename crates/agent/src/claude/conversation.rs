//! Reads a transcript's messages in order, for all that one record doesn't tell by itself.
//!
//! A message that waited in the queue counts where it was typed, and not again where it was
//! delivered. So it has one place, and comes once, wherever a read starts or ends.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::path::Path;

use super::queue::{self, Fate};
use super::record::{self, ClaudeRecord};
use crate::transcript::{Message, Position, Speaker, reader};

/// A refused call is looked for this far before its refusal.
const CALL_BYTES: u64 = 4 << 20;

pub(super) struct Conversation<'a> {
    path: &'a Path,
    /// Where the read started, until what came just before has been looked at.
    unseen_before: Option<u64>,
    /// The bytes at which records start that repeat a queued message.
    repeats: BTreeSet<u64>,
    /// The id of the latest notice that a scheduled task is due. Its prompt is that record's child.
    scheduled: Option<String>,
}

impl<'a> Conversation<'a> {
    pub(super) fn new(path: &'a Path, from: u64) -> Self {
        Self { path, unseen_before: Some(from), repeats: BTreeSet::new(), scheduled: None }
    }

    /// The message on `line`, which starts at the byte `offset`.
    pub(super) fn message(&mut self, offset: u64, line: &[u8]) -> Option<Message> {
        let record = ClaudeRecord::with_speech(line)?;
        if record.subtype == Some(record::SCHEDULED) {
            self.scheduled = record.uuid.map(str::to_owned);
        }
        let mut message = record.message()?;
        if message.speaker != Speaker::User {
            return Some(message);
        }

        self.look_back();
        let is_scheduled =
            self.scheduled.as_deref().is_some_and(|id| record.parent_uuid == Some(id));
        if is_scheduled || self.repeats.contains(&offset) {
            return None;
        }
        if record.operation.is_some() {
            let end = offset + line.len() as u64;
            match queue::fate(self.path, end, &record.text()?, &self.repeats) {
                Fate::OnlyQueued => {}
                Fate::RepeatedAt(delivery) => {
                    self.repeats.insert(delivery);
                    message.delivered_at = Some(delivery);
                }
                Fate::LeftToOtherRecords => return None,
            }
        }
        if message.question.is_none() {
            message.question = record.answered_call().and_then(|id| self.call(&id, offset));
        }
        Some(message)
    }

    /// Takes note of what was queued or scheduled just before the read's start.
    fn look_back(&mut self) {
        let Some(start) = self.unseen_before.take() else { return };
        let from = Position { offset: start.saturating_sub(queue::WAIT_BYTES), lines: 0 };
        let scheduled = self.scheduled.take();
        _ = reader::lines(self.path, from, start, |at, line| {
            if record::may_precede_prompt(line) {
                self.message(at.offset, line);
            }
            ControlFlow::Continue(())
        });
        self.scheduled = scheduled.or(self.scheduled.take());
    }

    /// The call `id`, which was sent before the byte `before`, as `[$ git push]` or `[Tool]`.
    fn call(&self, id: &str, before: u64) -> Option<String> {
        let quoted = format!("\"{id}\"");
        let (earliest, mut before) = (before.saturating_sub(CALL_BYTES), before);
        // Hooks' records and the client's log name the call too.
        loop {
            let inside = reader::rfind(self.path, &quoted, earliest..before)?;
            before = reader::rfind(self.path, "\n", 0..inside).map_or(0, |end| end + 1);
            let line = reader::line_at(self.path, before)?;
            if let Some(call) = ClaudeRecord::with_speech(&line).and_then(|sent| sent.call(id)) {
                return Some(call);
            }
        }
    }
}

#[cfg(test)]
mod tests;
