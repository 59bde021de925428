//! Text to terms, terms to scores, and the gate. No I/O: an index is reached through [`Corpus`].
//!
//! A prompt takes these steps:
//!
//! 1. [`Query`] turns it into terms, with the [`Analyzer`] that also indexed the entries.
//! 2. [`Matches`] looks each term up in the corpus, and weighs it by how rare it is.
//! 3. [`notes::score`] or [`conversations::Turns`] scores the documents that hold the terms.
//! 4. [`gate::Gate`] decides which scores are worth showing.
//! 5. [`passage::Focus`] picks the part of a long text to show.
//!
//! Internal to memkit: nothing here is a stable interface. `docs/recall.md` explains the method.

mod analyzer;
pub mod apart;
mod bm25;
mod bm25f;
mod common;
mod composing;
pub mod condition;
pub mod conversations;
mod corpus;
mod evidence;
mod fields;
pub mod fuse;
pub mod gate;
mod matching;
mod near_miss;
pub mod notes;
pub mod passage;
mod paste;
mod places;
mod proximity;
mod query;
pub mod repeats;
mod scoring;
pub mod similarity;
mod stop;
mod term;
#[cfg(test)]
mod test_corpus;
mod unspaced;
mod words;

pub use analyzer::Analyzer;
pub use corpus::{Corpus, Posting};
pub use fields::{Field, Hit, Lengths};
pub use matching::Matches;
pub use query::{Purpose, Query};
pub use term::{TermId, affixes, is_affix};
