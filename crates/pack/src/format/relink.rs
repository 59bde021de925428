//! Makes the links to a note follow it to a new name in the same folder.

use memkit_core::Link;

use super::note;
use crate::syntax::values;

/// `text`, of the file `from`, with the name `stem` in each link to the note `old`: `[a](old.md)`,
/// `[[old]]`, `superseded_by: old`, or its path among other words.
pub fn relinked(text: &str, from: &str, old: &str, stem: &str) -> String {
    let name = note::stem(old);
    let mut text = text.to_owned();
    for spelling in [name.to_owned(), name.replace(' ', "%20")] {
        let places: Vec<usize> = text.rmatch_indices(&spelling).map(|(at, _)| at).collect();
        for at in places {
            if is_link_to(&text[..at], &text[at + spelling.len()..], from, old) {
                text.replace_range(at..at + spelling.len(), stem);
            }
        }
    }
    text
}

/// Whether the note's name, between `before` and `after`, is a link to it.
fn is_link_to(before: &str, after: &str, from: &str, old: &str) -> bool {
    let is_in_path = |ch: char| ch.is_alphanumeric() || "/._-%".contains(ch);
    let lead = before.trim_end_matches(is_in_path);
    let folder = values::link_target(&before[lead.len()..]);
    let file = note::file_name(old);
    let extension = &file[note::stem(file).len()..];
    let path = format!("{folder}{file}");
    let is_near = Link::path(from, &path) == old
        || path.trim_start_matches("./").trim_start_matches('/') == old;

    match after.strip_prefix(extension) {
        // Neither `old.md.bak`, nor a part of an address.
        Some(rest) => {
            is_near
                && !rest.trim_start_matches(['.', '-', '_']).starts_with(char::is_alphanumeric)
                && !lead.ends_with('=')
        }
        // A wiki link finds a note in any folder.
        None if lead.ends_with("[[") => {
            after.starts_with([']', '|', '#']) && (is_near || folder.is_empty())
        }
        None => is_near && lead.ends_with("superseded_by: ") && after.starts_with('\n'),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_links_to_that_note_change() {
        let relink = |text: &str| relinked(text, "memory/sub/b.md", "memory/db.md", "new");
        for link in [
            "[db](../db.md#a)",
            "[[db]]",
            "[[db|a]]",
            "`memory/db.md`",
            "@memory/db.md",
            "(/memory/db.md)",
        ] {
            let (before, after) = link.rsplit_once("db").unwrap();
            assert_eq!(relink(link), format!("{before}new{after}"));
        }
        for other in [
            "[a](db.md)",
            "../my-db.md",
            "the db",
            "[[db-2]]",
            "docs/db.md",
            "../db.mdx",
            "../db.md.bak",
        ] {
            assert_eq!(relink(other), other);
        }
    }
}
