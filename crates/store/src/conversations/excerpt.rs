//! Shows the messages around one line of a transcript. It needs no index.

use std::collections::VecDeque;

use anyhow::{Context, Result};
use memkit_agent::transcript::{Position, Transcript};
use memkit_core::{Entry, Env, text};
use memkit_pack::Project;

use super::history::Conversations;
use super::quote::{self, NumberedMessage};
use crate::sources::project_transcripts;

/// How many messages are shown before the one asked for, and how many after it.
const CONTEXT_MESSAGES: usize = 4;
/// How much of each message is shown.
const MESSAGE_UNITS: usize = 4000;

impl Conversations {
    /// The messages around `line` in the session whose id starts with `id`, or without a line the
    /// whole session.
    pub fn exchange(env: &Env, project: &Project, id: &str, line: Option<usize>) -> Result<Entry> {
        let transcripts = project_transcripts(env, project);
        let transcript = find(&transcripts, id)?;
        let messages = messages_around(transcript, line)?;

        let quoted = messages.iter().map(|numbered| {
            numbered
                .with_speaker(transcript, &text::truncate(&numbered.message.text, MESSAGE_UNITS))
        });
        let first = messages.front();
        let line = line.or(first.map(|numbered| numbered.line)).unwrap_or(1);
        Ok(Entry {
            body: quoted.collect::<Vec<_>>().join("\n\n"),
            date: first.and_then(NumberedMessage::date),
            ..quote::entry_at(transcript, line)
        })
    }
}

/// The transcript with the shortest id that starts with `id`, so that an exact match wins.
fn find<'a>(transcripts: &'a [Transcript], id: &str) -> Result<&'a Transcript> {
    let candidates = transcripts.iter().filter(|transcript| transcript.id.starts_with(id));
    candidates.min_by_key(|transcript| transcript.id.len()).with_context(|| {
        format!(
            "this project has no conversation `{id}`; `memkit search --sessions WORDS` finds \
             them, and `--global` those of other projects"
        )
    })
}

/// The first message at or after the line `wanted` and its neighbours, or with no line all.
fn messages_around(
    transcript: &Transcript,
    wanted: Option<usize>,
) -> Result<VecDeque<NumberedMessage>> {
    let mut kept = VecDeque::new();
    let mut kept_from_wanted = 0;

    let read = transcript.read(Position::default(), u64::MAX, |position, message| {
        if message.text.is_empty() || kept_from_wanted > CONTEXT_MESSAGES {
            return;
        }
        let line = position.lines as usize + 1;
        kept.push_back(NumberedMessage { line, message });

        let Some(wanted) = wanted else { return };
        if line >= wanted {
            kept_from_wanted += 1;
        } else if kept.len() > CONTEXT_MESSAGES {
            kept.pop_front();
        }
    });
    read.with_context(|| format!("can't read {}", transcript.path.display()))?;
    Ok(kept)
}
