//! Shows the messages around one line of a transcript. It needs no index.

use std::collections::VecDeque;

use anyhow::{Context, Result};
use memkit_agent::transcript::{Position, Transcript};
use memkit_core::{Entry, Env, text};
use memkit_pack::Project;

use super::history::Conversations;
use super::quote::{self, Said};
use crate::sources::project_transcripts;

/// How many messages are shown before the one asked for, and how many after it.
const AROUND: usize = 4;
/// How much of each message is shown.
const MESSAGE_UNITS: usize = 4000;

impl Conversations {
    /// The exchange around `line` in the session whose id starts with `id`, or with no line all of
    /// the session.
    pub fn exchange(env: &Env, project: &Project, id: &str, line: Option<usize>) -> Result<Entry> {
        let transcripts = project_transcripts(env, project);
        let transcript = find(&transcripts, id)?;
        let messages = messages_around(transcript, line)?;

        let quoted: Vec<String> = messages
            .iter()
            .map(|said| {
                said.attribute(transcript, &text::truncate(&said.message.text, MESSAGE_UNITS))
            })
            .collect();
        let first = messages.front();
        let line = line.or(first.map(|said| said.line)).unwrap_or(1);
        Ok(Entry {
            body: quoted.join("\n\n"),
            date: first.and_then(Said::date),
            ..quote::entry_at(transcript, line)
        })
    }
}

/// Of the ids that start with `id` the shortest is taken, so that a whole id finds its own session.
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
fn messages_around(transcript: &Transcript, wanted: Option<usize>) -> Result<VecDeque<Said>> {
    let mut kept = VecDeque::new();
    let mut kept_from_wanted = 0;

    let read = transcript.read(Position::default(), u64::MAX, |position, message| {
        if message.text.is_empty() || kept_from_wanted > AROUND {
            return;
        }
        let line = position.lines as usize + 1;
        kept.push_back(Said { line, message });

        let Some(wanted) = wanted else { return };
        if line >= wanted {
            kept_from_wanted += 1;
        } else if kept.len() > AROUND {
            kept.pop_front();
        }
    });
    read.with_context(|| format!("can't read {}", transcript.path.display()))?;
    Ok(kept)
}
