//! Finds the past conversations that bear on a question, and the best passage of each.

use anyhow::Result;
use memkit_core::{Entry, Meaning, Moment, text};
use memkit_rank::conversations::{Fit, Message, Turns};
use memkit_rank::passage::Focus;
use memkit_rank::{Matches, Query, fuse};

use super::days::NamedDays;
use super::history::Conversations;
use super::messages;
use super::quote::{self, NumberedMessage};
use crate::cache::MessageDoc;

/// The score bonus for a conversation on a day that the question names. The best word match scores
/// 1.
const NAMED_DAY_GAIN: f32 = 0.5;
/// How much of a conversation's first message serves as its title.
const TITLE_LENGTH: usize = 80;

#[derive(Clone, Copy)]
pub struct Question<'a> {
    pub text: &'a str,
    /// Words that don't count, with spaces between them.
    pub ignored_words: &'a str,
    /// How many conversations are wanted.
    pub limit: usize,
    /// Of this session, only what a compaction has taken out of its context is searched.
    pub current_session: Option<&'a str>,
    /// If set, embedding similarity is fused with the word scores.
    pub meaning: Option<&'a dyn Meaning>,
}

/// The best passage of one conversation.
pub struct Passage {
    pub entry: Entry,
    pub score: f32,
    /// The share of the question's weight that the passage holds.
    pub coverage: f32,
    /// The command that resumes the conversation.
    pub resume: String,
}

impl Conversations {
    /// The best conversations, best first. Only the model can make this fail.
    pub fn search(&self, question: &Question) -> Result<Vec<Passage>> {
        let days = NamedDays::find(question.text, self.today);
        let ignored_words = format!("{} {}", question.ignored_words, days.words());
        let query = Query::new(question.text).without(&ignored_words);
        let matches = Matches::find(&query, &self.index);

        let passages = Passages::new(self, question.current_session);
        let mut fits = passages.turns.score(&matches);
        if let Some(model) = question.meaning {
            fuse::conversations(&mut fits, &passages.similarities(question.text, model)?);
        }

        // "What did we do yesterday?" has no subject, so any passage of that day answers it.
        let has_subject = !query.is_empty() || fits.iter().any(|fit| fit.score != 0.0);
        let candidates = if has_subject {
            let matching = fits.into_iter().enumerate().filter(|(_, fit)| fit.score > 0.0);
            passages.best_of_each(matching, &days)
        } else {
            let any = Fit { score: 0.0, coverage: 1.0 };
            passages.best_of_each((0..fits.len()).map(|passage| (passage, any)), &days)
        };

        let focus = Focus::new(&matches);
        let quoted = candidates.iter().filter_map(|candidate| passages.quote(candidate, &focus));
        Ok(quoted.take(question.limit).collect())
    }
}

/// The searchable messages, as numbered passages. A passage is one turn and the reply to it.
struct Passages<'a> {
    conversations: &'a Conversations,
    messages: Vec<Message>,
    turns: Turns,
}

/// A passage that may be shown.
#[derive(Clone, Copy, Default)]
struct Candidate {
    passage: usize,
    score: f32,
    coverage: f32,
    moment: Moment,
}

impl<'a> Passages<'a> {
    fn new(conversations: &'a Conversations, current_session: Option<&str>) -> Self {
        let Conversations { index, transcripts, .. } = conversations;
        let messages = messages::searchable(index, transcripts, current_session);
        let turns = Turns::new(&messages, index.doc_count());
        Self { conversations, messages, turns }
    }

    /// How close in meaning each passage is to `question`.
    fn similarities(&self, question: &str, model: &dyn Meaning) -> Result<Vec<Option<f32>>> {
        let keys: Vec<u64> = (0..self.turns.passages()).map(|passage| self.key(passage)).collect();
        model.similarities(question, &keys, &|passage| {
            let texts: Vec<String> =
                self.read_all(passage).map(|numbered| numbered.message.text).collect();
            texts.join("\n")
        })
    }

    /// The key of a passage's cached embedding. It is made from ids, so the text needn't be read.
    fn key(&self, passage: usize) -> u64 {
        let ids = self.messages_of(passage).iter().map(|message| self.doc(message).id);
        ids.fold(0, |key, id| key.rotate_left(7) ^ id)
    }

    /// The best passage of each conversation among `fits`, sorted by score and then by recency.
    fn best_of_each(
        &self,
        fits: impl Iterator<Item = (usize, Fit)>,
        days: &NamedDays,
    ) -> Vec<Candidate> {
        let mut best = vec![Candidate::default(); self.conversations.count()];
        for (passage, fit) in fits {
            let first = &self.messages_of(passage)[0];
            let moment = self.doc(first).moment;
            let score = fit.score + NAMED_DAY_GAIN * days.fit(moment.day());

            let best_so_far = &mut best[first.conversation as usize];
            if score > best_so_far.score {
                *best_so_far = Candidate { passage, score, coverage: fit.coverage, moment };
            }
        }

        best.retain(|candidate| candidate.score > 0.0);
        best.sort_by(|a, b| b.score.total_cmp(&a.score).then(b.moment.cmp(&a.moment)));
        best
    }

    /// Reads a candidate from its transcript. `None` if it is no longer there.
    fn quote(&self, candidate: &Candidate, focus: &Focus) -> Option<Passage> {
        let conversation = self.messages_of(candidate.passage)[0].conversation;
        let transcript = &self.conversations.transcripts[conversation as usize];

        let passage: Vec<NumberedMessage> = self.read_all(candidate.passage).collect();
        let mut entry = quote::best_part(transcript, &passage, focus)?;
        entry.title = self.title(conversation).unwrap_or_default();

        let resume = entry.summary.clone();
        Some(Passage { entry, score: candidate.score, coverage: candidate.coverage, resume })
    }

    /// The start of a conversation's first searchable message.
    fn title(&self, conversation: u32) -> Option<String> {
        let first = self.messages.partition_point(|message| message.conversation < conversation);
        let opening = self.read(&self.messages[first])?;
        Some(text::headline(&opening.message.text, TITLE_LENGTH))
    }

    fn messages_of(&self, passage: usize) -> &[Message] {
        &self.messages[self.turns.messages(passage)]
    }

    fn doc(&self, message: &Message) -> MessageDoc {
        self.conversations.index.doc(message.document).as_message()
    }

    fn read_all(&self, passage: usize) -> impl Iterator<Item = NumberedMessage> {
        self.messages_of(passage).iter().filter_map(|message| self.read(message))
    }

    /// The message as its transcript has it.
    fn read(&self, message: &Message) -> Option<NumberedMessage> {
        let doc = self.doc(message);
        let transcript = &self.conversations.transcripts[message.conversation as usize];
        Some(NumberedMessage {
            line: doc.line as usize,
            message: transcript.message_at(doc.offset)?,
        })
    }
}
