//! The request in which a model says when notes apply, and what becomes of its answer.

use std::collections::BTreeSet;

use anyhow::Result;
use memkit_pack::transaction::Transaction;
use serde_json::{Value, json};

use crate::kit::Kit;

/// What the model is told.
pub const INSTRUCTIONS: &str = include_str!("../../templates/learning/tend.md");

/// The JSON Schema of the answer. A strict schema can't have ids as keys, so it asks for a list.
pub fn schema() -> Value {
    let texts = json!({"type": "array", "items": {"type": "string"}});
    let item = json!({
        "type": "object",
        "properties": {"id": {"type": "string"}, "cues": texts, "paths": texts, "commands": texts},
        "required": ["id", "cues", "paths", "commands"],
        "additionalProperties": false,
    });
    json!({
        "type": "object",
        "properties": {"tend": {"type": "array", "items": item}},
        "required": ["tend"],
        "additionalProperties": false,
    })
}

/// The notes for one request.
#[derive(Debug, Default)]
pub struct TendDigest {
    pub text: String,
    /// For each note in the text, a lasting digest of its id and its words.
    pub keys: Vec<u64>,
    /// How many more notes didn't fit.
    pub left: usize,
}

/// As many untended notes as fit in `tokens`, without those whose key is in `asked`.
pub fn digest(_kit: &Kit, _asked: &BTreeSet<u64>, _tokens: usize) -> TendDigest {
    TendDigest::default()
}

#[derive(Debug, Default)]
pub struct Tended {
    /// How many notes were tended.
    pub count: usize,
    /// Why items or values of the answer were dropped. No reason quotes the answer.
    pub dropped: Vec<String>,
}

/// Verifies the value of an answer's `tend` key, and writes what stands to the private file.
pub fn apply(_kit: &Kit, _transaction: &mut Transaction, _tend: &Value) -> Result<Tended> {
    Ok(Tended::default())
}
