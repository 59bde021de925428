//! `uninstall` takes out what `init` put in, and nothing else.

use serde_json::json;

use crate::setup::init::after_adoption;
use crate::support::sandbox::{LOCAL_SETTINGS, Sandbox};

/// Asserts that `file` is as it was, after `init` and `uninstall`.
#[track_caller]
fn assert_given_back(file: &str, content: &str) {
    let sandbox = Sandbox::empty();
    sandbox.write(file, content);
    sandbox.ok("init");
    sandbox.ok("uninstall");
    assert_eq!(sandbox.read(file), content);
}

#[test]
fn uninstall_gives_back_every_byte_of_the_settings() {
    assert_given_back(
        LOCAL_SETTINGS,
        "{\"zebra\": 1,\r\n\
         \t\"hooks\": {\"PreToolUse\": [{\"hooks\": [{\"command\": \"lint\"}]}]},\r\n\
         \t\"permissions\": {\"allow\": [\"Bash(memkit log *)\"]}, \"apple\": 2}",
    );
}

#[test]
fn uninstall_gives_back_every_byte_of_the_instructions() {
    assert_given_back("CLAUDE.md", "# Ours\n\nBe brief.\n");
    assert_given_back("CLAUDE.md", "No line end");
    assert_given_back("CLAUDE.md", "Windows\r\n\r\n");
}

#[test]
fn a_diary_that_was_there_before_is_never_touched() {
    assert_given_back("DIARY.md", "## 2026-01-01\nOurs.\n");
}

#[test]
fn no_empty_folder_of_skills_is_left() {
    let sandbox = Sandbox::new();
    sandbox.ok("uninstall");
    assert!(!sandbox.exists(".claude/skills"));
}

#[test]
fn a_setting_that_was_added_since_stays() {
    let sandbox = Sandbox::new();
    let mut settings = sandbox.read_json(LOCAL_SETTINGS);
    settings["model"] = json!("opus");
    sandbox.write(LOCAL_SETTINGS, settings.to_string());

    sandbox.ok("uninstall");
    assert_eq!(sandbox.read_json(LOCAL_SETTINGS), json!({"model": "opus"}));
}

#[test]
fn a_skill_that_was_edited_stays() {
    let sandbox = Sandbox::new();
    let skill = ".claude/skills/memkit-remember/SKILL.md";
    sandbox.write(skill, "Mine now.");

    sandbox.ok("uninstall");
    assert_eq!(sandbox.read(skill), "Mine now.");
}

#[test]
fn a_global_uninstall_removes_the_settings_that_init_made() {
    let sandbox = Sandbox::empty();
    sandbox.ok("--global init");
    sandbox.ok("--global uninstall");
    assert!(!sandbox.exists(sandbox.home.join(".claude/settings.json")));
}

#[test]
fn the_client_gets_its_built_in_memory_back() {
    let sandbox = after_adoption();
    sandbox.ok("uninstall");

    assert!(!sandbox.exists(LOCAL_SETTINGS));
    assert_eq!(sandbox.read(sandbox.built_in_memory("port.md")), "Staging listens on 6543.");
}
