//! What `init` opens in Claude Code's sandbox. `tests/e2e` tries that in the real one.

use std::path::PathBuf;

use serde_json::json;

use crate::support::output::{assert_has, assert_lacks};
use crate::support::sandbox::{LOCAL_SETTINGS, Sandbox};

fn writable(sandbox: &Sandbox) -> Vec<PathBuf> {
    let settings = sandbox.read_json(LOCAL_SETTINGS);
    serde_json::from_value(settings["sandbox"]["filesystem"]["allowWrite"].clone()).unwrap()
}

fn private_folder(sandbox: &Sandbox) -> PathBuf {
    sandbox.json("doctor")["private_folder"].as_str().unwrap().into()
}

#[test]
fn only_this_clones_folders_are_opened_and_git_sees_none() {
    for flags in ["", "--local", "--team", "--shared"] {
        let sandbox = Sandbox::empty();
        sandbox.git("init -q");
        assert_has(&sandbox.ok(&format!("init {flags}")), "Claude Code: `allowWrite` in .claude/");

        let (mut folders, private) = (writable(&sandbox), private_folder(&sandbox));
        assert!(folders.pop().unwrap().join("journal").is_dir(), "{flags}");
        // Not the folder above them, where `alias-of` would lead to another project's entries.
        let names = ["private", "branches", "local"].map(|name| private.with_file_name(name));
        assert_eq!(folders, names[..if flags == "--local" { 3 } else { 2 }]);
        assert!(folders.iter().all(|folder| folder.is_dir()), "{flags}");
        assert_lacks(&sandbox.git("status --porcelain --untracked-files=all"), LOCAL_SETTINGS);

        sandbox.run("uninstall").ok();
        assert!(!sandbox.exists(LOCAL_SETTINGS), "{flags}");
    }
}

#[test]
fn the_users_own_folders_stay() {
    let sandbox = Sandbox::empty();
    let mine = json!({"sandbox": {"enabled": true, "filesystem": {"allowWrite": ["~/.npm"]}}});
    sandbox.write(LOCAL_SETTINGS, mine.to_string());
    sandbox.ok("init");
    assert_eq!(writable(&sandbox).len(), 4);

    sandbox.ok("uninstall");
    assert_eq!(sandbox.read_json(LOCAL_SETTINGS), mine);
}

#[test]
fn doctor_names_a_closed_folder_only_if_the_sandbox_is_on() {
    let sandbox = Sandbox::new();
    let mut settings = sandbox.read_json(LOCAL_SETTINGS);
    for is_on in [false, true] {
        settings["sandbox"] = json!({"enabled": is_on});
        sandbox.write(LOCAL_SETTINGS, settings.to_string());
        assert_eq!(sandbox.run("doctor").out.contains("sandbox keeps memkit out"), is_on);
    }
    sandbox.ok("init");
    sandbox.ok("doctor");
}

#[test]
fn a_restored_folder_is_opened() {
    let sandbox = Sandbox::new();
    let earlier = private_folder(&sandbox).parent().unwrap().with_file_name("0123456789abcdef");
    sandbox.write(earlier.join("private/memory/kestrel.md"), "Feed the kestrel.");
    assert_has(&sandbox.ok("init --restore-private 0123456789abcdef"), "Restored");

    assert!(writable(&sandbox).contains(&earlier.join("private")));
    sandbox.ok("uninstall");
    assert!(!sandbox.exists(LOCAL_SETTINGS));
}

#[cfg(unix)]
#[test]
fn doctor_takes_a_device_for_missing_settings() {
    let sandbox = Sandbox::new();
    sandbox.symlink(".claude/settings.json", "/dev/null");
    sandbox.ok("doctor");
}
