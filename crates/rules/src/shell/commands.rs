//! Finds the commands in a shell line, those behind `sudo` or inside `bash -c` too.

use std::borrow::Cow;
use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::changes::{self, Change};
use super::listings::{LISTED, listed_by};
use super::location::ProgramFile;
use super::options::{Arguments, is_listed, is_option};
use super::rehearsals;
use super::split::{SimpleCommand, split};
use super::state::{Folder, State};
use super::wrappers::{self, Runs, Wrapper};
use super::writing::{Writing, printed_by};

/// How many levels of nested commands are followed.
const MAX_DEPTH: usize = 10;
/// Parsing stops after this many bytes of words, which bounds the work on a huge line.
const MAX_BYTES: usize = 1 << 20;
/// A line that changes more paths than this counts as too large to parse.
const MAX_CHANGES: usize = 2000;

const SHELLS: &str = "sh bash zsh dash ksh ash fish";

/// Programs that only show files or notes, and those commonly used along with them.
const READ_ONLY: [&str; 10] =
    ["memkit", "grep", "rg", "ls", "find", "cd", "head", "tail", "sort", "wc"];
const READ_ONLY_GIT: [&str; 5] = ["grep", "diff", "show", "log", "status"];
/// Programs with which an agent reads a file.
const FILE_PRINTERS: &str = "cat head tail sed less more bat nl get-content";

/// Every simple command in a shell line.
#[derive(Default)]
pub struct Commands {
    pub(super) all: Vec<Command>,
    changes: BTreeMap<Change, Vec<Writing>>,
    /// The files that are printed, each with the position of its command.
    reads: Vec<(u32, PathBuf)>,
    /// The position of the first command of the pipeline that is being read. What `lint | tee log`
    /// writes is no edit after the linting.
    pipeline: u32,
    state: State,
    /// How many bytes have been parsed so far.
    bytes: usize,
    is_truncated: bool,
    /// The whole line, if it was too large to parse to its end.
    pub(crate) unparsed_line: Option<String>,
}

pub(super) struct Command {
    /// As [`program_name`] gives it.
    pub program: String,
    /// The arguments, unquoted.
    pub arguments: Vec<String>,
    /// `None` for a program from `PATH`.
    pub file: Option<ProgramFile>,
}

impl Commands {
    pub fn parse(line: &str) -> Self {
        let mut commands = Self::default();
        commands.add_line(line, MAX_DEPTH);
        commands.unparsed_line = commands.is_truncated.then(|| line.to_owned());
        commands
    }

    /// What the line does to files, as far as it shows.
    pub fn changes(&self) -> impl Iterator<Item = &Change> {
        self.changes.keys()
    }

    /// Each change, with the commands that make it.
    pub(crate) fn writings(&self) -> impl Iterator<Item = (&Change, &[Writing])> {
        self.changes.iter().map(|(change, writings)| (change, &writings[..]))
    }

    pub(crate) fn reads(&self) -> impl Iterator<Item = (u32, &Path)> {
        self.reads.iter().map(|(position, path)| (*position, path.as_path()))
    }

    /// The positions of all the commands, unless the line only gives memkit some text. The line
    /// that saves a check has that check's own words in it.
    pub(crate) fn positions_of_any(&self) -> Vec<u32> {
        let is_memkit = |command: &Command| command.program == "memkit";
        let only_feeds =
            |command: &Command| is_listed("memkit cd echo printf cat", &command.program);
        let is_for_memkit = self.all.iter().any(is_memkit)
            && self.all.iter().all(only_feeds)
            && self.changes.keys().all(|change| *change == Change::File("/dev/null".into()))
            && self.reads.is_empty();
        self.positions_where(|_| !is_for_memkit)
    }

    /// Positions count the commands in the order in which they start.
    pub(super) fn positions_where(&self, test: impl Fn(&Command) -> bool) -> Vec<u32> {
        (0..).zip(&self.all).filter(|(_, command)| test(command)).map(|(at, _)| at).collect()
    }

    pub(super) fn next_position(&self) -> u32 {
        self.all.len() as u32
    }

    /// Whether the line has commands, and all of them are read-only.
    pub fn is_read_only(&self) -> bool {
        !self.all.is_empty() && !self.is_truncated && self.all.iter().all(Command::is_read_only)
    }

