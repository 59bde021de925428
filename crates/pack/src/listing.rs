//! The names in a folder that could belong to a pack, read once for all the questions about them.

use std::path::PathBuf;

use memkit_core::disk;

use crate::site::Site;

#[derive(Clone, Debug)]
pub(crate) struct Listing {
    pub site: Site,
    pub folder: PathBuf,
    /// Sorted.
    names: Vec<String>,
}

impl Listing {
    /// Keeps the names in `folder` whose [`plain`] form is `wanted`.
    pub(crate) fn read(site: Site, folder: PathBuf, wanted: impl Fn(&str) -> bool) -> Self {
        let entries = disk::entries(&folder);
        let mut names: Vec<String> = entries
            .filter_map(|entry| entry.file_name().into_string().ok())
            .filter(|name| wanted(&plain(name)))
            .collect();
        names.sort_unstable();
        Self { site, folder, names }
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.names.iter().map(String::as_str)
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.names().any(|listed| listed == name)
    }

    /// The file with this name, or failing that one spelled otherwise: `wake_up.md`, `Wakeup.md`.
    pub(crate) fn named(&self, wanted: &str) -> Option<PathBuf> {
        let exact = self.names().find(|name| *name == wanted);
        let found = exact.or_else(|| self.names().find(|name| plain(name) == plain(wanted)))?;
        Some(self.folder.join(found))
    }
}

/// `name` in lower case, without `-`, `_` and spaces.
pub(crate) fn plain(name: &str) -> String {
    name.to_ascii_lowercase().replace(['-', '_', ' '], "")
}
