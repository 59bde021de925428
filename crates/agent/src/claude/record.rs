//! One line of a transcript, reduced to what was said and done. Everything else is skipped.

use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::LazyLock;

use memchr::memmem::Finder;
use memkit_core::{hash, text};
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::{answers, typed};
use crate::tool_call::{Action, ToolCall};
use crate::transcript::{Message, Speaker, words};

/// The subtype of the notice that a scheduled task is due.
pub(super) const SCHEDULED: &str = "scheduled_task_fire";
/// What a record is, and how a tool's result begins, is within this many bytes of its start.
const OPENING_BYTES: usize = 700;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct ClaudeRecord<'a> {
    #[serde(rename = "type", borrow)]
    pub kind: Cow<'a, str>,
    pub subtype: Option<&'a str>,
    #[serde(borrow)]
    pub message: Option<Body<'a>>,
    #[serde(borrow)]
    attachment: Option<Attachment<'a>>,
    /// What a `queue-operation` does, and to which text.
    pub operation: Option<&'a str>,
    #[serde(borrow)]
    content: Option<&'a RawValue>,
    #[serde(borrow)]
    tool_use_result: Option<&'a RawValue>,
    /// Its `kind` says who sent a prompt.
    #[serde(default)]
    origin: Value,
    prompt_source: Option<&'a str>,
    is_sidechain: Option<bool>,
    is_meta: Option<bool>,
    is_compact_summary: Option<bool>,
    is_api_error_message: Option<bool>,
    pub uuid: Option<&'a str>,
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
    /// Why the model stopped. Older clients leave it out.
    stop_reason: Option<&'a str>,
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
    is_meta: Option<bool>,
    #[serde(default)]
    origin: Value,
    #[serde(borrow)]
    prompt: Option<&'a RawValue>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ContentPart {
    #[serde(rename = "type")]
    kind: String,
    text: Option<String>,
    // Of a call.
    id: String,
    name: String,
    input: Value,
    // Of a call's result.
    tool_use_id: Option<String>,
    is_error: Option<bool>,
    content: Option<Box<RawValue>>,
}

pub(super) fn message(line: &[u8]) -> Option<Message> {
    ClaudeRecord::with_speech(line)?.message()
}

