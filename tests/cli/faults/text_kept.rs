//! No command deletes or rewords what a person wrote. What it was given is written, or refused.

use serde_json::json;

use super::{assert_refused, findings, statuses, with_file};
use crate::support::output::{assert_has, assert_lacks};
use crate::support::sandbox::{LOCAL_SETTINGS, Layout, SEED_FILE, Sandbox, source, token};

#[test]
fn what_stands_under_an_index_line_goes_to_the_archive_with_it() {
    for (status, command) in [
        ("final", "note New --why y --replaces old.md"),
        ("superseded", "tidy"),
        ("superseded", "doctor --fix"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("memory/old.md", format!("---\nstatus: {status}\n---\nOld."));
        sandbox.append("memory/MEMORY.md", "- [Old](old.md) — a hint\n  - Ask Sam first\n");
        sandbox.ok(command);
        assert_has(&sandbox.read("memory/archive/old-notes.md"), "a hint\n  - Ask Sam first");
    }
}

#[test]
fn a_hook_of_the_users_that_runs_ours_stays() {
    let sandbox = Sandbox::empty();
    let own =
        json!([{"hooks": [{"type": "command", "command": "./audit.sh && ~/bin/memkit-recall"}]}]);
    sandbox.write(LOCAL_SETTINGS, json!({"hooks": {"UserPromptSubmit": own}}).to_string());
    for command in ["init", "doctor", "uninstall"] {
        sandbox.ok(command);
        assert_eq!(sandbox.read_json(LOCAL_SETTINGS)["hooks"]["UserPromptSubmit"], own);
    }
}

#[test]
fn a_rule_inside_the_snippet_is_kept_and_our_old_lines_are_not() {
    let released = std::fs::read_to_string(source("crates/kit/templates/released-snippets.txt"));
    let released = released.unwrap();
    let (_, from_first) = released.split_once("=== 0.1.0 five\n").unwrap();
    let (old, _) = from_first.split_once("=== ").unwrap();
    let rules = "- Never deploy on Fridays.\n@docs/style.md\n";
    for command in ["init", "uninstall"] {
        let sandbox = Sandbox::new();
        let snippet =
            format!("<!-- memkit:begin -->\n{old}{rules}@memory/MEMORY.md\n<!-- memkit:end -->\n");
        sandbox.write("CLAUDE.md", snippet);
        sandbox.ok(command);
        let text = sandbox.read("CLAUDE.md");
        assert_eq!(text.rsplit("<!-- memkit:end -->\n\n").next().unwrap(), rules);
    }
}

#[test]
fn all_of_a_note_is_written() {
    let title = "A long title ".repeat(20) + "to its end";
    let note = format!(
        "---\nname: {title}\ndescription: for audits\nsource: RFC 9\nauthor: Kim\ntype: project\n---\nText."
    );
    for layout in Layout::ALL {
        let sandbox = Sandbox::with_layout(layout);
        sandbox.piped("note -", &note).ok();
        let written = sandbox.read(&sandbox.column("list", "source")[0]);
        for part in [&title, "for audits", "source: RFC 9", "author: Kim", "Text."] {
            assert_has(&written, part);
        }
    }
}

#[test]
fn a_section_is_used_or_refused() {
    assert_refused(&Sandbox::new(), "note Mill --why y --section Suppliers", "seed layout");
    let sandbox = Sandbox::with_layout(Layout::Seed);
    assert_refused(&sandbox, "note Mill --why y --section Supliers", "`Suppliers`");
    assert_refused(&sandbox, "note Mill --why y --section 'How We Wrok'", "`How We Work`");
    sandbox.ok("note Mill --why y --section Ovens");
}

#[test]
fn a_close_keeps_a_persons_sections_and_refuses_a_conflict() {
    let text = "# Notes\n\n## Gotchas\n- Port 5433\n\n## Next steps\n- Old step\n";
    let sandbox = with_file("WAKE-UP.md", text);
    sandbox.ok("close --summary Worked. --next Rest. --yes");
    assert_has(&sandbox.read("WAKE-UP.md"), "## Gotchas\n- Port 5433\n");
    assert_lacks(&sandbox.read("WAKE-UP.md"), "Old step");

    sandbox.write("WAKE-UP.md", "## State\n<<<<<<< HEAD\nA\n=======\nB\n>>>>>>> other\n");
    assert_refused(
        &sandbox,
        "close --summary S --next N --yes",
        "WAKE-UP.md:2: has a merge conflict",
    );
}

#[test]
fn code_and_tables_in_a_seeds_state_stay_whole() {
    let sandbox = Sandbox::with_layout(Layout::Seed);
    sandbox.ok("wait 'Find a mill'");
    let own = "Run it so:\n\n```sh\nmake run\n\nnext: nothing\n```\n\n| Host | Port |\n|---|---|\n| db | 5433 |\n";
    sandbox.edit(SEED_FILE, "## Scope", &format!("{own}\n## Scope"));
    for state in ["", "--state '```\nmake\n```'", "--state Plain"] {
        sandbox.ok(&format!("close --summary S --next N {state} --yes"));
        assert_has(&sandbox.read(SEED_FILE), own);
        assert_eq!(statuses(&sandbox, "waiting"), ["Find a mill: open"]);
    }
}

#[test]
fn an_import_puts_back_comments_and_each_masked_line() {
    let sandbox = Sandbox::with_layout(Layout::Seed);
    let (one, two) = (token(), token().replace("a1", "z9"));
    let own = format!("## Suppliers\n<!-- ask Kim -->\n- Key {one}\n- Key {two}\n");
    sandbox.edit(SEED_FILE, "## Suppliers\n", &own);
    let mut reply = sandbox.read(SEED_FILE).replace("<!-- ask Kim -->\n", "");
    for key in [&one, &two] {
        reply = reply.replace(key, "[masked: GitHub token]");
    }
    sandbox.piped("seed import - --yes", &reply.replace("## Full", "- A lesson\n\n## Full")).ok();
    assert_has(&sandbox.read(SEED_FILE), &own);
}

#[test]
fn a_respawn_names_what_leaves() {
    let sandbox = Sandbox::with_layout(Layout::Seed);
    sandbox.ok("wait 'Find a mill'");
    sandbox.ok("decide 'Rent the shop' --why traffic --major");
    let reply = sandbox.ok("seed respawn");
    assert_has(&reply, "open flag: Find a mill");
    assert_has(&reply, "major decision: Rent the shop");
}

#[test]
fn a_cue_goes_into_any_front_matter() {
    for front in [
        "## a comment\nname: A\ncues: [old one]\n",
        "name: A\n\n## a comment\ncues: [old one] # why\n",
        "date created: 2026-01-09\ncues:\n  - old one\n",
        "\"cues\": [old one]\n",
        "題名: 例\ncues: [old one]\n",
        "cues: >\n  old\n  one\n",
        "  name: A\n  cues: [old one]\n",
        "metadata: {cues: [old one]}\n",
    ] {
        let sandbox = with_file("memory/a.md", &format!("---\n{front}---\nText.\n"));
        sandbox.ok("cue a.md new --command make");
        let note = sandbox.json("show a.md");
        let mut cues: Vec<_> =
            note["cues"].as_array().unwrap().iter().map(ToString::to_string).collect();
        cues.sort();
        assert_eq!(cues, [r#""new""#, r#""old one""#], "{front}");
        assert_eq!(
            (&note["body"], &note["triggers"]["commands"]),
            (&json!("Text."), &json!(["make"]))
        );
    }
    let sandbox = with_file("memory/a.md", "---\n{\"name\": \"A\"}\n---\nText.\n");
    assert_refused(&sandbox, "cue a.md new", "edit it by hand");
}

#[test]
fn adopted_lines_keep_their_headings_and_notes_their_titles() {
    let sandbox = Sandbox::empty();
    sandbox.write(
        sandbox.built_in_memory("MEMORY.md"),
        "# Memory\n## Never do\n- Deploy on Fridays\n",
    );
    sandbox.ok("init --adopt-auto-memory");
    assert_eq!(sandbox.json("show fridays")["summary"], "Never do");

    // An edit by the agent rewrites the name.
    for (title, slug) in [("Don't use npm", "don-t-use-npm"), ("数据库备份", "\"\"")] {
        let path = sandbox.ok(&format!("note \"{title}\" --why y"));
        let path = path.split(' ').nth(1).unwrap().trim_end_matches('.');
        sandbox.write(path, format!("---\nname: {slug}\nmetadata:\n  type: feedback\n---\nText."));
        assert_eq!(sandbox.json(&format!("show {path}"))["title"], title);
    }
}

#[test]
fn nothing_is_filed_under_a_heading_that_may_not_suit_it() {
    let sandbox = with_file("memory/MEMORY.md", "# Index\n\n## Outdated, ignore\n- Old\n");
    sandbox.ok("note New --why y");
    assert_has(&sandbox.read("memory/MEMORY.md"), "- Old\n\n## More\n\n- [New]");

    for (text, expected) in [
        ("## Open\n- [ ] A\n\n## Won't do\n- B\n", "- [ ] A\n- [ ] New"),
        ("- [ ] A\n\n## Won't do\n- B\n", "- [ ] A\n- [ ] New"),
        ("## Someday\n- [ ] A\n", "- [ ] A\n\n## More\n\n- [ ] New"),
        ("- [ ] A\n\nRejected ideas:\n- [ ] B\n", "- [ ] B\n\n## More\n\n- [ ] New"),
        ("- [ ] A\n\n[Home](README.md)\n", "- [ ] A\n- [ ] New"),
    ] {
        sandbox.write("WAITING.md", text);
        sandbox.ok("wait New");
        assert_has(&sandbox.read("WAITING.md"), expected);
    }
}

#[test]
fn an_indented_heredoc_gives_the_same_note() {
    let sandbox = Sandbox::new();
    sandbox
        .piped("note -", "  ---\n  name: Tabs\n  ---\n  Use tabs.\n\n  **Why:** habit\n  EOF\n")
        .ok();
    assert_eq!(sandbox.json("show tabs")["body"], "Use tabs.\n\n**Why:** habit");
}

#[test]
fn an_index_line_that_a_note_has_outgrown_is_found_and_mended() {
    for (old, new) in [("5433", "5544"), ("Staging", "Preview")] {
        let sandbox = Sandbox::new();
        sandbox.ok("note 'The database' --text 'Staging listens on 5433 at night.' --why clash");
        assert_eq!(findings(&sandbox, "stale-line"), [""; 0]);
        sandbox.edit("memory/the-database.md", old, new);
        assert_eq!(findings(&sandbox, "stale-line").len(), 1);
        assert_lacks(&sandbox.ok("show database"), old);

        sandbox.ok("doctor --fix");
        assert_lacks(&sandbox.read("memory/MEMORY.md"), old);
        assert_has(&sandbox.read("memory/MEMORY.md"), new);
    }
}

#[test]
fn text_never_becomes_an_import() {
    for (layout, file) in [(Layout::Seven, "07-handoff.md"), (Layout::Seed, SEED_FILE)] {
        let sandbox = Sandbox::with_layout(layout);
        sandbox.ok("log 'Read **@src/a.json**'");
        sandbox.ok("close --summary 'Edited @src/big.json' --next 'See @Makefile' --yes");
        assert_eq!(memkit_pack::syntax::imports::named(&sandbox.read(file)), [""; 0]);
        assert_has(&sandbox.ok("wake"), "Edited @src/big.json");
        assert_has(&sandbox.ok("list"), "Read **@src/a.json**");
    }
}

#[test]
fn json_holds_no_secret_and_no_hidden_characters() {
    let note =
        format!("---\ncommands: [deploy {0}]\nkeywords: [{0}]\n---\nA\u{202e}b\u{e0041}.", token());
    let sandbox = with_file("memory/a.md", &note);
    assert_eq!(sandbox.json("show a.md")["body"], "Ab.");
    assert_lacks(&sandbox.ok("list --json"), &token());
    assert_lacks(&crate::support::sandbox::text_under(&sandbox.own("cache")), &token());
    assert_has(sandbox.bash(&format!("deploy {}", token())).context(), "Ab.");
}

#[cfg(unix)]
#[test]
fn a_clones_symlinks_reach_no_private_file() {
    let sandbox = Sandbox::empty();
    sandbox.write(".env", "COLOUR=red\n");
    sandbox.symlink(".gitattributes", ".env");
    assert_refused(&sandbox, "init", ".gitattributes");

    sandbox.write("../home/payroll.yaml", "a: b\n");
    sandbox.symlink("profiles", &sandbox.home);
    let listed = sandbox.run("profile list");
    assert_lacks(&(listed.out + &listed.err), "payroll");
}
