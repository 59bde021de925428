//! Learning in the background: the user's consent, the hook's start of a pass, the passes' limits,
//! and what the user hears of them.
#![cfg(unix)]

mod consent;
pub(crate) mod learner;
mod news;
mod passes;
pub(crate) mod probe;
mod reports;
mod starts;
