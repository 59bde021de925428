//! What commands tell about the memory, without changing it.

pub mod prompts;
pub mod stats;
