//! Promises that fire, notes that arrive with a tool call, guards and reminders.

use serde_json::{Value, json};

use crate::sandbox::*;

fn decision(answer: &Value) -> &str {
    answer["hookSpecificOutput"]["permissionDecision"].as_str().unwrap_or("")
}

#[test]
fn an_item_fires_on_its_condition_and_on_nothing_less() {
    let sandbox = Sandbox::copy_of("example");
    for item in [
        "When we touch the payroll export, add a kestrel column.",
        "Add a kestrel column once we touch the payroll export.",
        "As soon as payroll exports change I'll add a kestrel column",
        "Next time we work on the payroll export: add a kestrel column",
    ] {
        sandbox.write(
            "WAITING.md",
            format!("- {item}\n- [x] When we touch the payroll export, sing.\n"),
        );
        let shown = sandbox.ask("run the migration on production for the payroll export");
        has(&shown, &["kestrel", "status=\"due\"", "snapshot"], &["sing"]);
        assert!(shown.find("kestrel") < shown.find("snapshot"));
        ["add a kestrel column", "let's touch and change that work", "export the user list"]
            .iter()
            .for_each(|prompt| has(&sandbox.ask(prompt), &[], &["kestrel"]));
    }
    has(&sandbox.start("startup"), &["kestrel"], &[]);
    has(&sandbox.say("the payroll export"), &["kestrel"], &[]);
    assert_eq!(sandbox.say("the payroll export"), "");
}

#[test]
fn an_item_fires_from_its_date_on_once_a_session() {
    let sandbox = Sandbox::new();
    sandbox.write("WAITING.md", "- Alpha (due: 2027-06-01)\n- Beta on 2027-06-01.\n- After 1 June 2027, gamma.\n- [x] Delta (due: 2027-01-01)\n");
    sandbox.now.set("2027-05-31T23:59:00");
    assert_eq!(sandbox.say("hello") + &sandbox.say("gamma after 1 June 2027"), "");
    sandbox.now.set("2027-06-01T00:00:00");
    has(&sandbox.say("hello"), &["Alpha", "Beta", "gamma"], &["Delta"]);
    assert!((0..35).all(|_| sandbox.say("hello").is_empty()));
    has(&sandbox.ask("hello"), &["Alpha"], &[]);
}

#[test]
fn paths_and_commands_bring_an_entry_once_for_each_agent() {
    let sandbox = Sandbox::copy_of("example");
    sandbox.ok(&["wait", "Before we run `terraform apply` or edit `infra/main.tf`, warn Kim."]);
    for (tool, what, expected) in [
        ("Read", "src/billing/deep/a.py", "VAT"),
        ("Bash", "cd db && alembic upgrade head", "snapshot"),
        ("Edit", "infra/main.tf", "warn Kim"),
    ] {
        has(&context(&sandbox.tool(tool, what)), &[expected], &[]);
        assert!(sandbox.tool(tool, what).is_null());
    }
    let agent = json!({"hook_event_name": "PreToolUse", "agent_id": "a1", "tool_name": "Bash", "tool_input": {"command": "terraform apply"}});
    has(&context(&sandbox.hook(agent.clone())), &["warn Kim"], &[]);
    assert!(sandbox.hook(agent).is_null() && sandbox.tool("Read", "src/billings/a.py").is_null());
    has(
        &sandbox.ok(&["why", "--path", "src/billing/a.py"]),
        &["WAITING.md:3", "path `src/billing/**`"],
        &[],
    );
    has(
        &sandbox.ok(&["why", "--command", "git push -f"]),
        &["guard: once", "would be refused"],
        &[],
    );
}

#[test]
fn a_note_that_names_a_file_comes_when_it_is_first_opened() {
    let sandbox = Sandbox::new();
    (0..9).for_each(|n| {
        _ = sandbox.write(
            format!("memory/n{n}.md"),
            format!("Fact {n} is about `src/f{}.rs` and src/common.rs.", n / 2),
        )
    });
    assert!(sandbox.tool("Read", "src/common.rs").is_null());
    assert_eq!(context(&sandbox.tool("Read", "src/f0.rs")).matches("<entry").count(), 1);
    assert!(sandbox.tool("Edit", "src/f0.rs").is_null());
    assert_eq!(
        (1..5).filter(|n| !sandbox.tool("Read", &format!("src/f{n}.rs")).is_null()).count(),
        2
    );
}

