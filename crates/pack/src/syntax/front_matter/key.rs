//! One key of the front matter, and the three ways to read its value.

use std::ops::Range;

use crate::syntax::bullet::bullet;
use crate::syntax::values;

#[derive(Debug)]
pub struct Key<'a> {
    /// In lower case.
    pub name: String,
    /// What follows the colon, further lines included.
    pub(super) raw: &'a str,
    /// The bytes of its whole lines.
    pub(super) span: Range<usize>,
    pub(super) is_nested: bool,
}

impl Key<'_> {
    /// The value as free text on one line. ` #` starts no comment: `fixed in PR #12` stays whole.
    pub fn text(&self) -> String {
        let raw = self.raw.trim();
        let (first, rest) = raw.split_once('\n').unwrap_or((raw, ""));
        let lines = if opens_block_text(first) { rest } else { raw };
        let joined = lines.lines().map(str::trim).collect::<Vec<_>>().join(" ");

        // YAML has more escapes than JSON, such as `"\x41"`.
        let has_escapes = joined.starts_with('"') && joined.ends_with('"') && joined.contains('\\');
        if has_escapes && let Ok(text) = serde_saphyr::from_str(&joined) {
            return text;
        }
        values::unquote(&joined)
    }

    /// The value as one word or date: `feedback` for `feedback # a rule`.
    pub fn word(&self) -> String {
        values::unquote(uncommented(self.raw.trim()))
    }

    /// The values of `[a, b]`, of `a, b` or of a block list.
    pub fn list(&self) -> Vec<String> {
        if self.is_block_list() {
            let items = self.value_lines().map(|line| bullet(line).unwrap_or(line));
            let values = items.map(|item| values::unquote(uncommented(item)));
            return values.filter(|value| !value.is_empty()).collect();
        }
        if matches!(self.raw.trim(), "null" | "~") {
            return Vec::new();
        }

        let lines: Vec<&str> = self.raw.lines().map(|line| uncommented(line.trim())).collect();
        values::list(&lines.join(" "))
    }

    /// Whether the values stand one to a line, each behind a bullet.
    pub(super) fn is_block_list(&self) -> bool {
        self.value_lines().next().and_then(bullet).is_some()
    }

    /// The value's lines, trimmed, without the empty ones and the comments.
    fn value_lines(&self) -> impl Iterator<Item = &str> {
        self.raw.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'))
    }
}

/// Whether `line` is `|`, `>-` or the like, which says that the text is on the lines below.
fn opens_block_text(line: &str) -> bool {
    line.starts_with(['|', '>']) && line.trim().len() <= ">2-".len()
}

/// `value` without a trailing `# comment`. `PR #12`, `"a # b"` and `[a # b]` have none.
pub(super) fn uncommented(value: &str) -> &str {
    match value.rsplit_once(" # ") {
        Some((before, comment)) if !comment.contains(['"', ']']) => before.trim_end(),
        _ => value,
    }
}
