//! `undo` and the journal, when changes are also made in the background.

use crate::support::in_process::InProcess;
use crate::support::output::{assert_has, assert_lacks};
use crate::support::sandbox::{Sandbox, text_under};

/// The journal keeps this many changes of each kind.
const KEPT: usize = 200;

fn private_text(sandbox: &Sandbox) -> String {
    text_under(&sandbox.own("packs"))
}

#[test]
fn only_its_number_undoes_a_background_change() {
    let sandbox = Sandbox::new();
    sandbox.ok("log Worked.");
    InProcess::new(&sandbox).note_in_background("Lint first").unwrap();

    assert_has(sandbox.ok("undo --list").lines().next().unwrap(), "Lint first  (background; ");
    assert_has(&sandbox.ok("undo"), "(log: Worked.)");
    assert_has(&sandbox.ok("undo 3"), "Lint first");
    assert_lacks(&private_text(&sandbox), "Lint first");
    let list = sandbox.json("undo --list");
    let marks = list.as_array().unwrap().iter().map(|change| change["background"] == true);
    assert_eq!(marks.collect::<Vec<_>>(), [true, false, true, false, false]);
}

#[test]
fn a_private_note_is_undone_whoever_started_the_index() {
    for earlier in [None, Some("Lint first")] {
        let sandbox = Sandbox::new();
        let memkit = InProcess::new(&sandbox);
        earlier.inspect(|title| memkit.note_in_background(title).unwrap());
        sandbox.ok("note 'Use tabs' --why habit --private");
        memkit.note_in_background("Answer briefly").unwrap();

        assert_has(&sandbox.ok("undo"), "Use tabs");
        assert_lacks(&private_text(&sandbox), "Use tabs");
        assert_has(&private_text(&sandbox), "- [Answer briefly]");
    }
}

#[test]
fn background_changes_are_undone_in_any_order() {
    const TITLES: [&str; 3] = ["Lint first", "Answer briefly", "Write British English"];
    for order in [[0, 1, 2], [1, 0, 2], [0, 2, 1], [2, 1, 0]] {
        let sandbox = Sandbox::new();
        for title in TITLES {
            InProcess::new(&sandbox).note_in_background(title).unwrap();
        }
        for (done, &index) in order.iter().enumerate() {
            sandbox.ok(&format!("undo {}", index + 2));
            let text = private_text(&sandbox);
            assert_lacks(&text, TITLES[index]);
            for &kept in &order[done + 1..] {
                assert_has(&text, &format!("- [{}]", TITLES[kept]));
            }
        }
    }
}

#[test]
fn background_changes_and_their_undos_push_out_only_each_other() {
    let sandbox = Sandbox::new();
    let memkit = InProcess::new(&sandbox);
    sandbox.ok("note 'Use tabs' --why habit --private");
    sandbox.ok("note 'Use vim' --why habit --private");
    for number in 0..KEPT + 2 {
        memkit.note_in_background(&format!("Rule r{number}")).unwrap();
    }
    sandbox.ok("undo 100");

    assert_eq!(sandbox.column("undo --list", "description").len(), KEPT + 3);
    for title in ["Use vim", "Use tabs"] {
        assert_has(&sandbox.ok("undo"), title);
        assert_lacks(&private_text(&sandbox), title);
    }
    assert_has(&private_text(&sandbox), "- [Rule r0]");
}
