//! The part of a close that rewrites a seed file's Current State, Full and Comp.

use std::path::Path;

use anyhow::Result;
use chrono::NaiveDate;
use memkit_core::{Kind, text};
use memkit_pack::format::diary;
use memkit_pack::format::handoff::{self, Role};
use memkit_pack::format::seed::{Section, SeedFile};
use memkit_pack::syntax::blocks::{self, ListKind};
use memkit_pack::syntax::imports;
use memkit_pack::syntax::lines::{self, Gap};
use memkit_pack::transaction::Transaction;
use memkit_pack::{Archive, edits};

use super::closing::NewHandoff;
use crate::kit::Kit;
use crate::ops::seed::{file, limits};

/// Ends the narrative of the session that was closed last. What follows it is this session's.
const CLOSED: &str = "<!-- session closed -->";

/// `old` is the body of Current State, as it is to be kept.
pub(super) fn write(
    kit: &Kit,
    transaction: &mut Transaction,
    new: &NewHandoff,
    old: &str,
) -> Result<()> {
    let (path, content) = file::open(kit, transaction)?;
    let state = new_state(old, new, kit.env.today());
    let narrative = new_narrative(kit, transaction, &path, &content, new)?;

    let summary = file::dated_item(kit, Kind::Diary, text::one_line(&new.summary));
    let content = with_newest_session(&content, &summary);
    let content = SeedFile::new(&content).with_body(Section::Full, &narrative);
    let content = SeedFile::new(&content).with_body(Section::State, &state);

    let content = limits::enforce(transaction, &path, content)?;
    transaction.write(&path, content)
}

/// The new Current State. It keeps the user's own lines, and the phase if none is given.
fn new_state(old: &str, new: &NewHandoff, today: NaiveDate) -> String {
    let mut replaced = handoff::labelled(&lines::scan(old));
    replaced.retain(|(role, _)| *role != Role::State || new.state.is_some());
    let kept = lines::remove(old, replaced.into_iter().map(|(_, span)| span));

    let phase = new.state.as_deref().map(|phase| labelled("Phase", phase));
    let mut last = labelled("Next action", &new.next)
        + &labelled(&format!("Last session ({today})"), &new.summary);
    if !new.parallel.is_empty() {
        last += &format!("- **{}:**\n", handoff::PARALLEL);
        last.extend(new.parallel.iter().map(|line| format!("  - {line}\n")));
    }
    let mut state = String::new();
    for part in [phase.as_deref().unwrap_or(""), kept.trim_matches('\n'), &last] {
        // Only bullets may follow each other with no empty line.
        let is_listed = |line: Option<&str>| line.is_none_or(|line| line.starts_with(['-', ' ']));
        let is_tight = is_listed(state.lines().next_back()) && is_listed(part.lines().next());
        if !part.is_empty() {
            let gap = if is_tight { Gap::None } else { Gap::Blank };
            state = lines::insert(&state, state.len(), part, gap);
        }
    }
    state
}

fn labelled(label: &str, value: &str) -> String {
    let value = imports::escaped(&lines::escape(value));
    // A fence or a table must have its lines to itself.
    let gap = if value.starts_with(['`', '~', '|']) && value.contains('\n') { "\n" } else { " " };
    format!("- **{label}:**{}\n", format!("{gap}{value}").replace('\n', "\n  "))
}

/// The body of Full: what this session has logged, and its narrative. The session before it goes
/// to the archive.
fn new_narrative(
    kit: &Kit,
    transaction: &mut Transaction,
    path: &Path,
    content: &str,
    new: &NewHandoff,
) -> Result<String> {
    let full = SeedFile::new(content).body(Section::Full);
    let (previous, logged) = full.split_at(start_of_this_session(full));
    archive_previous(transaction, path, previous)?;

    let has_no_story = new.narrative.is_empty() && logged.trim().is_empty();
    let told = if has_no_story { &new.summary } else { &new.narrative };
    let mut narrative = logged.to_owned();
    if !told.is_empty() {
        let entry = imports::escaped(&diary::render(kit.env.now, "", told, 3));
        narrative = diary::add(logged.trim_start(), &entry);
    }
    Ok(format!("{}\n{CLOSED}", narrative.trim()))
}

/// The offset after the last close's mark, or else that of the first `log` entry.
fn start_of_this_session(full: &str) -> usize {
    let lines = lines::scan(full);
    if let Some(mark) = lines.iter().rfind(|line| line.text.trim() == CLOSED) {
        return mark.end;
    }
    let first_logged = lines.iter().find(|line| lines::is_stamped_heading(line.text));
    first_logged.map_or(full.len(), |line| line.start)
}

fn archive_previous(transaction: &mut Transaction, path: &Path, previous: &str) -> Result<()> {
    if !lines::has_text(&lines::scan(previous)) {
        return Ok(());
    }
    let previous = previous.replace(CLOSED, "");
    if lines::is_stamped_heading(previous.trim_start()) {
        edits::archive_entries(transaction, path, Archive::Diary, previous.trim())?;
    } else {
        edits::archive_text(transaction, path, Archive::Diary, "Earlier narrative", &previous)?;
    }
    Ok(())
}

/// `content` with `item` at the top of Comp.
fn with_newest_session(content: &str, item: &str) -> String {
    let file = SeedFile::new(content);
    let comp = file.lines(Section::Comp);
    let first = blocks::split(comp, ListKind::Sessions).first().map(|block| block.span.start);
    match first.or(lines::end_of(comp)) {
        Some(at) => lines::insert(content, at, item, Gap::None),
        None => file.with_body(Section::Comp, item),
    }
}
