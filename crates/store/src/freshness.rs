//! Brings the cache up to date with a set of files, reading only those that changed.
//!
//! A record is live if its file still has the recorded stamp. But clocks are coarse, so a file that
//! is edited just after it was read may keep its stamp. Until a stamp has *settled*, the file's
//! content is therefore compared too. A process that does so after all of a segment's stamps have
//! settled marks the segment *verified*, and from then on the stamps are enough.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::{Duration, SystemTime};

use memkit_core::Problem;
pub(crate) use memkit_pack::Stamp;
use rapidhash::fast::RapidHashMap;

use crate::cache::{Builder, Cache, Compaction, FileRecord, Index, Segment, SegmentWriter};

/// For this long after a file changed, it may change again under the same stamp.
pub(crate) const SETTLE_TIME: Duration = Duration::from_secs(2);

/// With this many files or bytes to read, a second thread takes some of them.
const PARALLEL_MIN_INPUTS: usize = 50;
const PARALLEL_MIN_BYTES: u64 = 4 << 20;

/// The content digest of an input that can't be read.
pub(crate) const UNREADABLE: u64 = 0;

/// What one record of the cache is made from: a file, or a chain of profiles.
pub(crate) trait Input: Sync {
    /// Identifies the input.
    fn key(&self) -> u64;
    fn stamp(&self) -> Stamp;
    /// Reads the input, and returns a digest of its content.
    fn content(&self) -> u64;
    /// Reads the input, and adds its documents to `builder`.
    fn index(&self, builder: &mut Builder) -> Indexed;
}

pub(crate) struct Indexed {
    /// The digest of what the documents were made from, as [`Input::content`] would give it.
    pub content: u64,
    pub problems: Vec<Problem>,
}

/// The index of just these `inputs`, as they are now.
pub(crate) fn refresh(mut cache: Cache, inputs: &[impl Input]) -> Index {
    let unread = keep_current(&mut cache, inputs);
    cache.segments.extend(index_all(&unread, cache.writer));
    cache.compact(Compaction::Light);
    cache.into_index()
}

/// Keeps one current record for each input that has any, and returns the other inputs.
fn keep_current<'a, I: Input>(cache: &mut Cache, inputs: &'a [I]) -> Vec<&'a I> {
    let started = cache.writer.started;
    let mut unmatched: RapidHashMap<u64, &I> =
        inputs.iter().map(|input| (input.key(), input)).collect();

    for segment in &mut cache.segments {
        let settles = match_records(segment, &mut unmatched);
        if settles.is_some_and(|time| segment.verified() < time && time <= started) {
            verify(segment, inputs, started);
        }
    }

    if unmatched.is_empty() {
        return Vec::new();
    }
    inputs.iter().filter(|input| unmatched.contains_key(&input.key())).collect()
}

/// Keeps the records that match an input, and takes those inputs out of `unmatched`. Returns the
/// time at which the last of their stamps settles.
fn match_records(
    segment: &mut Segment,
    unmatched: &mut RapidHashMap<u64, &impl Input>,
) -> Option<SystemTime> {
    let verified = segment.verified();
    let mut last_settles = None;

    for number in 0..segment.records().len() {
        let record = segment.records()[number];
        let Some(input) = unmatched.get(&record.key) else { continue };
        let stamp = input.stamp();
        if stamp.digest != record.stamp {
            continue;
        }

        let settles = stamp.changed + SETTLE_TIME;
        last_settles = last_settles.max(Some(settles));
        // What couldn't be read may be readable now, under the same stamp.
        let is_verified = settles <= verified && record.content != UNREADABLE;
        if is_verified || input.content() == record.content {
            segment.keep(number);
            unmatched.remove(&record.key);
        } else {
            // The file changed under the same stamp, so the record would look current for ever.
            segment.needs_rewrite = true;
        }
    }
    last_settles
}

/// Marks `segment` as verified at `time`, so that later processes needn't compare contents.
fn verify(segment: &mut Segment, inputs: &[impl Input], time: SystemTime) {
    if segment.needs_rewrite {
        return;
    }

    // A record that is duplicated in another segment wasn't compared, so it can't count as
    // verified.
    let has_uncompared = segment
        .dead_records()
        .any(|record| inputs.iter().any(|input| input.stamp().digest == record.stamp));
    if has_uncompared {
        segment.needs_rewrite = true;
    } else {
        segment.mark_verified(time);
    }
}

/// Reads `inputs` into new segments.
fn index_all(inputs: &[&impl Input], writer: SegmentWriter) -> Vec<Segment> {
    let next = AtomicUsize::new(0);
    let bytes: u64 = inputs.iter().map(|input| input.stamp().bytes).sum();
    if inputs.len() < PARALLEL_MIN_INPUTS && bytes < PARALLEL_MIN_BYTES {
        return index_worker(inputs, &next, writer);
    }

    thread::scope(|scope| {
        let second =
            thread::Builder::new().spawn_scoped(scope, || index_worker(inputs, &next, writer));
        let mut segments = index_worker(inputs, &next, writer);

        // If no thread could be started, this one has done it all.
        if let Ok(second) = second {
            segments.extend(second.join().expect("indexing does not panic"));
        }
        segments
    })
}

/// One thread's work: it takes the `next` input until there is none left.
fn index_worker(inputs: &[&impl Input], next: &AtomicUsize, writer: SegmentWriter) -> Vec<Segment> {
    let mut segments = Vec::new();
    let mut builder = Builder::default();

    while let Some(input) = inputs.get(next.fetch_add(1, Ordering::Relaxed)) {
        let Indexed { content, problems } = input.index(&mut builder);
        let record = FileRecord::of_file(input.key(), input.stamp().digest, content);
        builder.end_record(record, problems);
        if builder.is_full() {
            segments.extend(writer.write(std::mem::take(&mut builder)));
        }
    }
    segments.extend(writer.write(builder));
    segments
}
