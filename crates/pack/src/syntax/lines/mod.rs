//! Sorts the lines of a file into headings, text, code and comments, and edits by whole lines.

mod edit;
mod escape;
mod line;
mod marks;
mod runs;
mod scan;
#[cfg(test)]
mod tests;

pub use edit::{Gap, end_of, insert, remove, replace};
pub use escape::{escape, unescape};
pub use line::{Class, Line, has_text, visible};
pub(crate) use marks::{END_MARK, end_mark};
pub use marks::{fence, is_conflict_marker, is_stamped_heading};
pub use scan::{first_conflict, scan};
