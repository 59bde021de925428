//! Cuts a long diary into pieces that can each be read alone.
//!
//! Where it is cut depends only on the text near the cut. So a new entry, at either end, changes
//! one piece, and the others needn't be read again.

use memchr::memmem;
use memkit_core::{dates, hash};

/// The usual size of a piece, and the size at which one ends at the next entry in any case.
const USUAL_BYTES: u64 = 256 << 10;
const MOST_BYTES: usize = 2 << 20;
/// A cut depends on this much of the text behind it.
const DECIDING_BYTES: usize = 96;
/// What the line of an entry may start with, in the order in which they are tried.
const OPENINGS: [&str; 7] = ["\n## ", "\n# ", "\n### ", "\n**", "\n- ", "\n* ", "\n2"];

/// The bytes at which the pieces after the first start. A diary in UTF-16 is not cut.
pub fn cuts(diary: &[u8]) -> Vec<usize> {
    let mut tries = OPENINGS.iter().map(|opening| cuts_at(diary, opening));
    tries.find(|cuts| !cuts.is_empty()).unwrap_or_default()
}

fn cuts_at(diary: &[u8], opening: &str) -> Vec<usize> {
    let mut cuts = Vec::new();
    let (mut start, mut previous) = (0, 0);
    let mut fences = memmem::find_iter(diary, "\n```").peekable();
    // The fence that is open, if any. One that stays open for long was never closed.
    let mut open_fence = None;

    for at in memmem::find_iter(diary, opening).map(|line_end| line_end + 1) {
        while let Some(fence) = fences.next_if(|&fence| fence < at) {
            open_fence = open_fence.xor(Some(fence));
        }
        open_fence = open_fence.filter(|&fence| at - fence < USUAL_BYTES as usize);

        let behind = &diary[at..diary.len().min(at + DECIDING_BYTES)];
        // The longer the entry before it, the likelier a cut.
        let is_chosen = hash(behind) % USUAL_BYTES < (at - previous) as u64;
        previous = at;
        if (is_chosen || at - start > MOST_BYTES) && open_fence.is_none() && opens_with_date(behind)
        {
            cuts.push(at);
            start = at;
        }
    }
    cuts
}

fn opens_with_date(bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes);
    let line = text.lines().next().unwrap_or("");
    let is_short = |before: &str| before.split_whitespace().count() <= 3;
    dates::find(line).is_some_and(|found| is_short(&line[..found.range.start]))
}
