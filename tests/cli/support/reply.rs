//! The events that the client sends to the hook, and the hook's [`Reply`].

use regex_lite::Regex;
use serde_json::{Value, json};

use crate::support::output::{Output, assert_lacks};

/// The most text that the client takes from a hook, in UTF-16 units.
const CLIENT_LIMIT: usize = 10_000;

pub(crate) fn prompt_event(prompt: &str) -> Value {
    json!({"hook_event_name": "UserPromptSubmit", "prompt": prompt})
}

pub(crate) fn start_event(source: &str) -> Value {
    json!({"hook_event_name": "SessionStart", "source": source})
}

/// After a call that printed `output`.
pub(crate) fn result_event(tool: &str, command: &str, output: &str) -> Value {
    let fields = json!({"hook_event_name": "PostToolUse", "tool_response": {"stdout": output}});
    with(tool_event(tool, json!({"command": command})), fields)
}

pub(crate) fn tool_event(tool: &str, input: Value) -> Value {
    json!({"hook_event_name": "PreToolUse", "tool_name": tool, "tool_input": input})
}

/// `event`, with `fields` added or replaced.
pub(crate) fn with(mut event: Value, fields: Value) -> Value {
    for (key, value) in fields.as_object().unwrap() {
        event[key] = value.clone();
    }
    event
}

#[derive(Debug, PartialEq)]
pub(crate) struct Reply {
    /// `Null` if the hook printed nothing.
    pub(crate) json: Value,
}

impl Reply {
    /// Also holds the hook to its contract: status 0, no panic, and no more than the client takes.
    #[track_caller]
    pub(crate) fn from_output(output: Output) -> Self {
        assert_lacks(&output.err, "a bug in memkit");
        let out = output.ok();
        if out.is_empty() {
            return Self { json: Value::Null };
        }

        let reply = Self { json: serde_json::from_str(&out).unwrap() };
        assert!(reply.context().encode_utf16().count() <= CLIENT_LIMIT);
        reply
    }

    /// The text that is added to the conversation.
    pub(crate) fn context(&self) -> &str {
        self.specific("additionalContext").unwrap_or("")
    }

    /// What a guard says of a tool call: `ask` or `deny`.
    pub(crate) fn decision(&self) -> Option<&str> {
        self.specific("permissionDecision")
    }

    pub(crate) fn reason(&self) -> &str {
        self.specific("permissionDecisionReason").unwrap_or("")
    }

    /// The line that the user sees.
    pub(crate) fn notice(&self) -> Option<&str> {
        self.json["systemMessage"].as_str()
    }

    /// Every entry of the context, in order: `file`, or `file:line` if it starts below line 1.
    pub(crate) fn entries(&self) -> Vec<String> {
        let tag = Regex::new(r#"<entry source="([^"]*)" line="(\d+)""#).unwrap();
        tag.captures_iter(self.context())
            .map(|found| match &found[2] {
                "1" => found[1].to_owned(),
                line => format!("{}:{line}", &found[1]),
            })
            .collect()
    }

    #[track_caller]
    pub(crate) fn assert_silent(&self) {
        assert_eq!(self.json, Value::Null);
    }

    fn specific(&self, key: &str) -> Option<&str> {
        self.json["hookSpecificOutput"][key].as_str()
    }
}
