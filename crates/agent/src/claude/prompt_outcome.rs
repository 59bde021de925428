//! Tells that a prompt was blocked, or followed a rewind. Neither fires a hook.
//!
//! Each record names its parent. After a rewind the old records stay in the file, and the next
//! prompt names one from further back. That prompt is written only after its own hook has run.

use std::path::Path;

use super::record::{self, ClaudeRecord};
use crate::transcript::{PromptOutcome, SentPrompt, reader};

/// A prompt's record starts within this many bytes of where the file ended when it was sent.
const AHEAD_BYTES: u64 = 256 << 10;
/// A blocked prompt's notice, from its mark on, and the few short records after it.
const NOTICE_BYTES: u64 = 4 << 10;
/// A parent is looked for this far back at most.
const BACK_BYTES: u64 = 256 << 20;
/// The most non-message records to skip between a prompt and the message before it.
const MAX_STEPS: usize = 100;

pub(super) fn of_prompt(path: &Path, prompt: SentPrompt) -> PromptOutcome {
    let SentPrompt { id, start, previous_start } = prompt;
    let ahead = start..start + AHEAD_BYTES;
    if let Some(outcome) = reader::find_map(path, ahead, |at, line| outcome_in(path, line, id, at))
    {
        return outcome;
    }

    // Once one hook has blocked a prompt, the client waits for no other. Its notice may have been
    // written before ours ran.
    let just_before = start.saturating_sub(NOTICE_BYTES).max(previous_start)..start;
    match reader::rfind(path, r#""preventContinuation":true"#, just_before) {
        Some(_) => PromptOutcome::Blocked { end: start },
        None => PromptOutcome::Unknown,
    }
}

/// The outcome that `line`, at byte `offset`, shows for the prompt `id`, if it shows one.
fn outcome_in(path: &Path, line: &[u8], id: Option<&str>, offset: u64) -> Option<PromptOutcome> {
    if record::is_bulk(line) {
        return None;
    }
    let record = ClaudeRecord::parse(line)?;
    if record.kind == "system" && record.prevent_continuation == Some(true) {
        return Some(PromptOutcome::Blocked { end: offset + line.len() as u64 });
    }

    let is_another = id.is_some() && record.prompt_id.is_some() && record.prompt_id != id;
    if record.kind != "user" || is_another {
        return None;
    }
    // Only a chain that is found counts. Whatever else the file holds is no sign of a rewind.
    let after = match record.parent_uuid {
        Some(parent) => end_of_last_message(path, parent, offset),
        None => (id.is_some() && record.prompt_id == id).then_some(0),
    };
    Some(after.map_or(PromptOutcome::Sent, |after| PromptOutcome::Continues { at: offset, after }))
}

/// Follows parents from the record `id` to the nearest message, and returns its end offset, or 0 if
/// there is none. Other records are skipped: they may have been written after a rewind.
fn end_of_last_message(path: &Path, id: &str, mut before: u64) -> Option<u64> {
    let mut id = id.to_owned();
    for _ in 0..MAX_STEPS {
        let searched = before.saturating_sub(BACK_BYTES)..before;
        let inside = reader::rfind(path, &format!(r#""uuid":"{id}""#), searched)?;
        let start = reader::rfind(path, "\n", 0..inside).map_or(0, |end| end + 1);
        let line = reader::line_at(path, start)?;

        let record = ClaudeRecord::parse(&line)?;
        if matches!(&*record.kind, "user" | "assistant") {
            return Some(start + line.len() as u64);
        }
        let Some(parent) = record.parent_uuid else { return Some(0) };
        id = parent.to_owned();
        before = start;
    }
    None
}
