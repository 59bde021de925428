//! The hook: an event in, a reply out. Triggers, guards, the briefing, budgets and rendering.
//!
//! [`respond`] is the whole hook. [`preview`] is its answer with nothing remembered, for `why`.
//!
//! Internal to memkit: nothing here is a stable interface.

mod answer;
mod briefing;
mod candidates;
mod checks;
mod decide;
mod delivery;
mod engine;
pub mod eval;
mod exchange;
pub mod explain;
mod guards;
mod learning;
mod loaded;
mod on;
pub mod past;
mod pick;
mod reminders;
mod render;
mod rule_news;
mod ruling;
mod seed_guard;
mod shell_files;
mod step;
mod transcript;

pub use answer::Answer;
pub use briefing::handoff_age::{AskGit, since_handoff};
pub use decide::preview;
pub use engine::{Installed, Response, respond};
pub use memkit_rank::gate::Gate;
pub use on::start::whole_briefing;
pub use pick::{Outcome, Pick, Reason};
pub use reminders::tending::untended_notes;
