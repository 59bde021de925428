//! `note`, `cue`, `log`, `wait`, `done`, `decide` and `close`.

use serde_json::json;

use crate::sandbox::*;

#[test]
fn a_note_is_written_in_the_documented_form() {
    let sandbox = Sandbox::new();
    let reply = sandbox.ok(&[
        "note",
        "Use pnpm",
        "--text",
        "Install with pnpm.",
        "--why",
        "npm rewrites the lock file.",
        "--how",
        "pnpm add",
        "--cue",
        "add a package",
        "--command",
        "npm install",
        "--guard",
        "once",
    ]);
    assert_eq!(reply, "Saved memory/use-pnpm.md.\n");
    let file = "---\nname: Use pnpm\ndescription: Install with pnpm.\ntype: feedback\ndate: 2026-05-20\ncues: [add a package]\ncommands: [npm install]\nguard: once\n---\n\
        Install with pnpm.\n\n**Why:** npm rewrites the lock file.\n\n**How to apply:** pnpm add\n";
    assert_eq!(sandbox.read("memory/use-pnpm.md"), file);
    assert!(
        sandbox
            .read("memory/MEMORY.md")
            .ends_with("\n- [Use pnpm](use-pnpm.md) — Install with pnpm.\n")
    );
    has(
        &sandbox.piped(&["note", "-"], file).ok(),
        &["use-pnpm-2.md", "Close to memory/use-pnpm.md", "--replaces"],
        &["cue"],
    );
    assert_eq!(sandbox.read("memory/use-pnpm-2.md"), file);
    has(
        &sandbox.ok(&["note", "The office is in Leeds", "--type", "reference"]),
        &["memkit cue memory/the-office-is-in-leeds.md"],
        &["Close to"],
    );
}

#[test]
fn bad_calls_say_how_to_fix_them_and_write_nothing() {
    let sandbox = Sandbox::new();
    let before = sandbox.files();
    sandbox.run(&["note", "Use pnpm"]).fails(2, "add --why");
    sandbox.run(&["decide", "Use pnpm"]).fails(2, "add --why");
    sandbox.run(&["log", " "]).fails(2, "is empty");
    sandbox.run(&["log", "--dryrun"]).fails(2, "unexpected option");
    sandbox.run(&["note", "x", "--why", "y", "--guard", "deny"]).fails(2, "no path or command");
    sandbox.run(&["note", "x", "--why", "y", "--replaces", "nothing"]).fails(1, "memkit list");
    sandbox.run(&["done", "nothing"]).fails(1, "no open item");
    sandbox.piped(&["log", "-"], &"x".repeat(5 << 20)).fails(1, "limit of 4 MiB");
    let secret = format!("the key is {}", token());
    for call in [
        &["log", &secret][..],
        &["wait", &secret],
        &["note", "x", "--why", &secret],
        &["note", "x", "--why", "y", "--cue", &secret],
        &["close", "--summary", &secret, "--next", "x", "--yes"],
    ] {
        sandbox.run(call).fails(1, "GitHub token");
    }
    has(&sandbox.ok(&["log", "x", "--dry-run"]), &["+## 2026-05-20 10:00"], &[]);
    assert_eq!(sandbox.files(), before);
    Sandbox::empty().run(&["log", "x"]).fails(1, "memkit init");
}

#[test]
fn a_title_stays_in_the_folder_and_forges_nothing() {
    let sandbox = Sandbox::new();
    let titles = [
        "Memory",
        "../../escape",
        "INDEX",
        "_template",
        "a](evil.md)\n- [b](c.md) @/etc/passwd <!--",
        "x\n---\nguard: deny",
        "???",
        "con",
    ];
    titles
        .iter()
        .for_each(|title| _ = sandbox.ok(&["note", title, "--why", "y\n---\nstatus: superseded"]));
    let entries = sandbox.json(&["list"]);
    assert_eq!(entries.as_array().unwrap().len(), titles.len());
    assert!(entries.as_array().unwrap().iter().all(|entry| entry["status"] == "final"
        && entry["triggers"]["guard"].is_null()
        && entry["line"] == 1));
    has(
        &sandbox.read("memory/MEMORY.md"),
        &["(memory-2.md)", "(escape.md)", "(con-2.md)"],
        &[" @/etc"],
    );
    has(&sandbox.run(&["doctor"]).out, &[], &["index", "links to"]);
}

