//! Finds the entries that index lines and superseded entries name.
//!
//! A link is stored as a hash, because its two ends are in files that change independently.

use memkit_core::LinkRank;
use memkit_rank::Lengths;
use rapidhash::fast::RapidHashMap;

use super::doc::{Doc, Flags, LinkHash};

/// The document that each hash resolves to, kept only for hashes that are linked to.
#[derive(Default)]
pub(super) struct Links {
    targets: RapidHashMap<LinkHash, Option<u32>>,
}

impl Links {
    /// Resolves the links of the `linking` documents to targets among the `live` ones.
    pub(super) fn resolve(docs: &[Doc], linking: &[u32], live: impl Iterator<Item = u32>) -> Self {
        let mut targets: RapidHashMap<LinkHash, Option<u32>> =
            linking.iter().map(|&number| (docs[number as usize].entry_link(), None)).collect();

        for number in live {
            let doc = &docs[number as usize];
            if doc.has(Flags::POINTER) {
                continue;
            }
            if let Some(target) = targets.get_mut(&doc.entry_name())
                && target.is_none_or(|rival| rank(&docs[rival as usize]) < rank(doc))
            {
                *target = Some(number);
            }
        }
        Self { targets }
    }

    pub(super) fn target_of(&self, doc: &Doc) -> Option<u32> {
        *self.targets.get(&doc.entry_link())?
    }
}

/// Orders rival targets of a link. The lengths break ties, whatever the order of the cache.
fn rank(doc: &Doc) -> (LinkRank, Lengths) {
    let order = doc.entry_order() as usize;
    (LinkRank { is_in_force: !doc.has(Flags::SUPERSEDED), order }, doc.lengths)
}
