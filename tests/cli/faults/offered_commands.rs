//! An id that `list` gives, and a command that the review page or a hint offers, works as it stands
//! and in any order.

use super::assert_refused;
use crate::support::output::{assert_has, assert_lacks};
use crate::support::sandbox::{Layout, SEED_ANSWERS, Sandbox};

/// Entries that are easily taken for each other.
const WRITES: [&str; 11] = [
    "wait Export --due 2020-01-01",
    "wait 'Crop and export the logo' --due 2020-01-01",
    "wait \"Pay Sam's $5 bill\" --due 2020-01-01",
    "wait 'Crop and export the logo' --due 2020-01-01 --private",
    "wait 'Hold the release' --due 2020-01-01 --command 'npm publish'",
    "edit 'Hold the release' --guard deny",
    "note 'Use pnpm' --why speed",
    "note 'Use pnpm' --why speed --private",
    "decide 'Keep jobs in Postgres' --why cost",
    "log Shipped.",
    "log Shipped.",
];

/// A pack with the [`WRITES`] and a global note, for each layout and mode.
fn packs() -> impl Iterator<Item = Sandbox> {
    let modes = Layout::ALL.into_iter().flat_map(|layout| [(layout, ""), (layout, "--local")]);
    modes.chain([(Layout::Five, "--team")]).map(|(layout, mode)| {
        let sandbox = Sandbox::committed();
        sandbox.write("../answers.toml", SEED_ANSWERS);
        let answers = if matches!(layout, Layout::Seed) { "--answers ../answers.toml" } else { "" };
        sandbox.ok(&format!("init --layout {} {mode} {answers}", layout.name()));
        sandbox.write(sandbox.own("memory/use-pnpm.md"), "Everywhere.\n");
        for command in WRITES {
            sandbox.ok(command);
        }
        sandbox
    })
}

/// The commands on the review page, without `memkit`: those under "Needs you", and the entries'.
fn on_page(sandbox: &Sandbox) -> [Vec<String>; 2] {
    let page = sandbox.read(sandbox.ok("review").trim());
    let (needs, entries) = page.split_once("id=\"entry-0\"").unwrap();
    [needs, entries].map(|html| {
        let buttons = html.split("title=\"Copy\"><code>memkit ").skip(1);
        let escaped = buttons.map(|rest| rest.split_once("</code>").unwrap().0);
        let unescaped =
            |text: &str| text.replace("&#x27;", "'").replace("&quot;", "\"").replace("&#x2f;", "/");
        escaped.map(unescaped).collect()
    })
}

/// Runs `command`. One with a placeholder must be refused until that is filled in.
#[track_caller]
fn run_offered(sandbox: &Sandbox, command: &str) {
    if let Some(start) = command.strip_suffix("CUE…") {
        assert_refused(sandbox, command, "placeholder");
        sandbox.ok(&format!("{start} 'my own words'"));
    } else if command.starts_with("edit ") && !command.contains(" --") {
        // This stands in for the user's editor.
        sandbox.ok(&format!("{command} --why 'my own words'"));
    } else {
        sandbox.ok(command);
    }
}

#[test]
fn every_listed_id_can_be_shown_and_forgotten() {
    for sandbox in packs() {
        let listed = sandbox.ok("list");
        assert_eq!(listed.matches("Shipped.").count(), 2);
        for (line, entry) in listed.lines().zip(sandbox.json("list").as_array().unwrap()) {
            let id = shlex::try_quote(line.split_once("  ").unwrap().0).unwrap();
            assert_eq!(sandbox.json(&format!("show {id}"))["body"], entry["body"]);
            let before = sandbox.column("list", "body");
            sandbox.ok(&format!("forget {id}"));

            let mut after = sandbox.column("list", "body");
            after.push(entry["body"].as_str().unwrap().into());
            assert_eq!(sorted(after), sorted(before), "{id}");
            sandbox.ok("undo");
        }
    }
}

