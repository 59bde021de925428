//! The digest: what a model reads in order to learn. It has the rules that exist, and the user's
//! messages, numbered from 1. It has no output of any tool.

use chrono::NaiveDateTime;
use memkit_core::text;
use serde::Serialize;

use super::known;
use super::messages::{History, UserMessage, elided};
use super::paste::{Origin, Part};
use crate::kit::Kit;

/// The most that the rules may take, and the largest part of a digest.
const RULE_TOKENS: usize = 1800;
const RULES_ONE_IN: usize = 3;
/// For headings, and the lines above and below a digest that is printed.
const FRAME_TOKENS: usize = 60;
/// How much of each end is kept: of a message, of a text that may be pasted, and of a paste.
const MESSAGE_END_BYTES: usize = 2000;
const LONG_TEXT_END_BYTES: usize = 1200;
const PASTED_END_BYTES: usize = 200;

#[derive(Clone, Copy)]
pub(super) struct Size {
    pub tokens: usize,
    pub messages: usize,
}

pub(super) struct Digest<'a> {
    pub messages: Vec<&'a UserMessage>,
    pub text: String,
}

/// `learn --json` prints these.
#[derive(Serialize)]
pub struct Topic {
    /// The number of sessions in which the user has typed much the same.
    sessions: usize,
    messages: Vec<NumberedMessage>,
}

#[derive(Serialize)]
struct NumberedMessage {
    /// What `from` is in an answer.
    number: usize,
    /// The message's id, as `show` takes it.
    source: String,
    agent: &'static str,
    /// The command that continues the conversation.
    resume: String,
    time: Option<NaiveDateTime>,
    text: String,
    /// The agent's last calls, and the end of what it had just said.
    calls: Vec<String>,
    answered: String,
}

impl<'a> Digest<'a> {
    /// As many of the first `candidates` as fit. One alone is shortened rather than left out.
    pub(super) fn of(kit: &Kit, candidates: &[&'a UserMessage], size: Size) -> Self {
        let candidates = &candidates[..candidates.len().min(size.messages)];
        let rules = known::describe(kit, candidates, RULE_TOKENS.min(size.tokens / RULES_ONE_IN));
        let mut room = size.tokens.saturating_sub(text::tokens(&rules) + FRAME_TOKENS);
        let mut digest = Self { messages: Vec::new(), text: rules + "# Messages\n" };

        for &message in candidates {
            let mut lines = digest.lines_for(message);
            if text::tokens(&lines) > room {
                if !digest.messages.is_empty() {
                    break;
                }
                // A token has at least two bytes.
                lines = text::without_middle(&lines, room.max(FRAME_TOKENS)).into_owned();
            }
            room = room.saturating_sub(text::tokens(&lines));
            digest.text += &lines;
            digest.messages.push(message);
        }
        digest
    }

    pub(super) fn keys(&self) -> Vec<u64> {
        self.messages.iter().map(|message| message.key).collect()
    }

    pub(super) fn topics(&self, history: &History) -> Vec<Topic> {
        let topic = |(message, number): (&&UserMessage, usize)| {
            let transcript = &history.transcripts[message.transcript];
            let numbered = NumberedMessage {
                number,
                source: message.source(),
                agent: transcript.format.agent().product,
                resume: transcript.resume_command(),
                time: message.time,
                text: words_of(message),
                calls: message.calls.clone(),
                answered: message.answered.clone(),
            };
            Topic { sessions: message.sessions, messages: vec![numbered] }
        };
        self.messages.iter().zip(1..).map(topic).collect()
    }

    /// `message` as the next of the digest. Every text is on one line, behind a label, so that none
    /// can pass for another message.
    fn lines_for(&self, message: &UserMessage) -> String {
        let mut lines = String::new();
        let place = |message: &UserMessage| (message.transcript, message.day());
        if self.messages.last().is_none_or(|last| place(last) != place(message)) {
            let day = message.day().map(|day| format!(", {day}")).unwrap_or_default();
            lines += &format!("\n## {}{day}\n", message.session);
        }
        if !message.calls.is_empty() {
            lines += &format!("did: {}\n", message.calls.join(" | "));
        }
        if !message.answered.is_empty() {
            lines += &format!("agent: {}\n", message.answered);
        }
        let repeats = match message.sessions {
            1 => String::new(),
            sessions => format!(", alike in {sessions} sessions"),
        };
        lines + &format!("[{}] user{repeats}: {}\n", self.messages.len() + 1, words_of(message))
    }
}

fn words_of(message: &UserMessage) -> String {
    let parts = message.parts.iter().map(|Part { origin, words }| match origin {
        Origin::Typed => words.clone(),
        Origin::PerhapsPasted => elided(words, LONG_TEXT_END_BYTES),
        Origin::Pasted => format!("<pasted>{}</pasted>", elided(words, PASTED_END_BYTES)),
    });
    elided(&parts.collect::<Vec<_>>().join(" "), MESSAGE_END_BYTES)
}
