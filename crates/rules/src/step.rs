//! A [`Step`]: a tool call, a prompt or the end of a turn, made ready for trying rules on it.

use std::cell::OnceCell;
use std::path::Path;

use memkit_core::{ListKey, SearchedText, StepKind, When, path_pattern};
use serde_json::Value;

use crate::edit::{Edit, ReadFile};
use crate::path::FilePath;
use crate::shell::{self, Change, Commands, Locate, Writing};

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
    pub(crate) lines: Vec<ShellLine<'a>>,

    // Only checks look at the rest.
    /// Is the same when the very same call is sent again.
    pub digest: u64,
    pub tool: Option<Tool<'a>>,
    /// The changes to files, by a tool or by the shell lines, in their order.
    pub edits: Vec<Edit<'a>>,
    /// The files that the shell lines print, each with the position of its command.
    pub read_by_shell: Vec<(u32, FilePath)>,
    /// Without it, all the lines of a file that is written whole count as added.
    pub read_file: Option<Box<ReadFile<'a>>>,
    pub(crate) message: Option<Message<'a>>,
}

pub struct Tool<'a> {
    pub(crate) name: &'a str,
    /// Whether it is one of memkit's own.
    pub is_memkit: bool,
    input: &'a Value,
    input_text: OnceCell<SearchedText<'static>>,
}

/// A prompt or a reply.
pub(crate) struct Message<'a> {
    pub kind: StepKind,
    pub text: SearchedText<'a>,
    /// Whether a hook has already made the reply's turn go on.
    is_continued: bool,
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

pub(crate) struct ShellLine<'a> {
    pub text: SearchedText<'a>,
    /// Parsed only when needed.
    commands: OnceCell<Commands>,
}

impl<'a> Step<'a> {
    /// A step with no files and no commands yet.
    pub fn new(id: &'a str, turn: u32) -> Self {
        Self { id, turn, ..Self::default() }
    }

    pub fn of_prompt(text: &'a str, turn: u32) -> Self {
        Self::of_message(StepKind::Prompt, text, turn)
    }

    /// The end of a turn, whose last message is `text`.
    pub fn of_reply(text: &'a str, turn: u32) -> Self {
        Self::of_message(StepKind::Reply, text, turn)
    }

    /// This reply, in a turn that a hook has already made go on. It is never held back again.
    pub fn continued(self) -> Self {
        let message = self.message.map(|message| Message { is_continued: true, ..message });
        Self { message, ..self }
    }

    fn of_message(kind: StepKind, text: &'a str, turn: u32) -> Self {
        let message = Message { kind, text: SearchedText::new(text), is_continued: false };
        Self { turn, message: Some(message), ..Self::default() }
    }

    pub(crate) fn is_reply(&self) -> bool {
        self.message.as_ref().is_some_and(|message| message.kind == StepKind::Reply)
    }

    pub(crate) fn is_prompt(&self) -> bool {
        self.message.as_ref().is_some_and(|message| message.kind == StepKind::Prompt)
    }

    pub(crate) fn is_continued_reply(&self) -> bool {
        self.message.as_ref().is_some_and(|message| message.is_continued)
    }

    pub fn add_shell_line(&mut self, text: &'a str) {
        self.lines.push(ShellLine { text: SearchedText::new(text), commands: OnceCell::new() });
    }

    /// What the shell lines do to files, for the caller to resolve.
    pub fn shell_changes(&self) -> impl Iterator<Item = (&Change, &[Writing])> {
        self.lines.iter().flat_map(|line| line.commands().writings())
    }

    /// The files that the shell lines print, for the caller to resolve.
    pub fn shell_reads(&self) -> impl Iterator<Item = (u32, &Path)> {
        self.lines.iter().flat_map(|line| line.commands().reads())
    }

    /// The lines that one of the step's edits adds, if they are known.
    pub(crate) fn added<'s>(&self, edit: &'s Edit) -> Option<&'s SearchedText<'s>> {
        edit.added(self.read_file.as_deref())
    }

    /// Where in `line` the commands are that `pattern` names.
    pub(crate) fn positions_of(&self, pattern: &str, line: &ShellLine) -> Vec<u32> {
        shell::positions(pattern, line.commands(), self.locate.as_deref())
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
        let short =
            self.lines.iter().filter(|line| line.text.as_str().len() <= MAX_NAMED_LINE_BYTES);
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
        self.lines.iter().any(|line| !self.positions_of(pattern, line).is_empty())
    }
}

impl ShellLine<'_> {
    pub(crate) fn commands(&self) -> &Commands {
        self.commands.get_or_init(|| Commands::parse(self.text.as_str()))
    }
}

impl<'a> Tool<'a> {
    pub fn new(name: &'a str, input: &'a Value) -> Self {
        Self { name, is_memkit: false, input, input_text: OnceCell::new() }
    }

    pub(crate) fn input_text(&self) -> &SearchedText<'static> {
        self.input_text.get_or_init(|| SearchedText::new(self.input.to_string()))
    }
}
