//! What only the transcript tells of a call: whether it is a retry, and whether it has failed.
//!
//! The transcript doesn't say which reply has sent a call. But a reply's results are all recorded
//! before the next reply begins, so a call's id here says how long the transcript was.

use std::path::Path;

use memkit_core::hash;

use crate::payload::Payload;
use crate::tool_call::ToolCall;
use crate::transcript::reader;

/// The suffix of the `type` of every record that holds a tool result.
const RESULT: &str = "_call_output\"";
/// The record of a command that has just ended starts within this many bytes of the end.
const TAIL_BYTES: u64 = 2 << 20;

/// Changes the call's id to `LENGTH/DIGEST/ID`, if there is a transcript.
pub(super) fn tag_id(call: &mut ToolCall, payload: &Payload) {
    if let Some(length) = payload.transcript_path.as_deref().and_then(length_of) {
        let input = payload.tool_input.as_ref().map_or("", |input| input.get());
        call.id = format!("{length}/{:x}/{}", hash(input), call.id);
    }
}

/// A call with identical input counts as a retry, so that it passes whatever the transcript says.
pub(super) fn in_same_reply(transcript: &Path, earlier: &str, later: &str) -> Option<bool> {
    let [length, digest] = length_and_digest(earlier)?;
    let since = length.parse().ok()?..length_of(transcript)?;
    Some(
        digest != length_and_digest(later)?[1]
            && reader::rfind(transcript, RESULT, since).is_none(),
    )
}

/// Whether `call` is a command that has just ended with a non-zero status.
pub(super) fn has_failed(transcript: &Path, call: &ToolCall) -> bool {
    let Some(length) = length_of(transcript) else { return false };
    if call.shell_lines().next().is_none() {
        return false;
    }
    let tail = length.saturating_sub(TAIL_BYTES)..length;
    let start = reader::rfind(transcript, &format!(r#""id":"{}""#, call.id), tail);
    let record = start.and_then(|start| reader::line_at(transcript, start)).unwrap_or_default();
    memchr::memmem::find(&record, br#""status":"failed""#).is_some()
}

fn length_and_digest(id: &str) -> Option<[&str; 2]> {
    let mut parts = id.split('/');
    Some([parts.next()?, parts.next()?])
}

fn length_of(transcript: &Path) -> Option<u64> {
    Some(transcript.metadata().ok()?.len())
}
