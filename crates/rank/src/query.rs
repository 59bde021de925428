//! A prompt as the ranking sees it: weighted terms and adjacent pairs, in one view or several.

mod paste;
mod roots;

use std::borrow::Cow;

use memkit_core::text::without_middle;
use rapidhash::fast::RapidHashMap;

use self::paste::{Origin, Part};
use crate::analysis::analyzer::{Analyzer, Token};
use crate::analysis::common_words::Discount;
use crate::analysis::term::{TermId, TermWeights};
use crate::analysis::{stop_words, unspaced};

/// Only this much of each end of a prompt is read.
const END_BYTES: usize = 16 * 1024;
/// Only this many distinct terms are looked up.
const MAX_TERMS: usize = 600;
/// What a word weighs in a code fence or a paste, where one that the user typed weighs 1.
const PASTED_EMPHASIS: f32 = 0.7;
/// From this many lines or bytes on, each likely request in a prompt is also scored alone.
const LONG_PROMPT_LINES: usize = 20;
const LONG_PROMPT_BYTES: usize = 1500;
/// A likely request is one of several tries, so it counts a little less than the whole prompt.
const REQUEST_FACTOR: f32 = 0.9;

/// Where one path, URL or identifier gives n terms, each counts n to the power of minus this.
const UNIT_EXPONENT: f32 = 0.3;
/// Each step of a plan or a task is one of many tries, so it counts less still.
const STEP_FACTOR: f32 = 0.6;
const MAX_STEPS: usize = 40;
/// A prompt is in a script without spaces if more than one of its terms in this many is.
const UNSPACED_ONE_IN: usize = 5;

/// Why a text was written, which decides how much each of its words is trusted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    /// To find something. Every word is meant.
    Search,
    /// To get work done. Everyday words count little, and a path counts as about one word.
    Prompt,
    /// Like a prompt, with many steps that may each need a note: a plan, or a subagent's task.
    Plan,
}

pub struct Query {
    pub(crate) purpose: Purpose,
    /// The distinct terms of all the views.
    pub(crate) terms: Vec<Term>,
    /// The readings of the prompt. The last one is the whole of it.
    pub(crate) views: Vec<View>,
    /// Whether any part of the prompt is in a language other than English.
    pub(crate) is_foreign: bool,
}

pub(crate) struct Term {
    /// What is looked up, such as `migrat`.
    pub text: String,
    /// The first word that gave this term, such as `migrations`, if it is made of letters.
    pub spelling: Option<String>,
    pub weights: TermWeights,
    pub discount: Discount,
}

/// One reading of a prompt: the whole of it, or a part that may be the request.
pub(crate) struct View {
    /// A factor on the scores that this view gives.
    pub factor: f32,
    /// Whether the view is one step of a plan, for which fewer entries are scored.
    pub is_step: bool,
    pub terms: Vec<ViewTerm>,
    pub pairs: Vec<Pair>,
}

#[derive(Clone, Copy)]
pub(crate) struct ViewTerm {
    /// An index into [`Query::terms`].
    pub index: usize,
    /// A factor on its weight, which is less than 1 if it was only pasted, or is part of a path.
    pub emphasis: f32,
}

/// Two adjacent terms, as indexes into [`Query::terms`].
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Pair {
    pub first: usize,
    pub second: usize,
    /// How many positions after the first the second stands.
    pub stride: u32,
}

impl Query {
    /// A query for [`Purpose::Search`].
    pub fn new(words: &str) -> Self {
        Self::with_purpose(words, Purpose::Search)
    }

    pub fn with_purpose(prompt: &str, purpose: Purpose) -> Self {
        let mut prompt = without_middle(prompt, END_BYTES);
        if purpose != Purpose::Search {
            prompt = Cow::Owned(roots::without_roots(&prompt));
        }
        let parts = paste::parts(&prompt);

        // The requests go first, so that a huge paste can't crowd their terms out.
        let mut builder = Builder::new(purpose);
        if prompt.lines().count() >= LONG_PROMPT_LINES || prompt.len() >= LONG_PROMPT_BYTES {
            for request in paste::likely_requests(&parts) {
                builder.add_view(REQUEST_FACTOR, &[Part { text: &request, origin: Origin::Typed }]);
            }
        }
        if purpose == Purpose::Plan {
            for text in paste::steps(&parts).into_iter().take(MAX_STEPS) {
                let step = [Part { text, origin: Origin::Typed }];
                builder.add_view(STEP_FACTOR, &step).is_step = true;
            }
        }
        builder.add_view(1.0, &parts);
        builder.query
    }

    /// Whether there is nothing to look for, as in "ok, thanks".
    pub fn is_empty(&self) -> bool {
        self.views.iter().all(|view| view.terms.is_empty())
    }

    /// The same prompt without the terms of `words`.
    pub fn without(self, words: &str) -> Self {
        let dropped = Self::new(words);
        self.retain_terms(|text| dropped.terms.iter().all(|term| term.text != text))
    }

