//! Moves things to the archive. The archive is always written first, so that nothing can be lost.

use std::path::{Path, PathBuf};

use anyhow::Result;
use memkit_core::{secrets, text};

use super::draft::Transaction;
use crate::archive::Archive;
use crate::catalog::Catalog;
use crate::format::{Format, Item, diary, finished, index, note};
use crate::pack::ITEMS;
use crate::syntax::lines::{self, Gap};

/// Which of the index lines that are taken out go to the archive.
#[derive(Clone, Copy)]
pub enum Kept {
    All,
    OwnWords,
    Nothing,
}

impl Transaction<'_> {
    /// What is archived from now on goes to `folder`, the archive of a source other than the pack.
    pub fn use_archive(&mut self, folder: PathBuf) {
        self.archive = folder;
    }

    /// The folder to which what leaves the file `from` goes. What is private stays so.
    pub fn archive_of(&self, from: &Path) -> PathBuf {
        if self.pack.is_private(from) {
            self.pack.owner_of(from).archive()
        } else {
            self.archive.clone()
        }
    }

    /// Adds `text`, which is whole entries of the file `from`, to the archive, and returns the file
    /// that has it there.
    pub fn archive_entries(
        &mut self,
        from: &Path,
        archive: Archive,
        text: &str,
    ) -> Result<PathBuf> {
        let folder = self.archive_of(from);
        let path = if self.is_teams(&folder) {
            let path = folder.join(archive.name_for(text));
            self.write(&path, format!("{}\n{text}\n", archive.heading()))?;
            path
        } else {
            let path = folder.join(archive.file_name());
            let add = |old: &str| lines::insert(old, old.len(), text, Gap::Blank);
            self.update(&path, archive.heading(), add)?;
            path
        };
        self.note_move(from, &path)?;
        Ok(path)
    }

    /// Copies `items` of the file `from`, whose text is `content`, to one of the archive's lists,
    /// and returns that if there are any. A comment says where they stood, and a row keeps its
    /// table's header.
    pub fn archive_items(
        &mut self,
        from: &Path,
        archive: Archive,
        content: &str,
        items: &[&Item],
    ) -> Result<Option<PathBuf>> {
        let name = self.pack.site().shown(from);
        let mut runs = Vec::new();
        for run in items.chunk_by(|one, other| {
            one.entry.group == other.entry.group && one.header == other.header
        }) {
            let mut lines = vec![finished::origin(&name, &secrets::mask(&run[0].entry.group))];
            lines.extend(
                run[0].header.clone().map(|header| format!("\n{}", content[header].trim_end())),
            );
            lines.extend(run.iter().map(|item| content[item.span.clone()].trim_end().to_owned()));
            runs.push(lines.join("\n"));
        }
        if runs.is_empty() {
            return Ok(None);
        }
        self.archive_entries(from, archive, &runs.join("\n\n")).map(Some)
    }

    /// Keeps free text in the archive, as a dated entry.
    pub fn archive_text(
        &mut self,
        from: &Path,
        archive: Archive,
        title: &str,
        text: &str,
    ) -> Result<PathBuf> {
        self.archive_entries(from, archive, &diary::render(self.now, title, text.trim(), 2))
    }

    /// Copies a file to the archive, under its own name or the next that is free, and returns that.
    pub fn archive_copy(&mut self, file: &Path) -> Result<PathBuf> {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let mut folder = self.archive_of(file);
        if self.pack.is_item_file(file) {
            folder.push(ITEMS);
        }
        let copy = if Archive::named(&name.to_ascii_lowercase()).is_some() {
            self.names.numbered(&folder, note::stem(&name))
        } else {
            self.free_name(&folder, note::stem(&name))
        };
        self.copy(file, &copy)?;
        Ok(copy)
    }

    pub fn copy(&mut self, from: &Path, to: &Path) -> Result<()> {
        let content = self.text(from)?;
        self.write(to, content)?;
        self.note_move(from, to)
    }

    /// Whether `file` is one of a team's files for an item, and has nothing but the `rest`. It then
    /// moves as a whole, which git follows.
    pub fn is_spent(&self, file: &Path, rest: &str) -> bool {
        self.pack.is_item_file(file) && !lines::has_text(&lines::scan(rest))
    }

    /// Takes the notes whose paths `is_gone` accepts out of every index. A line with anything that
    /// its note doesn't say goes to the archive.
    pub fn unlist(&mut self, catalog: &Catalog, is_gone: impl Fn(&str) -> bool) -> Result<()> {
        self.unlist_keeping(catalog, is_gone, Kept::OwnWords)
    }

    /// Like [`Self::unlist`], with a choice of the lines that go to the archive.
    pub fn unlist_keeping(
        &mut self,
        catalog: &Catalog,
        is_gone: impl Fn(&str) -> bool,
        kept: Kept,
    ) -> Result<()> {
        for (shown, file) in catalog.files.iter().filter(|(_, file)| file.format == Format::Index) {
            let Some(content) = self.read(&file.path)? else { continue };
            let mut worth_keeping = index::naming(shown, &content, &is_gone);
            worth_keeping.retain(|line| match kept {
                Kept::All => true,
                Kept::OwnWords => !self.is_said_by_note(catalog, line),
                Kept::Nothing => false,
            });
            worth_keeping.dedup_by_key(|line| line.span.clone());

            self.archive_items(
                &file.path,
                Archive::Notes,
                &content,
                &Vec::from_iter(&worth_keeping),
            )?;
            self.write(&file.path, index::remove(shown, &content, &is_gone))?;
        }
        Ok(())
    }

    fn is_said_by_note(&mut self, catalog: &Catalog, line: &Item) -> bool {
        let Some(note) = line.points_to.as_ref().and_then(|note| catalog.files.get(note)) else {
            // What a merge has brought back was looked at when it first left.
            return line.points_to.as_ref().is_some_and(|note| self.pack.has_archived(note))
                && !line.entry.body.contains('\n');
        };
        let text = self.text(&note.path).unwrap_or_default();
        let said = text::spaced_words(&text);
        let name = text::spaced_words(note::stem(&note.path.to_string_lossy()));
        // A hint is cut anywhere, even within a word.
        let is_said = |part: &str| {
            let words = text::spaced_words(part.trim_start_matches("(provisional) "));
            let words = if part.ends_with('…') { words.trim_end() } else { &words };
            words.trim().is_empty() || said.contains(words) || name.ends_with(words)
        };
        is_said(&line.entry.title)
            && is_said(&line.entry.summary)
            && line.entry.body.starts_with('[')
            && !line.entry.body.contains('\n')
    }
}
