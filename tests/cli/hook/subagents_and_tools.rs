//! Recall where the user isn't typing: a subagent's task, a plan, and a command's output.

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::support::reply::{result_event, tool_event, with};
use crate::support::sandbox::{BACKUP_NOTE, MIGRATE, Sandbox, numbered_lines};
use crate::support::scene::Scene;

fn task(prompt: &str) -> Value {
    tool_event("Agent", json!({"description": "d", "prompt": prompt, "subagent_type": "Explore"}))
}

#[test]
fn a_subagent_gets_its_notes_in_its_task_though_its_parent_has_them() {
    let mut scene = Scene::new(Sandbox::example());
    scene.say(MIGRATE);
    assert_snapshot!(
        scene.event(task("Add a column to the orders table.")).event(task("Count the files."))
    );
}

#[test]
fn a_note_that_went_to_a_subagent_still_comes_to_its_parent() {
    let sandbox = Sandbox::example();
    sandbox.hook(task("Add a column to the orders table."));
    assert_eq!(sandbox.say(MIGRATE).entries(), [BACKUP_NOTE]);
}

#[test]
fn one_step_of_a_long_plan_brings_its_note() {
    let steps = |from| {
        numbered_lines(12, |n| format!("{}. Polish widget{n} and gadget{from}{n}", from + n))
    };
    let plan = format!("# Plan\n{}13. Add a column to the orders table\n{}", steps(1), steps(14));
    let approved = json!({"tool_input": {}, "tool_response": {"plan": plan}});

    let reply = Sandbox::example().hook(with(result_event("ExitPlanMode", "", ""), approved));
    assert_eq!(reply.entries(), [BACKUP_NOTE]);
    assert_eq!(reply.json["hookSpecificOutput"]["hookEventName"], "PostToolUse");
}

const POOL: &str = "Raise the pool size in the settings.\n\nIt shows as `too many clients already`, \
    or as `pool full`, despite `docker compose up -d` and `pool_size = 100`, or:\n\n```\nFATAL:  remaining slots are reserved\n}\n```\n";

fn with_errors() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("memory/pool.md", POOL);
    sandbox.write("memory/port.md", "---\nkeywords: [EADDRINUSE]\n---\nStop the old server.\n");
    sandbox
}

#[test]
fn output_brings_a_note_by_a_literal_match_only() {
    let sandbox = with_errors();
    let buried = format!("{}sorry, too many clients already\n", "ok\n".repeat(100_000));
    for (command, output, expected) in [
        ("make 2>&1 | tail", "pq: sorry, too many clients already.", &["memory/pool.md"][..]),
        ("make", "\u{1b}[31mFATAL:\u{1b}[0m remaining slots are reserved", &["memory/pool.md"]),
        ("make", &buried, &["memory/pool.md"]),
        ("npm start", "Error: listen EADDRINUSE :::3000", &["memory/port.md"]),
        ("make", "pool full\n}\ntoo many clients are waiting already", &[]),
        ("grep -r 'too many clients already' .", "a.go: too many clients already", &[]),
        ("echo EADDRINUSE >&2; exit 1", "EADDRINUSE", &["memory/port.md"]),
        ("make 2>&1 | grep E", "EADDRINUSE", &["memory/port.md"]),
        ("tail server.log", "EADDRINUSE", &["memory/port.md"]),
        ("cd api && git diff", "+ EADDRINUSE", &[]),
        ("cat README.md", "docker compose up -d\npool_size = 100", &[]),
        ("cat memory/pool.md", POOL, &[]),
    ] {
        let reply = sandbox.in_new_session(result_event("Bash", command, output));
        assert_eq!(reply.entries(), expected, "{command}");
    }
}

#[test]
fn a_failed_command_gets_its_note_once() {
    let failure = json!({
        "hook_event_name": "PostToolUseFailure",
        "tool_name": "Bash",
        "tool_input": {"command": "npm start"},
        "error": "Exit code 1\nEADDRINUSE",
    });
    assert_snapshot!(Scene::new(with_errors()).event(failure.clone()).event(failure));
}
