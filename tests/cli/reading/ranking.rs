//! What is found, in packs and notes of any size.

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::support::sandbox::{BACKUP_NOTE, Sandbox, numbered_lines, source};
use crate::support::scene::Scene;

#[test]
fn the_labelled_pack_keeps_its_scores() {
    let sandbox = Sandbox::example();
    sandbox.write("labels.jsonl", sandbox.read(source("tests/labelled/prompts.jsonl")));
    let report = sandbox.json("eval labels.jsonl");

    for (score, least) in [("hit", 0.9), ("quiet", 0.95), ("precision", 0.9)] {
        assert!(report[score].as_f64().unwrap() >= least, "{score}: {report:#}");
    }
}

#[test]
fn eval_plays_the_turns_of_a_session_in_order() {
    let turn = |session: &str, prompt: &str, calls: Value| {
        let relevant = ["migrations-need-a-backup.md"];
        json!({"session": session, "prompt": prompt, "calls": calls, "relevant": relevant})
    };
    let turns = [
        turn("s1", "yes", json!([{"read": "README.md"}, {"run": "alembic upgrade head"}])),
        turn("s1", "again", json!([])),
        turn("s2", "yes", json!([{"edit": "README.md"}])),
        json!({"session": "s2", "prompt": "add a column to the orders table", "relevant": []}),
    ];
    let lines = turns.map(|turn| turn.to_string()).join("\n");
    assert_snapshot!(Scene::brief(Sandbox::example()).memkit_with_input("eval -", &lines));
}

#[test]
fn an_everyday_word_brings_no_diary_entry_item_or_observation() {
    let sandbox = Sandbox::new();
    sandbox.ok("profile use developer");
    sandbox.ok("note 'Create indexes concurrently' --why 'a plain one locks the table'");
    sandbox.ok("log 'Kept going; had a look, and saved it.'");
    sandbox.ok("wait 'Take a look, and save it'");
    sandbox.ok("wait 'When we touch the tests, add a fixture'");

    for prompt in ["create a PR", "keep going", "save it", "take a look", "run the tests"] {
        assert_eq!(sandbox.ask(prompt).context(), "", "{prompt}");
    }
}

#[test]
fn a_prompt_on_two_subjects_gets_a_note_for_each() {
    let sandbox = Sandbox::example();
    sandbox.write("memory/zeppelin.md", "# Zeppelin hangar\nMoor the zeppelin in the hangar.");
    let reply = sandbox.ask("add a column to the orders table, and moor the zeppelin");
    assert_eq!(reply.entries().len(), 2, "{}", reply.context());
}

#[test]
fn eval_refuses_a_prompt_without_a_label() {
    let mut scene = Scene::brief(Sandbox::example());
    assert_snapshot!(scene.memkit_with_input("eval -", r#"{"prompt": "x"}"#));
}

#[test]
fn a_note_in_chinese_is_found_and_chat_in_chinese_is_not() {
    let sandbox = Sandbox::example();
    sandbox.write("memory/zh.md", "数据库迁移之前必须先备份。API配置放在环境变量里，不要提交。");

    assert_eq!(sandbox.ask("帮我做一下数据库迁移").entries(), ["memory/zh.md"]);
    sandbox.ask("好的，继续吧").assert_silent();
}

#[test]
fn one_slip_in_a_long_word_is_forgiven() {
    let titles = Sandbox::example().column("search thumbnials", "title");
    assert_eq!(titles, ["Product images go to the bucket"]);
}

#[test]
fn a_request_is_heard_before_a_log() {
    let log = numbered_lines(200, |n| format!("2026-05-20 10:{n} WARN pool{n} closed socket {n}"));
    let prompt = format!("can you run the migration on production after this?\n{log}");
    assert_eq!(Sandbox::example().ask(&prompt).entries(), [BACKUP_NOTE]);
}

/// Sentences of made-up words, which differ with `seed`.
fn filler(seed: usize, words: usize) -> String {
    let mut text = String::new();
    for at in 0..words {
        let gap = if at % 12 == 11 { ".\n" } else { " " };
        text += &format!("w{}x{gap}", (seed * 31 + at * at * 7) % 997);
    }
    text
}

/// In a pack of as many notes, the right prompt finds its note and others find nothing.
#[track_caller]
fn check_gate(notes: usize) {
    let sandbox = Sandbox::new();
    sandbox.write(
        "memory/rule.md",
        "---\nname: Zeppelins need a hangar\n---\n\
         Moor the zeppelin in the hangar before a storm.\n\n**Why:** one tore loose.",
    );
    for number in 1..notes {
        sandbox.write(format!("memory/f{number}.md"), filler(number, 60));
    }

    let reply = sandbox.ask("a storm is coming, where do I put the zeppelin?");
    assert_eq!(reply.entries(), ["memory/rule.md"]);
    sandbox.ask("write a parser for loose dates, with tests and docs").assert_silent();
    sandbox.ask("ok").assert_silent();
}

#[test]
fn the_gate_works_with_one_note() {
    check_gate(1);
}

#[test]
fn the_gate_works_with_five_notes() {
    check_gate(5);
}

#[test]
fn the_gate_works_with_two_thousand_notes() {
    check_gate(2000);
}

const ABOUT_ROWS: &str = "why does the kestrel importer drop rows?";

fn with_a_long_note() -> Sandbox {
    let sandbox = Sandbox::new();
    let passage = "The kestrel importer drops rows with umlauts.";
    let note = format!("# Retrospective\n{}\n\n{passage}\n\n{}", filler(1, 4000), filler(2, 4000));
    sandbox.write("memory/retro.md", note);
    sandbox
}

#[test]
fn a_long_note_shows_the_passage_that_matches() {
    assert_snapshot!(Scene::brief(with_a_long_note()).prompt(ABOUT_ROWS));
}

#[test]
fn a_long_note_leaves_room_for_a_rule() {
    let sandbox = with_a_long_note();
    sandbox.write("memory/rule.md", "Never run the kestrel importer twice: it drops rows.");
    assert_eq!(sandbox.ask(ABOUT_ROWS).entries(), ["memory/rule.md"]);
}

#[test]
fn cues_on_other_notes_do_not_bury_one_without() {
    let sandbox = Sandbox::example();
    sandbox.write(
        "memory/coupons.md",
        "---\nname: Coupons never stack\n---\n\
         An order takes one coupon. A second coupon replaces the first.",
    );
    let best = sandbox.column("search -n 1 can two coupons stack on an order?", "source");
    assert_eq!(best, ["memory/coupons.md"]);
}

#[test]
fn among_equals_the_recent_entry_comes_first() {
    let sandbox = Sandbox::empty();
    sandbox.write(
        "DIARY.md",
        "## 2026-02-01\nZeppelin red.\n\
         ## 2026-03-01\nZeppelin blue.\n\
         ## 2026-01-01\nZeppelin green.\n",
    );
    let dates = sandbox.column("search zeppelin", "date");
    assert_eq!(dates, ["2026-03-01", "2026-02-01", "2026-01-01"]);
}