#[test]
fn keywords_fire_whatever_the_score() {
    let sandbox = Sandbox::new();
    sandbox
        .write(".memkit.toml", "strictness = 100")
        .write("memory/a.md", "---\nkeywords: [alter table, c++]\n---\nMind the locks.");
    ["now ALTER  TABLE users", "port it to C++"]
        .iter()
        .for_each(|prompt| has(&sandbox.ask(prompt), &["Mind the locks"], &[]));
    assert_eq!(sandbox.ask("falter tablet"), "");
}

#[test]
fn guards_stop_changes_and_never_allow() {
    let sandbox = Sandbox::new();
    for guard in ["ask", "deny"] {
        sandbox.write(
            "memory/a.md",
            format!(
                "---\npaths: ['*.lock']\ncommands: [git push]\nguard: {guard}\n---\nAsk Kim first."
            ),
        );
        for _ in 0..2 {
            let answers = [
                sandbox.tool("Bash", "git -C x push"),
                sandbox.tool("Write", "a/b.lock"),
                sandbox.tool("Read", "a/b.lock"),
                sandbox.tool("Bash", "echo git push"),
            ];
            assert_eq!(answers.each_ref().map(decision), [guard, guard, "", ""]);
            has(
                answers[0]["hookSpecificOutput"]["permissionDecisionReason"].as_str().unwrap(),
                &["Ask Kim first."],
                &[],
            );
        }
    }
}

#[test]
fn once_lets_a_retry_through_but_not_a_second_call_of_the_same_reply() {
    let sandbox = Sandbox::copy_of("example");
    let call = |reply: &str, id: &str| {
        json!({"type": "assistant", "message": {"id": reply, "content": [{"type": "tool_use", "id": id}]}}).to_string()
            + "\n"
    };
    let transcript = sandbox.home.join("one.jsonl");
    sandbox.write(&transcript, call("m1", "t1") + &call("m1", "t2") + &call("m2", "t3"));
    let push = |id| {
        sandbox.hook(json!({"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": "git push -f"}, "tool_use_id": id, "transcript_path": transcript}))
    };
    assert_eq!(
        ["t1", "t1", "t2", "t3", "t4"].map(|id| decision(&push(id)).to_owned()),
        ["deny", "", "deny", "", ""]
    );
    sandbox.start("compact");
    assert_eq!(decision(&push("t5")), "deny");
}

#[test]
fn reminders_are_rare() {
    let sandbox = Sandbox::new();
    for prompt in [
        "no",
        "never mind",
        "1. yes 2. no",
        "sorry, wrong window",
        "do you remember that film?",
        "add a remember me box",
        "no, thanks",
    ] {
        assert_eq!(sandbox.ask(prompt), "", "{prompt}");
    }
    for prompt in [
        "write that down",
        "Remember: we ship on Tuesdays",
        "No, don't use npm here",
        "I told you to ask first",
    ] {
        has(&sandbox.ask(prompt), &["memkit note"], &["\n"]);
    }
    assert_eq!([0, 1, 2].map(|_| sandbox.say("write that down").is_empty()), [false, true, false]);
    let change = |from: usize| {
        (from..from + 5).for_each(|n| _ = sandbox.tool("Edit", &format!("src/{n}.rs")))
    };
    change(0);
    sandbox.ok(&["log", "Five files."]);
    change(5);
    assert!((0..5).all(|_| sandbox.say("go on").is_empty()));
    change(10);
    has(&sandbox.say("go on"), &["10 files", "memkit log"], &[]);
    assert!((0..5).all(|_| sandbox.say("go on").is_empty()));
    assert_eq!(
        sandbox.write(sandbox.own("config.toml"), "remind = false").ask("write that down"),
        ""
    );
}
