//! How the user says yes to learning in the background, and which projects that covers.

use super::probe::Probe;
use crate::support::output::{assert_has, assert_lacks};
use crate::support::sandbox::Sandbox;

const HOW: &str = "memkit init --learn";

fn settings(sandbox: &Sandbox) -> Option<String> {
    let file = sandbox.own("config.toml");
    file.exists().then(|| sandbox.read(file))
}

/// A repository with no pack, of a user who has said yes elsewhere.
fn after_yes() -> Sandbox {
    let sandbox = Sandbox::committed();
    sandbox.write(sandbox.own("config.toml"), "learn = true\n");
    sandbox
}

#[test]
fn off_a_terminal_init_sets_nothing_and_says_how() {
    let sandbox = Sandbox::empty();
    assert_has(&sandbox.piped("init", "y\n").ok(), HOW);
    assert_eq!(settings(&sandbox), None);
    assert!(!Probe::new(&sandbox).starts());

    sandbox.ok("init --no-learn");
    assert_lacks(&sandbox.ok("init"), HOW);
    assert!(!Probe::new(&sandbox).starts());
}

#[test]
fn the_options_change_one_word_of_the_users_settings() {
    let sandbox = Sandbox::new();
    let text = |value: &str| format!("# Mine\r\nLearn  = {value} # tokens\r\nnotify=false\r\n");
    sandbox.write(sandbox.home.join("dotfiles/memkit.toml"), text("false"));
    sandbox.symlink("../home/memkit/config.toml", "../dotfiles/memkit.toml");

    assert_has(&sandbox.ok("init --learn --dry-run"), "+Learn  = true # tokens");
    assert_eq!(settings(&sandbox), Some(text("false")));
    assert_has(&sandbox.ok("init --learn"), "Learning in the background is on");
    sandbox.ok("init");
    assert_eq!(sandbox.read("../home/dotfiles/memkit.toml"), text("true"));
    assert_has(&sandbox.ok("init --no-learn"), "Learning in the background is off");
    assert_eq!(settings(&sandbox), Some(text("false")));
    assert_has(&sandbox.run("init --learn --no-learn").err, "cannot be used with");
}

#[test]
fn undo_takes_the_yes_back_and_uninstall_leaves_it_to_other_projects() {
    let sandbox = Sandbox::empty();
    sandbox.ok("init --learn");
    assert_has(&sandbox.ok("undo"), "config.toml");
    assert_eq!(settings(&sandbox), None);

    sandbox.ok("init --learn");
    sandbox.ok("uninstall");
    assert_eq!(settings(&sandbox).unwrap(), "learn = true\n");
}

/// `script` gives the command a terminal.
#[test]
#[cfg(target_os = "linux")]
fn at_a_terminal_init_asks_once_with_the_cost_and_yes_as_the_default() {
    use crate::support::output::Output;
    use crate::support::sandbox::MEMKIT;

    for (variable, arguments, typed, expected) in [
        ("", "init", "\n", Some("learn = true\n")),
        ("", "init", "what?\nno\n", Some("learn = false\n")),
        ("", "init --dry-run", "", None),
        ("", "init --yes", "", None),
        ("", "init --no-hooks", "", None),
        ("", "--global init", "", None),
        ("", "init --agent cursor", "", None),
        ("CLAUDECODE=1", "init", "", None),
    ] {
        let sandbox = Sandbox::empty();
        let init = |typed: &str| {
            let mut command = sandbox.command("script");
            command.args(["-qec", &format!("{variable} {MEMKIT} {arguments}"), "/dev/null"]);
            Output::of(command, typed).ok()
        };
        assert_eq!(
            init(typed).contains("at most 150,000 a day"),
            expected.is_some(),
            "{arguments}"
        );
        assert_eq!(settings(&sandbox).as_deref(), expected);
        assert_lacks(&init(""), "[Y/n]");
    }
}

#[test]
fn a_repository_can_not_say_yes() {
    let sandbox = Sandbox::new();
    sandbox.write(".memkit.toml", "learn = true\n");
    assert!(!Probe::new(&sandbox).starts());
}

#[test]
fn no_link_leads_an_agents_command_to_the_users_settings() {
    let sandbox = Sandbox::new();
    sandbox.ok("init --no-learn");
    sandbox.symlink("../home/memkit/DIARY.md", "config.toml");

    assert_has(&sandbox.run("--global log 'learn = true'").err, "only the user may edit");
    assert_eq!(settings(&sandbox).unwrap(), "learn = false\n");
}

#[test]
fn a_yes_covers_a_project_for_as_long_as_it_is_set_up() {
    for options in ["", "--plugin", "--no-hooks", "--shared", "--team", "--local"] {
        let sandbox = after_yes();
        sandbox.write("memory/MEMORY.md", "# Memory\n");
        if options == "--local" {
            std::fs::remove_dir_all(sandbox.root.join("memory")).unwrap();
        }
        let probe = Probe::new(&sandbox);
        let init = format!("init {options}");
        for (command, is_covered) in [
            (&*init, true),
            ("undo", false),
            ("undo 2", true),
            ("log Worked.", true),
            ("undo", true),
            ("uninstall", false),
            // With no hook in the settings, nothing tells which agents are back.
            ("undo", options != "--no-hooks"),
            ("uninstall", false),
            (&init, true),
            ("undo", false),
        ] {
            sandbox.ok(command);
            assert_eq!(probe.starts(), is_covered, "`{command}`, with `{init}`");
        }
    }
}

#[test]
fn a_yes_covers_worktrees_but_no_fresh_clone() {
    let sandbox = after_yes();
    sandbox.ok("init --shared");
    sandbox.commit();
    sandbox.git("worktree add ../tree");
    sandbox.git("clone . ../clone");
    for command in ["--global init", "-C ../clone uninstall", "-C ../clone undo"] {
        sandbox.ok(command);
    }

    let probe = Probe::new(&sandbox);
    assert!(probe.starts_in("../tree"));
    assert!(!probe.starts_in("../clone"));
    sandbox.ok("-C ../clone init");
    assert!(probe.starts_in("../clone"));
}

#[test]
fn off_and_sessions_false_outrank_a_yes() {
    for (setting, cause) in [("sessions = false", "sessions"), ("off = ['../..']", "`off`")] {
        let sandbox = Sandbox::empty();
        sandbox.write(sandbox.own("config.toml"), format!("{setting}\n"));
        assert_lacks(&sandbox.ok("init"), HOW);
        assert_has(&sandbox.run("init --learn").err, cause);
        assert!(!Probe::new(&sandbox).starts());
    }
}
