//! Follows a message that was typed during a turn, from the queue to the model.
//!
//! Such a message is first an `enqueue` record. When the model gets it, the client may write it
//! again, as an attachment or a prompt: its *delivery*. Older clients write none in mid-turn. Only
//! the delivery tells whether a person sent it.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::path::Path;

use super::record::{self, ClaudeRecord};
use crate::transcript::{Position, reader};

/// A delivery is looked for within this many bytes, and records, of its `enqueue`.
pub(super) const WAIT_BYTES: u64 = 2 << 20;
const WAIT_RECORDS: u32 = 400;
/// Records are written a little out of order, so a delivery may follow the reply by this many.
const LATE_RECORDS: u32 = 60;

/// What became of a queued message.
#[derive(Clone, Copy)]
pub(super) enum Fate {
    /// There is no other record of it, or none yet.
    OnlyQueued,
    /// A person sent it, and the record at this byte repeats it.
    RepeatedAt(u64),
    /// It didn't wait, so its delivery stands for it. Or no person sent it, or they took it back.
    LeftToOtherRecords,
}

/// Where the search for a delivery stands.
#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Queued,
    Removed,
    /// The model has replied since, in the record with this number. A later prompt with the same
    /// words was typed anew.
    Answered(u32),
}

impl Stage {
    fn last_record(self) -> u32 {
        if let Self::Answered(reply) = self { reply + LATE_RECORDS } else { WAIT_RECORDS }
    }
}

/// The fate of `text`, whose `enqueue` record ends at the byte `from`. The deliveries at the bytes
/// in `claimed` are those of earlier messages.
pub(super) fn fate(path: &Path, from: u64, text: &str, claimed: &BTreeSet<u64>) -> Fate {
    let (mut fate, mut stage) = (Fate::OnlyQueued, Stage::Queued);
    _ = reader::lines(path, Position { offset: from, lines: 0 }, from + WAIT_BYTES, |at, line| {
        let is_answered = matches!(stage, Stage::Answered(_));
        if at.lines > stage.last_record() {
            return ControlFlow::Break(());
        }
        let is_skipped = record::is_bulk(line) || claimed.contains(&at.offset);
        let Some(record) = (!is_skipped).then(|| ClaudeRecord::parse(line)).flatten() else {
            return ControlFlow::Continue(());
        };
        let has_text = || record.text().is_some_and(|own| own.trim() == text.trim());

        match (&*record.kind, record.operation) {
            (_, Some("dequeue")) if at.lines == 0 => fate = Fate::LeftToOtherRecords,
            (_, Some("popAll")) if has_text() => fate = Fate::LeftToOtherRecords,
            (_, Some("dequeue")) => stage = Stage::Queued,
            (_, Some("remove")) if stage == Stage::Queued => stage = Stage::Removed,
            ("assistant", _) if stage == Stage::Removed => stage = Stage::Answered(at.lines),
            ("user", _) if is_answered && record.is_prompt() => {
                return ControlFlow::Break(());
            }
            ("user" | "attachment", _) if has_text() => {
                fate = if record.is_from_person() {
                    Fate::RepeatedAt(at.offset)
                } else {
                    Fate::LeftToOtherRecords
                };
            }
            _ => {}
        }
        match fate {
            Fate::OnlyQueued => ControlFlow::Continue(()),
            _ => ControlFlow::Break(()),
        }
    });
    fate
}
