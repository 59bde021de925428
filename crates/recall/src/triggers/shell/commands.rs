//! Finds the commands in a shell line, those behind `sudo` or inside `bash -c` too.

use tree_sitter::{Node, Parser, Tree};

/// How deep `bash -c` and `eval` are followed.
const NESTING: usize = 3;
/// Past either of these, wrappers are no longer looked behind. That bounds the work on a huge line.
const MOST_COMMANDS: usize = 10_000;
const MOST_WORDS: usize = 1000;

const SHELLS: [&str; 4] = ["sh", "bash", "zsh", "dash"];

/// A program that runs the command after its own options.
struct Wrapper {
    words: &'static [&'static str],
    /// Its options that take a value.
    valued: &'static [&'static str],
}

const WRAPPERS: &[Wrapper] = &[
    Wrapper { words: &["sudo"], valued: &["-u", "-g"] },
    Wrapper { words: &["doas"], valued: &["-u"] },
    Wrapper { words: &["env"], valued: &["-u", "-C"] },
    Wrapper { words: &["time"], valued: &[] },
    Wrapper { words: &["nohup"], valued: &[] },
    Wrapper { words: &["nice"], valued: &["-n"] },
    Wrapper { words: &["command"], valued: &[] },
    Wrapper { words: &["exec"], valued: &[] },
    Wrapper { words: &["timeout"], valued: &["-s", "-k"] },
    Wrapper { words: &["xargs"], valued: &["-I", "-n", "-P", "-L"] },
    Wrapper { words: &["npx"], valued: &["-p"] },
    Wrapper { words: &["uvx"], valued: &[] },
    Wrapper { words: &["uv", "run"], valued: &["--with"] },
    Wrapper { words: &["poetry", "run"], valued: &[] },
    Wrapper { words: &["bundle", "exec"], valued: &[] },
    Wrapper { words: &["python", "-m"], valued: &[] },
    Wrapper { words: &["python3", "-m"], valued: &[] },
    // As in `bash deploy.sh`.
    Wrapper { words: &["sh"], valued: &[] },
    Wrapper { words: &["bash"], valued: &[] },
    Wrapper { words: &["zsh"], valued: &[] },
    Wrapper { words: &["dash"], valued: &[] },
];

/// Programs that show files or notes, or that go with those.
const LOOKING: [&str; 10] =
    ["memkit", "grep", "rg", "ls", "find", "cd", "head", "tail", "sort", "wc"];
const LOOKING_IN_GIT: [&str; 5] = ["grep", "diff", "show", "log", "status"];

/// Every simple command in a shell line.
pub(crate) struct Commands {
    pub(super) all: Vec<Command>,
}

pub(super) struct Command {
    /// As [`program_name`] gives it.
    pub program: String,
    /// Without their quotes.
    pub arguments: Vec<String>,
}

impl Commands {
    pub(crate) fn parse(line: &str) -> Self {
        let mut commands = Self { all: Vec::new() };
        commands.add_line(line, NESTING);
        commands
    }

    /// Whether there are some, and none does more than look.
    pub(crate) fn only_look(&self) -> bool {
        !self.all.is_empty() && self.all.iter().all(Command::only_looks)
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
        let Some(tree) = syntax_tree(line) else { return };
        let mut cursor = tree.walk();
        let mut pending = vec![tree.root_node()];
        while let Some(node) = pending.pop() {
            if node.kind() == "command" {
                self.add_command(&words_of(node, line), depth);
            }
            pending.extend(node.named_children(&mut cursor));
        }
    }

    fn add_command(&mut self, words: &[String], depth: usize) {
        let Some((first, arguments)) = words.split_first() else { return };
        let program = program_name(first);

        if depth > 0
            && let Some(script) = inline_script(program, arguments)
        {
            self.add_line(&script, depth - 1);
        }
        if self.all.len() < MOST_COMMANDS
            && words.len() < MOST_WORDS
            && let Some(inner) = wrapped(program, arguments)
        {
            self.add_command(inner, depth);
        }
        self.all.push(Command { program: program.to_owned(), arguments: arguments.to_vec() });
    }
}

impl Command {
    fn only_looks(&self) -> bool {
        let subcommand = self.arguments.first().map_or("", String::as_str);
        LOOKING.contains(&self.program.as_str())
            || self.program == "git" && LOOKING_IN_GIT.contains(&subcommand)
    }
}

/// `/usr/bin/git` and `git.exe` are `git`.
pub(super) fn program_name(word: &str) -> &str {
    word.rsplit('/').next().unwrap_or(word).trim_end_matches(".exe")
}

fn syntax_tree(line: &str) -> Option<Tree> {
    let mut parser = Parser::new();
    parser.set_language(&tree_sitter_bash::LANGUAGE.into()).ok()?;
    parser.parse(line, None)
}

fn words_of(command: Node, line: &str) -> Vec<String> {
    let mut cursor = command.walk();
    let mut parts: Vec<Node> = command.child_by_field_name("name").into_iter().collect();
    parts.extend(command.children_by_field_name("argument", &mut cursor));

    // In `git >log push`, the grammar gives the redirection the words after its file.
    if let Some(parent) = command.parent() {
        for redirect in parent.children_by_field_name("redirect", &mut parent.walk()) {
            parts.extend(redirect.children_by_field_name("destination", &mut cursor).skip(1));
        }
    }
    parts.into_iter().map(|part| unquoted(&line[part.byte_range()])).collect()
}

fn unquoted(word: &str) -> String {
    shlex::split(word).map_or_else(|| word.to_owned(), |parts| parts.join(" "))
}

/// The line that `bash -lc 'git push'` or `eval git push` runs.
fn inline_script(program: &str, arguments: &[String]) -> Option<String> {
    if program == "eval" {
        return Some(arguments.join(" "));
    }
    if !SHELLS.contains(&program) {
        return None;
    }
    let is_c =
        |word: &String| word.starts_with('-') && !word.starts_with("--") && word.contains('c');
    arguments.get(arguments.iter().position(is_c)? + 1).cloned()
}

/// The `git push` of `sudo -u ci git push`, `timeout 5 git push` or `env A=1 git push`.
fn wrapped<'a>(program: &str, arguments: &'a [String]) -> Option<&'a [String]> {
    // `command -v git` only looks it up.
    if program == "command" && arguments.first()?.starts_with('-') {
        return None;
    }
    let wrapper = WRAPPERS.iter().find(|wrapper| wrapper.words[0] == program)?;
    let mut at = wrapper.words.len() - 1;
    if arguments.get(..at)? != &wrapper.words[1..] {
        return None;
    }

    while let Some(word) = arguments.get(at)
        && is_wrappers_own(word)
    {
        at += if wrapper.valued.contains(&word.as_str()) { 2 } else { 1 };
    }
    arguments.get(at..)
}

/// An option, a number or a variable.
fn is_wrappers_own(word: &str) -> bool {
    word.starts_with(|first: char| first == '-' || first.is_ascii_digit()) || word.contains('=')
}
