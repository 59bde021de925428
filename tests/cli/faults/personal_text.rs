//! What is personal stays out of the files that git or another person sees.

use super::{assert_refused, findings};
use crate::support::output::{assert_has, assert_lacks};
use crate::support::sandbox::{LOCAL_SETTINGS, Layout, SEED_FILE, Sandbox, text_under};

#[test]
fn text_with_private_front_matter_is_saved_privately() {
    let sandbox = Sandbox::new();
    for command in ["log -", "wait -"] {
        sandbox.piped(command, "---\nprivate: true\n---\nFeed the quagga\n").ok();
    }
    assert_lacks(&text_under(&sandbox.root), "quagga");
    assert_eq!(sandbox.column("list", "body"), ["Feed the quagga"; 2]);
}

#[test]
fn a_mark_written_by_hand_is_reported_and_stops_no_other_work() {
    let sandbox = Sandbox::new();
    sandbox.write("memory/a.md", "---\nprivate: true\n---\nMy quagga.\n");
    sandbox.append("WAITING.md", "- [ ] Feed <private>the quagga\n");
    assert_eq!(findings(&sandbox, "personal").len(), 2);
    assert_lacks(&sandbox.ok("prompt paste"), "My quagga");

    sandbox.run("doctor --fix");
    sandbox.ok("review --out review.html");
    assert_lacks(&(sandbox.read("memory/MEMORY.md") + &sandbox.read("review.html")), "quagga");

    sandbox.ok("wait Sweep");
    sandbox.ok("done Feed");
    sandbox.ok("edit memory/a.md --private");
    sandbox.ok("edit 'My quagga' --shared");
}

#[test]
fn a_local_pack_with_a_private_part_is_not_published() {
    let sandbox = Sandbox::committed();
    sandbox.ok("init --local");
    sandbox.ok("log 'Saw <private>a quagga</private>.'");
    assert_refused(&sandbox, "init --publish", "<private>");
    assert_refused(&sandbox, "review --out review.html", "yours alone");
}

#[test]
fn a_path_in_the_home_folder_is_not_shared() {
    let sandbox = Sandbox::new();
    let log = format!(
        "log 'The dump is {}/dump.sql'",
        sandbox.home.display().to_string().replace('\\', "/")
    );
    assert_refused(&sandbox, &log, "write `~`");
    sandbox.ok(&format!("{log} --private"));
}

#[test]
fn tracked_personal_settings_get_the_portable_hook() {
    let sandbox = Sandbox::committed();
    sandbox.write(LOCAL_SETTINGS, "{}\n");
    sandbox.commit();
    sandbox.ok("init");
    assert_has(&sandbox.read(LOCAL_SETTINGS), "memkit-recall");
    assert_lacks(&sandbox.read(LOCAL_SETTINGS), "/memkit-recall");
}

#[test]
fn a_review_page_replaces_only_an_earlier_one() {
    let sandbox = Sandbox::committed();
    sandbox.ok("init");
    sandbox.write("index.html", "<h1>Bakery</h1>\n");
    assert_refused(&sandbox, "review --out index.html", "is there already");

    sandbox.ok("note 'Feed the quagga' --why x --private");
    sandbox.git("worktree add ../side");
    for _ in 0..2 {
        sandbox.ok("review --out ../side/review.html");
    }
    let page = sandbox.read("../side/review.html");
    assert_lacks(&page, "quagga");
    assert_lacks(&page, &sandbox.root.display().to_string());
}

#[test]
fn a_paste_has_nothing_private_or_expired() {
    let sandbox = Sandbox::committed();
    sandbox.ok("init --team");
    sandbox.ok("log 'Saw a quagga.' --private");
    sandbox.ok("close --summary 'Fed the quagga.' --next Sweep. --yes");
    sandbox.ok("note 'Freeze the okapi' --why x --expires 2026-05-21");
    sandbox.now.set("2026-06-01T10:00:00");
    let paste = sandbox.ok("prompt paste");
    assert_lacks(&paste, "quagga");
    assert_lacks(&paste, "okapi");
}

#[test]
fn a_private_part_is_refused_however_it_is_laid_out() {
    let sandbox = Sandbox::new();
    sandbox.ok("log 'We use `<private>` and `</private>`.'");
    for text in [
        "<private>\n\nquagga\n\n</private>",
        "<private>\n\nquagga",
        "`a`=<private>`quagga`</private>",
    ] {
        assert_refused(&sandbox, &format!("log '{text}'"), "<private> part");
    }
    assert_refused(
        &sandbox,
        "close --yes -- '---\nprivate: true\n---\n## Summary\na\n## Next\nb'",
        "`private: true`",
    );
}

#[test]
fn only_a_link_to_a_private_note_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.ok("note Testing --why x --private");
    sandbox.ok("log 'Updated [it](docs/TESTING.md).'");
    sandbox.ok("log 'Changed Key<Private> to Key<Public>.'");
    assert_refused(&sandbox, "log 'See [[testing]].'", "private note");
}

#[test]
fn adopting_keeps_what_is_about_the_user_private() {
    let sandbox = Sandbox::committed();
    for (file, text) in [
        (
            "MEMORY.md",
            "## User\n- Sam has a quagga\n\n## Project\n- [Oven](oven.md)\n- [Pet](pet.md)\n",
        ),
        ("user_profile.md", "Likes the quagga.\n"),
        ("pet.md", "The quagga of [[user_profile]] bites.\n"),
        ("oven.md", "Preheat it.\n"),
    ] {
        sandbox.write(sandbox.built_in_memory(file), text);
    }
    sandbox.ok("init --adopt-auto-memory");
    assert_lacks(&text_under(&sandbox.root), "quagga");
    assert_has(&sandbox.read("memory/MEMORY.md"), "oven.md");
    assert_eq!(sandbox.column("search quagga", "body").len(), 3);
}

#[test]
fn a_seed_with_a_private_part_is_not_pasted() {
    let sandbox = Sandbox::with_layout(Layout::Seed);
    sandbox.append(SEED_FILE, "\n<private>quagga</private>\n");
    assert_refused(&sandbox, "prompt paste", "<private> part");
}
