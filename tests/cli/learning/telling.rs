//! Has the user say something in a session of its own, and a model answer the digest for it.

use std::path::PathBuf;

use serde_json::{Value, json};

use crate::support::output::Output;
use crate::support::reply::with;
use crate::support::sandbox::Sandbox;
use crate::support::transcript::Transcript;

pub(super) const LINT: &str = "Run the linter before every push";
pub(super) const ASKED_WHY: &str = "why did you push without linting?";

/// Saves a session in which the user types `words`.
pub(super) fn say(sandbox: &Sandbox, day: &'static str, words: &str) {
    let id: String = format!("{day}{words}").chars().filter(char::is_ascii_alphanumeric).collect();
    Transcript::on(day).exchange(words, "Sorry.").save(sandbox, &id[..id.len().min(24)]);
}

/// The user types `words`, and the model answers with `item`, which quotes them unless it has a
/// quote of its own.
pub(super) fn tell(sandbox: &Sandbox, day: &'static str, words: &str, item: Value) -> Output {
    say(sandbox, day, words);
    sandbox.ok("learn");
    let item = with(json!({"op": "new", "from": 1, "quote": words}), item);
    let output = sandbox.piped("learn --apply -", &json!({"notes": [item]}).to_string());
    assert_eq!(output.code, 0, "{}", output.err);
    output
}

pub(super) fn learn_to_lint(sandbox: &Sandbox) -> String {
    let item = json!({"slug": "lint-first", "name": LINT, "commands": ["git push"]});
    id_in(&tell(sandbox, "2026-05-01", ASKED_WHY, item))
}

/// The short id of the first note that a pass reports.
pub(super) fn id_in(output: &Output) -> String {
    output.out.split(['[', ']']).nth(1).unwrap_or_else(|| panic!("{}", output.err)).to_owned()
}

pub(super) fn file_of(sandbox: &Sandbox, slug: &str) -> PathBuf {
    let files = walkdir::WalkDir::new(sandbox.own("packs")).into_iter().flatten();
    let mut paths = files.map(walkdir::DirEntry::into_path);
    paths.find(|path| path.ends_with(format!("memory/{slug}.md"))).expect(slug)
}

/// All that a new session is shown at its start, and when it pushes.
pub(super) fn shown(sandbox: &Sandbox) -> String {
    format!("{}{}", sandbox.start("clear").context(), sandbox.bash("git push").context())
}
