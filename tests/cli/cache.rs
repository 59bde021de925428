//! The cache changes speed, and never an answer.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::Stdio;

use proptest::prelude::*;
use serde_json::json;

use crate::sandbox::*;

const WORDS: [&str; 10] = [
    "zeppelin",
    "hangar",
    "kestrel",
    "quarry",
    "notification",
    "notified",
    "Datenbank",
    "配置文件",
    "src/lib.rs",
    "culvert",
];

fn cached_files(sandbox: &Sandbox) -> Vec<PathBuf> {
    walkdir::WalkDir::new(sandbox.own("cache"))
        .into_iter()
        .flatten()
        .filter(|file| file.file_type().is_file())
        .map(|file| file.into_path())
        .collect()
}

/// The same from a cache of its own, built from nothing.
fn uncached(sandbox: &Sandbox, arguments: &[&str]) -> String {
    let (mut command, home) = (sandbox.command(MEMKIT), tempfile::tempdir().unwrap());
    command.args(arguments).env("MEMKIT_HOME", home.path());
    run(command, b"").ok()
}

proptest! {
    #![proptest_config(seeded(6))]

    #[test]
    fn cached_and_uncached_answers_agree(steps in prop::collection::vec((0..7u8, 0..6u8, 0..6u8, prop::collection::vec(prop::sample::select(&WORDS[..]), 1..6)), 25)) {
        let sandbox = Sandbox::new();
        for (action, one, other, words) in steps {
            let (path, text) = (|number| sandbox.root.join(format!("memory/n{number}.md")), words.join(" "));
            match action {
                0 => drop(fs::remove_file(path(one))),
                1 => drop(fs::rename(path(one), path(other))),
                2 => _ = sandbox.write("memory/MEMORY.md", format!("- [{text}](n{one}.md)\n- [x](n{other}.md) — {text}\n")),
                3 => _ = sandbox.write(path(one), format!("---\nsuperseded_by: n{other}.md\n---\n{text}")),
                4 => _ = sandbox.ok(&["log", &text]),
                _ => _ = sandbox.write(path(one), &text),
            }
            let search = ["search", "--json", &text, "notifcation zeppelin"];
            prop_assert_eq!(sandbox.ok(&search), uncached(&sandbox, &search));
        }
        prop_assert!(cached_files(&sandbox).len() <= 8);
    }
}

#[test]
fn a_damaged_cache_gives_the_right_answer() {
    let sandbox = Sandbox::copy_of("example");
    let search = ["search", "--json", "migration mail prices clock invoice checkout"];
    let right = sandbox.ok(&search);
    for step in 0..40 {
        for file in cached_files(&sandbox) {
            let mut bytes = fs::read(&file).unwrap();
            let at = bytes.len() * step / 40;
            if step % 8 == 0 {
                bytes.truncate(at)
            } else {
                bytes.iter_mut().skip(at).take(200).for_each(|byte| *byte ^= 1)
            }
            fs::write(file, bytes).unwrap();
        }
        assert_eq!(sandbox.ok(&search), right);
    }
}

#[test]
fn works_with_nowhere_to_write() {
    let sandbox = Sandbox::copy_of("example");
    fs::write(sandbox.home.join("memkit"), "a file where the folder should be").unwrap();
    has(&sandbox.ask("run the migration on production"), &["Take a snapshot"], &[]);
    // No retry could be told from a first call, so the user is asked.
    assert_eq!(
        sandbox.tool("Bash", "git push -f")["hookSpecificOutput"]["permissionDecision"],
        "ask"
    );
}

#[test]
fn only_a_changed_file_is_indexed_again() {
    let sandbox = Sandbox::copy_of("example");
    sandbox.ask("warm up");
    let before = cached_files(&sandbox);
    has(
        &sandbox.write("memory/new.md", "The zeppelin hangar.").ask("zeppelin hangar"),
        &["new.md"],
        &[],
    );
    let added: Vec<Vec<u8>> = cached_files(&sandbox)
        .iter()
        .filter(|file| !before.contains(file))
        .map(|file| fs::read(file).unwrap())
        .collect();
    assert_eq!(added.len(), 1);
    has(&String::from_utf8_lossy(&added[0]), &["zeppelin"], &["snapshot"]);
}

#[test]
fn what_is_gone_or_old_is_cleaned_up() {
    let sandbox = Sandbox::copy_of("example");
    let other = sandbox.home.join("other");
    sandbox.write(other.join("memory/MEMORY.md"), "- A fact.").ok(&[
        "-C",
        other.to_str().unwrap(),
        "list",
    ]);
    let old = sandbox.own("state/sessions/old");
    sandbox.write(&old, "");
    fs::File::options()
        .write(true)
        .open(&old)
        .unwrap()
        .set_modified(std::time::UNIX_EPOCH)
        .unwrap();
    fs::remove_dir_all(other).unwrap();
    sandbox.start("startup");
    assert_eq!(
        (sandbox.own("cache/projects").read_dir().unwrap().count(), old.exists()),
        (1, false)
    );
}

/// 1,000 hooks, eight at once, every seventh killed midway, while the notes keep changing.
#[test]
fn a_storm_of_hooks_leaves_nothing_wrong() {
    let sandbox = Sandbox::copy_of("example");
    for round in 0..125 {
        sandbox.write(
            format!("memory/n{}.md", round % 5),
            format!("The zeppelin hangar has door {round}."),
        );
        let start = |number: u64| {
            let mut child =
                sandbox.command(HOOK).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
            let event = json!({"hook_event_name": "UserPromptSubmit", "prompt": "run the migration on production", "session_id": format!("s{round}"), "prompt_id": "p"});
            child.stdin.take().unwrap().write_all(event.to_string().as_bytes()).unwrap();
            let is_killed = (round * 8 + number).is_multiple_of(7);
            if is_killed {
                std::thread::sleep(std::time::Duration::from_micros(round * 40));
                child.kill().unwrap();
            }
            (child, is_killed)
        };
        let children: Vec<_> = (0..8).map(start).collect();
        sandbox.write("memory/n5.md", format!("Edited meanwhile, {round}."));
        let outputs: Vec<_> = children
            .into_iter()
            .map(|(child, is_killed)| (child.wait_with_output().unwrap(), is_killed))
            .collect();
        assert!(outputs.iter().all(|(output, is_killed)| *is_killed || output.status.success()));
        assert!(outputs.iter().filter(|(output, _)| !output.stdout.is_empty()).count() <= 1);
    }
    let search = ["search", "--json", "zeppelin hangar edited migration"];
    assert_eq!(sandbox.ok(&search), uncached(&sandbox, &search));
    assert!(cached_files(&sandbox).len() <= 8 && !sandbox.own("state/faults.jsonl").exists());
    assert!(sandbox.files().keys().all(|file| file.extension().unwrap() == "md"));
}
