//! What the ranking asks of an index.

use crate::fields::Hit;

/// An index of numbered documents.
pub trait Corpus {
    /// How many documents count.
    fn size(&self) -> usize;
    /// Each document and place where `term` stands, in the order of the documents.
    fn postings(&self, term: &str) -> Vec<Posting>;
    /// The terms filed under one of the keys that [`affixes`](crate::affixes) gives, sorted.
    fn filed_under(&self, affix: &str) -> Vec<String>;
}

/// One place in one document where a term stands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Posting {
    pub document: u32,
    pub hit: Hit,
}

/// One slice for each document. `postings` must be in the order of the documents.
pub(crate) fn by_document(postings: &[Posting]) -> impl Iterator<Item = &[Posting]> {
    postings.chunk_by(|one, other| one.document == other.document)
}
