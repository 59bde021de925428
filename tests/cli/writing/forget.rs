//! `forget` and `forget --purge`, and notes that have expired or gone stale.

use crate::support::output::{assert_has, assert_lacks};
use crate::support::sandbox::{Layout, Sandbox, text_under};

const NOTE: &str = "note 'Ask Zebulon first' --why 'he owns billing' --cue 'change the invoices'";

#[test]
fn a_forgotten_entry_is_only_in_the_archive_until_undo() {
    for layout in Layout::ALL {
        let sandbox = Sandbox::with_layout(layout);
        for command in [NOTE, "decide 'Pay Yolanda' --why fair", "wait 'Call Xavier'", "log Wanda"]
        {
            sandbox.ok(command);
        }
        let before = sandbox.files();
        let names = ["Zebulon", "Yolanda", "Xavier", "Wanda"];
        for name in names {
            sandbox.ok(&format!("forget {name}"));
            assert_lacks(&(sandbox.ok("list") + &sandbox.ok("wake --all")), name);
            assert_has(&sandbox.ok(&format!("search --archive {name}")), name);
        }
        sandbox.ask("change the invoices for Zebulon").assert_silent();
        assert_eq!(sandbox.json("doctor")["findings"], serde_json::json!([]));
        for _ in names {
            sandbox.ok("undo");
        }
        assert_eq!(sandbox.files(), before, "{layout:?}");
    }
}

#[test]
fn personal_notes_stay_out_of_the_repository() {
    let sandbox = Sandbox::new();
    let index = sandbox.built_in_memory("MEMORY.md");
    sandbox.write(sandbox.built_in_memory("tabs.md"), "---\nname: Tabs\n---\nI indent by 4.\n");
    sandbox.write(&index, "- [Tabs](tabs.md) — indent by 4\n");
    sandbox.ok(&format!("--global {NOTE}"));
    let before = sandbox.files();

    sandbox.ok("edit tabs --title Indent --text 'I indent by 2.'");
    assert_eq!(sandbox.read(&index), "- [Indent](indent.md) — I indent by 2.\n");
    sandbox.ok("forget indent");
    assert_has(&sandbox.ok("forget zebulon"), "memory/archive/ask-zebulon-first.md");
    assert!(sandbox.exists(sandbox.built_in_memory("archive/indent.md")));
    assert_lacks(&sandbox.ok("list"), "ndent");
    assert_eq!(sandbox.files(), before);

    sandbox.ok("forget zebulon --purge --yes");
    assert_lacks(&text_under(&sandbox.home).to_lowercase(), "zebulon");
}

#[test]
fn a_purge_leaves_no_word_anywhere() {
    for layout in Layout::ALL {
        for is_forgotten_first in [false, true] {
            let sandbox = Sandbox::without_imports(layout);
            sandbox.ok("note 'Keep this' --why needed");
            sandbox.ok(NOTE);
            assert_has(sandbox.ask("change the invoices").context(), "Zebulon");
            sandbox.ok("edit zebulon --title 'Tell Zebulon'");
            assert_has(sandbox.ask("change the invoices").context(), "Zebulon");
            if is_forgotten_first {
                sandbox.ok("forget zebulon");
                sandbox.ok("search --archive billing");
            }
            sandbox.ok("review");

            let before = sandbox.files();
            assert_has(&sandbox.run("forget zebulon --purge").err, "--yes");
            assert_eq!(sandbox.files(), before);
            let said = sandbox.ok("forget zebulon --purge --yes");
            assert_has(&said, "can't be undone");
            assert_has(&said, "Git's history");

            assert_has(&sandbox.run("undo").err, "can't be undone");
            for folder in [&sandbox.root, &sandbox.home] {
                assert_lacks(&text_under(folder).to_lowercase(), "zebulon");
            }
            assert_has(&sandbox.ok("list"), "Keep this");
        }
    }
}

