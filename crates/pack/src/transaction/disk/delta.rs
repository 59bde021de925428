//! The lines in which two versions of a file differ.
//!
//! The journal keeps these rather than whole files, so an entry in a long diary costs it a few
//! lines. [`merge`] differs from git's in one way: changes that only touch, such as two appends,
//! are no conflict.

use std::time::{Duration, Instant};

use encoding_rs::{UTF_16BE, UTF_16LE};
use serde::{Deserialize, Serialize};
use similar::{Algorithm, DiffTag};

use super::content::{Content, Form};

/// After this long a diff is finished roughly, which makes it larger but never wrong.
const DIFF_TIMEOUT: Duration = Duration::from_secs(1);
/// An entry may take an empty line with it from either side, which moves its neighbour this far.
const SLACK_BYTES: usize = 4;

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
        self.hunks.iter().map(|hunk| readable(&hunk.new)).collect()
    }

    pub(crate) fn removed_text(&self) -> String {
        self.hunks.iter().map(|hunk| readable(&hunk.old)).collect()
    }

    /// Overwrites the text with zeros. What is left tells where the file changed, and by how much.
    pub(crate) fn blank(&mut self) {
        for hunk in &mut self.hunks {
            hunk.old.fill(0);
            hunk.new.fill(0);
        }
    }

    pub(crate) fn is_blank(&self) -> bool {
        self.hunks.iter().flat_map(|hunk| hunk.old.iter().chain(&hunk.new)).all(|&byte| byte == 0)
    }

    /// Takes this delta out of `now`, a version that the `later` deltas, oldest first, have led to.
    /// Those may be blank, so each hunk is found by its content, near where they have moved it.
    /// `None` if one of its lines has changed since.
    pub(crate) fn revert_by_content(&self, now: &[u8], later: &[&Self]) -> Option<Vec<u8>> {
        let mut hunks = Vec::new();
        for hunk in self.reversed().hunks {
            let expected = later.iter().fold(hunk.at, |at, delta| delta.moved(at));
            let at = if hunk.old.is_empty() {
                line_starts(now).min_by_key(|start| start.abs_diff(expected))?
            } else {
                find_near(now, &hunk.old, expected)?
            };
            hunks.push(Hunk { at, ..hunk });
        }
        Self { hunks }.apply(now)
    }

    /// Where the byte `at` of the old version is in the new one, or was if it is gone.
    fn moved(&self, at: usize) -> usize {
        let mut moved = at;
        for hunk in self.hunks.iter().take_while(|hunk| hunk.at < at) {
            moved = moved + hunk.new.len() - hunk.old.len().min(at - hunk.at);
        }
        moved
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

/// Where `text` has the lines `wanted`: at about `expected`, or else in just one place.
fn find_near(text: &[u8], wanted: &[u8], expected: usize) -> Option<usize> {
    let found: Vec<usize> =
        line_starts(text).filter(|&at| text[at..].starts_with(wanted)).collect();
    let nearest = found.iter().copied().min_by_key(|at| at.abs_diff(expected))?;
    (found.len() == 1 || nearest.abs_diff(expected) <= SLACK_BYTES).then_some(nearest)
}

fn line_starts(text: &[u8]) -> impl Iterator<Item = usize> {
    let ends = text.iter().enumerate().filter(|(_, byte)| **byte == b'\n');
    [0].into_iter().chain(ends.map(|(at, _)| at + 1))
}

/// The text of a hunk, for searching. A hunk of UTF-16 may start in the middle of a character and
/// has no mark of its byte order, so it is given in both readings.
fn readable(bytes: &[u8]) -> String {
    if !bytes.contains(&0) {
        return String::from_utf8_lossy(bytes).into_owned();
    }
    let little_endian = UTF_16LE.decode(bytes.strip_prefix(&[0]).unwrap_or(bytes)).0;
    let big_endian = UTF_16BE.decode(bytes).0;
    format!("{little_endian}\n{big_endian}\n")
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
    fn a_delta_is_reverted_behind_a_blank_one() {
        for (before, after, now, expected) in [
            ("b\n", "b\na\n", "a\n", Some("")),
            ("#\n\nb\n", "#\n\nb\n\na\n", "#\n\na\n", Some("#\n")),
            ("b\nx\na\ny\n", "b\nx\ny\n", "x\ny\n", Some("x\na\ny\n")),
            (
                "b\na\nlong line\n",
                "b\na\nlong line\na\n",
                "a\nlong line\na\n",
                Some("a\nlong line\n"),
            ),
            ("b\na\n", "b\nA\n", "A\n", Some("a\n")),
            ("b\n", "b\na\n", "c\n", None),
        ] {
            let mut erasure = Delta::between(after.as_bytes(), now.as_bytes());
            erasure.blank();
            let delta = Delta::between(before.as_bytes(), after.as_bytes());
            let reverted = delta.revert_by_content(now.as_bytes(), &[&erasure]);
            assert_eq!(reverted.as_deref(), expected.map(str::as_bytes), "{after:?}");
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
