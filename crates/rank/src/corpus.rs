//! What the ranking asks of an index: documents, their fields, and where each term stands in them.

/// An index of numbered documents.
pub trait Corpus {
    /// How many documents count.
    fn size(&self) -> usize;
    /// Each document and place where `term` stands, in the order of the documents.
    fn postings(&self, term: &str) -> Vec<Posting>;
    /// The terms filed under one of the keys that [`affixes`](crate::affixes) gives, sorted.
    fn terms_with_affix(&self, affix: &str) -> Vec<String>;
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

/// A part of a document. The numbers of the variants are stored in the cache.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Field {
    Title,
    /// Words that the author expects in a prompt that needs this entry.
    Cues,
    /// What the pack's index says about the entry.
    IndexLine,
    Summary,
    Body,
}

impl Field {
    pub(crate) const ALL: [Self; 5] =
        [Self::Title, Self::Cues, Self::IndexLine, Self::Summary, Self::Body];
}

/// The number of words in each [`Field`], indexed by `field as usize`.
pub type Lengths = [u32; Field::ALL.len()];

/// One place where a term stands. The low bits hold the field, and the rest the position in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Hit(pub u32);

impl Hit {
    const FIELD_BITS: u32 = 3;
    const FIELD_MASK: u32 = (1 << Self::FIELD_BITS) - 1;

    pub fn new(field: Field, position: u32) -> Self {
        Self(position << Self::FIELD_BITS | field as u32)
    }

    /// The field, as an index into [`Lengths`]. It is in range even if the cache is damaged.
    pub fn field(self) -> usize {
        (self.0 & Self::FIELD_MASK).min(Field::Body as u32) as usize
    }

    pub fn position(self) -> u32 {
        self.0 >> Self::FIELD_BITS
    }

    pub(crate) fn is_in(self, field: Field) -> bool {
        self.field() == field as usize
    }

    /// The place that is `positions` further on in the same field.
    pub(crate) fn moved_by(self, positions: u32) -> Self {
        Self(self.0 + (positions << Self::FIELD_BITS))
    }
}
