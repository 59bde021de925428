//! Markdown as people write it: lines, blocks, fields and front matter. Nothing here knows what an
//! entry is.
//!
//! Each row uses only the rows above it:
//!
//! ```text
//! bullet, values, yaml
//! checks
//! dated_line, fields, record
//! front_matter_span
//! lines
//! blocks, front_matter, open_work
//! ```

pub mod blocks;
pub(crate) mod bullet;
pub mod checks;
pub mod code;
pub(crate) mod dated_line;
pub(crate) mod fields;
pub mod front_matter;
mod front_matter_span;
pub mod imports;
pub mod lines;
pub mod mentions;
pub mod open_work;
pub mod phrase;
pub(crate) mod record;
pub(crate) mod values;
mod yaml;
