//! Claude Code's transcripts: finding them, and reading what people and Claude said and did.
//!
//! Internal to memkit: nothing here is a stable interface.

mod calls;
mod reader;
mod record;
mod transcripts;
mod when;
mod work;

pub use calls::in_same_reply;
pub use reader::{Position, message_at, read};
pub use record::{Message, Speaker};
pub use transcripts::{Transcript, transcripts};
pub use when::When;
pub use work::Work;
