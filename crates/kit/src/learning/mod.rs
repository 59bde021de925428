//! Learning from what the user typed. Every pass has the same four steps:
//!
//! 1. **Digest:** `messages` finds what is unread, and `digest` words it, with the `known` rules.
//! 2. **Ask:** `pass` asks the user's own agent, by hand or from the `background`. In `by_skill`,
//!    the agent in the conversation is the model.
//! 3. **Verify:** `verify` checks each item of the `answer` against the user's words.
//! 4. **Apply:** `notebook` decides what it does to the notes, and `apply` writes them.
//!
//! `tend` does the same for notes that don't say when they apply.

mod accept;
mod answer;
mod apply;
mod background;
mod by_skill;
mod digest;
mod forgotten;
mod known;
mod learned_note;
mod messages;
mod notebook;
mod outcome;
mod outgoing;
mod pass;
mod paste;
mod permissions;
mod suggested_when;
pub mod tend;
mod verify;
mod waiting;

pub use accept::accept;
pub use answer::INSTRUCTIONS;
pub use background::run as run_in_background;
pub use by_skill::{Page, Start, Submission};
pub(crate) use learned_note::for_sharing;
pub use outcome::Outcome;
pub use pass::run;
pub use waiting::WaitingNote;
pub(crate) use waiting::waiting_notes;
