//! A command is killed at each step of its commit. Only a debug build has those crash points.

use std::fs;
use std::path::PathBuf;

use crate::support::output::{Output, assert_has, assert_lacks};
use crate::support::sandbox::{Files, LOCAL_SETTINGS, Layout, Sandbox};

const CLOSE: &str = "## Summary\nShipped.\n## Next\nRest.\n## Finished\n- Rotate the key\n\
    ## New items\n- Call Sam\n## Decisions\n- Use gas. Why: cost\n## Narrative\nA long day.\n";

fn used_pack(layout: Layout) -> Sandbox {
    let sandbox = Sandbox::with_layout(layout);
    sandbox.ok("wait 'Rotate the key'");
    sandbox.ok("log Earlier.");
    sandbox.ok("close --summary Began. --next Go. --yes");
    sandbox
}

/// Whether the command got as far as that point.
fn crashes(sandbox: &Sandbox, arguments: &str, point: usize) -> bool {
    let mut command = sandbox.memkit_command(arguments);
    command.env("MEMKIT_CRASH_AT", point.to_string());
    let output = Output::of(command, CLOSE);
    assert!(matches!(output.code, 0 | 137), "{}", output.err);
    output.code != 0
}

/// Without the random marks at both ends of entries, and the paths of the test's own folders.
fn comparable(files: Files) -> Vec<(String, Vec<String>)> {
    let lines = |bytes: Vec<u8>| {
        let text = String::from_utf8(bytes).unwrap();
        let lines = text.lines().filter(|line| !line.contains("/home/memkit/"));
        lines.map(|line| line.split(" id:").next().unwrap().to_owned()).collect()
    };
    files.into_iter().map(|(path, bytes)| (path.display().to_string(), lines(bytes))).collect()
}

#[test]
fn a_close_is_all_old_or_all_new_after_the_next_write() {
    for layout in Layout::ALL {
        let whole = used_pack(layout);
        let old = comparable(whole.files());
        whole.piped("close - --yes", CLOSE).ok();
        let new = comparable(whole.files());

        let mut halves = 0;
        for point in 0.. {
            let sandbox = used_pack(layout);
            if !crashes(&sandbox, "close - --yes", point) {
                break;
            }
            let left = sandbox.files();
            let warning = sandbox.run("list").err;
            assert_eq!(sandbox.files(), left, "reading changes nothing");
            if ![&old, &new].contains(&&comparable(left)) {
                assert_has(&warning, "a change was cut short (close: Shipped.)");
                halves += 1;
            }

            // Even a write that is refused mends it.
            assert_eq!(sandbox.run("done 'no such item'").code, 1);
            let mended = comparable(sandbox.files());
            assert!(mended == old || mended == new, "{layout:?} at {point}");
            assert_eq!(sandbox.run("list").err, "");
            if mended == new {
                sandbox.ok("undo");
                assert_eq!(comparable(sandbox.files()), old);
            }
        }
        assert!(halves >= 3, "{layout:?}");
    }
}

#[test]
fn the_same_close_runs_again_and_hand_edits_survive() {
    let edited = ["DIARY.md", "WAITING.md", "memory/MEMORY.md"];
    for point in 0.. {
        let sandbox = used_pack(Layout::Five);
        if !crashes(&sandbox, "close - --yes", point) {
            break;
        }
        for file in edited {
            sandbox.append(file, "\n- By hand.\n");
        }
        sandbox.piped("close - --yes", CLOSE).ok();

        for file in edited {
            assert_eq!(sandbox.read(file).matches("By hand.").count(), 1, "{file} at {point}");
        }
        assert_eq!(sandbox.read("WAITING.md").matches("Call Sam").count(), 1, "at {point}");
        assert_eq!(sandbox.column("list --kind decision", "title"), ["Use gas."], "at {point}");
        assert_lacks(&format!("{:?}", sandbox.files().keys()), ".tmp");
    }
}

