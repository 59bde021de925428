//! Searches past conversations, and shows the exchange around a hit.

use crate::sources::project_transcripts;
use memkit_core::{EntryId, Extent};
use std::ops::Range;

use crate::when::When;
use anyhow::{Context, Result};
use chrono::{DateTime, NaiveDate};
use memkit_agent::transcript::{Message, Position, Speaker, Transcript};
use memkit_core::{Entry, Env, Kind, Meaning, text};
use memkit_pack::Project;
use memkit_rank::conversations::{self, Turns};
use memkit_rank::passage::Focus;
use memkit_rank::{Field, Matches, Query};
use rapidhash::fast::{RapidHashMap, RapidHashSet};

use crate::cache::{self, Doc, Index, flag};
use crate::ranking::UNRELATED;
use crate::{Effort, folders, transcripts};

/// What a conversation gains on a day that the question names. The best match by words has 1.
const NAMED_DAY: f32 = 0.5;
/// What the passage closest in meaning gains.
const MEANING: f32 = 0.7;
const PASSAGE_UNITS: usize = 700;
/// How many messages before and after a hit `show` prints.
const AROUND: usize = 4;

/// The best passage of one conversation.
pub struct Passage {
    pub entry: Entry,
    pub score: f32,
    /// The share of the question's weight that the passage holds.
    pub coverage: f32,
    /// The command that resumes the conversation.
    pub resume: String,
}

pub struct Conversations {
    index: Index,
    transcripts: Vec<Transcript>,
    today: NaiveDate,
}

impl Conversations {
    /// Runs `read` on the project's conversations, again if the cache proves damaged.
    pub fn with<T>(env: &Env, project: &Project, effort: Effort, read: impl Fn(&Self) -> T) -> T {
        cache::with(
            &folders::of_project(&env.cache, &project.root, "sessions"),
            &project.root,
            |cache| {
                let transcripts = project_transcripts(env, project);
                let conversations = Self {
                    index: transcripts::refresh(cache, &transcripts, effort),
                    transcripts,
                    today: env.today(),
                };
                (read(&conversations), conversations.index.is_damaged())
            },
        )
    }

    pub fn count(&self) -> usize {
        self.transcripts.len()
    }

    /// The best `most` conversations. The words `idle` don't count. Of the session `current`, only
    /// what a compaction has taken out of its context is searched.
    pub fn search(
        &self,
        question: &str,
        idle: &str,
        most: usize,
        current: Option<&str>,
        meaning: Option<&dyn Meaning>,
    ) -> Result<Vec<Passage>> {
        let when = When::find(question, self.today);
        let query = Query::new(question).without(&format!("{idle} {}", when.words));
        let (matches, messages) = (Matches::find(&query, &self.index), self.messages(current));
        let turns = Turns::new(&messages, self.index.docs.len());
        let of_passage = |passage: usize| &messages[turns.messages(passage)];
        let mut fits = turns.score(&matches);
        if let Some(meaning) = meaning {
            let key = |passage| {
                of_passage(passage)
                    .iter()
                    .fold(0u64, |key, message| key.rotate_left(7) ^ self.doc(message).name)
            };
            let keys: Vec<u64> = (0..turns.passages()).map(key).collect();
            let similarities = meaning.similarities(question, &keys, &|passage| {
                self.read(of_passage(passage))
                    .map(|(_, message)| message.text)
                    .collect::<Vec<_>>()
                    .join("\n")
            })?;
            let best = similarities
                .iter()
                .flatten()
                .fold(2.0 * UNRELATED, |best, &similarity| similarity.max(best));
            fits.iter_mut().zip(similarities).for_each(|(fit, similarity)| {
                fit.score +=
                    MEANING * (similarity.unwrap_or(0.0) - UNRELATED).max(0.0) / (best - UNRELATED)
            });
        }
        // Each conversation's best passage: its score, its time and its number.
        let mut best: Vec<(f32, u32, usize)> = vec![(0.0, 0, 0); self.transcripts.len()];
        let by_day_alone = fits.iter().all(|fit| fit.score == 0.0) && query.is_empty();
        for (passage, fit) in
            fits.iter().enumerate().filter(|(_, fit)| fit.score > 0.0 || by_day_alone)
        {
            let first = &of_passage(passage)[0];
            let moment = self.doc(first).moment;
            let score = fit.score + NAMED_DAY * day(moment).map_or(0.0, |day| when.fit(day));
            let own = &mut best[first.conversation as usize];
            if score > own.0 {
                *own = (score, moment, passage);
            }
        }
        best.retain(|best| best.0 > 0.0);
        best.sort_by(|one, other| other.0.total_cmp(&one.0).then(other.1.cmp(&one.1)));
        let focus = Focus::new(&matches);
        let found = best.into_iter().filter_map(|(score, _, passage)| {
            let conversation = of_passage(passage)[0].conversation;
            let opening = &messages
                [messages.partition_point(|message| message.conversation < conversation)..][..1];
            let title = self
                .read(opening)
                .next()
                .map(|(_, message)| text::headline(&message.text, 80))
                .unwrap_or_default();
            let transcript = &self.transcripts[conversation as usize];
            let (line, date, body) =
                best_part(transcript, self.read(of_passage(passage)).collect(), &focus)?;
            let entry = Entry { title, body, date, ..entry_of(transcript, line) };
            Some(Passage {
                resume: entry.summary.clone(),
                entry,
                score,
                coverage: if by_day_alone { 1.0 } else { fits[passage].coverage },
            })
        });
        Ok(found.take(most).collect())
    }

