//! The cache changes speed, and never an answer.

use std::fs::{self, File};
use std::io::Write;
use std::process::{Child, Stdio};
use std::sync::LazyLock;
use std::time::{Duration, Instant, UNIX_EPOCH};

use proptest::prelude::{Strategy, prop_assert, prop_assert_eq, prop_oneof, proptest};
use proptest::{collection, sample};
use serde_json::json;

use crate::support::in_process::InProcess;
use crate::support::output::{Output, assert_has, assert_lacks};
use crate::support::reply::{prompt_event, with};
use crate::support::sandbox::{
    BACKUP_NOTE, Files, HOOK, MIGRATE, Sandbox, files_under, scratch_folder, seeded,
};

/// The cache merges its files before there are more than this.
const MOST_CACHE_FILES: usize = 9;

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

fn cache_files(sandbox: &Sandbox) -> Files {
    files_under(&sandbox.own("cache"))
}

/// What a command prints with a cache of its own, built from nothing.
fn uncached(sandbox: &Sandbox, arguments: &str) -> String {
    let home = scratch_folder();
    // The settings come along, if there are any.
    _ = fs::copy(sandbox.own("config.toml"), home.path().join("config.toml"));
    let mut command = sandbox.memkit_command(arguments);
    command.env("MEMKIT_HOME", home.path());
    Output::of(command, "").ok()
}

/// Something that happens to the pack. A note is given by its file name.
#[derive(Clone, Debug)]
enum Change {
    Write {
        note: String,
    },
    Remove {
        note: String,
    },
    Rename {
        from: String,
        to: String,
    },
    Supersede {
        note: String,
        by: String,
    },
    Index {
        first: String,
        second: String,
    },
    Log,
    /// Makes this the notes folder, and lists that one under `sources`.
    Settings {
        notes: &'static str,
        listed: &'static str,
    },
    BuiltIn {
        note: String,
    },
    WaitDoneAndTidy,
}

impl Change {
    fn any() -> impl Strategy<Value = Self> {
        prop_oneof![
            2 => any_note().prop_map(|note| Self::Write { note }),
            1 => any_note().prop_map(|note| Self::Remove { note }),
            1 => (any_note(), any_note()).prop_map(|(from, to)| Self::Rename { from, to }),
            1 => (any_note(), any_note()).prop_map(|(note, by)| Self::Supersede { note, by }),
            1 => (any_note(), any_note()).prop_map(|(first, second)| Self::Index { first, second }),
            1 => proptest::strategy::Just(Self::Log),
            3 => (any_folder(), any_folder()).prop_map(|(notes, listed)| Self::Settings { notes, listed }),
            1 => any_note().prop_map(|note| Self::BuiltIn { note }),
            1 => proptest::strategy::Just(Self::WaitDoneAndTidy),
        ]
    }

    fn apply(self, sandbox: &Sandbox, text: &str) {
        let memkit = InProcess::new(sandbox);
        let memory = sandbox.root.join("memory");
        match self {
            Self::Write { note } => sandbox.write(memory.join(note), text),
            // These two fail where the note doesn't exist, and then nothing has changed.
            Self::Remove { note } => _ = fs::remove_file(memory.join(note)),
            Self::Rename { from, to } => _ = fs::rename(memory.join(from), memory.join(to)),
            Self::Supersede { note, by } => {
                sandbox.write(memory.join(note), format!("---\nsuperseded_by: {by}\n---\n{text}"));
            }
            Self::Index { first, second } => {
                let index = format!("- [{text}]({first})\n- [x]({second}) — {text}\n");
                sandbox.write(memory.join("MEMORY.md"), index);
            }
            Self::Log => memkit.log(text).unwrap(),
            Self::Settings { notes, listed } => {
                sandbox.write("docs/n0.md", text);
                sandbox.write(".memkit.toml", format!("memory = '{notes}'\n"));
                let listed = sandbox.root.join(listed).display().to_string();
                let built_in = text.len().is_multiple_of(2);
                sandbox.write(
                    sandbox.own("config.toml"),
                    format!("sources = ['{listed}']\nauto_memory = {built_in}\n"),
                );
            }
            Self::BuiltIn { note } => sandbox.write(sandbox.built_in_memory(&note), text),
            Self::WaitDoneAndTidy => {
                memkit.wait(text).unwrap();
                let as_a_merge_brings_it_back = sandbox.read("WAITING.md");
                // This fails where the words fit two items.
                _ = memkit.done(text);
                memkit.tidy(60).unwrap();
                sandbox.write("WAITING.md", as_a_merge_brings_it_back);
            }
        }
    }
}

