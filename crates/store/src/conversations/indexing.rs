//! Brings the cache up to date with the transcripts, reading only what was appended.
//!
//! The cache holds terms and offsets, not the text. Each record is one chunk of a transcript and
//! names the chunk before it, so a transcript's records form a chain back to its start.

use std::cmp::Reverse;
use std::fs::File;

use memkit_agent::transcript::{Message, Position, Speaker, Transcript};
use memkit_core::{Moment, hash, paths};
use memkit_rank::Field;
use rapidhash::fast::RapidHashMap;

use crate::cache::{
    self, Builder, Cache, ChunkEnd, Compaction, Doc, Document, FileRecord, Flags, Index,
    MessageDoc, RecordId,
};
use crate::freshness::Stamp;

/// A long transcript is recorded in chunks of this many bytes, which bounds memory.
const CHUNK_BYTES: u64 = 8 << 20;
/// The bytes before a chunk's end that show whether the file is still the one that was read.
const CHECKED_BYTES: u64 = 4096;

/// How much may be read to bring the index up to date.
#[derive(Clone, Copy)]
pub enum IndexBudget<'a> {
    /// Everything. The callback gets the bytes done and the total.
    All(&'a dyn Fn(u64, u64)),
    /// About this many bytes, of the newest transcripts first.
    AtMost(u64),
}

/// A chunk that the cache holds.
#[derive(Clone, Copy)]
struct CachedChunk {
    id: RecordId,
    record: FileRecord,
}

/// A transcript that goes on past what the cache holds of it.
struct Unread<'a> {
    transcript: &'a Transcript,
    stamp: u64,
    /// The last chunk that was read.
    last: FileRecord,
}

pub(super) fn refresh(mut cache: Cache, transcripts: &[Transcript], effort: IndexBudget) -> Index {
    let mut unread = keep_current(&mut cache, transcripts);
    unread.sort_by_key(|unread| Reverse(unread.transcript.modified()));
    catch_up(&mut cache, unread, effort);

    cache.compact(match effort {
        IndexBudget::All(_) => Compaction::Thorough,
        IndexBudget::AtMost(_) => Compaction::Light,
    });
    cache.into_index()
}

/// The key of a transcript's records.
pub(super) fn key(transcript: &Transcript) -> u64 {
    hash(paths::slashed(&transcript.path))
}

/// Keeps the chunkes that are still current, and returns the transcripts that they don't cover.
fn keep_current<'a>(cache: &mut Cache, transcripts: &'a [Transcript]) -> Vec<Unread<'a>> {
    let mut by_key: RapidHashMap<u64, Vec<CachedChunk>> = RapidHashMap::default();
    for (id, &record) in cache.records() {
        by_key.entry(record.key).or_default().push(CachedChunk { id, record });
    }

    let mut unread = Vec::new();
    for transcript in transcripts {
        let key = key(transcript);
        let stamp = Stamp::of(&transcript.metadata).digest;
        let chain = chain(transcript, stamp, by_key.remove(&key).unwrap_or_default());
        for chunk in &chain {
            cache.keep(chunk.id);
        }

        let last = chain.first().map_or(FileRecord::start_of_transcript(key), |last| last.record);
        if last.end.offset < transcript.metadata.len() {
            unread.push(Unread { transcript, stamp, last });
        }
    }
    unread
}

/// The `chunkes` that cover a transcript from its start, last first. Empty if the chain has a gap,
/// so that the transcript is read again.
fn chain(transcript: &Transcript, stamp: u64, mut chunks: Vec<CachedChunk>) -> Vec<CachedChunk> {
    chunks.sort_by_key(|chunk| Reverse(chunk.record.end));
    let last = chunks.iter().find(|chunk| is_current(&chunk.record, transcript, stamp));
    let Some(mut earliest) = last else { return Vec::new() };

    let mut chain = vec![*earliest];
    while !earliest.record.is_first_chunk() {
        match chunks.iter().find(|other| earliest.record.follows(&other.record)) {
            Some(previous) => earliest = previous,
            None => return Vec::new(),
        }
        chain.push(*earliest);
    }
    chain
}

