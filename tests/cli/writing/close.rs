//! `close` writes all of a session's ending, or none of it.

use insta::assert_snapshot;

use crate::support::output::Output;
use crate::support::sandbox::{Layout, Sandbox};
use crate::support::scene::Scene;

/// Has a part of each kind, so that a refusal has much that it could write by mistake.
const DOCUMENT: &str = "# Close\n\
    ## Summary\nAdded VAT.\n\
    ## Next\n- Ask Sam to check it.\n\
    ## State\nBilling is done.\n\
    ## Decisions\n- Send receipts by SMS. Why: mail bounces. (provisional)\n\
    ## New items\n- When Sam replies, ship it. (owner: Kim)\n\
    ## Finished\n- VAT column\n\
    ## Narrative\nIt took three tries.\n";

/// A pack with the item that [`DOCUMENT`] finishes, and an earlier handoff.
fn before_the_close(layout: Layout) -> Sandbox {
    let sandbox = Sandbox::with_layout(layout);
    sandbox.ok("wait 'Add the VAT column'");
    sandbox.ok("close --summary 'Planted the kestrel.' --next 'Water it.' --yes");
    sandbox
}

/// What comes of [`DOCUMENT`] with `old` replaced by `new`. It must be the same in every layout.
#[track_caller]
fn close_with(old: &str, new: &str) -> String {
    let [first, others @ ..] = Layout::ALL.map(|layout| {
        let mut scene = Scene::brief(before_the_close(layout));
        scene.memkit_with_input("close - --yes", &DOCUMENT.replace(old, new)).to_string()
    });
    for other in others {
        assert_eq!(other, first);
    }
    first
}

#[test]
fn the_state_outlasts_a_close_that_gives_none() {
    for layout in Layout::ALL {
        let sandbox = Sandbox::with_layout(layout);
        sandbox.ok("close --summary First. --next Go. --state 'Billing is done.' --yes");
        sandbox.ok("close --summary Planted. --next Water. --yes");

        let briefing = sandbox.ok("wake --all");
        for said in ["Billing is done.", "Planted.", "Water."] {
            assert!(briefing.contains(said), "{layout:?} lacks {said}: {briefing}");
        }
    }
}

#[test]
fn finishing_an_unknown_item_is_refused() {
    assert_snapshot!(close_with("VAT column", "no such item"), @r"
    $ memkit close - --yes
    ! error: no open item matches `no such item`; `memkit list --kind waiting` shows them all
    [exit status 1]
    ");
}

#[test]
fn a_claim_still_to_be_checked_is_refused() {
    assert_snapshot!(close_with("Added VAT.", "Added VAT [CHECK]."));
}

#[test]
fn a_summary_of_six_lines_is_refused() {
    assert_snapshot!(close_with("Added VAT.", "1\n2\n3\n4\n5\n6"));
}

#[test]
fn two_next_actions_are_refused() {
    assert_snapshot!(close_with("check it.", "check it.\n- And more."));
}

#[test]
fn a_state_of_fifteen_lines_is_refused() {
    assert_snapshot!(close_with("Billing is done.", &"x\n".repeat(15)), @r"
    $ memkit close - --yes
    ! error: the state has 15 lines, and it must stay under 15; shorten it
    [exit status 1]
    ");
}

#[test]
fn a_mistyped_heading_is_refused() {
    assert_snapshot!(close_with("## Finished", "## Finnished"));
}

#[test]
fn a_decision_may_be_provisional() {
    for layout in Layout::ALL {
        let sandbox = before_the_close(layout);
        sandbox.piped("close - --yes", DOCUMENT).ok();
        assert_eq!(sandbox.column("list --kind decision", "status"), ["provisional"], "{layout:?}");
    }
}

#[test]
fn a_new_decision_is_shown_beside_one_that_it_may_contradict() {
    let sandbox = before_the_close(Layout::Five);
    sandbox.ok("decide 'Send receipts by mail' --why cheap");

    let preview = sandbox.piped("close -", DOCUMENT).out;
    let below_the_diffs = &preview[preview.find("Recorded decisions").unwrap()..];
    assert_snapshot!(below_the_diffs, @r"
    Recorded decisions that this touches; check that it doesn't contradict them:
      memory/send-receipts-by-mail.md (decision, 2026-05-20): Send receipts by mail
    ");
}

#[test]
fn search_finds_the_replaced_handoff_in_the_archive() {
    for layout in Layout::ALL {
        let sandbox = before_the_close(layout);
        sandbox.piped("close - --yes", DOCUMENT).ok();

        let sources = sandbox.column("search --archive water", "source");
        assert_eq!(sources, ["memory/archive/old-handoffs.md"], "{layout:?}");
    }
}

/// Closes the client's session `session`, and gives what was printed apart from the diffs.
fn close_as(sandbox: &Sandbox, session: &str, summary: &str) -> String {
    let mut command = sandbox.memkit_command(&format!("close --summary {summary} --next x --yes"));
    command.env("CLAUDE_CODE_SESSION_ID", session);
    let printed = Output::of(command, "").ok();

    let said = printed.lines().filter(|line| line.starts_with(char::is_alphabetic));
    said.collect::<Vec<_>>().join("\n")
}

#[test]
fn close_says_once_that_another_session_wrote_the_handoff() {
    let sandbox = Sandbox::new();
    sandbox.start("startup");

    let replies = [
        close_as(&sandbox, "two", "Kestrel."),
        close_as(&sandbox, "one", "Otter."),
        close_as(&sandbox, "one", "Heron."),
    ];
    assert_snapshot!(replies.join("\n\n"));

    let archived = sandbox.column("search --archive kestrel otter", "source");
    assert_eq!(archived, ["memory/archive/old-handoffs.md"; 2]);
}
