//! Finds the checks that an operation adds, whichever command or tool it came from.

use anyhow::Result;
use memkit_core::{Entry, Guard, Hint, Message, ToMessage, message};
use memkit_pack::catalog::{Catalog, Wanted};
use memkit_pack::syntax::checks;
use memkit_pack::transaction::Transaction;

use crate::gate;
use crate::kit::Kit;
use crate::ops::undo;

/// The outcome of an operation, with the checks that it adds.
pub struct WithNewChecks<T> {
    pub outcome: T,
    /// The entries that gain checks, as they will be read, but each with only its new ones.
    pub gained: Vec<Entry>,
    undo: Option<Hint>,
}

/// Wraps `operation`, for [`Kit::apply`].
pub fn with_new_checks<T>(
    operation: impl Fn(&Kit, &mut Transaction) -> Result<T>,
) -> impl Fn(&Kit, &mut Transaction) -> Result<WithNewChecks<T>> {
    move |kit, transaction| {
        let outcome = operation(kit, transaction)?;
        let gained = gained(kit, transaction);
        let undo = if gained.is_empty() { None } else { undo::hint(kit) };
        Ok(WithNewChecks { outcome, gained, undo })
    }
}

fn gained(kit: &Kit, transaction: &Transaction) -> Vec<Entry> {
    let changed = transaction.drafts().filter(|draft| draft.is_changed());
    if !changed.filter_map(|draft| draft.after.as_deref()).any(checks::may_be_in) {
        return Vec::new();
    }
    let others = gate::other_sources(kit.env, kit.project);
    let mut before =
        Catalog::read_also(kit.project.pack_or_default(), &others, Wanted::Current).entries;
    before.retain(|old| !old.when.checks.is_empty());

    let mut after = transaction.entries_also(&others, Wanted::Current).entries;
    after.retain(|new| !new.when.checks.is_empty() && new.is_in_force());
    for new in &mut after {
        // An entry that is moved or reworded keeps one of these.
        let is_same =
            |old: &&Entry| old.id == new.id || old.title == new.title || old.body == new.body;
        let had = Vec::from_iter(before.iter().filter(is_same).flat_map(|old| &old.when.checks));
        new.when.checks.retain(|check| !had.contains(&check) && check.fault().is_none());
    }
    after.retain(|new| !new.when.checks.is_empty());
    after
}

impl<T: ToMessage> ToMessage for WithNewChecks<T> {
    fn to_message(&self) -> Message {
        let mut reply = self.outcome.to_message();
        let checks = self.gained.iter().flat_map(|entry| &entry.when.checks);
        if let Some(guard @ (Guard::Ask | Guard::Deny)) = checks.map(|check| check.guard).max() {
            let way_back =
                self.undo.clone().map(|undo| message!(", who can take it back with {}", undo));
            reply.push(message!(
                "\nA new check is a guard ({guard}): tell the user{}.",
                way_back.unwrap_or_default()
            ));
        }
        reply
    }
}
