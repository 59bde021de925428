//! Brings the cache up to date with a set of files, reading only those that changed.

use memkit_core::SourceId;
use memkit_core::disk;
use memkit_core::{Link, Moment};
use std::sync::atomic::{AtomicUsize, Ordering};

use memkit_core::{Entry, Kind, Status, hash};
use memkit_pack::Item;
use memkit_pack::scan::{File, Stamp};
use memkit_rank::Field;
use rapidhash::fast::RapidHashMap;

use crate::cache::{Builder, Cache, Doc, Index, Record, flag, nanoseconds};

/// A file that changed this soon before it was read may change again under the same stamp, since
/// clocks are coarse. In nanoseconds.
const UNSETTLED: u64 = 2_000_000_000;

/// With this many files to read, a second thread takes some of them.
const SHARED_FROM: usize = 50;

/// A word of this many bytes or more is not taken for the name of a file.
pub const LONGEST_FILE_NAME: usize = 200;

/// Something that gives entries: a file, or a chain of profiles.
pub(crate) trait Source: Sync {
    fn key(&self) -> u64;
    fn stamp(&self) -> Stamp;
    /// A digest of the content as it is now.
    fn content(&self) -> u64;
    /// Adds its documents, and returns the digest of what they were made from, and any problems.
    fn index(&self, builder: &mut Builder) -> (u64, Vec<memkit_core::Problem>);
}

pub(crate) fn refresh(mut cache: Cache, sources: &[impl Source]) -> Index {
    let mut wanted: RapidHashMap<u64, &_> =
        sources.iter().map(|source| (source.key(), source)).collect();
    for segment in &mut cache.segments {
        let (mut rechecked, mut settled) = (false, true);
        for (record, live) in segment.header.records.iter().zip(&mut segment.live) {
            let Some(source) =
                wanted.get(&record.key).filter(|source| source.stamp().digest == record.stamp)
            else {
                continue;
            };
            let settles = nanoseconds(source.stamp().changed) + UNSETTLED;
            *live = settles <= segment.verified || source.content() == record.content;
            rechecked |= settles > segment.verified;
            settled &= settles <= cache.started;
            segment.must_go |= !*live;
            if *live {
                wanted.remove(&record.key);
            }
        }
        // A record that another segment stands in for wasn't compared, so it can't be vouched for.
        let all_compared = || {
            segment.header.records.iter().zip(&segment.live).all(|(record, live)| {
                *live || sources.iter().all(|source| source.stamp().digest != record.stamp)
            })
        };
        if rechecked && settled && !segment.must_go {
            if all_compared() {
                segment.mark_verified(cache.started)
            } else {
                segment.must_go = true
            }
        }
    }
    let unread: Vec<&_> = sources
        .iter()
        .filter(|source| !wanted.is_empty() && wanted.contains_key(&source.key()))
        .collect();
    let (next, target) = (AtomicUsize::new(0), cache.target());
    let work = || {
        let (mut segments, mut builder) = (Vec::new(), Builder::default());
        while let Some(source) = unread.get(next.fetch_add(1, Ordering::Relaxed)) {
            let (content, problems) = source.index(&mut builder);
            builder.record(
                Record {
                    key: source.key(),
                    stamp: source.stamp().digest,
                    content,
                    ..Record::default()
                },
                problems,
            );
            if builder.is_full() {
                segments.extend(target.write(std::mem::take(&mut builder)));
            }
        }
        segments.extend(target.write(builder));
        segments
    };
    let written = std::thread::scope(|scope| {
        let helper = (unread.len() >= SHARED_FROM)
            .then(|| std::thread::Builder::new().spawn_scoped(scope, work).ok())
            .flatten();
        let own = work();
        own.into_iter()
            .chain(
                helper
                    .into_iter()
                    .flat_map(|helper| helper.join().expect("indexing does not panic")),
            )
            .collect::<Vec<_>>()
    });
    cache.segments.extend(written);
    cache.compact(false);
    Index::new(cache)
}

impl Source for File {
    fn key(&self) -> u64 {
        self.key()
    }

    fn stamp(&self) -> Stamp {
        self.stamp
    }

