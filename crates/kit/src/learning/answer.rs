//! What a model is told, and the form of its answer. Nothing in an answer is trusted.

use anyhow::{Context, Result, bail};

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
pub(super) struct Item<'a> {
    pub op: Op,
    /// The number of its message in the digest.
    pub from: usize,
    pub quote: &'a str,
    /// Each of these is empty if it is missing.
    pub slug: &'a str,
    pub name: &'a str,
    pub text: &'a str,
    /// For a new note, the slug of the rule that it reverses.
    pub replaces: &'a str,
    pub always: bool,
    pub provisional: bool,
    pub needs_yes: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Op {
    New,
    Update,
    Retire,
}

impl<'a> Item<'a> {
    /// A small model may put a number or a flag in quotes. Where a flag is unclear, it is taken the
    /// safer way.
    pub(super) fn read(item: &'a Value) -> Result<Self> {
        let text = |key: &str| item[key].as_str().unwrap_or_default();
        let word = |key: &str| item[key].to_string().trim_matches(['"', '[', ']']).to_lowercase();
        let op = match word("op").as_str() {
            "new" | "add" | "null" => Op::New,
            "update" => Op::Update,
            "retire" => Op::Retire,
            _ => bail!("its `op` is not new, update or retire"),
        };
        Ok(Self {
            op,
            from: word("from").parse().ok().context("its `from` is no number")?,
            quote: item["quote"].as_str().context("it has no `quote`")?,
            slug: text("slug"),
            name: text("name"),
            text: text("text"),
            replaces: text("replaces"),
            always: word("always") == "true",
            provisional: word("provisional") != "false",
            needs_yes: !matches!(word("needs_yes").as_str(), "false" | "null"),
        })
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
        if let Some(Err(error)) = notes.first().map(Item::read)
            && notes.iter().all(|item| Item::read(item).is_err())
        {
            bail!("none of the answer's `{NOTES}` can be read; as for the first, {error}");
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
