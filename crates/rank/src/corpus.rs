//! What the ranking asks of an index.

use crate::fields::Hit;

/// An index of numbered documents.
pub trait Corpus {
    /// How many documents count.
    fn size(&self) -> usize;
    /// Each document and place where `term` stands, in the order of the documents.
    fn hits(&self, term: &str) -> Vec<(u32, Hit)>;
    /// The terms filed under one of the keys that [`affixes`](crate::affixes) gives, sorted.
    fn filed_under(&self, affix: &str) -> Vec<String>;
}

/// One place in one document where a term stands.
#[derive(Clone, Copy)]
pub(crate) struct Posting {
    pub document: u32,
    pub hit: Hit,
}

/// [`Corpus::hits`], with names for the parts. The list's memory is reused.
pub(crate) fn postings(corpus: &impl Corpus, term: &str) -> Vec<Posting> {
    corpus.hits(term).into_iter().map(|(document, hit)| Posting { document, hit }).collect()
}

/// One slice for each document. `postings` must be in the order of the documents.
pub(crate) fn by_document(postings: &[Posting]) -> impl Iterator<Item = &[Posting]> {
    postings.chunk_by(|one, other| one.document == other.document)
}