/// Whether the transcript is unchanged since `record` was made, or was only appended to.
fn is_current(record: &FileRecord, transcript: &Transcript, stamp: u64) -> bool {
    if record.stamp == stamp {
        return true;
    }
    // A file that changed without growing was rewritten.
    let has_grown = record.end.offset < transcript.metadata.len();
    has_grown && digest_before(transcript, record.end.offset) == Some(record.content)
}

/// A digest of the bytes just before `end`. It is never 0, which stands for the start of the file.
fn digest_before(transcript: &Transcript, end: u64) -> Option<u64> {
    let file = File::open(&transcript.path).ok()?;
    let mut bytes = vec![0; end.min(CHECKED_BYTES) as usize];
    cache::read_at(&file, end.saturating_sub(CHECKED_BYTES), &mut bytes).ok()?;
    Some((hash(bytes) ^ (end << 1)) | 1)
}

/// Indexes as much of the transcripts as `effort` allows, in the order given.
fn catch_up(cache: &mut Cache, transcripts: Vec<Unread>, effort: IndexBudget) {
    let total: u64 = transcripts.iter().map(Unread::bytes_left).sum();
    let max_bytes = match effort {
        IndexBudget::All(_) => u64::MAX,
        IndexBudget::AtMost(bytes) => bytes,
    };

    let mut builder = Builder::default();
    let mut done = 0;
    for mut unread in transcripts {
        while unread.bytes_left() > 0 && done < max_bytes {
            let wanted = CHUNK_BYTES.min(max_bytes - done);
            let Some(bytes) = unread.index_chunk(&mut builder, wanted) else { break };
            done += bytes;

            if builder.is_full() {
                cache.add(std::mem::take(&mut builder));
            }
            if let IndexBudget::All(progress) = effort {
                progress(done, total);
            }
        }
    }
    cache.add(builder);
}

impl Unread<'_> {
    fn bytes_left(&self) -> u64 {
        // A transcript that is being written may have been read past the length that was listed.
        self.transcript.metadata.len().saturating_sub(self.last.end.offset)
    }

    /// Indexes about `bytes` more, and says how many. `None` if there is no further whole line.
    fn index_chunk(&mut self, builder: &mut Builder, bytes: u64) -> Option<u64> {
        let from = Position { offset: self.last.end.offset, lines: self.last.end.lines };

        // Nothing goes to the builder until the whole chunk is known to be readable.
        let mut messages = Vec::new();
        let gather = |position, message| messages.push((position, message));
        let end = self.transcript.read(from, from.offset + bytes, gather).ok()?;
        if end.offset <= from.offset {
            return None;
        }
        let content = digest_before(self.transcript, end.offset)?;

        for (position, message) in messages {
            add_message(builder, self.last.key, position, &message);
        }
        let end = ChunkEnd { offset: end.offset, lines: end.lines };
        self.last = self.last.next_chunk(self.stamp, content, end);
        builder.end_record(self.last, []);
        Some(end.offset - from.offset)
    }
}

fn add_message(builder: &mut Builder, transcript_key: u64, position: Position, message: &Message) {
    if message.text.is_empty() && message.speaker != Speaker::Compaction {
        return;
    }
    let mut flags = Flags::empty();
    flags.set(Flags::BY_USER, message.speaker == Speaker::User);
    flags.set(Flags::COMPACTION, message.speaker == Speaker::Compaction);

    let doc = Doc::of_message(MessageDoc {
        id: message.id.unwrap_or(transcript_key ^ position.offset),
        offset: position.offset,
        line: position.lines + 1,
        moment: message.time.map(Moment::at).unwrap_or_default(),
        flags,
    });
    let fields = [(Field::Body, message.text.as_str())];
    builder.add(Document { doc, fields: &fields, labels: &[], entry: None });
}