    /// The messages that count, by conversation and in the order spoken. A fork's copies don't.
    fn messages(&self, current: Option<&str>) -> Vec<conversations::Message> {
        let doc = |number: u32| &self.index.docs[number as usize];
        let numbers: RapidHashMap<u64, u32> =
            self.transcripts.iter().map(transcripts::key).zip(0..).collect();
        let mut stretches: Vec<(u32, u64, Range<u32>)> = self
            .index
            .live_records()
            .map(|(record, docs)| (numbers[&record.key], record.end.0, docs))
            .collect();
        stretches.retain(|stretch| !stretch.2.is_empty());
        stretches.sort_by_key(|stretch| (stretch.0, stretch.1));
        let all = || {
            stretches.iter().flat_map(|(conversation, _, docs)| {
                docs.clone().map(|number| (*conversation, number))
            })
        };

        // A fork opens with a copy, so only conversations that hold another's opening need comparing.
        let openings: RapidHashMap<u64, u32> = stretches
            .chunk_by(|one, other| one.0 == other.0)
            .map(|own| (doc(own[0].2.start).name, own[0].0))
            .collect();
        let mut is_related = vec![false; self.transcripts.len()];
        for (conversation, number) in all() {
            if let Some(&other) =
                openings.get(&doc(number).name).filter(|&&other| other != conversation)
            {
                (is_related[other as usize], is_related[conversation as usize]) = (true, true);
            }
        }
        // What is still in the current context is left out wherever it is found.
        let own = self
            .transcripts
            .iter()
            .position(|transcript| Some(transcript.id.as_str()) == current)
            .map(|own| own as u32);
        let own_docs: Vec<&Doc> = own
            .iter()
            .flat_map(|&own| all().filter(move |message| message.0 == own))
            .map(|message| doc(message.1))
            .collect();
        let mut seen: RapidHashSet<u64> = own_docs
            .iter()
            .rev()
            .take_while(|doc| doc.flags & flag::COMPACTION == 0)
            .map(|doc| doc.name)
            .collect();
        own.iter().for_each(|&own| is_related[own as usize] = true);

        let mut messages = Vec::with_capacity(self.index.docs.len());
        for (conversation, document) in all() {
            let Doc { name, flags, lengths, .. } = *doc(document);
            if flags & flag::COMPACTION == 0
                && (!is_related[conversation as usize] || seen.insert(name))
            {
                messages.push(conversations::Message {
                    document,
                    conversation,
                    by_user: flags & flag::BY_USER != 0,
                    words: lengths[Field::Body as usize],
                });
            }
        }
        messages
    }

