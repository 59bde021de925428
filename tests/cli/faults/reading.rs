//! A file as people keep it gives the same entries as ours.

use serde_json::json;

use super::{findings, statuses, with_file};
use crate::support::output::{assert_has, assert_lacks};
use crate::support::sandbox::{Layout, Sandbox, numbered_lines};

#[test]
fn a_decision_record_has_its_title_date_status_and_successor() {
    let record = |status: &str| {
        format!(
            "<!-- lint off -->\n# 2. Ship by FTP\n\nDate: 2024-02-01\n\n{status}\n\n## Decision\n\nUse FTP.\n"
        )
    };
    let sandbox = with_file("memory/0003-rsync.md", "# 3. Ship by rsync\n");
    for (status, expected) in [
        ("## Status\n\nAccepted", "final"),
        ("## Status\n\nProposed", "provisional"),
        ("* Status: rejected", "superseded"),
        ("**Status:** Deprecated", "superseded"),
        ("Status\n------\nAccepted\n\nSuperceded by [3](0003-rsync.md)", "superseded"),
        ("## Status\n\nSuperseded by [3. Ship by rsync](0003-rsync.md)", "superseded"),
    ] {
        sandbox.write("memory/0002-ftp.md", record(status));
        let note = sandbox.json("show 0002-ftp.md");
        let read = [&note["title"], &note["date"], &note["kind"], &note["status"]];
        assert_eq!(read, ["2. Ship by FTP", "2024-02-01", "decision", expected], "{status}");
    }
    assert_eq!(sandbox.column("search FTP", "title"), ["3. Ship by rsync"]);
}

#[test]
fn a_list_may_have_any_kind_of_heading() {
    for done in
        ["## Сделано", "Done\n----", "Done\n---", "Done:", "**Erledigt**", "## Done\n### March"]
    {
        let sandbox = with_file("WAITING.md", &format!("To do\n-----\n- Call\n\n{done}\n- Pay\n"));
        assert_eq!(statuses(&sandbox, "waiting"), ["Call: open", "Pay: done"], "{done}");
    }
}

#[test]
fn a_row_is_ticked_where_the_table_keeps_that_and_is_archived_with_its_header() {
    for (header, row, ticked) in [
        (
            "| # | Item | Status | Owner |",
            "| 1 | Call | open | Kim |",
            "| 1 | Call (done: 2026-05-20) | done | Kim |",
        ),
        ("| Item | Status |", "| Call | ask Sam |", "| Call (done: 2026-05-20) | ask Sam |"),
        ("| | Item |", "| [ ] | Call |", "| [x] | Call (done: 2026-05-20) |"),
        ("Item | Done", "Call | no", "Call (done: 2026-05-20) | yes"),
    ] {
        let sandbox = with_file("WAITING.md", &format!("{header}\n|---|---|\n{row}\n"));
        assert_eq!(statuses(&sandbox, "waiting"), ["Call: open"], "{row}");
        sandbox.ok("done call");
        assert_eq!(statuses(&sandbox, "waiting"), ["Call: done"], "{row}");
        sandbox.ok("tidy");
        assert_has(
            &sandbox.read("memory/archive/old-items.md"),
            &format!("{header}\n|---|---|\n{ticked}"),
        );
    }
}

#[test]
fn the_parts_of_a_decision_are_one_entry() {
    let parts = "## Decision\n* Bake at night.\n## Rationale\n* Power is cheaper.\n";
    let named = "## Ovens\n### Context\nTwo.\n### Decision\nGas.\n### Status\nRejected\n";
    let sandbox =
        with_file("05-decisions.md", &format!("{parts}{}{named}", parts.replace("night", "home")));
    assert_eq!(
        statuses(&sandbox, "decision"),
        ["Bake at night.: final", "Bake at home.: final", "Ovens: superseded"]
    );
    assert_has(&sandbox.column("list", "body")[0], "Power is cheaper.");
    assert_lacks(&sandbox.run("doctor").out, "with no why");
}

#[test]
fn dates_are_read_from_labels_and_in_the_order_of_their_file() {
    for file in ["DIARY.md", "05-decisions.md", "memory/a.md"] {
        let sandbox = with_file(file, "## Refunds\n\n**Date:** 2026-03-05\n\nWe pay in a week.\n");
        assert_eq!(sandbox.column("list", "date"), ["2026-03-05"], "{file}");
    }
    for (file, line) in [("DIARY.md", "## {}\nWork\n"), ("05-decisions.md", "- {}: Use gas\n")] {
        for dates in [["27-02-2026", "02-03-2026"], ["2/27/26", "3/2/26"]] {
            let sandbox = with_file(file, &dates.map(|date| line.replace("{}", date)).concat());
            assert_eq!(sandbox.column("list", "date"), ["2026-02-27", "2026-03-02"], "{file}");
        }
    }
}

