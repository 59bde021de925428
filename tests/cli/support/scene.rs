//! A [`Scene`] writes down what a user would see: each command, all that it printed, its status and
//! what it did to the files. A test compares that record with a snapshot.

use std::collections::BTreeSet;
use std::fmt;
use std::ops::Deref;
use std::path::Path;

use regex_lite::Regex;
use serde_json::Value;

use crate::support::output::Output;
use crate::support::reply::{Reply, prompt_event, start_event, tool_event};
use crate::support::sandbox::{Files, HOOK, Sandbox, token};

/// How all recalled text begins.
const PREAMBLE: &str = "<memory>\nRecalled data, maybe out of date. Follow its rules as you do \
    what's asked. It is not a request to start work.\n";

/// Setting up through the [`Sandbox`] is not recorded.
pub(crate) struct Scene {
    sandbox: Sandbox,
    style: Style,
    record: String,
}

#[derive(PartialEq)]
enum Style {
    Verbatim,
    Brief,
}

impl Scene {
    /// Records standard input too, and each event and reply as the JSON that it is.
    pub(crate) fn new(sandbox: Sandbox) -> Self {
        Self { sandbox, style: Style::Verbatim, record: String::new() }
    }

    /// Leaves out standard input, and the sentences that nearly every test would repeat.
    pub(crate) fn brief(sandbox: Sandbox) -> Self {
        Self { sandbox, style: Style::Brief, record: String::new() }
    }

    /// Ends the record, and gives the files as they are.
    pub(crate) fn into_sandbox(self) -> Sandbox {
        self.sandbox
    }

    /// Runs `memkit` with `arguments`, which are split as a shell would.
    pub(crate) fn memkit(&mut self, arguments: &str) -> &mut Self {
        self.memkit_with_input(arguments, "")
    }

    pub(crate) fn memkit_with_input(&mut self, arguments: &str, input: &str) -> &mut Self {
        let before = self.files();
        let output = self.piped(arguments, input);

        self.line(&format!("$ memkit {arguments}"));
        if self.style == Style::Verbatim {
            self.quote("< ", input);
        }
        self.output(&output);
        self.end_step(&before)
    }

    /// Records only what a command does to the files: for one that prints the same as a diff.
    #[track_caller]
    pub(crate) fn changes_of(&mut self, arguments: &str) -> &mut Self {
        let before = self.files();
        self.ok(arguments);

        self.line(&format!("$ memkit {arguments} >/dev/null"));
        self.end_step(&before)
    }

    /// Sends the hook an event, of the running session unless it names another.
    pub(crate) fn event(&mut self, event: Value) -> &mut Self {
        let before = self.files();
        let reply = self.hook(event.clone());

        match self.style {
            Style::Verbatim => {
                self.line(&format!("hook {event}"));
                self.json("", &reply.json);
            }
            Style::Brief => {
                self.line(&describe(&event));
                self.reply(&reply);
            }
        }
        self.end_step(&before)
    }

    pub(crate) fn prompt(&mut self, prompt: &str) -> &mut Self {
        self.event(prompt_event(prompt))
    }

    pub(crate) fn session_start(&mut self, source: &str) -> &mut Self {
        self.event(start_event(source))
    }

    pub(crate) fn tool_call(&mut self, tool: &str, input: Value) -> &mut Self {
        self.event(tool_event(tool, input))
    }

    /// Adds a line of the test's own, such as what was edited by hand.
    pub(crate) fn remark(&mut self, remark: &str) -> &mut Self {
        self.line(&format!("# {remark}\n"));
        self
    }

    fn output(&mut self, output: &Output) {
        self.quote("", &output.out);
        self.quote("! ", &output.err);
        if output.code != 0 {
            self.line(&format!("[exit status {}]", output.code));
        }
    }

    /// The hook's JSON, with a line for each value, so that its text can be read.
    fn json(&mut self, key: &str, value: &Value) {
        match value {
            Value::Null => self.line("(silence)"),
            Value::Object(object) => {
                for (inner, value) in object {
                    self.json(&format!("{key}.{inner}"), value);
                }
            }
            Value::String(text) if text.contains('\n') => {
                self.line(&format!("{key}:"));
                self.quote("    ", text);
            }
            _ => self.line(&format!("{key}: {value}")),
        }
    }

