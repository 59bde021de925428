//! What commands tell about the memory, without changing it.

pub mod learning_cost;
pub(crate) mod loaded;
pub mod prompts;
pub mod recent;
pub mod review;
pub mod stats;
pub mod usage;
