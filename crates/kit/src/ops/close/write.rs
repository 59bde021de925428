//! Writes a close.

use anyhow::{Result, bail};
use memkit_core::{Hint, Message, Selector, ToMessage, message, secrets, text};
use memkit_pack::branch_copies::Home;
use memkit_pack::catalog::Wanted;
use memkit_pack::format::handoff;
use memkit_pack::handoff::Handoff;
use memkit_pack::layout::AtStart;
use memkit_pack::syntax::lines::{self, Class};
use memkit_pack::syntax::{imports, open_work};
use memkit_pack::transaction::Transaction;
use memkit_pack::{Archive, Pack, Part, Slot, edits};
use memkit_store::state::closes::Closes;
use serde_json::json;

use super::closer::{self, Closer};
use super::closing::{Closing, NewHandoff};
use super::in_seed;
use crate::kit::Kit;
use crate::ops::wait::{self, NewItem};
use crate::ops::{done, log, note};
use crate::templates;

/// A handoff carries at most this many of other sessions. The rest are in the archive.
const MAX_PARALLEL: usize = 3;

pub fn close(
    kit: &Kit,
    transaction: &mut Transaction,
    closing: &Closing,
    closer: &Closer,
) -> Result<Message> {
    let pack = kit.pack()?;
    let slot = pack.slot(Part::Handoff);
    let file = slot.path();
    let old = Handoff::in_text(pack, &transaction.text(file)?);
    let closes = Closes::load(kit.env, kit.project);
    let mut parallel = closer.parallel_lines(&closes, &old);
    parallel.truncate(MAX_PARALLEL);
    let new = NewHandoff { parallel, ..closing.checked(kit.input)? };

    refuse_conflict(&old.shown, old.line, &old.text)?;
    let still_open = tick_finished(kit, transaction, closing)?;
    record_entries(kit, transaction, closing)?;
    let is_in_seed = matches!(slot, Slot::Section(..));
    if !is_in_seed && !new.narrative.is_empty() {
        log::log(kit, transaction, &new.narrative)?;
    }
    if !old.is_blank() {
        edits::archive_text(transaction, file, Archive::Handoffs, "Replaced handoff", &old.text)?;
    }
    if is_in_seed {
        in_seed::write(kit, transaction, &new, &with_state(kit, &closes, &new, &old, &old.text))?;
    } else {
        write_handoff(kit, transaction, &closes, &new, &old)?;
    }

    transaction.describe("close", &new.summary);

    let archive =
        kit.shown(&edits::archive_of(transaction, file).join(Archive::Handoffs.file_name()));
    let now = Handoff::in_text(pack, &transaction.text(file)?);
    let dropped = dropped_work(&old.text, &now.text, closing);
    let mut reply = closed_reply(closer, &closes, &old, &archive).to_message();
    if !dropped.is_empty() {
        let wait = Hint::run("wait");
        reply.push(message!("\nThese were still open in it; {} keeps one in view:", wait));
        reply.push(format!("\n  {}", dropped.join("\n  ")));
    }
    for line in still_open {
        reply.push(format!("\n{line}"));
    }
    Ok(reply)
}

/// Says what became of the `old` handoff.
fn closed_reply(closer: &Closer, closes: &Closes, old: &Handoff, archive: &str) -> String {
    let file = &old.shown;
    let others = closer.parallel_lines(closes, old).len();
    if old.is_blank() {
        format!("Session closed; the handoff is in {file}.")
    } else if old.problem().is_some() {
        format!(
            "Session closed. A merge had left two handoffs in {file}; both are kept in {archive}."
        )
    } else if !closer.has_missed(closes, old) {
        format!("Session closed; the handoff is in {file}, and the one before it in {archive}.")
    } else if others == 0 {
        format!(
            "Session closed. The handoff had changed since this session started; that one is kept \
            in {archive}."
        )
    } else if others == 1 {
        format!("Session closed. Another session closed meanwhile; {file} has both handoffs.")
    } else if others <= MAX_PARALLEL {
        format!(
            "Session closed. Other sessions closed meanwhile; {file} has their last {others} \
            handoffs too."
        )
    } else {
        format!(
            "Session closed. Other sessions closed meanwhile; {file} has the latest {MAX_PARALLEL} \
            of their handoffs too, and the earlier ones are in {archive}."
        )
    }
}

/// `text`, which has the old State, with the date that the State is to have.
fn with_state(kit: &Kit, closes: &Closes, new: &NewHandoff, old: &Handoff, text: &str) -> String {
    match new.state {
        Some(_) => handoff::with_state_undated(text),
        None => closer::with_carried_state(kit, closes, old, text),
    }
}

/// The open work in the `old` handoff that neither the `new` one nor the closing's items repeat.
fn dropped_work(old: &str, new: &str, closing: &Closing) -> Vec<String> {
    let items = [closing.opened.join("\n"), closing.finished.join("\n")].join("\n");
    let kept = text::spaced_words(&format!("{new}\n{items}"));
    let open = open_work::find(old).into_iter();
    let dropped = open.filter(|words| !kept.contains(&text::spaced_words(words)));
    dropped.map(|words| text::truncate(&secrets::mask(words), 100)).collect()
}

