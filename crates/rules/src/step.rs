//! A [`Step`]: one tool call, made ready for trying triggers on it.

use std::cell::OnceCell;

use memkit_core::{ListKey, When, path_pattern};

use crate::path::FilePath;
use crate::shell::{self, Change, Commands, Locate};

/// A longer line is a script or a file, and is parsed only for a trigger.
const MAX_NAMED_LINE_BYTES: usize = 2000;

#[derive(Default)]
pub struct Step<'a> {
    /// The id of the call.
    pub id: &'a str,
    /// The number of the prompt that led to the call.
    pub turn: u32,
    /// The ids of earlier calls that the model sent in one reply with this one.
    pub same_reply: Vec<&'a str>,
    pub files: Vec<(Access, FilePath)>,
    /// The files that the shell lines change. Only guards are matched against them.
    pub changed_by_shell: Vec<FilePath>,
    /// The folders that the shell lines remove or move, with all that is in them.
    pub removed_by_shell: Vec<FilePath>,
    /// Finds the scripts that the shell lines run. Without it, they go by how they are typed.
    pub locate: Option<Box<Locate<'a>>>,
    lines: Vec<ShellLine<'a>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Read,
    Change,
}

/// The trigger that a step has matched.
#[derive(Debug, PartialEq)]
pub enum Match<'a> {
    Command(&'a str),
    Path(&'a str),
}

struct ShellLine<'a> {
    text: &'a str,
    /// Parsed only when needed.
    commands: OnceCell<Commands>,
}

impl<'a> Step<'a> {
    /// A step with no files and no commands yet.
    pub fn new(id: &'a str, turn: u32) -> Self {
        Self { id, turn, ..Self::default() }
    }

    pub fn add_shell_line(&mut self, text: &'a str) {
        self.lines.push(ShellLine { text, commands: OnceCell::new() });
    }

    /// What the shell lines do to files, for the caller to resolve.
    pub fn shell_changes(&self) -> impl Iterator<Item = &Change> {
        self.lines.iter().flat_map(|line| line.commands().changes())
    }

    /// The first of the `commands`, or else of the `paths`, that the step matches.
    pub fn first_match<'w>(&self, when: &'w When) -> Option<Match<'w>> {
        if let Some(pattern) = when[ListKey::Commands].iter().find(|pattern| self.runs(pattern)) {
            return Some(Match::Command(pattern));
        }
        let touches = |pattern: &&String| {
            self.files.iter().any(|(_, file)| file.matches(pattern))
                || when.guard.is_some() && self.shell_changes_any(pattern)
        };
        when[ListKey::Paths].iter().find(touches).map(|pattern| Match::Path(pattern))
    }

    /// Whether the step runs one of the `commands`, or changes a file among the `paths`. Guards
    /// never stop a read.
    pub(crate) fn is_guarded_by(&self, when: &When) -> bool {
        let changes = |pattern: &String| {
            self.changed_files().any(|file| file.matches(pattern))
                || self.shell_changes_any(pattern)
        };
        when[ListKey::Commands].iter().any(|pattern| self.runs(pattern))
            || when[ListKey::Paths].iter().any(changes)
    }

    /// The names by which a note may mention the step's commands: `gh pr merge` and `gh pr`.
    pub fn command_names(&self) -> Vec<String> {
        let short = self.lines.iter().filter(|line| line.text.len() <= MAX_NAMED_LINE_BYTES);
        short.flat_map(|line| line.commands().names()).collect()
    }

    pub fn changed_files(&self) -> impl Iterator<Item = &FilePath> {
        self.files.iter().filter(|(access, _)| *access == Access::Change).map(|(_, file)| file)
    }

    /// Whether a shell line changes something that the path `pattern` names.
    fn shell_changes_any(&self, pattern: &str) -> bool {
        // `gen` itself is among `gen/**`.
        let folder = path_pattern(pattern).strip_suffix("**").map(|folder| format!("./{folder}"));
        let is_named = |file: &FilePath| {
            file.matches(pattern) || folder.as_ref().is_some_and(|it| file.matches(it))
        };
        // As for commands, in a line too large to parse it is enough that the words occur.
        let mut unparsed =
            self.lines.iter().filter_map(|line| line.commands().unparsed_line.as_ref());
        self.changed_by_shell.iter().any(is_named)
            || self.removed_by_shell.iter().any(|folder| folder.holds(pattern))
            || unparsed.any(|line| pattern.split('*').all(|part| line.contains(part)))
    }

    fn runs(&self, pattern: &str) -> bool {
        self.lines
            .iter()
            .any(|line| shell::matches(pattern, line.commands(), self.locate.as_deref()))
    }
}

impl ShellLine<'_> {
    fn commands(&self) -> &Commands {
        self.commands.get_or_init(|| Commands::parse(self.text))
    }
}
