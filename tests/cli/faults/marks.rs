//! An explicit mark outranks every guess. What is a guess stays where it is, and `doctor` names it.

use super::{assert_refused, findings, statuses, with_file};
use crate::support::output::{assert_has, assert_lacks};
use crate::support::sandbox::Sandbox;

#[test]
fn what_only_sounds_done_stays_open() {
    for (text, is_unclear) in [
        ("- [ ] Call the bank (closed on Mondays)", false),
        ("- [ ] Read [Closed captions](https://example.com)", false),
        ("- [ ] Ship\n  - status: completely blocked", false),
        ("- [ ] Ship\n  - Done: the parser", false),
        ("- [ ] Reopened (done: 2026-01-09)", false),
        ("## Closed beta\n- [ ] Invite testers", false),
        ("- Ship (status: completely blocked)", false),
        ("- Fix `resolve(done)`", false),
        ("## Done\n- [ ] Invite testers", true),
        ("- [ ] ~~Invite testers~~", true),
        ("- [-] Invite testers", true),
        ("- Call the bank (closed on Mondays)", true),
        ("- CLOSED sign for the door", true),
        ("## Closed beta\n- Invite testers", true),
    ] {
        let sandbox = with_file("WAITING.md", text);
        assert_eq!(sandbox.ok("tidy"), "Nothing to move.\n", "{text}");
        assert_eq!(sandbox.column("list", "status"), ["open"], "{text}");
        assert_eq!(findings(&sandbox, "unclear").len(), usize::from(is_unclear), "{text}");
    }
}

#[test]
fn what_only_sounds_withdrawn_stays_in_force() {
    for (file, text) in [
        ("02-rules.md", "- Check the pin order (reversed on rev B boards)"),
        ("02-rules.md", "- DEPRECATED: never call load()"),
        ("05-decisions.md", "- Use uv, because pip was superseded by it here"),
        ("memory/a.md", "---\nstatus: rejected twice by the store\n---\nResubmit."),
        ("memory/a.md", "# App review\nStatus: rejected\n"),
    ] {
        let sandbox = with_file(file, text);
        assert_eq!(sandbox.ok("tidy"), "Nothing to move.\n", "{text}");
        assert_eq!(sandbox.column("list", "status"), ["final"], "{text}");
    }
}

#[test]
fn prose_beside_boxes_is_no_item_even_once_they_are_gone() {
    let text = "# To do\n\n## Things that block the opening\n\nWe can't trade until these are in.\n\n\
        - [ ] Order the oven\n- [ ] Hire a driver\n\nAsk Sam if in doubt.\n\n---\n\
        [Home](README.md) · [Plan](plan.md)\n\n[1]: https://example.com\n";
    let sandbox = with_file("WAITING.md", text);
    sandbox.ok("done oven");
    assert_eq!(statuses(&sandbox, "waiting"), ["Order the oven: done", "Hire a driver: open"]);

    sandbox.ok("done driver");
    assert_has(&sandbox.ok("tidy"), "2 done items");
    assert_eq!(statuses(&sandbox, "waiting"), [""; 0]);
    assert_has(&sandbox.read("WAITING.md"), "We can't trade until these are in.");
}

#[test]
fn every_box_is_an_item_and_keeps_its_parents() {
    let text =
        "Client\n    [x]HTML\n        [x]link css\n        []table\n## [x] Server\n- [ ] Route\n";
    let sandbox = with_file("WAITING.md", text);
    sandbox.ok("tidy");
    assert_eq!(
        statuses(&sandbox, "waiting"),
        ["HTML: done", "table: open", "Server: done", "Route: open"]
    );
}

#[test]
fn a_date_within_an_entry_starts_no_entry() {
    for part in [
        "### Same cause as on 2024-03-02\nThe disk.",
        "### 2024-03-02 incident\nThe disk.",
        "**2024-03-02** was the same.",
        "```\n## 2024-03-02\n```",
        "```md\n## 2024-03-02 10:00\nOld.\n<!-- id:abc123 -->\n```",
        "```\nlog:\n## 2024-03-02 10:00\n```",
    ] {
        let text = format!(
            "## 2026-05-16\nA.\n## 2026-05-17\nB.\n## 2026-05-18\nC.\n## 2026-05-19\nOutage.\n\n{part}\n"
        );
        let sandbox = with_file("DIARY.md", &text);
        assert_eq!(sandbox.ok("tidy"), "Nothing to move.\n", "{part}");
        assert_eq!(sandbox.column("list", "date").len(), 4, "{part}");
    }
}

#[test]
fn future_dates_take_no_place_in_the_briefing() {
    let sandbox =
        with_file("DIARY.md", "## 2027-01-01\nA.\n## 2027-02-01\nB.\n## 2027-03-01\nC.\n");
    sandbox.ok("log 'Done today.'");
    let briefing = sandbox.ok("wake --all");
    assert_has(&briefing, "Done today.");
    assert_lacks(&briefing, "2027");
}

#[test]
fn a_subcommand_that_we_lack_is_not_saved() {
    let sandbox = Sandbox::new();
    for arguments in
        ["wait list", "log show", "wait LS", "note list --type project", "decide list --why y"]
    {
        assert_refused(&sandbox, arguments, "`memkit list`");
    }
    sandbox.piped("log -", "list").ok();
}
