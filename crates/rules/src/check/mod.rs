//! Checks: rules on the text and the order of an agent's steps.
//!
//! For each step, [`Checks::observe`] finds the patterns that it matches, [`CheckLedger::judge`]
//! says which checks it breaches, and [`CheckLedger::record`] remembers it for the steps to come.

mod evidence;
mod excerpt;
mod history;
mod ledger;
mod matching;
mod observation;
mod stops;

pub use ledger::{CallResult, CheckLedger, Finding, Passage};
pub use observation::{Checks, Observation};
pub use stops::Response;
