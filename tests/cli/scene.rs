//! A [`Scene`] writes down what a user would see: each command, all that it printed, its status and
//! what it did to the files. A test compares that record with a snapshot.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Write};
use std::ops::Deref;
use std::path::PathBuf;

use regex_lite::Regex;
use serde_json::{Value, json};

use crate::sandbox::{HOOK, Output, Sandbox};

/// Setting up through the [`Sandbox`] is not recorded.
pub struct Scene {
    sandbox: Sandbox,
    record: String,
}

impl Scene {
    pub fn new(sandbox: Sandbox) -> Self {
        Self { sandbox, record: String::new() }
    }

    /// Ends the record, and gives the files as they are now.
    pub fn into_sandbox(self) -> Sandbox {
        self.sandbox
    }

    /// Runs `memkit` with `arguments`, which are split as a shell would.
    pub fn memkit(&mut self, arguments: &str) -> &mut Self {
        self.memkit_with_input(arguments, "")
    }

    pub fn memkit_with_input(&mut self, arguments: &str, input: &str) -> &mut Self {
        let words = shlex::split(arguments).unwrap();
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        let before = self.files();
        let output = self.piped(&words, input);

        writeln!(self.record, "$ memkit {arguments}").unwrap();
        self.quote("< ", input);
        self.output(&output);
        self.changes(&before);
        self.record.push('\n');
        self
    }

    /// Sends the hook an event of the running session.
    pub fn event(&mut self, event: Value) -> &mut Self {
        writeln!(self.record, "hook {event}").unwrap();
        let before = self.files();
        let answer = self.hook(event);

        self.answer("", &answer);
        self.changes(&before);
        self.record.push('\n');
        self
    }

    pub fn prompt(&mut self, prompt: &str) -> &mut Self {
        self.event(json!({"hook_event_name": "UserPromptSubmit", "prompt": prompt}))
    }

    pub fn session_start(&mut self, source: &str) -> &mut Self {
        self.event(json!({"hook_event_name": "SessionStart", "source": source}))
    }

    pub fn tool_call(&mut self, tool: &str, input: Value) -> &mut Self {
        self.event(json!({"hook_event_name": "PreToolUse", "tool_name": tool, "tool_input": input}))
    }

    /// Adds a line of the test's own, such as what was edited by hand.
    pub fn remark(&mut self, remark: &str) -> &mut Self {
        writeln!(self.record, "# {remark}\n").unwrap();
        self
    }

    fn output(&mut self, output: &Output) {
        self.quote("", &output.out);
        self.quote("! ", &output.err);
        if output.code != 0 {
            writeln!(self.record, "[exit status {}]", output.code).unwrap();
        }
    }

    /// The hook's JSON, with a line for each value, so that its text can be read.
    fn answer(&mut self, key: &str, value: &Value) {
        match value {
            Value::Null => self.record += "(silence)\n",
            Value::Object(object) => {
                for (inner, value) in object {
                    self.answer(&format!("{key}.{inner}"), value);
                }
            }
            Value::String(text) if text.contains('\n') => {
                writeln!(self.record, "{key}:").unwrap();
                self.quote("    ", text);
            }
            _ => writeln!(self.record, "{key}: {value}").unwrap(),
        }
    }

    fn changes(&mut self, before: &BTreeMap<PathBuf, Vec<u8>>) {
        let after = self.files();
        let paths: BTreeSet<&PathBuf> = before.keys().chain(after.keys()).collect();
        for path in paths {
            let name = path.to_string_lossy().replace('\\', "/");
            match (before.get(path), after.get(path)) {
                (None, Some(new)) => {
                    writeln!(self.record, "[created {name}]").unwrap();
                    self.quote("| ", &String::from_utf8_lossy(new));
                }
                (Some(old), Some(new)) if old != new => {
                    writeln!(self.record, "[changed {name}]").unwrap();
                    let (old, new) = (String::from_utf8_lossy(old), String::from_utf8_lossy(new));
                    let diff = similar::TextDiff::from_lines(&*old, &*new);
                    self.quote("| ", &diff.unified_diff().context_radius(1).to_string());
                }
                (Some(_), None) => writeln!(self.record, "[removed {name}]").unwrap(),
                _ => {}
            }
        }
    }

    fn quote(&mut self, margin: &str, text: &str) {
        for line in text.split_terminator('\n') {
            let line = format!("{margin}{}", line.replace('\r', "␍"));
            writeln!(self.record, "{}", line.trim_end_matches(' ')).unwrap();
        }
    }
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
        let programs = std::path::Path::new(HOOK).parent().unwrap();
        let mut record = self.record.clone();
        for (path, name) in [
            (self.client_folder(&self.root).as_path(), "$CLIENT"),
            (&self.root, "$ROOT"),
            (&self.home, "$HOME"),
            (programs, "$BIN"),
        ] {
            record = record.replace(path.to_str().unwrap(), name);
        }
        for (pattern, fixed) in [
            ("<!-- id:[0-9a-f]{6} -->", "<!-- id:… -->"),
            ("<!-- memkit copy [0-9a-f]{16}", "<!-- memkit copy …"),
            // Whether the programs are in a build folder depends on how the tests were built.
            (r#"(?m)^.*\$BIN is a build folder.*\n"#, ""),
        ] {
            record = Regex::new(pattern).unwrap().replace_all(&record, fixed).into_owned();
        }
        f.write_str(&record)
    }
}
