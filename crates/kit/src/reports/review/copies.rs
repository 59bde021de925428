//! Which of several facts that say the same can be forgotten with nothing lost.

use std::cmp::Reverse;
use std::collections::HashMap;

use memkit_core::{Entry, EntryId, Status, text};

/// For each fact that has the same words as another, the one of them to forget on its account:
/// itself, or if it is the one to keep, the first of the others. That may have no finding, and
/// every later one has its own.
pub(super) fn spare(entries: &[Entry]) -> HashMap<&EntryId, &Entry> {
    let mut by_words: HashMap<String, Vec<&Entry>> = HashMap::new();
    for fact in entries.iter().filter(|entry| entry.is_fact() && !entry.is_obsolete()) {
        // The page offers to forget what has expired, so that is no copy to rely on.
        if fact.id.source.is_pack()
            && fact.when.expires.is_none()
            && !fact.claim().trim().is_empty()
        {
            by_words.entry(text::one_line(fact.text())).or_default().push(fact);
        }
    }

    let mut spare = HashMap::new();
    for copies in by_words.values_mut() {
        copies.sort_by_key(|copy| &copy.id);
        let Some(&kept) = copies.iter().min_by_key(|copy| Reverse(worth(copy))) else { continue };
        for &copy in copies.iter() {
            let leaving = if copy.id == kept.id { copies[0] } else { copy };
            if leaving.id != kept.id && covers(kept, leaving) {
                spare.insert(&copy.id, leaving);
            }
        }
    }
    spare
}

fn worth(fact: &Entry) -> impl Ord {
    let when = &fact.when;
    let values: usize = when.lists().map(|(_, values)| values.len()).sum();
    (
        when.guard.is_some(),
        when.checks.len(),
        when.always,
        values,
        fact.status != Status::Provisional,
    )
}

/// Whether `kept` applies wherever `copy` does, and for everybody who has `copy`.
fn covers(kept: &Entry, copy: &Entry) -> bool {
    !copy.when.can_stop()
        && copy.when.clone().missing_from(&kept.when).is_empty()
        && (copy.is_private() || !kept.is_private())
}