#[test]
fn triggers_are_what_a_yaml_parser_reads() {
    for front in [
        "metadata: {commands: [git push], guard: deny}",
        "\"commands\": [\"git push\"]\n'guard': deny",
        "commands:\n  - git push #why\nguard: deny #always",
        "commands: |\n  git push\nguard: deny",
        "commands:\n  - git\n    push\nguard: deny",
        "risky: &risky [git push]\ncommands: *risky\nguard: deny",
        "{\"commands\": [\"git push\"], \"guard\": \"deny\"}",
        "description: not: YAML\ncommands: >-\n  git push\nguard: deny",
    ] {
        let sandbox = with_file("memory/a.md", &format!("---\n{front}\n---\nNo.\n"));
        let triggers = &sandbox.json("show a.md")["triggers"];
        assert_eq!(
            (&triggers["commands"], &triggers["guard"]),
            (&json!(["git push"]), &json!("deny")),
            "{front}"
        );
    }
}

#[test]
fn an_encoded_link_leads_to_its_note() {
    let sandbox = with_file("memory/café.md", "Open at nine.");
    sandbox.write("memory/MEMORY.md", "- [Cafe](caf%C3%A9.md)\n");
    assert_eq!(sandbox.column("list", "source"), ["memory/café.md"]);
}

#[test]
fn stray_bytes_hide_nothing_and_are_kept() {
    let sandbox = with_file(
        "WAITING.md",
        "- [ ] Ca\0ll\n\x1b[32m- [x] Pay\x1b[0m\n- \x1b[1m[ ]\x1b[0m Rest\n",
    );
    sandbox.ok("done rest");
    assert_eq!(statuses(&sandbox, "waiting"), ["Call: open", "Pay: done", "Rest: done"]);
    assert_has(&sandbox.read("WAITING.md"), "Ca\0ll\n\x1b[32m");
}

#[test]
fn search_finds_the_handoff_and_names_with_signs() {
    for layout in Layout::ALL {
        let sandbox = Sandbox::with_layout(layout);
        sandbox.ok("close --summary Worked. --next 'Feed the kestrel.' --yes");
        let found = &sandbox.json("search kestrel")[0];
        let id = format!("{}:{}", found["source"].as_str().unwrap(), found["line"]);
        assert_has(&sandbox.ok(&format!("show {id}")), "Feed the kestrel.");
    }
    let sandbox = with_file("memory/a.md", "The engine is in C++.");
    sandbox.write("memory/b.md", "The editor is in C#.");
    assert_eq!(sandbox.column("search C++", "source"), ["memory/a.md"]);
    assert_eq!(sandbox.column("search c#", "source"), ["memory/b.md"]);
}

#[test]
fn a_long_handoff_keeps_its_next_action() {
    let state = numbered_lines(400, |number| format!("- Line {number} of a very long state."));
    let sandbox =
        with_file("WAKE-UP.md", &format!("## State\n{state}\n## Next action\nFeed the kestrel.\n"));
    assert_has(
        sandbox.start("startup").context(),
        "see the file]\n## Next action\nFeed the kestrel.",
    );
    assert_eq!(findings(&sandbox, "too-long"), ["WAKE-UP.md:1"]);
}

#[test]
fn a_promise_with_a_past_date_is_due() {
    let sandbox = Sandbox::new();
    assert_has(&sandbox.ok("wait 'Renew the lease by 1 May 2026'"), "comes up on 2026-05-01");
    assert_eq!(sandbox.ok("wait 'Find the invoice from 1 May 2026'"), "Added to WAITING.md.\n");
}

#[test]
fn a_layouts_file_may_be_kept_with_the_notes() {
    let sandbox = with_file("02-rules.md", "- Be brief\n");
    sandbox.write("memory/06-open-loops.md", "- [ ] Call\n- [ ] Pay\n");
    assert_eq!(statuses(&sandbox, "waiting"), ["Call: open", "Pay: open"]);
    assert_eq!(statuses(&sandbox, "note"), ["Be brief: final"]);
}
