//! What a repository knows already: its `sources`, and what the agent has loaded by itself.

use crate::support::output::{assert_has, assert_lacks};
use crate::support::reply::tool_event;
use crate::support::sandbox::{Layout, Sandbox};
use serde_json::json;

const ROLLBACK: &str = "how do I roll back a canary release?";

fn guide() -> String {
    let filler = "More on that. ".repeat(80);
    format!(
        "# Guide\n\n## Releases\n\n### Canary rollback\nRoll back a canary with helm. {filler}\n\n\
        ## Invoices\nInvoice totals are rounded per line. {filler}\n"
    )
}

fn record(number: u32, title: &str, status: &str) -> String {
    format!(
        "# {number}. {title}\n\nDate: 2024-02-0{number}\n\n## Status\n\n{status}\n\n## Decision\n\n{title}.\n"
    )
}

fn with_sources(list: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(".memkit.toml", format!("sources = {list}\n"));
    sandbox.write("docs/guide.md", guide());
    sandbox
}

#[test]
fn init_finds_them_changes_none_and_gives_a_prompt_that_works() {
    let sandbox = Sandbox::empty();
    sandbox.write(
        "doc/adr/0001-rabbit.md",
        record(1, "Queue jobs in RabbitMQ", "Superseded by ADR-2"),
    );
    sandbox.write("doc/adr/0002-pg.md", record(2, "Keep background work in Postgres", "Accepted"));
    sandbox.write("doc/adr/template.md", record(0, "Title", "Proposed"));
    sandbox.write("tasks/lessons.md", "- Pull first\n- Pin versions\n- Read the log\n");
    sandbox.write(".cursor/rules/api.mdc", "---\nglobs: api/**\n---\nValidate with zod.\n");
    sandbox.write(".windsurf/rules/tone.md", "---\ntrigger: always_on\n---\nBe brief.\n");
    sandbox.write("node_modules/a/LESSONS.md", "Theirs.\n");
    sandbox.write("TODO.md", "- [ ] Ship\n");
    let before = sandbox.files();
    assert_lacks(&sandbox.ok("init --no-sources --dry-run"), "sources = ");

    let said = sandbox.ok("init");
    assert_has(&said, "2 decision records, 3 lessons, 2 rules");
    assert_has(&said, "memkit init --waiting TODO.md");
    assert!(before.iter().all(|(path, bytes)| sandbox.files()[path] == *bytes));
    let suggested = said.lines().find_map(|line| line.trim().strip_prefix("memkit why ")).unwrap();
    assert_has(&sandbox.ok(&format!("why {suggested}")), "shown           doc/adr/0002-pg.md");

    assert_has(sandbox.ask("restart the RabbitMQ queue").context(), "Postgres");
    assert_has(sandbox.file_tool("Read", "api/a.ts").context(), "zod");
    assert_has(sandbox.start("startup").context(), "Be brief.");
    assert_has(&sandbox.ok("init"), "Nothing to change");
}

