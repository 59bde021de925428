//! What commands tell about the memory, without changing it.

pub mod cost;
pub mod learning_cost;
mod loaded;
pub(crate) mod moves;
pub mod prompts;
pub mod recent;
pub mod review;
pub mod stats;
pub(crate) mod strays;
pub mod usage;
