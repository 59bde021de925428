//! A [`Trace`] recognizes erased text in the journal, through the edits and moves that it has had.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use memkit_core::{paths, text};

use super::operation::Step;
use crate::syntax::phrase::Phrase;
use crate::transaction::disk::content::{Content, Digest, Form};
use crate::transaction::disk::delta::Delta;
use crate::transaction::draft::Transaction;

/// Lines are compared as [`normalized`] gives them, and paths are canonical.
#[derive(Clone, Default)]
pub struct Trace {
    /// The files that were the entry and nothing else.
    files: HashSet<PathBuf>,
    /// Those of `files` whose creation has been passed, each as it was created. Before that, the
    /// path may have been another entry's.
    created: HashMap<PathBuf, Digest>,
    /// The lines that are the entry's alone, in any of its versions.
    lines: HashSet<String>,
    /// All that left each file. It tells an entry that has no line of its own.
    passages: Vec<String>,
    /// The lines that stay in the pack, and so are not the entry's alone.
    kept: HashSet<String>,
    /// Words to erase wherever the journal alone has them, and the files that are losing them.
    words: Option<(Phrase, HashSet<PathBuf>)>,
}

/// What one step took out of its file and put in.
struct Changed<'a> {
    step: &'a Step,
    removed: Vec<String>,
    added: Vec<String>,
}

