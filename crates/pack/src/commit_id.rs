//! A [`CommitId`]: the only form in which a stored commit reaches git's command line.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Git takes no argument after this one for an option.
pub(crate) const END_OF_OPTIONS: &str = "--end-of-options";

/// A commit's full hash, so never an option. A record with anything else there is unreadable.
#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct CommitId(String);

impl CommitId {
    pub(crate) fn parse(word: &str) -> Option<Self> {
        let is_hash = word.len() >= 40 && word.bytes().all(|byte| byte.is_ascii_hexdigit());
        is_hash.then(|| Self(word.to_owned()))
    }

    pub(crate) fn as_str(&self) -> &str {
        &self.0
    }
}

impl TryFrom<String> for CommitId {
    type Error = &'static str;

    fn try_from(word: String) -> Result<Self, Self::Error> {
        Self::parse(&word).ok_or("not a commit's hash")
    }
}

impl fmt::Display for CommitId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}
