//! Compares texts with one another directly, without a corpus.

pub mod apart;
pub mod condition;
pub mod repeats;
pub mod similarity;
