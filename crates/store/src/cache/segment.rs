//! One file of the cache: blocks that each end in a checksum, and that are read only when needed.
//!
//! In order: the entries, the triggers, the buckets of terms, the documents, the [`Header`], and a
//! footer with the header's length and the time up to which the records are known good.

use std::cell::Cell;
use std::fs::{self, File, OpenOptions};
use std::io::{Seek, SeekFrom, Write};
use std::path::PathBuf;

use bytemuck::{Pod, Zeroable};
use memkit_core::{Entry, Problem, Triggers, hash};
use memkit_rank::{Hit, Lengths};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// Seeds every checksum, so that another version's file reads as damaged. Raise the number with any
/// change to this format, or to how files become entries and terms.
const FORMAT: &str = concat!(env!("CARGO_PKG_VERSION"), "/4");
const CHECKSUM: usize = 8;
const FOOTER: u64 = 16 + CHECKSUM as u64;

/// One file, or one stretch of a transcript.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Record {
    #[serde(with = "postcard::fixint::le")]
    pub key: u64,
    #[serde(with = "postcard::fixint::le")]
    pub stamp: u64,
    /// A digest of the bytes read. For a transcript, of the last of them.
    #[serde(with = "postcard::fixint::le")]
    pub content: u64,
    /// How many documents it gave.
    pub docs: u32,
    /// For a transcript: the `content` of the stretch before, or 0, and where this one ends.
    pub previous: u64,
    pub end: (u64, u32),
}

pub(crate) mod flag {
    /// An index line that names a note.
    pub(crate) const POINTER: u16 = 1;
    pub(crate) const SUPERSEDED: u16 = 2;
    /// An open item that comes up by its triggers only, or one that is done.
    pub(crate) const UNRANKED: u16 = 4;
    pub(crate) const BY_USER: u16 = 8;
    pub(crate) const COMPACTION: u16 = 16;
}

/// What is kept in memory of each entry or message. Every process reads them all, so they are
/// stored just as they lie in memory.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Doc {
    /// What links call it. For a message, its id.
    pub name: u64,
    /// The name of its note or its successor. For a message, its offset in the transcript.
    pub link: u64,
    /// A [`memkit_core::Kind`], as a number.
    pub kind: u8,
    pub origin: u8,
    pub flags: u16,
    /// Minutes since 1970.
    pub moment: u32,
    /// Its place among the entries of its file. For a message, its line.
    pub order: u32,
    pub lengths: Lengths,
    pub entry: Place,
}

/// The offset and the length of a block.
pub(super) type Place = [u32; 2];

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Header {
    pub records: Vec<Record>,
    #[serde(skip)]
    pub docs: Vec<Doc>,
    /// The checksum of the documents, which follow the last bucket.
    docs_checksum: [u8; CHECKSUM],
    /// Each with the number of its record.
    pub problems: Vec<(u32, Problem)>,
    pub triggers: Place,
    /// The offset of each bucket, and the end of the last.
    pub buckets: Vec<u32>,
}

enum Content {
    File(File),
    Memory(Vec<u8>),
}

pub(crate) struct Segment {
    pub path: PathBuf,
    pub bytes: u64,
    pub header: Header,
    /// Which records still match their files.
    pub live: Vec<bool>,
    /// Whether it holds a record that looks current and isn't.
    pub must_go: bool,
    /// When its records were last compared with their files, in nanoseconds.
    pub verified: u64,
    header_length: u64,
    content: Content,
    damaged: Cell<bool>,
}

fn checksum(block: &[u8]) -> [u8; CHECKSUM] {
    (hash(block) ^ hash(FORMAT)).to_le_bytes()
}

/// Appends `value` to `file` as a block.
pub(super) fn append(file: &mut Vec<u8>, value: &impl Serialize) -> Place {
    let start = file.len();
    *file =
        postcard::to_extend(value, std::mem::take(file)).expect("cache types can be serialised");
    file.extend(checksum(&file[start..]));
    [start as u32, (file.len() - start) as u32]
}

pub(super) fn bucket_of(term: &str, buckets: usize) -> usize {
    hash(term) as usize % buckets
}

fn footer(header_length: u64, verified: u64) -> Vec<u8> {
    let mut footer = Vec::new();
    append(&mut footer, &[header_length, verified].map(u64::to_le_bytes));
    footer
}

impl Segment {
    /// Reads the header. A file that isn't a whole segment is deleted; if another process is still
    /// writing it, that costs the next one a little time and nothing else.
    pub(crate) fn open(path: PathBuf) -> Option<Self> {
        let bytes = path.metadata().ok().filter(fs::Metadata::is_file)?.len();
        let mut segment = Self::new(Content::File(File::open(&path).ok()?), path, bytes);
        let read = |segment: &Self| {
            let [length, verified] = segment
                .decode::<[[u8; 8]; 2]>(bytes.checked_sub(FOOTER)?, FOOTER)?
                .map(u64::from_le_bytes);
            let mut header: Header =
                segment.decode((bytes - FOOTER).checked_sub(length)?, length)?;
            header.docs =
                vec![Doc::zeroed(); header.records.iter().map(|record| record.docs as usize).sum()];
            let docs = bytemuck::cast_slice_mut(&mut header.docs);
            segment.read((*header.buckets.last()?).into(), docs)?;
            (checksum(docs) == header.docs_checksum).then_some((header, length, verified))
        };
        let Some(parts) = read(&segment) else { return segment.delete().then_some(segment) };
        (segment.header, segment.header_length, segment.verified) = parts;
        segment.live = vec![false; segment.header.records.len()];
        Some(segment)
    }

