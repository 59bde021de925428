//! Writes a close.

use std::fmt;

use anyhow::Result;
use memkit_core::Selector;
use memkit_pack::handoff::Handoff;
use memkit_pack::syntax::lines::{self, Class};
use memkit_pack::transaction::Transaction;
use memkit_pack::{Archive, Pack, Part, Slot};
use serde_json::json;

use super::closing::{Closing, NewHandoff};
use super::in_seed;
use crate::kit::Kit;
use crate::ops::done::Items;
use crate::ops::wait::{self, Promise};
use crate::ops::{log, note};
use crate::templates;

#[derive(Debug)]
pub struct Closed {
    /// The file with the new handoff, and the one with the old ones.
    handoff: String,
    archive: String,
    previous: Previous,
}

/// The handoff that was replaced.
#[derive(Debug)]
enum Previous {
    Blank,
    Known,
    /// It was written after this session started.
    Unknown,
}

/// `known` is from [`known_handoff`](super::known_handoff).
pub fn close(
    kit: &Kit,
    transaction: &mut Transaction,
    closing: &Closing,
    known: Option<u64>,
) -> Result<Closed> {
    let pack = kit.pack()?;
    let new = closing.checked(kit.input)?;
    let slot = pack.slot(Part::Handoff);
    let old = Handoff::in_text(pack, &transaction.text(slot.path())?);

    record_entries(kit, transaction, closing)?;
    let is_in_seed = matches!(slot, Slot::Section(..));
    if !is_in_seed && !new.narrative.is_empty() {
        log::log(kit, transaction, &new.narrative)?;
    }
    if !old.is_blank() {
        transaction.archive_text(slot.path(), Archive::Handoffs, "Replaced handoff", &old.text)?;
    }
    if is_in_seed {
        in_seed::write(kit, transaction, &new)?;
    } else {
        write_handoff(kit, transaction, &new, &old)?;
    }

    transaction.describe("close", &new.summary);

    let previous = match known {
        _ if old.is_blank() => Previous::Blank,
        Some(known) if known != old.digest() => Previous::Unknown,
        _ => Previous::Known,
    };
    let archive = kit.shown(&pack.archive().join(Archive::Handoffs.file_name()));
    Ok(Closed { handoff: old.shown, archive, previous })
}

fn record_entries(kit: &Kit, transaction: &mut Transaction, closing: &Closing) -> Result<()> {
    let items = Items::read(transaction);
    for item in &closing.finished {
        items.tick(kit, transaction, &Selector::new(item))?;
    }
    for text in &closing.opened {
        wait::wait(kit, transaction, &Promise { text: text.clone(), ..Promise::default() })?;
    }
    for decision in &closing.decisions {
        note::note(kit, transaction, decision)?;
    }
    Ok(())
}

/// For a layout in which the handoff is a file. The state is in it too, or has a file of its own.
fn write_handoff(
    kit: &Kit,
    transaction: &mut Transaction,
    new: &NewHandoff,
    old: &Handoff,
) -> Result<()> {
    let pack = kit.pack()?;
    let state = new.state.as_deref().map(lines::escape);
    if pack.layout.has_state_file()
        && let Some(state) = &state
    {
        replace_state(pack, transaction, state)?;
    }

    let values = json!({
        "now": kit.env.now.format("%Y-%m-%d %H:%M").to_string(),
        "state": state.unwrap_or_else(|| old.state()),
        "summary": lines::escape(&new.summary),
        "next": lines::escape(&new.next),
    });
    let handoff = kit.render(&templates::of_layout(&pack.layout, "handoff.md"), values)?;
    transaction.write(&pack.path(Part::Handoff), handoff)
}

/// The file keeps its title.
fn replace_state(pack: &Pack, transaction: &mut Transaction, state: &str) -> Result<()> {
    let path = pack.path(Part::State);
    let old = transaction.text(&path)?;
    let lines = lines::scan(&old);
    if lines::has_text(&lines) {
        transaction.archive_text(&path, Archive::Handoffs, "Replaced state", &old)?;
    }

    let title =
        lines.iter().find(|line| line.class == Class::Heading(1) && line.text.starts_with('#'));
    let title = title.map_or("# State", |line| line.text);
    transaction.write(&path, format!("{title}\n\n{state}\n"))
}

impl fmt::Display for Closed {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { handoff, archive, previous } = self;
        match previous {
            Previous::Blank => write!(f, "Session closed; the handoff is in {handoff}."),
            Previous::Known => write!(
                f,
                "Session closed; the handoff is in {handoff}, and the one before it in {archive}."
            ),
            Previous::Unknown => write!(
                f,
                "Session closed. Another session (or a hand edit) wrote the handoff meanwhile; \
                that one is kept in {archive}."
            ),
        }
    }
}
