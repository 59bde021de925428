//! The mark at the end of text that we append: `<!-- id:3fa9c1 -->`.
//!
//! Git's union merge keeps one copy of a last line that both sides added, so no two additions may
//! end alike.

use std::hash::{BuildHasher, RandomState};

use crate::syntax::lines::{Class, END_MARK, Line};

pub(super) fn end_mark() -> String {
    // The standard library seeds each `RandomState` differently, which is random enough.
    let six_digits = RandomState::new().hash_one(0) >> 40;
    format!("{END_MARK}{six_digits:06x} -->")
}

pub(super) fn is_end_mark(line: &Line) -> bool {
    line.class == Class::Hidden && line.text.starts_with(END_MARK)
}
