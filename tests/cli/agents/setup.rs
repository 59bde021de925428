//! `init --agent`, and what `doctor` and `uninstall` make of it.

use serde_json::json;

use super::client::{AGENTS, settings_of};
use crate::support::output::{assert_has, assert_lacks};
use crate::support::sandbox::{LOCAL_SETTINGS, Sandbox, files_under};

const SNIPPET: &str = "Keep the diary";
const CODEX_CONFIG: &str = "../home/.codex/config.toml";
const ALL: &str = "--agent claude --agent codex --agent gemini --agent opencode --agent copilot \
    --agent cursor";

#[test]
fn each_is_set_up_checked_and_taken_out_without_a_trace() {
    for agent in AGENTS {
        let sandbox = Sandbox::empty();
        sandbox.ok("init --no-hooks");
        sandbox.ok("uninstall");
        let before = sandbox.files();

        sandbox.ok(&format!("init --agent {agent}"));
        assert!(!sandbox.exists(".claude") && sandbox.exists(".agents/skills/memkit-remember"));
        assert_lacks(&sandbox.read(settings_of(agent)), env!("CARGO_MANIFEST_DIR"));
        assert_has(&sandbox.ok("init"), "Nothing to change");
        assert_has(&sandbox.ok("doctor"), "All is well");

        let settings = sandbox.read(settings_of(agent));
        std::fs::remove_file(sandbox.root.join(settings_of(agent))).unwrap();
        assert_has(&sandbox.run("doctor").out, &format!("memkit init --agent {agent}"));
        sandbox.write(settings_of(agent), settings);

        sandbox.ok("uninstall");
        assert_eq!(sandbox.files(), before, "{agent}");
        assert!(!sandbox.exists(".agents") && !sandbox.exists(CODEX_CONFIG));
    }
}

