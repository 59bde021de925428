//! Finds the commands in a shell line, those behind `sudo` or inside `bash -c` too.

use super::options::{has, is_option};
use super::split::{Simple, split};
use super::wrappers::{self, Runs};

/// How deep one command is followed into another.
const NESTING: usize = 10;
/// Once this many bytes of words have been gone through, no more commands are taken. That bounds
/// the work on a huge line.
const MOST_BYTES: usize = 1 << 20;

const SHELLS: &str = "sh bash zsh dash ksh ash fish";

/// Programs that show files or notes, or that go with those.
const LOOKING: [&str; 10] =
    ["memkit", "grep", "rg", "ls", "find", "cd", "head", "tail", "sort", "wc"];
const LOOKING_IN_GIT: [&str; 5] = ["grep", "diff", "show", "log", "status"];

/// Every simple command in a shell line.
#[derive(Default)]
pub struct Commands {
    pub(super) all: Vec<Command>,
    /// The size of all their words.
    bytes: usize,
    is_cut_short: bool,
    /// The line, if it was too much to follow to its end.
    pub(super) unfollowed: Option<String>,
}

pub(super) struct Command {
    /// As [`program_name`] gives it.
    pub program: String,
    /// Without their quotes.
    pub arguments: Vec<String>,
}

impl Commands {
    pub fn parse(line: &str) -> Self {
        let mut commands = Self::default();
        commands.add_line(line, NESTING);
        commands.unfollowed = commands.is_cut_short.then(|| line.to_owned());
        commands
    }

    /// Whether there are some, and none does more than look.
    pub fn only_look(&self) -> bool {
        !self.all.is_empty() && !self.is_cut_short && self.all.iter().all(Command::only_looks)
    }

    /// Each program with its first two arguments, and with its first. Those that only look are left
    /// out: an agent runs them all the time, and notes name them in passing.
    pub(crate) fn names(&self) -> Vec<String> {
        let mut names = Vec::new();
        for Command { program, arguments } in self.all.iter().filter(|one| !one.only_looks()) {
            for first in [arguments.get(..2), arguments.get(..1)].into_iter().flatten() {
                names.push(format!("{program} {}", first.join(" ")));
            }
        }
        names
    }

    fn add_line(&mut self, line: &str, depth: usize) {
        if self.is_spent() {
            return;
        }
        let (all, unread) = split(line);
        self.is_cut_short |= !unread.is_empty();
        // A heredoc within heredocs is read once for each way into it.
        self.bytes += if depth < NESTING { line.len().min(MOST_BYTES / 2) } else { 0 };
        for simple in &all {
            let input = simple.input.clone().or_else(|| printed_by(&all[simple.fed_by?]));
            // A shell that reads a file runs it.
            let input = input.or_else(|| simple.input_file.clone());
            self.add_command(&simple.words, input.as_deref(), depth);

            if let Some(body) = simple.input.as_ref().filter(|_| simple.expands_input && depth > 0)
                && (body.contains("$(") || body.contains('`'))
            {
                // In such a heredoc, as in double quotes, only the substitutions run.
                self.add_line(&format!("text=\"{}\"", body.replace('"', "")), depth - 1);
            }
        }
    }

    /// `input` is what it reads, where the line shows that.
    fn add_command(&mut self, words: &[String], input: Option<&str>, depth: usize) {
        let Some((first, arguments)) = words.split_first() else { return };
        if self.is_spent() {
            return;
        }
        self.bytes += words.iter().map(|word| word.len() + size_of::<String>()).sum::<usize>();
        let command = Command { program: program_name(first), arguments: arguments.to_vec() };
        if command.is_rehearsal() {
            return;
        }
        if depth > 0 {
            self.add_inner(&command, input, depth - 1);
        }
        self.all.push(command);
    }

    fn is_spent(&mut self) -> bool {
        self.is_cut_short |= self.bytes > MOST_BYTES;
        self.bytes > MOST_BYTES
    }

