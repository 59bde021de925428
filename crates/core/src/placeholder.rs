//! The words that stand for the user's own in a command that we offer. None is ever saved.

use anyhow::Result;

pub const CUES: &str = "CUE…";
pub const ID: &str = "ID";

/// Placeholders for text, without their dots. Pages that were written earlier have most of them.
const FOR_TEXT: [&str; 6] =
    ["CUE", "REASON", "CHECK", "that prompt", "WHAT YOU WOULD TYPE", "THE REASON"];

/// Fails if `value` is a placeholder. `what` names it in the error.
pub fn refuse(what: &str, value: &str) -> Result<()> {
    if FOR_TEXT.contains(&value.trim().trim_end_matches(['…', '.'])) {
        usage!(
            "{what} is the placeholder `{value}`, so nothing was written; put your own words in \
            its place"
        );
    }
    Ok(())
}
