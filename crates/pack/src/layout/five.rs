//! `five`: a file for each note, their index, a handoff, the open items and a diary.

use memkit_core::Kind;

use super::shape::{AtStart, Definition, Layout, PackFile, Part};
use crate::format::Format;

pub(super) const DEFINITION: Definition = Definition {
    new,
    claims: |name| matches!(name, "wakeup.md" | "waiting.md" | "diary.md"),
    find: |listing| new().if_any_file_in(listing),
};

fn new() -> Layout {
    Layout {
        name: "five",
        files: vec![
            PackFile::shown_whole("WAKE-UP.md", &[Part::Handoff, Part::State]),
            PackFile::list("WAITING.md", &[Part::Waiting], Kind::Waiting),
            PackFile::new("DIARY.md", &[Part::Diary], Format::Diary),
        ],
        at_start: AtStart::Briefed,
        has_common_names: true,
    }
}
