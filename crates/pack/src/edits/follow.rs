//! After an entry has changed, its index lines, its file's name and the links to it follow.

use std::path::{Path, PathBuf};

use anyhow::Result;
use memkit_core::{Entry, Link, SourceId, text};

use super::editor::Editor;
use super::{append, archive};
use crate::catalog::Catalog;
use crate::format::seed::SeedFile;
use crate::format::{Format, index, note, relink, wording};
use crate::site::Site;
use crate::transaction::Transaction;

/// Updates the index lines of the note `old` to match `new`. A hand-written hint stays, unless it
/// has a word that the change removed.
pub fn update_index_lines(
    transaction: &mut Transaction,
    catalog: &Catalog,
    old: &Entry,
    new: &Entry,
) -> Result<()> {
    let label = (new.title != old.title).then_some(new.title.as_str());
    let old_words = format!("{} {}", old.summary, wording::key_words(&old.body));
    let new_words = format!("{} {} {}", new.title, new.summary, new.body);
    let (old_hint, new_hint) = (index::hint(old), index::hint(new));

    let claim = text::headline(&new.body[wording::claim(&new.body, 0)], index::HINT_UNITS);
    let claim =
        if claim.trim_start_matches(['#', ' ']) == new.title { String::new() } else { claim };

    for (shown, file) in catalog.files.iter().filter(|(_, file)| file.format == Format::Index) {
        let mut content = transaction.text(&file.path)?;
        for line in
            index::lines_linking_to(shown, &content, |note| note == old.id.path).iter().rev()
        {
            let hint = line.entry.summary.replace('\\', "");
            let is_generated = hint == old_hint && new_hint != old_hint;
            let follows = is_generated || index::is_outdated(&hint, &old_words, &new_words);
            let hint = if new_hint.is_empty() { &claim } else { &new_hint };
            content = index::reworded(&content, line, label, follows.then_some(hint));
            transaction.write(&file.path, content.clone())?;
        }
    }
    Ok(())
}

/// Renames the file of `note` after its title, and returns its new id path. Updates the links in
/// the files of its source and in `others`. `reserved` is as in
/// [`Conventions`](super::Conventions).
pub fn rename_note(
    transaction: &mut Transaction,
    catalog: &Catalog,
    note: &Entry,
    others: &[PathBuf],
    reserved: &[String],
) -> Result<String> {
    let file = catalog.file_of(note);
    let (old, site) = (&note.id.path, transaction.pack.site());
    // The number of `0003-use-go.md` gives its order, so it stays.
    let name = match note::stem(old).split_once('-') {
        Some((number, _)) if number.starts_with('0') && number.parse::<u32>().is_ok() => {
            let title = note.title.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
            format!("{number} {title}")
        }
        _ => note.title.clone(),
    };
    let has_its_name = note::slug(note::untagged(old)) == note::slug(&name);
    let folder = file.path.parent().unwrap_or(Path::new(""));
    if has_its_name || file.format != Format::Note || file.path.is_symlink() {
        return Ok(old.clone());
    }

    let path = append::new_note_path(transaction, &name, folder, reserved);
    let new = site.shown(&path);
    // The new name of a personal note must not get into a tracked file.
    let may_link = |source| source == file.source || source == SourceId::Private;
    let files = catalog.files.values().filter(|it| may_link(it.source)).map(|it| &it.path);
    let relink =
        |file: &Path, text: &str| relink::relinked(text, &site.shown(file), old, note::stem(&new));
    // Thousands of files needn't become a part of the change.
    let has_link = |file: &&PathBuf| {
        let on_disk = site.unfenced().text_or_empty(file);
        relink(file, &on_disk) != on_disk
    };
    let linking: Vec<&PathBuf> = files.chain(others).filter(has_link).collect();
    // Another branch may be changing the files that link here.
    if transaction.pack.avoids_conflicts_in(folder) && !linking.is_empty() {
        return Ok(old.clone());
    }
    let mut changed = Vec::new();
    for file in linking {
        let text = transaction.text(file)?;
        let relinked = relink(file, &text);
        // Nothing may change a seed, so a link in one keeps the name.
        if SeedFile::new(&relinked).seed() != SeedFile::new(&text).seed() {
            return Ok(old.clone());
        }
        changed.push((file, relinked));
    }
    for (file, text) in changed {
        transaction.write(file, text)?;
    }
    archive::copy(transaction, &file.path, &path)?;
    transaction.remove(&file.path)?;
    Ok(new)
}

/// Whether `file` links to the note whose id path is `note`, or has that path in an address.
pub fn links_to(site: &Site, file: &Path, note: &str) -> bool {
    let text = site.unfenced().text_or_empty(file);
    text.contains(note) || relink::relinked(&text, &site.shown(file), note, "") != text
}

/// Points the entries that name `old` as their successor by title at its new `title`.
pub fn update_successor_titles(
    transaction: &mut Transaction,
    catalog: &Catalog,
    old: &Entry,
    title: &str,
) -> Result<()> {
    let key = Link::Title(old.title.clone()).key();
    let names_it = |entry: &&Entry| {
        entry.id.source == old.id.source
            && Link::to_successor(entry).is_some_and(|link| link.key() == key)
    };
    for entry in catalog.entries.iter().filter(names_it) {
        let editor = Editor::open(transaction, catalog, entry)?;
        let superseded_by = Some(title.to_owned());
        let new = Entry { superseded_by, ..editor.entry().clone() };
        editor.revise(&new)?;
    }
    Ok(())
}