fn any_note() -> impl Strategy<Value = String> {
    (0..6).prop_map(|number| format!("n{number}.md"))
}

fn any_folder() -> impl Strategy<Value = &'static str> {
    sample::select(&["memory", "memory", "docs", "other"][..])
}

fn any_text() -> impl Strategy<Value = String> {
    collection::vec(sample::select(&WORDS[..]), 1..6).prop_map(|words| words.join(" "))
}

static NEW_PACK: LazyLock<Files> = LazyLock::new(|| Sandbox::new().files());

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn cached_and_uncached_answers_agree(
        steps in collection::vec((Change::any(), any_text()), 25),
    ) {
        let sandbox = Sandbox::with_files(&NEW_PACK);
        let cached = InProcess::new(&sandbox);
        for (change, text) in steps {
            change.apply(&sandbox, &text);
            // The slip of the pen makes it go through the cache's list of words as well.
            let query = format!("{text} notifcation zeppelin");
            let empty = scratch_folder();
            let uncached = InProcess::new(&sandbox).with_cache_in(empty.path());
            prop_assert_eq!(cached.list_and_search(&query), uncached.list_and_search(&query));
        }
        prop_assert!(cache_files(&sandbox).len() <= MOST_CACHE_FILES);
    }
}

#[test]
fn a_long_diary_is_read_in_pieces_and_keeps_its_line_numbers() {
    let entry = |number: usize| {
        let day = chrono::NaiveDate::from_yo_opt(2025, 365 - number as u32 / 10).unwrap();
        format!("## {day} Entry{number}x\n{}\n", "The kestrel hovers over the quarry. ".repeat(25))
    };
    let sandbox = Sandbox::new();
    sandbox.write("DIARY.md", crate::support::sandbox::numbered_lines(3000, entry));
    let line_of_last = || sandbox.json("search entry2999x")[0]["line"].clone();
    assert_eq!(line_of_last(), 2999 * 3 + 1);
    let size = || {
        cache_files(&sandbox)
            .into_iter()
            .map(|(path, bytes)| (path, bytes.len()))
            .collect::<Vec<_>>()
    };
    let before = size();

    // It grows at the top, so every old line moves.
    sandbox.ok("log 'A zeppelin.'");
    assert_eq!(line_of_last(), 2999 * 3 + 5);
    assert_eq!(sandbox.column("search zeppelin", "body"), ["A zeppelin."]);
    let written: usize =
        size().iter().filter(|file| !before.contains(file)).map(|(_, bytes)| bytes).sum();
    assert!(written * 2 < before.iter().map(|(_, bytes)| bytes).sum());
    assert_eq!(sandbox.ok("search quarry"), uncached(&sandbox, "search quarry"));
}

#[test]
fn a_damaged_cache_gives_the_right_answer() {
    const STEPS: usize = 40;
    let sandbox = Sandbox::example();
    let search = "search --json migration mail prices clock invoice checkout";
    let right = sandbox.ok(search);

    for step in 0..STEPS {
        for (path, mut bytes) in cache_files(&sandbox) {
            let at = bytes.len() * step / STEPS;
            if step % 8 == 0 {
                bytes.truncate(at);
            }
            for byte in bytes.iter_mut().skip(at).take(200) {
                *byte ^= 1;
            }
            sandbox.write(sandbox.own("cache").join(path), bytes);
        }
        assert_eq!(sandbox.ok(search), right, "step {step}");
    }
}

#[test]
fn recall_works_with_nowhere_to_write() {
    let sandbox = Sandbox::example();
    sandbox.write(sandbox.home.join("memkit"), "a file where the folder should be");
    assert_eq!(sandbox.ask(MIGRATE).entries(), [BACKUP_NOTE]);
}

