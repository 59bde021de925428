//! A throw-away home and repository, with a cleared environment and a fixed clock.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

pub const MEMKIT: &str = env!("CARGO_BIN_EXE_memkit");
pub const HOOK: &str = env!("CARGO_BIN_EXE_memkit-recall");

pub fn source(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        max_shrink_iters: 200,
        ..Config::default()
    }
}

/// Made at run time, so that no scanner takes this file for a leak.
pub fn token() -> String {
    format!("ghp_{}", "a1B2c3D4e".repeat(4))
}

pub struct Sandbox {
    _scratch: tempfile::TempDir,
    pub home: PathBuf,
    pub root: PathBuf,
    pub now: Cell<&'static str>,
    events: Cell<u32>,
}

pub struct Output {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Output {
    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.code, 0, "{}{}", self.out, self.err);
        self.out
    }

    #[track_caller]
    pub fn fails(self, code: i32, cause: &str) {
        assert!(
            self.code == code && self.err.contains(cause),
            "status {}: {}{}",
            self.code,
            self.out,
            self.err
        );
    }
}

#[track_caller]
pub fn has(text: &str, present: &[&str], absent: &[&str]) {
    for part in present {
        assert!(text.contains(part), "`{part}` is missing from:\n{text}");
    }
    for part in absent {
        assert!(!text.contains(part), "`{part}` should not be in:\n{text}");
    }
}

pub fn run(command: Command, input: &[u8]) -> Output {
    let output = assert_cmd::Command::from_std(command)
        .write_stdin(input)
        .timeout(std::time::Duration::from_secs(120))
        .output()
        .unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Output { code: output.status.code().unwrap_or(-1), out, err }
}

pub fn context(answer: &Value) -> String {
    answer["hookSpecificOutput"]["additionalContext"].as_str().unwrap_or("").to_owned()
}

impl Sandbox {
    /// A repository with no pack.
    pub fn empty() -> Self {
        let scratch = tempfile::tempdir().unwrap();
        let base = dunce::canonicalize(scratch.path()).unwrap();
        let (home, root) = (base.join("home"), base.join("my project"));
        fs::create_dir_all(&home).unwrap();
        fs::create_dir_all(root.join(".git")).unwrap();
        Self {
            _scratch: scratch,
            home,
            root,
            now: Cell::new("2026-05-20T10:00:00"),
            events: Cell::new(0),
        }
    }

    pub fn new() -> Self {
        Self::with_layout("five")
    }

    pub fn with_layout(layout: &str) -> Self {
        let sandbox = Self::empty();
        let answers = "project = 'A bakery'\nname = 'Ada'\nshort_name = 'ada'\nowner = 'Sam'\nmandate = 'Keep the books.'\nsections = ['Suppliers']\n";
        sandbox
            .piped(
                if layout == "seed" {
                    &["init", "--layout", "seed", "--answers", "-"]
                } else if layout == "seven" {
                    &["init", "--layout", "seven"]
                } else {
                    &["init"]
                },
                answers,
            )
            .ok();
        sandbox
    }

    /// A repository with a copy of one of the project's own packs.
    pub fn copy_of(pack: &str) -> Self {
        let sandbox = Self::empty();
        for file in walkdir::WalkDir::new(source(pack))
            .into_iter()
            .flatten()
            .filter(|file| file.file_type().is_file())
        {
            sandbox.write(
                file.path().strip_prefix(source(pack)).unwrap(),
                fs::read(file.path()).unwrap(),
            );
        }
        sandbox
    }