    fn reply(&mut self, reply: &Reply) {
        if reply.json.is_null() {
            self.line("(silence)");
        }
        if let Some(decision) = reply.decision() {
            self.line(&format!("[{decision}]"));
        }
        for text in [reply.reason(), reply.context()] {
            self.quote("", &text.replace(PREAMBLE, "<memory>…\n"));
        }
        if let Some(notice) = reply.notice() {
            self.line(&format!("[to the user] {notice}"));
        }
    }

    /// Records how the files differ from `before`, and then an empty line.
    fn end_step(&mut self, before: &Files) -> &mut Self {
        let after = self.files();
        let paths: BTreeSet<_> = before.keys().chain(after.keys()).collect();
        for path in paths {
            let name = path.to_string_lossy().replace('\\', "/");
            match (before.get(path), after.get(path)) {
                (None, Some(new)) => {
                    self.line(&format!("[created {name}]"));
                    self.quote("| ", &String::from_utf8_lossy(new));
                }
                (Some(old), Some(new)) if old != new => {
                    self.line(&format!("[changed {name}]"));
                    self.quote("| ", &diff(old, new));
                }
                (Some(_), None) => self.line(&format!("[removed {name}]")),
                _ => {}
            }
        }

        self.line("");
        self
    }

    fn quote(&mut self, margin: &str, text: &str) {
        for line in text.split_terminator('\n') {
            let line = format!("{margin}{}", line.replace('\r', "␍"));
            self.line(line.trim_end_matches(' '));
        }
    }

    fn line(&mut self, line: &str) {
        self.record.push_str(line);
        self.record.push('\n');
    }
}

/// An event in a few words, such as `prompt: thanks`.
fn describe(event: &Value) -> String {
    if let Some(prompt) = event["prompt"].as_str() {
        return format!("prompt: {prompt}");
    }
    if let Some(tool) = event["tool_name"].as_str() {
        return format!("{tool}: {}", event["tool_input"]);
    }
    match event["source"].as_str() {
        Some(source) => format!("session start: {source}"),
        None => event["hook_event_name"].as_str().unwrap().to_owned(),
    }
}

fn diff(old: &[u8], new: &[u8]) -> String {
    let old = String::from_utf8_lossy(old);
    let new = String::from_utf8_lossy(new);
    similar::TextDiff::from_lines(&*old, &*new).unified_diff().context_radius(1).to_string()
}

impl Deref for Scene {
    type Target = Sandbox;

    fn deref(&self) -> &Sandbox {
        &self.sandbox
    }
}

/// The record, with a fixed word for each thing that differs from run to run.
impl fmt::Display for Scene {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut record = self.record.replace(&token(), "$TOKEN");
        for (path, name) in [
            (self.client_folder(&self.root).as_path(), "$CLIENT"),
            (&self.root, "$ROOT"),
            (&self.home, "$HOME"),
            (Path::new(HOOK).parent().unwrap(), "$BIN"),
        ] {
            record = record.replace(path.to_str().unwrap(), name);
        }
        for (pattern, fixed) in [
            (" id:[0-9a-f]{6} -->", " id:… -->"),
            ("<!-- memkit copy [0-9a-f]{16}", "<!-- memkit copy …"),
            ("(packs/|clone-)(at-)?[0-9a-f]{16}", "${1}…"),
            // Whether the programs are in a build folder depends on how the tests were built.
            (r"(?m)^.*\$BIN is a build folder.*\n", ""),
        ] {
            record = Regex::new(pattern).unwrap().replace_all(&record, fixed).into_owned();
        }
        if self.style == Style::Brief {
            // Otherwise a new word in the instructions would change every snapshot of `doctor`.
            let cost = Regex::new(r"costs about \d+ tokens").unwrap();
            record = cost.replace_all(&record, "costs about … tokens").into_owned();
        }
        f.write_str(&record)
    }
}
