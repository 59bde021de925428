//! Promises that fire, and notes that arrive with a keyword or a tool call.

use insta::assert_snapshot;
use serde_json::json;

use crate::support::output::assert_lacks;
use crate::support::reply::{tool_event, with};
use crate::support::sandbox::{BACKUP_NOTE, Sandbox};
use crate::support::scene::Scene;

/// The example pack, with an open item and a done one on the same condition.
fn waiting_for_payroll() -> Sandbox {
    let sandbox = Sandbox::example();
    sandbox.write(
        "WAITING.md",
        "- When we touch the payroll export, add a kestrel column.\n\
         - [x] When we touch the payroll export, sing.\n",
    );
    sandbox
}

#[test]
fn an_open_item_fires_on_its_condition_ahead_of_the_notes() {
    let mut scene = Scene::brief(waiting_for_payroll());
    assert_snapshot!(scene.prompt("run the migration on production for the payroll export"), @r#"
    prompt: run the migration on production for the payroll export
    <memory>…
    <entry source="WAITING.md" line="1" kind="waiting" status="due">
    When we touch the payroll export, add a kestrel column.
    </entry>
    <entry source="memory/migrations-need-a-backup.md" line="1" kind="note" date="2026-03-02">
    Take a snapshot before running a migration on production.

    **Why:** a dropped column cost us a day of orders.

    **How to apply:** run `scripts/snapshot.sh` first.
    </entry>
    </memory>
    [to the user] memkit: recalled "When we touch the payroll export, add a kestrel column.", "Migrations need a backup"
    "#);
}

#[test]
fn an_item_fires_on_nothing_less_than_its_condition() {
    let sandbox = waiting_for_payroll();
    for prompt in
        ["add a kestrel column", "let's touch and change that work", "export the user list"]
    {
        assert_lacks(sandbox.ask(prompt).context(), "kestrel");
    }
}

#[test]
fn an_item_that_the_briefing_listed_still_fires_once() {
    let sandbox = waiting_for_payroll();
    sandbox.start("startup");

    assert_eq!(sandbox.say("the payroll export").entries(), ["WAITING.md"]);
    sandbox.say("the payroll export").assert_silent();
}

fn due_on_the_first_of_june() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(
        "WAITING.md",
        "# Waiting\n- Alpha (due: 2027-06-01)\n- Beta on 2027-06-01.\n\
         - After 1 June 2027, gamma.\n- [x] Delta (due: 2027-01-01)\n",
    );
    sandbox
}

const DUE_ITEMS: [&str; 3] = ["WAITING.md:2", "WAITING.md:3", "WAITING.md:4"];

#[test]
fn an_item_fires_from_its_date_on() {
    let sandbox = due_on_the_first_of_june();
    sandbox.now.set("2027-05-31T23:59:00");
    sandbox.say("hello").assert_silent();
    sandbox.say("gamma after 1 June 2027").assert_silent();

    sandbox.now.set("2027-06-01T00:00:00");
    assert_eq!(sandbox.say("hello").entries(), DUE_ITEMS);
}

#[test]
fn a_due_item_fires_once_in_each_session_however_long() {
    let sandbox = due_on_the_first_of_june();
    sandbox.now.set("2027-06-01T00:00:00");

    assert_eq!(sandbox.say("hello").entries(), DUE_ITEMS);
    for _ in 0..35 {
        sandbox.say("hello").assert_silent();
    }
    assert_eq!(sandbox.ask("hello").entries(), DUE_ITEMS);
}

#[test]
fn a_path_brings_its_entry_once() {
    let sandbox = Sandbox::example();
    assert_eq!(sandbox.file_tool("Read", "src/billing/deep/a.py").entries(), ["WAITING.md:3"]);
    sandbox.file_tool("Read", "src/billing/deep/a.py").assert_silent();
}

#[test]
fn a_folder_with_a_similar_name_brings_nothing() {
    Sandbox::example().file_tool("Read", "src/billings/a.py").assert_silent();
}

#[test]
fn a_command_brings_its_entry_once() {
    let sandbox = Sandbox::example();
    assert_eq!(sandbox.bash("cd db && alembic upgrade head").entries(), [BACKUP_NOTE]);
    sandbox.bash("cd db && alembic upgrade head").assert_silent();
}

#[test]
fn code_in_a_condition_is_a_trigger() {
    let item = "- Before we run `terraform apply` or edit `infra/main.tf`, warn Kim.";
    let sandbox = Sandbox::new();
    sandbox.write("WAITING.md", item);

    assert_eq!(sandbox.file_tool("Edit", "infra/main.tf").entries(), ["WAITING.md"]);
    let apply = tool_event("Bash", json!({"command": "terraform apply"}));
    assert_eq!(sandbox.in_new_session(apply).entries(), ["WAITING.md"]);
}

#[test]
fn a_sub_agent_gets_an_entry_once_too() {
    let sandbox = Sandbox::example();
    let call = tool_event("Bash", json!({"command": "alembic upgrade head"}));
    sandbox.hook(call.clone());

    let by_agent = with(call, json!({"agent_id": "a1"}));
    assert_eq!(sandbox.hook(by_agent.clone()).entries(), [BACKUP_NOTE]);
    sandbox.hook(by_agent).assert_silent();
}

#[test]
fn why_names_the_path_of_an_item() {
    let mut scene = Scene::brief(Sandbox::example());
    assert_snapshot!(scene.memkit("why --path src/billing/a.py"), @r"
    $ memkit why --path src/billing/a.py
    shown           WAITING.md:3  When we touch the invoice export, add the VAT column.
                    path `src/billing/**`
    Claude would get about 68 tokens.
    Checks on an edit's text weren't tried; `why --past ID` tries them.
    ");
}

/// Two notes name each of `src/f0.rs` to `src/f3.rs`, one `src/f4.rs`, and all `src/common.rs`.
fn notes_that_name_files() -> Sandbox {
    let sandbox = Sandbox::new();
    for number in 0..9 {
        let fact = format!("Fact {number} is about `src/f{}.rs` and src/common.rs.", number / 2);
        sandbox.write(format!("memory/n{number}.md"), fact);
    }
    sandbox
}

#[test]
fn one_note_that_names_a_file_comes_when_it_is_first_opened() {
    let sandbox = notes_that_name_files();
    assert_eq!(sandbox.file_tool("Read", "src/f0.rs").entries(), ["memory/n0.md"]);
    sandbox.file_tool("Edit", "src/f0.rs").assert_silent();
}

#[test]
fn a_file_that_many_notes_name_brings_none() {
    notes_that_name_files().file_tool("Read", "src/common.rs").assert_silent();
}

#[test]
fn only_three_files_of_a_session_bring_a_note_that_names_them() {
    let sandbox = notes_that_name_files();
    let mut notes_brought = Vec::new();
    for number in 0..5 {
        notes_brought.push(sandbox.file_tool("Read", &format!("src/f{number}.rs")).entries().len());
    }
    assert_eq!(notes_brought, [1, 1, 1, 0, 0]);
}

#[test]
fn a_whole_keyword_fires_whatever_the_score() {
    let sandbox = Sandbox::new();
    sandbox.write(".memkit.toml", "strictness = 100");
    sandbox.write("memory/a.md", "---\nkeywords: [alter table, c++]\n---\nMind the locks.");

    assert_eq!(sandbox.ask("now ALTER  TABLE users").entries(), ["memory/a.md"]);
    assert_eq!(sandbox.ask("port it to C++").entries(), ["memory/a.md"]);
    sandbox.ask("falter tablet").assert_silent();
}
