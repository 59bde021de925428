//! Scores recall on labelled prompts or whole conversations, through the code that answers the hook.

mod label;
mod replay;
mod report;

pub use label::{Label, labels};
pub use replay::run;
pub use report::{Miss, Report, Scores};
