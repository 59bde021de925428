//! How terms are stored: each with its list of hits, in a bucket that is found by the term's hash.
//!
//! A bucket also holds affixes, the keys by which a misspelt word is found. Under an affix there
//! are no hits but the terms that have it, one a line.

use memkit_core::hash;
use memkit_rank::{Hit, Posting, TermId, affixes};
use rapidhash::fast::RapidHashMap;
use serde::{Deserialize, Serialize, Serializer};

use super::block;

/// A lookup reads one whole bucket, so they are kept small.
const TERMS_PER_BUCKET: usize = 8;
/// Every process reads the offset of each bucket, so there must not be too many.
const MAX_BUCKETS: usize = 4096;

/// A term or an affix, and what is stored under it.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Term<'a> {
    pub name: &'a str,
    #[serde(serialize_with = "serialize_bytes")]
    pub value: &'a [u8],
}

/// A plain slice would be serialised byte by byte.
fn serialize_bytes<S: Serializer>(bytes: &&[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bytes(bytes)
}

pub(super) fn bucket_of(name: &str, buckets: usize) -> usize {
    hash(name) as usize % buckets
}

/// Appends `terms` and their affixes to `file`. Returns the offset of each bucket, and the end of
/// the last.
pub(super) fn append_buckets(file: &mut Vec<u8>, terms: &[Term]) -> Vec<u32> {
    let by_affix = by_affix(terms);
    let affixes = by_affix.iter().map(|(name, terms)| Term { name, value: terms.as_bytes() });

    let count = ((terms.len() + by_affix.len()) / TERMS_PER_BUCKET).clamp(1, MAX_BUCKETS);
    let mut buckets = vec![Vec::new(); count];
    for term in terms.iter().copied().chain(affixes) {
        buckets[bucket_of(term.name, count)].push(term);
    }

    let mut offsets = Vec::with_capacity(count + 1);
    for bucket in &buckets {
        offsets.push(block::append(file, bucket).offset);
    }
    offsets.push(file.len() as u32);
    offsets
}

/// For each affix, the terms that have it, one a line.
fn by_affix(terms: &[Term]) -> RapidHashMap<String, String> {
    let mut filed: RapidHashMap<String, String> = RapidHashMap::default();
    for term in terms {
        for affix in affixes(term.name).into_iter().flatten() {
            filed.entry(affix).or_default().extend([term.name, "\n"]);
        }
    }
    filed
}

/// One hit in a list.
#[derive(Serialize, Deserialize)]
struct StoredHit {
    /// The difference from the previous hit's document number. Small numbers take fewer bytes.
    step: u32,
    hit: u32,
}

/// The hits in a stored list, each with its document's number within the segment.
pub(super) fn hits(mut list: &[u8]) -> impl Iterator<Item = Posting> {
    let mut doc = 0;
    std::iter::from_fn(move || {
        let (stored, rest) = postcard::take_from_bytes::<StoredHit>(list).ok()?;
        list = rest;
        doc += stored.step;
        Some(Posting { document: doc, hit: Hit(stored.hit) })
    })
}

/// The lists of a segment that is being built.
#[derive(Default)]
pub(super) struct HitLists {
    /// By [`TermId`].
    lists: Vec<HitList>,
    bytes: usize,
}

#[derive(Default)]
struct HitList {
    encoded: Vec<u8>,
    last_doc: u32,
}

impl HitLists {
    /// A term's hits must come in the order of their documents.
    pub(super) fn push(&mut self, term: TermId, doc: u32, hit: Hit) {
        if self.lists.len() <= term as usize {
            self.lists.resize_with(term as usize + 1, HitList::default);
        }
        let list = &mut self.lists[term as usize];

        let stored = StoredHit { step: doc - list.last_doc, hit: hit.0 };
        let mut buffer = [0; 10];
        let encoded =
            postcard::to_slice(&stored, &mut buffer).expect("two numbers fit in ten bytes");

        list.encoded.extend_from_slice(encoded);
        list.last_doc = doc;
        self.bytes += encoded.len();
    }

    pub(super) fn bytes(&self) -> usize {
        self.bytes
    }

    pub(super) fn term_count(&self) -> usize {
        self.lists.len()
    }

    /// Each term that has hits, with its list as it is stored.
    pub(super) fn encoded(&self) -> impl Iterator<Item = (TermId, &[u8])> {
        let lists = self.lists.iter().map(|list| list.encoded.as_slice());
        (0..).zip(lists).filter(|(_, list)| !list.is_empty())
    }
}
