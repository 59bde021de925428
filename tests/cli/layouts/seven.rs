//! The `seven` layout, with files as people type them.

use insta::assert_snapshot;

use crate::support::sandbox::{Layout, Sandbox};
use crate::support::scene::Scene;

fn seven_with(file: &str, content: &str) -> Scene {
    let scene = Scene::brief(Sandbox::without_imports(Layout::Seven));
    scene.write(file, content);
    scene
}

#[test]
fn each_plain_line_of_the_decisions_is_a_decision() {
    let mut scene = seven_with(
        "05-decisions.md",
        "3 Sept: switch flour supplier to Alder Mill, because of price; provisional until May\n\
         1 Aug: close on Mondays, because they lose money\n",
    );
    assert_snapshot!(scene.prompt("Draft an email to the flour supplier"), @r#"
    prompt: Draft an email to the flour supplier
    <memory>…
    <entry source="05-decisions.md" line="1" kind="decision" date="3 Sept" status="provisional">
    3 Sept: switch flour supplier to Alder Mill, because of price; provisional until May
    </entry>
    </memory>
    [to the user] memkit: recalled "switch flour supplier to Alder Mill, because of price; provisional…"
    "#);
}

#[test]
fn each_line_of_the_glossary_is_a_note() {
    let mut scene =
        seven_with("03-glossary.md", "The early: the 04:30 bake.\nLevain: our starter.");
    assert_snapshot!(scene.memkit("list"), @r"
    $ memkit list
    03-glossary.md:1  The early: the 04:30 bake.  (note)
    03-glossary.md:2  Levain: our starter.  (note)
    ");
}

const PLAIN_LOOP: &str = "confirm the invoice terms, owner: you, blocked until their reply\n";

#[test]
fn a_plain_open_loop_keeps_its_owner_beside_a_new_item() {
    let scene = seven_with("06-open-loops.md", PLAIN_LOOP);
    scene.ok("wait 'Order trays'");
    assert_eq!(scene.column("list --kind waiting", "owner"), ["you", ""]);
}

#[test]
fn a_plain_open_loop_can_be_finished_and_archived() {
    let mut scene = seven_with("06-open-loops.md", PLAIN_LOOP);
    assert_snapshot!(scene.memkit("done 'invoice terms'").memkit("tidy"), @r"
    $ memkit done 'invoice terms'
    Done: confirm the invoice terms, owner: you, blocked until their reply
    [changed 06-open-loops.md]
    | @@ -1 +1 @@
    | -confirm the invoice terms, owner: you, blocked until their reply
    | +confirm the invoice terms, owner: you, blocked until their reply (done: 2026-05-20)

    $ memkit tidy
    Moved to memory/archive: 1 done item.
    [changed 06-open-loops.md]
    | @@ -1 +0,0 @@
    | -confirm the invoice terms, owner: you, blocked until their reply (done: 2026-05-20)
    [created memory/archive/old-items.md]
    | # Old items
    |
    | ## Done
    |
    | <!-- from 06-open-loops.md -->
    | confirm the invoice terms, owner: you, blocked until their reply (done: 2026-05-20)
    ");
}

#[test]
fn a_loop_that_is_only_partly_finished_is_not_archived() {
    let loops = "- ~~Ask Bob~~ Ask Carla\n- [x] Migrate\n  - [ ] Drop the old tables\n";
    let mut scene = seven_with("06-open-loops.md", loops);
    assert_snapshot!(scene.memkit("tidy").memkit("list"), @r"
    $ memkit tidy
    Nothing to move.

    $ memkit list
    06-open-loops.md:1  ~~Ask Bob~~ Ask Carla  (waiting, open)
    06-open-loops.md:2  Migrate  (waiting, done)
    06-open-loops.md:3  Drop the old tables  (waiting, open)
    ");
}

#[test]
fn the_opening_prompt_says_which_files_are_empty_or_missing() {
    let mut scene = seven_with("03-glossary.md", "Levain: our starter.\n");
    std::fs::remove_file(scene.root.join("02-rules.md")).unwrap();
    assert_snapshot!(scene.memkit("prompt open"));
}

const RULES: &str = "# Rules\nSam does not want us to\nsend invoices on Fridays.\n\n\
    ## Never\n- Email customers directly\n";

#[test]
fn a_rule_is_recalled_with_its_heading() {
    assert_snapshot!(seven_with("02-rules.md", RULES).prompt("email customers directly"), @r#"
    prompt: email customers directly
    <memory>…
    <entry source="02-rules.md" line="6" kind="note">
    Email customers directly
    (Never)
    </entry>
    </memory>
    [to the user] memkit: recalled "Email customers directly"
    "#);
}

#[test]
fn a_wrapped_rule_is_recalled_whole() {
    assert_snapshot!(seven_with("02-rules.md", RULES).prompt("send invoices on Fridays"), @r#"
    prompt: send invoices on Fridays
    <memory>…
    <entry source="02-rules.md" line="2" kind="note">
    Sam does not want us to
    send invoices on Fridays.
    </entry>
    </memory>
    [to the user] memkit: recalled "Sam does not want us to"
    "#);
}

#[test]
fn a_new_rule_does_not_fall_under_the_last_heading() {
    let mut scene = seven_with("02-rules.md", RULES);
    scene.ok("note 'Greet the kestrel warmly' --why manners");
    assert_snapshot!(scene.prompt("greet the kestrel"), @r#"
    prompt: greet the kestrel
    <memory>…
    <entry source="02-rules.md" line="10" kind="note" date="2026-05-20">
    Greet the kestrel warmly **Why:** manners
    </entry>
    </memory>
    [to the user] memkit: recalled "Greet the kestrel warmly"
    "#);
}

const DECISIONS: &str = "## Use Vite for bundling\nIt is quick.\n\n### Turned down\n- Webpack\n\n\
    ## Use Jest\nStatus: rejected\n";

#[test]
fn a_heading_and_all_below_it_are_one_decision() {
    assert_snapshot!(seven_with("05-decisions.md", DECISIONS).memkit("list"), @r"
    $ memkit list
    05-decisions.md:1  Use Vite for bundling  (decision)
    05-decisions.md:7  Use Jest  (decision, superseded)
    ");
}

#[test]
fn a_replaced_decision_is_archived_whole_and_leads_to_its_successor() {
    let mut scene = seven_with("05-decisions.md", DECISIONS);
    scene.ok("decide 'Ship plain modules' --why 'no build' --replaces vite");
    assert_snapshot!(scene.memkit("tidy").prompt("use Vite for bundling"));
}