    /// Each program with its first two arguments, and with its first. Read-only commands are left
    /// out: an agent runs them all the time, and notes name them in passing.
    pub(crate) fn names(&self) -> Vec<String> {
        let mut names = Vec::new();
        for Command { program, arguments, .. } in
            self.all.iter().filter(|command| !command.is_read_only() && !command.is_rehearsal())
        {
            for first in [arguments.get(..2), arguments.get(..1)].into_iter().flatten() {
                names.push(format!("{program} {}", first.join(" ")));
            }
        }
        names
    }

    fn add_line(&mut self, line: &str, depth: usize) {
        if self.exceeds_limit() {
            return;
        }
        let (all, unread) = split(line);
        self.is_truncated |= !unread.is_empty();
        // A heredoc within heredocs is read once for each way into it.
        self.bytes += if depth < MAX_DEPTH { line.len().min(MAX_BYTES / 2) } else { 0 };
        let start = self.state.folder.clone();
        // The folder after each command. A `cd` in a subshell ends with it.
        let mut folders: Vec<Folder> = Vec::new();
        for simple in &all {
            self.state.folder = simple.follows.map_or(&start, |at| &folders[at]).clone();
            self.state.assign(&simple.assignments);
            if simple.piped_from.is_none() {
                self.pipeline = self.next_position();
            }
            self.add_redirections(simple);
            if let Some((program, arguments)) =
                simple.piped_from.and_then(|at| all[at].words.split_first())
                && simple.words.first().is_some_and(|first| is_listed("xargs read", first))
            {
                self.state.set(LISTED, &listed_by(&program_name(program), arguments));
            }
            let input = simple.input.clone().or_else(|| printed_by(&all[simple.piped_from?]));
            // A shell that reads a file runs it.
            let input = input.or_else(|| simple.input_file.clone());
            self.add_command(&simple.words, input.as_deref(), depth);

            if simple.expands_input
                && depth > 0
                && let Some(body) = &simple.input
                && (body.contains("$(") || body.contains('`'))
            {
                // In such a heredoc, as in double quotes, only the substitutions run.
                self.add_line(&format!("text=\"{}\"", body.replace('"', "")), depth - 1);
            }
            folders.push(self.state.folder.clone());
        }
        self.state.folder = start;
    }

    fn add_redirections(&mut self, simple: &SimpleCommand) {
        if simple.output_files.is_empty() {
            return;
        }
        let printed = Writing::of_text(printed_by(simple));
        for file in &simple.output_files {
            let (position, is_whole) = (self.pipeline, !file.is_appended_to);
            let writing = Writing { position, is_whole, ..printed.clone() };
            self.add_change(&Change::File(&file.path), &writing);
        }
    }

    /// Adds a command and those that it runs. `input` is its standard input, if the line shows it.
    fn add_command(&mut self, words: &[String], input: Option<&str>, depth: usize) {
        let Some((first, arguments)) = words.split_first() else { return };
        if self.exceeds_limit() {
            return;
        }
        self.bytes += words.iter().map(|word| word.len() + size_of::<String>()).sum::<usize>();
        let mut command = Command::new(first, arguments);
        if first.contains('/') || Path::new(&command.program).extension().is_some() {
            command.file =
                Some(ProgramFile { typed: first.clone(), paths: self.state.paths(first) });
        }
        if !command.is_rehearsal() {
            self.state.follow(&command.program, arguments);
            self.add_changes_of(&command, input);
            self.add_reads_of(&command);
            if depth > 0 {
                self.add_inner(&command, input, depth - 1);
            }
        }
        self.all.push(command);
    }

    fn add_reads_of(&mut self, Command { program, arguments, .. }: &Command) {
        if !is_listed(FILE_PRINTERS, program) {
            return;
        }
        let position = self.next_position();
        for word in Arguments::parse(arguments, "").operands {
            let room = MAX_CHANGES.saturating_sub(self.reads.len());
            let paths = self.state.paths(word).into_iter().take(room);
            self.reads.extend(paths.map(|path| (position, path)));
        }
    }

