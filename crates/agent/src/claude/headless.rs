//! Asks Claude Code in print mode, with no tools and none of the user's customisations.

use std::ffi::OsString;

use anyhow::{Context, Result, anyhow};
use memkit_core::Env;
use serde_json::Value;

use crate::headless::client::{self, Client, Output};
use crate::headless::{Headless, ModelReply, ModelRequest, Usage, text};

/// Logins, providers and base URLs are in variables too, and those stay.
const CLIENT: Client = Client {
    program: "claude",
    session_variables: &[
        "AI_AGENT",
        "CLAUDECODE",
        "CLAUDE_CODE_CHILD_",
        "CLAUDE_CODE_ENTRYPOINT",
        "CLAUDE_CODE_MESSAGING_",
        "CLAUDE_CODE_SESSION_ATTENDED",
        "CLAUDE_CODE_SESSION_ID",
        "CLAUDE_CODE_SSE_PORT",
        "CLAUDE_CODE_STARTER_",
        "CLAUDE_EFFORT",
        "CLAUDE_ENV_FILE",
        "CLAUDE_PID",
        "CLAUDE_PLUGIN_",
        "CLAUDE_PROJECT_DIR",
    ],
    switches: &[
        // Even with no tools, the client sends the file that an `@path` in its input names.
        "CLAUDE_CODE_DISABLE_ATTACHMENTS",
        "CLAUDE_CODE_DISABLE_FILE_MENTIONS",
    ],
};
const FLAGS: [&str; 7] =
    ["-p", "--safe-mode", "--tools", "", "--no-session-persistence", "--output-format", "json"];
const INPUT_TOKENS: [&str; 3] =
    ["input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"];

pub(super) struct PrintMode;

impl Headless for PrintMode {
    fn is_installed(&self, env: &Env) -> bool {
        CLIENT.find(env).is_some()
    }

    fn ask(&self, env: &Env, request: &ModelRequest) -> ModelReply {
        let output = match run(env, request) {
            Ok(output) => output,
            Err(error) => return ModelReply { answer: Err(error), usage: None },
        };
        let report = report_in(&output.stdout);
        let usage = report.as_ref().and_then(usage_in);
        let answer = match report {
            // It counts even if the client hung afterwards.
            Some(report) => answer_in(report, request.input),
            None => Err(failure(output, request.input)),
        };
        ModelReply { answer, usage }
    }
}

fn run(env: &Env, request: &ModelRequest) -> Result<Output> {
    let mut arguments: Vec<OsString> = FLAGS.map(Into::into).into();
    arguments.extend(["--json-schema".into(), request.schema.to_string().into()]);
    if let Some(model) = request.model {
        arguments.extend(["--model".into(), model.into()]);
    }

    // npm installs a `.cmd` file on Windows, whose arguments can't have several lines.
    let file = cfg!(windows).then(|| client::temporary_file(request.instructions)).transpose()?;
    arguments.extend(match &file {
        Some(file) => ["--system-prompt-file".into(), file.into()],
        None => ["--system-prompt".into(), request.instructions.into()],
    });
    CLIENT.run(env, &arguments, request)
}

/// The client's report on the run. A wrapper script may print lines of its own, and with the
/// setting `verbose` the report ends a list of events.
fn report_in(stdout: &str) -> Option<Value> {
    let is_report = |event: &Value| {
        ["result", "structured_output", "is_error"].iter().any(|key| event.get(key).is_some())
    };
    let mut texts = [stdout].into_iter().chain(stdout.lines().rev());
    texts.find_map(|text| match serde_json::from_str(text).ok()? {
        Value::Array(events) => events.into_iter().rfind(is_report),
        event => Some(event).filter(is_report),
    })
}

fn usage_in(report: &Value) -> Option<Usage> {
    let usage = report.get("usage").filter(|usage| usage.is_object())?;
    let count = |key: &str| usage[key].as_u64().unwrap_or(0);
    Some(Usage {
        input_tokens: INPUT_TOKENS.into_iter().map(count).fold(0, u64::saturating_add),
        output_tokens: count("output_tokens"),
        dollars: report["total_cost_usd"].as_f64().filter(|dollars| *dollars >= 0.0),
    })
}

fn answer_in(mut report: Value, input: &str) -> Result<Value> {
    let answer = report["structured_output"].take();
    let result = report["result"].as_str().unwrap_or_default();
    let kind = report["subtype"].as_str().filter(|kind| kind.starts_with("error"));
    if report["is_error"] == true || kind.is_some() {
        let complaints = [Some(result), report["errors"][0].as_str(), kind];
        let reason = complaints.into_iter().flatten().find_map(|said| text::reason(said, input));
        return Err(with_reason("`claude` reported an error", reason));
    }
    if answer.is_null() {
        // The reply is not quoted, since a model retells its input.
        return text::json_in(result).context("the model that `claude` asked replied with no JSON");
    }
    Ok(answer)
}

/// Why there is no report.
fn failure(output: Output, input: &str) -> anyhow::Error {
    let reason = |printed: &str| text::reason(printed, input);
    match output.status {
        Err(stopped) => stopped,
        Ok(status) if status.success() => {
            with_reason("`claude` printed no result as JSON", reason(&output.stderr))
        }
        Ok(status) => {
            let reason = reason(&output.stderr).or_else(|| reason(&output.stdout));
            with_reason(&format!("`claude` failed ({status})"), reason)
        }
    }
}

fn with_reason(problem: &str, reason: Option<String>) -> anyhow::Error {
    match reason {
        Some(reason) => anyhow!("{problem}: {reason}"),
        None => anyhow!("{problem}; run `claude -p hello` to see whether it works"),
    }
}

#[cfg(test)]
#[cfg(unix)]
mod tests;
