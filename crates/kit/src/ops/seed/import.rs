//! `seed import`: takes back the file that a chat without hooks has updated.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet, VecDeque};
use std::path::Path;

use anyhow::{Result, ensure};
use memkit_core::{Hint, fail, secrets, text};
use memkit_pack::format::seed::{self, Section, SeedFile};
use memkit_pack::syntax::lines::{self, Class};
use memkit_pack::transaction::Transaction;
use memkit_pack::{Archive, edits};

use super::lesson::MAX_LESSONS;
use super::{file, limits, reply};
use crate::input::Input;
use crate::kit::Kit;

/// `reply` is what the chat produced, and `name` the file that it was read from.
pub fn import(kit: &Kit, transaction: &mut Transaction, name: &str, reply: &str) -> Result<String> {
    let (path, current) = file::open(kit, transaction)?;
    let (returned, mark) = reply::returned_file(reply);
    let new = with_secrets_of(name, &current, &cleaned(kit.input, name, &returned, &current)?)?;
    let new = with_comments_of(&current, new);
    ensure!(
        seed::is_seed(&new),
        "{name} holds no memory file: it lacks the `##` sections; save the whole file that the \
        chat gave"
    );

    let before = SeedFile::new(&current);
    let after = SeedFile::new(&new);
    let is_old = match mark {
        Some(mark) => mark != reply::copy_mark(&current),
        None => lacks_entries(&before, &after),
    };
    if is_old {
        fail!(
            "{name} was made from an older copy of {}, so nothing was written; run {}, and have \
            the chat make its changes to that copy",
            kit.shown(&path),
            Hint::run("prompt paste")
        );
    }
    check_seed_and_lessons(name, &before, &after)?;

    archive_dropped_lines(transaction, &path, &current, &new)?;
    // The seed keeps its very bytes, whatever the chat did to spaces at the ends of lines.
    let new = match after.span(Section::Seed) {
        Some(span) => lines::replace(&new, span, before.body(Section::Seed)),
        None => new.clone(),
    };
    let new = limits::enforce(transaction, &path, new)?;
    transaction.write(&path, new)?;
    transaction.describe("seed import", name);
    Ok(format!("Imported into {}.", kit.shown(&path)))
}

/// A secret in the reply is refused, unless the file has one already, which the reply may repeat.
fn cleaned(input: Input, name: &str, returned: &str, current: &str) -> Result<String> {
    match input.clean(name, returned) {
        Err(_) if !secrets::find(current).is_empty() => Ok(returned.to_owned()),
        cleaned => cleaned,
    }
}

/// `new` with the secrets put back that were masked when `current` was pasted. Lines that look
/// alike when they are masked are told apart by their order.
fn with_secrets_of(name: &str, current: &str, new: &str) -> Result<String> {
    let allowlist = secrets::Allowlist::of_file(current);
    let mut originals: HashMap<String, VecDeque<&str>> = HashMap::new();
    for line in current.lines() {
        if let Cow::Owned(masked) = allowlist.mask(line) {
            originals.entry(masked).or_default().push_back(line);
        }
    }
    for (masked, unmasked) in &originals {
        let returned = new.lines().filter(|line| line == masked).count();
        ensure!(
            returned == 0 || returned == unmasked.len(),
            "{name} has the line `{masked}` {returned} times, and the file {} times, so its \
            secrets can't be put back; take them out of the file, and paste it again",
            unmasked.len()
        );
    }

    let mut restored = String::new();
    for line in new.lines() {
        restored += originals.get_mut(line).and_then(VecDeque::pop_front).unwrap_or(line);
        restored.push('\n');
    }
    Ok(restored)
}

/// `new` with the comments of `current` that it lacks, each under the line that it stood under. A
/// chat that is copied from its rendered page has none.
fn with_comments_of(current: &str, mut new: String) -> String {
    let old = lines::scan(current);
    let mut done = 0;
    for run in old.chunk_by(|one, other| one.class == Class::Hidden && other.class == Class::Hidden)
    {
        let text = &current[run[0].start..run[run.len() - 1].end];
        let is_comment = run[0].class == Class::Hidden && text.trim_start().starts_with("<!--");
        if run[0].class == Class::Blank {
            continue;
        }
        let starts_line = |at: usize| at == 0 || new[..done + at].ends_with('\n');
        let found = new[done..].match_indices(text).find(|&(at, _)| starts_line(at));
        if let Some((at, _)) = found {
            done += at + text.len();
        } else if is_comment && !new.contains(text.trim()) {
            let comment = format!("{}\n", text.trim_end());
            new.insert_str(done, &comment);
            done += comment.len();
        }
    }
    new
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
    if before.seed() != after.seed() {
        fail!(
            "{name} alters the seed, so nothing was written; put that section back as it was, and \
            add to it with {}",
            Hint::run("seed add")
        );
    }
    let lessons = after.items("", Section::Lessons).len();
    ensure!(
        lessons <= MAX_LESSONS.max(before.items("", Section::Lessons).len()),
        "{name} has {lessons} lessons, and {MAX_LESSONS} is the most; take some out"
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
    let is_dropped = |line: &&str| !line.trim().is_empty() && !kept.contains(line.trim());
    let dropped: Vec<&str> = current.lines().filter(is_dropped).collect();
    if !dropped.is_empty() {
        let title = "Lines that an import replaced";
        edits::archive_text(transaction, path, Archive::Handoffs, title, &dropped.join("\n"))?;
    }
    Ok(())
}