    /// Adds what `outer` runs.
    fn add_inner(&mut self, outer: &Command, input: Option<&str>, depth: usize) {
        let Command { program, arguments } = outer;
        if let Some(line) = outer.inline_script() {
            return self.add_line(&line, depth);
        }
        if has(SHELLS, program) {
            let reads_input = outer.own_options().iter().any(|word| word == "-s");
            let script = outer.first_operand().filter(|_| !reads_input);
            return match script {
                Some(at) => self.add_command(&arguments[at..], None, depth),
                None => self.add_script(input, depth),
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
            for inner in wrapper.starts(arguments).into_iter().map(|at| &arguments[at..]) {
                match (wrapper.runs, inner.first()) {
                    (Runs::Line, None) => self.add_script(input, depth),
                    (Runs::Line, Some(first)) if !has(SHELLS, first) || input.is_none() => {
                        self.add_line(&inner.join(" "), depth);
                    }
                    (Runs::Script, Some(file)) if !file.contains('.') => {}
                    _ => self.add_command(inner, input, depth),
                }
            }
        }
    }

    fn add_script(&mut self, input: Option<&str>, depth: usize) {
        if let Some(script) = input {
            self.add_line(script, depth);
        }
    }
}

/// What `echo git push` or `cat <<EOF` gives the next command of a pipe.
fn printed_by(simple: &Simple) -> Option<String> {
    let (program, arguments) = simple.words.split_first()?;
    match program.as_str() {
        "echo" | "printf" => {
            Some(arguments.join(" ").trim_start_matches("-e ").replace("\\n", "\n"))
        }
        "cat" => simple.input.clone(),
        _ => None,
    }
}

impl Command {
    fn only_looks(&self) -> bool {
        let subcommand = self.arguments.first().map_or("", String::as_str);
        LOOKING.contains(&self.program.as_str())
            || self.program == "git" && LOOKING_IN_GIT.contains(&subcommand)
    }

    /// Whether it only checks or looks up what it names: `bash -n deploy.sh`, `command -v git`.
    fn is_rehearsal(&self) -> bool {
        let own = self.own_options();
        let has_any = |words: &[String], wanted| words.iter().any(|word| has(wanted, word));
        match self.program.as_str() {
            "command" => has_any(own, "-v -V"),
            "make" => has_any(&self.arguments, "-n --dry-run --just-print"),
            program => has(SHELLS, program) && own.iter().any(|word| is_short_with(word, 'n')),
        }
    }

    /// The line that `bash -lc 'git push'` or `pwsh -Command git push` runs.
    fn inline_script(&self) -> Option<String> {
        let mut words = self.arguments.iter();
        if has(SHELLS, &self.program) || self.program == "su" {
            // In `bash deploy.sh -c prod.yml` the option is the script's.
            let own = if self.program == "su" { &self.arguments } else { self.own_options() };
            let option = own.iter().position(|word| is_short_with(word, 'c'))?;
            return words.skip(option).find(|word| !is_option(word)).cloned();
        }
        if !has("pwsh powershell cmd", &self.program) {
            return None;
        }
        words.find(|word| has("-c -command /c", &word.to_lowercase()))?;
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
            .filter_map(|part| Some(&part[part.iter().position(|word| has(openers, word))? + 1..]))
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

/// `-lc` has `c`.
fn is_short_with(word: &str, letter: char) -> bool {
    word.starts_with('-') && !word.starts_with("--") && word.contains(letter)
}

/// `/usr/bin/git`, `Git.exe` and `git@latest` are `git`, and `python3.12` is `python`.
pub(super) fn program_name(word: &str) -> String {
    let name = word.rsplit('/').next().unwrap_or(word).to_lowercase();
    let name = name.split_once('@').map_or(&*name, |(name, _version)| name);
    let name = name.trim_end_matches(".exe").trim_end_matches(".cmd");
    match name.trim_end_matches(|sign: char| sign.is_ascii_digit() || sign == '.') {
        "py" => "python",
        unversioned @ ("python" | "pip") => unversioned,
        _ => name,
    }
    .to_owned()
}
