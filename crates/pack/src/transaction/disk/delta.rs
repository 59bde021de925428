//! The lines in which two versions of a file differ.
//!
//! The journal keeps these rather than whole files, so an entry in a long diary costs it a few
//! lines. [`merge`] differs from git's in one way: changes that only touch, such as two appends,
//! are no conflict.

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use similar::{Algorithm, DiffTag};

use super::content::{Content, Form};

/// After this long a diff is finished roughly, which makes it larger but never wrong.
const DIFF_TIMEOUT: Duration = Duration::from_secs(1);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Delta {
    /// In order.
    hunks: Vec<Hunk>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Hunk {
    /// Where `old` starts in the old version.
    at: usize,
    #[serde(with = "serde_bytes")]
    old: Vec<u8>,
    #[serde(with = "serde_bytes")]
    new: Vec<u8>,
}

impl Delta {
    pub(crate) fn between(old: &[u8], new: &[u8]) -> Self {
        // Nearly every change is in one place, which spares a long file being cut into lines.
        let start = common_lines(old, new);
        let (old, new) = (lines(&old[start..]), lines(&new[start..]));
        let deadline = Some(Instant::now() + DIFF_TIMEOUT);
        let steps = similar::capture_diff_slices_deadline(Algorithm::Myers, &old, &new, deadline);

        let mut hunks = Vec::new();
        let mut at = start;
        for step in steps {
            let taken = &old[step.old_range()];
            if step.tag() != DiffTag::Equal {
                hunks.push(Hunk { at, old: taken.concat(), new: new[step.new_range()].concat() });
            }
            at += taken.iter().map(|line| line.len()).sum::<usize>();
        }
        Self { hunks }
    }

    /// The new version. `None` if `old` isn't what the delta was made from.
    pub(crate) fn apply(&self, old: &[u8]) -> Option<Vec<u8>> {
        let mut new = Vec::with_capacity(old.len());
        let mut done = 0;
        for hunk in &self.hunks {
            push_lines(&mut new, old.get(done..hunk.at)?)?;
            push_lines(&mut new, &hunk.new)?;
            done = hunk.at + hunk.old.len();
        }
        push_lines(&mut new, old.get(done..)?)?;
        Some(new)
    }

    pub(crate) fn added_text(&self) -> String {
        self.hunks.iter().map(|hunk| String::from_utf8_lossy(&hunk.new)).collect()
    }

    pub(crate) fn has_removals(&self) -> bool {
        self.hunks.iter().any(|hunk| !hunk.old.is_empty())
    }

    /// The delta from the new version to the old.
    pub(crate) fn reversed(&self) -> Self {
        let mut hunks = Vec::new();
        let (mut added, mut removed) = (0, 0);
        for Hunk { at, old, new } in &self.hunks {
            hunks.push(Hunk { at: at + added - removed, old: new.clone(), new: old.clone() });
            added += new.len();
            removed += old.len();
        }
        Self { hunks }
    }

    /// The number of bytes removed and added.
    pub(crate) fn size(&self) -> usize {
        self.hunks.iter().map(|hunk| hunk.old.len() + hunk.new.len()).sum()
    }
}

/// A three-way merge. `None` if both sides change the same line, or if one removes the file that
/// the other changes.
pub(crate) fn merge(base: &Content, ours: &Content, theirs: &Content) -> Option<Content> {
    if ours == base || ours == theirs {
        return Some(theirs.clone());
    }
    if theirs == base {
        return Some(ours.clone());
    }
    if [base, ours, theirs].iter().any(|content| content.form != Form::File) {
        return None;
    }

    let mut hunks = Delta::between(&base.bytes, &ours.bytes).hunks;
    hunks.extend(Delta::between(&base.bytes, &theirs.bytes).hunks);
    hunks.sort_by_key(|hunk| (hunk.at, hunk.old.len()));
    // Hunks that overlap can't be applied.
    Delta { hunks }.apply(&base.bytes).map(Content::file)
}

/// Appends `lines`. `None` if that would join them to an unterminated last line.
fn push_lines(text: &mut Vec<u8>, lines: &[u8]) -> Option<()> {
    if !lines.is_empty() && text.last().is_some_and(|&last| last != b'\n') {
        return None;
    }
    text.extend_from_slice(lines);
    Some(())
}

/// The length of the whole lines that both start with.
fn common_lines(old: &[u8], new: &[u8]) -> usize {
    let same = old.iter().zip(new).take_while(|(old, new)| old == new).count();
    old[..same].iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1)
}

fn lines(bytes: &[u8]) -> Vec<&[u8]> {
    bytes.split_inclusive(|&byte| byte == b'\n').collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_delta_leads_both_ways() {
        let versions =
            ["", "a", "a\n", "a\nb", "b\na\nc\n", "x\na\nb\ny\nc\n\n"].map(str::as_bytes);
        for old in versions {
            for new in versions {
                let delta = Delta::between(old, new);
                assert_eq!(delta.apply(old).unwrap(), new);
                assert_eq!(delta.reversed().apply(new).unwrap(), old);
            }
        }
    }

    #[test]
    fn merging() {
        let file = |text: &str| Content::file(text.into());
        for (base, ours, theirs, expected) in [
            ("a\nb\n", "a\nb\nc\n", "a\n", Some("a\nc\n")),
            ("a\n", "a\nb\n", "a\nc\n", Some("a\nb\nc\n")),
            ("a\nb\nc\n", "A\nb\nc\n", "a\nb\nC\n", Some("A\nb\nC\n")),
            ("a\nb\n", "a\nB\n", "a\n", None),
            ("a\nb\n", "a\nb\nc\n", "a", None),
        ] {
            assert_eq!(
                merge(&file(base), &file(ours), &file(theirs)),
                expected.map(file),
                "{ours}"
            );
        }
    }
}