    pub fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) -> &Self {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    #[track_caller]
    pub fn read(&self, path: impl AsRef<Path>) -> String {
        fs::read_to_string(self.root.join(path)).unwrap()
    }

    /// Every file in the repository, git's own aside.
    pub fn files(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        let files = walkdir::WalkDir::new(&self.root)
            .into_iter()
            .filter_entry(|entry| entry.file_name() != ".git")
            .flatten();
        files
            .filter(|file| file.file_type().is_file())
            .map(|file| {
                (
                    file.path().strip_prefix(&self.root).unwrap().to_owned(),
                    fs::read(file.path()).unwrap(),
                )
            })
            .collect()
    }

    /// One of memkit's own files or folders.
    pub fn own(&self, path: &str) -> PathBuf {
        self.home.join("memkit").join(path)
    }

    /// The client's folder for a project launched in `folder`.
    pub fn client_folder(&self, folder: &Path) -> PathBuf {
        self.home
            .join(".claude/projects")
            .join(folder.to_str().unwrap().replace(|sign: char| !sign.is_ascii_alphanumeric(), "-"))
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        let path = std::env::var_os("PATH").unwrap();
        let path = std::env::join_paths(
            [Path::new(MEMKIT).parent().unwrap().to_owned()]
                .into_iter()
                .chain(std::env::split_paths(&path)),
        )
        .unwrap();
        command
            .env_clear()
            .current_dir(&self.root)
            .env("PATH", path)
            .envs(std::env::var_os("SYSTEMROOT").map(|root| ("SYSTEMROOT", root)));
        command
            .envs(["HOME", "USERPROFILE", "TMP"].map(|name| (name, &self.home)))
            .env("MEMKIT_HOME", self.own(""))
            .env("MEMKIT_NOW", self.now.get())
            .env("TZ", "UTC");
        command
    }

    pub fn piped(&self, arguments: &[&str], input: &str) -> Output {
        let mut command = self.command(MEMKIT);
        command.args(arguments);
        run(command, input.as_bytes())
    }

    pub fn run(&self, arguments: &[&str]) -> Output {
        self.piped(arguments, "")
    }

    #[track_caller]
    pub fn ok(&self, arguments: &[&str]) -> String {
        self.run(arguments).ok()
    }

    #[track_caller]
    pub fn json(&self, arguments: &[&str]) -> Value {
        let output = self.run(&[arguments, &["--json"]].concat());
        serde_json::from_str(&output.out).unwrap_or_else(|_| panic!("{}{}", output.out, output.err))
    }

    /// One field of each object in the JSON list that a command prints.
    #[track_caller]
    pub fn column(&self, arguments: &[&str], field: &str) -> Vec<String> {
        self.json(arguments)
            .as_array()
            .unwrap()
            .iter()
            .map(|entry| entry[field].as_str().unwrap_or("").to_owned())
            .collect()
    }

    #[track_caller]
    pub fn git(&self, arguments: &[&str]) {
        let mut command = self.command("git");
        command
            .args([
                "-c",
                "user.name=Sam",
                "-c",
                "user.email=sam@example.com",
                "-c",
                "core.autocrlf=false",
            ])
            .args(arguments);
        run(command, b"").ok();
    }

    pub fn commit(&self) {
        if !self.root.join(".git/HEAD").exists() {
            self.git(&["init", "-b", "main"]);
        }
        self.git(&["add", "-A"]);
        self.git(&["commit", "-m", "Work"]);
    }

    /// Runs the hook on any bytes, and holds it to its contract.
    #[track_caller]
    pub fn hook_bytes(&self, payload: &[u8]) -> Value {
        let output = run(self.command(HOOK), payload);
        assert!(!output.err.contains("a bug in memkit"), "{}", output.err);
        let out = output.ok();
        let answer = if out.is_empty() { Value::Null } else { serde_json::from_str(&out).unwrap() };
        assert!(context(&answer).encode_utf16().count() <= 10_000);
        answer
    }

    /// Runs the hook on an event, which gets fresh ids unless it has its own.
    #[track_caller]
    pub fn hook(&self, event: Value) -> Value {
        let id = format!("id{}", self.events.replace(self.events.get() + 1));
        let mut payload =
            json!({"session_id": "one", "cwd": self.root, "prompt_id": id, "tool_use_id": id});
        payload.as_object_mut().unwrap().extend(event.as_object().unwrap().clone());
        self.hook_bytes(payload.to_string().as_bytes())
    }

    /// What Claude gets for a prompt in the running session.
    #[track_caller]
    pub fn say(&self, prompt: &str) -> String {
        context(&self.hook(json!({"hook_event_name": "UserPromptSubmit", "prompt": prompt})))
    }

    /// What Claude gets for the first prompt of a session.
    #[track_caller]
    pub fn ask(&self, prompt: &str) -> String {
        context(&self.hook(json!({"hook_event_name": "UserPromptSubmit", "prompt": prompt, "session_id": format!("new{}", self.events.get())})))
    }

    #[track_caller]
    pub fn start(&self, source: &str) -> String {
        context(&self.hook(json!({"hook_event_name": "SessionStart", "source": source})))
    }

    /// `what` is a command for Bash, otherwise a file.
    #[track_caller]
    pub fn tool(&self, tool: &str, what: &str) -> Value {
        let input = if tool == "Bash" {
            json!({"command": what})
        } else {
            json!({"file_path": self.root.join(what)})
        };
        self.hook(json!({"hook_event_name": "PreToolUse", "tool_name": tool, "tool_input": input}))
    }
}
