//! Terms to scores, for entries and for conversations, and the gate that a score must pass.

mod bm25;
mod bm25f;
pub mod conversations;
mod evidence;
pub mod fuse;
pub mod gate;
pub(crate) mod matching;
mod near_miss;
pub mod notes;
mod proximity;
