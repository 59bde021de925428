//! Only the user weakens a guard or a check: an agent must not lift what is there to stop it.

use anyhow::Result;
use chrono::NaiveDate;
use memkit_core::{Check, Entry, Env, Hint, LastingIds, ListKey, SourceId, fail};
use memkit_pack::catalog::{Catalog, Wanted};
use memkit_pack::syntax::checks;
use memkit_pack::transaction::Transaction;
use memkit_pack::{Project, Source};
use memkit_store::client;

/// Fails unless each entry with a guard or a check in force has a match among those that would be.
pub(super) fn check_none_weakened(
    env: &Env,
    project: &Project,
    transaction: &Transaction,
) -> Result<()> {
    if !may_touch_a_guard(project, transaction) {
        return Ok(());
    }
    let others = other_sources(env, project);
    let is_in_force = |one: &&Entry| {
        let stops = || one.when.guard.is_some() || working_checks(one).next().is_some();
        !one.is_obsolete() && !one.is_expired(env.today()) && stops()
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
            let (what, options) = match (old.when.guard, working_checks(old).next()) {
                (Some(_), Some(_)) => ("a guard and a check", "--no-guard --no-checks"),
                (Some(_), None) => ("a guard", "--no-guard"),
                (None, _) => ("a check", "--no-checks"),
            };
            let lasting = shlex::try_quote(lasting.as_str()).unwrap_or_default();
            let lift = format!("edit {lasting} {options}");
            fail!(
                "{id} has {what}, which this would lift, so nothing was written; only the user \
                can do that, with {}",
                Hint::run(lift)
            );
        }
    }
    Ok(())
}

/// The sources besides the pack whose entries a command may change.
pub(crate) fn other_sources(env: &Env, project: &Project) -> Vec<Source> {
    let mut others = project.agent_sources(&client::searched_memory(env, project));
    others.extend(project.global_pack(env).map(|pack| Source::of_pack(SourceId::Global, &pack)));
    others.extend(project.documents(env));
    others.extend(project.branch_copies());
    others
}

/// Anybody may mend a check that can't fire, or take it off.
fn working_checks(entry: &Entry) -> impl Iterator<Item = &Check> {
    entry.when.checks.iter().filter(|check| check.can_fire())
}

/// Reading every entry twice takes time, and most changes are to files with no guard.
fn may_touch_a_guard(project: &Project, transaction: &Transaction) -> bool {
    let pack = project.pack_or_default();
    transaction.drafts().filter(|draft| draft.is_changed()).any(|draft| {
        // A document's guard is in the file of cues.
        let is_document = !pack.owner_of(&draft.path).holds(&draft.path);
        draft.before.as_ref().is_some_and(|text| {
            is_document || text.to_lowercase().contains("guard") || checks::may_be_in(text)
        })
    })
}

fn take(entries: &mut Vec<Entry>, is_wanted: impl Fn(&Entry) -> bool) -> Option<Entry> {
    Some(entries.swap_remove(entries.iter().position(is_wanted)?))
}

/// Whether `new` stops all that `old` does: as firmly, for as long, and for the same people.
fn is_as_strong(new: &Entry, old: &Entry) -> bool {
    let last_day = |entry: &Entry| entry.when.expires.unwrap_or(NaiveDate::MAX);
    let has_all = |key: ListKey| old.when[key].iter().all(|value| new.when[key].contains(value));
    let has_patterns = ListKey::all().filter(|key| key.spec().is_pattern).all(has_all);
    let is_kept = |check: &Check| {
        new.when.checks.iter().any(|it| it.has_steps_of(check) && it.guard >= check.guard)
    };
    (old.when.guard.is_none() || new.when.guard >= old.when.guard && has_patterns)
        && working_checks(old).all(is_kept)
        && last_day(new) >= last_day(old)
        && (new.id.source == old.id.source || old.is_private())
}
