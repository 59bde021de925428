//! The plugin's hook script, and `init --plugin`.

use std::path::PathBuf;

use serde_json::json;

use crate::support::output::{Output, assert_has, assert_lacks};
use crate::support::reply::{Reply, prompt_event};
use crate::support::sandbox::{BACKUP_NOTE, LOCAL_SETTINGS, MIGRATE, Sandbox, source};

const SET_UP_SKILL: &str = ".claude/skills/memkit-set-up/SKILL.md";
const BARE_PATH: &str = "/usr/bin:/bin";

fn enable_plugin(sandbox: &Sandbox) {
    let settings = json!({"enabledPlugins": {"memkit@memkit": true}});
    sandbox.write(sandbox.home.join(".claude/settings.json"), settings.to_string());
}

/// A plugin as it is released. Returns the folder of its programs.
fn with_programs(sandbox: &Sandbox) -> PathBuf {
    let mut uname = sandbox.command("uname");
    uname.arg("-sm");
    for file in [".claude-plugin/plugin.json", "hooks/recall.sh"] {
        let text = sandbox.read(source("plugin").join(file));
        sandbox.write(sandbox.home.join("plugin").join(file), text);
    }
    sandbox.install_in(&format!("plugin/programs/{}", Output::of(uname, "").ok().trim()))
}

fn prompt(sandbox: &Sandbox, plugin: PathBuf, path: Option<&str>) -> Reply {
    let mut script = sandbox.command("/bin/sh");
    script.arg(plugin.join("hooks/recall.sh")).envs(path.map(|path| ("PATH", path)));
    Reply::from_output(Output::of(script, prompt_event(MIGRATE).to_string()))
}

#[test]
fn the_repositorys_plugin_uses_the_installed_hook() {
    assert_eq!(prompt(&Sandbox::example(), source("plugin"), None).entries(), [BACKUP_NOTE]);
}

#[test]
fn a_released_plugin_uses_its_own_hook() {
    let sandbox = Sandbox::example();
    with_programs(&sandbox);
    let reply = prompt(&sandbox, sandbox.home.join("plugin"), Some(BARE_PATH));
    assert_eq!(reply.entries(), [BACKUP_NOTE]);
}

#[test]
fn the_plugin_says_once_that_the_program_is_missing() {
    let sandbox = Sandbox::example();
    let without_memkit = || prompt(&sandbox, source("plugin"), Some(BARE_PATH));
    assert_has(without_memkit().notice().unwrap(), "has no programs");
    without_memkit().assert_silent();
}

#[test]
fn init_adds_the_permissions_and_neither_hook_nor_skills() {
    let sandbox = Sandbox::empty();
    enable_plugin(&sandbox);
    assert_has(&sandbox.ok("init --plugin"), "/memkit:set-up");

    let example = sandbox.read_json(source("hooks/settings.example.json"));
    let settings = sandbox.read_json(LOCAL_SETTINGS);
    assert_eq!(settings["permissions"], example["permissions"]);
    assert_eq!(settings["hooks"], json!(null));
    assert!(!sandbox.exists(".claude/skills"));
    assert_has(&sandbox.ok("init"), "Nothing to change");
    sandbox.ok("doctor");

    assert_has(&sandbox.run("uninstall").err, "the plugin goes on");
    assert!(!sandbox.exists(LOCAL_SETTINGS));
}

#[test]
fn a_change_to_the_plugin_leaves_one_hook_and_the_committed_skills() {
    for is_committed in [false, true] {
        let sandbox = Sandbox::new();
        assert_lacks(&sandbox.read(SET_UP_SKILL), "--plugin");
        if is_committed {
            sandbox.commit();
        }
        enable_plugin(&sandbox);
        assert_has(&sandbox.run("doctor").out, "installed twice");

        sandbox.ok("init");
        assert_lacks(&sandbox.read(LOCAL_SETTINGS), "memkit-recall");
        assert_eq!(sandbox.exists(SET_UP_SKILL), is_committed);
        sandbox.ok("doctor");
    }
}

#[test]
fn without_the_plugin_init_says_so_and_plain_init_brings_the_hook_back() {
    let sandbox = Sandbox::empty();
    assert_has(&sandbox.run("init --plugin").err, "no settings enable");
    assert_has(&sandbox.ok("doctor"), "no settings enable");
    sandbox.ok("init");
    assert_has(&sandbox.read(LOCAL_SETTINGS), "memkit-recall");
}

#[test]
fn the_plugins_program_copies_itself_only_for_another_agent() {
    let sandbox = Sandbox::empty();
    let programs = with_programs(&sandbox);
    let init = |options: &[&str]| {
        let mut init = sandbox.command("memkit");
        init.env("PATH", format!("{BARE_PATH}:{}", programs.display())).arg("init").args(options);
        Output::of(init, "").err
    };

    assert_eq!(init(&[]), "");
    assert_lacks(&sandbox.read(LOCAL_SETTINGS), "memkit-recall");
    assert!(!sandbox.own("bin").exists());

    assert_has(&init(&["--agent", "codex"]), &format!("add {}", sandbox.own("bin").display()));
    assert!(sandbox.own("bin/memkit-recall").exists());
}

#[test]
fn a_teammates_plugin_does_not_cost_the_user_their_hook() {
    let sandbox = Sandbox::new();
    sandbox.write(".claude/settings.json", r#"{"enabledPlugins": {"memkit@memkit": true}}"#);
    sandbox.ok("init");
    assert_has(&sandbox.read(LOCAL_SETTINGS), "memkit-recall");

    sandbox.ok("init --plugin");
    assert_has(&sandbox.ok("init"), "Nothing to change");
}
