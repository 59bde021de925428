//! A throw-away home and repository, with a cleared environment and a fixed clock.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::{env, fs};

use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};
use walkdir::WalkDir;

use crate::support::output::Output;
use crate::support::reply::{Reply, prompt_event, start_event, tool_event, with};

pub(crate) const MEMKIT: &str = env!("CARGO_BIN_EXE_memkit");
pub(crate) const HOOK: &str = env!("CARGO_BIN_EXE_memkit-recall");

/// A prompt that brings up [`BACKUP_NOTE`] of the example pack, and nothing else.
pub(crate) const MIGRATE: &str = "run the migration on production";
pub(crate) const BACKUP_NOTE: &str = "memory/migrations-need-a-backup.md";

/// The settings file in which `init` installs the hook.
pub(crate) const LOCAL_SETTINGS: &str = ".claude/settings.local.json";

/// What a pack in the seed layout is set up with, and the file that this gives.
pub(crate) const SEED_ANSWERS: &str = "project = 'A bakery'\nname = 'Ada'\nshort_name = 'ada'\n\
    owner = 'Sam'\nmandate = 'Keep the books.'\nsections = ['Suppliers']\n";
pub(crate) const SEED_FILE: &str = "mem_ada.md";

#[derive(Clone, Copy, Debug)]
pub(crate) enum Layout {
    Five,
    Seven,
    Seed,
}

impl Layout {
    pub(crate) const ALL: [Self; 3] = [Self::Five, Self::Seven, Self::Seed];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Five => "five",
            Self::Seven => "seven",
            Self::Seed => "seed",
        }
    }
}

pub(crate) struct Sandbox {
    _scratch: tempfile::TempDir,
    /// `../home`, as seen from `root`.
    pub(crate) home: PathBuf,
    pub(crate) root: PathBuf,
    /// The time that the programs take it to be.
    pub(crate) now: Cell<&'static str>,
    ids_used: Cell<u32>,
}

/// Making one.
impl Sandbox {
    /// A repository with no pack.
    pub(crate) fn empty() -> Self {
        let scratch = scratch_folder();
        let base = dunce::canonicalize(scratch.path()).unwrap();
        let home = base.join("home");
        let root = base.join("my project");
        fs::create_dir_all(&home).unwrap();
        fs::create_dir_all(root.join(".git")).unwrap();

        let now = Cell::new("2026-05-20T10:00:00");
        Self { _scratch: scratch, home, root, now, ids_used: Cell::new(0) }
    }

    /// A real repository with one commit, and no pack.
    pub(crate) fn committed() -> Self {
        let sandbox = Self::empty();
        sandbox.write("README.md", "# A bakery\n");
        sandbox.commit();
        sandbox
    }

    /// The same user at work in `folder`, which starts from the present root.
    pub(crate) fn moved_to(mut self, folder: &str) -> Self {
        self.root = dunce::canonicalize(self.root.join(folder)).unwrap();
        self
    }

    /// A repository just after `memkit init`.
    pub(crate) fn new() -> Self {
        Self::with_layout(Layout::Five)
    }

    pub(crate) fn with_layout(layout: Layout) -> Self {
        let sandbox = Self::empty();
        match layout {
            Layout::Five => sandbox.ok("init"),
            Layout::Seven => sandbox.ok("init --layout seven"),
            Layout::Seed => sandbox.piped("init --layout seed --answers -", SEED_ANSWERS).ok(),
        };
        sandbox
    }

    /// The client loads none of its files, so that the hook recalls them.
    pub(crate) fn without_imports(layout: Layout) -> Self {
        let sandbox = Self::with_layout(layout);
        sandbox.drop_imports();
        sandbox
    }

    pub(crate) fn drop_imports(&self) {
        let instructions = self.read("CLAUDE.md");
        let lines = instructions.split_inclusive('\n').filter(|line| !line.starts_with('@'));
        self.write("CLAUDE.md", lines.collect::<String>());
    }

    /// A repository with a copy of the pack in `example/`, and no `CLAUDE.md`.
    pub(crate) fn example() -> Self {
        Self::with_files(&files_under(&source("example")))
    }

    pub(crate) fn with_files(files: &Files) -> Self {
        let sandbox = Self::empty();
        for (path, content) in files {
            sandbox.write(path, content);
        }
        sandbox
    }
}

/// Its files. A relative path starts at the repository's root.
impl Sandbox {
    pub(crate) fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    #[track_caller]
    pub(crate) fn read(&self, path: impl AsRef<Path>) -> String {
        fs::read_to_string(self.root.join(path)).unwrap()
    }

    #[track_caller]
    pub(crate) fn read_json(&self, path: impl AsRef<Path>) -> Value {
        serde_json::from_str(&self.read(path)).unwrap()
    }

