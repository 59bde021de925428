//! `tidy`, `doctor` and `stats`.

use serde_json::json;

use crate::sandbox::*;

fn findings(sandbox: &Sandbox) -> Vec<String> {
    let described = |found: &serde_json::Value| {
        format!(
            "{} {}:{}",
            found["check"].as_str().unwrap(),
            found["file"].as_str().unwrap(),
            found["line"]
        )
    };
    let mut findings: Vec<String> =
        sandbox.json(&["doctor"])["findings"].as_array().unwrap().iter().map(described).collect();
    findings.sort();
    findings
}

#[test]
fn tidy_moves_what_is_over_and_the_archive_finds_it() {
    let sandbox = Sandbox::copy_of("example");
    sandbox.write(
        "DIARY.md",
        format!(
            "## 2025-01-01\nThe kestrel outage.\n\n{}",
            sandbox.read("DIARY.md").replace("# Diary\n", "")
        ),
    );
    sandbox.ok(&["wait", "Renew the domain"]);
    sandbox.now.set("2026-09-01T10:00:00");
    has(
        &sandbox.ok(&["tidy"]),
        &["1 done item, 1 superseded entry, 1 old diary entry", "Stale", "Renew the domain"],
        &["VAT"],
    );
    assert_eq!(
        sandbox.column(&["list", "--kind", "diary"], "date"),
        ["2026-04-09", "2026-04-15", "2026-04-16"]
    );
    for (words, file) in [
        ("kestrel", "old-diary.md"),
        ("staging key", "old-items.md"),
        ("sendgrid", "mail-goes-through-sendgrid.md"),
    ] {
        assert_eq!(
            sandbox.column(&["search", "--archive", words], "source"),
            [format!("memory/archive/{file}")]
        );
    }
    assert_eq!(sandbox.ask("the kestrel outage"), "");
    // A merge may bring the archived note's index line back.
    sandbox.write(
        "memory/MEMORY.md",
        sandbox.read("memory/MEMORY.md")
            + "- [SendGrid](mail-goes-through-sendgrid.md) — mail through SendGrid\n",
    );
    has(
        &(sandbox.ask("does mail go through SendGrid?") + &sandbox.start("startup")),
        &["Postmark"],
        &["SendGrid"],
    );
    has(&sandbox.ok(&["tidy"]), &["Nothing to move"], &[]);
}

#[test]
fn doctor_finds_each_kind_of_trouble_and_mends_the_index() {
    let sandbox = Sandbox::new();
    let twin = "Moor the zeppelin in the hangar before any storm arrives.";
    sandbox
        .write(
            "memory/MEMORY.md",
            "- [A](a.md)\n- [Gone](gone.md) — the kestrel\n- [C](c.md)\n- [D](d.md)\n",
        )
        .write("memory/a.md", twin)
        .write("memory/b.md", format!("{twin} Always."));
    sandbox
        .write(
            "memory/c.md",
            "---\ntype: feedback\npaths: ['src/[a']\ncommands: [a && b]\nguard: sometimes\n---\nSee `src/old.rs`.",
        )
        .write("src/new.rs", "");
    sandbox
        .write("memory/d.md", format!("<<<<<<< HEAD\n{}\n", token()))
        .write("AGENTS.md", "Ours.")
        .write("WAITING.md", "- Pay (due: soon)");
    let lasting = [
        "agents-hidden AGENTS.md:1",
        "conflict memory/d.md:1",
        "duplicate memory/b.md:1",
        "missing-file memory/c.md:7",
        "no-why memory/c.md:1",
        "secret memory/d.md:2",
        "trigger memory/c.md:1",
        "trigger memory/c.md:1",
        "unreadable WAITING.md:1",
        "unreadable memory/c.md:1",
    ];
    let mut all =
        [&lasting[..], &["dead-link memory/MEMORY.md:2", "not-in-index memory/b.md:1"]].concat();
    all.sort();
    assert_eq!(findings(&sandbox), all);
    let fixed = sandbox.run(&["doctor", "--fix"]);
    assert!(
        fixed.code == 1
            && fixed.out.contains("tokens at every start")
            && !fixed.out.contains(&token())
    );
    assert_eq!(findings(&sandbox), lasting);
    has(&sandbox.ok(&["search", "--archive", "kestrel"]), &["gone.md"], &[]);
}

#[test]
fn doctor_checks_the_installation_and_the_length_of_an_index() {
    let (sandbox, file) = (Sandbox::new(), ".claude/settings.local.json");
    let (good, hook) = (sandbox.read(file), json!(HOOK).to_string());
    let moved = good.replace(&hook, &json!(sandbox.home.join("memkit-recall")).to_string());
    for (settings, expected) in
        [("{}", "not installed"), ("{,}", "not valid JSON"), (&moved, "doesn't exist")]
    {
        has(&sandbox.write(file, settings).run(&["doctor"]).out, &[expected], &["All is well"]);
    }
    sandbox.ok(&["init"]);
    assert_eq!(sandbox.read(file), good);
    sandbox.write(".claude/settings.json", sandbox.read(source("hooks/settings.example.json")));
    sandbox.write(
        sandbox.client_folder(&sandbox.root).join("memory/MEMORY.md"),
        (0..201).map(|n| format!("- Fact {n}\n")).collect::<String>(),
    );
    has(
        &sandbox.run(&["doctor"]).out,
        &["installed twice", "MEMORY.md:201", "the client loads only"],
        &[],
    );
}

#[test]
fn stats_count_without_keeping_any_prompt() {
    let sandbox = Sandbox::copy_of("example");
    ["run the migration on production, kestrel", "thanks", "a migration on production again"]
        .iter()
        .for_each(|prompt| _ = sandbox.ask(prompt));
    let stats = sandbox.json(&["stats"]);
    assert_eq!(
        (&stats["prompts"], &stats["spoke"], &stats["most_recalled"]),
        (
            &json!(3),
            &json!(2),
            &json!([{"source": "memory/migrations-need-a-backup.md", "count": 2}])
        )
    );
    has(&sandbox.ok(&["stats"]), &["2026-05-20  ██░  2 of 3", "Never recalled: 6"], &[]);
    let kept = walkdir::WalkDir::new(&sandbox.home)
        .into_iter()
        .flatten()
        .filter_map(|file| std::fs::read(file.path()).ok());
    has(&String::from_utf8_lossy(&kept.flatten().collect::<Vec<u8>>()), &[], &["kestrel"]);
}
