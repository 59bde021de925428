//! Follows an uncommitted entry through git's log of `HEAD`, which takes no git process.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};

use memkit_core::disk;

use crate::git::Checkout;

/// An entry is committed, and git asked about it, long before this much has been logged.
const MAX_BYTES: u64 = 1 << 20;

pub(crate) fn length(checkout: &Checkout) -> u64 {
    checkout.reflog().metadata().map_or(0, |file| file.len())
}

/// The branch that should have an entry which was in the working tree, on `branch`, when the log
/// had the length `since`. `None` if a stash or a reset may have taken it out.
pub(crate) fn expected_branch(checkout: &Checkout, branch: &str, since: u64) -> Option<String> {
    let mut bytes = Vec::new();
    if let Ok(mut file) = File::open(checkout.reflog()) {
        file.seek(SeekFrom::Start(since)).ok()?;
        file.take(MAX_BYTES).read_to_end(&mut bytes).ok()?;
    }
    let log = disk::decode(&bytes);
    follow(branch, log.lines().filter_map(|line| Some(line.split_once('\t')?.1))).map(str::to_owned)
}

/// What is uncommitted goes along at each checkout, and stays at the first commit.
fn follow<'a>(start: &'a str, messages: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let (mut current, mut committed_on) = (start, None);
    for message in messages {
        if let Some(names) = message.strip_prefix("checkout: moving from ") {
            current = names.rsplit(' ').next()?;
        } else if message.starts_with("commit") {
            committed_on.get_or_insert(current);
        } else if message.starts_with("reset") && committed_on.is_none_or(|home| home == current) {
            return None;
        }
    }
    Some(committed_on.unwrap_or(current))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_goes_along_until_it_is_committed() {
        let (to_fix, to_main) =
            ("checkout: moving from main to fix", "checkout: moving from fix to main");
        for (messages, expected) in [
            (&[][..], Some("main")),
            (&[to_fix], Some("fix")),
            (&[to_fix, to_main], Some("main")),
            (&[to_fix, "commit: Mend", to_main, "commit (amend): Tidy"], Some("fix")),
            (&["commit: Mend", to_fix, "reset: moving to HEAD"], Some("main")),
            (&["reset: moving to HEAD", to_fix], None),
        ] {
            assert_eq!(follow("main", messages.iter().copied()), expected, "{messages:?}");
        }
    }
}