#[test]
fn the_users_settings_stay_as_they_were() {
    let sandbox = Sandbox::new();
    let own = [
        (".gemini/settings.json", "{\n  // Mine.\n  \"ui\": {\"theme\": \"dark\"}\n}\n"),
        (".cursor/hooks.json", r#"{"version":1,"hooks":{"preToolUse":[{"command":"./a.sh"}]}}"#),
        (CODEX_CONFIG, "# Mine.\n[sandbox_workspace_write]\nwritable_roots = [\"/data\"]\n"),
        ("AGENTS.md", "Be brief.\n"),
    ];
    for (file, text) in own {
        sandbox.write(file, text);
    }
    let said = sandbox.ok(&format!("init {ALL}"));
    assert_has(&said, "trust the folder and memkit's hooks");
    assert_has(&said, "writable_roots");
    assert_has(&sandbox.read(own[0].0), "// Mine.");
    assert_has(&sandbox.read(own[1].0), "./a.sh");
    assert_has(&sandbox.read(CODEX_CONFIG), "[\"/data\", ");
    assert_has(&sandbox.ok("doctor"), "All is well");

    sandbox.ok("uninstall");
    for (file, text) in own {
        assert_eq!(sandbox.read(file), text);
    }
}

#[test]
fn for_every_project_nothing_is_written_to_this_one() {
    let sandbox = Sandbox::empty();
    sandbox.ok(&format!("--global init {ALL}"));
    assert!(sandbox.files().is_empty());
    for file in [".codex/hooks.json", ".copilot/hooks/memkit.json", ".cursor/hooks.json"] {
        assert_has(&sandbox.read(sandbox.home.join(file)), "memkit-recall");
    }
    assert_has(&sandbox.ok("--global doctor"), "All is well");

    sandbox.ok("--global uninstall");
    for folder in [".codex", ".gemini", ".copilot", ".cursor", ".agents", ".config/opencode"] {
        assert!(files_under(&sandbox.home.join(folder)).is_empty(), "{folder}");
    }
}

#[test]
fn each_agent_reads_the_snippet_once() {
    let count = |sandbox: &Sandbox| {
        let has = |file| sandbox.exists(file) && sandbox.read(file).contains(SNIPPET);
        ["CLAUDE.md", "AGENTS.md"].map(has)
    };
    let sandbox = Sandbox::new();
    sandbox.ok("init --agent opencode --agent copilot --agent cursor");
    assert_eq!(count(&sandbox), [true, false]);
    sandbox.ok("init --agent codex");
    assert_eq!(count(&sandbox), [true, true]);
    assert_lacks(&sandbox.read("CLAUDE.md"), "@AGENTS.md");
    assert_lacks(&sandbox.read("AGENTS.md"), "@memory");

    // Now one imports the other.
    sandbox.append("AGENTS.md", "Be brief.\n");
    sandbox.ok("init");
    assert_eq!(count(&sandbox), [false, true]);
    assert_has(&sandbox.read("CLAUDE.md"), "@AGENTS.md\n@memory/MEMORY.md");
    assert_has(&sandbox.ok("doctor"), "All is well");

    sandbox.ok("uninstall --agent codex --agent opencode --agent copilot --agent cursor");
    assert_eq!(count(&sandbox), [true, false]);
    assert!(sandbox.exists(LOCAL_SETTINGS) && !sandbox.exists(".codex"));
    assert_lacks(&sandbox.ok("init"), "odex");
}

#[test]
fn plain_init_names_the_others_and_spares_copilot_a_hook_that_could_fail() {
    let sandbox = Sandbox::new();
    sandbox.write("../home/.copilot/config.json", "{}");
    sandbox.write(".gemini/settings.json", "{}");
    assert_has(&sandbox.ok("init"), "memkit init --agent gemini --agent copilot");
    assert_eq!(sandbox.read(".gemini/settings.json"), "{}");
    assert_has(&sandbox.read(LOCAL_SETTINGS), "exit 0");
    assert_has(&sandbox.ok("doctor"), "All is well");
}

#[test]
fn the_sandbox_stays_open_while_another_project_needs_it() {
    let sandbox = Sandbox::new();
    sandbox.write("../other/.git/HEAD", "");
    sandbox.ok("init --agent codex");
    sandbox.ok("-C ../other init --agent codex");
    sandbox.ok("uninstall");
    assert_has(&sandbox.read(CODEX_CONFIG), "writable_roots");
}

#[test]
fn a_new_file_that_hides_the_users_instructions_points_at_them() {
    let sandbox = Sandbox::empty();
    sandbox.write("CLAUDE.md", "Use tabs.\n");
    sandbox.ok("init --agent opencode --agent codex");
    assert_has(&sandbox.read("AGENTS.md"), "instructions in `CLAUDE.md`");
    assert_has(&sandbox.ok("init"), "Nothing to change");
    sandbox.ok("uninstall");
    assert!(!sandbox.exists("AGENTS.md"));
}

#[test]
fn an_update_leaves_the_users_hooks_in_their_places() {
    let sandbox = Sandbox::empty();
    let group = |command| json!({"hooks": [{"type": "command", "command": command}]});
    let groups = [group("memkit-recall --agent codex"), group("./mine.sh")];
    sandbox.write(".codex/hooks.json", json!({"hooks": {"SessionStart": groups}}).to_string());
    sandbox.ok("init --agent codex");
    assert_eq!(sandbox.read_json(".codex/hooks.json")["hooks"]["SessionStart"][1], groups[1]);
}

#[test]
fn a_local_agent_that_leaves_takes_its_rules_for_git_along() {
    let sandbox = Sandbox::committed();
    sandbox.ok("init --local --agent codex --agent cursor");
    sandbox.ok("uninstall --agent cursor");
    assert!(!sandbox.read(".git/info/exclude").contains(".cursor"));
    assert_eq!(sandbox.git("status --porcelain"), "");
}

#[test]
fn uninstall_says_what_stays_and_whom_else_it_touches() {
    let sandbox = Sandbox::new();
    sandbox.commit();
    sandbox.ok("--global init --agent codex");
    let warnings = sandbox.run("uninstall").err;
    assert_has(&warnings, "Codex still has the hook for every project");
    assert_has(&warnings, "for the whole team");
}

#[test]
fn a_global_hook_beside_a_committed_one_is_no_fault() {
    let sandbox = Sandbox::empty();
    sandbox.ok("init --agent gemini");
    sandbox.ok("--global init --agent gemini");
    sandbox.ok("doctor");
    let saved = sandbox.ok("--global note Zebra --why x --command 'echo zebra' --guard deny");
    assert_has(&saved, "`memkit --global undo`");
}

#[test]
fn doctor_names_an_older_hook_and_init_brings_it_up_to_date() {
    for (agent, file, before, end) in [
        ("claude", LOCAL_SETTINGS, "PreToolUse", "Stop"),
        ("codex", settings_of("codex"), "PreToolUse", "Stop"),
        ("gemini", settings_of("gemini"), "BeforeTool", "AfterAgent"),
        ("copilot", settings_of("copilot"), "PreToolUse", "Stop"),
        ("cursor", settings_of("cursor"), "preToolUse", "stop"),
    ] {
        let sandbox = Sandbox::empty();
        sandbox.ok(&format!("init --agent {agent}"));
        let current = sandbox.read_json(file);
        let mut older = current.clone();
        older["hooks"][before][0]["matcher"] = "Bash|Edit".into();
        older["hooks"].as_object_mut().unwrap().remove(end).unwrap();
        sandbox.write(file, older.to_string());

        assert_has(&sandbox.run("doctor").out, "the hook is out of date");
        sandbox.ok("init");
        assert_eq!(sandbox.read_json(file), current, "{agent}");
    }
}

#[test]
fn doctor_names_an_older_script_too() {
    let (sandbox, file) = (Sandbox::empty(), settings_of("opencode"));
    sandbox.ok("init --agent opencode");
    let older = "const PROGRAM = \"memkit-recall\"\n";
    sandbox.write(file, format!("{older}// memkit:{:016x}\n", memkit_core::hash(older)));

    assert_has(&sandbox.run("doctor").out, "the hook is out of date");
    sandbox.ok("init");
    assert_has(&sandbox.read(file), "session.idle");
}
