//! Brings the cache up to date with the transcripts, reading only what was appended.
//!
//! The cache holds terms and offsets, not the text. Each record is one stretch of a transcript and
//! names the stretch before it, so a transcript's records form a chain back to its start.

use std::cmp::Reverse;
use std::fs::File;

use memkit_agent::transcript::{Message, Position, Speaker, Transcript};
use memkit_core::{Moment, hash, paths};
use memkit_rank::Field;
use rapidhash::fast::RapidHashMap;

use crate::cache::{
    self, Builder, Cache, Compaction, Doc, Document, End, FileRecord, Flags, Index, MessageDoc,
    RecordId,
};
use crate::freshness::Stamp;

/// A long transcript is recorded in stretches of this many bytes, which bounds memory.
const STRETCH_BYTES: u64 = 8 << 20;
/// The bytes before a stretch's end that show whether the file is still the one that was read.
const CHECKED_BYTES: u64 = 4096;

/// How much may be read to bring the index up to date.
#[derive(Clone, Copy)]
pub enum Effort<'a> {
    /// Everything. The function is told the bytes done and the bytes in all.
    All(&'a dyn Fn(u64, u64)),
    /// About this many bytes, of the newest transcripts first.
    AtMost(u64),
}

/// A stretch that the cache holds.
#[derive(Clone, Copy)]
struct Stored {
    id: RecordId,
    record: FileRecord,
}

/// A transcript that goes on past what the cache holds of it.
struct Unread<'a> {
    transcript: &'a Transcript,
    stamp: u64,
    /// The last stretch that was read.
    last: FileRecord,
}

pub(super) fn refresh(mut cache: Cache, transcripts: &[Transcript], effort: Effort) -> Index {
    let mut unread = keep_current(&mut cache, transcripts);
    unread.sort_by_key(|unread| Reverse(unread.transcript.modified()));
    catch_up(&mut cache, unread, effort);

    cache.compact(match effort {
        Effort::All(_) => Compaction::Thorough,
        Effort::AtMost(_) => Compaction::Light,
    });
    cache.into_index()
}

/// The key of a transcript's records.
pub(super) fn key(transcript: &Transcript) -> u64 {
    hash(paths::slashed(&transcript.path))
}

/// Keeps the stretches that still hold, and returns the transcripts that they don't cover.
fn keep_current<'a>(cache: &mut Cache, transcripts: &'a [Transcript]) -> Vec<Unread<'a>> {
    let mut by_key: RapidHashMap<u64, Vec<Stored>> = RapidHashMap::default();
    for (id, &record) in cache.records() {
        by_key.entry(record.key).or_default().push(Stored { id, record });
    }

    let mut unread = Vec::new();
    for transcript in transcripts {
        let key = key(transcript);
        let stamp = Stamp::of(&transcript.metadata).digest;
        let chain = chain(transcript, stamp, by_key.remove(&key).unwrap_or_default());
        for stretch in &chain {
            cache.keep(stretch.id);
        }

        let last = chain.first().map_or(FileRecord::start_of_transcript(key), |last| last.record);
        if last.end.offset < transcript.metadata.len() {
            unread.push(Unread { transcript, stamp, last });
        }
    }
    unread
}

/// Of a transcript's `stretches`, those that cover it from its start, the last first. If one is
/// missing there are none, and the transcript is read anew.
fn chain(transcript: &Transcript, stamp: u64, mut stretches: Vec<Stored>) -> Vec<Stored> {
    stretches.sort_by_key(|stretch| Reverse(stretch.record.end));
    let last = stretches.iter().find(|stretch| is_current(&stretch.record, transcript, stamp));
    let Some(mut earliest) = last else { return Vec::new() };

    let mut chain = vec![*earliest];
    while !earliest.record.is_first_stretch() {
        match stretches.iter().find(|other| earliest.record.follows(&other.record)) {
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
fn catch_up(cache: &mut Cache, transcripts: Vec<Unread>, effort: Effort) {
    let total: u64 = transcripts.iter().map(Unread::bytes_left).sum();
    let most = match effort {
        Effort::All(_) => u64::MAX,
        Effort::AtMost(bytes) => bytes,
    };

    let mut builder = Builder::default();
    let mut done = 0;
    for mut unread in transcripts {
        while unread.bytes_left() > 0 && done < most {
            let wanted = STRETCH_BYTES.min(most - done);
            let Some(bytes) = unread.index_stretch(&mut builder, wanted) else { break };
            done += bytes;

            if builder.is_full() {
                cache.add(std::mem::take(&mut builder));
            }
            if let Effort::All(progress) = effort {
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
    fn index_stretch(&mut self, builder: &mut Builder, bytes: u64) -> Option<u64> {
        let from = Position { offset: self.last.end.offset, lines: self.last.end.lines };

        // Nothing goes to the builder until the whole stretch is known to be readable.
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
        let end = End { offset: end.offset, lines: end.lines };
        self.last = self.last.next_stretch(self.stamp, content, end);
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