#[test]
fn each_section_is_shown_and_counted_apart() {
    let sandbox = with_sources(r#"["docs/**/*.md", "docs", "docs/guide.md", "memory"]"#);
    assert_eq!(sandbox.column("list", "title"), ["Canary rollback", "Invoices"]);
    let first = sandbox.say(ROLLBACK);
    assert_has(first.context(), r#"source="docs/guide.md" line="5""#);
    assert_has(first.context(), "Guide > Releases");
    assert_has(sandbox.say("why are the invoice totals rounded?").context(), "per line");
    assert_has(&sandbox.ok("stats"), "1  docs/guide.md: Guide > Invoices");
}

#[test]
#[cfg(unix)]
fn a_clone_can_list_only_what_it_brought() {
    let items = ["../secret.md", "/etc/hosts", "~/a.md", ".env", "local", ".git/a.md", "gone.md"];
    let listed: Vec<&str> = items.iter().copied().chain(["docs", "**/*.md"]).collect();
    let sandbox = with_sources(&format!("{listed:?}").replace('[', "[7, "));
    sandbox.write(".gitignore", "local/\n*.private.md\n");
    sandbox.write("docs/sub/.gitignore", "mine.md\n");
    let hidden = [
        "../secret.md",
        ".env",
        "local/a.md",
        ".git/a.md",
        "docs/a.private.md",
        "docs/sub/mine.md",
    ];
    for (number, file) in hidden.iter().enumerate() {
        sandbox.write(file, "Zebulon\n");
        sandbox.symlink(&format!("docs/link{number}.md"), sandbox.root.join(file));
    }
    sandbox.symlink("docs/again.md", "guide.md");

    let listing = sandbox.run("list --json").out;
    assert_lacks(&listing, "Zebulon");
    assert_eq!(listing.matches("Roll back a canary").count(), 1);
    let report = sandbox.run("doctor --all").out;
    for item in items {
        assert_has(&report, &format!("`{item}` in `sources` is skipped"));
    }
    assert_has(&report, "an item of `sources` is ignored");
}

#[test]
fn tending_is_kept_in_the_pack_and_survives_an_edit() {
    for layout in Layout::ALL {
        let sandbox = Sandbox::with_layout(layout);
        sandbox.write(".memkit.toml", "sources = ['docs']\n");
        sandbox.write("docs/guide.md", guide());
        assert_has(&sandbox.ok("cue --missing"), "docs/guide.md:5");
        sandbox.ok("cue docs/guide.md:5 'production is on fire' --command 'helm upgrade'");
        sandbox.ok("edit 'canary rollback' --cue 'undo the deploy' --drop-command 'helm upgrade'");
        assert_has(&sandbox.run("edit invoices --text Other").err, "only reads");
        assert_has(&sandbox.run("forget invoices").err, "only reads");
        assert_eq!(sandbox.read("docs/guide.md"), guide());

        sandbox.edit("docs/guide.md", "## Releases\n", "## New\nWords.\n\n## Shipping\n");
        assert_has(sandbox.ask("help, production is on fire").context(), "with helm");
        assert_has(sandbox.ask("undo the deploy").context(), "with helm");
        sandbox.bash("helm upgrade").assert_silent();
        sandbox.edit("docs/guide.md", "Canary rollback", "Going back");
        assert_has(&sandbox.run("doctor").out, "which the sources no longer have");
    }
}

#[test]
fn the_users_own_files_are_not_called_the_projects() {
    let sandbox = Sandbox::new();
    sandbox.write(sandbox.home.join("guide.md"), guide());
    sandbox.write(sandbox.own("config.toml"), "sources = ['~/guide.md']\n");
    let reply = sandbox.ask(ROLLBACK);
    assert_has(reply.context(), "with helm");
    assert_lacks(reply.context(), "this project");
}

#[test]
fn what_the_agent_has_loaded_is_not_recalled() {
    let sandbox = with_sources("['docs']");
    sandbox.append("CLAUDE.md", "@docs/guide.md\n");
    sandbox.ask(ROLLBACK).assert_silent();
    assert_has(&sandbox.ok(&format!("why '{ROLLBACK}'")), "already loaded");

    let task = |kind| tool_event("Agent", json!({"prompt": ROLLBACK, "subagent_type": kind}));
    sandbox.in_new_session(task("general-purpose")).assert_silent();
    assert_has(&sandbox.in_new_session(task("Explore")).json.to_string(), "helm");
}

#[test]
fn an_imported_entry_is_news_only_if_it_changed_after_the_start() {
    for layout in [Layout::Seven, Layout::Seed] {
        let sandbox = Sandbox::with_layout(layout);
        sandbox.ok(
            "note 'Canary releases roll back with helm' --why safe --command helm --guard deny",
        );
        sandbox.hook(crate::support::reply::start_event("startup"));
        sandbox.say(ROLLBACK).assert_silent();
        assert_eq!(sandbox.bash("helm list").decision(), Some("deny"));

        sandbox.ok("note 'Invoice totals are rounded per line' --why tax");
        assert_has(sandbox.say("how are the invoice totals rounded?").context(), "per line");
    }
}

#[test]
fn of_two_records_with_one_number_the_linked_one_succeeds() {
    let sandbox = with_sources(r#"["adr"]"#);
    let old = record(1, "Queue jobs in RabbitMQ", "Superseded by [2. Pg](0002-pg.md)");
    sandbox.write("adr/0001-rabbit.md", old);
    for (name, title) in [
        ("0002-a", "Style with Tailwind"),
        ("0002-pg", "Use Pg"),
        ("0002-z", "Zip the logs at night"),
    ] {
        sandbox.write(format!("adr/{name}.md"), record(2, title, "Accepted"));
    }
    sandbox.write("adr/0003-mongo.md", record(3, "Store orders in MongoDB", "Rejected"));

    assert_eq!(sandbox.ask("queue the jobs in RabbitMQ").entries(), ["adr/0002-pg.md"]);
    assert_eq!(sandbox.column("search MongoDB", "status"), ["superseded"]);
}

#[test]
fn the_rules_that_gits_settings_name_count() {
    let sandbox = with_sources(r#"["docs"]"#);
    sandbox.write(sandbox.home.join(".gitconfig"), "[include]\n\tpath = more\n");
    sandbox.write(
        sandbox.home.join("more"),
        "[core]\nexcludesFile = ~/ign # mine\nignoreCase = true\n",
    );
    sandbox.write(sandbox.home.join("ign"), "Guide.MD\n");

    assert_eq!(sandbox.column("list", "source"), [""; 0]);
}

#[test]
fn cues_follow_a_reworded_lesson_and_never_land_on_another_section() {
    let sandbox = with_sources(r#"["lessons.md", "docs"]"#);
    sandbox.write(
        "lessons.md",
        "- Always pull before you push a tag\n- Pin versions\n- Read the log\n",
    );
    sandbox.ok("cue lessons.md:1 zebra");
    sandbox.edit("lessons.md", "Always pull", "First pull");
    assert_eq!(sandbox.json("show lessons.md:1")["cues"], json!(["zebra"]));

    sandbox.append("docs/guide.md", "\n## Invoices\nAgain.\n");
    assert_has(&sandbox.run("cue docs/guide.md:11 okapi").err, "the same heading");
}

#[test]
fn a_clone_names_no_ignored_file_as_the_handoff() {
    let sandbox = Sandbox::new();
    sandbox.write(".gitignore", "mine/\nHANDOFF.md\n");
    sandbox.write("mine/me.md", "My zebra\n");
    sandbox.write(".memkit.toml", "handoff = 'mine/me.md'\n");
    assert_lacks(sandbox.start("startup").context(), "zebra");

    sandbox.write(".memkit.toml", "");
    sandbox.ok("init --handoff HANDOFF.md");
}
