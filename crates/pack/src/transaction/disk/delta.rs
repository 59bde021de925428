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
const PATIENCE: Duration = Duration::from_secs(1);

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
        let old_lines = lines(&old[start..]);
        let new_lines = lines(&new[start..]);
        let deadline = Some(Instant::now() + PATIENCE);
        let steps = similar::capture_diff_slices_deadline(
            Algorithm::Myers,
            &old_lines,
            &new_lines,
            deadline,
        );

        let mut hunks = Vec::new();
        let mut at = start;
        for step in steps {
            let taken = &old_lines[step.old_range()];
            if step.tag() != DiffTag::Equal {
                hunks.push(Hunk {
                    at,
                    old: taken.concat(),
                    new: new_lines[step.new_range()].concat(),
                });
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

    pub(crate) fn takes_out(&self) -> bool {
        self.hunks.iter().any(|hunk| !hunk.old.is_empty())
    }

    /// The way back from the new version to the old.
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

    /// How many bytes it takes out and puts in.
    pub(crate) fn size(&self) -> usize {
        self.hunks.iter().map(|hunk| hunk.old.len() + hunk.new.len()).sum()
    }
}

/// `base` with the changes that made `one` of it, and those that made `other`. `None` if they both
/// change one line, or if one removes the file that the other changes.
pub(crate) fn merge(base: &Content, one: &Content, other: &Content) -> Option<Content> {
    if one == base || one == other {
        return Some(other.clone());
    }
    if other == base {
        return Some(one.clone());
    }
    if [base, one, other].iter().any(|content| content.form != Form::File) {
        return None;
    }

    let mut hunks = Delta::between(&base.bytes, &one.bytes).hunks;
    hunks.extend(Delta::between(&base.bytes, &other.bytes).hunks);
    hunks.sort_by_key(|hunk| (hunk.at, hunk.old.len()));
    // Hunks that overlap can't be applied.
    Delta { hunks }.apply(&base.bytes).map(Content::file)
}

/// `None` if that would join `lines` to a last line that has no end.
fn push_lines(text: &mut Vec<u8>, lines: &[u8]) -> Option<()> {
    if !lines.is_empty() && text.last().is_some_and(|&last| last != b'\n') {
        return None;
    }
    text.extend_from_slice(lines);
    Some(())
}

/// The length of the whole lines that both start with.
fn common_lines(one: &[u8], other: &[u8]) -> usize {
    let same = one.iter().zip(other).take_while(|(one, other)| one == other).count();
    one[..same].iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1)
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
        for (base, one, other, expected) in [
            ("a\nb\n", "a\nb\nc\n", "a\n", Some("a\nc\n")),
            ("a\n", "a\nb\n", "a\nc\n", Some("a\nb\nc\n")),
            ("a\nb\nc\n", "A\nb\nc\n", "a\nb\nC\n", Some("A\nb\nC\n")),
            ("a\nb\n", "a\nB\n", "a\n", None),
            ("a\nb\n", "a\nb\nc\n", "a", None),
        ] {
            assert_eq!(merge(&file(base), &file(one), &file(other)), expected.map(file), "{one}");
        }
    }
}
