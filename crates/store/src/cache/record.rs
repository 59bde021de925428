//! The [`FileRecord`]: what a run of documents was made from, so that a process can tell whether they
//! still hold.

use serde::{Deserialize, Serialize};

/// One file, or one stretch of a transcript.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct FileRecord {
    /// Tells its file from every other.
    #[serde(with = "postcard::fixint::le")]
    pub key: u64,
    /// A digest of the file's size and times when it was read.
    #[serde(with = "postcard::fixint::le")]
    pub stamp: u64,
    /// A digest of the bytes read. For a stretch, of the last of them, and never 0.
    #[serde(with = "postcard::fixint::le")]
    pub content: u64,
    /// How many documents it gave. The builder counts them.
    pub(super) docs: u32,
    /// For a stretch, the `content` of the one before it, or 0.
    previous: u64,
    /// For a stretch, where it ends.
    pub end: End,
}

/// Where a stretch of a transcript ends, which is where the next one starts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct End {
    pub offset: u64,
    /// How many lines stand before it.
    pub lines: u32,
}

impl FileRecord {
    pub(crate) fn of_file(key: u64, stamp: u64, content: u64) -> Self {
        Self { key, stamp, content, ..Self::default() }
    }

    /// The empty stretch at the start of a transcript, which its first stretch follows.
    pub(crate) fn start_of_transcript(key: u64) -> Self {
        Self { key, ..Self::default() }
    }

    /// The stretch that follows this one up to `end`, read while the file had `stamp`.
    pub(crate) fn next_stretch(&self, stamp: u64, content: u64, end: End) -> Self {
        Self { key: self.key, stamp, content, docs: 0, previous: self.content, end }
    }

    pub(crate) fn is_first_stretch(&self) -> bool {
        self.previous == 0
    }

    /// Whether this stretch starts where `other` ends.
    pub(crate) fn follows(&self, other: &Self) -> bool {
        self.previous == other.content && other.end < self.end
    }
}
