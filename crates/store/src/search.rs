//! Ranks the store's entries for a prompt or a query.

use std::collections::HashSet;

use anyhow::Result;
use memkit_core::{Entry, ListKey, Meaning, SourceId, Status, hash};
use memkit_rank::notes::Scored;
use memkit_rank::passage::Focus;
use memkit_rank::{Matches, Purpose, Query, fuse};

use crate::cache::Flags;
use crate::scoring::{self, Ranked};
use crate::sources::Scope;
use crate::store::Store;

#[derive(Clone, Copy)]
pub struct Search<'a> {
    /// A prompt, or the words of a query.
    pub text: &'a str,
    /// How many entries are wanted.
    pub limit: usize,
    pub filter: SearchFilter,
    pub purpose: Purpose,
    /// If set, embedding similarity is fused with the word scores. It must come from the same
    /// store.
    pub closeness: Option<&'a Similarities>,
}

impl<'a> Search<'a> {
    /// The hook's search: by words alone, among the entries that a prompt may bring up.
    pub fn recallable(text: &'a str, limit: usize) -> Self {
        Self {
            text,
            limit,
            filter: SearchFilter::Recallable,
            purpose: Purpose::Prompt,
            closeness: None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SearchFilter {
    /// Leaves out the items that are done or that wait for a trigger, and what has expired.
    Recallable,
    All,
}

/// How close in meaning each entry of one [`Store`] is to a text. Valid only within the call of
/// [`Store::with`] that made it.
pub struct Similarities {
    /// By document.
    similarities: Vec<Option<f32>>,
}

pub struct Ranking {
    /// The best first.
    pub entries: Vec<Ranked>,
    pub focus: Focus,
}

impl Store<'_> {
    pub fn search(&self, search: &Search) -> Ranking {
        let index = &self.index;
        let query = Query::with_purpose(search.text, search.purpose);
        let matches = Matches::find(&query, index);

        let mut scores = scoring::score(index, &matches);
        if let Some(closeness) = search.closeness {
            scores = fuse::notes(&scores, &closeness.similarities);
        }
        if search.filter == SearchFilter::Recallable {
            scores.retain(|scored| !index.doc(scored.document).has(Flags::UNRANKED));
        }

        Ranking { entries: self.best(scores, &matches, search), focus: Focus::new(&matches) }
    }

    /// Asks `model` how close each entry is to `text`.
    pub fn closeness(&self, text: &str, model: &dyn Meaning) -> Result<Similarities> {
        let index = &self.index;
        let mut numbers = Vec::new();
        let mut texts = Vec::new();
        for number in index.numbers() {
            if let Some(entry) = index.entry(number) {
                numbers.push(number);
                texts.push(text_for_model(entry));
            }
        }

        let keys: Vec<u64> = texts.iter().map(hash).collect();
        let found = model.similarities(text, &keys, &|at| texts[at].clone())?;

        let mut similarities = vec![None; index.doc_count()];
        for (number, similarity) in numbers.into_iter().zip(found) {
            similarities[number as usize] = similarity;
        }
        Ok(Similarities { similarities })
    }

    /// The top `search.limit` entries. A superseded entry is replaced by its successor and copies
    /// are dropped, except in the archive, which shows everything.
    fn best(&self, scores: Vec<Scored>, matches: &Matches, search: &Search) -> Vec<Ranked> {
        let mut best = Vec::new();
        let mut seen = HashSet::new();

        for Scored { document: number, score } in scoring::best_first(&self.index, scores) {
            if best.len() == search.limit {
                break;
            }
            // A rejected decision record has no successor, and is worth finding for a search.
            let is_record = self.index.doc(number).is_entry_from(SourceId::Documents);
            let in_force = self.current_version(number);
            let stands_alone =
                in_force.is_none() && is_record && search.filter == SearchFilter::All;
            let Some(current) = in_force.or(stands_alone.then_some(number)) else { continue };
            let Some(entry) = self.entry(current) else { continue };
            if entry.status == Status::NeedsYes {
                continue;
            }
            // The archive may have made the entry obsolete, which the index's flags don't show.
            let is_wanted = (stands_alone || entry.status != Status::Superseded)
                && (search.filter == SearchFilter::All || self.may_recall(&entry));
            if self.scope == Scope::Archive || is_wanted && seen.insert(entry.fingerprint()) {
                let words = matches.words_in(number);
                best.push(Ranked { entry, score, words, replaces: current != number });
            }
        }
        best
    }
}

fn text_for_model(entry: Entry) -> String {
    [entry.title, entry.summary, entry.when[ListKey::Cues].join(". "), entry.body].join("\n")
}
