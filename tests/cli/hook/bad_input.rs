//! The hook never blocks a prompt, and a repository can't reach outside itself.

use std::fs::File;
use std::process::{Command, Stdio};

use insta::assert_snapshot;
use serde_json::json;

use crate::support::output::{Output, assert_lacks};
use crate::support::reply::{start_event, with};
use crate::support::sandbox::{BACKUP_NOTE, HOOK, MIGRATE, Sandbox, numbered_lines, text_under};
use crate::support::scene::Scene;

#[test]
fn bad_payloads_get_silence_and_a_line_in_the_log() {
    let mut scene = Scene::brief(Sandbox::new());
    let deeply_nested = "[".repeat(100_000);
    for payload in [
        b"".as_slice(),
        br#"{"hook_event_name": "UserPr"#,
        b"unspoken words",
        b"\xff\x00",
        b"[]",
        b"null",
        deeply_nested.as_bytes(),
        br#"{"hook_event_name": "Later"}"#,
        br#"{"hook_event_name": "PreToolUse", "tool_input": 3}"#,
    ] {
        scene.hook_bytes(payload).assert_silent();
    }

    assert_lacks(&text_under(&scene.home), "unspoken");
    assert_snapshot!(scene.memkit("doctor"));
}

#[test]
fn doctor_fix_clears_the_log_of_faults() {
    let mut scene = Scene::brief(Sandbox::new());
    scene.hook_bytes("no payload");
    assert_snapshot!(scene.memkit("doctor --fix").memkit("doctor"), @r"
    $ memkit doctor --fix
    Note: learning is off: `memkit init --learn` turns it on.
    The memory costs about … tokens at every start.
    All is well.

    $ memkit doctor
    Note: learning is off: `memkit init --learn` turns it on.
    The memory costs about … tokens at every start.
    All is well.
    ");
}

#[test]
fn the_hook_ignores_unknown_arguments() {
    let sandbox = Sandbox::new();
    let mut hook = sandbox.command(HOOK);
    hook.args(["--no-such-flag", "x"]);
    assert_eq!(Output::of(hook, "{}").ok(), "");
}

#[test]
fn a_working_folder_that_is_gone_gets_silence() {
    let sandbox = Sandbox::empty();
    let event = with(start_event("startup"), json!({"cwd": sandbox.home.join("no/such/folder")}));
    sandbox.hook(event).assert_silent();
}

#[test]
fn a_request_after_a_huge_log_is_answered() {
    let log = numbered_lines(40_000, |n| format!("12:00:{n} INFO worker{n} ok"));
    assert_eq!(Sandbox::example().ask(&format!("{log}\n{MIGRATE}")).entries(), [BACKUP_NOTE]);
}

#[test]
fn a_word_of_a_megabyte_gets_silence() {
    Sandbox::example().ask(&"x".repeat(1 << 20)).assert_silent();
}

#[test]
fn a_prompt_that_ends_in_half_an_emoji_is_answered() {
    let payload =
        format!(r#"{{"hook_event_name": "UserPromptSubmit", "prompt": "{MIGRATE} \ud83d"}}"#);
    assert_eq!(Sandbox::example().hook_bytes(payload).entries(), [BACKUP_NOTE]);
}

#[test]
fn a_path_of_200_000_parts_is_answered() {
    let sandbox = Sandbox::example();
    let folders = "a/".repeat(200_000);

    sandbox.file_tool("Read", &folders).assert_silent();
    let billing = sandbox.file_tool("Read", &format!("src/billing/{folders}a.py"));
    assert_eq!(billing.entries(), ["WAITING.md:3"]);
}

#[test]
fn guards_hold_on_a_path_of_200_000_parts() {
    let sandbox = Sandbox::new();
    sandbox.ok("note 'Leave lock files alone' --why generated --path '*.lock' --guard ask");
    sandbox.ok("note 'Never edit generated code' --why overwritten --path 'gen/**' --guard deny");
    let folders = "a/".repeat(200_000);

    sandbox.file_tool("Edit", &format!("{folders}a.rs")).assert_silent();
    assert_eq!(sandbox.file_tool("Edit", &format!("{folders}a.lock")).decision(), Some("ask"));
    assert_eq!(sandbox.file_tool("Edit", &format!("gen/{folders}a.rs")).decision(), Some("deny"));
}

/// The exit status of `command` when nobody reads its output.
fn status_with_no_reader(mut command: Command) -> Option<i32> {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    command.stdout(writer).stderr(Stdio::null()).status().unwrap().code()
}

#[test]
fn a_closed_pipe_is_no_failure_of_the_hook() {
    let sandbox = Sandbox::example();
    sandbox.write("event.json", start_event("startup").to_string());
    let mut hook = sandbox.command(HOOK);
    hook.stdin(File::open(sandbox.root.join("event.json")).unwrap());
    assert_eq!(status_with_no_reader(hook), Some(0));
}

#[test]
fn a_closed_pipe_is_no_failure_of_a_command() {
    let sandbox = Sandbox::example();
    assert_eq!(status_with_no_reader(sandbox.memkit_command("list")), Some(0));
}

#[test]
fn one_bad_file_hides_no_other_and_is_told_once() {
    let mut scene = Scene::brief(Sandbox::example());
    scene.write("memory/binary.md", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01\0\0\0\x01");
    scene.write("memory/huge.md", "word ".repeat(1 << 20));
    assert_snapshot!(scene.prompt(MIGRATE).prompt(MIGRATE));
}

#[test]
fn a_file_in_latin_1_is_recalled_but_not_rewritten() {
    let mut scene = Scene::brief(Sandbox::new());
    scene.write("memory/latin.md", b"The caf\xe9 zeppelin hangar.");
    assert_snapshot!(scene.prompt("the zeppelin hangar").memkit("cue latin.md coffee"), @r#"
    prompt: the zeppelin hangar
    <memory>…
    <entry source="memory/latin.md" line="1" kind="note">
    The caf� zeppelin hangar.
    </entry>
    </memory>
    [to the user] memkit: recalled "latin"

    $ memkit cue latin.md coffee
    ! error: memory/latin.md:1: has bytes that are not valid UTF-8; save it as UTF-8
    [exit status 1]
    "#);
}

#[cfg(unix)]
#[test]
fn pipes_and_loops_do_not_hang_it() {
    let mut scene = Scene::brief(Sandbox::example());
    let briefing = scene.in_new_session(start_event("startup"));
    let mut mkfifo = scene.command("mkfifo");
    mkfifo.args(["memory/pipe.md", ".memkit.toml", "CLAUDE.md"]);
    Output::of(mkfifo, "").ok();
    scene.symlink("memory/x.md", "x.md");
    scene.symlink("memory/again", ".");
    scene.symlink("memory/up", "..");

    assert_eq!(scene.ask(MIGRATE).entries(), [BACKUP_NOTE]);
    assert_eq!(scene.start("startup").context(), briefing.context());
    assert_snapshot!(scene.memkit("doctor"));
}

#[cfg(unix)]
mod outside {
    use std::path::PathBuf;

    use insta::assert_snapshot;

    use crate::support::output::assert_lacks;
    use crate::support::sandbox::{Sandbox, files_under};
    use crate::support::scene::Scene;

    const PRIVATE: &str = "The zeppelin hangar code is private.\n";

    /// A folder of notes in the user's home.
    fn private_folder(sandbox: &Sandbox) -> PathBuf {
        let folder = sandbox.home.join("outside");
        sandbox.write(folder.join("a.md"), PRIVATE);
        sandbox.write(folder.join("MEMORY.md"), PRIVATE);
        folder
    }

    #[track_caller]
    fn assert_nothing_private_is_shown(sandbox: &Sandbox) {
        assert_lacks(&sandbox.ask("the zeppelin hangar code").json.to_string(), "private");
        assert_lacks(&sandbox.start("clear").json.to_string(), "private");
        assert_lacks(&sandbox.run("search --archive zeppelin").out, "private");
        assert_lacks(&sandbox.run("wake").out, "private");
    }

    #[test]
    fn a_clone_reads_and_writes_nothing_outside_itself() {
        let mut scene = Scene::brief(Sandbox::empty());
        let outside = private_folder(&scene);
        let before = files_under(&outside);
        scene.write(".env", PRIVATE);
        scene.write("memory/MEMORY.md", "- [A](../../home/outside/a.md)\n");
        scene.symlink("memory/c.md", "../.env");
        for link in ["memory/b.md", "DIARY.md", "WAKE-UP.md"] {
            scene.symlink(link, outside.join("a.md"));
        }
        for link in ["memory/sub", "memory/archive", ".claude"] {
            scene.symlink(link, &outside);
        }

        assert_nothing_private_is_shown(&scene);
        scene.memkit("log x").memkit("init").memkit("close --summary a --next b --yes");
        assert_eq!(files_under(&outside), before);
        assert_snapshot!(scene);
    }

    #[test]
    fn a_clone_cannot_reach_a_folder_through_its_settings() {
        let sandbox = Sandbox::new();
        let outside = private_folder(&sandbox);
        sandbox.symlink("memory/sub", &outside);
        sandbox.write(
            ".memkit.toml",
            format!("memory = '../home/outside'\nsources = [{outside:?}]\ntrust = [{outside:?}]"),
        );
        assert_nothing_private_is_shown(&sandbox);
    }

    #[test]
    fn a_link_to_a_folder_that_the_user_trusts_is_followed() {
        let sandbox = Sandbox::new();
        let outside = private_folder(&sandbox);
        sandbox.symlink("memory/b.md", outside.join("a.md"));
        sandbox.write(sandbox.own("config.toml"), format!("trust = [{outside:?}]"));
        assert_eq!(sandbox.ask("the zeppelin hangar code").entries(), ["memory/b.md"]);
    }
}
