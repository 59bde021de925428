//! The latest recall in a project, for `why --last`. It holds nothing of the prompt but words that
//! the recalled entries have too.

use chrono::NaiveDateTime;
use memkit_core::{Guard, Kind};
use serde::{Deserialize, Serialize};

use super::file::StateFile;

pub const LAST_RECALL: StateFile<LastRecall> = StateFile::named("last-recall.json");

#[derive(Serialize, Deserialize)]
pub struct LastRecall {
    pub time: NaiveDateTime,
    /// The event in words, such as "a prompt".
    pub on: String,
    pub tokens: usize,
    /// `ask` or `deny`, if a guard stopped the call.
    pub decision: Option<String>,
    pub entries: Vec<Explained>,
}

/// What became of an entry, and why. `why --json` prints this.
#[derive(Serialize, Deserialize)]
pub struct Explained {
    pub source: String,
    pub line: usize,
    /// The id in the form that commands accept.
    pub id: String,
    pub kind: Kind,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub private: bool,
    pub title: String,
    pub score: Option<f32>,
    pub guard: Option<Guard>,
    pub outcome: String,
    pub reason: String,
}
