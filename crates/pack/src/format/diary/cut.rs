//! Cuts a long diary into pieces that can each be read alone.
//!
//! Cut points are content-defined: each depends only on the text near it. So a new entry, at either
//! end, changes one piece, and the others needn't be parsed again.

use std::ops::Range;

use memchr::memmem;
use memkit_core::{dates, hash};

/// The average size of a piece, and the size beyond which the next entry always starts a new one.
const AVERAGE_BYTES: u64 = 256 << 10;
const MAX_BYTES: usize = 2 << 20;
/// How much text after a candidate cut is hashed.
const HASHED_BYTES: usize = 96;
/// The possible starts of an entry's first line, the outermost first.
const OPENINGS: [&str; 7] = ["\n# ", "\n## ", "\n### ", "\n**", "\n- ", "\n* ", "\n2"];

/// The offsets at which the pieces after the first start. A diary in UTF-16 is not cut.
pub fn cuts(diary: &[u8]) -> Vec<usize> {
    let mut tries = OPENINGS.iter().map(|opening| cuts_at(diary, opening));
    tries.find(|cuts| !cuts.is_empty()).unwrap_or_default()
}

fn cuts_at(diary: &[u8], opening: &str) -> Vec<usize> {
    let mut cuts = Vec::new();
    let (mut start, mut previous) = (0, 0);
    let mut open_fence = None;

    for at in memmem::find_iter(diary, opening).map(|line_end| line_end + 1) {
        open_fence = fence_open_at(diary, previous..at, open_fence);

        let window = &diary[at..diary.len().min(at + HASHED_BYTES)];
        // The longer the entry before it, the likelier a cut.
        let is_chosen = hash(window) % AVERAGE_BYTES < (at - previous) as u64;
        previous = at;
        if (is_chosen || at - start > MAX_BYTES) && open_fence.is_none() && opens_with_date(window)
        {
            cuts.push(at);
            start = at;
        }
    }
    cuts
}

/// The offset of the fence that is open at the end of `span`, given the one that is `open` at its
/// start. A fence that stays open for a whole piece counts as never closed.
fn fence_open_at(diary: &[u8], span: Range<usize>, mut open: Option<usize>) -> Option<usize> {
    let run = |at: usize| diary[at..].iter().take_while(|&&byte| byte == diary[at]).count();
    for at in memchr::memchr2_iter(b'`', b'~', &diary[span.clone()]).map(|at| span.start + at) {
        if at > 0 && diary[at - 1] != b'\n' || run(at) < "```".len() {
            continue;
        }
        open = match open {
            None => Some(at),
            Some(start) if diary[start] == diary[at] && run(at) >= run(start) => None,
            outer => outer,
        };
    }
    open.filter(|&start| span.end - start < AVERAGE_BYTES as usize)
}

fn opens_with_date(bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes);
    let line = text.lines().next().unwrap_or("");
    let is_short = |before: &str| before.split_whitespace().count() <= 3;
    dates::find(line).is_some_and(|found| is_short(&line[..found.range.start]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_cut_is_at_an_entry() {
        for (opening, inside) in [
            ("## ", "~~~\n## 1999-03-02\n```\n~~~"),
            ("## ", "````\n```\n## 1999-03-02\n```\n````"),
            ("# ", "## 1999-03-02 revisited"),
        ] {
            let entry = |at| format!("{opening}2026-01-09 {at}\n{inside}\n{}\n", "a ".repeat(500));
            let diary: String = (0..3000).map(entry).collect();
            let cuts = cuts(diary.as_bytes());
            assert!(cuts.len() > 3, "{inside}");
            for at in cuts {
                assert!(diary[at..].starts_with(&format!("{opening}2026")), "{inside}");
            }
        }
    }
}
