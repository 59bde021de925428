//! `edit`: any part of an entry changes, and what speaks of it follows.

use crate::support::output::{assert_has, assert_lacks};
use crate::support::sandbox::{Layout, Sandbox, token};

const PORT: &str = "note 'Staging port' --text 'Staging listens on 5433.' --why 'it was free' \
    --cue 'connect to staging' --cue 'which port' --command psql --guard once";

#[test]
fn each_part_changes_and_comes_off_in_every_layout() {
    for layout in Layout::ALL {
        let sandbox = Sandbox::with_layout(layout);
        sandbox.ok(PORT);
        let before = sandbox.files();
        let change = "edit 'staging port' --title 'Test database' --text 'It listens on 6543.' \
            --why moved --how 'pass -p' --cue 'open the db' --drop-cue 'Which port' --keyword pg \
            --path 'db/**' --drop-command psql --guard ask --always --owner Kim \
            --expires 2099-01-01";
        assert_has(&sandbox.ok(&format!("{change} --dry-run")), "6543");
        assert_eq!(sandbox.files(), before);

        sandbox.ok(change);
        let note = sandbox.json("show 'test database'");
        assert_has(note["body"].as_str().unwrap(), "It listens on 6543.");
        assert_has(note["body"].as_str().unwrap(), "**Why:** moved");
        assert_eq!(note["cues"], serde_json::json!(["connect to staging", "open the db"]));
        assert_eq!(note["triggers"]["guard"], "ask");
        assert_lacks(&sandbox.ok("wake --all"), "5433");

        sandbox.ok("edit 'test database' --no-why --no-how --no-guard --no-always --no-owner \
            --no-expires --drop-keyword pg --drop-path 'db/**'");
        let shown = sandbox.ok("show 'test database'");
        for gone in ["**Why", "**How", "guard", "Kim", "2099", "pg", "db/**"] {
            assert_lacks(&shown, gone);
        }
        sandbox.ok("undo");
        sandbox.ok("undo");
        assert_eq!(sandbox.files(), before, "{layout:?}");
    }
}

#[test]
fn an_item_keeps_the_form_that_it_was_written_in() {
    for (list, options, expected) in [
        ("* [ ] Call Sam (who: Kim)\n", "--owner Lee", "* [ ] Call Sam (owner: Lee)\n"),
        ("1. Call Sam\n   - Due: 2027-01-15\n", "--no-due --text 'Call Al'", "1. Call Al\n"),
        ("- [x] Call Sam (done: yes)\n", "--title 'Ring Al'", "- [x] Ring Al (done: yes)\n"),
        ("- [ ] Call Sam\n", "--text 'Ask (owner: Al)'", "- [ ] \"Ask (owner: Al)\"\n"),
        ("- [ ] Call Sam by 2027-01-15\n", "--text Ring", "- [ ] Ring (due: 2027-01-15)\n"),
        ("- [ ] Call Sam\n  Note: early\n", "--text Ring", "- [ ] Ring\n  Note: early\n"),
        ("- [ ] Call Sam\n  - [ ] Dial\n", "--text 'Call Al'", "- [ ] Call Al\n  - [ ] Dial\n"),
        (
            "| Task | Owner |\n|---|---|\n| Call Sam | Kim |\n",
            "--text 'Call Al' --owner Lee",
            "| Task | Owner |\n|---|---|\n| Call Al | Lee |\n",
        ),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("WAITING.md", list);
        sandbox.ok(&format!("edit 'call sam' {options}"));
        assert_eq!(sandbox.read("WAITING.md"), expected);
    }
}

#[test]
fn a_hand_kept_note_changes_only_where_it_must() {
    let sandbox = Sandbox::new();
    let note = "---\ntags:\n  - a\n  - b\nauthor: Sam # me\n---\n# Ports\n\n\
        Staging is on 5433.\n\n## Runbook\n\nRestart.\n\n## Why\n\nIt was free.\n";
    sandbox.write("memory/ports.md", note.replace('\n', "\r\n"));
    sandbox.write("memory/MEMORY.md", "* [Ports](ports.md): when you connect\n");
    sandbox.ok("edit ports --text 'Staging is on 6543.' --drop-cue a");

    let expected = note.replace("\n  - a\n  - b", " [b]").replace("5433", "6543");
    assert_eq!(sandbox.read("memory/ports.md"), expected.replace('\n', "\r\n"));
    assert_eq!(sandbox.read("memory/MEMORY.md"), "* [Ports](ports.md): when you connect\n");
}

