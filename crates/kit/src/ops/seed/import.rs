//! `seed import`: takes back the file that a chat without hooks has updated.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::path::Path;

use anyhow::{Result, ensure};
use memkit_core::{secrets, text};
use memkit_pack::Archive;
use memkit_pack::format::seed::{self, Section, SeedFile};
use memkit_pack::syntax::lines;
use memkit_pack::transaction::Transaction;

use super::file::{self, Opened};
use super::lesson::MOST_LESSONS;
use super::{limits, reply};
use crate::input::Input;
use crate::kit::Kit;

#[derive(Debug)]
pub struct Imported {
    pub path: String,
}

/// `reply` is what the chat produced, and `name` the file that it was read from.
pub fn import(
    kit: &Kit,
    transaction: &mut Transaction,
    name: &str,
    reply: &str,
) -> Result<Imported> {
    let Opened { path, content: current } = file::open(kit, transaction)?;
    let returned = reply::returned_file(reply);
    let new = with_secrets_of(&current, &cleaned(kit.input, name, &returned.text, &current)?);
    ensure!(
        seed::is_seed(&new),
        "{name} holds no memory file: it lacks the `##` sections; save the whole file that the \
        chat gave"
    );

    let before = SeedFile::new(&current);
    let after = SeedFile::new(&new);
    let is_old = match &returned.mark {
        Some(mark) => *mark != reply::copy_mark(&current),
        None => lacks_entries(&before, &after),
    };
    ensure!(
        !is_old,
        "{name} was made from an older copy of {}, so nothing was written; run `memkit prompt \
        paste`, and have the chat make its changes to that copy",
        kit.shown(&path)
    );
    check_seed_and_lessons(name, &before, &after)?;

    archive_dropped_lines(transaction, &path, &current, &new)?;
    // The seed keeps its very bytes, whatever the chat did to spaces at the ends of lines.
    let new = match after.span(Section::Seed) {
        Some(span) => lines::replace(&new, span, before.body(Section::Seed)),
        None => new.clone(),
    };
    let new = limits::hold(transaction, &path, new)?;
    transaction.write(&path, new)?;
    transaction.describe("seed import", name);
    Ok(Imported { path: kit.shown(&path) })
}

/// A secret in the reply is refused, unless the file has one already, which the reply may repeat.
fn cleaned(input: Input, name: &str, returned: &str, current: &str) -> Result<String> {
    match input.clean(name, returned) {
        Err(_) if !secrets::find(current).is_empty() => Ok(returned.to_owned()),
        cleaned => cleaned,
    }
}

/// `new` with the secrets put back that were masked when `current` was pasted.
fn with_secrets_of(current: &str, new: &str) -> String {
    let originals: HashMap<String, &str> =
        current.lines().map(|line| (secrets::mask(line).into_owned(), line)).collect();
    let mut restored = String::new();
    for line in new.lines() {
        restored += originals.get(line).copied().unwrap_or(line);
        restored.push('\n');
    }
    restored
}

/// A copy with no mark is old if it lacks a session, a decision or a flag that the file has.
fn lacks_entries(before: &SeedFile, after: &SeedFile) -> bool {
    let words = |file: &SeedFile, section| -> Vec<String> {
        file.items("", section).iter().map(|item| text::spaced_words(&item.entry.body)).collect()
    };
    [Section::Comp, Section::Decisions, Section::Flags].into_iter().any(|section| {
        let kept = words(after, section);
        words(before, section).iter().any(|old| !kept.iter().any(|new| new.contains(old)))
    })
}

fn check_seed_and_lessons(name: &str, before: &SeedFile, after: &SeedFile) -> Result<()> {
    ensure!(
        before.seed() == after.seed(),
        "{name} alters the seed, so nothing was written; put that section back as it was, and add \
        to it with `memkit seed add`"
    );
    let lessons = after.items("", Section::Lessons).len();
    ensure!(
        lessons <= MOST_LESSONS.max(before.items("", Section::Lessons).len()),
        "{name} has {lessons} lessons, and {MOST_LESSONS} is the most; take some out"
    );
    Ok(())
}

fn archive_dropped_lines(
    transaction: &mut Transaction,
    path: &Path,
    current: &str,
    new: &str,
) -> Result<()> {
    let kept: HashSet<&str> = new.lines().map(str::trim).collect();
    let dropped: Vec<&str> = current
        .lines()
        .filter(|line| !line.trim().is_empty() && !line.starts_with("<!--"))
        .filter(|line| !kept.contains(line.trim()))
        .collect();
    if dropped.is_empty() {
        return Ok(());
    }
    transaction.archive_text(
        path,
        Archive::Handoffs,
        "Lines that an import replaced",
        &dropped.join("\n"),
    )
}

impl fmt::Display for Imported {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Imported into {}.", self.path)
    }
}
