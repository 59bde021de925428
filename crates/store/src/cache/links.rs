//! Finds the entries that index lines and superseded entries name.
//!
//! A link is stored as a name, because its two ends are in different files, which change apart.

use memkit_core::LinkRank;
use memkit_rank::Lengths;
use rapidhash::fast::RapidHashMap;

use super::doc::{Doc, Flags, Name};

/// The document that each name stands for, kept only for names that are linked to.
#[derive(Default)]
pub(super) struct Links {
    targets: RapidHashMap<Name, Option<u32>>,
}

impl Links {
    /// Looks among the documents `live` for those that the documents `linking` name.
    pub(super) fn resolve(docs: &[Doc], linking: &[u32], live: impl Iterator<Item = u32>) -> Self {
        let mut targets: RapidHashMap<Name, Option<u32>> =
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

/// The lengths are only there so that the winner doesn't depend on the order of the cache.
fn rank(doc: &Doc) -> (LinkRank, Lengths) {
    let order = doc.entry_order() as usize;
    (LinkRank { is_in_force: !doc.has(Flags::SUPERSEDED), order }, doc.lengths())
}
