//! One line of a transcript, reduced to what was said and done. Everything else is skipped.

use std::borrow::Cow;

use memkit_core::{hash, text};
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::tool_call::{Action, ToolCall};
use crate::transcript::{Message, Speaker};

/// Prefixes of text that the client records as a prompt, though the user didn't type it.
const NOT_TYPED: [&str; 6] = [
    "<command-name>",
    "<command-message>",
    "<local-command-",
    "<bash-",
    "<task-notification>",
    "[Request interrupted",
];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct ClaudeRecord<'a> {
    #[serde(rename = "type", borrow)]
    pub kind: Cow<'a, str>,
    subtype: Option<&'a str>,
    #[serde(borrow)]
    pub message: Option<Body<'a>>,
    #[serde(borrow)]
    attachment: Option<Attachment<'a>>,
    is_meta: Option<bool>,
    is_compact_summary: Option<bool>,
    is_api_error_message: Option<bool>,
    uuid: Option<&'a str>,
    pub parent_uuid: Option<&'a str>,
    pub prompt_id: Option<&'a str>,
    /// Set on the notice of a prompt that a hook has blocked.
    pub prevent_continuation: Option<bool>,
    timestamp: Option<&'a str>,
    pub cwd: Option<Cow<'a, str>>,
    /// How the client was started: `cli` in a terminal, and `sdk-…` by a program.
    pub entrypoint: Option<&'a str>,
}

#[derive(Deserialize)]
pub(super) struct Body<'a> {
    /// The reply's id, which all of its records share.
    pub id: Option<&'a str>,
    /// A string, or a list of [`ContentPart`]s.
    #[serde(borrow)]
    content: Option<&'a RawValue>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Attachment<'a> {
    #[serde(rename = "type")]
    kind: Option<&'a str>,
    command_mode: Option<&'a str>,
    #[serde(borrow)]
    prompt: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct ContentPart {
    #[serde(rename = "type")]
    kind: String,
    text: Option<String>,
    #[serde(default)]
    id: String,
    #[serde(default)]
    name: String,
    #[serde(default)]
    input: Value,
}

pub(super) fn message(line: &[u8]) -> Option<Message> {
    if is_bulk(line) {
        return None;
    }
    let record = ClaudeRecord::parse(line)?;
    let mut message = Message::new(record.speaker()?, record.timestamp);
    message.id = record.uuid.map(hash);
    if message.speaker == Speaker::Compaction {
        return Some(message);
    }

    let content = record.content()?;
    if content.starts_with('"') {
        add_words(&mut message, serde_json::from_str(content).ok()?);
    } else {
        let repaired = || serde_json::from_str(&text::replace_lone_surrogates(content));
        let parts: Vec<ContentPart> = serde_json::from_str(content).or_else(|_| repaired()).ok()?;
        for part in parts {
            match part.kind.as_str() {
                "text" => add_words(&mut message, part.text.unwrap_or_default()),
                "tool_use" => add_call(&mut message, part, record.cwd.as_deref().unwrap_or("")),
                _ => {}
            }
        }
    }

    message.non_empty()
}

/// Most of a transcript is the client's log of its requests, and the output of tools. Both can be
/// told from the start of the line, without parsing it.
pub(super) fn is_bulk(line: &[u8]) -> bool {
    let start = &line[..line.len().min(400)];
    start.starts_with(br#"{"type":"api-"#)
        || memchr::memmem::find(start, br#""content":[{"tool_use_id":"#).is_some()
}

impl<'a> ClaudeRecord<'a> {
    pub(super) fn parse(line: &'a [u8]) -> Option<Self> {
        serde_json::from_slice(line).ok()
    }

    /// `None` for a record that is no part of the conversation.
    fn speaker(&self) -> Option<Speaker> {
        if [self.is_meta, self.is_compact_summary, self.is_api_error_message].contains(&Some(true))
        {
            return None;
        }
        match &*self.kind {
            "user" => Some(Speaker::User),
            "assistant" => Some(Speaker::Agent),
            "attachment" if self.attachment.as_ref()?.is_queued_prompt() => Some(Speaker::User),
            "system" if self.subtype == Some("compact_boundary") => Some(Speaker::Compaction),
            _ => None,
        }
    }

    /// What was said, still as JSON.
    fn content(&self) -> Option<&'a str> {
        let content = match &*self.kind {
            "attachment" => self.attachment.as_ref()?.prompt,
            _ => self.message.as_ref()?.content,
        };
        content.map(RawValue::get)
    }
}

impl Attachment<'_> {
    /// A prompt that was typed while the model was still working.
    fn is_queued_prompt(&self) -> bool {
        self.kind == Some("queued_command") && self.command_mode == Some("prompt")
    }
}

fn add_words(message: &mut Message, text: String) {
    let is_generated = NOT_TYPED.iter().any(|start| text.trim_start().starts_with(start));
    if message.speaker != Speaker::User || !is_generated {
        message.add_words(&text);
    }
}

/// Adds a tool call. A file is shown with the tool's name and relative to the session's `folder`:
/// `[Write src/a.rs]`.
fn add_call(message: &mut Message, part: ContentPart, folder: &str) {
    let call = ToolCall::new(&part.id, &part.name, part.input);
    let [Action::Read(path) | Action::Change { path, .. }] = &call.actions[..] else {
        return message.add_call(call);
    };
    let file = path.to_string_lossy();
    let inside = file.strip_prefix(folder).and_then(|rest| rest.strip_prefix(['/', '\\']));
    message.add_line(&format!("[{} {}]", call.tool, inside.unwrap_or(&file)));
    message.calls.push(call);
}

#[cfg(test)]
mod tests;
