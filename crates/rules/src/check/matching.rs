//! Where one step matches one [`StepPattern`].

use memkit_core::{ANY_COMMAND, SearchedText, StepKind, StepPattern, TextPattern, glob};

use super::excerpt;
use crate::edit::Edit;
use crate::path::FilePath;
use crate::step::{Access, Step};

/// A match of a pattern.
pub(super) struct Hit {
    /// Which of a shell line's commands it is in. Any other step has only position 0.
    pub position: u32,
    /// The command's pattern, the file or the tool.
    pub subject: String,
    /// The words around the match of `has`.
    pub excerpt: Option<String>,
}

/// The `excerpt` for a text that fits a pattern.
struct Fit(Option<String>);

pub(super) fn hits(pattern: &StepPattern, step: &Step) -> Vec<Hit> {
    match pattern.kind {
        StepKind::Run => in_shell_lines(pattern, step),
        StepKind::Edit => in_edits(pattern, step.edits.iter(), |edit| step.added(edit)),
        StepKind::Create => {
            let whole = step.edits.iter().filter(|edit| edit.is_whole);
            in_edits(pattern, whole, Edit::written)
        }
        StepKind::Read => in_reads(pattern, step),
        StepKind::Tool => Vec::from_iter(in_tool(pattern, step)),
        StepKind::Reply | StepKind::Prompt => {
            let message = step.message.as_ref().filter(|said| said.kind == pattern.kind);
            let fitting = message.and_then(|message| fit(pattern, || Some(&message.text)));
            Vec::from_iter(fitting.map(|fit| fit.at(0, "")))
        }
    }
}

fn in_shell_lines(pattern: &StepPattern, step: &Step) -> Vec<Hit> {
    let mut hits = Vec::new();
    for line in &step.lines {
        let mut commands = Vec::new();
        for value in &pattern.values {
            let positions = if value == ANY_COMMAND {
                line.commands().positions_of_any()
            } else {
                step.positions_of(value, line)
            };
            commands.extend(positions.into_iter().map(|position| (position, value)));
        }
        if !commands.is_empty()
            && let Some(fit) = fit(pattern, || Some(&line.text))
        {
            hits.extend(commands.into_iter().map(|(at, value)| fit.at(at, value)));
        }
    }
    hits
}

fn in_edits<'s, 't: 's>(
    pattern: &StepPattern,
    edits: impl Iterator<Item = &'s Edit<'t>>,
    text_of: impl Fn(&'s Edit<'t>) -> Option<&'s SearchedText<'s>>,
) -> Vec<Hit> {
    let mut hits: Vec<Hit> = Vec::new();
    for edit in edits {
        // One command may change thousands of files, and the first says it all.
        if hits.last().is_none_or(|hit| hit.position != edit.position)
            && is_named(pattern, &edit.file)
            && let Some(fit) = fit(pattern, || text_of(edit))
        {
            hits.push(fit.at(edit.position, edit.file.shown()));
        }
    }
    hits
}

fn in_tool(pattern: &StepPattern, step: &Step) -> Option<Hit> {
    let tool = step.tool.as_ref()?;
    let name = tool.name.to_lowercase();
    // The call that saves a check has that check's own words in it.
    let is_meant = |value: &str| !tool.is_memkit || value.contains("memkit");
    let mut values = pattern.values.iter().map(|value| value.to_lowercase());
    values.find(|value| is_meant(value) && glob::matches(value, &name))?;
    Some(fit(pattern, || Some(tool.input_text()))?.at(0, tool.name))
}

/// Applies `has` and `lacks`. A text that is unknown or empty fits neither.
fn fit<'t>(
    pattern: &StepPattern,
    text: impl FnOnce() -> Option<&'t SearchedText<'t>>,
) -> Option<Fit> {
    if !pattern.is_about_text() {
        return Some(Fit(None));
    }
    let text = text().filter(|text| !text.as_str().is_empty())?;
    let find = |pattern: &TextPattern| pattern.find(text);
    let found = pattern.has.iter().find_map(find);
    let fits = (found.is_some() || pattern.has.is_empty())
        && pattern.lacks.iter().all(|lacking| find(lacking).is_none());
    fits.then(|| Fit(found.map(|range| excerpt::around(text.as_str(), range))))
}

impl Fit {
    fn at(&self, position: u32, subject: &str) -> Hit {
        Hit { position, subject: subject.to_owned(), excerpt: self.0.clone() }
    }
}

fn in_reads(pattern: &StepPattern, step: &Step) -> Vec<Hit> {
    let by_tool = step.files.iter().filter(|(access, _)| *access == Access::Read);
    let by_shell = step.read_by_shell.iter().map(|(position, file)| (*position, file));
    let read = by_tool.map(|(_, file)| (0, file)).chain(by_shell);
    let named = read.filter(|(_, file)| is_named(pattern, file));
    named.map(|(position, file)| Fit(None).at(position, file.shown())).collect()
}

fn is_named(pattern: &StepPattern, file: &FilePath) -> bool {
    pattern.values.iter().any(|value| file.matches(value))
}