    fn doc(&self, message: &conversations::Message) -> &Doc {
        &self.index.docs[message.document as usize]
    }

    /// Each message's line, and the message as the transcript has it.
    fn read(&self, messages: &[conversations::Message]) -> impl Iterator<Item = (usize, Message)> {
        messages.iter().filter_map(|message| {
            Some((
                self.doc(message).order as usize,
                self.transcripts[message.conversation as usize]
                    .message_at(self.doc(message).link)?,
            ))
        })
    }

    /// The exchange around `line` in the session whose id starts with `id`, or with no line all of it.
    pub fn exchange(env: &Env, project: &Project, id: &str, line: Option<usize>) -> Result<Entry> {
        let transcripts = project_transcripts(env, project);
        let transcript = transcripts
            .iter()
            .filter(|transcript| transcript.id.starts_with(id))
            .min_by_key(|transcript| transcript.id.len());
        let transcript = transcript.with_context(|| format!("this project has no conversation `{id}`; `memkit search --sessions WORDS` finds them, and `--global` those of other projects"))?;
        let (mut messages, mut after) = (std::collections::VecDeque::new(), 0);
        let keep = |position: Position, message: Message| {
            let at = position.lines as usize + 1;
            if !message.text.is_empty() && after <= AROUND {
                after += usize::from(line.is_some_and(|line| at >= line));
                messages.push_back((at, message));
                if line.is_some() && after == 0 && messages.len() > AROUND {
                    messages.pop_front();
                }
            }
        };
        transcript
            .read(Position::default(), u64::MAX, keep)
            .with_context(|| format!("can't read {}", transcript.path.display()))?;
        let body = messages
            .iter()
            .map(|(_, message)| spoken(transcript, message, &text::clip(&message.text, 4000)))
            .collect::<Vec<_>>()
            .join("\n\n");
        let (first, date) = messages.front().map_or((1, None), |(at, message)| {
            (*at, message.time.map(|time| time.date().to_string()))
        });
        Ok(Entry { body, date, ..entry_of(transcript, line.unwrap_or(first)) })
    }
}

fn entry_of(transcript: &Transcript, line: usize) -> Entry {
    Entry {
        id: EntryId::of_session(&transcript.id, Extent::line(line)),
        kind: Kind::Conversation,
        summary: transcript.keeper.resume_command(transcript),
        ..Entry::default()
    }
}

fn spoken(transcript: &Transcript, message: &Message, words: &str) -> String {
    format!(
        "{}: {words}",
        if message.speaker == Speaker::User { "User" } else { transcript.keeper.speaker() }
    )
}

/// The line, the date and the text of the part of a passage that bears on the question.
fn best_part(
    transcript: &Transcript,
    messages: Vec<(usize, Message)>,
    focus: &Focus,
) -> Option<(usize, Option<String>, String)> {
    let texts: Vec<String> = messages
        .iter()
        .map(|(_, message)| spoken(transcript, message, &message.text) + "\n")
        .collect();
    let whole = texts.concat();
    let range = focus.best(&whole, PASSAGE_UNITS);
    let mut end = 0;
    let (line, message) = &messages[texts.iter().position(|text| {
        end += text.len();
        end > range.start
    })?];
    let body = format!(
        "{}{}{}",
        if range.start > 0 { "… " } else { "" },
        whole[range.clone()].trim(),
        if range.end < whole.len() { " …" } else { "" }
    );
    Some((*line, message.time.map(|time| time.date().to_string()), body))
}

fn day(moment: u32) -> Option<NaiveDate> {
    DateTime::from_timestamp(i64::from(moment) * 60, 0).map(|time| time.date_naive())
}