impl Trace {
    /// The trace of what `transaction` has removed. `kept` are the texts of the files as they stay.
    pub fn of_removed<'a>(transaction: &Transaction, kept: impl Iterator<Item = &'a str>) -> Self {
        let mut trace = Self { kept: kept.flat_map(normalized).collect(), ..Self::default() };
        for file in transaction.files.iter().filter(|file| file.before != file.after) {
            let [before, after] = [&file.before, &file.after].map(|text| text.as_deref());
            let [old, new] = [before, after].map(|text| text.unwrap_or("").as_bytes());
            let removed = normalized(&Delta::between(old, new).removed_text());
            if after.is_none() {
                trace.files.extend(paths::real(&file.path));
            } else if !removed.is_empty() {
                trace.passages.push(passage(&removed));
            }
            let own = removed.into_iter().filter(|line| trace.is_distinctive(line));
            trace.lines.extend(Vec::from_iter(own));
        }
        trace
    }

    /// Adds a path that the entry had as a file of its own.
    pub fn add_file(&mut self, path: &Path) {
        self.files.extend(paths::real(path));
    }

    /// Adds words which no file of the pack has once `transaction` is written.
    pub fn add_words(&mut self, words: Phrase, transaction: &Transaction) {
        self.words = Some((words, transaction.changed().filter_map(paths::real).collect()));
    }

    /// Whether the operation with this `description` and these `steps` holds the text. If so, the
    /// trace learns what the text was before, so ask about the newest operation first.
    pub(super) fn follow(&mut self, description: &str, steps: &[&Step]) -> bool {
        for step in steps.iter().filter(|step| step.after.form == Form::Absent) {
            // What was deleted here came back unchanged, as by an undo.
            if self.created.get(&step.path) == Some(&step.before) {
                self.created.remove(&step.path);
            }
        }
        let changes: Vec<Changed> = steps.iter().map(|step| Changed::by(step)).collect();
        if !changes.iter().any(|changed| self.is_in(changed)) {
            return self.has_words_in(description, steps);
        }
        self.follow_lines(&changes);
        self.follow_files(&changes);
        for step in steps.iter().filter(|step| step.before.form == Form::Absent) {
            if self.is_own_file(&step.path) {
                self.created.insert(step.path.clone(), step.after);
            }
        }
        true
    }

    /// Prepares for the newest operation of a journal. It forgets the files that `seed` lacks and
    /// that exist, since they are another entry's by now.
    pub(super) fn rewind(&mut self, seed: &Self) {
        self.files.retain(|file| seed.files.contains(file) || !file.exists());
        self.created.clear();
    }

    fn is_own_file(&self, path: &Path) -> bool {
        self.files.contains(path) && !self.created.contains_key(path)
    }

    fn is_in(&self, Changed { step, removed, added }: &Changed) -> bool {
        // A note that is still there may once have had the same why, and its history is its own.
        let is_another_note = || {
            Content::read(&step.path)
                .is_ok_and(|now| now.text().is_some_and(|text| text.starts_with("---")))
        };
        let is_ours = |line: &String| {
            self.lines.contains(line) && !(line.starts_with("**Why:**") && is_another_note())
        };
        let has_text = |lines: &Vec<String>| {
            let whole = passage(lines);
            lines.iter().any(|line| is_ours(line) || self.is_index_line(step, line))
                || self.passages.iter().any(|passage| whole.contains(passage))
        };
        self.is_own_file(&step.path) || has_text(removed) || has_text(added)
    }

    fn is_index_line(&self, step: &Step, line: &str) -> bool {
        let link = line.strip_prefix("- [").and_then(|rest| rest.split_once("]("));
        let Some((target, _)) = link.and_then(|(_, rest)| rest.split_once(')')) else {
            return false;
        };
        self.is_own_file(&step.path.with_file_name(target))
    }

    fn has_words_in(&self, description: &str, steps: &[&Step]) -> bool {
        let Some((words, losing)) = &self.words else { return false };
        let subject = description.split_once(": ").map_or("", |(_, subject)| subject);
        // The snippet in an instruction file may have the same words, and keeps them.
        let stays = |step: &Step| {
            let text = Content::read(&step.path).ok().and_then(|content| content.text());
            !losing.contains(&step.path) && text.is_some_and(|text| words.is_in(&text))
        };
        let has_them = |step: &&Step| {
            let texts = [step.delta.removed_text(), step.delta.added_text()];
            texts.iter().any(|text| words.is_in(text)) && !stays(step)
        };
        words.is_in(subject) || steps.iter().any(has_them)
    }

    /// A line that left is an earlier version if, of the lines that came, the entry's are most like
    /// it. One operation may change many entries, as `tidy` does.
    fn follow_lines(&mut self, changes: &[Changed]) {
        let removed: HashSet<&String> = changes.iter().flat_map(|one| &one.removed).collect();
        let added: HashSet<&String> = changes.iter().flat_map(|one| &one.added).collect();
        let (ours, mut others): (Vec<&String>, Vec<&String>) =
            added.difference(&removed).partition(|line| self.lines.contains(**line));
        if ours.is_empty() {
            return;
        }
        others.retain(|line| has_own_words(line));
        for &line in removed.difference(&added) {
            let best = |lines: &[&String]| lines.iter().map(|new| shared_words(line, new)).max();
            if self.is_distinctive(line) && best(&ours) > best(&others) {
                self.lines.insert(line.clone());
            }
        }
    }

    /// If the entry's file was created, it came from the one that was deleted, by a rename or a
    /// move. Of several, it came from those with its name or its text.
    fn follow_files(&mut self, changes: &[Changed]) {
        let is_created = |one: &&Changed| {
            one.step.before.form == Form::Absent && self.is_own_file(&one.step.path)
        };
        let Some(created) = changes.iter().find(is_created) else { return };
        let deleted = changes.iter().filter(|one| one.step.after.form == Form::Absent);
        let deleted: Vec<&Changed> = deleted.collect();
        for origin in &deleted {
            let is_origin = deleted.len() == 1
                || origin.step.path.file_name() == created.step.path.file_name()
                || origin.removed == created.added;
            // A list that was split into a file for each item had the other items too.
            let is_list = origin.removed.iter().filter(|line| line.starts_with("- [")).count() > 1
                && origin.removed != created.added;
            if is_origin && !is_list {
                self.files.insert(origin.step.path.clone());
                self.created.remove(&origin.step.path);
            }
        }
    }

    fn is_distinctive(&self, line: &str) -> bool {
        has_own_words(line) && !self.kept.contains(line)
    }
}

impl<'a> Changed<'a> {
    fn by(step: &'a Step) -> Self {
        let (removed, added) = (step.delta.removed_text(), step.delta.added_text());
        Self { step, removed: normalized(&removed), added: normalized(&added) }
    }
}

/// The lines of `text` that aren't empty, without their indentation and line ends.
fn normalized(text: &str) -> Vec<String> {
    let lines = text.split(['\n', '\r']).map(|line| line.trim_start_matches('\u{feff}').trim());
    lines.filter(|line| !line.is_empty()).map(str::to_owned).collect()
}

fn passage(lines: &[String]) -> String {
    format!("\n{}\n", lines.join("\n"))
}

/// Any entry may have a date, a comment of ours, a fence or a field such as `status: final`.
fn has_own_words(line: &str) -> bool {
    let is_key = |key: &str| key.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_');
    let is_field = line.split_once(':').is_some_and(|(key, _)| is_key(key));
    line.contains(char::is_alphabetic)
        && !is_field
        && !["<!--", "```"].iter().any(|mark| line.starts_with(mark))
}

fn shared_words(one: &str, other: &str) -> usize {
    let other = text::spaced_words(other);
    let words = text::spaced_words(one);
    words.split_whitespace().filter(|word| other.contains(&format!(" {word} "))).count()
}
