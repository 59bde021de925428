//! Moves things to the archive. The archive is always written first, so that nothing can be lost.

use std::path::{Path, PathBuf};

use anyhow::Result;
use memkit_core::{secrets, text};

use crate::archive::Archive;
use crate::catalog::Catalog;
use crate::format::{Format, Item, diary, finished, index, note};
use crate::pack::ITEMS;
use crate::syntax::lines::{self, Gap};
use crate::transaction::Transaction;

/// Which of the index lines that are taken out go to the archive.
#[derive(Clone, Copy)]
pub enum Kept {
    All,
    /// The lines that say something which their notes don't.
    OwnWords,
    Nothing,
}

/// The archive folder for text that leaves the file `from`. Private text stays private.
pub fn archive_of(transaction: &Transaction, from: &Path) -> PathBuf {
    if transaction.pack.is_private(from) {
        transaction.pack.owner_of(from).archive()
    } else {
        transaction.archive.clone()
    }
}

/// Adds `text`, which is whole entries of the file `from`, to the archive, and returns the file
/// that has it there.
pub fn archive_entries(
    transaction: &mut Transaction,
    from: &Path,
    archive: Archive,
    text: &str,
) -> Result<PathBuf> {
    let folder = archive_of(transaction, from);
    let (path, content) = if transaction.pack.avoids_conflicts_in(&folder) {
        (folder.join(archive.name_for(text)), format!("{}\n{text}\n", archive.heading()))
    } else {
        let path = folder.join(archive.file_name());
        let old = transaction.read(&path)?.unwrap_or_else(|| archive.heading().to_owned());
        (path, lines::insert(&old, old.len(), text, Gap::Blank))
    };
    transaction.write(&path, content)?;
    transaction.record_move(from, &path)?;
    Ok(path)
}

/// Copies `items` of the file `from`, whose text is `content`, to one of the archive's lists,
/// and returns that if there are any. A comment says where they stood, and a row keeps its
/// table's header.
pub fn archive_items(
    transaction: &mut Transaction,
    from: &Path,
    archive: Archive,
    content: &str,
    items: &[&Item],
) -> Result<Option<PathBuf>> {
    let name = transaction.pack.site().shown(from);
    let mut runs = Vec::new();
    for run in items.chunk_by(|a, b| a.entry.group == b.entry.group && a.header == b.header) {
        let mut lines = vec![finished::origin(&name, &secrets::mask(&run[0].entry.group))];
        let header = run[0].header.clone();
        lines.extend(header.map(|header| format!("\n{}", content[header].trim_end())));
        lines.extend(run.iter().map(|item| content[item.span.clone()].trim_end().to_owned()));
        runs.push(lines.join("\n"));
    }
    if runs.is_empty() {
        return Ok(None);
    }
    archive_entries(transaction, from, archive, &runs.join("\n\n")).map(Some)
}

/// Keeps free text in the archive, as a dated entry.
pub fn archive_text(
    transaction: &mut Transaction,
    from: &Path,
    archive: Archive,
    title: &str,
    text: &str,
) -> Result<PathBuf> {
    let entry = diary::render(transaction.now, title, text.trim(), 2);
    archive_entries(transaction, from, archive, &entry)
}

/// Copies a file to the archive, under its own name or the next that is free, and returns that.
pub fn archive_copy(transaction: &mut Transaction, file: &Path) -> Result<PathBuf> {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let mut folder = archive_of(transaction, file);
    if transaction.pack.is_item_file(file) {
        folder.push(ITEMS);
    }
    let target = if Archive::named(&name.to_ascii_lowercase()).is_some() {
        transaction.names.numbered(&folder, note::stem(&name))
    } else {
        transaction.free_name(&folder, note::stem(&name))
    };
    copy(transaction, file, &target)?;
    Ok(target)
}

pub(super) fn copy(transaction: &mut Transaction, from: &Path, to: &Path) -> Result<()> {
    let content = transaction.text(from)?;
    transaction.write(to, content)?;
    transaction.record_move(from, to)
}

/// Whether `file` is a team's item file whose `rest`, without the item, has no text. Such a file
/// moves as a whole, which git sees as a rename.
pub fn is_empty_item_file(transaction: &Transaction, file: &Path, rest: &str) -> bool {
    transaction.pack.is_item_file(file) && !lines::has_text(&lines::scan(rest))
}

/// Takes the notes whose paths `is_gone` accepts out of every index.
pub fn unlist(
    transaction: &mut Transaction,
    catalog: &Catalog,
    is_gone: impl Fn(&str) -> bool,
    kept: Kept,
) -> Result<()> {
    for (shown, file) in catalog.files.iter().filter(|(_, file)| file.format == Format::Index) {
        let Some(content) = transaction.read(&file.path)? else { continue };
        let mut worth_keeping = index::lines_linking_to(shown, &content, &is_gone);
        worth_keeping.retain(|line| match kept {
            Kept::All => true,
            Kept::OwnWords => !is_covered_by_note(transaction, catalog, line),
            Kept::Nothing => false,
        });
        worth_keeping.dedup_by_key(|line| line.span.clone());

        let lines = Vec::from_iter(&worth_keeping);
        archive_items(transaction, &file.path, Archive::Notes, &content, &lines)?;
        transaction.write(&file.path, index::remove(shown, &content, &is_gone))?;
    }
    Ok(())
}

fn is_covered_by_note(transaction: &mut Transaction, catalog: &Catalog, line: &Item) -> bool {
    let Some(note) = line.linked_note.as_ref().and_then(|note| catalog.files.get(note)) else {
        // A line that a merge has brought back was checked when it was first removed.
        return line.linked_note.as_ref().is_some_and(|note| transaction.pack.has_archived(note))
            && !line.entry.body.contains('\n');
    };
    let text = transaction.text(&note.path).unwrap_or_default();
    let note_words = text::spaced_words(&text);
    let name = text::spaced_words(note::stem(&note.path.to_string_lossy()));
    // A hint is cut anywhere, even within a word.
    let is_covered = |part: &str| {
        let words = text::spaced_words(part.trim_start_matches("(provisional) "));
        let words = if part.ends_with('…') { words.trim_end() } else { &words };
        words.trim().is_empty() || note_words.contains(words) || name.ends_with(words)
    };
    is_covered(&line.entry.title)
        && is_covered(&line.entry.summary)
        && line.entry.body.starts_with('[')
        && !line.entry.body.contains('\n')
}