#[test]
fn only_a_changed_file_is_indexed_again() {
    let sandbox = Sandbox::example();
    sandbox.ask("warm up");
    let before = cache_files(&sandbox);

    sandbox.write("memory/new.md", "The zeppelin hangar.");
    assert_eq!(sandbox.ask("zeppelin hangar").entries(), ["memory/new.md"]);

    let mut added = cache_files(&sandbox);
    added.retain(|path, _| !before.contains_key(path));
    assert_eq!(added.len(), 1);
    let indexed = String::from_utf8_lossy(added.values().next().unwrap());
    assert_has(&indexed, "zeppelin");
    assert_lacks(&indexed, "snapshot");
}

#[test]
fn a_start_removes_the_cache_of_a_project_that_is_gone() {
    let sandbox = Sandbox::example();
    sandbox.ok("list");
    sandbox.write(sandbox.home.join("other/memory/MEMORY.md"), "- A fact.");
    sandbox.ok("-C ../home/other list");
    assert_eq!(sandbox.own("cache/projects").read_dir().unwrap().count(), 2);

    fs::remove_dir_all(sandbox.home.join("other")).unwrap();
    sandbox.start("startup");
    assert_eq!(sandbox.own("cache/projects").read_dir().unwrap().count(), 1);
}

#[test]
fn a_start_removes_the_state_of_an_old_session() {
    let sandbox = Sandbox::example();
    let old = sandbox.own("state/sessions/old");
    sandbox.write(&old, "");
    File::options().write(true).open(&old).unwrap().set_modified(UNIX_EPOCH).unwrap();

    sandbox.start("startup");
    assert!(!old.exists());
}

/// 1,000 hooks, eight at once, every seventh killed midway, while the notes keep changing.
#[test]
fn a_storm_of_hooks_leaves_nothing_wrong() {
    let sandbox = Sandbox::example();
    let at_first = sandbox.files();
    for round in 0..125 {
        storm_round(&sandbox, round);
    }

    let search = "search --json zeppelin hangar edited migration";
    assert_eq!(sandbox.ok(search), uncached(&sandbox, search));
    assert!(cache_files(&sandbox).len() <= MOST_CACHE_FILES);
    assert!(!sandbox.own("state/faults.jsonl").exists());
    assert!(
        sandbox
            .files()
            .keys()
            .all(|file| at_first.contains_key(file) || file.extension().unwrap() == "md")
    );
}

/// Sends one prompt of one session to eight hooks at once.
fn storm_round(sandbox: &Sandbox, round: u64) {
    /// A hook that has waited this long for the session's lock answers without it.
    const LOCK_WAIT: Duration = Duration::from_secs(3);

    let started = Instant::now();
    let note = format!("memory/n{}.md", round % 5);
    sandbox.write(note, format!("The zeppelin hangar has door {round}."));

    let mut survivors = Vec::new();
    for number in 0..8 {
        let mut hook = spawn_hook(sandbox, &format!("s{round}"));
        if (round * 8 + number).is_multiple_of(7) {
            // Any moment must do. The pause only varies it.
            std::thread::sleep(Duration::from_micros(round * 40));
            hook.kill().unwrap();
            hook.wait().unwrap();
        } else {
            survivors.push(hook);
        }
    }
    sandbox.write("memory/n5.md", format!("Edited meanwhile, {round}."));

    let mut answers = 0;
    for hook in survivors {
        let output = hook.wait_with_output().unwrap();
        assert!(output.status.success());
        answers += usize::from(!output.stdout.is_empty());
    }
    assert!(answers <= 1 || started.elapsed() > LOCK_WAIT, "{answers} answers in round {round}");
}

fn spawn_hook(sandbox: &Sandbox, session: &str) -> Child {
    let event = with(prompt_event(MIGRATE), json!({"session_id": session, "prompt_id": "p"}));
    let mut command = sandbox.command(HOOK);
    let mut hook = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    // If the hook has ended already, its exit status tells how.
    _ = hook.stdin.take().unwrap().write_all(event.to_string().as_bytes());
    hook
}
