//! A [`Guard`]: how firmly a rule stops a call.

use serde::{Deserialize, Serialize};

/// How a note stops a matching tool call, mildest first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[derive(Serialize, Deserialize, strum::Display, strum::VariantArray)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Guard {
    /// Refuse the first call, so that the note is read, and let the retry through.
    #[default]
    Once,
    /// Have the user confirm each call.
    Ask,
    Deny,
}
