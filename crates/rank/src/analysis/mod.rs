//! Text to terms: splitting, folding, stemming, stop words, and how common a word is.

pub(crate) mod analyzer;
pub(crate) mod common_words;
pub(crate) mod stop_words;
pub(crate) mod term;
pub(crate) mod unspaced;
pub(crate) mod words;
