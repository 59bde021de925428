//! The [`Cache`]: the segments in one folder, while they are being brought up to date.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use memkit_core::disk;

use super::builder::Builder;
use super::index::{Answer, Index};
use super::record::FileRecord;
use super::segment::{self, Segment};
use crate::folders;

/// Runs `read` on the cache in `folder`, which belongs to the project at `root`. If it meets
/// damage, the folder is emptied and it runs once more.
pub(crate) fn with<T>(folder: &Path, root: &Path, mut read: impl FnMut(Cache) -> Answer<T>) -> T {
    let answer = read(Cache::open(folder, root));
    if !answer.is_damaged {
        return answer.value;
    }

    for path in files_in(folder) {
        segment::delete(&path);
    }
    // Damage to a cache that was only just written can't be repaired by another attempt.
    read(Cache::empty(folder, root)).value
}

pub(crate) struct Cache<'a> {
    pub writer: SegmentWriter<'a>,
    pub segments: Vec<Segment>,
}

/// Identifies a record by its segment and position. Valid until the cache is compacted.
#[derive(Clone, Copy)]
pub(crate) struct RecordId {
    segment: usize,
    number: usize,
}

impl<'a> Cache<'a> {
    fn empty(folder: &'a Path, root: &'a Path) -> Self {
        Self {
            writer: SegmentWriter { folder, root, started: SystemTime::now() },
            segments: Vec::new(),
        }
    }

    fn open(folder: &'a Path, root: &'a Path) -> Self {
        let mut cache = Self::empty(folder, root);
        cache.segments = files_in(folder).filter_map(Segment::open).collect();

        // The largest first, so that of two equal records the same one is kept by every process.
        cache.segments.sort_by(|a, b| b.bytes.cmp(&a.bytes).then_with(|| a.path.cmp(&b.path)));
        cache
    }

    /// Every record, live or not.
    pub(crate) fn records(&self) -> impl Iterator<Item = (RecordId, &FileRecord)> {
        self.segments.iter().map(Segment::records).enumerate().flat_map(|(segment, records)| {
            let numbered = records.iter().enumerate();
            numbered.map(move |(number, record)| (RecordId { segment, number }, record))
        })
    }

    /// Marks a record as live: it still matches its file.
    pub(crate) fn keep(&mut self, id: RecordId) {
        self.segments[id.segment].keep(id.number);
    }

    /// Writes what `builder` holds as a new segment.
    pub(crate) fn add(&mut self, builder: Builder) {
        self.segments.extend(self.writer.write(builder));
    }

    pub(crate) fn into_index(self) -> Index {
        Index::new(self.segments)
    }
}

/// Writes a cache's new segments. Threads can share it.
#[derive(Clone, Copy)]
pub(crate) struct SegmentWriter<'a> {
    folder: &'a Path,
    root: &'a Path,
    /// When the cache was opened. Every file is read later, so new segments count as verified then.
    pub started: SystemTime,
}

impl SegmentWriter<'_> {
    /// Writes a new segment, unless `builder` is empty.
    pub(crate) fn write(self, builder: Builder) -> Option<Segment> {
        if builder.is_empty() {
            return None;
        }
        let folder = folders::create(self.folder.to_owned(), self.root);

        let now = memkit_pack::nanoseconds(SystemTime::now());
        let name = format!("{now:x}-{:x}", std::process::id());
        Some(builder.finish(folder.join(name), self.started))
    }
}

fn files_in(folder: &Path) -> impl Iterator<Item = PathBuf> {
    disk::entries(folder).map(|entry| entry.path())
}
