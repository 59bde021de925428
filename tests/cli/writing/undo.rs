//! `undo`, and the journal behind it.

use std::fs;

use insta::assert_snapshot;

use crate::support::in_process::InProcess;
use crate::support::output::{assert_has, assert_lacks};
use crate::support::sandbox::{Layout, Sandbox, token};
use crate::support::scene::Scene;

#[test]
fn each_undo_goes_further_back_to_the_very_bytes() {
    for layout in Layout::ALL {
        let sandbox = Sandbox::with_layout(layout);
        let mut earlier = Vec::new();
        for command in [
            "note 'Use tabs' --why habit",
            "cue tabs indent",
            "log Worked.",
            "wait 'Call Sam'",
            "done call",
            "note 'Use spaces' --why team --replaces tabs",
            "close --summary One --next Two --yes",
            "close --summary Three --next Four --yes",
            "tidy",
            "uninstall",
        ] {
            earlier.push(sandbox.files());
            sandbox.ok(command);
        }
        while let Some(files) = earlier.pop() {
            sandbox.ok("undo");
            assert_eq!(sandbox.files(), files, "{layout:?}");
        }

        assert_has(&sandbox.ok("undo"), "(init)");
        assert_eq!(fs::read_dir(&sandbox.root).unwrap().count(), 1, "only .git is left");
        assert_has(&sandbox.run("undo").err, "nothing to undo");
    }
}

#[test]
fn a_change_is_taken_back_by_its_number_and_so_is_an_undo() {
    let sandbox = Sandbox::new();
    sandbox.ok("note First --why one");
    sandbox.ok("note Second --why two");
    let both = sandbox.files();

    let mut scene = Scene::brief(sandbox);
    scene.memkit("undo 2");
    scene.memkit("undo 2");
    scene.memkit("undo 4");
    assert_snapshot!(scene.memkit("undo --list"));
    let index = scene.read("memory/MEMORY.md");
    assert_has(&index, "[First](first.md)");
    assert_has(&index, "[Second](second.md)");
    assert_eq!(Vec::from_iter(scene.files().keys()), Vec::from_iter(both.keys()));
}

#[test]
fn a_later_hand_edit_is_never_overwritten() {
    let sandbox = Sandbox::new();
    sandbox.ok("note Tabs --why habit");
    sandbox.append("memory/MEMORY.md", "- By hand\n");
    let before = sandbox.files();

    let refusal = sandbox.run("undo");
    assert_eq!(refusal.code, 1);
    assert_has(&refusal.err, "memory/MEMORY.md has been edited since");
    assert_eq!(sandbox.files(), before);
}

#[test]
fn a_change_that_a_later_one_builds_on_stays() {
    let sandbox = Sandbox::new();
    sandbox.ok("wait Call");
    sandbox.ok("done call");
    assert_has(&sandbox.run("undo 2").err, "a later change to WAITING.md builds on it");
}

#[cfg(unix)]
#[test]
fn permissions_line_ends_and_symlinks_come_back() {
    use std::os::unix::fs::PermissionsExt;

    let sandbox = Sandbox::new();
    let mode = |path| sandbox.root.join(path).metadata().unwrap().permissions().mode() & 0o777;
    sandbox.write("memory/old.md", "\u{feff}---\r\nstatus: superseded\r\n---\r\nOld.\r\n");
    sandbox.write("WAITING.md", "- [x] Paid\r\n- [ ] Open\r\n");
    for path in ["memory/old.md", "WAITING.md"] {
        fs::set_permissions(sandbox.root.join(path), PermissionsExt::from_mode(0o600)).unwrap();
    }
    sandbox.write("docs/real.md", "---\nstatus: superseded\n---\nLinked.\n");
    sandbox.symlink("memory/linked.md", "../docs/real.md");
    let before = sandbox.files();

    sandbox.ok("tidy");
    assert_eq!(
        sandbox.read("memory/archive/old.md").as_bytes(),
        before[std::path::Path::new("memory/old.md")]
    );
    assert_has(&sandbox.read("memory/archive/old-items.md"), "- [x] Paid\r\n");
    assert_eq!([mode("memory/archive/old.md"), mode("memory/archive/old-items.md")], [0o600; 2]);

    sandbox.ok("undo");
    assert_eq!(sandbox.files(), before);
    assert_eq!(mode("memory/old.md"), 0o600);
    assert!(sandbox.root.join("memory/linked.md").is_symlink());
    assert!(!sandbox.exists("memory/archive"));
}

#[test]
fn a_read_only_file_is_not_written() {
    let sandbox = Sandbox::new();
    let diary = sandbox.root.join("DIARY.md");
    let mut permissions = diary.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(diary, permissions).unwrap();
    assert_has(&sandbox.run("log New.").err, "DIARY.md is read-only");
}

#[test]
fn with_no_journal_the_write_goes_ahead_and_says_so() {
    let sandbox = Sandbox::new();
    fs::remove_dir_all(sandbox.own("state")).unwrap();
    fs::write(sandbox.own("state"), "a file in the folder's place").unwrap();

    let output = sandbox.run("note Tabs --why habit");
    assert_has(&output.err, "can't be undone");
    assert_has(&output.ok(), "Saved memory/tabs.md");
}

#[test]
fn the_journal_is_bounded_and_keeps_no_whole_files() {
    let sandbox = Sandbox::new();
    sandbox.append("DIARY.md", "\n## 2026-01-01\nAn old entry.\n");
    let memkit = InProcess::new(&sandbox);
    for number in 0..205 {
        memkit.log(&format!("Entry {number}")).unwrap();
    }
    assert_eq!(sandbox.json("undo --list").as_array().unwrap().len(), 200);
    assert_lacks(&crate::support::sandbox::text_under(&sandbox.own("state")), "An old entry.");
}

#[test]
fn text_that_only_looks_like_a_secret_is_written_and_read_as_it_is() {
    let lookalike = token();
    let real = lookalike.replace("a1", "z9");
    for layout in Layout::ALL {
        let sandbox = Sandbox::with_layout(layout);
        let note = format!("note 'The sample token' --text 'It is {lookalike}.' --why docs");
        assert_has(&sandbox.run(&note).err, "--not-secret");
        assert_eq!(sandbox.run(&format!("{note} --not-secret")).code, 2);

        sandbox.ok(&format!("--not-secret {note}"));
        sandbox.ok(&format!("--not-secret log 'Saw {lookalike}'"));
        assert_has(&sandbox.ok("show sample"), &lookalike);
        assert_lacks(&sandbox.ok("show sample"), "not-secret");
        assert_has(&sandbox.ok("wake --all"), &format!("Saw {lookalike}"));
        assert_lacks(&sandbox.run("doctor").out, "secret");

        // It clears that text, and no other.
        let file = &sandbox.column("list --kind note", "source")[0];
        sandbox.edit(file, "It is", &format!("{real} or"));
        assert_lacks(&sandbox.ok("show sample"), &real);
    }
}