    /// The same prompt without words such as "add", "change" and "help".
    pub fn particular(self) -> Self {
        self.retain_terms(|text| !stop_words::is_general(text))
    }

    /// Whether the table of common words covers the prompt's language.
    pub(crate) fn is_english(&self) -> bool {
        let unspaced = self.terms.iter().filter(|term| term.text.starts_with(unspaced::contains));
        // A name or a quoted label in another script doesn't make it that language.
        !self.is_foreign && unspaced.count() * UNSPACED_ONE_IN <= self.terms.len()
    }

    /// The terms of the whole prompt.
    pub(crate) fn whole(&self) -> &[ViewTerm] {
        self.views.last().map_or(&[], |view| &view.terms)
    }

    /// Removes unwanted terms from the views. They stay in `terms`, so that indexes stay valid.
    fn retain_terms(mut self, is_wanted: impl Fn(&str) -> bool) -> Self {
        let terms = &self.terms;
        for view in &mut self.views {
            view.terms.retain(|term| is_wanted(&terms[term.index].text));
            view.pairs.retain(|pair| {
                is_wanted(&terms[pair.first].text) && is_wanted(&terms[pair.second].text)
            });
        }
        self
    }
}

impl Term {
    /// How to show the term to a person.
    pub(crate) fn word(&self) -> &str {
        self.spelling.as_ref().unwrap_or(&self.text)
    }
}

struct Builder {
    analyzer: Analyzer,
    /// Where each term is in the query's `terms`.
    indexes: RapidHashMap<TermId, usize>,
    query: Query,
}

/// A term that may yet become the first of a [`Pair`].
struct PairStart {
    index: usize,
    stride: u32,
    /// The position at which the second term would stand.
    next_position: u32,
    unit: u32,
}

impl Builder {
    fn new(purpose: Purpose) -> Self {
        Self {
            analyzer: Analyzer::default(),
            indexes: RapidHashMap::default(),
            query: Query { purpose, terms: Vec::new(), views: Vec::new(), is_foreign: false },
        }
    }

    fn add_view(&mut self, factor: f32, parts: &[Part]) -> &mut View {
        let mut view = View { factor, is_step: false, terms: Vec::new(), pairs: Vec::new() };
        for part in parts {
            self.add_part(part, &mut view);
        }

        // A term that was both typed and pasted keeps the higher emphasis.
        view.terms.sort_by(|one, other| {
            one.index.cmp(&other.index).then(other.emphasis.total_cmp(&one.emphasis))
        });
        view.terms.dedup_by_key(|term| term.index);
        view.pairs.sort_unstable();
        view.pairs.dedup();
        self.query.views.push_mut(view)
    }

    fn add_part(&mut self, part: &Part, view: &mut View) {
        let emphasis = match part.origin {
            Origin::Typed => 1.0,
            Origin::Pasted => PASTED_EMPHASIS,
        };
        let analyzed = self.analyzer.analyze(part.text);
        self.query.is_foreign |= analyzed.is_foreign;

        // Groups of characters overlap, so several pairs may be open at once.
        let mut starts: Vec<PairStart> = Vec::new();
        let is_search = self.query.purpose == Purpose::Search;
        let units = analyzed.tokens.chunk_by(|one, next| one.unit == next.unit);
        for (token, siblings) in units.flat_map(|unit| unit.iter().map(|one| (one, unit.len()))) {
            let Some(index) = self.index_of(token) else { continue };
            let share = if is_search { 1.0 } else { (siblings as f32).powf(-UNIT_EXPONENT) };
            view.terms.push(ViewTerm { index, emphasis: emphasis * share });
            if token.stride == 0 {
                continue;
            }

            starts.retain(|start| start.next_position >= token.position);
            for start in &starts {
                let may_pair = start.index != index && (is_search || start.unit != token.unit);
                if may_pair && start.next_position == token.position {
                    view.pairs.push(Pair {
                        first: start.index,
                        second: index,
                        stride: start.stride,
                    });
                }
            }
            let next_position = token.position + token.stride;
            starts.push(PairStart { index, stride: token.stride, next_position, unit: token.unit });
        }
    }

    /// Where the token's term is in the query. A new one is added, unless the query is full.
    fn index_of(&mut self, token: &Token) -> Option<usize> {
        if let Some(&index) = self.indexes.get(&token.term) {
            return Some(index);
        }
        let index = self.query.terms.len();
        if index >= MAX_TERMS {
            return None;
        }

        let text = self.analyzer.name(token.term);
        let is_search = self.query.purpose == Purpose::Search;
        self.query.terms.push(Term {
            text: text.to_owned(),
            discount: if is_search { Discount::NONE } else { Discount::of(text) },
            spelling: token.spelling.map(|spelling| self.analyzer.name(spelling).to_owned()),
            weights: token.weights,
        });
        self.indexes.insert(token.term, index);
        Some(index)
    }
}

#[cfg(test)]
mod tests;
