//! Checks in each agent: on any tool, after a failure, and at the end of a turn.

use serde_json::json;

use super::client::{AGENTS, Client, Heard, for_each};
use crate::support::output::assert_has;
use crate::support::reply::with;

const HELD_BACK: &str = "memkit held back the end of this turn";
const RULE: &str = "Mind the okapi";
const AFTER_AN_EDIT: &str = "{at: {reply: true}, after: {edit: 'api/**'}}";

/// Starts a turn, in a project that has a rule with `check`.
fn start_with(client: &Client, check: &str) {
    let note = format!("---\nname: {RULE}\nchecks:\n  - {check}\n---\n{RULE}.\n");
    client.sandbox.write("memory/okapi.md", note);
    client.start("startup");
    client.say("hello");
}

#[test]
fn a_commands_text_is_checked() {
    for_each(&AGENTS, |client, _| {
        start_with(client, "{at: {run: git commit, has: 'T-[0-9]+'}}");
        assert_eq!(client.run("git commit -m 'Mend the total'").refusal, "");
        assert_has(&client.run("git commit -m 'Mend T-12'").refusal, RULE);
        assert_eq!(client.run("git commit -m 'Mend T-12'").refusal, "");
    });
}

#[test]
fn any_tool_is_checked() {
    for_each(&AGENTS, |client, _| {
        start_with(client, "{at: {tool: ['*create_issue', task], has: urgent}, guard: deny}");
        let tool = client.pick([
            "mcp__tracker__create_issue",
            "mcp_tracker_create_issue",
            "tracker_create_issue",
            "tracker-create_issue",
            "MCP:create_issue",
        ]);
        assert_eq!(client.call(tool, json!({"title": "A bug"})), Heard::default());
        assert_has(&client.call(tool, json!({"title": "Urgent"})).refusal, RULE);
        assert_has(&client.call("task", json!({"prompt": "Urgent"})).refusal, RULE);
    });
}

#[test]
fn the_lines_that_a_patch_adds_to_a_file_that_it_moves_are_checked() {
    for_each(&["codex"], |client, _| {
        start_with(client, "{at: {edit: '*.py', has: print}}");
        let refusal = |hunk: &str| {
            let patch = format!("*** Update File: a.txt\n*** Move to: a.py\n@@\n{hunk}\n");
            client.call("apply_patch", json!({"command": patch})).refusal
        };
        assert_eq!(refusal(" print(1)\n+log(2)"), "");
        assert_has(&refusal(" log(1)\n+print(2)"), RULE);
    });
}

#[test]
fn a_command_that_fails_does_not_count() {
    for_each(&AGENTS, |client, _| {
        start_with(client, "{at: {run: make ship}, unless: {run: make lint}, guard: deny}");
        client.run_with_status("make lint", 3);
        assert_has(&client.run("make ship").refusal, RULE);
        client.run_with_status("make lint", 0);
        assert_eq!(client.run("make ship").refusal, "");
    });
}

#[test]
fn a_command_that_fails_still_gets_the_note_for_its_output() {
    for_each(&["codex", "gemini", "copilot"], |client, _| {
        client.sandbox.ok("note 'Mind the okapi' --why 'it bites' --keyword bad");
        assert_has(&client.run_with_status("make lint", 3).context, RULE);
    });
}

#[test]
fn an_edit_that_fails_does_not_count_and_uses_up_no_note() {
    for_each(&["gemini", "opencode", "copilot", "cursor"], |client, agent| {
        client.sandbox.ok("note 'Version the API' --why clients --path 'api/**'");
        start_with(client, AFTER_AN_EDIT);
        let call =
            json!({"tool_name": "write", "tool_input": {"path": "api/a.py", "content": "a"}});
        client.send(&client.payload("PreToolUse", call.clone()));
        let failed = with(call, json!({"tool_response": {"error": "no such folder"}}));
        let heard = client.send(&client.payload("PostToolUseFailure", failed));

        assert_eq!(client.send(&client.turn_end("Done.", 0)), Heard::default());
        if matches!(agent, "gemini" | "cursor") {
            assert_eq!(heard, Heard::default());
            assert_has(&client.change("api/a.py").context, "Version the API");
        }
    });
}

#[test]
fn the_end_of_a_turn_is_held_back_once_and_the_message_is_no_prompt() {
    for_each(&AGENTS, |client, _| {
        start_with(client, AFTER_AN_EDIT);
        assert_eq!(client.send(&client.turn_end("Hello.", 0)), Heard::default());
        client.change("api/a.py");
        let sequel = client.send(&client.turn_end("Done.", 0)).sequel;
        assert!(sequel.starts_with(HELD_BACK) && sequel.contains(RULE), "{sequel}");

        assert_eq!(client.say(&sequel), "");
        assert_eq!(client.say(&format!("<hook_prompt id=\"1\">{sequel}</hook_prompt>")), "");
        client.change("api/a.py");
        // Not even if the client forgets to say that the turn has gone on.
        for times in [1, 0] {
            assert_eq!(client.send(&client.turn_end("Done.", times)), Heard::default());
        }
        assert_eq!(client.sandbox.json("stats")["prompts"], 1);

        client.say("and the next one");
        client.change("api/b.py");
        assert_has(&client.send(&client.turn_end("Done.", 0)).sequel, RULE);
    });
}

#[test]
fn a_reply_is_checked_where_the_client_gives_it() {
    for narrowing in ["has: sorry", "lacks: tested"] {
        for_each(&AGENTS, |client, agent| {
            start_with(client, &format!("{{at: {{reply: true, {narrowing}}}}}"));
            let sequel = client.send(&client.turn_end("Sorry.", 0)).sequel;
            assert_eq!(sequel.is_empty(), matches!(agent, "copilot" | "cursor"));
        });
    }
}

#[test]
fn of_two_hooks_one_holds_the_turn_back() {
    for_each(&["codex", "gemini", "copilot", "cursor"], |client, _| {
        start_with(client, AFTER_AN_EDIT);
        client.change("api/a.py");
        let end = client.turn_end("Done.", 0);
        assert_has(&client.send_unnamed(&end).sequel, RULE);
        assert_eq!(client.send(&end), Heard::default());
    });
}

#[test]
fn a_subagent_a_turn_cut_short_and_a_headless_run_just_end() {
    for_each(&["copilot", "cursor", "codex"], |client, agent| {
        start_with(client, AFTER_AN_EDIT);
        client.change("api/a.py");
        let transcript = client.sandbox.home.join("rollout-1.jsonl");
        let first = json!({"type": "session_meta", "payload": {"source": "exec"}});
        client.sandbox.write(&transcript, format!("{first}\n"));
        let difference = match agent {
            "copilot" => json!({"agent_id": "7"}),
            "cursor" => json!({"status": "aborted"}),
            _ => json!({"transcript_path": transcript}),
        };
        assert_eq!(client.send(&with(client.turn_end("Done.", 0), difference)), Heard::default());
        assert_has(&client.send(&client.turn_end("Done.", 0)).sequel, RULE);
    });
}
