//! Takes an operation back. That is one more operation, so it can be taken back in its turn.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use anyhow::Result;
use memkit_core::{Hint, Message, fail, message, paths};

use super::journal::Journal;
use super::operation::{Operation, Step};
use super::origin::Origin;
use crate::format::tended;
use crate::syntax::lines::END_MARK;
use crate::transaction::disk::content::{Content, Form};
use crate::transaction::disk::delta::{self, Delta};
use crate::transaction::disk::staging::Rewrite;
use crate::transaction::disk::system;
use crate::transaction::draft::Transaction;

/// The journal's operations, and which of them are in force.
pub struct History {
    /// Those that can be undone in this working tree, the newest first.
    pub operations: Vec<Operation>,
    /// Those of other working trees, and those that a purge erased. They changed files too.
    unlisted: Vec<Operation>,
    undone: HashSet<u64>,
}

/// Whether the journal has all that came after an operation. Background operations and the user's
/// own are dropped apart, so an old one of either kind can outlast later ones of the other.
#[derive(Clone, Copy, PartialEq)]
enum Record {
    Whole,
    WithGaps,
}

impl History {
    pub fn of(journal: &Journal) -> Self {
        let operations = journal.operations();
        let mut undone = HashSet::new();
        for operation in &operations {
            if !undone.contains(&operation.number) {
                undone.extend(operation.undoes);
            }
        }
        let (operations, unlisted) = operations
            .into_iter()
            .partition(|one| journal.is_about_this_tree(one) && !one.is_erased());
        Self { operations, unlisted, undone }
    }

    pub fn is_undone(&self, operation: &Operation) -> bool {
        self.undone.contains(&operation.number)
    }

    /// The operation with this number. With `None`, the latest of this working tree that is in
    /// force, is no undo, and wasn't made in the background.
    pub fn select(&self, number: Option<u64>) -> Result<&Operation> {
        let is_meant = |one: &&Operation| match number {
            Some(number) => one.number == number,
            None => {
                let is_own = one.is_of_this_tree() && !one.is_background;
                is_own && one.undoes.is_none() && !self.is_undone(one)
            }
        };
        match (self.operations.iter().find(is_meant), number) {
            (None, None) => fail!("there is nothing to undo; {} shows what was done", listing()),
            (None, Some(number)) => fail!("there is no change {number}; {} shows them", listing()),
            (Some(found), _) if self.is_undone(found) => {
                fail!("change {} is undone already; {} shows what is not", found.number, listing())
            }
            (Some(found), None) => self.check_is_latest(found).map(|()| found),
            (Some(found), Some(_)) => Ok(found),
        }
    }

    /// Fails if a worktree that is gone has made a later change, which is most likely meant.
    fn check_is_latest(&self, operation: &Operation) -> Result<()> {
        let is_meant = |one: &&Operation| {
            one.number > operation.number
                && one.elsewhere.as_ref().is_some_and(Origin::is_removed)
                && !(one.is_background || one.is_erased() || self.is_undone(one))
                && one.undoes.is_none()
        };
        let Some(later) = self.unlisted.iter().find(is_meant) else { return Ok(()) };
        fail!(
            "nothing was undone, since the latest change ({}) was made in a worktree that is gone; \
            forget what it saved instead, on its branch if that has it. {} takes back the latest \
            change here ({})",
            later.description,
            Hint::run(format!("undo {}", operation.number)),
            operation.description
        )
    }

    /// Puts back every byte that `operation` changed, or none. What memkit has written since stays.
    pub fn undo(&self, transaction: &mut Transaction, operation: &Operation) -> Result<()> {
        let change = format!("change {} ({})", operation.number, operation.description);
        if operation.is_erasure {
            fail!("{change} can't be undone; choose another from {}", listing());
        }
        let later = self.steps_after(operation);
        let record = self.record_after(operation);
        let mut as_before = None;
        for step in operation.steps.iter().rev() {
            let later = later.get(step.path.as_path()).map_or(&[][..], Vec::as_slice);
            match reversed(step, later, record) {
                Ok(rewrite) if rewrite.before == rewrite.after => as_before = Some(&step.name),
                Ok(rewrite) => transaction.restored.push(rewrite),
                Err(cause) => fail!("{change} was not undone: {}", cause),
            }
        }
        if transaction.restored.is_empty() && !operation.steps.is_empty() {
            fail!(
                "{change} is not in the files: it is on another branch, or was taken out by hand; \
                choose another from {}",
                listing()
            );
        }
        if let Some(name) = as_before {
            fail!(
                "{change} was not undone, since only a part of it is in the files: {name} is as it \
                was before. If the rest is on another branch or in a stash, undo it where it is \
                whole; or choose another from {}",
                listing()
            );
        }
        for folder in &operation.folders {
            transaction.remove_if_empty(folder.clone());
        }
        transaction.undoes = Some(operation.number);
        if operation.is_background {
            transaction.mark_background();
        }
        Ok(())
    }