fn sorted(mut texts: Vec<String>) -> Vec<String> {
    texts.sort();
    texts
}

#[test]
fn the_pages_commands_work_in_both_orders() {
    for is_reversed in [false, true] {
        for sandbox in packs() {
            let [mut needs, mut of_entries] = on_page(&sandbox);
            of_entries.retain(|command| command.contains("forget ") && !needs.contains(command));
            if is_reversed {
                needs.reverse();
                of_entries.reverse();
            }

            assert!(needs.len() >= 5, "{needs:?}");
            for command in &needs {
                run_offered(&sandbox, command);
            }
            assert_eq!(on_page(&sandbox)[0], [""; 0]);
            for command in &of_entries {
                run_offered(&sandbox, command);
                // A second run finds nothing else by that name.
                let again = sandbox.run(&format!("{command} --dry-run"));
                let is_twice = of_entries.iter().filter(|other| *other == command).count() > 1;
                assert!(again.code != 0 || is_twice, "{command}: {}", again.out);
            }
            assert_eq!(sandbox.column("list", "title"), [""; 0]);
        }
    }
}

/// A project on `main`, whose branch `fix` has a guard, a decision and an open item that is due.
fn with_branch(options: &str) -> Sandbox {
    let sandbox = Sandbox::committed();
    sandbox.piped(&format!("init {options}"), SEED_ANSWERS).ok();
    sandbox.commit();
    sandbox.git("switch -c fix");
    sandbox.ok("note 'Never push the zebra' --why 'it breaks' --command 'git push' --guard ask");
    sandbox.ok("decide 'Feed the zebra hay' --why 'it is cheap'");
    sandbox.ok("wait 'Shoe the zebra' --due 2020-01-01");
    sandbox.commit();
    sandbox.git("switch main");
    sandbox
}

#[test]
fn an_entry_of_another_branch_has_no_command_and_says_where_it_lives() {
    let sandbox = with_branch("");
    sandbox.bash("git push");
    let page = sandbox.review();
    assert_has(&page, "due since 2020-01-01; it lives on the branch fix");
    assert_eq!(page.matches("It lives on the branch fix.").count(), 3);
    assert_lacks(&page, "<button class=\"command\"");
    assert_eq!(sandbox.json("stats")["stops"][0]["source"], "memory/never-push-the-zebra.md");

    sandbox.ok("review --out page.html");
    assert_lacks(&sandbox.read("page.html"), "zebra");
}

#[test]
fn the_page_asks_once_for_each_deleted_branch_whether_to_keep_its_entries() {
    for options in ["", "--team", "--layout seven", "--layout seed --answers -"] {
        for (answer, left) in [("edit ", 3), ("forget ", 0)] {
            let sandbox = with_branch(options);
            sandbox.git("branch -D fix");
            assert_has(&sandbox.ok("doctor"), "3 entries saved on the branch fix");
            assert_eq!(
                sandbox.review().matches("Keep what was saved on the branch fix").count(),
                1
            );

            let [needs, _] = on_page(&sandbox);
            assert_eq!(needs.len(), 6, "{needs:?}");
            for command in needs.iter().filter(|command| command.starts_with(answer)) {
                sandbox.ok(command);
            }
            let bodies = sandbox.column("list", "body");
            assert_eq!(bodies.iter().filter(|body| body.contains("zebra")).count(), left);
            assert_lacks(&sandbox.review(), "Keep what was saved");
            assert_lacks(&sandbox.ok("doctor"), "branch fix");
        }
    }
}

