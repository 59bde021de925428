//! Gathers records and documents in memory, and writes them as one segment.

use std::path::PathBuf;

use memkit_core::{Entry, Problem, Triggers};
use memkit_rank::{Analyzer, Field, Hit, TermId, affixes};
use rapidhash::fast::RapidHashMap;
use serde::{Serialize, Serializer};

use super::segment::{self, Doc, Header, Record, Segment};

/// A builder is full at about this many bytes or terms, which bounds memory, and what a killed
/// process loses.
const FULL: (usize, usize) = (24 << 20, 250_000);
const TERMS_PER_BUCKET: usize = 8;
const MOST_BUCKETS: usize = 4096;

#[derive(Default)]
pub(crate) struct Builder {
    analyzer: Analyzer,
    lists: Lists,
    file: Vec<u8>,
    header: Header,
    triggers: Vec<(u32, Triggers)>,
    /// How many documents the finished records hold.
    recorded: usize,
}

/// The hits of each term, and the last document in them.
#[derive(Default)]
struct Lists {
    lists: Vec<(Vec<u8>, u32)>,
    bytes: usize,
}

impl Lists {
    fn push(&mut self, term: TermId, doc: u32, hit: Hit) {
        if self.lists.len() <= term as usize {
            self.lists.resize_with(term as usize + 1, Default::default);
        }
        let ((list, last), mut buffer) = (&mut self.lists[term as usize], [0; 10]);
        let encoded = postcard::to_slice(&(doc - std::mem::replace(last, doc), hit.0), &mut buffer)
            .expect("two numbers fit in ten bytes");
        list.extend_from_slice(encoded);
        self.bytes += encoded.len();
    }
}

impl Builder {
    pub(crate) fn is_empty(&self) -> bool {
        self.header.records.is_empty()
    }

    pub(crate) fn is_full(&self) -> bool {
        self.lists.bytes + self.file.len() + self.header.docs.len() * size_of::<Doc>() > FULL.0
            || self.lists.lists.len() > FULL.1
    }

    /// Adds a document to the record being built. `labels` are terms that are stored as they are.
    pub(crate) fn document(
        &mut self,
        mut doc: Doc,
        fields: &[(Field, &str)],
        labels: &[String],
        entry: Option<&Entry>,
    ) {
        let number = self.header.docs.len() as u32;
        doc.lengths =
            self.analyzer.document(fields, |term, hit| self.lists.push(term, number, hit));
        for label in labels {
            self.lists.push(self.analyzer.intern(label), number, Hit::new(Field::Body, 0));
        }
        self.push(doc, entry);
    }

    fn push(&mut self, mut doc: Doc, entry: Option<&Entry>) {
        if let Some(entry) = entry {
            doc.entry = segment::append(&mut self.file, entry);
            if entry.triggers != Triggers::default() {
                self.triggers.push((self.header.docs.len() as u32, entry.triggers.clone()));
            }
        }
        self.header.docs.push(doc);
    }

    /// Ends a record, which owns the documents added since the last.
    pub(crate) fn record(&mut self, record: Record, problems: impl IntoIterator<Item = Problem>) {
        let number = self.header.records.len() as u32;
        self.header.problems.extend(problems.into_iter().map(|problem| (number, problem)));
        let docs =
            self.header.docs.len() - std::mem::replace(&mut self.recorded, self.header.docs.len());
        self.header.records.push(Record { docs: docs as u32, ..record });
    }

    /// Adds the live records of `segment`, without reading their files again.
    pub(crate) fn copy_live(&mut self, segment: &Segment) {
        let (mut numbers, mut docs) = (Vec::new(), segment.header.docs.iter());
        for ((number, record), &live) in (0..).zip(&segment.header.records).zip(&segment.live) {
            for doc in docs.by_ref().take(record.docs as usize) {
                numbers.push(live.then_some(self.header.docs.len() as u32));
                if live {
                    self.push(
                        *doc,
                        (doc.entry[1] > 0).then(|| segment.entry(doc.entry)).flatten().as_ref(),
                    );
                }
            }
            if live {
                self.record(
                    *record,
                    segment
                        .header
                        .problems
                        .iter()
                        .filter(|problem| problem.0 == number)
                        .map(|problem| problem.1.clone()),
                );
            }
        }
        for bucket in 0..segment.header.buckets.len() - 1 {
            segment.bucket(bucket, |name, list| {
                // Lists of words by their affix are made anew.
                if !name.starts_with(['^', '$']) {
                    let term = self.analyzer.intern(name);
                    segment::hits(list)
                        .filter_map(|(doc, hit)| Some((numbers[doc as usize]?, hit)))
                        .for_each(|(doc, hit)| self.lists.push(term, doc, hit));
                }
            });
        }
    }

    pub(crate) fn finish(mut self, path: PathBuf, verified: u64) -> Segment {
        let mut terms: Vec<(&str, Bytes)> = (0..)
            .zip(&self.lists.lists)
            .filter(|(_, list)| !list.0.is_empty())
            .map(|(term, list)| (self.analyzer.name(term), Bytes(&list.0)))
            .collect();
        let mut filed: RapidHashMap<String, String> = RapidHashMap::default();
        for (name, _) in &terms {
            affixes(name)
                .into_iter()
                .flatten()
                .for_each(|affix| filed.entry(affix).or_default().extend([*name, "\n"]));
        }
        terms.extend(filed.iter().map(|(affix, names)| (affix.as_str(), Bytes(names.as_bytes()))));
        let mut buckets: Vec<Vec<&(&str, Bytes)>> =
            vec![Vec::new(); (terms.len() / TERMS_PER_BUCKET).clamp(1, MOST_BUCKETS)];
        let count = buckets.len();
        terms.iter().for_each(|term| buckets[segment::bucket_of(term.0, count)].push(term));
        if !self.triggers.is_empty() {
            self.header.triggers = segment::append(&mut self.file, &self.triggers);
        }
        self.header.buckets =
            buckets.iter().map(|bucket| segment::append(&mut self.file, bucket)[0]).collect();
        self.header.buckets.push(self.file.len() as u32);
        Segment::create(path, self.file, self.header, verified)
    }
}

/// Serialises in one copy, where a plain slice would go byte by byte.
struct Bytes<'a>(&'a [u8]);

impl Serialize for Bytes<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(self.0)
    }
}
