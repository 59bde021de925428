//! Only the user weakens a guard: an agent must not lift what is there to stop it.

use anyhow::Result;
use chrono::NaiveDate;
use memkit_core::{Entry, Env, Hint, LastingIds, ListKey, SourceId, fail};
use memkit_pack::catalog::{Catalog, Wanted};
use memkit_pack::transaction::Transaction;
use memkit_pack::{Project, Source};
use memkit_store::client;

/// Fails unless each guard in force has a match among those that would be.
pub(super) fn check_none_weakened(
    env: &Env,
    project: &Project,
    transaction: &Transaction,
) -> Result<()> {
    if !may_touch_a_guard(project, transaction) {
        return Ok(());
    }
    let mut others = project.agent_sources(&client::searched_memory(env, project));
    others.extend(project.global_pack(env).map(|pack| Source::of_pack(SourceId::Global, &pack)));
    others.extend(project.documents(env));

    let is_in_force = |one: &&Entry| {
        one.when.guard.is_some() && !one.is_obsolete() && !one.is_expired(env.today())
    };
    let guards = |entries: &[Entry]| Vec::from_iter(entries.iter().filter(is_in_force).cloned());
    let all = Catalog::read_also(project.pack_or_default(), &others, Wanted::Everything).entries;
    let mut before = guards(&all);
    let mut after = guards(&transaction.entries_also(&others, Wanted::Current).entries);

    // Those that stay as they are pair off first, so that the error names the one that doesn't.
    before.retain(|old| {
        take(&mut after, |new| {
            new.body == old.body && new.when == old.when && is_as_strong(new, old)
        })
        .is_none()
    });
    for old in &before {
        if take(&mut after, |new| is_as_strong(new, old)).is_none() {
            let (id, lasting) = (&old.id, LastingIds::among(&all).of(old));
            let lift = format!(
                "edit {} --no-guard",
                shlex::try_quote(lasting.as_str()).unwrap_or_default()
            );
            fail!(
                "{id} has a guard, which this would lift, so nothing was written; only the user \
                can do that, with {}",
                Hint::run(lift)
            );
        }
    }
    Ok(())
}

/// Reading every entry twice takes time, and most changes are to files with no guard.
fn may_touch_a_guard(project: &Project, transaction: &Transaction) -> bool {
    let pack = project.pack_or_default();
    transaction.drafts().filter(|draft| draft.is_changed()).any(|draft| {
        // A document's guard is in the file of cues.
        let is_document = !pack.owner_of(&draft.path).holds(&draft.path);
        draft
            .before
            .as_ref()
            .is_some_and(|text| is_document || text.to_lowercase().contains("guard"))
    })
}

fn take(entries: &mut Vec<Entry>, is_wanted: impl Fn(&Entry) -> bool) -> Option<Entry> {
    Some(entries.swap_remove(entries.iter().position(is_wanted)?))
}

/// Whether `new` stops all that `old` does: as firmly, for as long, and for the same people.
fn is_as_strong(new: &Entry, old: &Entry) -> bool {
    let last_day = |entry: &Entry| entry.when.expires.unwrap_or(NaiveDate::MAX);
    let has_all = |key: ListKey| old.when[key].iter().all(|value| new.when[key].contains(value));
    new.when.guard >= old.when.guard
        && last_day(new) >= last_day(old)
        && ListKey::all().filter(|key| key.spec().is_pattern).all(has_all)
        && (new.id.source == old.id.source || old.is_private())
}
