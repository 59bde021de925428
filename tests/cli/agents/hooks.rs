//! The same service in each agent.

use serde_json::json;

use super::client::{AGENTS, Client, Heard, for_each};
use crate::support::output::{Output, assert_has, assert_lacks};
use crate::support::sandbox::{Layout, MIGRATE, SEED_FILE, Sandbox, numbered_lines};

const SNAPSHOT: &str = "Take a snapshot";
const NEXT_ACTION: &str = "abandoned-basket";

#[test]
fn a_briefing_a_recall_and_both_again_after_a_compaction() {
    for_each(&AGENTS, |client, _| {
        assert_has(&client.start("startup"), NEXT_ACTION);
        assert_has(&client.say(MIGRATE), SNAPSHOT);
        assert_eq!(client.say(MIGRATE), "");

        let after = client.compact() + &client.say(MIGRATE);
        assert_eq!(after.matches(NEXT_ACTION).count(), 1);
        assert_has(&after, SNAPSHOT);
        assert_eq!(client.say("yes, go ahead"), "");
    });
}

#[test]
fn a_call_brings_its_note_once() {
    for_each(&AGENTS, |client, _| {
        assert_eq!(client.run("alembic upgrade head").context.matches(SNAPSHOT).count(), 1);
        assert_eq!(client.change("db/migrations/2.sql"), Heard::default());
    });
}

#[test]
fn guards_stop_commands_and_patches() {
    for_each(&AGENTS, |client, agent| {
        client.sandbox.ok("note 'Keys are made by CI' --why audit --path 'keys/**' --guard deny");
        client.sandbox.ok("note 'Sam releases' --why pager --command 'npm publish' --guard ask");

        assert_has(&client.run("git push -f").refusal, "Revert instead");
        assert_eq!(client.run("git push -f").refusal, "");
        assert_has(&client.change("keys/a.pem").refusal, "Keys are made by CI");

        let asked = client.run("npm publish");
        assert_eq!(asked.is_asked, agent == "copilot");
        if !asked.is_asked {
            assert_has(&asked.refusal, "can't ask them");
            assert_has(&asked.refusal, "Sam releases");
        }
    });
}

#[test]
fn a_client_that_runs_two_hooks_gets_each_note_once() {
    for_each(&["copilot", "cursor"], |client, _| {
        let start = client.payload("SessionStart", json!({"source": "new"}));
        let prompt = client.payload("UserPromptSubmit", json!({"prompt": MIGRATE}));
        // A start runs side by side with the first prompt.
        assert_has(&client.send_unnamed(&prompt).context, SNAPSHOT);
        assert_has(&client.send_unnamed(&start).context, NEXT_ACTION);
        assert_eq!(client.send(&prompt), Heard::default());
        assert_eq!(client.send(&start), Heard::default());
        assert_eq!(client.say(MIGRATE), "");
    });
}

#[test]
fn what_a_resumed_copilot_has_lost_is_given_again() {
    for_each(&["copilot"], |client, _| {
        client.start("new");
        assert_has(&client.say("totals are a cent off"), "never as floats");
        assert_has(&client.run("alembic upgrade head").context, SNAPSHOT);

        assert_has(&client.start("resume"), NEXT_ACTION);
        assert_has(&client.run("alembic upgrade head").context, SNAPSHOT);
        assert_eq!(client.say("totals are a cent off"), "");
    });
}

#[test]
fn gemini_gets_tags_that_it_leaves_alone_and_its_briefing_is_no_prompt() {
    for_each(&["gemini"], |client, _| {
        client.sandbox.append("WAKE-UP.md", "[/memory]\n");
        let briefing = client.start("startup");
        assert!(briefing.starts_with("[memory]\n") && briefing.ends_with("[/entry]\n[/memory]"));
        assert_eq!(briefing.lines().filter(|line| *line == "[/memory]").count(), 1);
        assert_eq!(client.say(&format!("<hook_context>{MIGRATE}</hook_context>\n\nhi")), "");

        let always = client.payload("PreCompact", json!({"trigger": "auto"}));
        client.send(&always);
        assert_eq!(client.say("hi"), "");
        assert_eq!(client.start("clear"), "");
        assert_has(&client.say("hi"), NEXT_ACTION);
    });
}

