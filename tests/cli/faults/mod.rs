//! What ordinary files and commands must not do to a pack, a file for each kind of fault.
//!
//! Guards on commands and the rules for secrets have their tables beside their code.

mod broken_settings;
mod every_command;
mod finding;
mod guards;
mod guards_that_fire;
mod identity;
mod marks;
mod merges;
mod no_longer_holds;
mod offered_commands;
mod open_work;
mod personal_text;
mod reading;
mod text_kept;
mod undo_and_purge;
mod users_own;
mod whose_memory;

use crate::support::sandbox::Sandbox;

/// `title: status` for each entry of a kind.
fn statuses(sandbox: &Sandbox, kind: &str) -> Vec<String> {
    let list = format!("list --kind {kind}");
    let pairs = sandbox.column(&list, "title").into_iter().zip(sandbox.column(&list, "status"));
    pairs.map(|(title, status)| format!("{title}: {status}")).collect()
}

/// `file:line` for each of `doctor`'s findings of one kind.
fn findings(sandbox: &Sandbox, check: &str) -> Vec<String> {
    let report: serde_json::Value =
        serde_json::from_str(&sandbox.run("doctor --json").out).unwrap();
    let own = report["findings"].as_array().unwrap().iter().filter(|one| one["check"] == check);
    own.map(|one| format!("{}:{}", one["file"].as_str().unwrap(), one["line"])).collect()
}

fn with_file(path: &str, text: &str) -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox.write("memory/MEMORY.md", "");
    sandbox.write(path, text);
    sandbox
}

/// Runs a command that must be refused with `words`, and must change nothing.
#[track_caller]
fn assert_refused(sandbox: &Sandbox, arguments: &str, words: &str) {
    let before = sandbox.files();
    let output = sandbox.run(arguments);
    assert_ne!(output.code, 0, "{}", output.out);
    crate::support::output::assert_has(&output.err, words);
    assert_eq!(sandbox.files(), before);
}
