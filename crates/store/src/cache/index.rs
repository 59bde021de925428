//! The live documents of all segments as one corpus, with each index line joined to its note.
//!
//! Documents are numbered through all segments, dead ones included. A number means something only
//! to the index that gave it.

use std::collections::HashMap;
use std::ops::Range;

use memkit_core::{Entry, Extent, Problem, When};
use memkit_rank::{Corpus, Field, Hit, Posting};

use super::doc::{Doc, Flags};
use super::links::Links;
use super::record::FileRecord;
use super::segment::Segment;
use super::terms;

/// The owner of a document whose file has changed or gone.
const DEAD: u32 = u32::MAX;

pub(crate) struct Index {
    segments: Vec<Segment>,
    /// The number of each segment's first document.
    starts: Vec<u32>,
    docs: Vec<Doc>,
    /// For each document, the one that its terms count for: itself, its note, or [`DEAD`].
    owners: Vec<u32>,
    links: Links,
    /// The count of [`Self::numbers`].
    size: usize,
    /// The line offset of each piece of a long diary, by the key of its record.
    lines_before: HashMap<u64, usize>,
    /// The same line offsets by range of documents, sorted.
    shifts: Vec<(Range<u32>, usize)>,
}

/// An index line that was joined to its note.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pointer {
    pub line: u32,
    pub note: u32,
}

/// A value that was read from an index.
pub(crate) struct Answer<T> {
    pub value: T,
    /// Part of the cache couldn't be read, so `value` may be incomplete.
    pub is_damaged: bool,
}

impl Index {
    pub(super) fn new(mut segments: Vec<Segment>) -> Self {
        let mut starts = Vec::with_capacity(segments.len());
        let mut count = 0;
        for segment in &segments {
            starts.push(count as u32);
            count += segment.docs.len();
        }

        let mut owners = vec![DEAD; count];
        for (segment, &start) in segments.iter().zip(&starts) {
            for live in segment.live_records() {
                for number in start + live.docs.start..start + live.docs.end {
                    owners[number as usize] = number;
                }
            }
        }

        let docs = take_docs(&mut segments, count);
        let mut index = Self {
            segments,
            starts,
            docs,
            owners,
            links: Links::default(),
            size: 0,
            lines_before: HashMap::new(),
            shifts: Vec::new(),
        };
        index.follow_links();
        index.size = index.numbers().count();
        index
    }

    fn follow_links(&mut self) {
        let linking: Vec<u32> = self.numbers_with(Flags::POINTER | Flags::SUPERSEDED).collect();
        if linking.is_empty() {
            return;
        }
        self.links = Links::resolve(&self.docs, &linking, self.numbers());

        for number in linking {
            if self.doc(number).has(Flags::POINTER) {
                self.join_to_note(number);
            }
        }
    }

    /// Makes the words of an index line count for its note.
    fn join_to_note(&mut self, line: u32) {
        let lengths = &mut self.docs[line as usize].lengths;
        let words = std::mem::take(&mut lengths[Field::IndexLine as usize]);

        match self.linked(line) {
            Some(note) => {
                self.owners[line as usize] = note;
                self.docs[note as usize].lengths[Field::IndexLine as usize] += words;
            }
            // A line whose note is missing is all that is left of the fact, so it is its own body.
            None => self.docs[line as usize].lengths[Field::Body as usize] += words,
        }
    }

    /// Sets the current line offset of each diary piece, by its key. A piece counts lines from its
    /// own start, so that it needn't be indexed again when it moves.
    pub(crate) fn set_line_offsets(&mut self, lines_before: HashMap<u64, usize>) {
        if lines_before.is_empty() {
            return;
        }
        let shifts = self
            .live_records()
            .filter_map(|(record, docs)| Some((docs, *lines_before.get(&record.key)?)));
        self.shifts = shifts.collect();
        self.lines_before = lines_before;
    }

    /// Pairs `value`, which was read from this index, with whether any read met damage.
    pub(crate) fn answer<T>(&self, value: T) -> Answer<T> {
        Answer { value, is_damaged: self.segments.iter().any(Segment::is_damaged) }
    }

    /// The number of documents, dead ones included: the length of a table indexed by document.
    pub(crate) fn doc_count(&self) -> usize {
        self.docs.len()
    }

    pub(crate) fn doc(&self, number: u32) -> &Doc {
        &self.docs[number as usize]
    }

    /// The searchable documents: the live ones, without joined index lines and `FINISHED` markers.
    pub(crate) fn numbers(&self) -> impl Iterator<Item = u32> {
        let all = (0..).zip(self.owners.iter().zip(&self.docs));
        all.filter(|(number, (owner, doc))| number == *owner && !doc.has(Flags::FINISHED))
            .map(|(number, _)| number)
    }

