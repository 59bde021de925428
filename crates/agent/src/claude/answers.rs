//! What a person chose or typed when the agent asked with `AskUserQuestion`.

use serde::Deserialize;
use serde_json::{Map, Value};

use crate::transcript::Message;

/// The tool's result. Both maps are keyed by the question.
#[derive(Deserialize)]
struct Answers {
    answers: Map<String, Value>,
    #[serde(default)]
    annotations: Value,
}

/// Adds the answers in `result`, which is the JSON of any tool's result.
pub(super) fn add(message: &mut Message, result: &str) {
    // An MCP tool's result is a list, from which serde would fill the fields in order.
    if !result.starts_with('{') {
        return;
    }
    let Ok(Answers { answers, annotations }) = serde_json::from_str(result) else { return };
    for (question, answer) in &answers {
        let chosen = answer.as_str().unwrap_or_default();
        match annotations[question]["notes"].as_str().filter(|notes| !chosen.contains(notes)) {
            Some(notes) => message.add_answer(question, &format!("{chosen}\n{notes}")),
            None => message.add_answer(question, chosen),
        }
    }
}
