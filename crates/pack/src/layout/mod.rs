//! The layouts: which files a pack has, and which part each plays.
//!
//! A layout is data, in a file of its own here. Other code asks it for the [`Slot`] of a [`Part`],
//! and never which layout it is.

mod five;
mod known;
mod seed;
mod seven;
mod shape;

pub(crate) use known::{claims, find};
pub use known::{default, named, names};
pub use seed::seed_named;
pub use shape::{AtStart, Layout, PackFile, Part, Slot};
