//! What a close is asked to record, and the limits on it.

use anyhow::{Result, bail, ensure};
use memkit_core::{Entry, Kind, text, usage};
use memkit_pack::syntax::blocks;
use memkit_store::{Scope, Search, Store};

use crate::input::Input;
use crate::kit::Kit;
use crate::ops::fact::Fact;

/// Lower than the hook's gate: here a decision too many costs less than one too few.
const MIN_SCORE: f32 = 0.03;
const SENTENCES_COMPARED: usize = 200;
const MATCHES_COMPARED: usize = 20;
const DECISIONS_PER_SENTENCE: usize = 2;

/// How long a part of the handoff may be.
struct Limit {
    what: &'static str,
    lines: usize,
    remedy: &'static str,
}

const NEXT: Limit = Limit {
    what: "the next action",
    lines: 1,
    remedy: "there must be exactly one; make the others open items",
};
const SUMMARY: Limit = Limit {
    what: "the summary",
    lines: 5,
    remedy: "5 is the most; shorten it, and tell the rest in the narrative",
};
const STATE: Limit =
    Limit { what: "the state", lines: 14, remedy: "it must stay under 15; shorten it" };

#[derive(Clone, Debug, Default)]
pub struct Closing {
    pub summary: Option<String>,
    pub next: Option<String>,
    /// With `None`, the state stays as it is.
    pub state: Option<String>,
    pub narrative: Option<String>,
    pub decisions: Vec<Fact>,
    /// The texts of new open items.
    pub opened: Vec<String>,
    /// A selector for each finished item.
    pub finished: Vec<String>,
}

/// The parts of a handoff, within their limits.
pub(super) struct NewHandoff {
    pub summary: String,
    pub next: String,
    pub state: Option<String>,
    pub narrative: String,
    /// A line for each other session that has closed meanwhile, as the old handoff spells it.
    pub parallel: Vec<String>,
}

impl Closing {
    /// The recorded decisions that the new text touches, so that a contradiction can be seen.
    pub fn touched_decisions(&self, kit: &Kit) -> Vec<Entry> {
        Store::with(kit.env, kit.project, Scope::Live, |store| {
            let sentences = self.lines().flat_map(|line| line.split(". "));
            let mut touched = Vec::new();
            for sentence in sentences.take(SENTENCES_COMPARED) {
                let mut hits =
                    store.search(&Search::recallable(sentence, MATCHES_COMPARED)).entries;
                hits.retain(|hit| hit.entry.kind == Kind::Decision && hit.score >= MIN_SCORE);
                hits.retain(|hit| !touched.contains(&hit.entry));
                touched.extend(hits.into_iter().take(DECISIONS_PER_SENTENCE).map(|hit| hit.entry));
            }
            touched
        })
    }

    pub(super) fn checked(&self, input: Input) -> Result<NewHandoff> {
        if let Some(line) = self.lines().find(|line| has_check_mark(line)) {
            bail!(
                "`{}` still has a [CHECK] mark, so nothing was written; settle it with the user, \
                then remove the mark",
                text::truncate(line.trim(), 80)
            );
        }
        let (Some(summary), Some(next)) = (&self.summary, &self.next) else {
            usage!(
                "a close needs a summary and a next action; give --summary and --next, or on \
                standard input `## Summary` and `## Next`"
            );
        };

        let next = NEXT.check(input, next)?;
        let state = self.state.as_deref().filter(|state| !state.trim().is_empty());
        Ok(NewHandoff {
            summary: SUMMARY.check(input, summary)?,
            next: blocks::bullet(&next).unwrap_or(&next).to_owned(),
            state: state.map(|state| STATE.check(input, state)).transpose()?,
            narrative: input.clean("the narrative", self.narrative.as_deref().unwrap_or(""))?,
            parallel: Vec::new(),
        })
    }

    /// Every line of every part.
    fn lines(&self) -> impl Iterator<Item = &str> {
        let parts = [&self.summary, &self.next, &self.state, &self.narrative];
        let mut texts: Vec<&String> = parts.into_iter().flatten().collect();
        for decision in &self.decisions {
            texts.push(&decision.entry.body);
            texts.extend(&decision.why);
        }
        texts.extend(self.opened.iter().chain(&self.finished));
        texts.into_iter().flat_map(|text| text.lines())
    }
}

/// The agent marks its doubts as `[CHECK]`, `[check]` or `[CHECK: which port?]`.
fn has_check_mark(line: &str) -> bool {
    line.contains("[CHECK") || line.to_lowercase().contains("[check]")
}

impl Limit {
    fn check(&self, input: Input, value: &str) -> Result<String> {
        let value = input.required(self.what, value)?;
        let count = value.lines().filter(|line| !line.trim().is_empty()).count();
        ensure!(count <= self.lines, "{} has {count} lines, and {}", self.what, self.remedy);
        Ok(value)
    }
}
