//! We take out only what we put in, and change only what was named.

use serde_json::json;

use super::{findings, with_file};
use crate::mcp::Client;
use crate::support::output::{assert_has, assert_lacks};
use crate::support::sandbox::Sandbox;

const CODEX_CONFIG: &str = "../home/.codex/config.toml";

#[test]
fn codexs_config_gets_back_every_byte() {
    for config in [
        "",
        "# Mine.\n",
        "# Why.\n[sandbox_workspace_write]\n# network_access = true\n",
        "[sandbox_workspace_write]\n",
        "[sandbox_workspace_write]\nwritable_roots = []\n",
        "[sandbox_workspace_write] # Mine.\n# None yet.\nwritable_roots = [\n  # \"/a\",\n]\n",
        "[sandbox_workspace_write]\nwritable_roots = [\n  \"/a\", # Mine.\n]\n\n[b]\nc = 1\n",
        "[sandbox_workspace_write]\nwritable_roots = [\n  \"/a\" # Mine.\n]\n",
        "[sandbox_workspace_write]\nwritable_roots = ['STATE']\n",
        "sandbox_workspace_write.network_access = true\n",
    ] {
        let sandbox = Sandbox::empty();
        let config = config.replace("STATE", &sandbox.own("state").to_string_lossy());
        sandbox.write(CODEX_CONFIG, &config);
        sandbox.ok("init --agent codex");
        sandbox.ok("init");
        sandbox.ok("uninstall");
        assert_eq!(sandbox.read(CODEX_CONFIG), config);
    }
}

#[test]
fn comments_that_were_added_to_our_lines_of_codexs_config_stay() {
    let sandbox = Sandbox::empty();
    sandbox.ok("init --agent codex");
    let config = sandbox.read(CODEX_CONFIG).replace("= [", "= [ # One.\n'/a', # Two.\n");
    sandbox.write(CODEX_CONFIG, format!("# Top.\n{config}"));
    sandbox.ok("uninstall");
    assert_eq!(
        sandbox.read(CODEX_CONFIG),
        "# Top.\n[sandbox_workspace_write]\nwritable_roots = [ # One.\n'/a' # Two.\n]\n"
    );
}

#[test]
fn undoing_one_init_leaves_the_sandbox_open_for_another_project() {
    let sandbox = Sandbox::empty();
    sandbox.write("../other/.git/HEAD", "");
    sandbox.ok("init --agent codex");
    sandbox.ok("-C ../other init --agent codex");
    let config = sandbox.read(CODEX_CONFIG);

    sandbox.ok("undo");
    assert!(!sandbox.exists("WAITING.md"));
    assert_eq!(sandbox.read(CODEX_CONFIG), config);

    sandbox.ok("-C ../other uninstall");
    assert!(!sandbox.exists(CODEX_CONFIG));
}

#[cfg(unix)]
#[test]
fn skills_stay_for_an_agent_whose_folder_is_linked() {
    for leaving in ["claude", "codex"] {
        let sandbox = Sandbox::empty();
        sandbox.write(".agents/skills/mine/SKILL.md", "Mine.");
        sandbox.write(".claude/settings.json", "{}");
        sandbox.symlink(".claude/skills", "../.agents/skills");
        sandbox.ok("init --agent claude --agent codex");
        sandbox.ok(&format!("uninstall --agent {leaving}"));
        assert!(sandbox.exists(".claude/skills/memkit-remember/SKILL.md"));
        sandbox.ok("uninstall");
        assert!(!sandbox.exists(".claude/skills/memkit-remember"));
    }
}