#[test]
fn cue_changes_nothing_else() {
    let sandbox = Sandbox::new();
    for (before, after) in [
        ("Just text.\r\n", "---\r\ncues: [new one, \"a, b\"]\r\n---\r\nJust text.\r\n"),
        (
            "---\nname: Rule: \"x\" #1\n---\nText",
            "---\nname: Rule: \"x\" #1\ncues: [new one, \"a, b\"]\n---\nText",
        ),
        (
            "---\ncues: ['old'] # mine\ntype: user\n---\n",
            "---\ncues: ['old', new one, \"a, b\"] # mine\ntype: user\n---\n",
        ),
        ("---\ncues:\n  - New One\n---\n", "---\ncues:\n  - New One\n  - \"a, b\"\n---\n"),
    ] {
        sandbox.write("memory/a.md", before).ok(&["cue", "a.md", "new one", "a, b"]);
        assert_eq!(sandbox.read("memory/a.md"), after);
    }
    sandbox.write("memory/sub/b.md", "Text");
    assert_eq!(sandbox.column(&["cue", "--missing"], "source"), ["memory/sub/b.md"]);
    sandbox
        .piped(&["cue", "--from", "-"], r#"{"sub/b.md": ["x"], "z.md": ["y"]}"#)
        .fails(1, "z.md");
    assert_eq!(sandbox.read("memory/sub/b.md"), "Text");
    sandbox.piped(&["cue", "--from", "-"], r#"{"sub/b.md": ["x"]}"#).ok();
    assert_eq!(sandbox.json(&["cue", "--missing"]), json!([]));
}

#[test]
fn a_reversed_decision_shows_its_successor_in_every_layout() {
    for layout in ["five", "seven", "seed"] {
        let sandbox = Sandbox::with_layout(layout);
        sandbox.ok(&["decide", "Host the queue on RabbitMQ", "--why", "familiar"]);
        sandbox.ok(&["decide", "Use Redis streams", "--why", "simpler", "--replaces", "rabbitmq"]);
        sandbox.ok(&[
            "decide",
            "Keep jobs in Postgres",
            "--why",
            "one server fewer",
            "--provisional",
            "--replaces",
            "redis",
        ]);
        has(
            &sandbox.ask("restart the RabbitMQ queue"),
            &["Postgres", "status=\"provisional\"", "date=\"2026-05-20\"", "replaces"],
            &["RabbitMQ", "Redis"],
        );
        has(&sandbox.ok(&["wake", "--all"]), &["Postgres"], &["RabbitMQ", "Redis"]);
        sandbox.ok(&["doctor"]);
        sandbox.ok(&[
            "note",
            "Never drop tables",
            "--why",
            "data",
            "--command",
            "dropdb",
            "--guard",
            "deny",
        ]);
        sandbox
            .run(&["note", "Drop away", "--why", "x", "--replaces", "never drop"])
            .fails(1, "only by hand");
    }
}

#[test]
fn items_open_and_close() {
    let sandbox = Sandbox::new();
    sandbox.ok(&[
        "wait",
        "When we touch the export, add VAT.",
        "--path",
        "src/billing/**",
        "--due",
        "friday",
        "--owner",
        "Sam",
    ]);
    has(
        &sandbox.read("WAITING.md"),
        &[
            "\n- [ ] When we touch the export, add VAT. (paths: src/billing/**; due: 2026-05-22; owner: Sam) <!-- added 2026-05-20 -->\n",
        ],
        &[],
    );
    for (words, day) in [
        ("in 2 weeks", "2026-06-03"),
        ("tomorrow", "2026-05-21"),
        ("wednesday", "2026-05-27"),
        ("1 March", "2027-03-01"),
        ("in a month", "2026-06-20"),
    ] {
        has(&sandbox.ok(&["wait", "Export more", "--due", words, "--dry-run"]), &[day], &[]);
    }
    ["monitor", "03/04/2027", "2027-02-30", "12"]
        .iter()
        .for_each(|words| sandbox.run(&["wait", "x", "--due", words]).fails(2, "--due"));
    sandbox.ok(&["wait", "Export the logo"]);
    sandbox.run(&["done", "export"]).fails(1, "matches 2 open items");
    sandbox.ok(&["done", "logo"]);
    has(&sandbox.read("WAITING.md"), &["- [x] Export the logo (done: 2026-05-20)"], &[]);
    sandbox.run(&["done", "logo"]).fails(1, "done already");
    sandbox.ok(&["wait", "Export the logo"]);
    assert_eq!(sandbox.column(&["list"], "status"), ["open", "open"]);
}

const DOCUMENT: &str = "# Close\n## Summary\nAdded VAT.\n## Next\n- Ask Sam to check it.\n## State\nBilling is done.\n## Decisions\n- Send receipts by SMS. Why: mail bounces. (provisional)\n\
    ## New items\n- When Sam replies, ship it. (owner: Kim)\n## Finished\n- VAT column\n## Narrative\nIt took three tries.\n";

#[test]
fn close_applies_all_or_none_in_every_layout() {
    for layout in ["five", "seven", "seed"] {
        let sandbox = Sandbox::with_layout(layout);
        sandbox.ok(&["wait", "Add the VAT column"]);
        sandbox.ok(&["decide", "Send receipts by mail", "--why", "cheap"]);
        sandbox.ok(&["close", "--summary", "Planted the kestrel.", "--next", "Water it.", "--yes"]);
        let before = sandbox.files();
        let preview = sandbox.piped(&["close", "-"], DOCUMENT);
        has(
            &preview.out,
            &[
                "Planted the kestrel",
                "(before)",
                "Added VAT",
                "contradict",
                "Send receipts by mail",
            ],
            &[],
        );
        preview.fails(1, "--yes");
        for (old, new, cause) in [
            ("VAT column", "no such item", "no open item"),
            ("Added VAT.", "Added VAT [CHECK].", "[CHECK]"),
            ("Added VAT.", "1\n2\n3\n4\n5\n6", "5 is the most"),
            ("check it.", "x\n- And more.", "exactly one"),
            ("Billing is done.", &"x\n".repeat(15), "under 15"),
        ] {
            sandbox.piped(&["close", "-", "--yes"], &DOCUMENT.replace(old, new)).fails(1, cause);
        }
        sandbox
            .piped(&["close", "-", "--yes"], &DOCUMENT.replace("## Finished", "## Finnished"))
            .fails(2, "no part of a close");
        assert_eq!(sandbox.files(), before);
        sandbox.piped(&["close", "-", "--yes"], DOCUMENT).ok();
        sandbox.now.set("2026-05-23T09:00:00");
        has(
            &sandbox.ok(&["wake", "--all"]),
            &[
                "Added VAT.",
                "Ask Sam",
                "Billing is done",
                "When Sam replies",
                "three tries",
                "SMS",
                "3 days ago",
            ],
            &["Water it", "Add the VAT column"],
        );
        has(&sandbox.ok(&["search", "--archive", "water"]), &["Water it"], &[]);
        sandbox.ok(&["close", "--summary", "More.", "--next", "Rest.", "--yes"]);
        has(&sandbox.ok(&["wake", "--all"]), &["Billing is done"], &["Ask Sam"]);
    }
}

#[test]
fn close_says_when_another_session_wrote_the_handoff() {
    let sandbox = Sandbox::new();
    sandbox.start("startup");
    let close = |session: &str, summary: &str| {
        let mut command = sandbox.command(MEMKIT);
        command
            .args(["close", "--summary", summary, "--next", "Go on.", "--yes"])
            .env("CLAUDE_CODE_SESSION_ID", session);
        run(command, b"").ok()
    };
    has(&close("two", "Theirs."), &[], &["Another session"]);
    has(&close("one", "Ours."), &["Another session", "old-handoffs.md"], &[]);
    has(&close("one", "Ours again."), &[], &["Another session"]);
    has(&sandbox.read("memory/archive/old-handoffs.md"), &["Theirs.", "Ours."], &[]);
}
