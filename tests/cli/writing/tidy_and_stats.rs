//! `tidy` and `stats`.

use insta::assert_snapshot;

use crate::support::output::{assert_has, assert_lacks};
use crate::support::sandbox::{MIGRATE, Sandbox, text_under};
use crate::support::scene::Scene;

/// The example pack in September, with a very old diary entry and an item from May.
fn months_later() -> Scene {
    let scene = Scene::brief(Sandbox::example());
    scene.edit("DIARY.md", "# Diary\n", "# Diary\n\n## 2025-01-01\nThe kestrel outage.\n");
    scene.ok("wait 'Renew the domain'");
    scene.now.set("2026-09-01T10:00:00");
    scene
}

#[test]
fn tidy_moves_what_is_over_and_names_what_is_stale() {
    assert_snapshot!(months_later().memkit("tidy"));
}

#[test]
fn tidy_hands_the_old_words_to_the_successor_however_it_is_named() {
    for link in ["new.md", "new", "\"[[new]]\"", "New.md"] {
        let sandbox = Sandbox::new();
        let old = format!(
            "---\nname: Kestrel port\nstatus: superseded\nsuperseded_by: {link}\n---\nIt was 5432.\n"
        );
        sandbox.write("memory/old.md", old);
        sandbox.write("memory/new.md", "---\nname: Staging\n---\nIt listens on 6543.\n");

        sandbox.ok("tidy");
        assert_has(&sandbox.read("memory/new.md"), "Kestrel port");
    }
}

#[test]
fn search_finds_in_the_archive_what_tidy_moved() {
    let scene = months_later();
    scene.ok("tidy");

    for (words, file) in [
        ("kestrel", "memory/archive/old-diary.md"),
        ("staging key", "memory/archive/old-items.md"),
        ("sendgrid", "memory/archive/mail-goes-through-sendgrid.md"),
    ] {
        assert_eq!(scene.column(&format!("search --archive {words}"), "source"), [file]);
    }
}

#[test]
fn the_hook_does_not_recall_from_the_archive() {
    let scene = months_later();
    assert_eq!(scene.ask("the kestrel outage").entries(), ["DIARY.md:3"]);
    scene.ok("tidy");
    scene.ask("the kestrel outage").assert_silent();
}

#[test]
fn an_index_line_that_a_merge_brings_back_does_not_revive_an_archived_note() {
    let mut scene = Scene::brief(Sandbox::example());
    scene.ok("tidy");
    let line = "- [SendGrid](mail-goes-through-sendgrid.md) — mail through SendGrid\n";
    scene.append("memory/MEMORY.md", line);

    assert_lacks(scene.start("startup").context(), "SendGrid");
    assert_snapshot!(scene.prompt("does mail go through SendGrid?").memkit("tidy"));
}

#[test]
fn stats_add_up_the_prompts_of_all_sessions() {
    let mut scene = Scene::brief(Sandbox::example());
    for prompt in [MIGRATE, "thanks", "a migration on production again"] {
        scene.ask(prompt);
    }
    assert_snapshot!(scene.memkit("stats"), @r"
    $ memkit stats
    The memory costs about … tokens at every start.
    Since 2026-05-20, about 196 tokens in all: 0 loaded at starts, 0 in briefings, 196 in recalls.
    Something came up on 2 of 3 prompts (66%), and on 0 tool calls.

    2026-05-20  ██░  2 of 3, 196 tokens

    Most recalled
        2  memory/migrations-need-a-backup.md

    Never recalled: 4
           memory/mail-goes-through-postmark.md
           memory/money-is-integer-pence.md
           memory/product-images-go-to-the-bucket.md
           memory/staging-listens-on-6543.md
    ");
}

#[test]
fn no_prompt_is_kept() {
    let sandbox = Sandbox::example();
    sandbox.ask("run the migration on production, kestrel");
    assert_lacks(&text_under(&sandbox.home), "kestrel");
}