    pub(crate) fn append(&self, path: impl AsRef<Path>, text: &str) {
        self.write(&path, self.read(&path) + text);
    }

    /// Replaces `old`, which must be there, as a person with an editor would.
    #[track_caller]
    pub(crate) fn edit(&self, path: &str, old: &str, new: &str) {
        let content = self.read(path);
        assert!(content.contains(old), "`{old}` is not in {path}");
        self.write(path, content.replace(old, new));
    }

    #[cfg(unix)]
    pub(crate) fn symlink(&self, link: &str, target: impl AsRef<Path>) {
        std::os::unix::fs::symlink(target, self.root.join(link)).unwrap();
    }

    /// Copies both programs into `folder`, which is in the home folder, and returns its whole path.
    #[cfg(unix)]
    pub(crate) fn install_in(&self, folder: &str) -> PathBuf {
        let folder = self.home.join(folder);
        fs::create_dir_all(&folder).unwrap();
        // A file that this process has open for writing can't be run by its other threads.
        let mut copy = Command::new("cp");
        copy.args([MEMKIT, HOOK]).arg(&folder);
        Output::of(copy, "").ok();
        folder
    }

    pub(crate) fn exists(&self, path: impl AsRef<Path>) -> bool {
        self.root.join(path).exists()
    }

    /// Every file in the repository.
    pub(crate) fn files(&self) -> Files {
        files_under(&self.root)
    }

    /// One of memkit's own files or folders.
    pub(crate) fn own(&self, path: &str) -> PathBuf {
        self.home.join("memkit").join(path)
    }

    /// The client's folder for a project launched in `folder`.
    pub(crate) fn client_folder(&self, folder: &Path) -> PathBuf {
        let slug = folder.to_str().unwrap().replace(|c: char| !c.is_ascii_alphanumeric(), "-");
        self.home.join(".claude/projects").join(slug)
    }

    /// A file of the client's built-in memory for this repository.
    pub(crate) fn built_in_memory(&self, file: &str) -> PathBuf {
        self.client_folder(&self.root).join("memory").join(file)
    }
}

/// Running commands. `arguments` are split as a shell would.
impl Sandbox {
    pub(crate) fn command(&self, program: &str) -> Command {
        let mut path = vec![Path::new(MEMKIT).parent().unwrap().to_owned()];
        path.extend(env::split_paths(&env::var_os("PATH").unwrap()));
        // A pass must not find the developer's own client. Only git's folder can't be spared.
        path.retain(|folder| !folder.join("claude").exists() || folder.join("git").exists());

        let mut command = Command::new(program);
        command
            .current_dir(&self.root)
            .env_clear()
            .env("PATH", env::join_paths(path).unwrap())
            .env("HOME", &self.home)
            .env("USERPROFILE", &self.home)
            .env("TMP", &self.home)
            .env("MEMKIT_HOME", self.own(""))
            .env("MEMKIT_NOW", self.now.get())
            .env("TZ", "UTC");
        // Windows starts no program without it.
        if let Some(system_root) = env::var_os("SYSTEMROOT") {
            command.env("SYSTEMROOT", system_root);
        }
        command
    }

    pub(crate) fn memkit_command(&self, arguments: &str) -> Command {
        let mut command = self.command(MEMKIT);
        command.args(shlex::split(arguments).unwrap());
        command
    }

    pub(crate) fn piped(&self, arguments: &str, input: &str) -> Output {
        Output::of(self.memkit_command(arguments), input)
    }

    pub(crate) fn run(&self, arguments: &str) -> Output {
        self.piped(arguments, "")
    }

    #[track_caller]
    pub(crate) fn ok(&self, arguments: &str) -> String {
        self.run(arguments).ok()
    }

    #[track_caller]
    pub(crate) fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.ok(&format!("{arguments} --json"))).unwrap()
    }

    /// One field of each object in the JSON list that a command prints.
    #[track_caller]
    pub(crate) fn column(&self, arguments: &str, field: &str) -> Vec<String> {
        let list = self.json(arguments);
        let objects = list.as_array().unwrap().iter();
        objects.map(|object| object[field].as_str().unwrap_or("").to_owned()).collect()
    }

    /// The names of the commands, as `--help` lists them.
    pub(crate) fn command_names(&self) -> Vec<String> {
        let help = self.ok("--help");
        let section = |heading| {
            let lines = help.lines().skip_while(move |line| !line.starts_with(heading));
            lines.skip(1).take_while(|line| !line.is_empty())
        };
        let leading = section("Commands").filter_map(|line| line.split_whitespace().next());
        let others = section("More").flat_map(|line| line.split_once(':').unwrap().1.split(','));
        leading.chain(others).map(|name| name.trim().to_owned()).collect()
    }

    /// The page that `review` writes.
    pub(crate) fn review(&self) -> String {
        self.read(self.ok("review").trim())
    }

    #[track_caller]
    pub(crate) fn git(&self, arguments: &str) -> String {
        let mut command = self.command("git");
        for setting in ["user.name=Sam", "user.email=sam@example.com", "core.autocrlf=false"] {
            command.args(["-c", setting]);
        }
        command.args(shlex::split(arguments).unwrap());
        Output::of(command, "").ok()
    }

    pub(crate) fn commit(&self) {
        if !self.exists(".git/HEAD") {
            self.git("init -b main");
        }
        self.git("add -A");
        self.git("commit -m Work");
    }
}

