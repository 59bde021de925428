//! An [`Edit`]: a change that a step makes to one file, and the lines that it adds.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::path::Path;
use std::rc::Rc;

use memkit_core::{SearchedText, text};

use crate::path::FilePath;

/// How much text is gone through to widen the replacements of one edit to whole lines.
const MAX_WIDENED_BYTES: usize = 8 << 20;

/// Gives the text that a file has before the step, if it has any.
pub type ReadFile<'a> = dyn Fn(&Path) -> Option<String> + 'a;

pub struct Edit<'a> {
    pub file: FilePath,
    /// Which of a shell line's commands makes it. An edit by a tool has position 0.
    pub position: u32,
    /// Whether the file is the project's, and no part of its memory.
    pub is_project_work: bool,
    /// Whether the file is written whole.
    pub is_whole: bool,
    /// The text that is written, if it is known. Several files may get the same.
    pub text: Option<Rc<SearchedText<'a>>>,
    /// Each passage that is replaced, and its replacement.
    pub replacements: Vec<(&'a str, &'a str)>,
    added: OnceCell<SearchedText<'static>>,
}

impl<'a> Edit<'a> {
    /// An edit of which nothing is known yet.
    pub fn new(file: FilePath) -> Self {
        Self {
            is_project_work: file.is_in_project(),
            file,
            position: 0,
            is_whole: false,
            text: None,
            replacements: Vec::new(),
            added: OnceCell::new(),
        }
    }

    pub(crate) fn written(&self) -> Option<&SearchedText<'_>> {
        self.text.as_deref()
    }

    /// The lines that the file gains. A line that it had before isn't held against the agent.
    pub(crate) fn added(&self, read: Option<&ReadFile>) -> Option<&SearchedText<'_>> {
        if !self.replacements.is_empty() {
            let added = || SearchedText::new(self.added_by_replacements(read));
            return Some(self.added.get_or_init(added));
        }
        let text = self.written()?;
        if self.is_whole
            && self.added.get().is_none()
            && let Some(before) = read.and_then(|read| read(&self.file.real))
        {
            _ = self.added.set(SearchedText::new(new_lines(&before, text.as_str())));
        }
        Some(self.added.get().unwrap_or(text))
    }

    /// A replacement may be a part of a line, so the file gives the rest where it can.
    fn added_by_replacements(&self, read: Option<&ReadFile>) -> String {
        let before = read.and_then(|read| read(&self.file.real)).unwrap_or_default();
        let before = text::unix_lines(&before);
        let mut room = MAX_WIDENED_BYTES;
        let mut added = String::new();
        for &(old, new) in &self.replacements {
            room = room.saturating_sub(before.len());
            let times = if room > 0 && !old.is_empty() { before.matches(old).count() } else { 0 };
            room = room.saturating_sub(times * new.len());
            added += &if times > 0 && room > 0 {
                new_lines(&before, &before.replace(old, new))
            } else {
                new_lines(old, new)
            };
        }
        added
    }
}

/// The lines of `new` that `old` lacks, or has fewer of.
fn new_lines(old: &str, new: &str) -> String {
    let mut unused: HashMap<&str, usize> = HashMap::new();
    for line in old.lines() {
        *unused.entry(line).or_default() += 1;
    }
    let mut added = String::new();
    for line in new.lines() {
        match unused.get_mut(line) {
            Some(count) if *count > 0 => *count -= 1,
            _ => added.extend([line, "\n"]),
        }
    }
    added
}