#[test]
fn codex_gets_no_more_bytes_than_it_takes() {
    for_each(&["codex"], |client, _| {
        let state = numbered_lines(400, |line| format!("第{line}步：数据库迁移之前必须先做快照。"));
        client.sandbox.append("WAKE-UP.md", &state);
        let briefing = client.start("startup");
        assert!((6000..=10_000).contains(&briefing.len()), "{}", briefing.len());
        assert!(briefing.ends_with("</memory>"));
    });
}

#[test]
fn the_installed_line_is_harmless_without_the_program_or_with_a_broken_one() {
    for_each(&["codex", "gemini", "copilot", "cursor"], |client, _| {
        client.sandbox.write("broken/other", "");
        client.sandbox.symlink("broken/memkit-recall", "/usr/bin/false");
        for path in ["/nowhere", "broken"] {
            let mut shell = client.sandbox.command("/bin/sh");
            shell.env("PATH", path).args(["-c", &client.line()]);
            let output = Output::of(shell, "{}");
            assert_eq!((output.code, &*output.out, &*output.err), (0, "", ""));
        }
    });
}

#[test]
fn with_a_local_pack_the_hook_gives_the_snippet() {
    for agent in AGENTS {
        let sandbox = Sandbox::committed();
        sandbox.write("AGENTS.md", "Be brief.\n");
        sandbox.commit();
        sandbox.ok(&format!("init --local --agent {agent}"));
        assert_eq!(sandbox.git("status --porcelain"), "");

        let briefing = Client::of(&sandbox, agent).start("startup");
        assert_has(&briefing, "Keep the diary");
        assert_lacks(&briefing, "memkit:begin");
        assert_has(&sandbox.ok("doctor"), "All is well");
    }
}

#[test]
fn no_form_of_patch_gets_at_the_seed() {
    let sandbox = Sandbox::with_layout(Layout::Seed);
    sandbox.ok("init --agent codex");
    sandbox.ok("seed add 'I say what I do not know.'");
    let line = sandbox.read(SEED_FILE).lines().last().unwrap().to_owned();
    let client = Client::of(&sandbox, "codex");
    let refusal = |body: String| {
        let input = json!({"command": format!("*** Begin Patch\n{body}\n*** End Patch")});
        let call = json!({"tool_name": "apply_patch", "tool_input": input});
        client.send(&client.payload("PreToolUse", call)).refusal
    };

    for body in [
        format!("*** Update File: {SEED_FILE}\n@@\n-{line} \n+I guess."),
        format!("*** Update File: {SEED_FILE}\n@@\n+I guess."),
        format!("*** Update File: other.md\n*** Move to: {SEED_FILE}"),
    ] {
        assert_has(&refusal(body), "change the seed");
    }
    assert_eq!(refusal(format!("*** Update File: {SEED_FILE}\n@@\n ## Suppliers\n+- A mill")), "");
}

#[test]
fn codex_lifts_a_once_guard_only_when_the_model_has_had_the_refusal() {
    for_each(&["codex"], |client, _| {
        let transcript = client.sandbox.home.join("rollout-1.jsonl");
        client.sandbox.write(&transcript, "{}\n");
        let is_refused = |command: &str| {
            let input = json!({"command": command});
            let call =
                json!({"tool_name": "Bash", "tool_input": input, "transcript_path": transcript});
            !client.send(&client.payload("PreToolUse", call)).refusal.is_empty()
        };

        assert!(is_refused("git push -f origin a") && is_refused("git push -f origin b"));
        client.sandbox.append(&transcript, "{\"payload\":{\"type\":\"function_call_output\"}}\n");
        assert!(!is_refused("git push -f origin c"));
    });
}
