//! One line of a transcript, reduced to what was said and done. Everything else is skipped.

use std::borrow::Cow;

use chrono::{DateTime, Local, NaiveDateTime};
use memkit_core::{secrets, text};
use serde::Deserialize;
use serde_json::value::RawValue;

/// Text that the client records as a prompt, though nobody typed it.
const NOT_TYPED: [&str; 6] = [
    "<command-name>",
    "<command-message>",
    "<local-command-",
    "<bash-",
    "<task-notification>",
    "[Request interrupted",
];
/// Blocks that the client or our own hook put into a message.
const INJECTED: [(&str, &str); 2] =
    [("<system-reminder>", "</system-reminder>"), ("<memory>", "</memory>")];
/// Of a command, only the start says what was worked on. The rest is often a whole file.
const COMMAND_UNITS: usize = 300;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Speaker {
    User,
    Claude,
    /// The client, marking a compaction.
    Compaction,
}

#[derive(Clone, Debug)]
pub struct Message {
    pub speaker: Speaker,
    /// The words, then a line for each file or command worked on. Secrets are masked.
    pub text: String,
    /// Local time.
    pub time: Option<NaiveDateTime>,
    /// A digest of its id, which a fork's copy shares.
    pub id: Option<u64>,
    pub changed_files: Vec<String>,
    /// Shell commands, and the names of other tools.
    pub calls: Vec<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Record<'a> {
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
    timestamp: Option<&'a str>,
    pub cwd: Option<Cow<'a, str>>,
}

#[derive(Deserialize)]
pub(crate) struct Body<'a> {
    pub id: Option<&'a str>,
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
struct Block<'a> {
    #[serde(rename = "type")]
    kind: &'a str,
    text: Option<String>,
    name: Option<&'a str>,
    #[serde(borrow)]
    input: Option<&'a RawValue>,
}

#[derive(Default, Deserialize)]
struct Input {
    #[serde(alias = "notebook_path")]
    file_path: Option<String>,
    command: Option<String>,
}

pub(crate) fn message(line: &[u8]) -> Option<Message> {
    // Most of a transcript is the client's log of its requests, and the output of tools.
    if line.starts_with(br#"{"type":"api-"#)
        || memchr::memmem::find(&line[..line.len().min(400)], br#""content":[{"tool_use_id":"#)
            .is_some()
    {
        return None;
    }
    let record: Record = serde_json::from_slice(line).ok()?;
    let queued = record.attachment.as_ref().filter(|attachment| {
        attachment.kind == Some("queued_command") && attachment.command_mode == Some("prompt")
    });
    let (speaker, content) = match &*record.kind {
        _ if [record.is_meta, record.is_compact_summary, record.is_api_error_message]
            .contains(&Some(true)) =>
        {
            return None;
        }
        "user" => (Speaker::User, record.message.as_ref()?.content),
        "assistant" => (Speaker::Claude, record.message.as_ref()?.content),
        "attachment" => (Speaker::User, queued?.prompt),
        "system" if record.subtype == Some("compact_boundary") => (Speaker::Compaction, None),
        _ => return None,
    };
    let time = record
        .timestamp
        .and_then(|time| DateTime::parse_from_rfc3339(time).ok())
        .map(|time| time.with_timezone(&Local).naive_local());
    let mut message = Message {
        speaker,
        text: String::new(),
        time,
        id: record.uuid.map(memkit_core::hash),
        changed_files: Vec::new(),
        calls: Vec::new(),
    };
    match content.map(RawValue::get) {
        Some(json) if json.starts_with('"') => message.say(serde_json::from_str(json).ok()?),
        Some(json) => {
            for block in serde_json::from_str::<Vec<Block>>(json).ok()? {
                match block.kind {
                    "text" => message.say(block.text.unwrap_or_default()),
                    "tool_use" => message.call(
                        block.name.unwrap_or(""),
                        block.input,
                        record.cwd.as_deref().unwrap_or(""),
                    ),
                    _ => {}
                }
            }
        }
        None => {}
    }
    (speaker == Speaker::Compaction || !message.text.is_empty() || !message.calls.is_empty())
        .then_some(message)
}

impl Message {
    fn say(&mut self, mut words: String) {
        if self.speaker == Speaker::User
            && NOT_TYPED.iter().any(|start| words.trim_start().starts_with(start))
        {
            return;
        }
        for (open, close) in INJECTED {
            while let Some((start, length)) =
                words.find(open).and_then(|start| Some((start, words[start..].find(close)?)))
            {
                words.replace_range(start..start + length + close.len(), "");
            }
        }
        self.append(&secrets::mask(words.trim()));
    }

    fn call(&mut self, tool: &str, input: Option<&RawValue>, folder: &str) {
        let input: Input =
            input.and_then(|input| serde_json::from_str(input.get()).ok()).unwrap_or_default();
        if let Some(file) = input.file_path {
            self.append(&format!(
                "[{tool} {}]",
                file.strip_prefix(folder)
                    .and_then(|rest| rest.strip_prefix(['/', '\\']))
                    .unwrap_or(&file)
            ));
            self.changed_files.extend((tool.contains("Edit") || tool == "Write").then_some(file));
        } else if let Some(command) = input.command {
            self.append(&format!(
                "[$ {}]",
                text::clip(&text::one_line(&secrets::mask(&command)), COMMAND_UNITS)
            ));
            self.calls.push(command);
        } else {
            self.calls.push(tool.to_owned());
        }
    }

    fn append(&mut self, words: &str) {
        if !self.text.is_empty() && !words.is_empty() {
            self.text.push('\n');
        }
        self.text += words;
    }
}
