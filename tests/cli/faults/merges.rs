//! What two branches did to one list, once git's union merge has joined them.

use super::{findings, statuses};
use crate::support::output::{assert_has, assert_lacks};
use crate::support::sandbox::{Layout, Sandbox};

fn merge(sandbox: &Sandbox, ours: impl FnOnce(), theirs: impl FnOnce()) {
    sandbox.commit();
    sandbox.git("branch other");
    ours();
    sandbox.commit();
    sandbox.git("checkout other");
    theirs();
    sandbox.commit();
    sandbox.git("merge main");
}

fn run_all(sandbox: &Sandbox, commands: &[&str]) {
    for command in commands {
        sandbox.ok(command);
    }
}

#[test]
fn what_one_side_finished_and_tidied_stays_over() {
    for layout in Layout::ALL {
        let sandbox = Sandbox::without_imports(layout);
        run_all(&sandbox, &["wait 'Rotate the key'", "decide 'Host it on RabbitMQ' --why known"]);
        let ours =
            ["done rotate", "decide 'Use Postgres' --why simple --replaces rabbitmq", "tidy"];
        let theirs = ["wait 'Call Sam'", "decide 'Paint it green' --why calm"];
        merge(&sandbox, || run_all(&sandbox, &ours), || run_all(&sandbox, &theirs));

        let briefing = sandbox.ok("wake --all");
        assert_lacks(&briefing, "Rotate");
        assert_lacks(&briefing, "Host it on RabbitMQ (status");
        assert_eq!(statuses(&sandbox, "waiting"), ["Rotate the key: done", "Call Sam: open"]);
        let recalled = sandbox.ask("restart RabbitMQ, and host it there");
        assert_has(recalled.context(), "Postgres");
        assert_lacks(recalled.context(), "known");

        sandbox.ok("tidy");
        assert_eq!(statuses(&sandbox, "waiting"), ["Call Sam: open"], "{layout:?}");
    }
}

#[test]
fn an_undated_line_that_comes_back_stays_open_and_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write("WAITING.md", "- [ ] Pay the rent\n");
    run_all(&sandbox, &["done rent", "tidy"]);
    sandbox.append("WAITING.md", "- [ ] Pay the rent\n");
    assert_eq!(statuses(&sandbox, "waiting"), ["Pay the rent: open"]);
    assert_eq!(findings(&sandbox, "unclear"), ["WAITING.md:1"]);
}

#[test]
fn an_item_in_two_versions_is_found() {
    for (ours, theirs) in [
        ("Order the oven (owner: Sam)", "Order the oven (owner: Kim)"),
        ("Order the oven (due: 2027-01-15)", "Order the oven from Alder"),
    ] {
        let sandbox = Sandbox::new();
        run_all(&sandbox, &["wait 'Review PR 12'", "wait 'Review PR 13'", "wait 'Order the oven'"]);
        let edit = |new| sandbox.edit("WAITING.md", "Order the oven", new);
        merge(&sandbox, || edit(ours), || edit(theirs));
        assert_eq!(findings(&sandbox, "merged"), ["WAITING.md:10"], "{theirs}");
    }
}

#[test]
fn two_handoffs_in_a_seed_file_are_noticed() {
    let sandbox = Sandbox::with_layout(Layout::Seed);
    let close = |words| sandbox.ok(&format!("close --summary {words} --next {words} --yes"));
    merge(&sandbox, || _ = close("Ours"), || _ = close("Theirs"));

    assert_eq!(findings(&sandbox, "merged").len(), 1);
    assert_has(sandbox.start("startup").context(), "holds two handoffs");
    assert_has(&close("Both"), "A merge had left two handoffs");
    assert_eq!(findings(&sandbox, "merged"), [""; 0]);
}

#[test]
fn diary_entries_of_one_minute_that_open_alike_stay_whole() {
    for layout in Layout::ALL {
        let sandbox = Sandbox::with_layout(layout);
        let log = |last| _ = sandbox.ok(&format!("log 'Ran the tests.\n{last}'"));
        merge(&sandbox, || log("Ours passed."), || log("Theirs failed."));
        let listed = sandbox.ok("list --kind diary --json");
        assert_has(&listed, r"Ran the tests.\nOurs passed.");
        assert_has(&listed, r"Ran the tests.\nTheirs failed.");
        assert_lacks(&listed, "id:");
    }
}