    fn add_changes_of(&mut self, command: &Command, input: Option<&str>) {
        let Command { program, arguments, .. } = command;
        let position = if program == "tee" { self.pipeline } else { self.next_position() };
        let folder = self.state.folder.clone();
        match (program.as_str(), &arguments[..]) {
            ("git", [option, inside, ..]) if option == "-C" => self.state.enter(inside),
            ("find", _) => {
                self.state.set(LISTED, &listed_by(program, arguments));
                if arguments.iter().any(|word| word == "-delete") {
                    self.add_change(
                        &Change::File(LISTED),
                        &Writing { position, ..Writing::default() },
                    );
                }
            }
            _ => {}
        }
        let arguments = changes::with_dashes(program, arguments);
        let writing =
            LazyCell::new(|| Writing { position, ..Writing::by(program, &arguments, input) });
        for change in changes::made_by(program, &arguments) {
            self.add_change(&change, &writing);
        }
        self.state.folder = folder;
    }

    /// Adds `change` for each path that its words name.
    fn add_change(&mut self, change: &Change<&str>, writing: &Writing) {
        if self.changes.len() >= MAX_CHANGES || self.exceeds_limit() {
            self.is_truncated = true;
            return;
        }
        let paths = |word| self.state.paths(word).into_iter();
        let changes: Vec<Change> = match *change {
            Change::File(word) => paths(word).map(Change::File).collect(),
            Change::Tree(word) => paths(word).map(Change::Tree).collect(),
            Change::Contents { of, extensions } => {
                paths(of).map(|of| Change::Contents { of, extensions }).collect()
            }
            Change::Copy { from, to } => {
                let Some(to) = paths(to).next() else { return };
                // What is copied may be unknown, and still land in a guarded folder.
                let sources =
                    paths(from).chain(paths(from).next().is_none().then(|| LISTED.into()));
                sources.map(|from| Change::Copy { from, to: to.clone() }).collect()
            }
        };
        self.bytes += changes.len() * size_of::<Change>();
        // What `mv` takes away, it doesn't write.
        let is_whole = writing.is_whole && !matches!(change, Change::Tree(_));
        let writing = Writing { is_whole, ..writing.clone() };
        for change in changes {
            self.changes.entry(change).or_default().push(writing.clone());
        }
    }

    fn exceeds_limit(&mut self) -> bool {
        self.is_truncated |= self.bytes > MAX_BYTES;
        self.bytes > MAX_BYTES
    }

    /// Adds what `outer` runs.
    fn add_inner(&mut self, outer: &Command, input: Option<&str>, depth: usize) {
        let Command { program, arguments, .. } = outer;
        if let Some(line) = outer.inline_script() {
            return self.add_line(&line, depth);
        }
        if is_listed(SHELLS, program) {
            let reads_input = outer.own_options().iter().any(|word| word == "-s");
            return match outer.first_operand() {
                Some(at) if !reads_input => self.add_script_file(&arguments[at..], depth),
                _ => self.add_script(input, depth),
            };
        }
        if program == "docker-compose" {
            let words = ["docker", "compose"].map(str::to_owned);
            self.add_command(&[&words, &arguments[..]].concat(), input, depth);
        }
        for inner in outer.embedded() {
            self.add_command(inner, None, depth);
        }

        for wrapper in wrappers::named(program) {
            let was_remote = self.state.is_remote;
            self.state.is_remote |= wrapper.is_remote();
            for at in wrapper.starts(arguments) {
                let mut inner = Cow::from(&arguments[at..]);
                if program == "xargs" && !inner.iter().any(|word| word.contains(LISTED)) {
                    inner.to_mut().push(LISTED.to_owned());
                }
                self.add_wrapped(wrapper, &inner, input, depth);
            }
            self.state.is_remote = was_remote;
        }
    }

    /// Adds what `wrapper` runs, given the words `inner` behind its own.
    fn add_wrapped(
        &mut self,
        wrapper: &Wrapper,
        inner: &[String],
        input: Option<&str>,
        depth: usize,
    ) {
        match (wrapper.runs, inner.first()) {
            (Runs::Line, None) => self.add_script(input, depth),
            (Runs::Line, Some(first)) if !is_listed(SHELLS, first) || input.is_none() => {
                self.add_line(&inner.join(" "), depth);
            }
            (Runs::Script, Some(file)) if !file.contains('.') => {}
            _ => self.add_command(inner, input, depth),
        }
    }