#[test]
fn the_page_never_offers_to_forget_what_no_other_note_has() {
    let body = "Never push to the main branch without a review.\n\n**Why:** it broke once.\n";
    let guard = "commands: [git push]\nguard: deny\n";
    let check = "checks: [{at: {run: git push}}]\n";
    for (one, other, forgotten) in [
        ("", guard, &["forget memory/a.md"][..]),
        (guard, "", &["forget memory/b.md"]),
        ("", check, &["forget memory/a.md"]),
        (check, guard, &[]),
        ("paths: ['*']\n", guard, &[]),
        ("expires: 2020-01-01\n", "", &["forget memory/a.md"]),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("memory/a.md", format!("---\nname: One\n{one}---\n{body}"));
        sandbox.write("memory/b.md", format!("---\nname: Other\n{other}---\n{body}"));
        sandbox.run("doctor --fix");
        let [mut needs, _] = on_page(&sandbox);
        needs.retain(|command| command.starts_with("forget"));
        assert_eq!(needs, forgotten);
    }
}

#[test]
fn an_item_keeps_its_id_when_it_gets_a_reason() {
    let sandbox = Sandbox::with_layout(Layout::Seven);
    sandbox.append("05-decisions.md", "\n- 2026-01-05: Use Go\n- 2026-01-05: Use Go modules\n");
    let [_, mut forgets] = on_page(&sandbox);
    forgets.retain(|command| command.starts_with("forget"));
    assert_eq!(forgets.len(), 2);
    for command in &forgets {
        run_offered(&sandbox, &format!("{} --why speed", command.replacen("forget", "edit", 1)));
    }
    for command in &forgets {
        run_offered(&sandbox, command);
    }
}

#[test]
fn the_hints_of_note_work_after_other_writes() {
    for (sandbox, pack) in packs().map(|one| (one, "")).chain([(Sandbox::new(), "--global")]) {
        sandbox.ok(&format!("{pack} init --no-hooks"));
        let old = "note 'Run the whole of the linter before every single push' --why time";
        let new = old.replace("linter", "new linter");
        sandbox.ok(&format!("{pack} {old}"));
        let reply = sandbox.ok(&format!("{pack} {new}"));
        sandbox.ok(&format!("{pack} note 'Sign tags' --why trust"));

        run_offered(&sandbox, reply.trim().rsplit_once(": memkit ").unwrap().1);
        let option = reply.split_once("run the same with ").unwrap().1;
        let option = option.split_once(". Add cues").unwrap().0;
        assert_has(&sandbox.ok(&format!("{pack} {new} {option}")), "It replaces");
    }
}

#[test]
fn replaces_is_suggested_only_where_it_is_right() {
    let sandbox = Sandbox::new();
    sandbox.write(".memkit.toml", "sources = ['docs/adr']\n");
    sandbox.write("docs/adr/0001-queue.md", "# Keep the job queue in Postgres\n\nIt is there.\n");
    sandbox.ok("note 'Never force a push' --why loss --command 'git push -f' --guard deny");
    let why = "--why 'the auditor asked for it after the outage of the billing system last March'";
    sandbox.ok(&format!("note 'Sign every tag' {why}"));
    for note in ["Keep the job queue in Postgres", "Never force a push", "Rotate keys monthly"] {
        assert_lacks(&sandbox.ok(&format!("note '{note}' {why}")), "--replaces");
    }
}

#[test]
fn hints_name_the_global_pack() {
    let sandbox = Sandbox::new();
    sandbox.ok("--global init --no-hooks");
    assert_has(&sandbox.run("--global forget nothing").err, "`memkit --global list`");
    assert_has(&sandbox.run("--global undo 9").err, "`memkit --global undo --list`");
    sandbox.write(sandbox.own("memory/a.md"), "Unlisted.\n");
    assert_has(&sandbox.run("--global doctor").out, "`memkit --global doctor --fix`");
}

#[test]
fn no_placeholder_is_saved() {
    let sandbox = Sandbox::new();
    sandbox.ok("note 'Customer ID' --why law");
    for command in [
        "cue customer 'WHAT YOU WOULD TYPE'",
        "cue customer CUE...",
        "edit customer --why 'THE REASON'",
        "edit customer --not-for 'that prompt'",
        "note Other --why REASON…",
        "forget ID",
    ] {
        assert_refused(&sandbox, command, "placeholder");
    }
}
