//! What the user is told of background passes.

use insta::assert_snapshot;
use serde_json::json;

use super::learner::{CORRECTION, Learner, RULE, lesson};
use crate::support::output::{assert_has, assert_lacks};
use crate::support::reply::{prompt_event, start_event, tool_event, with};

fn notice_at_prompt(learner: &Learner) -> String {
    learner.hook(prompt_event("hi"), &[]).notice().unwrap_or("").to_owned()
}

/// The arguments of the first command that `notice` offers.
fn offered(notice: &str) -> &str {
    notice.split('`').nth(1).unwrap().strip_prefix("memkit ").unwrap()
}

#[test]
fn the_user_alone_hears_of_a_rule_once_with_the_way_to_drop_it() {
    let learner = Learner::new();
    learner.pass();
    let reply = learner.hook(start_event("startup"), &[]);
    assert_snapshot!(reply.notice().unwrap(), @"memkit learned: Run the linter before every push (`memkit forget m7w9ds` drops it)");
    assert_lacks(reply.context(), "memkit learned");
    assert_eq!(notice_at_prompt(&learner), "");

    learner.sandbox.ok(offered(reply.notice().unwrap()));
    assert_lacks(&learner.sandbox.ok("list"), RULE);
}

#[test]
fn the_news_waits_for_somebody_who_can_see_it() {
    let learner = Learner::new();
    learner.pass();
    let rollout = |source: &str| {
        let path = learner.sandbox.home.join(format!("rollout-{source}.jsonl"));
        let payload = json!({"cwd": learner.sandbox.root, "source": source});
        learner
            .sandbox
            .write(&path, format!("{}\n", json!({"type": "session_meta", "payload": payload})));
        with(prompt_event("hi"), json!({"transcript_path": path}))
    };
    let of_cursor = json!({"hook_event_name": "beforeSubmitPrompt", "cursor_version": "2"});
    for reply in [
        learner.hook(prompt_event("hi"), &[("CLAUDE_CODE_ENTRYPOINT", "sdk-cli")]),
        learner.hook(with(prompt_event("hi"), json!({"agent_id": "a1"})), &[]),
        learner.hook(tool_event("Bash", json!({"command": "ls"})), &[]),
        learner.hook(with(prompt_event("hi"), of_cursor), &[]),
        learner.hook(rollout("exec"), &[]),
    ] {
        assert_eq!(reply.notice(), None);
    }
    assert_has(learner.hook(rollout("cli"), &[]).notice().unwrap(), RULE);
}

#[test]
fn many_notes_take_a_few_lines_and_one_that_needs_a_yes_comes_first() {
    let learner = Learner::new();
    let waiting = with(lesson("Use the staging database"), json!({"needs_yes": true}));
    let names = ["Answer briefly", "Format with tabs", "Name tests plainly", RULE];
    learner.answer(&[names.map(lesson).as_slice(), &[waiting]].concat());
    learner.pass();

    let notice = notice_at_prompt(&learner);
    assert_snapshot!(notice, @"
    memkit needs your yes: Use the staging database (`memkit edit c9bgxg --accept`, or `memkit forget c9bgxg`)
    memkit learned: Answer briefly (`memkit forget b58rz6` drops it)
    memkit learned: Format with tabs (`memkit forget m8vxt6` drops it)
    memkit has news of 2 more; `memkit review` shows them
    ");
    learner.sandbox.ok(offered(&notice));
    assert_has(&learner.sandbox.ok("search staging"), "Use the staging database");
}

#[test]
fn a_retired_rule_is_named_and_one_that_is_gone_is_not() {
    let learner = Learner::new();
    learner.answer(&[lesson("Format with tabs"), lesson(RULE)]);
    learner.pass();
    learner.sandbox.ok("forget linter");
    learner.tell(&format!("{CORRECTION}? And drop the tabs"));
    learner.answer(&[with(lesson("Format with tabs"), json!({"op": "retire"}))]);
    learner.pass();

    assert_eq!(notice_at_prompt(&learner), "memkit retired: Format with tabs");
}

#[test]
fn the_user_hears_once_of_three_failures_in_a_row() {
    let learner = Learner::new();
    let days = ["2026-05-21T10:00:00", "2026-05-22T10:00:00", "2026-05-23T10:00:00"];
    let later = ["2026-05-25T10:00:00", "2026-05-26T10:00:00", "2026-05-27T10:00:00"];
    let is_told = |session: &str| {
        let reply = learner.hook(with(start_event("startup"), json!({"session_id": session})), &[]);
        reply.notice().is_some_and(|notice| notice.contains("`memkit doctor` says why"))
    };
    for (streak, recovery) in [(days, "2026-05-24T10:00:00"), (later, "2026-05-28T10:00:00")] {
        learner.tell(&format!("a message of {recovery}"));
        learner.fail();
        let told = streak.map(|day| {
            learner.sandbox.now.set(day);
            learner.pass();
            [is_told("one"), is_told("two")]
        });
        assert_eq!(told, [[false, false], [false, false], [true, false]]);

        learner.sandbox.now.set(recovery);
        learner.answer(&[]);
        assert_eq!(learner.pass(), 1);
    }
}
