//! One file of the cache. Opening it reads only the header and the documents.
//!
//! In order it holds the entries, the triggers, the buckets of terms, the documents, the [`Header`]
//! and the [`Footer`]. Only the footer is ever rewritten.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use bytemuck::Zeroable;
use memkit_core::{Entry, Problem, When};
use memkit_pack::nanoseconds;
use serde::{Deserialize, Serialize};

use super::block::{self, BlockRange, BlockReader, CHECKSUM_BYTES, Checksum, Content};
use super::doc::Doc;
use super::record::FileRecord;
use super::terms::{self, Term};

const FOOTER_BYTES: u64 = (size_of::<Footer>() + CHECKSUM_BYTES) as u64;

pub(crate) struct Segment {
    pub(super) path: PathBuf,
    pub(super) bytes: u64,
    reader: BlockReader,
    header: Header,
    footer: Footer,
    /// The documents of all its records, dead ones too.
    pub(super) docs: Vec<Doc>,
    /// For each record, whether it still matches its file. Each process finds that out anew.
    live: Vec<bool>,
    /// Set if a later process could mistake one of its dead records for live. The next compaction
    /// then rewrites the segment, however few records are dead.
    pub needs_rewrite: bool,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Header {
    pub records: Vec<FileRecord>,
    /// The checksum of the documents, which follow the last bucket.
    docs_checksum: Checksum,
    pub problems: Vec<RecordProblem>,
    /// A list of [`DocTriggers`], where any document has triggers.
    pub triggers: BlockRange,
    /// The offset of each bucket, and the end of the last.
    pub buckets: Vec<u32>,
}

/// The footer has a fixed size, so that it can be found from the end of the file.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Footer {
    #[serde(with = "postcard::fixint::le")]
    header_length: u64,
    /// When the records were last known to match their files, in nanoseconds since 1970.
    #[serde(with = "postcard::fixint::le")]
    verified: u64,
}

/// What was wrong with the file of a record.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct RecordProblem {
    pub record: u32,
    pub problem: Problem,
}

/// An entry's triggers, kept apart so that all can be tried without reading any entry.
#[derive(Serialize, Deserialize)]
pub(super) struct DocTriggers {
    pub doc: u32,
    pub triggers: When,
}

/// A record that still matches its file.
pub(super) struct LiveRecord<'a> {
    pub number: u32,
    pub record: &'a FileRecord,
    /// The numbers of its documents within the segment.
    pub docs: Range<u32>,
}

/// Opening, creating and deleting the file.
impl Segment {
    /// Opens a segment, with no record live yet.
    ///
    /// A file that isn't a whole segment is deleted. If another process is still writing it, that
    /// costs the next one a little time and nothing else.
    pub(super) fn open(path: PathBuf) -> Option<Self> {
        let bytes = path.metadata().ok().filter(fs::Metadata::is_file)?.len();
        let reader = BlockReader::new(Content::File(File::open(&path).ok()?));

        let segment = Self::read(&path, reader, bytes);
        if segment.is_none() {
            delete(&path);
        }
        segment
    }

    /// Reads backwards from the end of a file of `bytes`, since each part locates the one before.
    fn read(path: &Path, reader: BlockReader, bytes: u64) -> Option<Self> {
        let footer_start = bytes.checked_sub(FOOTER_BYTES)?;
        let footer: Footer = reader.value_at(footer_start, FOOTER_BYTES)?;

        let header_start = footer_start.checked_sub(footer.header_length)?;
        let header: Header = reader.value_at(header_start, footer.header_length)?;

        let docs_start = *header.buckets.last()?;
        let count = header.records.iter().map(|record| record.docs as usize).sum();
        let mut docs = vec![Doc::zeroed(); count];
        let doc_bytes = bytemuck::cast_slice_mut(&mut docs);
        reader.fill(docs_start.into(), doc_bytes)?;
        if block::checksum(doc_bytes) != header.docs_checksum {
            return None;
        }

        let live = vec![false; header.records.len()];
        let path = path.to_owned();
        Some(Self { path, bytes, reader, header, footer, docs, live, needs_rewrite: false })
    }

    /// Ends `file` with the documents, the header and a footer, and tries to save it. Where it
    /// can't be saved, it still serves this process. All its records are live.
    pub(super) fn create(
        path: PathBuf,
        mut file: Vec<u8>,
        docs: Vec<Doc>,
        mut header: Header,
        verified: SystemTime,
    ) -> Self {
        let doc_bytes = bytemuck::cast_slice(&docs);
        file.extend_from_slice(doc_bytes);
        header.docs_checksum = block::checksum(doc_bytes);

        let header_length = block::append(&mut file, &header).length.into();
        let footer = Footer { header_length, verified: nanoseconds(verified) };
        block::append(&mut file, &footer);

        let bytes = file.len() as u64;
        let reader = BlockReader::new(match save(&path, &file) {
            Ok(saved) => Content::File(saved),
            Err(_) => Content::Memory(file),
        });
        let live = vec![true; header.records.len()];
        Self { path, bytes, reader, header, footer, docs, live, needs_rewrite: false }
    }