    /// Adds the `deploy prod` of `bash deploy prod`, whose first word is a file in any case.
    fn add_script_file(&mut self, words: &[String], depth: usize) {
        let mut words = words.to_vec();
        if let Some(file) = words.first_mut().filter(|file| !file.contains(['/', '$'])) {
            file.insert_str(0, "./");
        }
        self.add_command(&words, None, depth);
    }

    fn add_script(&mut self, input: Option<&str>, depth: usize) {
        if let Some(script) = input {
            self.add_line(script, depth);
        }
    }
}

impl Command {
    pub(super) fn new(program: &str, arguments: &[String]) -> Self {
        Self { program: program_name(program), arguments: arguments.to_vec(), file: None }
    }

    fn is_read_only(&self) -> bool {
        let subcommand = self.arguments.first().map_or("", String::as_str);
        READ_ONLY.contains(&self.program.as_str())
            || self.program == "git" && READ_ONLY_GIT.contains(&subcommand)
    }

    /// Whether the command doesn't do what it names: `bash -n deploy.sh`, `git push --dry-run`.
    pub(super) fn is_rehearsal(&self) -> bool {
        match self.program.as_str() {
            "command" => self.own_options().iter().any(|word| is_listed("-v -V", word)),
            shell if is_listed(SHELLS, shell) => {
                self.own_options().iter().any(|word| is_short_with(word, 'n'))
            }
            program => rehearsals::is_rehearsal(program, &self.arguments),
        }
    }

    /// The line that `bash -lc 'git push'` or `pwsh -Command git push` runs.
    fn inline_script(&self) -> Option<String> {
        let mut words = self.arguments.iter();
        if is_listed(SHELLS, &self.program) || self.program == "su" {
            // In `bash deploy.sh -c prod.yml` the option is the script's.
            let options = if self.program == "su" { &self.arguments } else { self.own_options() };
            let option = options.iter().position(|word| is_short_with(word, 'c'))?;
            return words.skip(option).find(|word| !is_option(word)).cloned();
        }
        if !is_listed("pwsh powershell cmd", &self.program) {
            return None;
        }
        words.find(|word| is_listed("-c -command /c", &word.to_lowercase()))?;
        Some(words.cloned().collect::<Vec<_>>().join(" "))
    }

    /// The commands of `find -exec … ;`, and the module of `python -m pytest`.
    fn embedded(&self) -> Vec<&[String]> {
        let openers = match self.program.as_str() {
            "find" => "-exec -execdir -ok -okdir",
            "fd" => "-x -X --exec --exec-batch",
            "python" | "coverage" => "-m",
            "nix" => "-c --command",
            "aws-vault" | "doppler" | "op" | "infisical" | "chamber" | "dotenvx" => "--",
            _ => return Vec::new(),
        };
        let parts = self.arguments.split(|word| word == ";" || word == "+");
        parts
            .filter_map(|part| {
                Some(&part[part.iter().position(|word| is_listed(openers, word))? + 1..])
            })
            .collect()
    }

    fn own_options(&self) -> &[String] {
        &self.arguments[..self.first_operand().unwrap_or(self.arguments.len())]
    }

    /// The index of a shell's first argument that is neither an option nor the `pipefail` of `-o`.
    fn first_operand(&self) -> Option<usize> {
        (0..self.arguments.len()).find(|&at| {
            let is_value = at > 0 && is_short_with(&self.arguments[at - 1], 'o');
            !self.arguments[at].starts_with('-') && !is_value
        })
    }
}

/// Whether `word` is a group of short options that has `letter`, as `-lc` has `c`.
fn is_short_with(word: &str, letter: char) -> bool {
    word.starts_with('-') && !word.starts_with("--") && word.contains(letter)
}

/// `/usr/bin/git`, `Git.exe` and `git@latest` are `git`, and `python3.12` is `python`.
pub(super) fn program_name(word: &str) -> String {
    let name = word.rsplit('/').next().unwrap_or(word).to_lowercase();
    let name = name.split_once('@').map_or(&*name, |(name, _version)| name);
    let name = name.trim_end_matches(".exe").trim_end_matches(".cmd").trim_end_matches(".bat");
    match name.trim_end_matches(|ch: char| ch.is_ascii_digit() || ch == '.') {
        "py" => "python",
        unversioned @ ("python" | "pip") => unversioned,
        _ => name,
    }
    .to_owned()
}
