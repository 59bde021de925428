//! Tells whether two tool calls were sent in one reply. No hook payload says so.

use std::path::Path;

use memchr::memmem;

use super::record::ClaudeRecord;
use crate::agent::SameReply;
use crate::transcript::reader;

const TAIL_BYTES: u64 = 8 << 20;

/// What the transcript says of one call so far.
struct CallTrace {
    /// The call's id as a JSON string.
    quoted_id: String,
    /// The id of the reply that sent it.
    reply: Option<String>,
    has_result: bool,
}

pub(super) fn in_same_reply(transcript: &Path, earlier: &str, later: &str) -> SameReply {
    let mut first = CallTrace::new(earlier);
    let mut second = CallTrace::new(later);
    reader::last_lines(transcript, TAIL_BYTES, |line| {
        first.observe(line);
        second.observe(line);
    });
    if second.reply.is_some() {
        return SameReply::Known(first.reply == second.reply);
    }
    // No new reply can have begun while the first call has no result.
    SameReply::Guessed(first.reply.is_some() && !first.has_result)
}

impl CallTrace {
    fn new(id: &str) -> Self {
        Self { quoted_id: format!("\"{id}\""), reply: None, has_result: false }
    }

    fn observe(&mut self, line: &[u8]) {
        if memmem::find(line, self.quoted_id.as_bytes()).is_none() {
            return;
        }
        let Some(record) = ClaudeRecord::parse(line) else { return };
        if record.kind == "user" {
            self.has_result = true;
        } else if record.kind == "assistant"
            && let Some(reply) = record.message.and_then(|message| message.id)
        {
            self.reply = Some(reply.to_owned());
        }
    }
}
