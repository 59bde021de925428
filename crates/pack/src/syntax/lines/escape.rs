//! Keeps free text from being read as structure, by a backslash: `## Plan` becomes `\## Plan`.

use super::line::Class;
use super::marks::{
    fence, heading_level, is_conflict_marker, is_dashes, is_stamped_heading, is_underline,
};
use super::scan::scan;
use crate::syntax::dated_line;

/// Free text made safe to stand under a heading. [`unescape`] gives each line back.
pub fn escape(text: &str) -> String {
    let lines = scan(text);
    // Code in a closed fence is left as it is, unless something could end a fence early.
    let fences_hold =
        !lines.iter().any(|line| is_stamped_heading(line.text) || line.class == Class::Hidden);

    let mut escaped = String::with_capacity(text.len());
    for line in &lines {
        if line.number > 1 {
            escaped.push('\n');
        }
        // `unescape` knows nothing of fences, so a backslash is escaped even in code.
        let is_safe = fences_hold && line.class == Class::Fenced && !line.text.starts_with('\\');
        let is_plain_rule = is_dashes(line.text) && escaped.ends_with("\n\n");
        if !is_safe && !is_plain_rule && is_structure(line.text) {
            escaped.push('\\');
        }
        escaped += line.text;
    }
    escaped
}

pub fn unescape(line: &str) -> &str {
    line.strip_prefix('\\').filter(|rest| is_structure(rest)).unwrap_or(line)
}

/// Whether a line would be read as structure. Backslashes before it don't count, so that a typed
/// `\## Plan` is written as `\\## Plan` and reads back the same.
fn is_structure(line: &str) -> bool {
    let bare = line.trim_start_matches('\\');
    let trimmed = bare.trim();
    heading_level(bare).is_some()
        || trimmed.starts_with("<!--")
        || fence(trimmed).is_some()
        || is_underline(trimmed)
        || is_dashes(bare.trim_end())
        || is_conflict_marker(bare)
        || dated_line::acts_as_heading(bare)
}
