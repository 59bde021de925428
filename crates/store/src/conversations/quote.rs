//! Turns messages of a transcript into the text of an entry.

use memkit_agent::transcript::{Message, Speaker, Transcript};
use memkit_core::{Entry, EntryId, Extent, Kind};
use memkit_rank::passage::Focus;

/// How much of a passage is quoted.
const PASSAGE_UNITS: usize = 700;

/// A message, and the line of the transcript that holds it.
pub(super) struct NumberedMessage {
    pub line: usize,
    pub message: Message,
}

impl NumberedMessage {
    pub(super) fn date(&self) -> Option<String> {
        self.message.time.map(|time| time.date().to_string())
    }

    /// `words` with the speaker before them: `User: Why did it fail?`
    pub(super) fn with_speaker(&self, transcript: &Transcript, words: &str) -> String {
        let speaker = match self.message.speaker {
            Speaker::User => "User",
            _ => transcript.format.agent().name,
        };
        format!("{speaker}: {words}")
    }
}

/// An entry for a line of a transcript, with no text yet. Its group is the agent, and its summary
/// the command that resumes the conversation.
pub(super) fn entry_at(transcript: &Transcript, line: usize) -> Entry {
    Entry {
        id: EntryId::of_session(&transcript.id, Extent::line(line)),
        kind: Kind::Conversation,
        group: transcript.format.agent().product.to_owned(),
        summary: transcript.resume_command(),
        ..Entry::default()
    }
}

/// The part of a passage that bears on the question, with the line and date at which it starts.
pub(super) fn best_part(
    transcript: &Transcript,
    passage: &[NumberedMessage],
    focus: &Focus,
) -> Option<Entry> {
    let mut whole = String::new();
    let mut ends = Vec::with_capacity(passage.len());
    for numbered in passage {
        whole += &numbered.with_speaker(transcript, &numbered.message.text);
        whole.push('\n');
        ends.push(whole.len());
    }

    let part = focus.best(&whole, PASSAGE_UNITS);
    let first = &passage[ends.iter().position(|&end| end > part.start)?];

    let before = if part.start > 0 { "… " } else { "" };
    let after = if part.end < whole.len() { " …" } else { "" };
    let body = format!("{before}{}{after}", whole[part].trim());
    Some(Entry { body, date: first.date(), ..entry_at(transcript, first.line) })
}
