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

mod analysis;
mod compare;
mod corpus;
pub mod passage;
mod query;
mod scoring;
#[cfg(test)]
mod test_corpus;

pub use analysis::analyzer::Analyzer;
pub use analysis::term::{TermId, affixes, is_affix};
pub use compare::{apart, condition, repeats, similarity};
pub use corpus::{Corpus, Field, Hit, Lengths, Posting};
pub use query::{Purpose, Query};
pub use scoring::matching::Matches;
pub use scoring::{conversations, fuse, gate, notes};
