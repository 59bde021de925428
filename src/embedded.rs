//! The kit, the skills and the example pack, embedded so that the program needs no files beside it.

use include_dir::{Dir, include_dir};

static KIT: Dir = include_dir!("$CARGO_MANIFEST_DIR/kit");
static SKILLS: Dir = include_dir!("$CARGO_MANIFEST_DIR/skills");
pub(crate) static EXAMPLE: Dir = include_dir!("$CARGO_MANIFEST_DIR/example");

/// The text of a file under `kit/` or `skills/`.
pub(crate) fn file(path: &str) -> &'static str {
    let found = [("kit/", &KIT), ("skills/", &SKILLS)]
        .into_iter()
        .find_map(|(start, folder)| folder.get_file(path.strip_prefix(start)?));
    found.and_then(|file| file.contents_utf8()).unwrap_or_else(|| panic!("{path} is not embedded"))
}