/// Running the hook. An event belongs to the running session, `one`, unless it names another.
impl Sandbox {
    #[track_caller]
    pub(crate) fn hook_bytes(&self, payload: impl AsRef<[u8]>) -> Reply {
        Reply::from_output(Output::of(self.command(HOOK), payload))
    }

    /// The event gets fresh ids, unless it has its own.
    #[track_caller]
    pub(crate) fn hook(&self, event: Value) -> Reply {
        let id = self.fresh_id();
        let usual =
            json!({"session_id": "one", "cwd": self.root, "prompt_id": id, "tool_use_id": id});
        self.hook_bytes(with(usual, event).to_string())
    }

    /// Sends `event` as the first of a new session.
    #[track_caller]
    pub(crate) fn in_new_session(&self, event: Value) -> Reply {
        self.hook(with(event, json!({"session_id": self.fresh_id()})))
    }

    /// A prompt of the running session.
    #[track_caller]
    pub(crate) fn say(&self, prompt: &str) -> Reply {
        self.hook(prompt_event(prompt))
    }

    /// The first prompt of a new session, to which nothing has been shown.
    #[track_caller]
    pub(crate) fn ask(&self, prompt: &str) -> Reply {
        self.in_new_session(prompt_event(prompt))
    }

    #[track_caller]
    pub(crate) fn start(&self, source: &str) -> Reply {
        self.hook(start_event(source))
    }

    #[track_caller]
    pub(crate) fn bash(&self, command: &str) -> Reply {
        self.hook(tool_event("Bash", json!({"command": command})))
    }

    /// A call of a tool that takes a file, such as `Read` or `Edit`.
    #[track_caller]
    pub(crate) fn file_tool(&self, tool: &str, path: &str) -> Reply {
        self.hook(tool_event(tool, json!({"file_path": self.root.join(path)})))
    }

    fn fresh_id(&self) -> String {
        self.ids_used.set(self.ids_used.get() + 1);
        format!("id{}", self.ids_used.get())
    }
}

/// A temporary folder, in memory where Linux offers that and `TMPDIR` asks for no other place. Each
/// write syncs several files, so on a disk the tests mostly wait.
pub(crate) fn scratch_folder() -> tempfile::TempDir {
    const IN_MEMORY: &str = "/dev/shm";
    static IS_USABLE: LazyLock<bool> = LazyLock::new(|| {
        let mounts = fs::read_to_string("/proc/mounts").unwrap_or_default();
        let mount = mounts.lines().rfind(|line| line.split(' ').nth(1) == Some(IN_MEMORY));
        // Some tests copy the programs there and run them. A container's default allows neither.
        mount.is_some_and(|mount| !mount.contains("noexec") && !mount.contains("size=65536k"))
    });
    if *IS_USABLE && env::var_os("TMPDIR").is_none() {
        return tempfile::tempdir_in(IN_MEMORY).unwrap();
    }
    tempfile::tempdir().unwrap()
}

/// The contents of files, by their path below some folder.
pub(crate) type Files = BTreeMap<PathBuf, Vec<u8>>;

/// Every file below `folder`, git's own aside.
pub(crate) fn files_under(folder: &Path) -> Files {
    let mut files = Files::new();
    let walk = WalkDir::new(folder).into_iter().filter_entry(|entry| entry.file_name() != ".git");
    for entry in walk.flatten().filter(|entry| entry.file_type().is_file()) {
        let path = entry.path().strip_prefix(folder).unwrap();
        files.insert(path.to_owned(), fs::read(entry.path()).unwrap());
    }
    files
}

/// All that is stored below `folder`, as one text.
pub(crate) fn text_under(folder: &Path) -> String {
    let bytes: Vec<u8> = files_under(folder).into_values().flatten().collect();
    String::from_utf8_lossy(&bytes).into_owned()
}

/// A file or folder of memkit's source tree.
pub(crate) fn source(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A line for each number below `count`.
pub(crate) fn numbered_lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|number| line(number) + "\n").collect()
}

/// Makes a property test try the same cases on every run.
pub(crate) fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        max_shrink_iters: 200,
        ..Config::default()
    }
}

/// A GitHub token, made at run time so that no scanner takes this file for a leak.
pub(crate) fn token() -> String {
    format!("ghp_{}", "a1B2c3D4e".repeat(4))
}
