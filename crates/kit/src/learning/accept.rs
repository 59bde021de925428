//! `edit --accept`: the user's yes to a learned note that waits for one.

use anyhow::{Result, ensure};
use memkit_core::{Entry, Message, Selector, SourceId, Status, message};
use memkit_pack::edits::Editor;
use memkit_pack::transaction::Transaction;

use super::forgotten;
use super::learned_note::{self, Effect, LearnedNote};
use crate::gate::Actor;
use crate::kit::Kit;
use crate::ops::{forget, lookup};

pub fn accept(kit: &Kit, transaction: &mut Transaction, selector: &Selector) -> Result<Message> {
    ensure!(kit.actor == Actor::User, "only the user can accept a note");
    let (catalog, note, _) = lookup::find(kit, transaction, selector)?;
    ensure!(note.status == Status::NeedsYes, "{} doesn't wait for a yes", note.id);
    let path = &catalog.file_of(&note).path;
    let file = transaction.text(path)?;
    // A clone may have written a shared note, so that one ends no other rule.
    let effect = if note.is_learned() { Effect::read(&file) } else { None };

    let mut reply = message!("Accepted: {}", note.title);
    if matches!(effect, Some(Effect::Retires(_))) {
        Editor::open(transaction, &catalog, &note)?.remove()?;
    } else {
        if effect.is_some() {
            transaction.write(path, Effect::remove(&file))?;
        }
        learned_note::set_status(transaction, &catalog, &note, Status::Final)?;
        forgotten::add_to_ledger(kit, transaction, &note)?;
    }
    if let Some(effect) = effect {
        reply.push(end_rule(kit, transaction, &Selector::new(effect.target()), &note)?);
    }
    transaction.describe("edit --accept", &note.title);
    Ok(reply)
}

/// Retires a learned rule, or archives a person's. Returns a line on that, unless it is gone.
fn end_rule(
    kit: &Kit,
    transaction: &mut Transaction,
    selector: &Selector,
    accepted: &Entry,
) -> Result<String> {
    let found = lookup::find(kit, transaction, selector).ok();
    let Some((catalog, rule, _)) = found.filter(|(_, rule, _)| !rule.is_obsolete()) else {
        return Ok(format!("\nThe rule that it ends ({selector}) is not in force here."));
    };
    if rule.id.source == SourceId::Documents || rule.when.can_stop() {
        return Ok(format!("\n{} still says otherwise; change it by hand.", rule.id));
    }
    if let Some(mut learned) = LearnedNote::open(kit, &catalog, &rule) {
        learned.retire(accepted.day());
        learned.save(kit, transaction, &catalog)?;
        return Ok(format!("\nRetired: {}", rule.title));
    }
    let archived_in = forget::move_to_archive(kit, transaction, &catalog, &rule)?;
    Ok(format!("\n{} ({}) has moved to {archived_in}.", rule.id, rule.title))
}