    /// The searchable documents that have any of `flags`.
    pub(crate) fn numbers_with(&self, flags: Flags) -> impl Iterator<Item = u32> {
        self.numbers().filter(move |&number| self.doc(number).has(flags))
    }

    pub(crate) fn pointers(&self) -> impl Iterator<Item = Pointer> {
        let owned = (0..).zip(&self.owners).map(|(line, &note)| Pointer { line, note });
        owned.filter(|pointer| pointer.note != DEAD && pointer.note != pointer.line)
    }

    /// An index line's note, or a superseded entry's successor.
    pub(crate) fn linked(&self, number: u32) -> Option<u32> {
        self.links.target_of(self.doc(number))
    }

    /// The entry as it was stored.
    pub(crate) fn entry(&self, number: u32) -> Option<Entry> {
        let segment = self.starts.partition_point(|&start| start <= number) - 1;
        let mut entry = self.segments[segment].entry(self.doc(number))?;

        let next = self.shifts.get(self.shifts.partition_point(|(docs, _)| docs.end <= number));
        if let Some((_, lines)) = next.filter(|(docs, _)| docs.contains(&number))
            && let Extent::Lines { first, last } = &mut entry.id.extent
        {
            *first += lines;
            *last += lines;
        }
        Some(entry)
    }

    /// The number and the triggers of each live document that has any.
    pub(crate) fn triggers(&self) -> impl Iterator<Item = (u32, When)> {
        let all = self.segments_with_starts().flat_map(|(segment, start)| {
            segment.triggers().into_iter().map(move |found| (start + found.doc, found.triggers))
        });
        all.filter(|&(number, _)| self.owners[number as usize] != DEAD)
    }

    /// The records that still match their files, each with the numbers of its documents.
    pub(crate) fn live_records(&self) -> impl Iterator<Item = (&FileRecord, Range<u32>)> {
        self.segments_with_starts().flat_map(|(segment, start)| {
            let records = segment.live_records();
            records.map(move |live| (live.record, start + live.docs.start..start + live.docs.end))
        })
    }

    /// What was wrong with the files when they were read.
    pub(crate) fn problems(&self) -> impl Iterator<Item = Problem> {
        self.segments.iter().flat_map(|segment| {
            segment.live_problems().map(|found| {
                let key = segment.records()[found.record as usize].key;
                let line = found.problem.line + self.lines_before.get(&key).unwrap_or(&0);
                Problem { line, ..found.problem.clone() }
            })
        })
    }

    /// The documents that hold `term`, in order.
    pub(crate) fn numbers_holding(&self, term: &str) -> Vec<u32> {
        let mut numbers: Vec<u32> =
            self.postings(term).iter().map(|posting| posting.document).collect();
        numbers.dedup();
        numbers
    }

    fn segments_with_starts(&self) -> impl Iterator<Item = (&Segment, u32)> {
        self.segments.iter().zip(self.starts.iter().copied())
    }

    /// Credits a hit in the document `number` to that document's owner. `None` if it is dead.
    fn credit(&self, number: u32, hit: Hit) -> Option<Posting> {
        let owner = self.owners[number as usize];
        if owner == DEAD {
            return None;
        }
        // An index line that wasn't joined to a note is its own body.
        if hit.field() == Field::IndexLine as usize && owner == number {
            return Some(Posting { document: owner, hit: Hit::new(Field::Body, hit.position()) });
        }
        Some(Posting { document: owner, hit })
    }
}

impl Corpus for Index {
    fn size(&self) -> usize {
        self.size
    }

    fn postings(&self, term: &str) -> Vec<Posting> {
        let mut hits = Vec::new();
        for (segment, start) in self.segments_with_starts() {
            segment.lookup(term, |list| {
                // A hit takes two bytes at least.
                hits.reserve(list.len() / 2);
                let stored = terms::hits(list);
                hits.extend(
                    stored.filter_map(|local| self.credit(start + local.document, local.hit)),
                );
            });
        }
        hits.sort_by_key(|posting| posting.document);
        hits
    }

    fn terms_with_affix(&self, affix: &str) -> Vec<String> {
        let mut terms = Vec::new();
        for segment in &self.segments {
            segment.lookup(affix, |names| {
                terms.extend(String::from_utf8_lossy(names).lines().map(str::to_owned));
            });
        }
        terms.sort_unstable();
        terms.dedup();
        terms
    }
}

/// Moves the documents of all segments, `count` in all, into one list.
fn take_docs(segments: &mut [Segment], count: usize) -> Vec<Doc> {
    let [first, others @ ..] = segments else { return Vec::new() };

    // The first segment usually holds nearly all, so its list is extended and not copied.
    let mut docs = std::mem::take(&mut first.docs);
    docs.reserve_exact(count - docs.len());
    for segment in others {
        docs.extend(std::mem::take(&mut segment.docs));
    }
    docs
}
