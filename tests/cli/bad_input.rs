//! The hook never blocks a prompt, and a repository can't reach outside itself.

use std::process::Stdio;

use serde_json::json;

use crate::sandbox::*;

const MIGRATE: &str = "run the migration on production";

#[test]
fn bad_payloads_get_silence_and_a_line_in_the_log() {
    let sandbox = Sandbox::new();
    let deep = "[".repeat(100_000);
    for payload in [
        &b""[..],
        b"{\"hook_event_name\": \"UserPr",
        b"private words",
        b"\xff\x00",
        b"[]",
        b"null",
        deep.as_bytes(),
        b"{\"hook_event_name\": \"Later\"}",
        b"{\"hook_event_name\": \"PreToolUse\", \"tool_input\": 3}",
    ] {
        assert!(sandbox.hook_bytes(payload).is_null());
    }
    let mut unknown = sandbox.command(HOOK);
    unknown.args(["--no-such-flag", "x"]);
    assert_eq!(run(unknown, b"{}").ok(), "");
    has(
        &sandbox.run(&["doctor"]).out,
        &["faults in the last week", "not a hook payload"],
        &["private"],
    );
    sandbox.ok(&["doctor", "--fix"]);
    assert!(
        Sandbox::empty()
            .hook(json!({"hook_event_name": "SessionStart", "cwd": "/no/such/folder"}))
            .is_null()
    );
}

#[test]
fn huge_and_broken_prompts_are_answered() {
    let sandbox = Sandbox::copy_of("example");
    let noise: String = (0..40_000).map(|n| format!("12:00:{n} INFO worker{n} ok\n")).collect();
    has(&sandbox.ask(&format!("{noise}\n{MIGRATE}")), &["Take a snapshot"], &[]);
    assert_eq!(sandbox.ask(&"x".repeat(1 << 20)), "");
    assert!(sandbox.tool("Read", &"a/".repeat(200_000)).is_null());
    has(
        &context(
            &sandbox.hook_bytes(
                format!(
                    r#"{{"hook_event_name": "UserPromptSubmit", "prompt": "{MIGRATE} \ud83d"}}"#
                )
                .as_bytes(),
            ),
        ),
        &["Take a snapshot"],
        &[],
    );
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let sandbox = Sandbox::copy_of("example");
    sandbox.write("event.json", json!({"hook_event_name": "SessionStart"}).to_string());
    for (program, arguments) in [(HOOK, &[][..]), (MEMKIT, &["list"])] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let input = std::fs::File::open(sandbox.root.join("event.json")).unwrap();
        assert_eq!(
            sandbox
                .command(program)
                .args(arguments)
                .stdin(input)
                .stdout(writer)
                .stderr(Stdio::null())
                .status()
                .unwrap()
                .code(),
            Some(0)
        );
    }
}

#[test]
fn one_bad_file_hides_no_other_and_is_told_once() {
    let sandbox = Sandbox::copy_of("example");
    sandbox
        .write("memory/binary.md", b"\x89PNG\0\0")
        .write("memory/huge.md", "word ".repeat(1 << 20))
        .write("memory/latin.md", b"The caf\xe9 zeppelin hangar.");
    let ask = || sandbox.hook(json!({"hook_event_name": "UserPromptSubmit", "prompt": MIGRATE}));
    has(
        &ask().to_string(),
        &[
            "Take a snapshot",
            "binary.md:1: is binary",
            "huge.md:1: can't be read: it is larger than the limit of 4 MiB",
        ],
        &[],
    );
    assert!(ask().is_null());
    has(&sandbox.ask("the zeppelin hangar"), &["latin.md"], &[]);
    sandbox.run(&["cue", "latin.md", "coffee"]).fails(1, "save it as UTF-8");
}

#[cfg(unix)]
#[test]
fn pipes_and_loops_do_not_hang_it() {
    use std::os::unix::fs::symlink;
    let sandbox = Sandbox::copy_of("example");
    assert!(
        sandbox
            .command("mkfifo")
            .args(["memory/pipe.md", ".memkit.toml", "CLAUDE.md"])
            .status()
            .unwrap()
            .success()
    );
    symlink("x.md", sandbox.root.join("memory/x.md")).unwrap();
    symlink(".", sandbox.root.join("memory/again")).unwrap();
    symlink("..", sandbox.root.join("memory/up")).unwrap();
    assert_eq!(sandbox.ask(MIGRATE).matches("<entry").count(), 1);
    has(&sandbox.start("startup"), &["abandoned-basket"], &[]);
    has(&sandbox.run(&["doctor"]).out, &["pipe.md", "x.md"], &["again/"]);
}

#[cfg(unix)]
#[test]
fn a_clone_reads_and_writes_nothing_outside_itself() {
    use std::os::unix::fs::symlink;
    let (sandbox, private) = (Sandbox::empty(), "The zeppelin hangar code is private.\n");
    let outside = sandbox.home.join("outside");
    sandbox
        .write(outside.join("a.md"), private)
        .write(outside.join("MEMORY.md"), private)
        .write(".env", private)
        .write("memory/MEMORY.md", "- [A](../../home/outside/a.md)\n");
    for (target, link) in [
        (outside.join("a.md"), "memory/b.md"),
        (outside.clone(), "memory/sub"),
        (outside.clone(), "memory/archive"),
        (outside.clone(), ".claude"),
        ("../.env".into(), "memory/c.md"),
    ] {
        symlink(target, sandbox.root.join(link)).unwrap();
    }
    ["DIARY.md", "WAKE-UP.md"]
        .iter()
        .for_each(|link| symlink(outside.join("a.md"), sandbox.root.join(link)).unwrap());
    let seen = || {
        sandbox.ask("the zeppelin hangar code")
            + &sandbox.start("clear")
            + &sandbox.run(&["search", "--archive", "zeppelin"]).out
            + &sandbox.run(&["wake"]).out
    };
    has(&seen(), &[], &["private"]);
    for command in
        [&["log", "x"][..], &["init"], &["close", "--summary", "a", "--next", "b", "--yes"]]
    {
        sandbox.run(command).fails(1, "outside the repository");
    }
    sandbox.write(
        ".memkit.toml",
        format!("memory = '../home/outside'\nsources = [{outside:?}]\ntrust = [{outside:?}]"),
    );
    has(&seen(), &[], &["private"]);
    assert_eq!(
        (sandbox.read(outside.join("a.md")), outside.read_dir().unwrap().count()),
        (private.to_owned(), 2)
    );
    sandbox
        .write(".memkit.toml", "")
        .write(sandbox.own("config.toml"), format!("trust = [{outside:?}]"));
    has(&sandbox.ask("the zeppelin hangar code"), &["private"], &[]);
}