#[test]
fn a_local_set_up_stays_hidden_until_the_last_working_tree_leaves() {
    for (first, command, last) in
        [(".", "uninstall", "../tree"), ("../tree", "uninstall", "."), (".", "undo 1", "../tree")]
    {
        let sandbox = Sandbox::committed();
        sandbox.git("worktree add ../tree");
        sandbox.ok("init --local");
        sandbox.ok("-C ../tree init --local");

        sandbox.ok(&format!("-C {first} {command}"));
        assert_eq!(sandbox.git(&format!("-C {last} status --porcelain")), "");
        sandbox.ok(&format!("-C {last} log Works."));
        sandbox.ok(&format!("-C {last} uninstall"));
        assert_lacks(&sandbox.read(".git/info/exclude"), "memkit");
    }
}

#[test]
fn a_new_title_breaks_no_link_in_the_repository() {
    for (file, link) in [
        ("README.md", "[db](memory/db.md)"),
        ("docs/a/b.md", "[db]: ../../memory/db.md#top"),
        ("docs/wiki.markdown", "[[db]]"),
        ("README.md", "https://example.com/blob/main/memory/db.md"),
    ] {
        let sandbox = Sandbox::committed();
        sandbox.ok("init");
        sandbox.ok("note Db --why speed");
        sandbox.write(file, link);
        assert_has(&sandbox.ok("edit memory/db.md --title 'Use Postgres'"), file);
        assert_has(&sandbox.read("memory/db.md"), "Use Postgres");
        assert_eq!(sandbox.read(file), link);
    }
}

#[test]
fn sub_tasks_never_pass_to_the_item_above() {
    let nested = "- [ ] Paint\n- [ ] Move house\n  - [ ] Pack\n    the cups\n    - [ ] Tape\n";
    let lifted = "- [ ] Paint\n- [ ] Pack\n  the cups\n  - [ ] Tape\n";
    for (before, after) in [
        (nested, lifted),
        (
            "- [ ] Year\n\t- [ ] Paint\n\t- [ ] Move house\n\t\t- [x] Pack\n",
            "- [ ] Year\n\t- [ ] Paint\n\t- [x] Pack\n",
        ),
        (
            "## [ ] Paint\n\n## [ ] Move house\n\n- [ ] Pack\n",
            "## [ ] Paint\n\n## More\n\n- [ ] Pack\n",
        ),
    ] {
        for command in ["forget house", "forget house --purge --yes", "edit house --private"] {
            let sandbox = Sandbox::new();
            sandbox.write("WAITING.md", before);
            sandbox.ok(command);
            assert_eq!(sandbox.read("WAITING.md"), after, "{command}");
        }
    }

    let sandbox = Sandbox::new();
    let ticked = nested.replace("[ ] Move", "[x] Move");
    sandbox.write("WAITING.md", &ticked);
    sandbox.ok("tidy --yes");
    assert_eq!(sandbox.read("WAITING.md"), ticked);
}

#[test]
fn one_superseded_decision_leaves_its_file_in_the_index() {
    let decisions = "# Decisions\n\n## Use MySQL\n\nStatus: superseded\n\nIt was there.\n\n\
        ## Use Go\n\nStatus: accepted\n\nIt is quick.\n";
    let sandbox = with_file("docs/decisions.md", decisions);
    sandbox.write(".memkit.toml", "sources = ['docs/decisions.md']\n");
    let index = "- [Decisions](../docs/decisions.md) — all of them\n";
    sandbox.write("memory/MEMORY.md", index);
    assert!(sandbox.column("list", "status").contains(&"superseded".into()));
    sandbox.run("doctor --fix");
    assert_eq!(sandbox.read("memory/MEMORY.md"), index);

    sandbox.write("docs/decisions.md", decisions.replace("accepted", "superseded"));
    assert_eq!(findings(&sandbox, "outdated-line"), ["memory/MEMORY.md:1"]);
}

#[test]
fn a_tool_replies_with_the_users_words_as_they_are() {
    let sandbox = Sandbox::new();
    sandbox.ok("wait 'Create the repo with --private'");
    let reply = Client::start(&sandbox).call("done", json!({"id": "the repo"}));
    assert_eq!(reply["content"][0]["text"], "Done: Create the repo with --private");
}
