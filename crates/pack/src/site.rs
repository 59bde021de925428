//! Where a set of files lies: what their paths are shown from, and what they may lead to.

use std::path::{Path, PathBuf};

use memkit_core::paths::{self, Fence};
use memkit_core::{Problem, disk, limits};

#[derive(Clone, Debug)]
pub struct Site {
    pub root: PathBuf,
    pub fence: Fence,
    naming: Naming,
}

#[derive(Clone, Copy, Debug)]
enum Naming {
    FromRoot,
    /// The user's own pack is seen from every project, so only a whole path means the same in all.
    Absolute,
}

impl Site {
    pub(crate) fn of_project(root: &Path, fence: Fence) -> Self {
        Self { root: root.to_owned(), fence, naming: Naming::FromRoot }
    }

    pub(crate) fn of_user(root: &Path) -> Self {
        Self { root: root.to_owned(), fence: Fence::Open, naming: Naming::Absolute }
    }

    /// This site without its fence, for files that the user has named and that may be anywhere.
    pub fn unfenced(&self) -> Self {
        Self { fence: Fence::Open, ..self.clone() }
    }

    /// `path` as entries and messages give it.
    pub fn shown(&self, path: &Path) -> String {
        match self.naming {
            Naming::FromRoot => paths::shown(&self.root, path),
            Naming::Absolute => paths::slashed(path),
        }
    }

    /// The text of a file, or `None` if there is no such file.
    pub fn read(&self, path: &Path) -> Result<Option<String>, Problem> {
        if !paths::is_present(path) {
            return Ok(None);
        }
        let name = self.shown(path);
        let real = self.fence.resolve(path).map_err(|cause| cause.problem(&name))?;
        let bytes = disk::read_bytes(&real, limits::LIST_BYTES)
            .map_err(|error| disk::read_problem(&name, &error))?;
        Ok(Some(disk::decode_text(&bytes, &name)?.text))
    }

    /// The text of a file, or none at all if it is missing or can't be read.
    pub fn text_or_empty(&self, path: &Path) -> String {
        self.read(path).ok().flatten().unwrap_or_default()
    }
}
