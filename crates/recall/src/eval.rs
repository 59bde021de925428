//! Scores recall on labelled prompts, through the code that answers a real one.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use memkit_agent::{Agent, Event, EventKind};
use memkit_core::Kind;
use memkit_store::Store;
use memkit_store::state::session::Session;
use serde::{Deserialize, Serialize, Serializer};

use crate::decide::decide;

/// One line of a labels file. Paths are from the notes folder.
#[derive(Debug, Deserialize)]
pub struct Label {
    prompt: String,
    kind: Option<String>,
    /// One of these should be shown. With none, the prompt should get silence.
    relevant: Vec<String>,
    /// Showing these does no harm.
    #[serde(default)]
    acceptable: Vec<String>,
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
    /// Of the others, those that got nothing wrong.
    pub quiet: Option<f64>,
    /// Of the notes shown, those that were relevant or acceptable.
    pub precision: Option<f64>,
    counts: Counts,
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

/// Reads the labels in the file `name`: one JSON object a line.
pub fn labels(name: &str, content: &str) -> Result<Vec<Label>> {
    const FORM: &str =
        r#"write one object a line, as {"prompt": "…", "relevant": ["a.md"], "acceptable": []}"#;
    let mut labels = Vec::new();
    for (line, number) in content.lines().zip(1..) {
        if !line.trim().is_empty() {
            let label = serde_json::from_str(line);
            labels.push(label.with_context(|| format!("{name}:{number}: not a label; {FORM}"))?);
        }
    }
    ensure!(!labels.is_empty(), "{name} holds no labels; {FORM}");
    Ok(labels)
}

pub fn run(store: &Store, agent: &dyn Agent, labels: &[Label]) -> Report {
    let mut report = Report::default();
    for label in labels {
        let shown = shown_for(store, agent, &label.prompt);
        let kind = label.kind.clone().unwrap_or_else(|| "unlabelled".into());
        report.all.add(label, &shown);
        report.by_kind.entry(kind.clone()).or_default().add(label, &shown);

        if !label.is_met_by(&shown) {
            let prompt = label.prompt.clone();
            report.misses.push(Miss { prompt, kind, relevant: label.relevant.clone(), shown });
        }
    }
    report
}

/// The notes that `prompt` gets as the first of a session, by their paths from the notes folder.
fn shown_for(store: &Store, agent: &dyn Agent, prompt: &str) -> Vec<String> {
    let project = store.project;
    let event = Event::new(EventKind::Prompt(prompt.to_owned()), project.root.clone());
    let answer = decide(store, &Session::default(), agent, &event).answer;

    let notes = project.pack_or_default().notes.as_ref();
    let folder = notes.map(|notes| project.site().shown(notes) + "/").unwrap_or_default();
    answer
        .shown()
        .map(|pick| &pick.entry)
        .filter(|entry| !matches!(entry.kind, Kind::Observation | Kind::Conversation))
        .map(|entry| entry.id.path.strip_prefix(&folder).unwrap_or(&entry.id.path).to_owned())
        .collect()
}

impl Label {
    fn allows(&self, note: &String) -> bool {
        self.relevant.contains(note) || self.acceptable.contains(note)
    }

    fn is_met_by(&self, shown: &[String]) -> bool {
        if self.relevant.is_empty() {
            shown.iter().all(|note| self.allows(note))
        } else {
            shown.iter().any(|note| self.relevant.contains(note))
        }
    }
}

impl Scores {
    fn add(&mut self, label: &Label, shown: &[String]) {
        let counts = &mut self.counts;
        let measure = if label.relevant.is_empty() { &mut counts.quiet } else { &mut counts.hit };
        measure.right += usize::from(label.is_met_by(shown));
        measure.of += 1;
        counts.precision.right += shown.iter().filter(|note| label.allows(note)).count();
        counts.precision.of += shown.len();

        self.prompts += 1;
        self.hit = counts.hit.share();
        self.quiet = counts.quiet.share();
        self.precision = counts.precision.share();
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