#[test]
fn an_expired_note_is_not_recalled_and_tidy_offers_to_move_it() {
    for layout in Layout::ALL {
        let sandbox = Sandbox::without_imports(layout);
        sandbox.ok(&format!("{NOTE} --command deploy --guard deny --always --expires today"));
        sandbox.ok("wait 'Renew the certificate (expires: 2020-01-01)'");
        assert_has(sandbox.ask("change the invoices").context(), "Zebulon");

        sandbox.ok("edit zebulon --expires 2020-01-01");
        sandbox.ask("change the invoices").assert_silent();
        sandbox.bash("deploy").assert_silent();
        assert_lacks(&sandbox.ok("wake --all"), "Zebulon");
        assert_has(&sandbox.ok("tidy"), "archive them with `memkit tidy --yes`");
        assert_has(&sandbox.ok("list"), "Zebulon");
        assert_has(&sandbox.ok("tidy --yes"), "1 expired note");
        assert_lacks(&sandbox.ok("list"), "Zebulon");
        assert_has(&sandbox.ok("list"), "Renew the certificate (expires: 2020-01-01)");
    }
}

#[test]
fn a_note_whose_file_is_gone_says_so() {
    // With that many files, the hook goes by git's index.
    for others in [0, 1100] {
        let sandbox = Sandbox::new();
        for number in 0..others {
            sandbox.write(format!("assets/{number}.txt"), "");
        }
        sandbox.ok(&format!("{NOTE} --text 'Totals are in src/total.py, see a.io/b.js.'"));
        sandbox.write("server/src/total.py", "");
        sandbox.commit();
        assert_lacks(sandbox.ask("change the invoices").context(), "stale");

        sandbox.git("rm -q server/src/total.py");
        let recalled = sandbox.ask("change the invoices");
        assert_has(recalled.context(), r#" stale="src/total.py is gone">"#);
    }
}

#[test]
fn a_file_that_need_not_be_there_makes_no_note_stale() {
    for (text, is_stale) in [
        ("See `src/a.py:42`.", true),
        ("It builds dist/bundle.js.", false),
        ("Never create src/index.ts.", false),
        ("Use docs/YYYY-MM-DD.md and node_modules/a/b.js.", false),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(".gitignore", "dist/\n");
        sandbox.ok(&format!("{NOTE} --text '{text}'"));
        assert_eq!(
            sandbox.ask("change the invoices").context().contains("stale"),
            is_stale,
            "{text}"
        );
    }
}

#[test]
fn a_purge_finds_what_was_forgotten_or_undone_by_its_text() {
    for first in ["forget gerbil", "undo"] {
        let sandbox = Sandbox::new();
        sandbox.ok("note Health --text 'Allergic to a gerbil.' --why care");
        sandbox.ok(first);
        sandbox.ok("forget gerbil --purge --yes");
        assert_lacks(&(text_under(&sandbox.root) + &text_under(&sandbox.home)), "gerbil");
    }
}

#[test]
fn a_line_that_mentions_another_note_stays_whole_or_goes_whole() {
    for (forgotten, expected) in [("width", ""), ("tabs", "- [Width](width.md) — unlike Tabs\n")]
    {
        let sandbox = Sandbox::new();
        sandbox.write("memory/MEMORY.md", "- [Width](width.md) — unlike [Tabs](tabs.md)\n");
        sandbox.write("memory/width.md", "A\n");
        sandbox.write("memory/tabs.md", "B\n");
        sandbox.ok(&format!("forget {forgotten}.md"));
        assert_eq!(sandbox.read("memory/MEMORY.md"), expected);
    }
}

#[test]
#[cfg(unix)]
fn a_clone_cannot_have_its_notes_archived_among_the_users() {
    let sandbox = Sandbox::new();
    sandbox.ok("--global note Mine --why mine");
    sandbox.ok(NOTE);
    sandbox.symlink("memory/archive", sandbox.own("memory"));
    assert_has(&sandbox.run("forget zebulon").err, "outside the repository");
}
