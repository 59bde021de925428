//! The operations that change a pack, a file for each.
//!
//! An operation is `fn(&Kit, &mut Transaction, request) -> Result<Outcome>`. It has no effect but
//! on the transaction, so it can be previewed, or run again if a file changed meanwhile. Its
//! outcome is the reply, on the command line and over MCP alike: text, or a `Message` with hints.

pub mod close;
pub mod config;
pub mod cue;
pub mod done;
mod due;
pub mod edit;
pub mod fact;
pub mod forget;
pub mod import;
pub(crate) mod lineage;
pub mod log;
pub(crate) mod lookup;
pub mod note;
pub mod purge;
pub mod seed;
pub mod tidy;
pub mod undo;
pub mod wait;
