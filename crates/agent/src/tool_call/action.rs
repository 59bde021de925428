//! An [`Action`]: one thing that a tool call does, such as a [`TextEdit`] to a file.

use std::collections::HashSet;
use std::path::PathBuf;

use memkit_core::text;

#[derive(Clone, Debug, PartialEq, Hash)]
pub enum Action {
    /// Runs this shell line.
    Run(String),
    Read(PathBuf),
    Change {
        path: PathBuf,
        edit: TextEdit,
    },
}

/// How a file is about to change. The default changes nothing, and stands for an unknown edit.
#[derive(Clone, Debug, Default, PartialEq, Hash)]
pub struct TextEdit {
    /// The whole new text.
    pub content: Option<String>,
    pub replacements: Vec<Replacement>,
}

#[derive(Clone, Debug, Default, PartialEq, Hash)]
pub struct Replacement {
    pub old: String,
    pub new: String,
    /// Whether every `old` is replaced, and not just the first.
    pub everywhere: bool,
}

impl TextEdit {
    /// The text that `before` would become, with `\n` line ends.
    pub fn apply(&self, before: &str) -> String {
        let mut after = text::unix_lines(self.content.as_deref().unwrap_or(before)).into_owned();
        for Replacement { old, new, everywhere } in &self.replacements {
            let times = if *everywhere && !old.is_empty() { usize::MAX } else { 1 };
            after = after.replacen(&*text::unix_lines(old), &text::unix_lines(new), times);
        }
        after
    }

    /// Whether the edit may change `part` of `before` in a way that [`Self::apply`] doesn't show.
    /// Some clients match loosely, and a patch can locate an ambiguous or empty `old`.
    pub fn may_also_change(&self, before: &str, part: &str) -> bool {
        let before = text::unix_lines(before);
        let lines: HashSet<&str> =
            part.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
        self.replacements.iter().any(|Replacement { old, .. }| {
            let is_unique = before.matches(&*text::unix_lines(old)).count() == 1;
            let overlaps =
                old.trim().is_empty() || old.lines().any(|line| lines.contains(line.trim()));
            overlaps && !is_unique
        })
    }
}
