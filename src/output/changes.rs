//! What a command did to the files, or would do.

use std::time::Duration;

use anstyle::Style;
use memkit_core::secrets;
use memkit_pack::transaction::Change;
use similar::TextDiff;

use super::print::{BAD, BOLD, DIM, GOOD, PLAIN, line, styled};

/// After this long, the diff settles for an approximation.
const DIFF_TIMEOUT: Duration = Duration::from_secs(1);

/// A line for each file: created, updated or removed.
pub(crate) fn changes(changes: &[Change]) {
    for change in changes {
        let verb = match (&change.before, &change.after) {
            (None, _) => "created",
            (_, None) => "removed",
            _ => "updated",
        };
        styled(&[(GOOD, &format!("  {verb}  ")), (PLAIN, &change.name)]);
    }
}

pub(crate) fn dry_run(changes: &[Change]) {
    diff(changes);
    line("Dry run: nothing was written.");
}

/// A unified diff, with secrets masked.
pub(crate) fn diff(changes: &[Change]) {
    for Change { name, before, after } in changes {
        let old = secrets::mask_file(before.as_deref().unwrap_or(""));
        let new = secrets::mask_file(after.as_deref().unwrap_or(""));
        let old_label = if before.is_some() { "before" } else { "no such file" };
        let new_label = if after.is_some() { "after" } else { "no such file" };

        let diff = TextDiff::configure()
            .timeout(DIFF_TIMEOUT)
            .diff_lines(&*old, &*new)
            .unified_diff()
            .missing_newline_hint(false)
            .header(&format!("{name} ({old_label})"), &format!("{name} ({new_label})"))
            .to_string();
        for (index, line) in diff.lines().enumerate() {
            let is_header = index < 2;
            styled(&[(if is_header { BOLD } else { style_of(line) }, line)]);
        }
    }
}

fn style_of(line: &str) -> Style {
    match line.chars().next() {
        Some('+') => GOOD,
        Some('-') => BAD,
        Some('@') => DIM,
        _ => PLAIN,
    }
}
