//! `init`, `uninstall`, `demo`, and the kit copied by hand.

use serde_json::{Value, json};

use crate::sandbox::*;

const LOCAL: &str = ".claude/settings.local.json";

fn settings(sandbox: &Sandbox, file: &str) -> Value {
    serde_json::from_str(&sandbox.read(file)).unwrap()
}

#[test]
fn a_fresh_pack_is_clean_silent_and_stable() {
    for layout in ["five", "seven", "seed"] {
        let sandbox = Sandbox::with_layout(layout);
        let before = sandbox.files();
        has(&sandbox.ok(&["init"]), &["Nothing to change", "Try next"], &[]);
        assert_eq!(sandbox.files(), before);
        has(&sandbox.ok(&["doctor"]), &["All is well"], &[]);
        assert_eq!(sandbox.json(&["list"]), json!([]), "{layout}");
        assert_eq!(
            sandbox.ask("a migration, the invoice export, the diary, a note, open loops and the delivery date"),
            ""
        );
        has(&sandbox.start("startup"), &["2026-05-20"], &["<entry"]);
    }
}

#[test]
fn installs_the_hook_by_its_path_and_keeps_it_out_of_git() {
    let sandbox = Sandbox::new();
    let installed = settings(&sandbox, LOCAL);
    for event in ["SessionStart", "UserPromptSubmit", "PreToolUse"] {
        assert_eq!(
            installed["hooks"][event][0]["hooks"],
            json!([{"type": "command", "command": HOOK, "args": [], "timeout": 10}])
        );
    }
    has(
        &installed["permissions"].to_string(),
        &["Bash(memkit note *)", "Bash(memkit search *)"],
        &["close", "tidy"],
    );
    has(&sandbox.read("WAKE-UP.md"), &["2026-05-20"], &["YYYY"]);
    assert!(sandbox.read("CLAUDE.md").split_whitespace().count() < 350);
    sandbox.commit();
    sandbox.git(&["check-ignore", LOCAL]);
}

#[test]
fn uninstall_gives_back_every_byte() {
    let theirs = "{\"zebra\": 1,\r\n\t\"hooks\": {\"PreToolUse\": [{\"hooks\": [{\"command\": \"lint\"}]}]},\r\n\t\"permissions\": {\"allow\": [\"Bash(memkit log *)\"]}, \"apple\": 2}";
    for instructions in ["# Ours\n\nBe brief.\n", "No line end", "Windows\r\n\r\n"] {
        let sandbox = Sandbox::empty();
        sandbox
            .write(LOCAL, theirs)
            .write("CLAUDE.md", instructions)
            .write("DIARY.md", "## 2026-01-01\nOurs.\n")
            .ok(&["init"]);
        let installed = settings(&sandbox, LOCAL);
        assert_eq!(
            installed.as_object().unwrap().keys().collect::<Vec<_>>(),
            ["zebra", "hooks", "permissions", "apple"]
        );
        assert_eq!(installed["hooks"]["PreToolUse"][0]["hooks"][0]["command"], "lint");
        sandbox.ok(&["uninstall"]);
        assert_eq!(
            [LOCAL, "CLAUDE.md", "DIARY.md"].map(|file| sandbox.read(file)),
            [theirs, instructions, "## 2026-01-01\nOurs.\n"]
        );
        assert!(
            sandbox.root.join("memory/MEMORY.md").exists()
                && !sandbox.root.join(".claude/skills").exists()
        );
    }
}

#[test]
fn uninstall_keeps_what_was_added_since() {
    let sandbox = Sandbox::new();
    let mut changed = settings(&sandbox, LOCAL);
    changed["model"] = json!("opus");
    sandbox
        .write(LOCAL, changed.to_string())
        .write(".claude/skills/memkit-remember/SKILL.md", "Mine now.")
        .ok(&["uninstall"]);
    assert_eq!(settings(&sandbox, LOCAL), json!({"model": "opus"}));
    assert_eq!(sandbox.read(".claude/skills/memkit-remember/SKILL.md"), "Mine now.");
    assert!(!sandbox.root.join("CLAUDE.md").exists());
}

#[test]
fn refusals_leave_everything_untouched() {
    for (file, content, cause) in [
        (LOCAL, "{\"a\": 1,}", "not valid JSON"),
        (LOCAL, "{\"hooks\": []}", "not a list"),
        ("memory/pool.rs", "fn main() {}", "source code"),
        ("CLAUDE.md", "<!-- memkit:begin -->\n", "markers"),
    ] {
        let sandbox = Sandbox::empty();
        let before = sandbox.write(file, content).files();
        sandbox.run(&["init"]).fails(1, cause);
        assert_eq!(sandbox.files(), before);
    }
    let sandbox = Sandbox::empty();
    sandbox.run(&["init", "--memory", "../elsewhere"]).fails(1, "not a folder inside");
    sandbox.run(&["init", "--layout", "seed"]).fails(2, "--answers");
    has(&sandbox.ok(&["init", "--dry-run"]), &["+## Memory", "nothing was written"], &[]);
    assert!(sandbox.files().is_empty());
}

