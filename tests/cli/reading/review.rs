//! `list --since`, `why --last` and `review`. A browser tries the page in `tests/e2e/`.

use crate::support::output::{assert_has, assert_lacks};
use crate::support::sandbox::{Layout, Sandbox, text_under, token};

#[test]
fn list_since_has_the_newest_first() {
    let sandbox = Sandbox::new();
    sandbox.write("memory/old.md", "---\ndate: 2020-01-01\n---\nOld.\n");
    sandbox.write("memory/newer.md", "---\ndate: 2021-01-01\n---\nNewer.\n");
    sandbox.write(sandbox.built_in_memory("undated.md"), "Saved just now.\n");
    assert_eq!(sandbox.column("list --since 7d", "title"), ["undated"]);
    assert_eq!(sandbox.column("list --since 2019-12-31", "title"), ["undated", "newer", "old"]);
    assert_eq!(sandbox.run("list --since lately").code, 2);
}

#[test]
fn why_last_explains_the_latest_recall_and_keeps_no_prompt() {
    let sandbox = Sandbox::new();
    assert_has(&sandbox.ok("why --last"), "Nothing has been recalled");
    sandbox.ok("note 'Migration backups' --why loss --cue 'add a column' --command alembic");
    sandbox.ask("add columns for Quetzalcoatl in a migration");
    sandbox.ask("thanks");
    sandbox.start("startup");

    let said = sandbox.ok("why --last");
    assert_has(&said, "on a prompt");
    assert_has(&said, "memory/migration-backups.md");
    assert_has(&said, "column");
    assert_lacks(&text_under(&sandbox.home).to_lowercase(), "quetzal");

    sandbox.bash("alembic upgrade");
    assert_eq!(sandbox.json("why --last")["shown"][0]["reason"], "command `alembic`");
}

#[test]
fn the_page_is_outside_the_repository_and_masks_secrets() {
    for layout in Layout::ALL {
        let sandbox = Sandbox::with_layout(layout);
        sandbox.ok("wait 'Rotate the key' --due 2020-01-01");
        sandbox.write(sandbox.built_in_memory("key.md"), format!("The key is {}.\n", token()));
        let before = sandbox.files();

        let page = sandbox.read(sandbox.ok("review").trim());
        assert_eq!(sandbox.files(), before);
        assert_has(&page, "memkit done ");
        assert_has(&page, "[masked: GitHub token]");
        assert_lacks(&page, &token());
    }
}

#[test]
fn an_empty_memory_gets_next_steps_and_no_way_to_undo_init() {
    for layout in [Layout::Five, Layout::Seven] {
        let page = Sandbox::with_layout(layout).review();
        assert_has(&page, "Nothing is saved yet");
        assert_lacks(&page, "memkit undo");
    }
}

#[test]
fn a_change_links_to_its_own_entry_and_offers_only_an_undo_that_works() {
    let sandbox = Sandbox::new();
    sandbox.ok("note 'Deploy on Fridays is banned' --why 'nobody is on call'");
    sandbox.ok("note Deploy --why 'it is scripted'");
    sandbox.edit("memory/deploy.md", "scripted", "automatic");

    let page = sandbox.review();
    let (_, lately) = page.split_once("id=\"lately\"").unwrap();
    let (link, _) = lately.split_once("\">Deploy on Fridays is banned</a>").unwrap();
    let (_, anchor) = link.rsplit_once('#').unwrap();
    let (_, entry) = page.split_once(&format!("id=\"{anchor}\"")).unwrap();
    assert_has(entry.split_once("</summary>").unwrap().0, "Deploy on Fridays");

    assert_lacks(&page, "memkit undo 3");
    assert_has(&page, "memkit undo 2");
    sandbox.ok("undo 2");
}

#[test]
fn out_names_the_page_and_overwrites_no_other_file() {
    let sandbox = Sandbox::new();
    sandbox.ok("review --out docs/page.html");
    assert_has(&sandbox.read("docs/page.html"), "<!doctype html>");
    assert_has(&sandbox.run("review --out DIARY.md").err, "is no page");
}
