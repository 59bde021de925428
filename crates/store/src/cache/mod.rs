//! The cache: a folder of segments, each a small search index that is written once.
//!
//! A segment records the stamp of every file in it. A record counts only while its file still has
//! that stamp, so a changed file costs one new segment, a deleted one costs nothing, and no process
//! needs a lock: whatever is missing, half-written or damaged is simply read again from the files.

mod builder;
mod index;
mod segment;

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

pub(crate) use builder::Builder;
pub(crate) use index::Index;
pub(crate) use segment::{Doc, Record, Segment, flag, read_at};

/// With more segments than this, the small ones are merged.
const MOST_SEGMENTS: usize = 6;
/// A merge takes no more bytes than this into memory.
const MERGE_BYTES: u64 = 16 << 20;

pub(crate) struct Cache {
    folder: PathBuf,
    /// The project that it belongs to.
    root: PathBuf,
    pub segments: Vec<Segment>,
    /// When the files were listed, in nanoseconds. It is what a new segment is known good for.
    pub started: u64,
}

/// Where a cache's new segments go. Threads can share it.
#[derive(Clone, Copy)]
pub(crate) struct Target<'a> {
    folder: &'a Path,
    root: &'a Path,
    started: u64,
}

pub(crate) fn nanoseconds(time: SystemTime) -> u64 {
    time.duration_since(UNIX_EPOCH).map_or(0, |since| since.as_nanos() as u64)
}

/// Runs `read` on the cache in `folder`. If that reports damage, it runs again on an empty one.
pub(crate) fn with<T>(folder: &Path, root: &Path, mut read: impl FnMut(Cache) -> (T, bool)) -> T {
    let empty = || Cache {
        folder: folder.to_owned(),
        root: root.to_owned(),
        segments: Vec::new(),
        started: nanoseconds(SystemTime::now()),
    };
    let paths = || fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut cache = empty();
    cache.segments = paths().filter_map(Segment::open).collect();
    // The largest first, so that of two equal records the same one is kept by every process.
    cache
        .segments
        .sort_by(|one, other| other.bytes.cmp(&one.bytes).then_with(|| one.path.cmp(&other.path)));
    if let (value, false) = read(cache) {
        return value;
    }
    paths().for_each(|path| drop(fs::remove_file(path)));
    read(empty()).0
}

impl Target<'_> {
    /// Where the segment can't be saved, it still serves this process.
    pub(crate) fn write(self, builder: Builder) -> Option<Segment> {
        if builder.is_empty() {
            return None;
        }
        crate::folders::create(self.folder, self.root);
        let name = format!("{:x}-{:x}", nanoseconds(SystemTime::now()), std::process::id());
        Some(builder.finish(self.folder.join(name), self.started))
    }
}

impl Cache {
    pub(crate) fn target(&self) -> Target<'_> {
        Target { folder: &self.folder, root: &self.root, started: self.started }
    }

    pub(crate) fn add(&mut self, builder: Builder) {
        self.segments.extend(self.target().write(builder));
    }

    /// Deletes or rewrites the segments that are mostly dead, or with `thorough` that hold anything
    /// dead, and merges small ones when there are many.
    pub(crate) fn compact(&mut self, thorough: bool) {
        self.segments.retain(|segment| segment.live.contains(&true) || segment.delete());
        while let Some(at) = self.segments.iter().position(|segment| {
            segment.must_go || segment.dead_share() > if thorough { 0.0 } else { 0.7 }
        }) {
            let old = self.segments.swap_remove(at);
            if !self.merge(vec![old]) {
                return;
            }
        }
        if self.segments.len() > MOST_SEGMENTS {
            self.segments.sort_by_key(|segment| std::cmp::Reverse(segment.bytes));
            let mut total = 0;
            let joins = |(taken, segment): &(usize, &Segment)| {
                let small = *taken < 2 || segment.bytes <= 2 * total;
                total += segment.bytes;
                small && total <= MERGE_BYTES
            };
            let count = self.segments.iter().rev().enumerate().take_while(joins).count();
            if count > 1 {
                let old = self.segments.split_off(self.segments.len() - count);
                self.merge(old);
            }
        }
    }

    /// Replaces `old` by one segment. If they turn out to be damaged they stay, to say so.
    fn merge(&mut self, old: Vec<Segment>) -> bool {
        let mut builder = Builder::default();
        old.iter().for_each(|segment| builder.copy_live(segment));
        if old.iter().any(Segment::is_damaged) {
            self.segments.extend(old);
            return false;
        }
        self.add(builder);
        old.iter().for_each(|segment| _ = segment.delete());
        true
    }
}
