//! `seed`: all of the memory in `mem_NAME.md`, with a standing prompt in `prompt_NAME.md`.

use memkit_core::{disk, limits};

use super::shape::{AtStart, Definition, Layout, PackFile, Part};
use crate::format::{Format, seed};
use crate::listing::Listing;

pub(super) const DEFINITION: Definition = Definition {
    // The interview gives the real name.
    new: || seed_named("name"),
    claims: |name| name.starts_with("mem") && name.ends_with(".md"),
    find,
};

const MEMORY_PREFIX: &str = "mem_";
const EVERY_PART: [Part; 8] = [
    Part::Identity,
    Part::Rules,
    Part::Glossary,
    Part::State,
    Part::Decisions,
    Part::Waiting,
    Part::Handoff,
    Part::Diary,
];

/// The layout with `mem_ada.md` for `ada`.
pub fn seed_named(short_name: &str) -> Layout {
    with_memory_in(&format!("{MEMORY_PREFIX}{short_name}.md"))
}

fn with_memory_in(name: &str) -> Layout {
    Layout {
        name: "seed",
        files: vec![
            PackFile::shown_whole(&prompt_beside(name), &[]),
            PackFile::new(name, &EVERY_PART, Format::Seed),
        ],
        at_start: AtStart::Imported,
        has_common_names: false,
    }
}

fn prompt_beside(memory: &str) -> String {
    format!("prompt_{}", &memory[MEMORY_PREFIX.len()..])
}

fn find(listing: &Listing) -> Option<Layout> {
    listing.names().find(|name| is_memory(listing, name)).map(with_memory_in)
}

/// Source code has files such as `mem_pool.md` too, so the name alone doesn't tell.
fn is_memory(listing: &Listing, name: &str) -> bool {
    let prefix = name.get(..MEMORY_PREFIX.len()).unwrap_or("");
    if !prefix.eq_ignore_ascii_case(MEMORY_PREFIX) {
        return false;
    }
    // Beside its standing prompt a damaged file still counts, so that the damage is reported.
    let Listing { site, folder, .. } = listing;
    if folder.join(prompt_beside(name)).exists() {
        return true;
    }

    let Ok(file) = site.fence.resolve(&folder.join(name)) else { return false };
    let bytes = disk::read_bytes(&file, limits::LIST_BYTES).unwrap_or_default();
    seed::is_seed(&disk::decode(&bytes))
}
