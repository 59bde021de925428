//! A project's guards hold wherever the agent has gone, and whichever tool it uses.

use serde_json::json;

use crate::support::output::{Output, assert_has};
use crate::support::reply::{Reply, tool_event, with};
use crate::support::sandbox::{HOOK, Sandbox};

fn guarded() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.ok("note Generated --why y --path 'gen/**' --path 'app/[id]/*.tsx' --guard deny");
    sandbox.ok("note Pushing --why y --command 'git push' --guard deny");
    sandbox
}

#[test]
fn a_path_is_guarded_in_every_worktree() {
    let sandbox = guarded();
    sandbox.commit();
    for worktree in [".claude/worktrees/w", "../elsewhere"] {
        sandbox.git(&format!("worktree add {worktree}"));
        assert_eq!(
            sandbox.file_tool("Edit", &format!("{worktree}/gen/a.rs")).decision(),
            Some("deny")
        );
    }
    assert_eq!(sandbox.file_tool("Edit", "app/[id]/page.tsx").decision(), Some("deny"));
    assert_eq!(
        sandbox.file_tool("Edit", &format!("gen/{}a.rs", "a/".repeat(200_000))).decision(),
        Some("deny")
    );
}

#[test]
fn guards_hold_after_a_cd_to_another_project() {
    let sandbox = guarded();
    let other = Sandbox::new();
    let elsewhere = json!({"session_id": "one", "cwd": other.root, "tool_use_id": "a"});
    let edit = tool_event("Edit", json!({"file_path": sandbox.root.join("gen/a.rs")}));
    assert_eq!(sandbox.hook(with(edit, elsewhere.clone())).decision(), Some("deny"));

    let mut hook = sandbox.command(HOOK);
    hook.env("CLAUDE_PROJECT_DIR", &sandbox.root);
    let push = with(tool_event("Bash", json!({"command": "git push"})), elsewhere);
    assert_eq!(Reply::from_output(Output::of(hook, push.to_string())).decision(), Some("deny"));
}

#[test]
fn what_a_here_string_says_is_not_run() {
    let sandbox = guarded();
    for line in ["memkit log @'\nIt's so:\ngit push\n'@", "echo @\"\nA 5\" nail\ngit push\n\"@"] {
        sandbox.hook(tool_event("PowerShell", json!({"command": line}))).assert_silent();
    }
}

#[test]
fn powershell_and_half_an_emoji_are_no_way_round() {
    let sandbox = guarded();
    for line in [
        r"cd C:\; git push",
        r#"& "C:\Program Files\Git\git.exe" push"#,
        "if ($?) {git `\n push}",
        "$out = git push",
        "git commit -m @'\r\nIt's done\r\n'@\r\ngit push",
        "echo @\"\nIt's \"$(git push)\n\"@",
    ] {
        assert_eq!(
            sandbox.hook(tool_event("PowerShell", json!({"command": line}))).decision(),
            Some("deny"),
            "{line}"
        );
    }
    let event = with(
        tool_event("Bash", json!({"command": "git push # HALF"})),
        json!({"cwd": sandbox.root}),
    );
    assert_eq!(
        sandbox.hook_bytes(event.to_string().replace("HALF", r"\uD83D")).decision(),
        Some("deny")
    );
}

#[cfg(unix)]
#[test]
fn on_a_full_disk_a_once_guard_asks() {
    let sandbox = Sandbox::new();
    sandbox.ok("note Pushing --why y --command 'git push' --guard once");
    let mut shell = sandbox.command("sh");
    shell.args(["-c", "trap '' XFSZ; ulimit -f 0; memkit-recall"]);
    let event = with(
        tool_event("Bash", json!({"command": "git push"})),
        json!({"cwd": sandbox.root, "session_id": "one"}),
    );
    assert_eq!(Reply::from_output(Output::of(shell, event.to_string())).decision(), Some("ask"));
}

#[test]
fn the_user_is_told_what_a_new_guard_stops_and_how_to_undo_it() {
    let sandbox = Sandbox::new();
    sandbox.start("startup");
    let command = "note x --why y --command git --guard deny";
    sandbox.ok(command);
    let after = json!({"hook_event_name": "PostToolUse"});
    let reply = sandbox
        .hook(with(tool_event("Bash", json!({"command": format!("memkit {command}")})), after));
    assert_has(reply.notice().unwrap(), "new guard (deny): \"x\", which stops `git`");
    assert_has(reply.notice().unwrap(), "`memkit undo`");
}

#[test]
fn the_command_that_is_offered_lifts_only_that_guard() {
    let sandbox = Sandbox::new();
    let item = |name: &str| format!("- [ ] Freeze {name} (commands: make {name}; guard: deny)\n");
    sandbox.write("WAITING.md", ["aa", "bb", "cc"].map(item).concat());
    super::assert_refused(
        &sandbox,
        "close --yes '## Summary\na\n## Next\nb\n## Finished\n- Freeze bb'",
        "has a guard",
    );
    let refusal = sandbox.run("done bb").err;

    sandbox.ok("forget aa");
    sandbox.ok(refusal.split('`').nth(1).unwrap().trim_start_matches("memkit "));
    assert_eq!(sandbox.bash("make bb").decision(), None);
    assert_eq!(sandbox.bash("make cc").decision(), Some("deny"));
}
