//! Moves things to the archive. The archive is always written first, so that nothing can be lost.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::draft::Transaction;
use crate::archive::Archive;
use crate::catalog::Catalog;
use crate::format::{Format, diary, index, note};
use crate::syntax::lines::{self, Gap};

impl Transaction<'_> {
    /// Appends `text`, which is whole entries of the file `from`, to one of the archive's files.
    pub fn archive_entries(&mut self, from: &Path, archive: Archive, text: &str) -> Result<()> {
        let path = self.pack.archive().join(archive.file_name());
        self.update(&path, archive.heading(), |old| {
            lines::insert(old, old.len(), text, Gap::Blank)
        })?;
        self.note_move(from, &path)
    }

    /// Keeps free text in the archive, as a dated entry.
    pub fn archive_text(
        &mut self,
        from: &Path,
        archive: Archive,
        title: &str,
        text: &str,
    ) -> Result<()> {
        self.archive_entries(from, archive, &diary::render(self.now, title, text.trim(), 2))
    }

    /// Copies a file to the archive, under its own name or the next that is free, and returns that.
    pub fn archive_copy(&mut self, file: &Path) -> Result<PathBuf> {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let folder = self.pack.archive();
        let copy = if Archive::named(&name.to_ascii_lowercase()).is_some() {
            self.names.numbered(&folder, note::stem(&name))
        } else {
            self.free_name(&folder, note::stem(&name))
        };

        let content = self.text(file)?;
        self.write(&copy, content)?;
        self.note_move(file, &copy)?;
        Ok(copy)
    }

    /// Takes the notes whose paths `is_gone` accepts out of every index.
    pub fn unlist(&mut self, catalog: &Catalog, is_gone: impl Fn(&str) -> bool) -> Result<()> {
        for (shown, file) in catalog.files.iter().filter(|(_, file)| file.format == Format::Index) {
            if let Some(content) = self.read(&file.path)? {
                self.write(&file.path, index::remove(shown, &content, &is_gone))?;
            }
        }
        Ok(())
    }
}
