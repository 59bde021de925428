//! A clone has one identity, for its private entries, its journal and its receipts.

use std::fs;

use super::{assert_refused, findings};
use crate::support::output::{assert_has, assert_lacks};
use crate::support::reply::start_event;
use crate::support::sandbox::Sandbox;

const PRIVATE_NOTE: &str = "note 'Feed the quagga' --why hungry --private";

/// A clone in `../clone` of a repository with a pack.
fn cloned() -> Sandbox {
    let sandbox = Sandbox::committed();
    sandbox.ok("init");
    sandbox.commit();
    sandbox.git("clone . ../clone");
    sandbox.moved_to("../clone")
}

/// The same user in a fresh clone of `source`, at the place of the present one.
fn cloned_again(sandbox: Sandbox, source: &str) -> Sandbox {
    let sandbox = sandbox.moved_to("../my project");
    fs::remove_dir_all(sandbox.root.join("../clone")).unwrap();
    sandbox.git(&format!("clone {source} ../clone"));
    sandbox.moved_to("../clone")
}

fn renamed(mut sandbox: Sandbox, name: &str) -> Sandbox {
    let new = sandbox.root.with_file_name(name);
    fs::rename(&sandbox.root, &new).unwrap();
    sandbox.root = new;
    sandbox
}

/// Runs the command that `text` offers.
#[track_caller]
fn restore(sandbox: &Sandbox, text: &str) {
    let offered = text.split('`').find(|part| part.contains("--restore-private")).expect(text);
    sandbox.ok(offered.trim_start_matches("memkit "));
}

#[test]
fn a_fresh_clone_is_offered_its_private_entries() {
    let sandbox = cloned();
    sandbox.ok(PRIVATE_NOTE);
    sandbox.ok("wait Sweep --private");
    let sandbox = cloned_again(sandbox, ".");
    assert_lacks(&sandbox.ok("list"), "quagga");
    assert_has(sandbox.start("startup").notice().unwrap(), "--restore-private");
    assert_eq!(findings(&sandbox, "orphaned").len(), 1);

    // What was saved meanwhile stays, even under the same name.
    sandbox.ok("note 'Feed the quagga' --why thin --private");
    sandbox.ok("wait Mop --private");
    let before = sandbox.ok("list");
    restore(&sandbox, &sandbox.ok("init"));
    let bodies = sandbox.column("list", "body").join("\n");
    for words in ["hungry", "thin", "Sweep", "Mop"] {
        assert_has(&bodies, words);
    }
    assert_eq!(findings(&sandbox, "orphaned"), [""; 0]);

    sandbox.ok("undo");
    assert_eq!(sandbox.ok("list"), before);
}

#[test]
fn a_fresh_clone_gets_its_local_pack_back() {
    let sandbox = Sandbox::committed();
    sandbox.git("clone . ../clone");
    let sandbox = sandbox.moved_to("../clone");
    sandbox.ok("init --local");
    sandbox.ok("note 'Feed the quagga' --why hungry");
    let sandbox = cloned_again(sandbox, ".");
    restore(&sandbox, &sandbox.ok("init --local"));
    assert_has(&sandbox.ok("list"), "quagga");
    assert_eq!(sandbox.git("status --short"), "");
    sandbox.ok("doctor");
}

#[test]
fn another_project_at_the_same_path_gets_nothing() {
    let sandbox = cloned();
    sandbox.ok(PRIVATE_NOTE);
    sandbox.ok("note Sweep --why dust");
    sandbox.ok("forget Sweep");
    sandbox.git("clone '../my project' ../unrelated");
    let sandbox = cloned_again(sandbox, "../unrelated");
    assert_refused(&sandbox, "undo", "nothing to undo");
    assert_lacks(&sandbox.ok("list"), "quagga");
    assert_eq!(findings(&sandbox, "orphaned"), [""; 0]);
}

#[test]
fn entries_and_history_follow_a_renamed_folder() {
    let without_git = Sandbox::empty();
    fs::remove_dir(without_git.root.join(".git")).unwrap();
    for sandbox in [Sandbox::committed(), without_git] {
        sandbox.ok("init");
        sandbox.ok(PRIVATE_NOTE);
        let before = sandbox.files();
        sandbox.ok("note Sweep --why dust");

        // A session elsewhere cleans up while the folder is away.
        let sandbox = renamed(sandbox, "renamed").moved_to("../home");
        sandbox.start("startup");
        let sandbox = sandbox.moved_to("../renamed");
        sandbox.ok("undo");
        assert_eq!(sandbox.files(), before);
        assert_has(&sandbox.ok("list"), "quagga");
    }
}

#[test]
fn a_moved_worktree_has_the_private_entries_or_is_offered_them() {
    let sandbox = cloned();
    sandbox.ok(PRIVATE_NOTE);
    sandbox.git("worktree add ../seen");
    sandbox.git("worktree add ../unseen");

    let sandbox = sandbox.moved_to("../seen");
    sandbox.start("startup");
    let sandbox = renamed(sandbox, "seen and moved");
    assert_has(&sandbox.ok("list"), "quagga");

    let sandbox = renamed(sandbox.moved_to("../unseen"), "moved");
    restore(&sandbox, &sandbox.run("doctor").out);
    assert_has(&sandbox.ok("list"), "quagga");
}

