//! Tells a retry from another call of the same reply.
//!
//! The hook's ids for calls aren't in the transcript. But a reply's results are all recorded
//! before the next reply begins, so a call's id here says how long the transcript was.

use std::path::Path;

use memkit_core::hash;

use crate::payload::Payload;
use crate::tool_call::ToolCall;
use crate::transcript::reader;

/// The suffix of the `type` of every record that holds a tool result.
const RESULT: &str = "_call_output\"";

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

fn length_and_digest(id: &str) -> Option<[&str; 2]> {
    let mut parts = id.split('/');
    Some([parts.next()?, parts.next()?])
}

fn length_of(transcript: &Path) -> Option<u64> {
    Some(transcript.metadata().ok()?.len())
}
