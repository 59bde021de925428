//! The review page, `stats` and `doctor` give the same figures.

use regex_lite::Regex;
use serde_json::json;

use crate::support::output::{assert_has, assert_lacks};
use crate::support::sandbox::{MIGRATE, Sandbox};

fn figure(page: &str, name: &str) -> u64 {
    let name = &name.replace('/', "&#x2f;");
    let pattern = Regex::new(&format!(r#"data-figure="{name}">([\d,]+)<"#));
    pattern.unwrap().captures(page).expect(name)[1].replace(',', "").parse().unwrap()
}

#[test]
fn the_page_stats_and_doctor_agree() {
    let sandbox = Sandbox::example();
    sandbox.ok("init");
    sandbox.write("memory/unlisted.md", "Refunds are in src/refunds.py.\n");
    // The first day is before those of the chart.
    for now in ["2026-04-20T10:00:00", "2026-05-19T10:00:00", "2026-05-20T10:00:00"] {
        sandbox.now.set(now);
        sandbox.start("startup");
        sandbox.ask(MIGRATE);
        sandbox.ask("thanks");
    }

    let (page, stats) = (sandbox.review(), sandbox.json("stats"));
    let parts = ["parts/loaded", "parts/briefings", "parts/recalls"];
    for name in ["start_tokens", "all_tokens", "prompts", "spoke"].iter().chain(&parts) {
        assert!(figure(&page, name) > 0, "{name}");
        assert_eq!(stats.pointer(&format!("/{name}")), Some(&json!(figure(&page, name))), "{name}");
    }
    assert_eq!(figure(&page, "all_tokens"), parts.map(|it| figure(&page, it)).iter().sum::<u64>());
    assert_has(&page, "Since 2026-04-20");
    assert_has(&sandbox.ok("stats"), "Since 2026-04-20");
    let unused = stats["never_recalled"].as_array().unwrap();
    assert_eq!(page.matches(" unrecalled\"").count(), unused.len());

    let doctor = sandbox.run("doctor").out;
    let start = format!("costs about {} tokens", figure(&page, "start_tokens"));
    assert_has(&doctor, &start);
    assert_has(&sandbox.ok("stats"), &start);
    assert_has(&doctor, &format!("\n{} findings", figure(&page, "findings")));
}

#[test]
fn only_what_doctor_finds_is_stale_and_like_findings_are_one_row() {
    let sandbox = Sandbox::new();
    sandbox.write("src/main.py", "");
    for name in ["ant", "bee", "cat", "dog", "eel"] {
        sandbox.write(format!("memory/far-{name}.md"), format!("See {name}/elsewhere.py.\n"));
        sandbox.write(format!("memory/near-{name}.md"), format!("The {name}: src/{name}.py.\n"));
    }
    let page = sandbox.review();
    assert_eq!(sandbox.run("doctor").out.matches("no longer exists").count(), 5);
    assert_eq!(page.matches("class=\"mark stale\"").count(), 5);
    assert_has(&page, "Needs you <span>1</span>");
    assert_eq!(page.matches("doctor --fix</code>").count(), 1);
}

#[test]
fn a_notes_count_follows_it_through_a_rename_and_back() {
    let sandbox = Sandbox::new();
    sandbox.ok("note 'Migration backups' --why loss --command alembic");
    sandbox.bash("alembic upgrade");
    sandbox.ask("what about the migration backups?");
    for (command, file) in [
        ("edit backups --title 'Dump first'", "memory/dump-first.md"),
        ("undo", "memory/migration-backups.md"),
    ] {
        sandbox.ok(command);
        assert_eq!(sandbox.json("stats")["most_recalled"], json!([{"source": file, "count": 2}]));
        assert_lacks(&sandbox.review(), "never yet");
    }
    sandbox.ok("edit backups --private");
    assert_has(&sandbox.review(), "2 ×, last on");
}

#[test]
fn what_is_new_is_of_the_last_seven_days() {
    let sandbox = Sandbox::new();
    sandbox.ok("note Releases --why risk --command 'npm publish' --guard deny");
    sandbox.write("memory/twice.md", "---\nname: Twice\ndate: 2026-05-20\ntold: 2\n---\nAgain.\n");
    sandbox.bash("npm publish");
    for (now, count) in [("2026-05-26T10:00:00", 1), ("2026-05-27T10:00:00", 0)] {
        sandbox.now.set(now);
        let page = sandbox.review();
        assert_eq!(["learned", "told_again", "stops"].map(|it| figure(&page, it)), [count; 3]);
    }
}
