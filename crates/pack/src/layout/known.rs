//! The list of layouts.

use super::shape::{Definition, Layout};
use super::{five, seed, seven};
use crate::listing::Listing;

/// The first is the default.
const ALL: &[Definition] = &[five::DEFINITION, seven::DEFINITION, seed::DEFINITION];

pub fn default() -> Layout {
    (ALL[0].new)()
}

pub fn named(name: &str) -> Option<Layout> {
    all().find(|layout| layout.name == name)
}

pub fn names() -> Vec<&'static str> {
    all().map(|layout| layout.name).collect()
}

/// The layout of the files in a folder. Of several it is the one with the most files there, so that
/// a stray `03-glossary.md` decides nothing. A seed file outweighs all.
pub(crate) fn find(listing: &Listing) -> Option<Layout> {
    let found: Vec<Layout> =
        ALL.iter().filter_map(|definition| (definition.find)(listing)).collect();
    let weight = |layout: &Layout| {
        let there = layout.files.iter().filter(|file| listing.named(&file.name).is_some());
        (layout.has_seed(), there.count(), layout.has_common_names)
    };
    found.into_iter().max_by_key(weight)
}

/// Whether some layout could have a file with this plain name.
pub(crate) fn claims(name: &str) -> bool {
    ALL.iter().any(|definition| (definition.claims)(name))
}

fn all() -> impl Iterator<Item = Layout> {
    ALL.iter().map(|definition| (definition.new)())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::layout::Part;
    use crate::listing::plain;

    #[test]
    fn every_layout_claims_the_files_that_play_its_parts() {
        for definition in ALL {
            for file in (definition.new)().files.iter().filter(|file| !file.parts.is_empty()) {
                assert!((definition.claims)(&plain(&file.name)), "{}", file.name);
            }
        }
    }

    #[test]
    fn every_layout_has_files_for_what_cannot_be_a_note() {
        for layout in all() {
            for part in [Part::Handoff, Part::State, Part::Waiting, Part::Diary] {
                assert!(layout.file_of(part).is_some(), "{} lacks {part:?}", layout.name);
            }
        }
    }
}
