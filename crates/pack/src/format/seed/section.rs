//! The sections of a seed file, and their headings.

use memkit_core::text;
use strum::VariantArray;

#[derive(Clone, Copy, Debug, PartialEq, VariantArray)]
pub enum Section {
    /// Where the work stands, and what comes next.
    State,
    Scope,
    Decisions,
    /// The open items.
    Flags,
    HowWeWork,
    /// A custom section that the user added.
    Own,
    Lessons,
    /// The latest sessions, in full.
    Full,
    /// Earlier sessions, compressed to a line each, newest first.
    Comp,
    /// The text that the file grew from, which never changes.
    Seed,
}

impl Section {
    /// The section with this heading. `## 6. Lessons and stances (top ten)` is [`Self::Lessons`].
    pub fn named(heading: &str) -> Self {
        let wanted = normalised(heading);
        let mut sections = Self::VARIANTS.iter().copied();
        sections.find(|section| normalised(section.heading()) == wanted).unwrap_or(Self::Own)
    }

    /// The heading that we write.
    pub(super) fn heading(self) -> &'static str {
        match self {
            Self::State => "Current State",
            Self::Scope => "Scope",
            Self::Decisions => "Decision Log",
            Self::Flags => "Flags",
            Self::HowWeWork => "How We Work",
            Self::Own => "Notes",
            Self::Lessons => "Lessons & Stances",
            Self::Full => "Full",
            Self::Comp => "Comp",
            Self::Seed => "seed",
        }
    }
}

/// A heading's words in lower case, without a number before them, a remark after them or an `and`.
fn normalised(heading: &str) -> String {
    let name = heading.split(['(', '—', ':']).next().unwrap_or("");
    let words = text::spaced_words(name).replace(" and ", " ");
    words.trim_start_matches(|ch: char| !ch.is_alphabetic()).to_owned()
}
