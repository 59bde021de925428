//! Verifies an answer, and writes what holds to the private pack, in one transaction.

use anyhow::Result;
use memkit_core::{Entry, Status};
use memkit_pack::Audience;
use memkit_pack::catalog::Wanted;
use memkit_pack::transaction::Transaction;
use memkit_store::{Scope, Store};

use super::answer::Answer;
use super::forgotten::{self, Forgotten};
use super::learned_note::LearnedNote;
use super::messages::UserMessage;
use super::notebook::Notebook;
use super::outcome::{Change, ChangeKind, Outcome};
use super::{known, tend, verify};
use crate::gate::Actor;
use crate::input::Input;
use crate::kit::Kit;

/// A message seldom teaches even one thing, so an answer with more than this for each is astray.
const MAX_ITEMS_PER_MESSAGE: usize = 10;

/// The kit with which answers are applied: a model's, whoever has started the pass.
pub(super) fn for_answers<'a>(kit: &Kit<'a>) -> Kit<'a> {
    Kit { actor: Actor::Agent, input: Input::Checked, audience: Audience::Private, ..*kit }
}

/// `messages` are those of the digest that `answer` is for. `kit` comes from [`for_answers`].
pub(super) fn apply(
    kit: &Kit,
    transaction: &mut Transaction,
    messages: &[&UserMessage],
    answer: &Answer,
) -> Result<Outcome> {
    kit.pack()?;
    let mut outcome = Outcome { read: messages.len(), ..Outcome::default() };
    if !answer.notes.is_empty() {
        learn(kit, transaction, messages, answer, &mut outcome)?;
    }
    if let Some(tend) = &answer.tend {
        let tended = tend::apply(kit, transaction, tend)?;
        outcome.tended = tended.count;
        outcome.dropped.extend(tended.dropped);
    }
    transaction.describe("learn", &outcome.summary());
    Ok(outcome)
}

fn learn(
    kit: &Kit,
    transaction: &mut Transaction,
    messages: &[&UserMessage],
    answer: &Answer,
    outcome: &mut Outcome,
) -> Result<()> {
    let catalog = transaction.entries(Wanted::CurrentFacts);
    let learned: Vec<LearnedNote> =
        catalog.entries.iter().filter_map(|fact| LearnedNote::open(kit, &catalog, fact)).collect();
    let mut written = Store::with(kit.env, kit.project, Scope::Live, known::facts);
    let forgotten = Forgotten::load(kit, &written);
    written.retain(|fact| !fact.is_obsolete() && learned.iter().all(|it| it.entry.id != fact.id));
    let mut notebook = Notebook { learned, written, forgotten, today: kit.env.today() };

    let limit = MAX_ITEMS_PER_MESSAGE * messages.len().max(1);
    for (item, number) in answer.notes.iter().zip(1..).take(limit) {
        let lesson = verify::verify(item, messages);
        outcome.has_mistakes |= lesson.is_err();
        let taken = lesson.and_then(|lesson| notebook.take(&lesson));
        outcome.dropped.extend(taken.err().map(|reason| format!("note {number}: {reason}")));
    }
    if answer.notes.len() > limit {
        outcome.dropped.push(format!("the notes after the first {limit}: there are too many"));
    }

    for note in &notebook.learned {
        let Some(kind) = change_of(note) else { continue };
        let saved = note.save(kit, transaction, &catalog)?;
        if note.effect.is_none() {
            forgotten::add_to_ledger(kit, transaction, &saved)?;
        }
        // A note that was never in force, and has given way to a later one, is no news.
        let was_waiting = note.stored.as_ref().is_some_and(|old| old.status == Status::NeedsYes);
        if !(kind == ChangeKind::Retired && was_waiting) {
            let (id, effect) = (saved.short_id(), note.entry.summary.clone());
            outcome.changes.push(Change { kind, id, title: saved.title, effect });
        }
    }
    Ok(())
}

/// What has happened to `note` in this pass, if anything that is worth writing.
fn change_of(note: &LearnedNote) -> Option<ChangeKind> {
    let stored: Option<&Entry> = note.stored.as_ref();
    match (stored, note.entry.status) {
        (Some(stored), _) if *stored == note.entry => None,
        (None, Status::Superseded) => None,
        (Some(_), Status::Superseded) => Some(ChangeKind::Retired),
        (_, Status::NeedsYes) => Some(ChangeKind::NeedsYes),
        (None, _) => Some(ChangeKind::Learned),
        (Some(old), _)
            if (&old.title, old.when.always) != (&note.entry.title, note.entry.when.always) =>
        {
            Some(ChangeKind::Widened)
        }
        (Some(_), _) => Some(ChangeKind::ToldAgain),
    }
}
