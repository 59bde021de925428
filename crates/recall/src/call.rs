//! A tool call, made ready for trying triggers on it.

use std::cell::OnceCell;
use std::path::Path;

use memkit_agent::{Action, TextEdit, ToolCall};
use memkit_core::{ListKey, When};
use memkit_store::Store;

use crate::pick::Reason;
use crate::triggers::globs::Target;
use crate::triggers::shell::{self, Commands};

/// A longer line is a script or a file, and is parsed only for a trigger.
const LONGEST_NAMED_LINE: usize = 2000;

pub(crate) struct Call<'a> {
    pub id: &'a str,
    pub files: Vec<Touched<'a>>,
    lines: Vec<ShellLine<'a>>,
}

/// A file that the call reads or changes.
pub(crate) struct Touched<'a> {
    pub target: Target,
    /// `None` for a read.
    pub edit: Option<&'a TextEdit>,
}

struct ShellLine<'a> {
    text: &'a str,
    /// Parsed only when needed.
    commands: OnceCell<Commands>,
}

impl<'a> Call<'a> {
    /// Relative paths start from `folder`.
    pub(crate) fn new(store: &Store, folder: &Path, call: &'a ToolCall) -> Self {
        let touched = |path: &Path, edit| {
            let target = Target::new(store.env, store.project, &folder.join(path));
            Touched { target, edit }
        };

        let mut files = Vec::new();
        let mut lines = Vec::new();
        for action in &call.actions {
            match action {
                Action::Run(text) => lines.push(ShellLine { text, commands: OnceCell::new() }),
                Action::Read(path) => files.push(touched(path, None)),
                Action::Change { path, edit } => files.push(touched(path, Some(edit))),
            }
        }
        Self { id: &call.id, files, lines }
    }

    /// The first of `triggers` that the call fires.
    pub(crate) fn fires(&self, triggers: &When) -> Option<Reason> {
        if let Some(pattern) = triggers[ListKey::Commands].iter().find(|pattern| self.runs(pattern))
        {
            return Some(Reason::Command(pattern.clone()));
        }
        let pattern = triggers[ListKey::Paths].iter().find(|pattern| self.touches(pattern))?;
        Some(Reason::Path(pattern.clone()))
    }

    /// What a note may call each command that it runs: `gh pr merge` and `gh pr`.
    pub(crate) fn command_names(&self) -> Vec<String> {
        let short = self.lines.iter().filter(|line| line.text.len() <= LONGEST_NAMED_LINE);
        short.flat_map(|line| line.commands().names()).collect()
    }

    /// The files that it changes.
    pub(crate) fn changed(&self) -> impl Iterator<Item = &Target> {
        self.files.iter().filter(|file| file.edit.is_some()).map(|file| &file.target)
    }

    fn touches(&self, pattern: &str) -> bool {
        self.files.iter().any(|file| file.target.matches(pattern))
    }

    fn runs(&self, pattern: &str) -> bool {
        self.lines.iter().any(|line| shell::matches(pattern, line.commands()))
    }
}

impl ShellLine<'_> {
    fn commands(&self) -> &Commands {
        self.commands.get_or_init(|| Commands::parse(self.text))
    }
}
