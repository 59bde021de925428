//! What a model is told, and the form of its answer. Nothing in an answer is trusted.

use anyhow::{Result, bail};
use serde::Deserialize;
use serde_json::{Value, json};

pub const INSTRUCTIONS: &str = include_str!("../../templates/learning/learn.md");

const NOTES: &str = "notes";
const TEND: &str = "tend";

/// An answer's two parts. Their items are still unchecked.
#[derive(Default)]
pub(super) struct Answer {
    pub notes: Vec<Value>,
    pub tend: Option<Value>,
}

/// One of an answer's `notes`, but for its lists. Keys such as `guard` and `checks` are ignored.
#[derive(Deserialize)]
pub(super) struct Item {
    pub op: Op,
    pub slug: Option<String>,
    from: Value,
    pub quote: String,
    pub name: Option<String>,
    pub text: Option<String>,

    pub always: Option<bool>,
    pub provisional: Option<bool>,
    pub needs_yes: Option<bool>,
    /// For a new note, the slug of the rule that it reverses.
    pub replaces: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Op {
    New,
    Update,
    Retire,
}

impl Item {
    /// The number of its message in the digest. A small model may put that in quotes.
    pub(super) fn message_number(&self) -> Option<usize> {
        self.from.to_string().trim_matches(['"', '[', ']']).parse().ok()
    }
}

impl Answer {
    pub(super) fn parse(answer: Value) -> Result<Self> {
        let Value::Object(mut object) = answer else { bail!("the answer is no JSON object") };
        if !object.is_empty() && !object.contains_key(NOTES) && !object.contains_key(TEND) {
            bail!("the answer has neither `{NOTES}` nor `{TEND}`");
        }
        let notes = match object.remove(NOTES) {
            None | Some(Value::Null) => Vec::new(),
            Some(Value::Array(notes)) => notes,
            Some(_) => bail!("the answer's `{NOTES}` is no list"),
        };
        if !notes.is_empty() && notes.iter().all(|item| Item::deserialize(item).is_err()) {
            bail!("none of the answer's `{NOTES}` has `op`, `from` and `quote` as they should be");
        }
        Ok(Self { notes, tend: object.remove(TEND).filter(|tend| !tend.is_null()) })
    }
}

/// The JSON Schema of an answer to a digest. It is lax, since each item is verified apart.
pub(super) fn schema() -> Value {
    let (text, flag) = (json!({"type": "string"}), json!({"type": "boolean"}));
    let list = json!({"type": "array", "items": text});
    let item = json!({
        "type": "object",
        "required": ["op", "slug", "from", "quote"],
        "properties": {
            "op": {"enum": ["new", "update", "retire"]},
            "slug": text, "from": {"type": "integer"}, "quote": text, "name": text, "text": text,
            "cues": list, "paths": list, "commands": list, "replaces": text,
            "always": flag, "provisional": flag, "needs_yes": flag,
        },
    });
    let notes = json!({"type": "array", "items": item});
    json!({"type": "object", "required": [NOTES], "properties": {NOTES: notes}})
}
