//! Ranking notes and other entries. The [`gate`](crate::gate) says which scores are worth showing.

pub use crate::scoring::{Scored, Shape, score};
