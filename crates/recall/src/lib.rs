//! The hook: an event in, a reply out. Triggers, guards, the briefing, budgets and rendering.
//!
//! [`respond`] is the whole hook. [`decide()`] is its thinking alone, for `why` and `eval`.
//!
//! Internal to memkit: nothing here is a stable interface.

mod answer;
mod call;
mod decide;
mod delivery;
mod engine;
pub mod eval;
pub mod explain;
mod guards;
mod loaded;
mod naming;
mod on;
mod past;
mod pick;
mod ranked;
mod recovery;
mod reminders;
mod render;
mod rule_news;
mod tending;
mod topics;
mod triggers;
mod undone;

pub use answer::Answer;
pub use decide::{Decision, decide};
pub use engine::{Installed, Response, respond};
pub use memkit_rank::gate::Gate;
pub use on::start::whole_briefing;
pub use pick::{Outcome, Pick, Reason};
pub use tending::untended_notes;
pub use triggers::shell::line_runs;