#[test]
fn a_workspace_that_git_does_not_vouch_for_is_offered_the_private_entries() {
    let sandbox = cloned();
    sandbox.git("clone --separate-git-dir ../apart.git . ../apart");
    let sandbox = sandbox.moved_to("../apart");
    sandbox.ok(PRIVATE_NOTE);
    sandbox.git("worktree add ../side");
    sandbox.write("../jj/.jj/repo", "../../apart/.jj/repo");
    sandbox.write(".jj/repo/store/git_target", "../../../../apart.git");

    let mut sandbox = sandbox;
    for workspace in ["../side", "../jj"] {
        sandbox = sandbox.moved_to(workspace);
        assert_lacks(&sandbox.ok("list"), "quagga");
        restore(&sandbox, sandbox.in_new_session(start_event("startup")).notice().unwrap());
        assert_has(&sandbox.ok("list"), "quagga");
    }
}

#[cfg(unix)]
fn copy(sandbox: &Sandbox) {
    assert!(sandbox.command("cp").args(["-r", ".", "../copy"]).status().unwrap().success());
}

#[cfg(unix)]
#[test]
fn publishing_in_a_copy_leaves_the_original_its_pack() {
    let sandbox = Sandbox::committed();
    sandbox.ok("init --local");
    sandbox.ok("note Sweep --why dust");
    copy(&sandbox);
    sandbox.ok("-C ../copy init --publish");
    assert!(sandbox.exists("../copy/memory/sweep.md"));
    sandbox.ok("-C ../copy note Mop --why wet");
    assert_eq!(sandbox.column("list", "title"), ["Sweep"]);
}

#[cfg(unix)]
#[test]
fn writers_take_turns_whichever_project_reaches_the_files() {
    let sandbox = cloned();
    sandbox.ok("log First. --private");
    sandbox.ok("--global note Greet --why manners");
    copy(&sandbox);

    let mut writers = Vec::new();
    for number in 0..8 {
        let (copy, project) =
            if number % 2 == 0 { (".", ".") } else { ("../copy", "'../my project'") };
        for line in [
            format!("-C {copy} log 'Entry {number}.' --private"),
            format!("-C {project} edit Greet --cue 'hello {number}'"),
        ] {
            writers.push(
                sandbox.memkit_command(&line).stdout(std::process::Stdio::null()).spawn().unwrap(),
            );
        }
    }
    assert!(writers.iter_mut().all(|writer| writer.wait().unwrap().success()));
    let list = sandbox.ok("list --json");
    for number in 0..8 {
        assert_has(&list, &format!("Entry {number}."));
        assert_has(&list, &format!("hello {number}"));
    }
}

#[test]
fn a_sparse_checkout_without_the_notes_says_so() {
    let sandbox = cloned();
    sandbox.git("sparse-checkout set src");
    assert_has(sandbox.start("startup").notice().unwrap(), "git sparse-checkout add memory");
    assert_refused(&sandbox, "init", "sparse checkout");
    sandbox.git("sparse-checkout add memory");
    sandbox.ok("init");
}

#[test]
fn restoring_keeps_the_newer_handoff_and_each_link_to_its_note() {
    let sandbox = Sandbox::committed();
    sandbox.ok("init --team");
    sandbox.commit();
    sandbox.git("clone . ../clone");
    let sandbox = sandbox.moved_to("../clone");
    sandbox.ok("close --summary Old. --next Sweep. --yes");
    sandbox.ok("note Deploy --why old --private");

    let sandbox = cloned_again(sandbox, ".");
    sandbox.ok("close --summary New. --next Mop. --yes");
    sandbox.ok("note Deploy --why new --private");
    sandbox.ok("note Audit --text 'See [[deploy]].' --why x --private");
    restore(&sandbox, &sandbox.run("doctor").out);
    assert_has(&sandbox.ok("wake"), "Mop.");
    assert_lacks(&sandbox.ok("wake"), "Sweep.");
    assert_has(&sandbox.ok("search --archive Sweep"), "Sweep.");
    assert_has(&sandbox.ok("show Audit"), "[[deploy-2]]");
}

#[test]
fn a_project_that_is_renamed_in_its_repository_is_offered_its_entries() {
    let sandbox = Sandbox::committed();
    sandbox.write("shop/memory/MEMORY.md", "");
    sandbox.ok("-C shop init");
    sandbox.ok(&format!("-C shop {PRIVATE_NOTE}"));
    let sandbox = renamed(sandbox.moved_to("shop"), "store");
    restore(&sandbox, &sandbox.run("doctor").out);
    assert_has(&sandbox.ok("list"), "quagga");
}

#[cfg(unix)]
#[test]
fn what_a_folder_says_of_itself_claims_nothing() {
    let sandbox = cloned();
    sandbox.ok(PRIVATE_NOTE);
    sandbox.write("../unpacked/memory/MEMORY.md", "");
    sandbox.symlink("../unpacked/.git", "../clone/.git");
    assert_lacks(&sandbox.ok("-C ../unpacked list"), "quagga");

    let sandbox = sandbox.moved_to("../my project");
    sandbox.write(".jj/repo", "../../clone/.git");
    assert_lacks(&sandbox.run("doctor").out, "--restore-private");
}
