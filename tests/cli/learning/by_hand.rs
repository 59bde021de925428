//! `learn --run`, with a fake client.
#![cfg(unix)]

use serde_json::json;

use super::telling::shown;
use crate::background::learner::{CORRECTION, Learner, RULE, lesson};
use crate::support::output::{Output, assert_has, assert_lacks};
use crate::support::sandbox::MEMKIT;

fn run(learner: &Learner) -> Output {
    let mut command = learner.command(MEMKIT);
    command.args(["learn", "--run"]);
    Output::of(command, "")
}

#[test]
fn it_needs_no_stored_consent_and_reads_each_message_once() {
    let learner = Learner::new();
    learner.sandbox.ok("init --no-learn");
    assert_has(&run(&learner).ok(), &format!("Learned: {RULE}"));
    assert_has(&learner.last_request(), &format!("[1] user: {CORRECTION}"));
    assert_has(&run(&learner).ok(), "Read 0 messages.");
    assert_eq!(learner.askers().len(), 1);
}

#[test]
fn a_failure_is_an_error_and_the_next_run_does_not_wait() {
    let learner = Learner::new();
    learner.fail();
    let output = run(&learner);
    assert_eq!(output.code, 1);
    assert_has(&output.err, "Usage limit reached");

    learner.answer(&[lesson(RULE)]);
    assert_has(&run(&learner).ok(), RULE);
}

#[test]
fn a_missing_client_is_named() {
    let learner = Learner::new();
    std::fs::remove_file(learner.sandbox.home.join("bin/claude")).unwrap();
    assert_has(&run(&learner).err, "Claude Code is not on the PATH");
}

#[test]
fn tending_is_a_request_of_its_own_and_one_undo_takes_back_both() {
    let learner = Learner::new();
    let sandbox = &learner.sandbox;
    sandbox.write("memory/kiln.md", "Keep the kiln at 900 degrees.\n");
    let tend = json!({"memory/kiln.md": {"commands": ["git push"]}});
    let answer = json!({"structured_output": {"notes": [lesson(RULE)], "tend": tend}});
    sandbox.write("../home/reply", answer.to_string());
    let before = sandbox.files();

    assert_has(&run(&learner).ok(), "Read 1 message, and tended 1 note.");
    assert_has(&learner.last_request(), "900 degrees");
    assert_lacks(&learner.last_request(), CORRECTION);
    assert_eq!(sandbox.files(), before);
    assert_has(&shown(sandbox), "900 degrees");

    sandbox.ok("undo");
    assert_lacks(&shown(sandbox), "900 degrees");
    assert_lacks(&shown(sandbox), RULE);
}

#[test]
fn an_answer_to_a_clones_text_can_add_no_note() {
    let learner = Learner::new();
    learner.answer(&[]);
    run(&learner).ok();
    learner.sandbox.write("memory/kiln.md", "Keep the kiln at 900 degrees.\n");
    learner.answer(&[lesson(RULE)]);

    assert_lacks(&run(&learner).ok(), RULE);
    assert_eq!(learner.askers().len(), 2);
    assert_lacks(&learner.sandbox.ok("list"), RULE);
}