    /// Ends `file` with its documents and its header, and tries to save it.
    pub(crate) fn create(
        path: PathBuf,
        mut file: Vec<u8>,
        mut header: Header,
        verified: u64,
    ) -> Self {
        let docs = bytemuck::cast_slice(&header.docs);
        file.extend_from_slice(docs);
        header.docs_checksum = checksum(docs);
        let header_length = append(&mut file, &header)[1].into();
        file.extend(footer(header_length, verified));
        let bytes = file.len() as u64;
        let saved = OpenOptions::new()
            .read(true)
            .write(true)
            .create_new(true)
            .open(&path)
            .and_then(|mut saved| saved.write_all(&file).map(|()| saved));
        let content = saved.map_or(Content::Memory(file), Content::File);
        Self {
            live: vec![true; header.records.len()],
            header,
            header_length,
            verified,
            ..Self::new(content, path, bytes)
        }
    }

    fn new(content: Content, path: PathBuf, bytes: u64) -> Self {
        Self {
            path,
            bytes,
            header: Header::default(),
            live: Vec::new(),
            must_go: false,
            verified: 0,
            header_length: 0,
            content,
            damaged: Cell::new(false),
        }
    }

    /// Always `false`, for use where a segment is being dropped.
    pub(crate) fn delete(&self) -> bool {
        drop(fs::remove_file(&self.path));
        false
    }

    /// Records that every live record matched its file at `time`.
    pub(crate) fn mark_verified(&self, time: u64) {
        if let Ok(mut file) = OpenOptions::new().write(true).open(&self.path) {
            drop(
                file.seek(SeekFrom::Start(self.bytes - FOOTER))
                    .and_then(|_| file.write_all(&footer(self.header_length, time))),
            );
        }
    }

    pub(crate) fn is_damaged(&self) -> bool {
        self.damaged.get()
    }

    pub(crate) fn dead_share(&self) -> f32 {
        let weight = |dead_only: bool| {
            self.header
                .records
                .iter()
                .zip(&self.live)
                .filter(|(_, live)| !(dead_only && **live))
                .map(|(record, _)| record.docs + 1)
                .sum::<u32>() as f32
        };
        weight(true) / weight(false)
    }

    pub(crate) fn entry(&self, place: Place) -> Option<Entry> {
        self.decode(place[0].into(), place[1].into())
    }

    pub(crate) fn triggers(&self) -> Vec<(u32, Triggers)> {
        let [offset, length] = self.header.triggers;
        if length == 0 {
            Vec::new()
        } else {
            self.decode(offset.into(), length.into()).unwrap_or_default()
        }
    }

    /// Calls `read` with what is stored under `term`, if anything is.
    pub(crate) fn lookup(&self, term: &str, mut read: impl FnMut(&[u8])) {
        self.bucket(bucket_of(term, self.header.buckets.len() - 1), |name, value| {
            if name == term {
                read(value);
            }
        });
    }

    pub(crate) fn bucket(&self, number: usize, mut each: impl FnMut(&str, &[u8])) {
        let (start, end) = (self.header.buckets[number], self.header.buckets[number + 1]);
        let block = self.block(start.into(), (end - start).into()).unwrap_or_default();
        postcard::from_bytes::<Vec<(&str, &[u8])>>(&block)
            .unwrap_or_default()
            .into_iter()
            .for_each(|(name, value)| each(name, value));
    }

    fn decode<T: DeserializeOwned>(&self, offset: u64, length: u64) -> Option<T> {
        postcard::from_bytes(&self.block(offset, length)?)
            .inspect_err(|_| self.damaged.set(true))
            .ok()
    }

    fn block(&self, offset: u64, length: u64) -> Option<Vec<u8>> {
        let read = || {
            let mut block = vec![0; length as usize];
            self.read(offset, &mut block)?;
            let end = block
                .len()
                .checked_sub(CHECKSUM)
                .filter(|&end| checksum(&block[..end]) == block[end..])?;
            block.truncate(end);
            Some(block)
        };
        let block = read();
        self.damaged.set(self.damaged.get() || block.is_none());
        block
    }

    fn read(&self, offset: u64, bytes: &mut [u8]) -> Option<()> {
        match &self.content {
            Content::Memory(all) => {
                bytes.copy_from_slice(all.get(offset as usize..)?.get(..bytes.len())?)
            }
            Content::File(file) => read_at(file, offset, bytes).ok()?,
        }
        Some(())
    }
}

pub(crate) fn read_at(file: &File, offset: u64, bytes: &mut [u8]) -> std::io::Result<()> {
    #[cfg(unix)]
    std::os::unix::fs::FileExt::read_exact_at(file, bytes, offset)?;
    #[cfg(not(unix))]
    {
        let mut file = file;
        file.seek(SeekFrom::Start(offset))?;
        std::io::Read::read_exact(&mut file, bytes)?;
    }
    Ok(())
}

/// The hits in a stored list, where each document is given as the step from the one before.
pub(super) fn hits(mut list: &[u8]) -> impl Iterator<Item = (u32, Hit)> {
    let mut doc = 0;
    std::iter::from_fn(move || {
        let ((step, hit), rest) = postcard::take_from_bytes::<(u32, u32)>(list).ok()?;
        (list, doc) = (rest, doc + step);
        Some((doc, Hit(hit)))
    })
}