    pub(super) fn delete(self) {
        delete(&self.path);
    }

    /// Whether any block that was read so far was damaged.
    pub(super) fn is_damaged(&self) -> bool {
        self.reader.is_damaged()
    }
}

/// Tracking which records are live.
impl Segment {
    pub(crate) fn records(&self) -> &[FileRecord] {
        &self.header.records
    }

    /// Marks the record `number` as live: it still matches its file.
    pub(crate) fn keep(&mut self, number: usize) {
        self.live[number] = true;
    }

    /// The records that weren't kept.
    pub(crate) fn dead_records(&self) -> impl Iterator<Item = &FileRecord> {
        let records = self.header.records.iter().zip(&self.live);
        records.filter(|(_, is_live)| !**is_live).map(|(record, _)| record)
    }

    pub(super) fn live_records(&self) -> impl Iterator<Item = LiveRecord<'_>> {
        let numbered = (0..).zip(&self.header.records).scan(0, |next_doc, (number, record)| {
            let docs = *next_doc..*next_doc + record.docs;
            *next_doc = docs.end;
            Some(LiveRecord { number, record, docs })
        });
        numbered.filter(|record| self.live[record.number as usize])
    }

    pub(super) fn has_live_records(&self) -> bool {
        self.live.contains(&true)
    }

    /// The dead fraction of the segment, from 0 to 1. Each record and each document counts as one.
    pub(super) fn dead_share(&self) -> f32 {
        let dead: u32 = self.dead_records().map(|record| record.docs + 1).sum();
        let all: u32 = self.records().iter().map(|record| record.docs + 1).sum();
        dead as f32 / all as f32
    }

    /// When its records were last known to match the content of their files.
    pub(crate) fn verified(&self) -> SystemTime {
        UNIX_EPOCH + Duration::from_nanos(self.footer.verified)
    }

    /// Tells later processes that the records matched the content of their files at `time`.
    pub(crate) fn mark_verified(&self, time: SystemTime) {
        // If this fails, the next process only compares the files again.
        _ = self.write_footer(Footer { verified: nanoseconds(time), ..self.footer });
    }

    fn write_footer(&self, footer: Footer) -> io::Result<()> {
        let mut bytes = Vec::new();
        block::append(&mut bytes, &footer);

        let mut file = OpenOptions::new().write(true).open(&self.path)?;
        file.seek(SeekFrom::Start(self.bytes - FOOTER_BYTES))?;
        file.write_all(&bytes)
    }
}

/// Reading the content. A damaged block reads as missing.
impl Segment {
    pub(super) fn entry(&self, doc: &Doc) -> Option<Entry> {
        self.reader.value(doc.entry)
    }

    pub(super) fn triggers(&self) -> Vec<DocTriggers> {
        self.reader.value(self.header.triggers).unwrap_or_default()
    }

    pub(super) fn live_problems(&self) -> impl Iterator<Item = &RecordProblem> {
        self.header.problems.iter().filter(|problem| self.live[problem.record as usize])
    }

    /// Calls `read` with what is stored under a term or an affix, if anything is.
    pub(super) fn lookup(&self, name: &str, mut read: impl FnMut(&[u8])) {
        self.visit_bucket(terms::bucket_of(name, self.bucket_count()), |term| {
            if term.name == name {
                read(term.value);
            }
        });
    }

    /// Calls `visit` with every term and affix.
    pub(super) fn visit_terms(&self, mut visit: impl FnMut(Term)) {
        for bucket in 0..self.bucket_count() {
            self.visit_bucket(bucket, &mut visit);
        }
    }

    fn bucket_count(&self) -> usize {
        self.header.buckets.len() - 1
    }

    fn visit_bucket(&self, bucket: usize, mut visit: impl FnMut(Term)) {
        let start = self.header.buckets[bucket];
        let length = self.header.buckets[bucket + 1] - start;
        let Some(block) = self.reader.block(start.into(), length.into()) else { return };

        for term in postcard::from_bytes::<Vec<Term>>(&block).unwrap_or_default() {
            visit(term);
        }
    }
}

/// Writes a new file, and keeps it open so that it can be read even if another process deletes it.
fn save(path: &Path, bytes: &[u8]) -> io::Result<File> {
    let mut file = OpenOptions::new().read(true).write(true).create_new(true).open(path)?;
    file.write_all(bytes)?;
    Ok(file)
}

pub(super) fn delete(path: &Path) {
    // Another process may have deleted it already. If it stays, the next process checks it again.
    _ = fs::remove_file(path);
}
