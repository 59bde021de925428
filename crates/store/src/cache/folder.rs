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
    if let Answer::Sound(value) = read(Cache::open(folder, root)) {
        return value;
    }

    for path in files_in(folder) {
        segment::delete(&path);
    }
    match read(Cache::empty(folder, root)) {
        // Damage in what was only just written is past mending.
        Answer::Sound(value) | Answer::Damaged(value) => value,
    }
}

pub(crate) struct Cache<'a> {
    target: Target<'a>,
    pub(super) segments: Vec<Segment>,
}

/// Which record of which segment. It holds until the cache is compacted.
#[derive(Clone, Copy)]
pub(crate) struct RecordId {
    segment: usize,
    number: usize,
}

impl<'a> Cache<'a> {
    fn empty(folder: &'a Path, root: &'a Path) -> Self {
        Self { target: Target { folder, root, started: SystemTime::now() }, segments: Vec::new() }
    }

    fn open(folder: &'a Path, root: &'a Path) -> Self {
        let mut cache = Self::empty(folder, root);
        cache.segments = files_in(folder).filter_map(Segment::open).collect();

        // The largest first, so that of two equal records the same one is kept by every process.
        cache.segments.sort_by(|one, other| {
            other.bytes().cmp(&one.bytes()).then_with(|| one.path().cmp(other.path()))
        });
        cache
    }

    /// When it was opened, which is before any file was looked at.
    pub(crate) fn started(&self) -> SystemTime {
        self.target.started
    }

    pub(crate) fn segments_mut(&mut self) -> impl Iterator<Item = &mut Segment> {
        self.segments.iter_mut()
    }

    /// Every record, live or not.
    pub(crate) fn records(&self) -> impl Iterator<Item = (RecordId, &FileRecord)> {
        self.segments.iter().map(Segment::records).enumerate().flat_map(|(segment, records)| {
            let numbered = records.iter().enumerate();
            numbered.map(move |(number, record)| (RecordId { segment, number }, record))
        })
    }

    /// Says that a record still matches its file.
    pub(crate) fn keep(&mut self, id: RecordId) {
        self.segments[id.segment].keep(id.number);
    }

    /// Writes what `builder` holds as a new segment.
    pub(crate) fn add(&mut self, builder: Builder) {
        self.segments.extend(self.target.write(builder));
    }

    pub(crate) fn target(&self) -> Target<'a> {
        self.target
    }

    /// Takes in segments that were written through its [`Target`].
    pub(crate) fn adopt(&mut self, segments: Vec<Segment>) {
        self.segments.extend(segments);
    }

    pub(crate) fn into_index(self) -> Index {
        Index::new(self.segments)
    }
}

/// Where a cache's new segments go. Threads can share it.
#[derive(Clone, Copy)]
pub(crate) struct Target<'a> {
    folder: &'a Path,
    root: &'a Path,
    /// Every file is read after this, so it is the time at which a new segment is known good.
    started: SystemTime,
}

impl Target<'_> {
    /// Writes a new segment, unless `builder` is empty.
    pub(crate) fn write(self, builder: Builder) -> Option<Segment> {
        if builder.is_empty() {
            return None;
        }
        folders::create(self.folder, self.root);

        let now = memkit_pack::nanoseconds(SystemTime::now());
        let name = format!("{now:x}-{:x}", std::process::id());
        Some(builder.finish(self.folder.join(name), self.started))
    }
}

fn files_in(folder: &Path) -> impl Iterator<Item = PathBuf> {
    disk::entries(folder).map(|entry| entry.path())
}
