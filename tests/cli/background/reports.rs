//! What `doctor` and `stats` say of the passes that have run.

use serde_json::json;

use super::learner::{Learner, RULE, lesson};
use crate::support::output::{assert_has, assert_lacks};

#[test]
fn doctor_names_the_latest_failure_and_stats_counts_every_request() {
    let learner = Learner::new();
    let sandbox = &learner.sandbox;
    assert_lacks(&sandbox.ok("stats"), "Learning");

    learner
        .reply(json!({"is_error": true, "result": "Usage limit", "usage": {"input_tokens": 100}}));
    learner.pass();
    let said = sandbox.ok("doctor");
    for part in ["request to Claude Code failed on 2026-05-20", "limit", "No pass starts before"] {
        assert_has(&said, part);
    }

    sandbox.now.set("2026-05-20T23:00:00");
    learner.reply(json!({
        "structured_output": {"notes": [lesson(RULE), {"op": "new"}]},
        "usage": {"input_tokens": 900, "output_tokens": 50},
        "total_cost_usd": 0.25,
    }));
    learner.pass();
    assert_lacks(&sandbox.ok("doctor"), "failed");
    assert_has(
        &sandbox.ok("stats"),
        "Learning since 2026-05-20\n\
        2 requests, of which 1 failed, read 1 message. \
        Notes: 1 learned, 0 tended; 1 item dropped.\n\
        1000 input and 50 output tokens; 1050 a message, tending aside.\n\
        $0.25, as the client reported for 1 request.\n\
        Today, background passes have used 1050 of their 150000 tokens, in all projects.\n",
    );
    assert_eq!(sandbox.json("stats")["learning"]["dollars"], 0.25);

    sandbox.append(sandbox.own("config.toml"), "learn_tokens = 1000\n");
    assert_has(&sandbox.ok("doctor"), "what it may of today's 1000 tokens");
}
