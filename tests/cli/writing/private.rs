//! Private entries, and turning the hook off.

use std::fs;

use serde_json::json;

use crate::mcp::Client;
use crate::support::output::{assert_has, assert_lacks};
use crate::support::sandbox::{Layout, Sandbox, text_under};
use crate::support::transcript::Transcript;

const NOTE: &str = "note 'My zebra database is on 5433' --why 'my other client has 5432' --private";
const ASKED: &str = "which port is my zebra database on?";

fn with_private_note() -> Sandbox {
    let sandbox = Sandbox::committed();
    sandbox.ok("init");
    sandbox.commit();
    sandbox.ok(NOTE);
    sandbox
}

#[track_caller]
fn assert_recalled(sandbox: &Sandbox) {
    let reply = sandbox.ask(ASKED);
    assert_has(reply.context(), "my other client has 5432");
    assert_has(reply.context(), r#"scope="private"#);
}

#[test]
fn no_word_of_a_private_entry_reaches_the_repository() {
    for layout in Layout::ALL {
        let sandbox = Sandbox::with_layout(layout);
        sandbox.ok("note 'Shared one' --why 'so it is'");
        let before = sandbox.files();

        for command in [
            NOTE,
            "note 'Shared one' --why 'so it is' --cue zebra --private",
            "decide 'Zebra stays' --why stripes --private",
            "decide 'Zebra goes' --why spots --private --replaces 'zebra stays'",
            "wait 'Feed the zebra' --private",
            "wait 'Wash the zebra' --private",
            "log 'Saw a zebra' --private",
            "done 'feed the zebra'",
            "cue 'zebra database' 'local postgres'",
            "edit 'zebra database' --title 'The zebra database is on 5433'",
            "forget 'wash the zebra'",
            "tidy",
            "doctor --fix",
        ] {
            sandbox.ok(command);
            assert!(sandbox.files() == before, "{layout:?}: {command}");
        }
        assert_recalled(&sandbox);
        assert_has(&sandbox.ok("search zebra --archive"), "private");
    }
}

#[test]
fn it_is_marked_wherever_it_is_shown() {
    let sandbox = with_private_note();
    sandbox.ok("wait 'Feed the zebra' --private");

    for command in ["list", "search zebra", "show 'zebra database'"] {
        assert_has(&sandbox.ok(command), "(note, private");
    }
    assert_eq!(sandbox.json("list")[0]["private"], true);
    assert_has(&sandbox.ok(&format!("why '{ASKED}'")), "(private)");
    assert_has(sandbox.ask(ASKED).notice().unwrap(), "(private)");
    assert_eq!(sandbox.start("startup").context().matches(r#"scope="private"#).count(), 2);
    assert_has(&sandbox.ok("doctor"), "your private entries are in");
}

#[test]
fn a_page_inside_the_repository_leaves_them_out() {
    let sandbox = with_private_note();
    sandbox.ask(ASKED);

    sandbox.ok("review --out page.html");
    assert_lacks(&sandbox.read("page.html").to_lowercase(), "zebra");
    sandbox.ok("review --out ../page.html");
    assert_has(&sandbox.read("../page.html"), "zebra");
}

#[test]
fn neither_side_replaces_an_entry_of_the_other() {
    let sandbox = with_private_note();
    sandbox.ok("note 'Use pnpm' --why speed");

    let shared = sandbox.run("note 'Port 1' --why x --replaces 'zebra database'");
    assert_has(&shared.err, "is private; add --private");
    let private = sandbox.run("note 'Use npm' --why x --replaces 'use pnpm' --private");
    assert_has(&private.err, "a private entry can't replace it");
}

#[test]
fn an_entry_moves_across_and_back() {
    for layout in Layout::ALL {
        let sandbox = Sandbox::with_layout(layout);
        sandbox.ok("note 'Zebra port' --text 'It is 5433.' --why clash --command psql --cue db");
        sandbox.ok("decide 'Keep the okapi' --why rare");
        sandbox.ok("wait 'When we touch `src/a.rs`, feed the giraffe' --due 2027-01-15");
        sandbox.ok("log 'Saw a lemur'");
        let said = |sandbox: &Sandbox| {
            let all = sandbox.json("list").as_array().unwrap().clone();
            let parts = |one: &serde_json::Value| {
                json!([one["kind"], one["date"], one["cues"], one["triggers"]]).to_string()
            };
            all.iter().map(parts).collect::<std::collections::BTreeSet<_>>()
        };
        let (files, entries) = (sandbox.files(), said(&sandbox));

        let animals = ["zebra", "okapi", "giraffe", "lemur"];
        for animal in animals {
            assert_has(&sandbox.ok(&format!("edit {animal} --private")), "is private now");
            assert_lacks(&text_under(&sandbox.root).to_lowercase(), animal);
        }
        assert_eq!(said(&sandbox), entries, "{layout:?}");

        for animal in animals {
            sandbox.ok(&format!("edit {animal} --shared"));
            assert_lacks(&text_under(&sandbox.own("packs")).to_lowercase(), animal);
        }
        assert_eq!(said(&sandbox), entries, "{layout:?}");

        for _ in 0..2 * animals.len() {
            sandbox.ok("undo");
        }
        assert!(sandbox.files() == files, "{layout:?}");
    }
}

#[test]
fn they_outlast_cleaning_worktrees_branches_and_a_move() {
    let sandbox = Sandbox::committed();
    sandbox.git("branch before");
    sandbox.ok("init");
    sandbox.commit();
    sandbox.git("worktree add ../side -b side");

    let sandbox = sandbox.moved_to("../side");
    sandbox.ok(NOTE);
    assert_eq!(sandbox.git("status --porcelain"), "");

    let sandbox = sandbox.moved_to("../my project");
    sandbox.git("worktree remove ../side");
    sandbox.git("clean -fdx");
    assert_recalled(&sandbox);
    sandbox.git("switch before");
    assert_recalled(&sandbox);

    let moved = sandbox.root.with_file_name("moved");
    fs::rename(&sandbox.root, &moved).unwrap();
    fs::create_dir(&sandbox.root).unwrap();
    sandbox.git("clone --branch main ../moved .");
    sandbox.ask(ASKED).assert_silent();
    assert_recalled(&sandbox.moved_to("../moved"));
}

#[test]
fn they_follow_a_project_that_becomes_a_repository() {
    let sandbox = Sandbox::new();
    sandbox.ok(NOTE);
    sandbox.commit();
    assert_recalled(&sandbox);

    sandbox.ok("log 'In git now'");
    fs::rename(&sandbox.root, sandbox.root.with_file_name("moved")).unwrap();
    fs::create_dir(&sandbox.root).unwrap();
    assert_recalled(&sandbox.moved_to("../moved"));
}

#[test]
fn a_folder_that_points_at_the_repository_gets_none() {
    let sandbox = with_private_note();
    sandbox.write("../other/.git", format!("gitdir: {}\n", sandbox.root.join(".git").display()));
    sandbox.write("../other/.memkit.toml", "");

    sandbox.moved_to("../other").ask(ASKED).assert_silent();
}

#[test]
fn the_tools_write_privately_too() {
    let sandbox = Sandbox::new();
    let before = sandbox.files();
    let mut client = Client::start(&sandbox);

    client.call("note", json!({"title": "Zebra", "why": "stripes", "private": true}));
    client.call("log", json!({"text": "Saw one", "private": true}));
    client.call("wait", json!({"text": "Feed it", "private": true}));
    assert!(sandbox.files() == before);
    assert_eq!(sandbox.column("list", "kind").len(), 3);

    client.call("edit", json!({"id": "zebra", "shared": true}));
    assert!(sandbox.exists("memory/zebra.md"));
}

#[test]
fn only_the_user_turns_the_hook_off() {
    let sandbox = Sandbox::new();
    let guard = "note 'No force' --why history --command 'git push -f'";
    sandbox.ok(&format!("--global {guard} --guard deny"));
    // Nor does a copy without the guard, or a budget of nothing.
    sandbox.ok(guard);
    sandbox.write(".memkit.toml", "off = ['.', '/']\nmax_entries = 0\nmax_chars = 0\n");
    assert_eq!(sandbox.bash("git push -f").decision(), Some("deny"));

    sandbox.write(sandbox.own("config.toml"), format!("off = [{:?}]", sandbox.root));
    sandbox.bash("git push -f").assert_silent();
    sandbox.start("startup").assert_silent();
    assert_has(&sandbox.run("doctor").out, "the hook is off here");
}

#[test]
fn private_text_in_a_conversation_is_not_indexed() {
    let sandbox = Sandbox::new();
    let said = "rotate the key <private>the zebra pays me</private> on staging";
    Transcript::on("2026-05-01").exchange(said, "Rotated.").save(&sandbox, "past");

    let found = sandbox.ok("search --sessions rotate staging");
    assert_has(&found, "rotate the key");
    assert_lacks(&found, "zebra");
    assert_lacks(&sandbox.ok("learn"), "zebra");
    assert_lacks(&text_under(&sandbox.own("")), "zebra");
}

#[test]
fn what_is_marked_or_linked_as_private_stays_out_of_shared_files() {
    let sandbox = Sandbox::new();
    let note = "---\nname: Gecko client\nprivate: true\n---\nMine.\n\n**Why:** it is.\n";
    assert_has(&sandbox.piped("note -", note).ok(), "Saved privately");
    sandbox.ok("note 'Build tip' --why 'see [[gecko-client]]' --private");

    let before = sandbox.files();
    for command in [
        "edit 'build tip' --shared",
        "note Tip --why 'see [it](gecko-client.md)'",
        "log 'Met <private>the gecko</private>'",
    ] {
        assert_has(&sandbox.run(command).err, "nothing was written");
    }
    assert_eq!(sandbox.files(), before);
    sandbox.ok("log 'Text in `<private>` and `</private>` is skipped'");
}

#[test]
fn entries_from_before_git_follow_their_folder_and_no_other() {
    let sandbox = Sandbox::empty();
    for folder in ["../kept", "../replaced"] {
        sandbox.write(format!("{folder}/a.txt"), "");
        sandbox.ok(&format!("-C {folder} init"));
        sandbox.ok(&format!("-C {folder} note 'My zebra' --why mine --private"));
    }
    fs::rename(sandbox.root.join("../replaced"), sandbox.root.join("../moved")).unwrap();
    for folder in ["../kept", "../replaced"] {
        sandbox.git(&format!("init {folder}"));
    }
    assert_lacks(&sandbox.run("-C ../replaced list").out, "zebra");

    sandbox.ok("-C ../kept note 'My okapi' --why mine --private");
    sandbox.ok("-C ../kept undo");
    assert_eq!(sandbox.column("-C ../kept list --kind note", "title"), ["My zebra"]);
}