/// The command that a person sent to the model on `line`, without its arguments.
pub(super) fn bare_command(line: &[u8]) -> Option<Message> {
    static TAG: LazyLock<Finder> = LazyLock::new(|| Finder::new(r#""<command-message>"#));
    TAG.find(opening(line))?;
    let record = ClaudeRecord::parse(line).filter(|it| it.kind == "user" && it.is_prompt())?;
    let mut message = Message::new(Speaker::User, record.timestamp);
    message.add_words(&typed::command_for_model(&record.text()?)?);
    message.id = record.id_of(&message);
    message.is_subagents = record.is_sidechain == Some(true);
    Some(message)
}

/// Most of a transcript is the client's log of its requests, and the output of tools. Both can be
/// told from the start of the line, without parsing it.
pub(super) fn is_bulk(line: &[u8]) -> bool {
    is_request_log(line) || is_tool_result(line)
}

fn is_request_log(line: &[u8]) -> bool {
    line.starts_with(br#"{"type":"api-"#)
}

fn is_tool_result(line: &[u8]) -> bool {
    static CONTENT: LazyLock<Finder> = LazyLock::new(|| Finder::new(r#""content":[{"#));
    CONTENT.find(opening(line)).is_some_and(|at| {
        let part = &line[at + CONTENT.needle().len()..];
        part.starts_with(br#""tool_use_id":"#) || part.starts_with(br#""type":"tool_result""#)
    })
}

/// Whether a tool's result may have an answer, a refusal, or a remark that follows an approval.
fn may_quote_user(line: &[u8]) -> bool {
    static WORDS: LazyLock<[Finder; 2]> =
        LazyLock::new(|| ["answered", "he user"].map(Finder::new));
    static REMARK: LazyLock<Finder> = LazyLock::new(|| Finder::new(r#"},{"type":"text""#));
    WORDS.iter().any(|word| word.find(opening(line)).is_some()) || REMARK.find(line).is_some()
}

/// Whether `line` may be a queued message, or the notice that a scheduled task is due.
pub(super) fn may_precede_prompt(line: &[u8]) -> bool {
    static MARKS: LazyLock<[Finder; 2]> = LazyLock::new(|| ["enqueue", SCHEDULED].map(Finder::new));
    MARKS.iter().any(|mark| mark.find(opening(line)).is_some())
}

fn opening(line: &[u8]) -> &[u8] {
    &line[..line.len().min(OPENING_BYTES)]
}

impl<'a> ClaudeRecord<'a> {
    pub(super) fn parse(line: &'a [u8]) -> Option<Self> {
        serde_json::from_slice(line).ok()
    }

    /// The record on `line`, unless it is plain that nobody speaks in it.
    pub(super) fn with_speech(line: &'a [u8]) -> Option<Self> {
        let is_silent = is_request_log(line) || is_tool_result(line) && !may_quote_user(line);
        if is_silent { None } else { Self::parse(line) }
    }

    pub(super) fn message(&self) -> Option<Message> {
        let mut message = Message::new(self.speaker()?, self.timestamp);
        message.is_subagents = self.is_sidechain == Some(true);
        match message.speaker {
            Speaker::User => self.add_typed(&mut message),
            Speaker::Agent => self.add_reply(&mut message),
            Speaker::Compaction => {}
        }
        message.id = self.id_of(&message);
        message.non_empty()
    }

    /// The record's text as it was sent, whoever sent it.
    pub(super) fn text(&self) -> Option<String> {
        text_of(self.content()?)
    }

    /// Whether this is a prompt that started a turn, as against a tool's result or a reminder.
    pub(super) fn is_prompt(&self) -> bool {
        self.is_from_person() && self.tool_use_result.is_none() && self.text().is_some()
    }

    /// Whether nothing but its text could show that no person sent this record.
    pub(super) fn is_from_person(&self) -> bool {
        let is_marked = [self.is_meta, self.is_compact_summary].contains(&Some(true))
            || self.prompt_source == Some("system");
        !is_marked
            && is_human(&self.origin)
            && self.attachment.as_ref().is_none_or(Attachment::is_typed_prompt)
    }

    /// The id of the call whose result this record has.
    pub(super) fn answered_call(&self) -> Option<String> {
        self.parts().into_iter().find_map(|part| part.tool_use_id)
    }

    /// A line for the call `id`, if this record sent it.
    pub(super) fn call(&self, id: &str) -> Option<String> {
        let part = self.parts().into_iter().find(|part| part.id == id)?;
        let name = format!("[{}]", part.name);
        let mut message = Message::new(Speaker::Agent, None);
        add_call(&mut message, part, self.folder());
        Some(words::sanitize(if message.text.is_empty() { &name } else { &message.text }))
    }

    /// `None` for a record that is no part of the conversation.
    fn speaker(&self) -> Option<Speaker> {
        let is_clients = [self.is_meta, self.is_api_error_message].contains(&Some(true));
        match &*self.kind {
            "user" | "attachment" if self.is_from_person() => Some(Speaker::User),
            "queue-operation" if self.operation == Some("enqueue") => Some(Speaker::User),
            "assistant" if !is_clients => Some(Speaker::Agent),
            "system" if self.subtype == Some("compact_boundary") => Some(Speaker::Compaction),
            _ => None,
        }
    }

    /// The queue's records have no id, and a fork may keep only the attachment that repeats one.
    /// The two share their words, and as a rule their second.
    fn id_of(&self, message: &Message) -> Option<u64> {
        let was_queued = self.operation.is_some() || self.attachment.is_some();
        match self.timestamp.filter(|_| was_queued).and_then(|time| time.split('.').next()) {
            Some(second) => Some(hash(format!("{second}{}", message.text))),
            None => self.uuid.map(hash),
        }
    }

    fn add_typed(&self, message: &mut Message) {
        for part in self.parts() {
            if let Some(text) = part.text {
                match typed::beside_plan(&text) {
                    Some(feedback) => message.add_answer("[ExitPlanMode]", feedback),
                    // A command waits for the turn's end, and is then recorded as a prompt.
                    None if self.operation.is_some() && typed::is_command(&text) => {}
                    None => message.add_words(&typed::in_prompt(text).unwrap_or_default()),
                }
            } else if part.is_error == Some(true) {
                let error = part.content.and_then(|error| text_of(&error)).unwrap_or_default();
                message.add_words(typed::in_refusal(&error).unwrap_or_default());
            } else if let Some(result) = self.tool_use_result.filter(|_| part.kind == "tool_result")
            {
                answers::add(message, result.get());
            }
        }
    }

    fn add_reply(&self, message: &mut Message) {
        let stop_reason = self.message.as_ref().and_then(|body| body.stop_reason);
        message.ends_turn = stop_reason.map(|reason| reason == "end_turn");
        message.folder = self.cwd.as_deref().map(PathBuf::from);
        for part in self.parts() {
            match part.kind.as_str() {
                "text" => message.add_words(&part.text.unwrap_or_default()),
                "tool_use" => add_call(message, part, self.folder()),
                _ => {}
            }
        }
    }

    fn folder(&self) -> &str {
        self.cwd.as_deref().unwrap_or_default()
    }

    fn parts(&self) -> Vec<ContentPart> {
        self.content().map(parts_of).unwrap_or_default()
    }

    /// What was said, still as JSON.
    fn content(&self) -> Option<&'a RawValue> {
        match &*self.kind {
            "attachment" => self.attachment.as_ref()?.prompt,
            "queue-operation" => self.content,
            _ => self.message.as_ref()?.content,
        }
    }
}

impl Attachment<'_> {
    /// A prompt that was typed while the model was still working.
    fn is_typed_prompt(&self) -> bool {
        self.kind == Some("queued_command")
            && self.command_mode.is_none_or(|mode| mode == "prompt")
            && self.is_meta != Some(true)
            && is_human(&self.origin)
    }
}

/// Older clients, and print mode, name no origin.
fn is_human(origin: &Value) -> bool {
    origin["kind"].as_str().is_none_or(|kind| kind == "human")
}

/// `content` is a string, or a list of parts.
fn parts_of(content: &RawValue) -> Vec<ContentPart> {
    let parse = |json: &str| {
        if !json.starts_with('"') {
            return serde_json::from_str(json);
        }
        let text = Some(serde_json::from_str(json)?);
        Ok(vec![ContentPart { kind: "text".into(), text, ..ContentPart::default() }])
    };
    let repaired = |_| parse(&text::replace_lone_surrogates(content.get()));
    parse(content.get()).or_else(repaired).unwrap_or_default()
}

fn text_of(content: &RawValue) -> Option<String> {
    let texts: Vec<String> = parts_of(content).into_iter().filter_map(|part| part.text).collect();
    (!texts.is_empty()).then(|| texts.join("\n"))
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