/// Ticks the finished items. Returns a line for each that stays open, as it lives elsewhere.
fn tick_finished(
    kit: &Kit,
    transaction: &mut Transaction,
    closing: &Closing,
) -> Result<Vec<String>> {
    let items = kit.entries_with_copies(transaction, Wanted::Items);
    let mut still_open = Vec::new();
    for item in closing.finished.iter().map(|words| Selector::new(words)) {
        // The item may have been ticked during the session, or by a close that was cut short.
        if item.names_only_obsolete(&items.entries) {
            continue;
        }
        let entry = done::open_item(&items, &item)?;
        match Home::of(entry).filter(|home| !home.is_gone) {
            Some(home) => still_open.push(format!(
                "\"{}\" stays open, as it lives {home}; finish it there, or after the merge.",
                text::truncate(&entry.title, 80)
            )),
            None => _ = done::tick(kit, transaction, &items, &item)?,
        }
    }
    Ok(still_open)
}

fn record_entries(kit: &Kit, transaction: &mut Transaction, closing: &Closing) -> Result<()> {
    for text in &closing.opened {
        wait::wait(kit, transaction, &NewItem { text: text.clone(), ..NewItem::default() })?;
    }
    for decision in &closing.decisions {
        note::note(kit, transaction, decision)?;
    }
    Ok(())
}

/// Writes a handoff that is a file, and the state, which is in that file or in its own.
fn write_handoff(
    kit: &Kit,
    transaction: &mut Transaction,
    closes: &Closes,
    new: &NewHandoff,
    old: &Handoff,
) -> Result<()> {
    let pack = kit.pack()?;
    let as_text = |words: &str| match pack.layout.at_start {
        AtStart::Imported => imports::escaped(&lines::escape(words)),
        AtStart::Briefed => lines::escape(words),
    };
    let state = new.state.as_deref().map(as_text);
    if pack.layout.has_state_file() {
        let path = pack.path(Part::State);
        match (&state, transaction.read(&path)?) {
            (Some(state), _) => replace_state(pack, transaction, state)?,
            (None, Some(text)) => {
                transaction.write(&path, with_state(kit, closes, new, old, &text))?;
            }
            (None, None) => {}
        }
    }

    let values = json!({
        "now": kit.env.now.format("%Y-%m-%d %H:%M").to_string(),
        "state": state,
        "summary": as_text(&new.summary),
        "next": as_text(&new.next),
    });
    let mut parts = kit.render(&templates::of_layout(&pack.layout, "handoff.md"), values)?;
    if !new.parallel.is_empty() {
        parts = format!(
            "{}\n\n## {}\n- {}\n",
            parts.trim_end(),
            handoff::PARALLEL,
            new.parallel.join("\n- ")
        );
    }
    // A team's first handoff on a branch goes on from the one that the session was given.
    let earlier = if old.text.is_empty() { Handoff::read(pack).ok().flatten() } else { None };
    let old = earlier.as_ref().unwrap_or(old);
    let mut kept = old.text.clone();
    if !pack.layout.has_state_file() {
        kept = with_state(kit, closes, new, old, &kept);
    }
    if old.other_branch.is_some() {
        kept = handoff::with_only_state_of(&parts, &kept);
    }
    let kept = without_help(&kept, &kit.blank(pack, Part::Handoff)?);
    transaction.write(&pack.path(Part::Handoff), handoff::rewritten(&kept, &parts))
}

/// Removes from `text` the help comments of its template, `blank`.
fn without_help(text: &str, blank: &str) -> String {
    let comments = |text| lines::scan(text).into_iter().filter(|line| line.class == Class::Hidden);
    let help: Vec<&str> = comments(blank).map(|line| line.text).collect();
    let found = comments(text).filter(|line| help.contains(&line.text));
    lines::remove(text, found.map(|line| line.start..line.end))
}

/// Fails if `text`, which starts at `first_line` of `file`, has a merge conflict marker.
fn refuse_conflict(file: &str, first_line: usize, text: &str) -> Result<()> {
    if let Some(marker) = lines::first_conflict(text) {
        bail!(
            "{file}:{}: has a merge conflict marker, so nothing was written; keep what holds of \
            each side, remove the markers, and close again",
            first_line + marker - 1
        );
    }
    Ok(())
}

/// Archives the state file's text and writes `state` under the same title.
fn replace_state(pack: &Pack, transaction: &mut Transaction, state: &str) -> Result<()> {
    let path = pack.path(Part::State);
    let old = transaction.text(&path)?;
    refuse_conflict(&pack.site().shown(&path), 1, &old)?;
    let lines = lines::scan(&old);
    if lines::has_text(&lines) {
        edits::archive_text(transaction, &path, Archive::Handoffs, "Replaced state", &old)?;
    }

    let title =
        lines.iter().find(|line| line.class == Class::Heading(1) && line.text.starts_with('#'));
    let title = handoff::with_state_undated(title.map_or("# State", |line| line.text));
    transaction.write(&path, format!("{title}\n\n{state}\n"))
}
