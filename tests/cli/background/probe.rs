//! Tells at once whether the hook starts a pass: with no `memkit` beside it, it says that it can't.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::support::output::Output;
use crate::support::reply::{start_event, with};
use crate::support::sandbox::Sandbox;

pub(crate) struct Probe<'a> {
    sandbox: &'a Sandbox,
    hook: PathBuf,
}

pub(crate) fn end_event() -> Value {
    json!({"hook_event_name": "SessionEnd", "reason": "other"})
}

impl<'a> Probe<'a> {
    pub(crate) fn new(sandbox: &'a Sandbox) -> Self {
        let folder = sandbox.install_in("lone hook");
        fs::remove_file(folder.join("memkit")).unwrap();
        Self { sandbox, hook: folder.join("memkit-recall") }
    }

    /// Whether a new session in `folder`, from the project's root, starts a pass.
    pub(crate) fn starts_in(&self, folder: &str) -> bool {
        let fields = json!({"session_id": null, "cwd": self.sandbox.root.join(folder)});
        self.starts_at(with(start_event("startup"), fields))
    }

    pub(crate) fn starts(&self) -> bool {
        self.starts_in("")
    }

    pub(crate) fn starts_at(&self, event: Value) -> bool {
        let event = with(json!({"session_id": "one", "cwd": self.sandbox.root}), event);
        let output =
            Output::of(self.sandbox.command(self.hook.to_str().unwrap()), event.to_string());
        assert_eq!(output.code, 0);
        output.err.contains("memkit to learn; install memkit with both its programs")
    }
}
