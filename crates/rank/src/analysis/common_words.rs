//! How common a word is among developers, whatever the pack.
//!
//! "Get back to main" is made of words that may be rare in a pack of twenty notes, and would then
//! look like evidence. `docs/recall.md` says how `common-words.tsv` was counted.

use rapidhash::v3::rapidhash_v3;

/// A developer's word is an everyday one if its weight in a body is less than this: "push" and
/// "save" are, "debug" and "deploy" are not.
const EVERYDAY: f32 = 0.45;
/// The limit for a plain English word: "finish" is an everyday one, and "stand" is not.
const EVERYDAY_PLAIN: f32 = 0.55;
/// A developer's word keeps at least this weight in a title. Only plain English has less.
const MIN_TECHNICAL_HEAD: f32 = 0.7;

/// The share of its weight that a word keeps, by where an entry has it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Discount {
    pub body: f32,
    /// In the title, the cues, the index line or the description: "push" counts there, "run" not.
    pub head: f32,
}

/// The discount of each common stem, sorted by the hash of the stem.
static TABLE: &[(u64, Discount)] = &include!(concat!(env!("OUT_DIR"), "/common_words.rs"));

impl Discount {
    pub(crate) const NONE: Self = Self { body: 1.0, head: 1.0 };

    pub(crate) fn of(stem: &str) -> Self {
        let found = TABLE.binary_search_by_key(&rapidhash_v3(stem.as_bytes()), |&(hash, _)| hash);
        found.map_or(Self::NONE, |index| TABLE[index].1)
    }

    pub(crate) fn is_everyday(self) -> bool {
        self.body < if self.is_plain() { EVERYDAY_PLAIN } else { EVERYDAY }
    }

    /// Whether it is a word such as "keep" or "look", which is no subject even in a title.
    pub(crate) fn is_plain(self) -> bool {
        self.head < MIN_TECHNICAL_HEAD
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Analyzer;

    #[test]
    fn a_word_is_found_by_any_form() {
        for (word, is_everyday, is_plain) in [
            ("keeping", true, true),
            ("pushes", true, false),
            ("deployments", false, false),
            ("zeppelin", false, false),
        ] {
            let discount = Discount::of(&Analyzer::default().stem(word));
            assert_eq!((discount.is_everyday(), discount.is_plain()), (is_everyday, is_plain));
        }
    }
}
