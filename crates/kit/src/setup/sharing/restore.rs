//! `init --restore-private`: gives a project the private entries and the local pack of an earlier
//! clone. What the project has of its own moves there too, so nothing is left behind.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use memkit_core::config::PROJECT_FILE;
use memkit_core::{Hint, fail};
use memkit_pack::format::note;
use memkit_pack::transaction::Transaction;
use memkit_pack::{OwnFolder, Pack, Project};
use walkdir::{DirEntry, WalkDir};

use crate::kit::Kit;

/// The project as it will be with `folder` as its own. Run [`restore`] in that one, so that the
/// change is in the journal that `undo` reads afterwards.
pub fn with_folder(kit: &Kit, folder: &Path) -> Result<Project> {
    match kit.project.with_own_folder(kit.env, folder) {
        Some(project) => Ok(project),
        None => fail!(
            "{} is this project's already, or is no folder of private entries; {} names \
            those that can be restored",
            folder.display(),
            Hint::run("doctor")
        ),
    }
}

/// Makes the own folder of `former` an alias of that of the kit's project.
pub fn restore(kit: &Kit, transaction: &mut Transaction, former: &Project) -> Result<()> {
    let own_folders = former.own_folder.as_ref().zip(kit.project.own_folder.as_ref());
    let (from, to) = own_folders.context("the global pack has no private entries")?;
    transaction.reach_also(vec![from.path.clone()]);
    for (_, pack) in former.pack_or_default().with_private() {
        if pack.home().starts_with(&from.path) {
            merge(transaction, pack, from, to)?;
        }
    }
    transaction.write(&from.alias_file(), to.name())?;
    transaction.describe("init --restore-private", "");
    Ok(())
}

/// Moves the files of `pack` from one own folder to the same places in another. Where both have a
/// file, a note gets a free name, and a list gets the other's lines.
fn merge(
    transaction: &mut Transaction,
    pack: &Pack,
    from: &OwnFolder,
    to: &OwnFolder,
) -> Result<()> {
    let (notes, index) = (pack.slot_for_notes().path().to_owned(), pack.index_in_notes());
    let is_note = |file: &PathBuf| file.starts_with(&notes) && Some(file) != index.as_ref();
    let mut files: Vec<PathBuf> =
        WalkDir::new(pack.home()).into_iter().flatten().map(DirEntry::into_path).collect();
    files.retain(|file| {
        file.extension().is_some_and(|end| end == "md") || file.ends_with(PROJECT_FILE)
    });
    files.sort_by_key(|file| !is_note(file));

    // The links to the notes that got another name, as they were and as they are now.
    let mut renamed: Vec<(String, String)> = Vec::new();
    let link = |file: &Path| format!("({})", file.file_name().unwrap_or_default().display());
    for file in &files {
        let mut target = to.path.join(file.strip_prefix(&from.path)?);
        let mut text = transaction.text(file)?;
        for (old, new) in &renamed {
            text = text.replace(old, new);
        }
        match transaction.read(&target)? {
            None => {}
            Some(there) if there == text || file.ends_with(PROJECT_FILE) => text = there,
            Some(_) if is_note(file) => {
                let stem = note::stem(&target.to_string_lossy()).to_owned();
                target = transaction.free_name(target.parent().unwrap_or(&to.path), &stem);
                renamed.push((link(file), link(&target)));
            }
            Some(there) => text = joined(&there, &text),
        }
        transaction.record_move(file, &target)?;
        transaction.write(&target, text)?;
        transaction.remove(file)?;
    }
    Ok(())
}

/// `first`, and then `second` without the lines that both start with, such as a title.
fn joined(first: &str, second: &str) -> String {
    let common = first.lines().zip(second.lines()).take_while(|(one, other)| one == other).count();
    // A day's heading must stay with the entries under it.
    let lines: Vec<&str> = second.lines().collect();
    let start = lines[..common].iter().rposition(|line| line.starts_with("## ")).unwrap_or(common);
    let gap =
        if lines.get(start).is_some_and(|line| line.starts_with("- ")) { "\n" } else { "\n\n" };
    format!("{}{gap}{}", first.trim_end(), lines[start..].join("\n")).trim_end().to_owned() + "\n"
}
