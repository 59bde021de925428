//! The names of note files.

use memkit_core::text;

const SLUG_BYTES: usize = 72;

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
