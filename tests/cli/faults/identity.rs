//! An entry is known by where it is, and not by its text alone. A command acts on the entry that
//! was named, or refuses.

use serde_json::json;

use super::{assert_refused, findings, statuses, with_file};
use crate::support::output::{assert_has, assert_lacks};
use crate::support::sandbox::{Layout, Sandbox};

#[test]
fn a_line_names_only_the_item_on_it() {
    let sandbox = with_file("WAITING.md", "- [ ] Pay the rent\n- [x] Rotate key\n");
    assert_refused(&sandbox, "done WAITING.md:2", "done already");
    assert_refused(&sandbox, "done WAITING.md:99", "no open item matches");
    assert_refused(&sandbox, "done WAITING.md", "WAITING.md:1 (Pay the rent)");
}

#[test]
fn one_text_in_two_places_is_two_items() {
    for text in [
        "## Version 1\n- [x] Sign\n## Version 2\n- [ ] Sign\n",
        "## V1\n### Linux\n- [x] Sign\n## V2\n### Linux\n- [ ] Sign\n",
        "Receive:\n- [x] Sign\n\nSend:\n- [ ] Sign\n",
        "- [ ] Linux\n  - [x] Sign\n- [ ] Mac\n  - [ ] Sign\n",
        "- [x] Sign (owner: Sam)\n- [ ] Sign (owner: Kim)\n",
        "- [x] Sign (due: 2026-06-01)\n- [ ] Sign (due: 2026-07-01)\n",
    ] {
        let sandbox = with_file("WAITING.md", text);
        sandbox.ok("tidy");
        let mut items = statuses(&sandbox, "waiting");
        items.retain(|item| item.starts_with("Sign"));
        assert_eq!(items, ["Sign: open"], "{text}");
        assert_eq!(findings(&sandbox, "unclear"), [""; 0], "{text}");
    }
}

#[test]
fn a_promise_can_be_made_again_on_the_same_day() {
    for layout in Layout::ALL {
        let sandbox = Sandbox::with_layout(layout);
        for then in ["list", "tidy", "tidy"] {
            sandbox.ok("wait 'Water the plants'");
            assert_has(&sandbox.ok("wait 'Water the plants'"), "Already in");
            assert_eq!(statuses(&sandbox, "waiting").last().unwrap(), "Water the plants: open");
            sandbox.ok("done plants");
            sandbox.ok(then);
        }
    }
}

#[test]
fn two_notes_with_one_body_are_two() {
    let sandbox = Sandbox::new();
    for (title, command) in [("Before a push", "git push"), ("Before a release", "npm publish")] {
        sandbox.ok(&format!(
            "note '{title}' --text 'Run the linter.' --why CI --command '{command}' --guard once"
        ));
    }
    assert_eq!(sandbox.column("search linter", "title").len(), 2);
    assert_eq!(sandbox.bash("git push").decision(), Some("deny"));
    assert_eq!(sandbox.bash("git push").decision(), None);
    assert_eq!(sandbox.bash("npm publish").decision(), Some("deny"));
}

#[test]
fn words_never_fall_to_the_next_best_entry() {
    let items = "- [ ] Answer ticket 4711\n- [ ] Rotate the key\n- [ ] Rotate the key for production\n\
        - [ ] Order a keyboard\n- [ ] Write the migrations\n";
    let sandbox = with_file("WAITING.md", items);
    assert_refused(&sandbox, "done ticket 47", "WAITING.md:1 (Answer ticket 4711)");
    assert_refused(&sandbox, "done order key", "WAITING.md:4");
    sandbox.ok("done Rotate the key");
    assert_refused(&sandbox, "done Rotate the key", "done already; if you mean one of these");
    assert_eq!(sandbox.ok("done migration"), "Done: Write the migrations\n");
}

#[test]
fn a_decision_is_not_named_by_its_reason() {
    for layout in Layout::ALL {
        let sandbox = Sandbox::with_layout(layout);
        sandbox.ok("decide 'Keep jobs in Postgres' --why 'Redis lost some'");
        assert_refused(
            &sandbox,
            "decide 'Cache in memory' --why speed --replaces redis",
            "Postgres",
        );
    }
}

#[test]
fn the_same_note_twice_is_one_and_the_hint_for_a_new_text_works() {
    for layout in Layout::ALL {
        let sandbox = Sandbox::with_layout(layout);
        sandbox.ok("note 'Staging port' --text 'It is 5433.' --why clash");
        let again =
            sandbox.ok("note 'Staging port' --text 'It is 5433.' --why clash --cue database");
        assert_has(&again, "Already saved");
        assert_eq!(sandbox.json("show staging")["cues"], json!(["database"]));

        let changed = "note 'Staging port' --text 'It is 5544 from now on.' --why moved";
        let reply = sandbox.ok(changed);
        assert_eq!(findings(&sandbox, "duplicate").len(), 1, "{layout:?}");
        let id = reply.split("--replaces ").nth(1).unwrap().split(". ").next().unwrap();
        sandbox.ok(&format!("{changed} --replaces {id}"));
        let mut notes = statuses(&sandbox, "note");
        notes.sort();
        assert_eq!(notes, ["Staging port: final", "Staging port: superseded"], "{layout:?}");
    }
}

#[test]
fn a_file_name_finds_the_note_about_that_file() {
    let sandbox = Sandbox::new();
    for file in ["pnpm-lock.yaml", "CHANGELOG.md"] {
        sandbox.ok(&format!("note 'Never edit {file}' --why generated"));
        assert_has(&sandbox.ok(&format!("show {file}")), "Never edit");
    }
}

#[test]
fn projects_with_one_slug_keep_their_own_conversations() {
    let sandbox = Sandbox::empty();
    for (project, words) in [("客户甲", "the kestrel importer"), ("客户乙", "the kestrel exporter")]
    {
        let root = sandbox.root.with_file_name(project);
        sandbox.write(root.join("memory/MEMORY.md"), "");
        let record = json!({
            "type": "user", "uuid": project, "cwd": root, "timestamp": "2026-05-01T10:00:00Z",
            "message": {"role": "user", "content": words},
        });
        let name = format!("{}.jsonl", &words[12..]);
        sandbox.write(sandbox.client_folder(&root).join(name), format!("{record}\n"));
    }
    let found = sandbox.ok("-C ../客户甲 search --sessions kestrel");
    assert_has(&found, "importer");
    assert_lacks(&found, "exporter");
}
