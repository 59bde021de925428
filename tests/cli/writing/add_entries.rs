//! `note`, `decide`, `cue`, `log`, `wait` and `done`. A scene shows every file that changed, so a
//! refusal that shows none has written nothing.

use insta::assert_snapshot;
use serde_json::Value;

use crate::support::output::assert_has;
use crate::support::output::assert_lacks;
use crate::support::sandbox::{Layout, Sandbox, token};
use crate::support::scene::Scene;

fn fresh() -> Scene {
    Scene::brief(Sandbox::new())
}

#[test]
fn a_note_in_the_documented_form_is_saved_as_it_came() {
    let sandbox = Sandbox::new();
    let note = "---\nname: Use pnpm\ndescription: Install with pnpm.\ntype: feedback\n\
        date: 2026-05-20\ncues: [add a package]\ncommands: [npm install]\nguard: once\n---\n\
        Install with pnpm.\n\n**Why:** npm rewrites the lock file.\n\n**How to apply:** pnpm add\n";

    assert_eq!(sandbox.piped("note -", note).ok(), "Saved memory/use-pnpm.md.\n");
    assert_eq!(sandbox.read("memory/use-pnpm.md"), note);
}

#[test]
fn a_note_that_is_close_to_another_says_so() {
    let sandbox = Sandbox::new();
    sandbox.ok("note 'Use pnpm' --text 'Install with pnpm.' --why 'npm rewrites the lock file'");
    let reply = sandbox.ok("note 'Install with pnpm' --why 'npm rewrites the lock file' --cue x");

    let (news, _advice) = reply.split_once(':').unwrap();
    assert_eq!(news, "Saved memory/install-with-pnpm.md. Close to memory/use-pnpm.md");
}

#[test]
fn a_rule_or_a_decision_with_no_reason_is_saved_as_it_was_said() {
    for layout in Layout::ALL {
        let sandbox = Sandbox::with_layout(layout);
        sandbox.ok("note 'Feed the kestrel'");
        sandbox.ok("decide 'Walk the otter'");
        sandbox.piped("note -", "---\nname: Herons\n---\nCount the herons.").ok();
        let closing = "## Summary\nDid it.\n## Next\nRest.\n## Decisions\n- Ring the owls (final)";
        sandbox.piped("close --yes -", closing).ok();

        for word in ["kestrel", "otter", "herons", "owls"] {
            let body = sandbox.json(&format!("show {word}"))["body"].to_string();
            assert!(body.contains(word) && !body.contains("Why"), "{layout:?}: {body}");
        }
        sandbox.ok("doctor");
    }
}

