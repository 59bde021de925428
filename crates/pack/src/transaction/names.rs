//! Finds names for new files that no other file has.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use memkit_core::disk;

/// The names that are taken in each folder. Some file systems ignore letter case, so we do too.
#[derive(Default)]
pub(crate) struct Names {
    taken: HashMap<PathBuf, HashSet<String>>,
}

impl Names {
    /// Takes the first that is free of `STEM-2.md`, `STEM-3.md` and so on.
    pub(crate) fn numbered(&mut self, folder: &Path, stem: &str) -> PathBuf {
        let found = (2u64..).find_map(|number| self.take(folder, format!("{stem}-{number}.md")));
        found.expect("the numbers never run out")
    }

    /// `None` if `name` is taken already.
    pub(super) fn take(&mut self, folder: &Path, name: String) -> Option<PathBuf> {
        let taken = self.taken.entry(folder.to_owned()).or_insert_with(|| {
            let files = disk::entries(folder);
            files.map(|file| file.file_name().to_string_lossy().to_lowercase()).collect()
        });
        taken.insert(name.to_lowercase()).then(|| folder.join(name))
    }
}
