//! The hook's part in learning: when a pass is to start, and what the user hears of one.

pub(crate) mod moments;
pub(crate) mod news;
