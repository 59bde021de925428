//! How one entry names another: an index line its note, or a superseded entry its successor.

use std::path::Path;

use crate::entry::Entry;
use crate::paths;

/// A note is named by its file, and an item that shares a file by its title.
#[derive(Clone, Debug, PartialEq)]
pub enum Link {
    /// The file's path, as in an [`EntryId`](crate::EntryId).
    File(String),
    Title(String),
}

/// Orders the entries that a link could mean. The greatest wins: one in force, then the later one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct LinkRank {
    pub is_in_force: bool,
    /// The entry's position in its file.
    pub order: usize,
}

impl Link {
    /// A chain of successors longer than this is a loop.
    pub const MAX_SUCCESSORS: usize = 100;

    /// The link that leads to `entry`.
    pub fn to(entry: &Entry) -> Self {
        if entry.id.is_whole_file() {
            Self::File(entry.id.path.clone())
        } else {
            Self::Title(entry.title.clone())
        }
    }

    /// What `superseded_by` names. In a note, `new.md`, `new` and `[[new]]` are all the file
    /// `new.md` beside it. Anything else, such as `Keep jobs in Postgres`, is a title.
    pub fn to_successor(entry: &Entry) -> Option<Self> {
        let written = entry.superseded_by.as_deref()?;
        let written = without_brackets(written);
        let from = &entry.id.path;
        Some(if written.to_ascii_lowercase().ends_with(".md") {
            Self::File(Self::path(from, written))
        } else if entry.id.is_whole_file() && !written.contains(' ') {
            Self::File(Self::path(from, &format!("{written}.md")))
        } else {
            Self::Title(written.to_owned())
        })
    }

    /// Where a path that is `written` in the file `from` leads. Nothing is opened.
    pub fn path(from: &str, written: &str) -> String {
        let folder = Path::new(from).parent().unwrap_or(Path::new(""));
        paths::slashed(&paths::normalize(&folder.join(written)))
    }

    /// Equal for two links that lead to the same entry. Letter case doesn't count.
    pub fn key(&self) -> String {
        let (Self::File(name) | Self::Title(name)) = self;
        name.to_lowercase()
    }
}

/// `[[new]]` gives `new`, and so does `[new]`. `[db] Use pnpm` is a title, and stays as it is.
fn without_brackets(written: &str) -> &str {
    let inside = written.trim_matches(['[', ']']);
    let is_enclosed = written.starts_with('[') && written.ends_with(']');
    if is_enclosed && !inside.contains(['[', ']']) { inside } else { written }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::id::{EntryId, Extent};

    #[test]
    fn a_successor_is_a_file_or_a_title() {
        let file = |path: &str| Link::File(path.into());
        let title = |title: &str| Link::Title(title.into());
        for (extent, written, expected) in [
            (Extent::File, "new.md", file("memory/sub/new.md")),
            (Extent::File, "new", file("memory/sub/new.md")),
            (Extent::File, "[[new]]", file("memory/sub/new.md")),
            (Extent::File, "../New.MD", file("memory/New.MD")),
            (Extent::File, "Keep jobs", title("Keep jobs")),
            (Extent::line(1), "Postgres", title("Postgres")),
            (Extent::line(1), "[db] Use pnpm", title("[db] Use pnpm")),
            (Extent::line(1), "[db] Use pnpm [v9]", title("[db] Use pnpm [v9]")),
            (Extent::line(3), "new.md", file("memory/sub/new.md")),
        ] {
            let entry = Entry {
                id: EntryId::new("memory/sub/old.md", extent),
                superseded_by: Some(written.into()),
                ..Entry::default()
            };
            assert_eq!(Link::to_successor(&entry), Some(expected), "{written}");
        }
    }
}