#[test]
fn a_guard_needs_something_to_guard() {
    assert_snapshot!(fresh().memkit("note x --why y --guard deny"), @r"
    $ memkit note x --why y --guard deny
    ! error: the guard has no path or command, so it can never match; add one
    [exit status 2]
    ");
}

#[test]
fn a_note_cannot_replace_what_is_not_there() {
    assert_snapshot!(fresh().memkit("note x --why y --replaces nothing"), @r"
    $ memkit note x --why y --replaces nothing
    ! error: no current note matches `nothing`; `memkit list` shows them all
    [exit status 1]
    ");
}

#[test]
fn blank_text_is_refused() {
    assert_snapshot!(fresh().memkit("log ' '"), @r"
    $ memkit log ' '
    ! error: the entry is empty; give it as an argument, or with `-` on standard input
    [exit status 2]
    ");
}

#[test]
fn a_mistyped_option_is_not_taken_for_text() {
    assert_snapshot!(fresh().memkit("log --dryrun"), @r"
    $ memkit log --dryrun
    ! error: unexpected option `--dryrun`; see --help, or give such text with `-` on standard input
    [exit status 2]
    ");
}

#[test]
fn text_of_five_megabytes_is_refused() {
    assert_snapshot!(fresh().memkit_with_input("log -", &"x".repeat(5 << 20)));
}

#[test]
fn no_command_writes_a_secret() {
    let mut scene = fresh();
    let commands =
        ["log", "wait", "note x --why", "note x --why y --cue", "close --next x --yes --summary"];
    for command in commands {
        scene.memkit(&format!("{command} 'the key is {}'", token()));
    }
    assert_snapshot!(scene);
}

#[test]
fn a_dry_run_of_log_shows_the_entry_and_writes_nothing() {
    assert_snapshot!(fresh().memkit("log x --dry-run"));
}

/// Saves a note under each title. Each must be one entry, with no guard and no other status.
fn with_titles(titles: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("memory/MEMORY.md", "");
    for title in titles {
        sandbox.ok(&format!("note '{title}' --why 'y\n---\nstatus: superseded'"));
    }

    let entries = sandbox.json("list");
    assert_eq!(entries.as_array().unwrap().len(), titles.len());
    for entry in entries.as_array().unwrap() {
        assert_eq!(entry["line"], 1);
        assert_eq!(entry["status"], "final");
        assert_eq!(entry["triggers"]["guard"], Value::Null);
    }

    let findings = sandbox.run("doctor").out;
    assert_lacks(&findings, "index");
    assert_lacks(&findings, "links to");
    sandbox
}

#[test]
fn any_title_gives_an_ordinary_file_in_the_memory_folder() {
    let sandbox = with_titles(&["Memory", "../../escape", "INDEX", "_template", "???", "con"]);
    assert_snapshot!(sandbox.read("memory/MEMORY.md"), @r"
    - [Memory](memory-2.md)
    - [../../escape](escape.md)
    - [INDEX](index-2.md)
    - [_template](template.md)
    - [???](note.md)
    - [con](con-2.md)
    ");
}

#[test]
fn a_title_forges_no_link_import_or_field() {
    let sandbox =
        with_titles(&["a](evil.md)\n- [b](c.md) @/etc/passwd <!--", "x\n---\nguard: deny"]);
    assert_snapshot!(sandbox.read("memory/MEMORY.md"), @r"
    - [a\](evil.md) - \[b\](c.md) \@/etc/passwd \<!--](a-evil-md-b-c-md-etc-passwd.md)
    - [x --- guard: deny](x-guard-deny.md)
    ");
}

/// The note, once the cues `new one` and `a, b` have been added.
fn cued(note: &str) -> String {
    let sandbox = Sandbox::new();
    sandbox.write("memory/a.md", note);
    sandbox.ok("cue a.md 'new one' 'a, b'");
    sandbox.read("memory/a.md")
}

#[test]
fn cue_adds_front_matter_with_the_line_ends_of_the_note() {
    assert_eq!(cued("Just text.\r\n"), "---\r\ncues: [new one, \"a, b\"]\r\n---\r\nJust text.\r\n");
}

#[test]
fn cue_leaves_other_fields_as_they_were_typed() {
    assert_eq!(
        cued("---\nname: Rule: \"x\" #1\n---\nText"),
        "---\nname: Rule: \"x\" #1\ncues: [new one, \"a, b\"]\n---\nText"
    );
}

#[test]
fn cue_extends_a_list_in_brackets_and_keeps_its_comment() {
    assert_eq!(
        cued("---\ncues: ['old'] # mine\ntype: user\n---\n"),
        "---\ncues: ['old', new one, \"a, b\"] # mine\ntype: user\n---\n"
    );
}

#[test]
fn cue_extends_a_list_of_lines_with_what_it_lacks() {
    assert_eq!(
        cued("---\ncues:\n  - New One\n---\n"),
        "---\ncues:\n  - New One\n  - \"a, b\"\n---\n"
    );
}

#[test]
fn cues_from_a_file_fill_the_notes_that_had_none() {
    let mut scene = fresh();
    scene.write("memory/sub/b.md", "Text\n");
    assert_eq!(scene.column("cue --missing", "source"), ["memory/sub/b.md"]);

    scene.memkit_with_input("cue --from -", r#"{"sub/b.md": ["x"]}"#).memkit("cue --missing");
    assert_snapshot!(scene, @r"
    $ memkit cue --from -
    Added 1 cue to memory/sub/b.md.
    [changed memory/sub/b.md]
    | @@ -1 +1,4 @@
    | +---
    | +cues: [x]
    | +---
    |  Text

    $ memkit cue --missing
    Every note has cues.
    ");
}

#[test]
fn cues_from_a_file_are_all_refused_if_one_note_is_unknown() {
    let mut scene = fresh();
    scene.write("memory/sub/b.md", "Text\n");
    scene.memkit_with_input("cue --from -", r#"{"sub/b.md": ["x"], "z.md": ["y"]}"#);
    assert_snapshot!(scene, @r"
    $ memkit cue --from -
    ! error: no note matches `z.md`; `memkit list` shows them all
    [exit status 1]
    ");
}

#[test]
fn an_item_is_written_with_its_path_date_and_owner() {
    let sandbox = Sandbox::new();
    sandbox.write("WAITING.md", "");
    sandbox.ok("wait 'Add VAT.' --path 'src/billing/**' --due 'in 2 weeks' --owner Sam");
    assert_eq!(
        sandbox.read("WAITING.md"),
        "- [ ] Add VAT. (paths: src/billing/**; due: 2026-06-03; owner: Sam) \
         <!-- added 2026-05-20 -->\n"
    );
}

#[test]
fn a_due_date_that_could_be_two_is_refused() {
    assert_snapshot!(fresh().memkit("wait x --due 03/04/2027"), @r"
    $ memkit wait x --due 03/04/2027
    ! error: --due 03/04/2027 could be two dates; write it as YYYY-MM-DD
    [exit status 2]
    ");
}

#[test]
fn an_item_on_the_first_line_is_not_taken_for_the_whole_file() {
    let scene = fresh();
    scene.write("WAITING.md", "- [ ] Add VAT to the export\n- [ ] Export the logo\n");
    scene.ok("done WAITING.md:2");
    assert_eq!(scene.column("list", "status"), ["open", "done"]);
}

#[test]
fn done_refuses_words_that_fit_two_items() {
    let mut scene = fresh();
    scene.write("WAITING.md", "- [ ] Add VAT to the export\n- [ ] Export the logo\n");
    assert_snapshot!(scene.memkit("done export"));
}

/// As PowerShell hands over a here-string.
#[test]
fn a_document_may_stand_in_place_of_the_dash() {
    let note = "---\r\nname: Use pnpm\r\ncues: [add a package]\r\n---\r\nNever npm.\r\n\r\n**Why:** locks.";
    let decision = "---\nname: Mail by Postmark\n---\nWe use Postmark.\n\n**Why:** bounces.";
    let commands = [
        ("note", note),
        ("note", "# Lint first\nBefore a push.\n\n**Why:** CI is slow."),
        ("decide", decision),
        ("cue memory/use-pnpm.md", "install it\nbump a version"),
        ("cue --from", r#"{"memory/use-pnpm.md": {"commands": ["npm install"]}}"#),
        ("close --yes", "## Summary\r\nMoved to pnpm.\r\n## Next\r\nRest."),
    ];
    let (piped, given) = (Sandbox::new(), Sandbox::new());
    for (command, text) in commands {
        piped.piped(&format!("{command} -"), text).ok();
        given.ok(&format!("{command} '{text}'"));
    }

    let memory = |sandbox: &Sandbox| {
        ["memory/use-pnpm.md", "memory/MEMORY.md", "memory/mail-by-postmark.md", "WAKE-UP.md"]
            .map(|one| sandbox.read(one))
    };
    assert_eq!(memory(&given), memory(&piped));
    for slip in ["note -ny 'A title'", "note '--title=A title'", "decide '--text=Use it'"] {
        assert_has(&given.run(&format!("{slip} --why so")).err, "unexpected option `-");
    }
}

#[test]
fn a_day_that_gives_an_item_no_date_is_pointed_out() {
    let sandbox = Sandbox::new();
    for (item, day) in [("Call the mill by Friday", "by friday"), ("Pay rent tomorrow", "tomorrow")]
    {
        assert_has(&sandbox.ok(&format!("wait '{item}'")), &format!("\"{day}\" gives it no date"));
    }
    assert_has(&sandbox.ok("wait 'Call Sam by Friday' --due friday"), "comes up on 2026-05-22");
}

#[test]
fn a_refusal_counts_as_a_recall_and_an_expired_note_is_pointed_out() {
    let sandbox = Sandbox::new();
    sandbox.ok("note 'No pushing' --why freeze --command 'git push' --guard deny --expires friday");
    sandbox.bash("git push");
    assert_eq!(sandbox.json("stats")["never_recalled"], serde_json::json!([]));
    sandbox.now.set("2026-06-01T10:00:00");
    assert_has(&sandbox.ok("doctor"), "1 expired note");
}
