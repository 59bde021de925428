//! `learn`: what the user typed in past conversations, for an agent to make notes of.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashSet};
use std::fmt;

use chrono::NaiveDateTime;
use memkit_agent::transcript::{Message, Position, Speaker, Transcript};
use memkit_core::{hash, text};
use memkit_rank::repeats::{self, Utterance};
use serde::Serialize;

use crate::kit::Kit;

const ID_BYTES: usize = 8;
const TEXT_UNITS: usize = 500;
const ANSWERED_UNITS: usize = 160;
/// Of what was said in several sessions, this many wordings are given.
const MAX_WORDINGS: usize = 3;
/// A shorter message, such as "yes, go on", teaches nothing.
const MIN_MESSAGE_BYTES: usize = 12;
/// For the lines above and below the messages.
const FRAME_TOKENS: usize = 90;

/// `learn --json` prints this.
#[derive(Default, Serialize)]
pub struct Page {
    pub topics: Vec<Topic>,
    /// How many messages are left for later pages.
    pub left: usize,
    /// The digests of the messages that this page covers.
    #[serde(skip)]
    pub covered: Vec<u64>,
}

#[derive(Serialize)]
pub struct Topic {
    /// The number of sessions in which the topic came up.
    sessions: usize,
    messages: Vec<UserMessage>,
}

#[derive(Clone, Serialize)]
struct UserMessage {
    /// The message's id, as `show` takes it.
    source: String,
    agent: &'static str,
    /// The command that continues the conversation.
    resume: String,
    time: Option<NaiveDateTime>,
    text: String,
    /// The end of what the agent had just said.
    answered: String,
    #[serde(skip)]
    session: usize,
    #[serde(skip)]
    digest: u64,
}

/// As much as fits into `tokens` of what isn't `seen`: first what was said in the most sessions,
/// then the rest from the newest on.
pub fn page(kit: &Kit, seen: &BTreeSet<u64>, tokens: usize) -> Page {
    let all = user_messages(kit);
    let said: Vec<Utterance> =
        all.iter().map(|one| Utterance { session: one.session, text: &one.text }).collect();
    let alike = repeats::find(&said);
    let sessions = |at: usize| {
        alike[at].iter().map(|&other| all[other].session).collect::<HashSet<_>>().len() + 1
    };

    let mut unseen: BTreeSet<usize> =
        (0..all.len()).filter(|&at| !seen.contains(&all[at].digest)).collect();
    let mut order = Vec::from_iter(unseen.iter().copied());
    order.sort_by_cached_key(|&at| Reverse((sessions(at), all[at].time, at)));

    let mut page = Page::default();
    let mut room = tokens.saturating_sub(FRAME_TOKENS);
    for at in order {
        if !unseen.contains(&at) {
            continue;
        }
        let members: Vec<usize> =
            [at].into_iter().chain(alike[at].intersection(&unseen).copied()).collect();
        let mut wordings = HashSet::new();
        let similar = members.iter().map(|&member| &all[member]);
        let distinct = similar.filter(|typed| wordings.insert(&typed.text));
        let messages = distinct.take(MAX_WORDINGS).cloned().collect();
        let mut topic = Topic { sessions: sessions(at), messages };
        // The first topic is shortened rather than left out, so that no page is empty.
        while page.topics.is_empty() && topic.messages.len() > 1 && topic.tokens() > room {
            topic.messages.pop();
        }

        let cost = topic.tokens();
        if cost > room && !page.topics.is_empty() {
            break;
        }
        room = room.saturating_sub(cost);
        // A message that only shares a sentence with these has more to say, and gets its own turn.
        for member in members {
            if topic.messages.iter().any(|given| given.text == all[member].text) {
                unseen.remove(&member);
                page.covered.push(all[member].digest);
            }
        }
        page.topics.push(topic);
    }
    Page { left: unseen.len(), ..page }
}

/// The user's messages, oldest first, without the current session, which the agent has anyway.
fn user_messages(kit: &Kit) -> Vec<UserMessage> {
    let present = memkit_agent::shell_session(kit.env);
    let mut all = Vec::new();
    let mut digests = HashSet::new();
    let transcripts = memkit_store::project_transcripts(kit.env, kit.project);
    for (session, transcript) in transcripts.iter().enumerate() {
        if Some(&transcript.id) == present.as_ref() {
            continue;
        }
        let mut answered = String::new();
        let (id, resume) = (short_id(transcript, &transcripts), transcript.resume_command());
        // An unreadable transcript is skipped.
        _ = transcript.read(Position::default(), u64::MAX, |position, message: Message| {
            let source = format!("session/{id}:{}", position.lines + 1);
            // A fork has copies of its original's messages.
            let digest =
                message.id.unwrap_or_else(|| hash(format!("{}{}", transcript.id, position.offset)));
            let is_useful = message.text.len() >= MIN_MESSAGE_BYTES;
            match message.speaker {
                Speaker::Agent if !message.text.is_empty() => answered = end_of(&message.text),
                Speaker::User if is_useful && digests.insert(digest) => all.push(UserMessage {
                    source,
                    agent: transcript.format.agent().product,
                    resume: resume.clone(),
                    time: message.time,
                    text: shortened(&message.text),
                    answered: std::mem::take(&mut answered),
                    session,
                    digest,
                }),
                _ => {}
            }
        });
    }
    all
}

/// The shortest unique prefix of the transcript's id. Some agents' ids start with the time.
fn short_id<'a>(transcript: &'a Transcript, all: &[Transcript]) -> &'a str {
    let id = &transcript.id;
    let is_shared = |start: &str| all.iter().any(|one| one.id != *id && one.id.starts_with(start));
    let mut starts = id.match_indices('-').map(|(at, _)| &id[..at]);
    starts.find(|start| start.len() >= ID_BYTES && !is_shared(start)).unwrap_or(id)
}

/// Keeps both ends of a long message, since a request may stand at either end of a paste.
fn shortened(message: &str) -> String {
    if text::utf16_len(message) <= TEXT_UNITS {
        return message.trim().to_owned();
    }
    format!("{}\n{}", text::truncate(message, TEXT_UNITS - ANSWERED_UNITS), end_of(message))
}

fn end_of(message: &str) -> String {
    let start = message.char_indices().rev().nth(ANSWERED_UNITS).map_or(0, |(at, _)| at);
    let end = text::one_line(&message[start..]);
    if start == 0 {
        end
    } else {
        format!("…{}", end.split_once(' ').map_or(&*end, |(_, rest)| rest))
    }
}

impl Topic {
    fn tokens(&self) -> usize {
        text::tokens(&self.to_string()) + 1
    }
}

impl fmt::Display for Topic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.sessions > 1 {
            writeln!(f, "Said in {} sessions:", self.sessions)?;
        }
        for UserMessage { source, agent, time, text, answered, .. } in &self.messages {
            let day = time.map(|time| format!(" {}", time.date())).unwrap_or_default();
            writeln!(f, "[{source}{day}, {agent}]")?;
            if !answered.is_empty() {
                writeln!(f, "  agent: {answered}")?;
            }
            writeln!(f, "  user: {}", text::one_line(text))?;
        }
        Ok(())
    }
}
