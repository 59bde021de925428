//! Scores recall on labelled prompts or conversations, through the hook's own code.

mod label;
mod replay;
mod report;

pub use label::{Label, labels};
pub use replay::run;
pub use report::{Miss, Report, Scores};