#[test]
fn adopts_notes_kept_elsewhere_and_an_agents_file() {
    let sandbox = Sandbox::empty();
    sandbox
        .write("docs/notes/port.md", "Staging listens on 6543.")
        .write("AGENTS.md", "Be brief.")
        .ok(&["init", "--memory", "docs/notes"]);
    has(
        &sandbox.read("CLAUDE.md"),
        &["\n@AGENTS.md\n", "\n@docs/notes/MEMORY.md\n"],
        &["`memory/"],
    );
    has(&sandbox.ok(&["init"]), &["Nothing to change"], &[]);
    has(
        &sandbox.ok(&["-C", "docs/notes", "why", "staging port"]),
        &["shown           docs/notes/port.md"],
        &[],
    );
}

#[test]
fn the_shared_hook_is_the_example_and_replaces_the_local_one() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["init", "--shared"]);
    assert_eq!(
        settings(&sandbox, ".claude/settings.json"),
        settings(&sandbox, source("hooks/settings.example.json").to_str().unwrap())
    );
    assert!(settings(&sandbox, LOCAL).get("hooks").is_none());
    has(&sandbox.ok(&["init"]), &["Nothing to change"], &[]);
    sandbox.ok(&["doctor"]);
}

#[test]
fn the_global_pack_reaches_every_project() {
    let sandbox = Sandbox::empty();
    sandbox.ok(&["--global", "init"]);
    sandbox.ok(&["--global", "note", "Write British English", "--why", "the readers are in Leeds"]);
    has(&sandbox.read(sandbox.home.join(".claude/settings.json")), &["memkit-recall"], &[]);
    has(&sandbox.ask("is British English right here?"), &["the readers are in Leeds"], &[]);
    sandbox.ok(&["--global", "doctor"]);
    sandbox.run(&["note", "--global", "x"]).fails(2, "--global");
    sandbox.ok(&["--global", "uninstall"]);
    assert!(sandbox.files().is_empty() && !sandbox.home.join(".claude/settings.json").exists());
}

#[test]
fn adopts_built_in_memory_and_points_it_back() {
    let sandbox = Sandbox::new();
    let built_in = sandbox.client_folder(&sandbox.root).join("memory");
    sandbox
        .write(built_in.join("MEMORY.md"), "- [Port](port.md) — staging\n")
        .write(built_in.join("port.md"), "Staging listens on 6543.");
    sandbox.write("memory/port.md", "Ships dock in Hull.").ok(&["init", "--adopt-auto-memory"]);
    assert_eq!(
        settings(&sandbox, LOCAL)["autoMemoryDirectory"],
        json!(sandbox.root.join("memory"))
    );
    assert_eq!(sandbox.column(&["list"], "source"), ["memory/port-2.md", "memory/port.md"]);
    has(&sandbox.read("memory/MEMORY.md"), &["[Port](port-2.md)"], &[]);
    has(&(sandbox.read("CLAUDE.md") + &sandbox.start("startup")), &[], &["@memory", "port-2.md"]);
    has(&sandbox.ok(&["init", "--adopt-auto-memory"]), &["Nothing to change"], &[]);
    sandbox.ok(&["uninstall"]);
    assert!(!sandbox.root.join(LOCAL).exists() && built_in.join("port.md").exists());
}

#[test]
fn the_kit_works_when_copied_by_hand() {
    let sandbox = Sandbox::empty();
    for file in ["memory/MEMORY.md", "memory/_template.md", "DIARY.md", "WAITING.md", "WAKE-UP.md"]
    {
        sandbox.write(file, sandbox.read(source("kit").join(file)));
    }
    assert_eq!(sandbox.json(&["list"]), json!([]));
    sandbox.write("CLAUDE.md", sandbox.read(source("kit/CLAUDE.md.snippet.md"))).ok(&["init"]);
    assert_eq!(sandbox.read("CLAUDE.md"), sandbox.read(source("kit/CLAUDE.md.snippet.md")));
}

#[test]
fn the_demo_runs_the_hook_and_leaves_nothing() {
    let sandbox = Sandbox::empty();
    let shown = sandbox.ok(&["demo"]);
    has(
        &shown,
        &[
            "Take a snapshot",
            "never as floats",
            "Postmark",
            "status=\"due\"",
            "stopped this call once",
        ],
        &["one template for each"],
    );
    assert_eq!(shown.matches("Claude gets nothing").count(), 1);
    assert!(!sandbox.own("").exists());
}

#[cfg(unix)]
#[test]
fn the_plugin_says_once_that_the_program_is_missing() {
    let sandbox = Sandbox::copy_of("example");
    let plugin = |path: Option<&str>| {
        let mut command = sandbox.command("/bin/sh");
        command.arg(source("hooks/recall.sh")).envs(path.map(|path| ("PATH", path)));
        run(command, br#"{"hook_event_name": "UserPromptSubmit", "prompt": "run the migration on production"}"#).ok()
    };
    has(&plugin(Some("/usr/bin:/bin")), &["systemMessage", "cargo install"], &[]);
    assert_eq!(plugin(Some("/usr/bin:/bin")), "");
    has(&plugin(None), &["Take a snapshot"], &[]);
}