    fn content(&self) -> u64 {
        self.bytes().map_or(0, hash)
    }

    fn index(&self, builder: &mut Builder) -> (u64, Vec<memkit_core::Problem>) {
        let bytes = match self.bytes() {
            Ok(bytes) => bytes,
            Err(problem) => return (0, vec![problem]),
        };
        let source = self.source();
        let decoded = match disk::decode_text(&bytes, &source) {
            Ok(decoded) => decoded,
            Err(problem) => return (hash(bytes), vec![problem]),
        };
        let mut parsed = memkit_pack::parse(self.role, &source, &decoded.text);
        parsed.problems.extend(decoded.damage);
        for (order, item) in (0..).zip(parsed.items) {
            add(builder, item, order, self.origin());
        }
        (hash(bytes), parsed.problems)
    }
}

fn add(
    builder: &mut Builder,
    Item { mut entry, points_to, moment, .. }: Item,
    order: u32,
    origin: SourceId,
) {
    entry.mask_secrets();
    entry.id.source = origin;
    let is_file = entry.id.is_whole_file();
    // A name holds the origin, so that a repository can't link to or supersede the user's notes.
    let name = |link: Link| hash(link.key()) ^ origin as u64;
    let triggers = &entry.triggers;
    // An item that waits for a person's reply is still a fact about the project.
    let waits_for = triggers.due.is_some()
        || !triggers.paths.is_empty()
        || !triggers.commands.is_empty()
        || triggers.condition.is_some() && !entry.body.contains("until ");
    let flags = [
        (points_to.is_some(), flag::POINTER),
        (entry.status == Status::Superseded, flag::SUPERSEDED),
        (entry.status == Status::Done || entry.kind == Kind::Waiting && waits_for, flag::UNRANKED),
    ];
    let doc = Doc {
        name: name(Link::to(&entry)),
        link: points_to
            .clone()
            .map(Link::File)
            .or_else(|| Link::to_successor(&entry))
            .map_or(0, name),
        kind: entry.kind as u8,
        flags: flags.into_iter().filter(|flag| flag.0).map(|flag| flag.1).sum(),
        origin: origin as u8,
        moment: if entry.kind == Kind::Diary {
            moment.0
        } else {
            entry.day().map_or(0, |day| Moment::start_of(day).0)
        },
        order,
        ..Doc::default()
    };
    if points_to.is_some() {
        return builder.document(
            doc,
            &[(Field::IndexLine, &entry.title), (Field::IndexLine, &entry.summary)],
            &[],
            Some(&entry),
        );
    }
    let stem = memkit_pack::note::stem(&entry.id.path).replace(['_', '-'], " ");
    let mut fields = vec![(Field::Summary, entry.summary.as_str()), (Field::Body, &entry.body)];
    // Elsewhere a title is mostly cut from the body, and would count those words twice.
    if is_file || !entry.body.starts_with(entry.title.trim_end_matches('…')) {
        fields.push((Field::Title, &entry.title));
    }
    if is_file {
        fields.push((Field::Title, &stem));
    }
    fields
        .extend(entry.cues.iter().chain(&triggers.keywords).map(|cue| (Field::Cues, cue.as_str())));
    builder.document(doc, &fields, &named_files(&entry), Some(&entry));
}

/// The term under which notes that name `file` are found.
pub(crate) fn file_term(file: &str) -> String {
    format!("@{file}")
}

fn named_files(entry: &Entry) -> Vec<String> {
    let texts = [&entry.summary, &entry.body]
        .into_iter()
        .filter(|_| entry.is_fact() && entry.status != Status::Superseded);
    let words = texts.flat_map(|text| {
        text.split(|sign: char| !sign.is_alphanumeric() && !"/._-@".contains(sign))
    });
    let is_file = |word: &&str| {
        word.len() > 3
            && word.len() < LONGEST_FILE_NAME
            && (word.rsplit_once('.').is_some_and(|parts| parts.1.starts_with(char::is_alphabetic))
                || word.contains('/')
                || word.len() > 6 && word.ends_with("file"))
    };
    words
        .map(|word| word.trim_end_matches('.').trim_start_matches("./"))
        .filter(is_file)
        .map(file_term)
        .collect()
}
