//! A pass whose model is the agent in the conversation: `learn` prints a digest, and
//! `learn --apply` takes the answer.

use std::collections::BTreeSet;

use anyhow::{Context, Result};
use memkit_agent::{Agent, headless};
use memkit_pack::transaction::{Applied, Plan};
use memkit_store::state::learning::Progress;
use memkit_store::state::{LAST_DIGEST, PRINTED};
use serde::Serialize;

use super::answer::{Answer, Item};
use super::apply::{self, for_answers};
use super::digest::{Digest, Size, Topic};
use super::messages::{History, Needed, UserMessage};
use super::outcome::Outcome;
use super::pass;
use crate::kit::Kit;

/// A digest that is printed. `learn --json` prints this.
#[derive(Serialize)]
pub struct Page {
    pub topics: Vec<Topic>,
    /// How many messages are left for later pages.
    pub left: usize,
    /// All that a model needs beside the instructions: the rules, and the messages.
    pub digest: String,
    /// Whether there are any conversations at all.
    #[serde(skip)]
    pub has_history: bool,
    #[serde(skip)]
    keys: Vec<u64>,
    #[serde(skip)]
    start: Start,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Start {
    /// At the first message that no pass has read, and that no page has had today.
    AfterLastPage,
    Beginning,
}

impl Page {
    /// As much as fits into `tokens` of what the user has said to `agents`.
    pub fn next(kit: &Kit, agents: &[&dyn Agent], start: Start, tokens: usize) -> Self {
        let progress = Progress::load(kit.env, kit.project);
        let needed = if start == Start::Beginning { Needed::All } else { Needed::Unread };
        let history = History::load(kit, agents, &progress, needed);
        let printed = printed_today(kit);
        let is_new = |message: &&UserMessage| !message.is_read && !printed.contains(&message.key);
        let all = history.messages.iter();
        let wanted: Vec<_> = all.filter(|it| start == Start::Beginning || is_new(it)).collect();

        let digest = Digest::of(kit, &wanted, Size { tokens, messages: usize::MAX });
        Self {
            topics: digest.topics(&history),
            left: wanted.len() - digest.messages.len(),
            has_history: !history.messages.is_empty() || !progress.read.is_empty(),
            keys: digest.keys(),
            digest: digest.text,
            start,
        }
    }

    /// Has the next page go on from here, and the next answer refer to this one.
    pub fn remember(&self, kit: &Kit) -> Result<()> {
        let (env, root) = (kit.env, &kit.project.root);
        let mut printed = printed_today(kit);
        if self.start == Start::Beginning {
            printed.clear();
        }
        printed.extend(&self.keys);
        PRINTED.save(env, root, &(env.today(), printed))?;
        if !self.keys.is_empty() {
            LAST_DIGEST.save(env, root, &self.keys)?;
        }
        Ok(())
    }
}

/// A page that nobody has answered comes again the next day.
fn printed_today(kit: &Kit) -> BTreeSet<u64> {
    let stored = PRINTED.load(kit.env, &kit.project.root);
    stored.filter(|(day, _)| *day == kit.env.today()).map(|(_, keys)| keys).unwrap_or_default()
}

/// An answer, and the conversations that it is checked against.
pub struct Submission {
    answer: Answer,
    history: History,
    /// The messages of its digest, in their order.
    keys: Vec<u64>,
}

impl Submission {
    /// `json` answers the page that was printed last. With none, it counts the unread messages.
    pub fn read(kit: &Kit, agents: &[&dyn Agent], json: &str) -> Result<Self> {
        let value = headless::json_in(json).context("the answer has no JSON object")?;
        let answer = Answer::parse(value)?;
        let progress = Progress::load(kit.env, kit.project);
        let printed = LAST_DIGEST.load(kit.env, &kit.project.root).unwrap_or_default();
        let is_reread = printed.iter().any(|key| progress.read.contains(key));
        let needed = if is_reread { Needed::All } else { Needed::Unread };
        let history = History::load(kit, agents, &progress, needed);

        let keys = if answer.notes.is_empty() && answer.tend.is_some() {
            Vec::new()
        } else if printed.is_empty() {
            // Nobody knows how far that model has read, but for the messages that it names.
            let last =
                answer.notes.iter().filter_map(|item| Some(Item::read(item).ok()?.from)).max();
            let unread = history.unread().into_iter().take(last.unwrap_or(0));
            unread.map(|message| message.key).collect()
        } else {
            printed
        };
        Ok(Self { answer, history, keys })
    }

    pub fn preview(&self, kit: &Kit) -> Result<(Outcome, Plan)> {
        let messages = self.messages()?;
        for_answers(kit).preview(|kit, draft| apply::apply(kit, draft, &messages, &self.answer))
    }

    /// Writes what holds, and counts the digest's messages as read.
    pub fn apply(&self, kit: &Kit) -> Result<Outcome> {
        let lock = pass::lock_for_user(kit)?;
        let messages = self.messages()?;
        let Applied { mut outcome, .. } = for_answers(kit)
            .apply(|kit, draft| apply::apply(kit, draft, &messages, &self.answer))?;

        // An answer with a mistake may be mended and sent again, so its messages stay unread.
        if !outcome.has_mistakes && !self.keys.is_empty() {
            let mut progress = Progress::load(kit.env, kit.project);
            self.history.mark_read(&mut progress, &self.keys);
            progress.save(kit.env, kit.project, &lock)?;
            LAST_DIGEST.save(kit.env, &kit.project.root, &Vec::new())?;
        }
        if outcome.has_mistakes {
            outcome.read = 0;
            (kit.warn)(
                "the digest stays unread: send that note again, mended, or `{\"notes\": []}`",
            );
        }
        let unread = self.history.unread().into_iter();
        let is_left = |key: &u64| outcome.has_mistakes || !self.keys.contains(key);
        outcome.left = unread.filter(|message| is_left(&message.key)).count();
        Ok(outcome)
    }

    fn messages(&self) -> Result<Vec<&UserMessage>> {
        let find = |key: &u64| self.history.messages.iter().find(|message| message.key == *key);
        self.keys.iter().map(find).collect::<Option<_>>().context(
            "a conversation of the last digest is gone, or is another agent's; print a new digest",
        )
    }
}
