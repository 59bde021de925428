//! Scores recall on labelled prompts, through the code that answers a real one.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use memkit_core::Kind;
use memkit_store::{Session, Store};
use serde::{Deserialize, Serialize};

use crate::prompt;

/// One line of a labels file. Paths are from the notes folder.
#[derive(Debug, Deserialize)]
pub struct Label {
    prompt: String,
    kind: Option<String>,
    relevant: Vec<String>,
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
    pub hit: Option<f64>,
    pub quiet: Option<f64>,
    pub precision: Option<f64>,
    pub counts: Counts,
}

/// How many were right, of how many.
#[derive(Debug, Default, Serialize)]
pub struct Counts {
    pub hit: [usize; 2],
    pub quiet: [usize; 2],
    pub precision: [usize; 2],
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
    let lines = content.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty());
    let labels: Vec<Label> = lines
        .map(|(line, number)| {
            serde_json::from_str(line)
                .with_context(|| format!("{name}:{number}: not a label; {FORM}"))
        })
        .collect::<Result<_>>()?;
    ensure!(!labels.is_empty(), "{name} holds no labels; {FORM}");
    Ok(labels)
}

pub fn run(store: &Store, labels: &[Label]) -> Report {
    let folder = store
        .project
        .memory
        .as_ref()
        .map(|memory| store.project.shown(memory) + "/")
        .unwrap_or_default();
    let mut report = Report::default();
    for label in labels {
        let answer = prompt::answer(store, &mut Session::default(), &label.prompt, None);
        let notes = answer
            .shown()
            .filter(|pick| !matches!(pick.entry.kind, Kind::Observation | Kind::Conversation));
        let shown: Vec<String> = notes
            .map(|pick| {
                pick.entry.id.path.strip_prefix(&folder).unwrap_or(&pick.entry.id.path).to_owned()
            })
            .collect();
        let good = shown
            .iter()
            .filter(|note| label.relevant.contains(note) || label.acceptable.contains(note))
            .count();
        let right = if label.relevant.is_empty() {
            good == shown.len()
        } else {
            shown.iter().any(|note| label.relevant.contains(note))
        };
        let kind = label.kind.clone().unwrap_or_else(|| "unlabelled".into());
        for scores in [&mut report.all, report.by_kind.entry(kind.clone()).or_default()] {
            scores.add(label.relevant.is_empty(), right, [good, shown.len()]);
        }
        report.misses.extend((!right).then(|| Miss {
            prompt: label.prompt.clone(),
            kind,
            relevant: label.relevant.clone(),
            shown,
        }));
    }
    report
}

impl Scores {
    fn add(&mut self, wants_silence: bool, right: bool, shown: [usize; 2]) {
        let add = |count: &mut [usize; 2], more: [usize; 2]| {
            *count = [count[0] + more[0], count[1] + more[1]];
            (count[1] > 0).then(|| count[0] as f64 / count[1] as f64)
        };
        self.prompts += 1;
        self.precision = add(&mut self.counts.precision, shown);
        match wants_silence {
            true => self.quiet = add(&mut self.counts.quiet, [right.into(), 1]),
            false => self.hit = add(&mut self.counts.hit, [right.into(), 1]),
        }
    }
}
