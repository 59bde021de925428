//! The hook and the commands find the same pack.

use super::{findings, statuses};
use crate::support::output::{Output, assert_has};
use crate::support::sandbox::Sandbox;
use crate::support::transcript::Transcript;

#[test]
fn a_page_with_one_of_our_names_makes_no_pack() {
    for pages in [
        &["docs/03-glossary.md"][..],
        &["docs/memory/memory.md"],
        &["docs/01-role.md", "docs/02-rules.md"],
    ] {
        let sandbox = Sandbox::new();
        for page in pages {
            sandbox.write(page, "# A page\nSome words.\n");
        }
        sandbox.ok("-C docs log Here.");
        assert_has(&sandbox.read("DIARY.md"), "Here.");
    }

    let sandbox = Sandbox::new();
    sandbox.ok("wait Call");
    sandbox.write("03-glossary.md", "Peel: a paddle.\n");
    assert_eq!(statuses(&sandbox, "waiting"), ["Call: open"]);
}

#[test]
fn a_submodule_and_a_sandboxs_empty_git_use_the_pack_around_them() {
    let sandbox = Sandbox::new();
    sandbox.write("lib/.git", "gitdir: ../.git/modules/lib\n");
    std::fs::create_dir_all(sandbox.root.join("web/.git")).unwrap();
    sandbox.write("vendor/.git/HEAD", "ref: refs/heads/main\n");
    for folder in ["lib", "web"] {
        sandbox.ok(&format!("-C {folder} log 'From {folder}.'"));
        assert_has(&sandbox.read("DIARY.md"), &format!("From {folder}."));
    }
    assert_has(&sandbox.run("-C vendor log No.").err, "there is no memory in");

    sandbox.ok("-C lib init");
    assert!(sandbox.exists("lib/WAITING.md"));
}

#[test]
fn doctor_in_a_worktree_sees_the_main_checkouts_hook() {
    let sandbox = Sandbox::new();
    sandbox.commit();
    sandbox.git("worktree add ../other");
    assert_has(&sandbox.ok("-C ../other doctor"), "All is well.");
}

#[test]
fn the_worktrees_of_a_bare_repository_share_what_the_client_keeps() {
    let sandbox = Sandbox::new();
    sandbox.commit();
    sandbox.git("clone --bare . ../shop.git");
    sandbox.git("-C ../shop.git worktree add ../one");
    let bare = sandbox.root.with_file_name("shop.git");
    sandbox.write(sandbox.client_folder(&bare).join("memory/a.md"), "The kestrel.");
    assert_has(&sandbox.ok("-C ../one search kestrel"), "The kestrel.");
}

#[test]
fn the_clients_folder_may_have_a_name_of_the_users() {
    let sandbox = Sandbox::new();
    Transcript::on("2026-05-01").exchange("Feed the kestrel?", "Daily.").save(&sandbox, "old");
    sandbox.write(sandbox.built_in_memory("a.md"), "The kestrel.");
    let own = sandbox.client_folder(&sandbox.root);
    std::fs::rename(&own, own.with_file_name("work")).unwrap();

    for (search, expected) in
        [("search kestrel", "The kestrel."), ("search --sessions kestrel", "session/old")]
    {
        let mut command = sandbox.memkit_command(search);
        command
            .env("CLAUDE_CONFIG_DIR", sandbox.home.join(".claude"))
            .env("CLAUDE_CODE_PROJECT_DIR_NAME", "work");
        assert_has(&Output::of(command, "").ok(), expected);
    }
}

#[test]
fn doctor_knows_longer_paths_bold_imports_and_a_wiped_snippet() {
    let sandbox = Sandbox::new();
    sandbox.write("frontend/src/App.tsx", "");
    sandbox.write("AGENTS.md", "Be brief.\n");
    sandbox.append("CLAUDE.md", "\nSee **@AGENTS.md**\n");
    sandbox.ok("note 'Routes are in src/App.tsx' --why history");
    assert_has(&sandbox.ok("doctor"), "All is well.");

    sandbox.write("CLAUDE.md", "Generated.\n@AGENTS.md\n");
    assert_eq!(findings(&sandbox, "snippet"), ["CLAUDE.md:1"]);
}
