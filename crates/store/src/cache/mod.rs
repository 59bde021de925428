//! The cache: a folder of segments, each a small search index that is written once.
//!
//! A segment records the stamp of every file in it. A record counts only while its file still has
//! that stamp, so a changed file costs one new segment, a deleted one costs nothing, and no process
//! needs a lock: whatever is missing, half-written or damaged is simply read again from the files.
//!
//! A process opens the [`Cache`] through [`with`], marks the records that still hold, adds what is
//! missing through a [`Builder`], and then searches the [`Index`].

mod block;
mod builder;
mod compaction;
mod doc;
mod folder;
mod index;
mod links;
mod record;
mod segment;
mod terms;
#[cfg(test)]
mod tests;

pub(crate) use block::{load_value, read_at, save_value};
pub(crate) use builder::{Builder, Document, Label};
pub(crate) use compaction::Compaction;
pub(crate) use doc::{Doc, EntryDoc, Flags, LinkHash, MessageDoc};
pub(crate) use folder::{Cache, RecordId, SegmentWriter, with};
pub(crate) use index::{Index, Pointer};
pub(crate) use record::{ChunkEnd, FileRecord};
pub(crate) use segment::Segment;