    fn record_after(&self, operation: &Operation) -> Record {
        let all = self.operations.iter().chain(&self.unlisted).map(|one| one.number);
        let later: Vec<u64> = all.filter(|&number| number > operation.number).collect();
        let expected = later.iter().max().map_or(0, |latest| latest - operation.number);
        if later.len() as u64 == expected { Record::Whole } else { Record::WithGaps }
    }

    /// The steps that came after `operation`, by file, the newest first.
    fn steps_after(&self, operation: &Operation) -> HashMap<&Path, Vec<&Step>> {
        let mut steps: HashMap<&Path, Vec<&Step>> = HashMap::new();
        let all = self.operations.iter().chain(&self.unlisted);
        let mut later: Vec<&Operation> = all.filter(|one| one.number > operation.number).collect();
        later.sort_by_key(|one| std::cmp::Reverse(one.number));
        for step in later.into_iter().flat_map(|one| &one.steps) {
            steps.entry(&step.path).or_default().push(step);
        }
        steps
    }
}

/// The rewrite that reverts `step` in its file, which has had the `later` steps since.
fn reversed(step: &Step, later: &[&Step], record: Record) -> Result<Rewrite, Message> {
    let Step { name, path, .. } = step;
    // A pull may have made a symlink of one of its folders.
    if path.parent().and_then(paths::real).as_deref() != path.parent() {
        return Err(message!("{name} leads elsewhere now; put it back by hand"));
    }
    let now = Content::read(path).map_err(|_| message!("can't read {name}"))?;
    let after =
        if now.digest() == step.before { now.clone() } else { without(step, later, record, &now)? };

    // A file that goes keeps its permissions in the journal, and one that comes back gets them.
    let mode = match path.metadata() {
        Ok(_) if after.exists() => None,
        Ok(metadata) => system::mode_of(&metadata),
        Err(_) => step.mode,
    };
    Ok(Rewrite { name: name.clone(), path: path.clone(), before: now, after, mode })
}

fn without(
    step: &Step,
    later: &[&Step],
    record: Record,
    now: &Content,
) -> Result<Content, Message> {
    let name = &step.name;
    let edited = || {
        message!(
            "{name} has been edited since, and that edit would be lost; take the change out by \
            hand, or choose another from {}",
            listing()
        )
    };
    let built_on = || {
        message!("a later change to {name} builds on it; undo that first, as {} shows", listing())
    };
    let across_gaps = || {
        let rest = without_by_content(step, later, now);
        rest.filter(|_| record == Record::WithGaps).ok_or_else(edited)
    };
    let mut then = now.clone();
    for one in later {
        if then.digest() == step.after {
            break;
        }
        then = match one.backward(&then) {
            Some(earlier) => earlier,
            None if later.iter().any(|one| one.delta.is_blank()) => {
                return without_by_content(step, later, now).ok_or_else(built_on);
            }
            None => return across_gaps(),
        };
    }
    let Some(before) = step.backward(&then) else { return across_gaps() };
    let emptied = || without_entries(step, &then).filter(|_| !before.exists());
    delta::merge(&then, now, &before)
        .or_else(|| delta::merge(&then, now, &emptied()?))
        .ok_or_else(built_on)
}

/// What comes before the entries in a list or a diary that a step created. The file must stay for
/// the entries that were added later.
fn without_entries(step: &Step, created: &Content) -> Option<Content> {
    // Below its comments, each line of such a file stands alone.
    if step.path.extension().is_some_and(|extension| extension == "txt") {
        let lines = created.bytes.split_inclusive(|&byte| byte == b'\n');
        let comments = lines.take_while(|line| line.starts_with(b"#"));
        return Some(Content::file(comments.flatten().copied().collect()));
    }
    let text = str::from_utf8(&created.bytes).ok().filter(|text| text.starts_with("# "))?;
    let first = if step.path.ends_with(tended::FILE) {
        "\n- "
    } else if text.contains("\n## ") && text.contains(END_MARK) {
        "\n## "
    } else {
        "\n- ["
    };
    let is_outside_comments =
        |head: &&str| head.matches("<!--").count() == head.matches("-->").count();
    let head = text.match_indices(first).map(|(at, _)| &text[..=at]).find(is_outside_comments)?;
    Some(Content::file(head.into()))
}

/// Like [`without`], where the journal has lost the way back to the file as `step` left it.
fn without_by_content(step: &Step, later: &[&Step], now: &Content) -> Option<Content> {
    if now.form != Form::File || step.after.form != Form::File {
        return None;
    }
    let later: Vec<&Delta> = later.iter().rev().map(|one| &one.delta).collect();
    let rest = step.delta.revert_by_content(&now.bytes, &later)?;
    match step.before.form {
        Form::File => Some(Content::file(rest)),
        Form::Absent if rest.trim_ascii().is_empty() => Some(Content::default()),
        Form::Absent => {
            let created = step.forward(&Content::default())?;
            let entries = Delta::between(&without_entries(step, &created)?.bytes, &created.bytes);
            entries.revert_by_content(&now.bytes, &later).map(Content::file)
        }
        Form::Link => None,
    }
}

fn listing() -> Hint {
    Hint::run("undo --list")
}
