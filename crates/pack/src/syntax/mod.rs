//! Markdown as people write it: lines, blocks, fields and front matter. Nothing here knows what an
//! entry is.

pub mod blocks;
pub(crate) mod fields;
pub mod front_matter;
pub mod lines;
