//! Brings the cache up to date with the transcripts, reading only what was appended.
//!
//! The cache holds terms and offsets, not the text. Each record is one stretch of a transcript and
//! names the stretch before it.

use std::fs::File;

use memkit_agent::transcript::{Position, Speaker, Transcript};
use memkit_core::{Kind, hash, paths};
use memkit_pack::scan::Stamp;
use memkit_rank::Field;
use rapidhash::fast::RapidHashMap;

use crate::cache::{self, Builder, Cache, Doc, Index, Record, flag};

/// A long transcript is recorded in stretches of this many bytes, which bounds memory.
const STRETCH: u64 = 8 << 20;
/// The bytes before a stretch's end that show whether the file is still the one that was read.
const CHECKED: u64 = 4096;

/// How much may be read to bring the index up to date.
#[derive(Clone, Copy)]
pub enum Effort<'a> {
    /// Everything. The function is told the bytes done and the bytes in all.
    All(&'a dyn Fn(u64, u64)),
    /// About this many bytes, of the newest transcripts first.
    AtMost(u64),
}

pub(crate) fn key(transcript: &Transcript) -> u64 {
    hash(paths::slashed(&transcript.path))
}

/// Never 0, which stands for the start of the file.
fn digest_before(transcript: &Transcript, end: u64) -> Option<u64> {
    let mut bytes = vec![0; end.min(CHECKED) as usize];
    cache::read_at(&File::open(&transcript.path).ok()?, end.saturating_sub(CHECKED), &mut bytes)
        .ok()?;
    Some((hash(bytes) ^ end << 1) | 1)
}

pub(crate) fn refresh(mut cache: Cache, transcripts: &[Transcript], effort: Effort) -> Index {
    let mut known: RapidHashMap<u64, Vec<(Record, usize, usize)>> = RapidHashMap::default();
    for (segment, records) in
        cache.segments.iter().map(|segment| &segment.header.records).enumerate()
    {
        records.iter().enumerate().for_each(|(at, record)| {
            known.entry(record.key).or_default().push((*record, segment, at))
        });
    }
    let mut unread: Vec<(&Transcript, Record)> = Vec::new();
    for transcript in transcripts {
        let (stamp, records) = (
            Stamp::of(&transcript.metadata).digest,
            known.remove(&key(transcript)).unwrap_or_default(),
        );
        let chain = chain(transcript, stamp, records);
        chain.iter().for_each(|&(_, segment, at)| cache.segments[segment].live[at] = true);
        let last = chain.first().map(|link| link.0).unwrap_or_default();
        if last.end.0 < transcript.metadata.len() {
            unread.push((transcript, Record { key: key(transcript), stamp, ..last }));
        }
    }
    unread.sort_by_key(|(transcript, _)| std::cmp::Reverse(transcript.modified()));
    let total: u64 =
        unread.iter().map(|(transcript, last)| transcript.metadata.len() - last.end.0).sum();
    let (mut builder, mut done, most) =
        (Builder::default(), 0, if let Effort::AtMost(most) = effort { most } else { u64::MAX });
    for (transcript, mut last) in unread {
        while last.end.0 < transcript.metadata.len() && done < most {
            let Some(next) =
                index_stretch(&mut builder, transcript, last, STRETCH.min(most - done))
            else {
                break;
            };
            done += next.end.0 - last.end.0;
            last = next;
            if builder.is_full() {
                cache.add(std::mem::take(&mut builder));
            }
            if let Effort::All(progress) = effort {
                progress(done, total);
            }
        }
    }
    cache.add(builder);
    cache.compact(matches!(effort, Effort::All(_)));
    Index::new(cache)
}

/// The records that cover the transcript from its start, the last first.
fn chain(
    transcript: &Transcript,
    stamp: u64,
    mut records: Vec<(Record, usize, usize)>,
) -> Vec<(Record, usize, usize)> {
    records.sort_by_key(|link| std::cmp::Reverse(link.0.end));
    // A file that changed without growing was rewritten.
    let is_current = |record: &Record| {
        record.stamp == stamp
            || record.end.0 < transcript.metadata.len()
                && digest_before(transcript, record.end.0) == Some(record.content)
    };
    let mut chain = Vec::from_iter(records.iter().find(|link| is_current(&link.0)).copied());
    while let Some(&(record, ..)) = chain.last().filter(|link| link.0.previous != 0) {
        match records
            .iter()
            .find(|link| link.0.content == record.previous && link.0.end < record.end)
        {
            Some(&link) => chain.push(link),
            None => return Vec::new(),
        }
    }
    chain
}

/// Indexes about `bytes` after the record `last`. `None` if there is no further whole line.
fn index_stretch(
    builder: &mut Builder,
    transcript: &Transcript,
    last: Record,
    bytes: u64,
) -> Option<Record> {
    let from = Position { offset: last.end.0, lines: last.end.1 };
    let mut messages = Vec::new();
    let end = transcript
        .read(from, from.offset + bytes, |position, message| messages.push((position, message)))
        .ok()?;
    let record = Record {
        previous: last.content,
        content: digest_before(transcript, end.offset).filter(|_| end.offset > from.offset)?,
        end: (end.offset, end.lines),
        ..last
    };
    for (position, message) in messages
        .into_iter()
        .filter(|(_, message)| !message.text.is_empty() || message.speaker == Speaker::Compaction)
    {
        let doc = Doc {
            name: message.id.unwrap_or(record.key ^ position.offset),
            link: position.offset,
            kind: Kind::Conversation as u8,
            flags: [(Speaker::User, flag::BY_USER), (Speaker::Compaction, flag::COMPACTION)]
                .iter()
                .find(|pair| pair.0 == message.speaker)
                .map_or(0, |pair| pair.1),
            moment: message.time.map_or(0, |time| memkit_core::Moment::at(time).0),
            order: position.lines + 1,
            ..Doc::default()
        };
        builder.document(doc, &[(Field::Body, &message.text)], &[], None);
    }
    builder.record(record, []);
    Some(record)
}