#[test]
fn a_new_file_that_was_edited_since_has_the_change_finished() {
    for point in 0.. {
        let sandbox = used_pack(Layout::Five);
        if !crashes(&sandbox, "close - --yes", point) {
            break;
        }
        if sandbox.exists("memory/use-gas.md") {
            sandbox.append("memory/use-gas.md", "By hand.\n");
            sandbox.ok("log Later.");
            assert_has(&sandbox.read("memory/use-gas.md"), "By hand.");
            assert_has(&sandbox.read("memory/MEMORY.md"), "use-gas.md");
            assert_has(&sandbox.read("WAKE-UP.md"), "Shipped.");
        }
    }
}

#[test]
fn an_init_that_was_killed_runs_again() {
    let arguments = "init --layout seven --memory docs/notes --shared";
    let whole = Sandbox::empty();
    whole.ok(arguments);
    for point in 0.. {
        let sandbox = Sandbox::empty();
        if !crashes(&sandbox, arguments, point) {
            break;
        }
        sandbox.ok(arguments);
        assert_eq!(comparable(sandbox.files()), comparable(whole.files()), "at {point}");
    }
}

#[test]
fn what_was_never_written_is_not_guessed_to_be() {
    const DIARY: &str =
        "## 2020-01-01\nA\n\n## 2020-01-02\nB\n\n## 2020-01-03\nC\n\n## 2020-01-04\nD\n";
    const ARCHIVE: &str = "memory/archive/old-diary.md";
    for point in 0.. {
        let sandbox = Sandbox::new();
        sandbox.write("DIARY.md", DIARY);
        sandbox.write("WAITING.md", "- [x] Pay\n- [ ] Call\n");
        if !crashes(&sandbox, "tidy", point) {
            break;
        }
        if sandbox.exists(ARCHIVE) {
            continue;
        }
        // As a pull would.
        sandbox.write(ARCHIVE, "# Old\n");
        sandbox.write("WAITING.md", "- [ ] Pay\n- [ ] Call\n");
        sandbox.run("done 'no such item'");
        assert_eq!(sandbox.read("DIARY.md"), DIARY, "at {point}");
        assert_eq!(sandbox.read("WAITING.md"), "- [ ] Pay\n- [ ] Call\n", "at {point}");
    }
}

#[test]
fn undo_after_a_crash_takes_back_only_that_change() {
    let sandbox = used_pack(Layout::Five);
    let before = sandbox.files();
    assert!(crashes(&sandbox, "log Later.", 2));
    sandbox.ok("undo");
    assert_eq!(sandbox.files(), before);
}

fn journal(sandbox: &Sandbox) -> PathBuf {
    let settings = sandbox.read_json(LOCAL_SETTINGS);
    let folders = settings["sandbox"]["filesystem"]["allowWrite"].as_array().unwrap();
    PathBuf::from(folders.last().unwrap().as_str().unwrap()).join("journal")
}

#[test]
fn a_record_about_another_project_is_left_alone() {
    let (here, other) = (Sandbox::new(), Sandbox::new());
    assert!(crashes(&other, "note Outside", 5));
    for name in ["pending", "progress"] {
        fs::rename(journal(&other).join(name), journal(&here).join(name)).unwrap();
    }
    let before = other.files();
    for arguments in ["log hi", "undo", "init"] {
        assert_has(&here.run(arguments).err, "reaches beyond this project's memory");
        assert_eq!(other.files(), before, "{arguments}");
    }
    fs::remove_file(journal(&here).join("pending")).unwrap();
    here.ok("log hi");
}

#[test]
fn an_agents_settings_are_mended_only_when_the_user_asks() {
    let sandbox = Sandbox::new();
    assert!(crashes(&sandbox, "uninstall", 2));
    assert_has(&sandbox.run("log hi").err, LOCAL_SETTINGS);
    assert_has(&sandbox.run("doctor --fix").err, "is now taken back");
    sandbox.ok("log hi");
}

#[test]
fn a_change_that_was_cut_short_in_another_worktree_is_mended() {
    let mut sandbox = Sandbox::committed();
    sandbox.ok("init");
    sandbox.commit();
    sandbox.git("worktree add ../side");
    assert!(crashes(&sandbox, "note Inside", 5));
    sandbox.root.set_file_name("side");
    assert_has(&sandbox.run("log hi").err, "and is now");
}
