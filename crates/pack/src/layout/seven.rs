//! `seven`: numbered files, from the most stable to the most volatile, and a diary beside them.

use memkit_core::Kind;

use super::shape::{AtStart, Definition, Layout, PackFile, Part};
use crate::format::Format;

pub(super) const DEFINITION: Definition = Definition {
    new,
    claims: |name| name.starts_with('0') && name.ends_with(".md") || name == "diary.md",
    find: |listing| new().if_any_file_in(listing),
};

fn new() -> Layout {
    let diary = PackFile::new("DIARY.md", &[Part::Diary], Format::Diary);
    Layout {
        name: "seven",
        files: vec![
            PackFile::list("01-role.md", &[Part::Identity], Kind::Note),
            PackFile::list("02-rules.md", &[Part::Rules], Kind::Note),
            PackFile::list("03-glossary.md", &[Part::Glossary], Kind::Note),
            PackFile::list("04-state.md", &[Part::State], Kind::Note),
            PackFile::list("05-decisions.md", &[Part::Decisions], Kind::Decision),
            PackFile::list("06-open-loops.md", &[Part::Waiting], Kind::Waiting),
            PackFile::shown_whole("07-handoff.md", &[Part::Handoff]),
            PackFile { is_read_at_start: false, ..diary },
        ],
        at_start: AtStart::Imported,
        has_common_names: false,
    }
}
