//! Ranking notes and other entries: [`score`] them, then ask the [`Gate`] which are worth showing.

pub use crate::gate::Gate;
pub use crate::scoring::{Scored, Shape, score};
