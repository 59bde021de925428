//! Ids that hold while other commands change the files. `WAITING.md:7` names whatever has moved to
//! that line, so a command that is offered for later has `WAITING.md@5c01e7a2` instead.

use std::collections::HashMap;

use crate::entry::Entry;
use crate::mark::Mark;
use crate::selector::Selector;

/// Gives each of a set of entries a selector that can never come to name another.
pub struct LastingIds<'a> {
    /// How many entries have each path and mark.
    marks: HashMap<(&'a str, Mark), usize>,
    /// How many entries have each file name.
    file_names: HashMap<&'a str, usize>,
}

impl<'a> LastingIds<'a> {
    pub fn among(entries: &'a [Entry]) -> Self {
        let mut ids = Self { marks: HashMap::new(), file_names: HashMap::new() };
        for entry in entries {
            *ids.marks.entry((&entry.id.path, Mark::of(entry))).or_default() += 1;
            *ids.file_names.entry(file_name(entry)).or_default() += 1;
        }
        ids
    }

    pub fn of(&self, entry: &Entry) -> Selector {
        let path = &entry.id.path;
        // Once a note is gone, its bare path would name one with the same file name elsewhere.
        let has_namesake = self.file_names.get(file_name(entry)).is_some_and(|&count| count > 1);
        if entry.id.is_whole_file() && !has_namesake {
            return Selector::new(path);
        }
        let mut mark = Mark::of(entry);
        if self.marks.get(&(path.as_str(), mark)).is_some_and(|&count| count > 1) {
            mark = mark.with_fingerprint_of(entry);
        }
        Selector::new(&format!("{path}@{mark}"))
    }
}

fn file_name(entry: &Entry) -> &str {
    entry.id.path.rsplit('/').next().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::id::{EntryId, Extent};
    use crate::selector::SelectorTarget;

    #[test]
    fn a_lasting_id_names_its_entry_or_none() {
        let entries = [
            ("memory/a.md", Extent::File, "", "Export"),
            ("/home/memory/a.md", Extent::File, "", "Export"),
            ("WAITING.md", Extent::line(1), "Mill", "Export"),
            ("WAITING.md", Extent::line(2), "Shop", "Export"),
            ("WAITING.md", Extent::line(3), "Shop", "Export the logo"),
            ("/my home/WAITING.md", Extent::line(3), "Shop", "Export the logo"),
        ]
        .map(|(path, extent, group, body)| Entry {
            id: EntryId::new(path, extent),
            group: group.into(),
            body: body.into(),
            ..Entry::default()
        });
        let target = SelectorTarget { noun: "entry", kind: None };
        for (at, entry) in entries.iter().enumerate() {
            let id = LastingIds::among(&entries).of(entry);
            assert_eq!(id.select_exactly(&entries, target, |_| true).unwrap(), entry);

            let mut others = entries.to_vec();
            others.remove(at);
            assert!(id.select_exactly(&others, target, |_| true).is_err(), "{id}");
        }
    }
}
