//! Gathers records and documents in memory, and writes them as one segment.

use std::path::PathBuf;
use std::time::SystemTime;

use memkit_core::{Entry, Problem};
use memkit_rank::{Analyzer, Field, Hit, Posting};

use super::block;
use super::doc::Doc;
use super::record::FileRecord;
use super::segment::{DocTriggers, Header, RecordProblem, Segment};
use super::terms::{self, HitLists, Term};

/// A builder is full at about this many bytes, which bounds memory and what a killed process loses.
const FULL_BYTES: usize = 24 << 20;
/// A builder is also full with this many distinct terms.
const FULL_TERMS: usize = 250_000;

/// The input for one searchable document.
pub(crate) struct Document<'a> {
    pub doc: Doc,
    /// The texts to index, by field.
    pub fields: &'a [(Field, &'a str)],
    /// Further terms, which are stored just as they are.
    pub labels: &'a [Label],
    /// The entry to store with it, if any.
    pub entry: Option<&'a Entry>,
}

pub(crate) struct Label {
    pub term: String,
    /// Stored as the position of the term's hit, so it must fit in 29 bits.
    pub value: u32,
}

/// Add the documents of a file, end them with its record, and go on to the next file.
#[derive(Default)]
pub(crate) struct Builder {
    analyzer: Analyzer,
    hits: HitLists,
    /// The segment's bytes so far, which are the entries.
    file: Vec<u8>,
    docs: Vec<Doc>,
    header: Header,
    triggers: Vec<DocTriggers>,
    /// How many documents the finished records hold.
    recorded: usize,
}

impl Builder {
    /// Adds a document to the record being built.
    pub(crate) fn add(&mut self, document: Document) {
        let Document { mut doc, fields, labels, entry } = document;
        let number = self.next_doc();

        doc.lengths = self.analyzer.document(fields, |term, hit| self.hits.push(term, number, hit));
        for label in labels {
            let term = self.analyzer.intern(&label.term);
            self.hits.push(term, number, Hit::new(Field::Body, label.value));
        }
        self.store(doc, entry);
    }

    /// Ends a record, which owns the documents added since the last.
    pub(crate) fn end_record(
        &mut self,
        mut record: FileRecord,
        problems: impl IntoIterator<Item = Problem>,
    ) {
        let number = self.header.records.len() as u32;
        for problem in problems {
            self.header.problems.push(RecordProblem { record: number, problem });
        }

        record.docs = (self.docs.len() - self.recorded) as u32;
        self.recorded = self.docs.len();
        self.header.records.push(record);
    }

    pub(crate) fn is_full(&self) -> bool {
        let bytes = self.hits.bytes() + self.file.len() + self.docs.len() * size_of::<Doc>();
        bytes > FULL_BYTES || self.hits.term_count() > FULL_TERMS
    }

    pub(super) fn is_empty(&self) -> bool {
        self.header.records.is_empty()
    }

    /// Adds the live records of `segment`, without reading their files again.
    pub(super) fn copy_live(&mut self, segment: &Segment) {
        let mut new_numbers = vec![None; segment.docs.len()];
        for live in segment.live_records() {
            for number in live.docs {
                let doc = segment.docs[number as usize];
                new_numbers[number as usize] = Some(self.next_doc());
                self.store(doc, segment.entry(&doc).as_ref());
            }
            let problems = segment.live_problems().filter(|found| found.record == live.number);
            self.end_record(*live.record, problems.map(|found| found.problem.clone()));
        }

        segment.visit_terms(|term| self.copy_hits(term, &new_numbers));
    }

    /// Copies a term's hits. `new_numbers` maps its segment's document numbers to this builder's.
    fn copy_hits(&mut self, term: Term, new_numbers: &[Option<u32>]) {
        // Affixes are made anew from the terms that remain.
        if memkit_rank::is_affix(term.name) {
            return;
        }
        let id = self.analyzer.intern(term.name);
        for Posting { document, hit } in terms::hits(term.value) {
            if let Some(number) = new_numbers[document as usize] {
                self.hits.push(id, number, hit);
            }
        }
    }

    /// Writes the segment to `path`. Its records matched their files at the time `verified`.
    pub(super) fn finish(mut self, path: PathBuf, verified: SystemTime) -> Segment {
        if !self.triggers.is_empty() {
            self.header.triggers = block::append(&mut self.file, &self.triggers);
        }

        let lists = self.hits.encoded();
        let terms: Vec<Term> =
            lists.map(|(id, value)| Term { name: self.analyzer.name(id), value }).collect();
        self.header.buckets = terms::append_buckets(&mut self.file, &terms);

        Segment::create(path, self.file, self.docs, self.header, verified)
    }

    fn next_doc(&self) -> u32 {
        self.docs.len() as u32
    }

    fn store(&mut self, mut doc: Doc, entry: Option<&Entry>) {
        if let Some(entry) = entry {
            doc.entry = block::append(&mut self.file, entry);
            if entry.when.has_triggers() {
                let triggers = entry.when.triggers();
                self.triggers.push(DocTriggers { doc: self.next_doc(), triggers });
            }
        }
        self.docs.push(doc);
    }
}
