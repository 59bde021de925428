//! Text to terms, terms to scores, and the gate. No I/O: an index is reached through [`Corpus`].
//!
//! Internal to memkit: nothing here is a stable interface. `docs/recall.md` explains the method.

mod analyzer;
pub mod condition;
pub mod conversations;
mod matching;
pub mod notes;
pub mod other_gates;
pub mod passage;
mod query;
pub mod similarity;
mod stop;
mod unspaced;
mod words;

pub use analyzer::{Analyzer, Field, Hit, Lengths, TermId};
pub use matching::{Corpus, Matches, affixes};
pub use query::Query;
pub use words::fold;
