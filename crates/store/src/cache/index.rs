//! The live documents of all segments as one corpus, with each index line joined to its note.

use std::ops::Range;

use memkit_core::{Entry, Problem, Triggers};
use memkit_rank::{Corpus, Field, Hit};
use rapidhash::fast::RapidHashMap;

use super::Cache;
use super::segment::{self, Doc, Record, Segment, flag};

const DEAD: u32 = u32::MAX;

pub(crate) struct Index {
    pub segments: Vec<Segment>,
    /// The number of each segment's first document.
    starts: Vec<u32>,
    pub docs: Vec<Doc>,
    /// Whose terms each document's count as: its own, its note's, or with `DEAD` nobody's.
    owners: Vec<u32>,
    /// The document that each name stands for, kept only for names that are linked to.
    names: RapidHashMap<u64, u32>,
    size: usize,
}

impl Index {
    pub(crate) fn new(cache: Cache) -> Self {
        let mut index = Self {
            segments: cache.segments,
            starts: Vec::new(),
            docs: Vec::new(),
            owners: Vec::new(),
            names: <_>::default(),
            size: 0,
        };
        let count = index.segments.iter().map(|segment| segment.header.docs.len()).sum();
        index.owners = vec![DEAD; count];
        for segment in &mut index.segments {
            let start = index.docs.len() as u32;
            index.starts.push(start);
            let docs = std::mem::take(&mut segment.header.docs);
            if start == 0 {
                index.docs = docs;
                index.docs.reserve_exact(count - index.docs.len());
            } else {
                index.docs.extend(docs);
            }
        }
        for number in
            index.live_records().map(|record| record.1).collect::<Vec<_>>().into_iter().flatten()
        {
            index.owners[number as usize] = number;
        }
        index.link();
        index.size = index.numbers().count();
        index
    }

    fn link(&mut self) {
        let links = |number: &u32| {
            self.docs[*number as usize].flags & (flag::POINTER | flag::SUPERSEDED) != 0
        };
        let linking: Vec<u32> = self.numbers().filter(links).collect();
        if linking.is_empty() {
            return;
        }
        let mut names: RapidHashMap<u64, u32> =
            linking.iter().map(|&number| (self.docs[number as usize].link, DEAD)).collect();
        // Of two with one name, the one in force wins, then the later in its file.
        let standing = |number: u32| {
            self.docs
                .get(number as usize)
                .map(|doc| (doc.flags & flag::SUPERSEDED == 0, doc.order, doc.lengths))
        };
        for number in
            self.numbers().filter(|&number| self.docs[number as usize].flags & flag::POINTER == 0)
        {
            if let Some(named) = names
                .get_mut(&self.docs[number as usize].name)
                .filter(|named| standing(**named) < standing(number))
            {
                *named = number;
            }
        }
        self.names = names;
        for number in linking
            .into_iter()
            .filter(|&number| self.docs[number as usize].flags & flag::POINTER != 0)
            .collect::<Vec<_>>()
        {
            let words =
                std::mem::take(&mut self.docs[number as usize].lengths[Field::IndexLine as usize]);
            // A line whose note is missing is all that is left of the fact, so it is its own body.
            let (owner, field) =
                self.linked(number).map_or((number, Field::Body), |note| (note, Field::IndexLine));
            self.owners[number as usize] = owner;
            self.docs[owner as usize].lengths[field as usize] += words;
        }
    }

    /// The documents that stand for themselves.
    pub(crate) fn numbers(&self) -> impl Iterator<Item = u32> {
        (0..).zip(&self.owners).filter(|(number, owner)| number == *owner).map(|(number, _)| number)
    }

    /// The records that still match their files, each with the numbers of its documents.
    pub(crate) fn live_records(&self) -> impl Iterator<Item = (&Record, Range<u32>)> {
        let records = self
            .segments
            .iter()
            .flat_map(|segment| segment.header.records.iter().zip(&segment.live));
        let numbered = records.scan(0, |next, (record, live)| {
            Some((record, std::mem::replace(next, *next + record.docs)..*next, live))
        });
        numbered.filter(|record| *record.2).map(|(record, docs, _)| (record, docs))
    }

    /// The index lines that were joined to a note, each with that note.
    pub(crate) fn pointers(&self) -> impl Iterator<Item = (u32, u32)> {
        (0..)
            .zip(self.owners.iter().copied())
            .filter(|&(number, owner)| owner != DEAD && owner != number)
    }

    /// An index line's note, or a superseded entry's successor.
    pub(crate) fn linked(&self, number: u32) -> Option<u32> {
        self.names.get(&self.docs[number as usize].link).copied().filter(|&named| named != DEAD)
    }

    pub(crate) fn entry(&self, number: u32) -> Option<Entry> {
        self.segments[self.starts.partition_point(|&start| start <= number) - 1]
            .entry(self.docs[number as usize].entry)
    }

    pub(crate) fn triggers(&self) -> impl Iterator<Item = (u32, Triggers)> {
        let all = self.segments.iter().zip(&self.starts).flat_map(|(segment, &start)| {
            segment.triggers().into_iter().map(move |(number, triggers)| (start + number, triggers))
        });
        all.filter(|(number, _)| self.owners[*number as usize] != DEAD)
    }

    pub(crate) fn problems(&self) -> impl Iterator<Item = &Problem> {
        self.segments.iter().flat_map(|segment| {
            segment
                .header
                .problems
                .iter()
                .filter(|problem| segment.live[problem.0 as usize])
                .map(|problem| &problem.1)
        })
    }

    pub(crate) fn is_damaged(&self) -> bool {
        self.segments.iter().any(Segment::is_damaged)
    }
}

impl Corpus for Index {
    fn size(&self) -> usize {
        self.size
    }

    fn hits(&self, term: &str) -> Vec<(u32, Hit)> {
        let mut hits = Vec::new();
        for (segment, &start) in self.segments.iter().zip(&self.starts) {
            segment.lookup(term, |list| {
                hits.reserve(list.len() / 2);
                hits.extend(segment::hits(list).filter_map(|(number, hit)| {
                    match self.owners[(start + number) as usize] {
                        DEAD => None,
                        owner
                            if hit.field() == Field::IndexLine as usize
                                && owner == start + number =>
                        {
                            Some((owner, Hit::new(Field::Body, hit.position())))
                        }
                        owner => Some((owner, hit)),
                    }
                }));
            });
        }
        hits.sort_by_key(|hit| hit.0);
        hits
    }

    fn filed_under(&self, affix: &str) -> Vec<String> {
        let mut terms = Vec::new();
        for segment in &self.segments {
            segment.lookup(affix, |names| {
                terms.extend(String::from_utf8_lossy(names).lines().map(str::to_owned))
            });
        }
        terms.sort_unstable();
        terms.dedup();
        terms
    }
}
