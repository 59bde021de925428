//! The [`FileRecord`]: what a run of documents was made from, so that a process can tell whether
//! they are still current.

use serde::{Deserialize, Serialize};

/// One file, or one chunk of a transcript.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct FileRecord {
    /// Identifies the file.
    #[serde(with = "postcard::fixint::le")]
    pub key: u64,
    /// A digest of the file's size and times when it was read.
    #[serde(with = "postcard::fixint::le")]
    pub stamp: u64,
    /// A digest of the bytes read. For a chunk it covers only the last bytes, and is never 0.
    #[serde(with = "postcard::fixint::le")]
    pub content: u64,
    /// How many documents the record owns. The builder sets this.
    pub(super) docs: u32,
    /// For a chunk, the `content` of the one before it, or 0.
    previous: u64,
    /// For a chunk, where it ends.
    pub end: ChunkEnd,
}

/// Where a chunk of a transcript ends, which is where the next one starts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct ChunkEnd {
    pub offset: u64,
    /// The number of lines before `offset`.
    pub lines: u32,
}

impl FileRecord {
    pub(crate) fn of_file(key: u64, stamp: u64, content: u64) -> Self {
        Self { key, stamp, content, ..Self::default() }
    }

    /// The empty chunk at the start of a transcript, which its first chunk follows.
    pub(crate) fn start_of_transcript(key: u64) -> Self {
        Self { key, ..Self::default() }
    }

    /// The chunk that follows this one up to `end`, read while the file had `stamp`.
    pub(crate) fn next_chunk(&self, stamp: u64, content: u64, end: ChunkEnd) -> Self {
        Self { key: self.key, stamp, content, docs: 0, previous: self.content, end }
    }

    pub(crate) fn is_first_chunk(&self) -> bool {
        self.previous == 0
    }

    /// Whether this chunk starts where `other` ends.
    pub(crate) fn follows(&self, other: &Self) -> bool {
        self.previous == other.content && other.end < self.end
    }
}
