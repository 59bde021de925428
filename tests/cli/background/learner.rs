//! A project that learns in the background, and a fake `claude` for it to ask.

use std::cell::Cell;
use std::fs::{self, File};
use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::support::output::Output;
use crate::support::reply::{Reply, with};
use crate::support::sandbox::{HOOK, MEMKIT, Sandbox};
use crate::support::transcript::Transcript;

pub(crate) const CORRECTION: &str = "why did you push without linting";
pub(crate) const RULE: &str = "Run the linter before every push";

/// It keeps each request, hangs for as long as the file `hang` is there, and prints `reply`.
const CLIENT: &str = r#"#!/bin/sh
cd "$HOME" && cat >request.$$ && echo $$ $PPID >>clients
while [ -e hang ]; do sleep 0.05; done
cat reply
"#;
/// Only ends a test that hangs.
const TIMEOUT: Duration = Duration::from_secs(120);

pub(crate) struct Learner {
    pub(crate) sandbox: Sandbox,
    sessions: Cell<u32>,
}

/// The ids of the processes behind one request.
pub(crate) struct Asker {
    pub(crate) client: String,
    pub(crate) pass: String,
}

/// An item of a model's answer: a new rule from the digest's first message.
pub(crate) fn lesson(name: &str) -> Value {
    json!({"op": "new", "slug": name, "from": 1, "quote": CORRECTION, "name": name, "cues": [name]})
}

pub(crate) fn wait_until(is_done: impl Fn() -> bool) {
    let started = Instant::now();
    while !is_done() {
        assert!(started.elapsed() < TIMEOUT, "it never happened");
        std::thread::sleep(Duration::from_millis(10));
    }
}

impl Learner {
    /// The user has made the [`CORRECTION`], and the model would make the [`RULE`] of it.
    pub(crate) fn new() -> Self {
        let sandbox = Sandbox::empty();
        sandbox.ok("init --learn");
        sandbox.write("../home/bin/script", CLIENT);
        // A file that this process has open for writing can't be run by its other threads.
        let mut install = sandbox.command("install");
        install.args(["../home/bin/script", "../home/bin/claude"]);
        Output::of(install, "").ok();

        let learner = Self { sandbox, sessions: Cell::new(0) };
        learner.tell(CORRECTION);
        learner.answer(&[lesson(RULE)]);
        learner
    }

    /// Adds a conversation in which the user typed `words`.
    pub(crate) fn tell(&self, words: &str) {
        self.sessions.set(self.sessions.get() + 1);
        let transcript = Transcript::on("2026-05-20").exchange(words, "Done.");
        transcript.save(&self.sandbox, &format!("past-{}", self.sessions.get()));
    }

    /// Each request then costs 10,000 tokens.
    pub(crate) fn answer(&self, notes: &[Value]) {
        let usage = json!({"input_tokens": 9900, "output_tokens": 100});
        self.reply(json!({"structured_output": {"notes": notes}, "usage": usage}));
    }

    /// The model would give the note `id` this `cue`, and learn nothing.
    pub(crate) fn tend(&self, id: &str, cue: &str) {
        self.reply(json!({"structured_output": {"tend": {id: {"cues": [cue]}}}}));
    }

    pub(crate) fn fail(&self) {
        self.reply(json!({"is_error": true, "result": "Usage limit reached"}));
    }

    pub(crate) fn reply(&self, report: Value) {
        self.sandbox.write("../home/reply", report.to_string());
    }

    pub(crate) fn hang(&self) {
        self.sandbox.write("../home/hang", "");
    }

    /// Lets the client answer, and waits until the pass has ended.
    pub(crate) fn release(&self) {
        fs::remove_file(self.sandbox.home.join("hang")).unwrap();
        File::open(self.sandbox.own("state/learning.lock")).unwrap().lock().unwrap();
    }

    pub(crate) fn command(&self, program: &str) -> Command {
        let mut command = self.sandbox.command(program);
        command.env("PATH", format!("{}/bin:/usr/bin:/bin", self.sandbox.home.display()));
        command
    }

    /// What the hook starts.
    pub(crate) fn pass_command(&self) -> Command {
        let mut command = self.command(MEMKIT);
        command.args(["learn", "--background", "--agent", "claude"]);
        command
    }

    /// Runs what the hook starts, to its end, and returns how many requests that made.
    pub(crate) fn pass(&self) -> usize {
        let before = self.askers().len();
        Output::of(self.pass_command(), "");
        self.askers().len() - before
    }

    /// Returns once the hook has exited and its pipes are closed, as a client would.
    pub(crate) fn hook(&self, event: Value, variables: &[(&str, &str)]) -> Reply {
        let event = with(json!({"session_id": "one", "cwd": self.sandbox.root}), event);
        let mut hook = self.command(HOOK);
        hook.envs(variables.iter().copied());
        Reply::from_output(Output::of(hook, event.to_string()))
    }

    /// One for each request so far.
    pub(crate) fn askers(&self) -> Vec<Asker> {
        let log = fs::read_to_string(self.sandbox.home.join("clients")).unwrap_or_default();
        let ids = log.lines().filter_map(|line| line.split_once(' '));
        ids.map(|(client, pass)| Asker { client: client.into(), pass: pass.into() }).collect()
    }

    pub(crate) fn last_request(&self) -> String {
        self.sandbox.read(format!("../home/request.{}", self.askers().pop().unwrap().client))
    }
}
