//! The names of note files.

use memkit_core::text;

const SLUG_BYTES: usize = 72;

pub(crate) fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The file's name without its folder and its extension.
pub fn stem(path: &str) -> &str {
    let name = file_name(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// The words of the file's name: `use-pnpm` for `use-pnpm.md`, and for a team's
/// `use-pnpm.5c1f09.md`.
pub fn untagged(path: &str) -> &str {
    let is_tag = |tag: &str| tag.len() == 6 && tag.bytes().all(|digit| digit.is_ascii_hexdigit());
    match stem(path).rsplit_once('.') {
        Some((words, tag)) if is_tag(tag) => words,
        _ => stem(path),
    }
}

/// A file name for `title`, without the extension: `Don't use npm!` gives `dont-use-npm`.
pub fn slug(title: &str) -> String {
    let words = text::spaced_words(title).trim().replace(' ', "-");
    if words.len() <= SLUG_BYTES {
        return if words.is_empty() { "note".to_owned() } else { words };
    }
    // A long slug is cut at a dash, or anywhere if it has none.
    let head = &words[..words.floor_char_boundary(SLUG_BYTES)];
    head.rsplit_once('-').map_or(head, |(whole_words, _)| whole_words).to_owned()
}
