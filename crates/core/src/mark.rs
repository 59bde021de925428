//! A [`Mark`]: what names an entry within its file by what it says, and not by its line.

use std::fmt;

use crate::digest::hash_fields;
use crate::entry::Entry;
use crate::text;

/// The number of hex digits in each part of a mark.
const DIGITS: usize = 8;

/// The part of an id after `@`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Mark {
    /// A digest that stays the same when the entry is moved, ticked, cued or given a reason.
    claim: u32,
    /// Tells apart the entries of one file that have the same claim.
    fingerprint: Option<u32>,
}

impl Mark {
    pub(crate) fn of(entry: &Entry) -> Self {
        Self { claim: claim_digest(entry), fingerprint: None }
    }

    pub(crate) fn with_fingerprint_of(self, entry: &Entry) -> Self {
        Self { fingerprint: Some(fingerprint_digest(entry)), ..self }
    }

    /// Splits `WAITING.md@5c01e7a2` into its path and its mark.
    pub(crate) fn split(typed: &str) -> Option<(&str, Self)> {
        let (path, mark) = typed.rsplit_once('@')?;
        let number = |hex: &str| u32::from_str_radix(hex, 16).ok().filter(|_| hex.len() == DIGITS);
        let mark = match mark.split_once('-') {
            Some((claim, rest)) => Self { claim: number(claim)?, fingerprint: Some(number(rest)?) },
            None => Self { claim: number(mark)?, fingerprint: None },
        };
        // `actions/checkout@8f4b7f84` is words of a title.
        path.contains('.').then_some((path, mark))
    }

    pub(crate) fn fits(self, entry: &Entry) -> bool {
        self.claim == claim_digest(entry)
            && self.fingerprint.is_none_or(|digest| digest == fingerprint_digest(entry))
    }
}

impl fmt::Display for Mark {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:0DIGITS$x}", self.claim)?;
        self.fingerprint.map_or(Ok(()), |digest| write!(f, "-{digest:0DIGITS$x}"))
    }
}

fn claim_digest(entry: &Entry) -> u32 {
    // A note's path alone tells it apart.
    if entry.id.is_whole_file() {
        return hash_fields(&entry.id.path) as u32;
    }
    hash_fields((text::spaced_words(entry.claim()), &entry.date, entry.repeat)) as u32
}

fn fingerprint_digest(entry: &Entry) -> u32 {
    entry.fingerprint().digest() as u32
}