#[test]
fn links_follow_a_new_title() {
    for layout in Layout::ALL {
        let sandbox = Sandbox::without_imports(layout);
        sandbox.ok("decide 'Host the queue on RabbitMQ' --why known");
        sandbox.ok("decide 'Use Postgres' --why simple --replaces rabbitmq");
        sandbox.ok("edit 'use postgres' --title 'Jobs live in SQLite'");
        assert_has(sandbox.ask("restart the RabbitMQ queue").context(), "Jobs live in SQLite");
    }

    let sandbox = Sandbox::new();
    sandbox.ok(PORT);
    sandbox.write("memory/db/a.md", "See [it](../staging-port.md), [[staging-port]].\n");
    sandbox.append("WAKE-UP.md", "Read memory/staging-port.md\n");
    sandbox.ok("edit staging-port --title 'Port'");
    assert_eq!(sandbox.read("memory/db/a.md"), "See [it](../port.md), [[port]].\n");
    assert_has(&sandbox.read("WAKE-UP.md"), "Read memory/port.md");
    assert_has(&sandbox.read("memory/MEMORY.md"), "- [Port](port.md) — Staging listens on 5433.");
    assert!(!sandbox.exists("memory/staging-port.md"));
}

#[test]
fn what_makes_no_sense_is_refused_with_the_way_out() {
    let sandbox = Sandbox::new();
    sandbox.ok(PORT);
    sandbox.ok("log 'A long day.'");
    let before = sandbox.files();
    for (options, words) in [
        ("staging-port --drop-cue other", "it has: connect to staging; which port"),
        ("staging-port --drop-command psql", "--no-guard"),
        ("staging-port --due friday", "use --expires"),
        ("staging-port --not-for 'connect to staging'", "nothing sets it apart"),
        (&format!("staging-port --text {}", token()), "holds a secret"),
        ("staging-port", "only at a terminal"),
        ("'long day' --text Short", "is a diary entry"),
    ] {
        assert_has(&sandbox.run(&format!("edit {options}")).err, words);
    }
    assert_eq!(sandbox.files(), before);
}

#[test]
fn a_wrong_recall_is_not_repeated_and_a_right_one_is() {
    for layout in Layout::ALL {
        let sandbox = Sandbox::without_imports(layout);
        sandbox.ok("note 'Migrations need a backup' --why 'we lost orders' --keyword migration");
        let wrong = "write a blog article about bird migration in Norway";
        assert_has(sandbox.ask(wrong).context(), "need a backup");

        sandbox.ok(&format!("edit backup --not-for '{wrong}'"));
        sandbox.ask(wrong).assert_silent();
        sandbox.ask("an article on the migration of birds, please").assert_silent();
        assert_has(sandbox.ask("run the migration on production").context(), "need a backup");
        assert_has(&sandbox.ok("show backup"), "not for: article bird blog norway\n");
        assert_has(&sandbox.ok(&format!("why '{wrong}'")), "not for this");
    }
}

/// `script` gives the command a terminal.
#[test]
#[cfg(target_os = "linux")]
fn with_no_option_it_opens_the_editor_at_the_entry() {
    use crate::support::output::Output;
    use crate::support::sandbox::text_under;

    let sandbox = Sandbox::new();
    sandbox.ok(PORT);
    sandbox.write("WAITING.md", "- [ ] Call Sam\n- [ ] Order 5433 trays\n");
    let before = sandbox.files();
    let edit = |id: &str| {
        let mut command = sandbox.command("script");
        let program = env!("CARGO_BIN_EXE_memkit");
        command.args(["-qec", &format!("{program} edit {id}"), "/dev/null"]);
        let editor = r#"sh -c 'echo at $0; sed -i "/^Staging/s/5433/6543/; s/trays/pans/" $1'"#;
        command.env("VISUAL", editor);
        Output::of(command, "").ok()
    };

    assert_has(&edit("trays"), "at +2");
    assert_has(&sandbox.read("WAITING.md"), "pans");
    edit("staging-port");
    assert_lacks(&text_under(&sandbox.root.join("memory")), "5433");
    sandbox.ok("undo");
    sandbox.ok("undo");
    assert_eq!(sandbox.files(), before);
}
