//! Keeps the cache small and its segments few.
//!
//! A new segment is written before the old ones are deleted. A process that is killed in between
//! leaves two copies of some records, of which the next process keeps one.

use std::cmp::Reverse;

use super::builder::Builder;
use super::folder::Cache;
use super::segment::Segment;

/// With more segments than this, the small ones are merged.
const MAX_SEGMENTS: usize = 6;
/// A merge takes no more bytes than this into memory.
const MERGE_BYTES: u64 = 16 << 20;

/// A segment up to this size is always cheap enough to merge.
const SMALL_BYTES: u64 = 1 << 20;

/// Which segments are rewritten without their dead records.
#[derive(Clone, Copy)]
pub(crate) enum Compaction {
    /// Only segments that are mostly dead, so that a hook seldom pays for a rewrite.
    Light,
    /// Every segment with a dead record.
    Thorough,
}

impl Compaction {
    fn rewrites(self, segment: &Segment) -> bool {
        let dead_share_allowed = match self {
            Self::Light => 0.7,
            Self::Thorough => 0.0,
        };
        segment.needs_rewrite || segment.dead_share() > dead_share_allowed
    }
}

/// A segment turned out to be damaged while it was copied.
struct Damaged;

impl Cache<'_> {
    /// Deletes dead segments, rewrites partly dead ones, and merges small ones if there are many.
    /// Call it only after every current record has been marked with `keep`.
    pub(crate) fn compact(&mut self, compaction: Compaction) {
        for dead in self.segments.extract_if(.., |segment| !segment.has_live_records()) {
            dead.delete();
        }

        while let Some(at) = self.segments.iter().position(|segment| compaction.rewrites(segment)) {
            let old = self.segments.swap_remove(at);
            if self.merge(vec![old]).is_err() {
                return;
            }
        }

        if self.segments.len() > MAX_SEGMENTS {
            self.merge_smallest();
        }
    }

    fn merge_smallest(&mut self) {
        self.segments.sort_by_key(|segment| Reverse(segment.bytes));
        let count = count_to_merge(self.segments.iter().rev().map(|segment| segment.bytes));
        if count > 1 {
            let old = self.segments.split_off(self.segments.len() - count);
            // Nothing is left to do either way, and the index will report any damage.
            _ = self.merge(old);
        }
    }

    /// Replaces `old` by one segment. Damaged ones stay, so that the index reports the damage and
    /// the cache is rebuilt.
    fn merge(&mut self, old: Vec<Segment>) -> Result<(), Damaged> {
        let mut builder = Builder::default();
        for segment in &old {
            builder.copy_live(segment);
        }
        if old.iter().any(Segment::is_damaged) {
            self.segments.extend(old);
            return Err(Damaged);
        }

        self.add(builder);
        for segment in old {
            segment.delete();
        }
        Ok(())
    }
}

/// How many segments to merge, given their sizes from the smallest up. Past the small ones, one
/// joins only if it is at most twice all those before it, so a large one is seldom rewritten.
fn count_to_merge(sizes: impl Iterator<Item = u64>) -> usize {
    let mut count = 0;
    let mut total = 0;
    for bytes in sizes {
        let is_small = count == 0 || bytes <= SMALL_BYTES.max(2 * total);
        if !is_small || total + bytes > MERGE_BYTES {
            break;
        }
        count += 1;
        total += bytes;
    }
    count
}
