//! Open work that stands within what is done or old stays in view.

use super::{assert_refused, findings, statuses, with_file};
use crate::support::output::assert_has;
use crate::support::sandbox::Sandbox;

#[test]
fn tidy_keeps_it() {
    for list in [
        "| Task | Status |\n|---|---|\n| Eta | 50% complete |\n",
        "## 80% done\n- Eta\n",
        "## Done\n- Zeta\n\nStill to do:\n- Eta\n",
        "## Done\n### Follow-ups\n- Eta\n",
        "- [x] Backend\n  - TODO: Eta\n",
    ] {
        let sandbox = with_file("WAITING.md", list);
        sandbox.ok("tidy");
        assert_has(&sandbox.read("WAITING.md"), "Eta");
    }

    let days = [1, 2, 3, 4, 5].map(|day| format!("## 2020-01-0{day}\nDay {day}\n\n")).concat();
    let sandbox = with_file("DIARY.md", &days.replace("Day 1", "- [ ] Refund Lee"));
    assert_has(&sandbox.ok("tidy"), "open box or a TODO in the text: 1 entry, such as DIARY.md:1");
    assert_eq!(sandbox.read("DIARY.md").matches("## ").count(), 4);
}

#[test]
fn close_names_what_leaves_with_the_handoff() {
    let sandbox = with_file("WAKE-UP.md", "## Next steps\n- [ ] Refund Lee\n- [ ] Call Sam\n");
    let said = sandbox.ok("close --summary Paid. --next 'Call Sam.' --yes");
    assert_has(&said, "keeps one in view:\n  Refund Lee\n");
}

#[test]
fn doctor_names_an_item_that_is_both_open_and_done() {
    let sandbox = with_file("WAITING.md", "## Now\n- [ ] Beta\n\n## Done\n- [x] Beta\n");
    assert_eq!(findings(&sandbox, "merged"), ["WAITING.md:2"]);
}

#[test]
fn another_version_number_is_another_item() {
    let sandbox = with_file("WAITING.md", "- [ ] Upgrade to 1.2.3\n");
    assert_refused(&sandbox, "done 'Upgrade to 1.2'", "no open item matches");
}

#[test]
fn a_decision_is_withdrawn_only_by_its_own_status() {
    for (text, expected) in [
        ("## Use Go\nWe dropped Rust.\n", "Use Go: final"),
        ("## Use X\n### Alternatives\n#### GraphQL\nStatus: rejected\n", "Use X: final"),
        ("## Use X\nStatus: Superseded in part by [5](5.md)\n", "Use X: final"),
        ("## Use X\nStatus: ~~Accepted~~ Superseded\n", "Use X: superseded"),
        ("| Decision | Status |\n|---|---|\n| Use X | accepted |\n", "Use X: final"),
    ] {
        let sandbox = Sandbox::with_layout(crate::support::sandbox::Layout::Seven);
        sandbox.write("05-decisions.md", text);
        assert_eq!(statuses(&sandbox, "decision"), [expected], "{text}");
    }
}

#[test]
fn an_index_line_with_words_of_its_own_is_archived() {
    let sandbox = with_file("memory/deploy.md", "Deploy notes for the user on Friday\n");
    sandbox.write("memory/MEMORY.md", "- [Deploy](deploy.md) — not for use on Friday\n");
    sandbox.ok("note 'Ship on Monday' --why calm --replaces deploy");
    assert_has(&sandbox.read("memory/archive/old-notes.md"), "not for use on Friday");
}
