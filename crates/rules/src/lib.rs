//! Matches rules against what an agent is about to do. There is no I/O here, and no clock.
//!
//! A [`Step`] is a tool call with its paths resolved. [`judge`] says which guards it breaches,
//! given the [`Ledger`] of what has happened in the session so far. Checks, which also see text and
//! order, are judged by the [`CheckLedger`].
//!
//! Internal to memkit: nothing here is a stable interface.

mod check;
mod edit;
mod guard;
mod path;
pub mod shell;
mod step;

pub use check::{CallResult, CheckLedger, Checks, Finding, Observation, Passage, Response};
pub use edit::{Edit, ReadFile};
pub use guard::{Breach, Ledger, Refusal, Rule, judge};
pub use path::FilePath;
pub use step::{Access, Match, Step, Tool};
