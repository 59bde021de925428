//! The events at which the hook starts a pass.

use serde_json::json;

use super::probe::{Probe, end_event};
use crate::support::output::Output;
use crate::support::reply::{prompt_event, start_event, tool_event, with};
use crate::support::sandbox::{HOOK, Sandbox};

fn learning() -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox.ok("init --learn");
    sandbox
}

#[test]
fn a_start_an_end_and_every_fifteenth_prompt_start_one_though_the_hook_runs_twice() {
    let sandbox = learning();
    let probe = Probe::new(&sandbox);
    let twice = |event: serde_json::Value| [(); 2].map(|()| probe.starts_at(event.clone()));

    assert_eq!(twice(start_event("startup")), [true, false]);
    for number in 1..=31 {
        let prompt = with(prompt_event("go on"), json!({"prompt_id": number.to_string()}));
        assert_eq!(twice(prompt), [number % 15 == 0, false], "prompt {number}");
        if number == 15 {
            assert!(!probe.starts_at(tool_event("Bash", json!({"command": "ls"}))));
        }
    }
    assert_eq!(twice(end_event()), [true, false]);
}

#[test]
fn a_subagent_starts_none_and_nor_does_an_agent_that_was_not_set_up() {
    let sandbox = learning();
    let probe = Probe::new(&sandbox);
    for event in [start_event("startup"), end_event()] {
        let of_subagent = json!({"agent_id": "a1", "session_id": "two"});
        assert!(!probe.starts_at(with(event.clone(), of_subagent)));
        let of_codex = json!({"transcript_path": "/none/rollout-1.jsonl", "session_id": "three"});
        assert!(!probe.starts_at(with(event.clone(), of_codex)));
        assert!(probe.starts_at(event));
    }
}

#[test]
fn the_end_of_a_session_gets_no_answer_and_with_learning_off_leaves_no_state() {
    let sandbox = Sandbox::new();
    sandbox.hook(end_event()).assert_silent();
    assert!(!sandbox.exists(sandbox.own("state/sessions")));
}

#[test]
fn within_a_pass_the_hook_does_nothing() {
    let sandbox = learning();
    let mut hook = sandbox.command(HOOK);
    hook.env("MEMKIT_IN_PASS", "1");
    let event = with(start_event("startup"), json!({"session_id": "one", "cwd": sandbox.root}));

    assert_eq!(Output::of(hook, event.to_string()).ok(), "");
    assert!(!sandbox.exists(sandbox.own("state/sessions")));
}
