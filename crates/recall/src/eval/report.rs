//! The scores, which are also what `eval --json` prints.

use std::collections::BTreeMap;

use serde::{Serialize, Serializer};

use super::label::Label;

const CHARACTERS_PER_TOKEN: f64 = 4.0;

/// What became of one label.
pub(super) struct Played {
    /// The notes that its prompt brought.
    pub on_prompt: Vec<String>,
    /// The notes that its session had been shown by the end of the turn, at any event.
    pub seen: Vec<String>,
    /// How many characters the hook added.
    pub added: usize,
}

#[derive(Debug, Default, Serialize)]
pub struct Report {
    #[serde(flatten)]
    pub all: Scores,
    pub by_kind: BTreeMap<String, Scores>,
    pub misses: Vec<Miss>,
}

/// Each share is `None` where there was nothing to count.
#[derive(Debug, Default, Serialize)]
pub struct Scores {
    pub prompts: usize,
    /// Of the prompts with a relevant note, those that got one.
    pub hit: Option<f64>,
    /// `hit` for the turns of conversations, where a note counts from any event so far.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub delivered: Option<f64>,
    /// Of the prompts with no relevant note, those that got nothing wrong.
    pub quiet: Option<f64>,
    /// Of the notes shown on prompts, those that were relevant or acceptable.
    pub precision: Option<f64>,
    /// The average number of tokens that the hook added in a turn of a conversation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tokens: Option<f64>,
    counts: Counts,
    #[serde(skip)]
    added: usize,
}

#[derive(Debug, Default, Serialize)]
struct Counts {
    hit: Count,
    quiet: Count,
    precision: Count,
}

#[derive(Clone, Copy, Debug, Default)]
struct Count {
    right: usize,
    of: usize,
}

#[derive(Debug, Serialize)]
pub struct Miss {
    pub prompt: String,
    pub kind: String,
    pub relevant: Vec<String>,
    pub shown: Vec<String>,
}

impl Report {
    pub(super) fn add(&mut self, label: &Label, played: Played) {
        let kind = label.kind.clone().unwrap_or_else(|| "unlabelled".into());
        self.all.add(label, &played);
        self.by_kind.entry(kind.clone()).or_default().add(label, &played);

        if !played.meets(label) {
            let (prompt, relevant) = (label.prompt.clone(), label.relevant.clone());
            self.misses.push(Miss { prompt, kind, relevant, shown: played.on_prompt });
        }
    }
}

impl Played {
    fn meets(&self, label: &Label) -> bool {
        if label.relevant.is_empty() {
            self.on_prompt.iter().all(|note| label.allows(note))
        } else {
            self.seen.iter().any(|note| label.relevant.contains(note))
        }
    }
}

impl Scores {
    fn add(&mut self, label: &Label, played: &Played) {
        let counts = &mut self.counts;
        let measure = if label.relevant.is_empty() { &mut counts.quiet } else { &mut counts.hit };
        measure.right += usize::from(played.meets(label));
        measure.of += 1;
        counts.precision.right += played.on_prompt.iter().filter(|note| label.allows(note)).count();
        counts.precision.of += played.on_prompt.len();

        self.prompts += 1;
        self.added += played.added;
        self.hit = counts.hit.share();
        self.quiet = counts.quiet.share();
        self.precision = counts.precision.share();
        if label.session.is_some() {
            self.delivered = self.hit;
            self.tokens = Some(self.added as f64 / CHARACTERS_PER_TOKEN / self.prompts as f64);
        }
    }
}

impl Count {
    fn share(self) -> Option<f64> {
        (self.of > 0).then(|| self.right as f64 / self.of as f64)
    }
}

/// In `--json`, a count is `[right, of]`.
impl Serialize for Count {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        [self.right, self.of].serialize(serializer)
    }
}
