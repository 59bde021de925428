//! The names of note files.

use memkit_core::text;

const SLUG_BYTES: usize = 72;

/// The file's name without its folder and its extension.
pub fn stem(path: &str) -> &str {
    let name = path.rsplit('/').next().unwrap_or(path);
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
    let slug = shortened(&words);
    if slug.is_empty() { "note".to_owned() } else { slug.to_owned() }
}

/// Cuts a long slug at a dash, or anywhere if it has none.
fn shortened(slug: &str) -> &str {
    if slug.len() <= SLUG_BYTES {
        return slug;
    }
    let head = &slug[..slug.floor_char_boundary(SLUG_BYTES)];
    head.rsplit_once('-').map_or(head, |(whole_words, _)| whole_words)
}
