//! Writes a diary entry, and adds it where the diary grows.

use chrono::NaiveDateTime;
use memkit_core::text;

use super::direction::grows_up;
use super::split::{introduction_length, split};
use crate::syntax::lines::{self, Gap};

/// An entry as it is written, under a heading of `level`: `## 2026-01-09 14:05 Title`.
pub fn render(now: NaiveDateTime, title: &str, body: &str, level: usize) -> String {
    let stamp = now.format("%Y-%m-%d %H:%M");
    let heading = format!("{} {stamp} {}", "#".repeat(level), text::one_line(title));
    let end = lines::end_mark();
    // A union merge keeps one copy of the first lines that two entries share, as of the last.
    let start =
        if body.contains('\n') { end.replace("<!--", "<!-- start") + "\n" } else { String::new() };
    format!("{}\n{start}{}\n{end}\n", heading.trim_end(), lines::escape(body))
}

/// `diary` with the rendered `entry` at the end where it grows.
pub fn add(diary: &str, entry: &str) -> String {
    let lines = lines::scan(diary);
    let entries = split(&lines);

    let at = match entries.get(introduction_length(&entries)) {
        Some(first) if grows_up(&entries) => first.lines[0].start,
        _ => lines::end_of(&lines).unwrap_or(0),
    };
    lines::insert(diary, at, entry, Gap::Blank)
}
