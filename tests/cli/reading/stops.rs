//! What `stats` and the review page say of the rules that stop the agent, and of those that could.

use serde_json::json;

use crate::support::output::{assert_has, assert_lacks};
use crate::support::reply::tool_event;
use crate::support::sandbox::{Sandbox, text_under};
use crate::support::told::told_note;

const CHECK: &str = "---\nchecks:\n  - at: {run: git commit, has: '<wip>'}\n---\nFinish first.\n";
const SLIP: &str = "git commit -m '<wip>'";

/// In a new session, the agent is stopped at `slip`, and answers with `next`.
fn answer_stop(sandbox: &Sandbox, session: &str, slip: &str, next: &str) {
    let run = |command: &str| {
        let mut event = tool_event("Bash", json!({"command": command}));
        event["session_id"] = session.into();
        sandbox.hook(event)
    };
    assert_eq!(run(slip).decision(), Some("deny"));
    assert_eq!(run(next).decision(), None);
}

#[test]
fn each_rule_has_its_stops_and_what_came_of_them() {
    let sandbox = Sandbox::new();
    sandbox.write("memory/finish.md", CHECK);
    sandbox.ok("note Releases --why risk --command 'npm publish' --guard ask");
    sandbox.ok("note Idle --why risk --command 'npm unpublish' --guard deny");
    sandbox.ok("wait 'Hold the deploy' --command 'make deploy'");
    sandbox.ok("edit 'Hold the deploy' --guard once");
    answer_stop(&sandbox, "a", SLIP, "git commit -m Done");
    answer_stop(&sandbox, "b", SLIP, "git status");
    answer_stop(&sandbox, "c", SLIP, SLIP);
    answer_stop(&sandbox, "d", "make deploy", "make deploy");
    sandbox.bash("npm publish");

    assert_has(
        &sandbox.ok("stats"),
        "Stopped  Changed  Sent again  Asked you  Rule
      3        2           1          0  memory/finish.md
      1        0           1          0  WAITING.md: Hold the deploy
      0        0           0          1  memory/releases.md\n",
    );
    let stats = sandbox.json("stats");
    assert_eq!(
        stats["stops"][0],
        json!({"source": "memory/finish.md", "stopped": 3, "changed": 2, "sent_again": 1, "asked": 0})
    );
    assert_eq!(stats["never_recalled"], json!([]));

    let page = sandbox.review();
    assert_has(&page, "3 ×: 2 changed, 1 sent again");
    assert_has(&page, "{at: {run: git commit, has: &#x27;&lt;wip&gt;&#x27;}}");
    assert_lacks(&page, " unrecalled\"");
    assert_lacks(&page, "why --past");
}

#[test]
fn the_page_names_a_rule_whose_stops_are_mostly_sent_again() {
    let sandbox = Sandbox::new();
    sandbox.write("memory/finish.md", CHECK);
    for session in ["a", "b", "c"] {
        assert_lacks(&sandbox.review(), "why --past");
        answer_stop(&sandbox, session, SLIP, SLIP);
    }
    assert_has(&sandbox.review(), "memkit why --past memory&#x2f;finish.md");
    sandbox.ok("why --past memory/finish.md");

    sandbox.ok("edit memory/finish.md --no-checks");
    assert_lacks(&sandbox.review(), "why --past");
}

#[test]
fn a_purged_rule_leaves_no_count() {
    let sandbox = Sandbox::new();
    sandbox.write("memory/kestrel.md", CHECK);
    answer_stop(&sandbox, "a", SLIP, SLIP);
    sandbox.ok("forget memory/kestrel.md --purge --yes");
    assert_eq!(sandbox.json("stats")["stops"], json!([]));
    assert_lacks(&text_under(&sandbox.home), "kestrel");
}

#[test]
fn a_rule_that_was_told_again_is_offered_a_check() {
    let sandbox = Sandbox::new();
    for (name, keys) in [
        ("twice", "told: 2\ndate: 2026-05-20"),
        ("once", "told: 1"),
        ("expired", "told: 2\nexpires: 2020-01-01"),
        ("checked", "told: 3\nchecks: [{at: {run: git push}}]"),
    ] {
        sandbox.write(sandbox.private_notes().join(format!("{name}.md")), told_note(name, keys));
    }
    let id = sandbox.short_id("twice");
    assert_eq!(
        sandbox.json("stats")["told_again"],
        json!([{"id": id, "title": "twice", "told": 2}])
    );
    assert_has(&sandbox.ok("stats"), &format!("with no check\n    2  twice [{id}]\n"));
    assert_eq!(sandbox.review().matches("A check may stop").count(), 1);

    sandbox.ok(&format!("edit {id} --check '{{at: {{run: git tag}}}}'"));
    assert_eq!(sandbox.json("stats")["told_again"], json!([]));
    assert_lacks(&sandbox.review(), "A check may stop");
}
