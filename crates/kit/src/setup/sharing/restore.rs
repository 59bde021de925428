//! `init --restore-private`: gives a project the private entries and the local pack of an earlier
//! clone. What the project has of its own moves there too, so nothing is left behind.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use memkit_core::config::PROJECT_FILE;
use memkit_core::{Hint, fail, paths};
use memkit_pack::format::{Format, note, relink};
use memkit_pack::handoff::Handoff;
use memkit_pack::scan::Scan;
use memkit_pack::transaction::Transaction;
use memkit_pack::{Archive, OwnFolder, Pack, Project, Source, edits};
use walkdir::{DirEntry, WalkDir};

use crate::kit::Kit;
use crate::setup::agent::project_sandbox;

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
    let (from, to) = own_folders.context("the global memory has no private entries")?;
    transaction.reach_also(vec![from.path.clone()]);
    for (_, pack) in former.pack_or_default().with_private() {
        if pack.home().starts_with(&from.path) {
            merge(transaction, former, pack, (from, to))?;
        }
    }
    let restored = kit.project.pack_or_default();
    if former.is_certain()
        && former.pack_or_default().is_seen_by_git()
        && !restored.is_seen_by_git()
    {
        transaction.write(&to.published_marker(), format!("{}\n", former.root.display()))?;
        (kit.warn)(&format!(
            "the local memory in {} isn't read, since this project has a shared one. To use it \
            instead, run `memkit undo`, remove the shared memory, and restore again",
            restored.home().display()
        ));
    }
    for agent in memkit_agent::ALL {
        project_sandbox::follow(&kit.for_agent(*agent), transaction, &from.path)?;
    }
    transaction.write(&from.alias_file(), to.name())?;
    transaction.describe("init --restore-private", "");
    Ok(())
}

/// Moves the files of `pack` from one own folder to the same places in another. Where both have a
/// file, a note gets a free name, the older handoff is archived, and a list gets the other's lines.
fn merge(
    transaction: &mut Transaction,
    former: &Project,
    pack: &Pack,
    (from, to): (&OwnFolder, &OwnFolder),
) -> Result<()> {
    let (notes, index) = (pack.slot_for_notes().path().to_owned(), pack.index_in_notes());
    let is_note = |file: &Path| file.parent() == Some(&notes) && Some(file) != index.as_deref();
    let handoffs = Scan::of(&Source::of_handoffs(former.pack_or_default())).files;
    let is_handoff = |file: &Path| {
        handoffs.iter().any(|one| one.format == Format::Handoff && one.path() == file)
    };

    let mut moves: Vec<(PathBuf, PathBuf)> = Vec::new();
    let mut renamed: Vec<(String, String)> = Vec::new();
    for file in
        WalkDir::new(pack.home()).sort_by_file_name().into_iter().flatten().map(DirEntry::into_path)
    {
        if file.extension().is_none_or(|end| end != "md") && !file.ends_with(PROJECT_FILE) {
            continue;
        }
        let mut target = to.path.join(file.strip_prefix(&from.path)?);
        let text = transaction.text(&file)?;
        if is_note(&file) && transaction.read(&target)?.is_some_and(|there| there != text) {
            let old = paths::slashed(&file);
            target = transaction.free_name(target.parent().unwrap_or(&to.path), note::stem(&old));
            renamed.push((old, note::stem(&paths::slashed(&target)).to_owned()));
        }
        moves.push((file, target));
    }

    for (file, target) in &moves {
        let relink = |text: String, (old, stem): &(String, String)| {
            relink::relinked(&text, &paths::slashed(file), old, stem)
        };
        let text = renamed.iter().fold(transaction.text(file)?, relink);
        let merged = match transaction.read(target)? {
            None => text,
            Some(there) if there == text || file.ends_with(PROJECT_FILE) => there,
            Some(there) if is_handoff(file) && Handoff::in_text(pack, &text).is_blank() => there,
            Some(there) if is_handoff(file) => {
                edits::archive_text(
                    transaction,
                    target,
                    Archive::Handoffs,
                    "Replaced handoff",
                    &there,
                )?;
                text
            }
            Some(there) => joined(&there, &text),
        };
        transaction.record_move(file, target)?;
        transaction.write(target, merged)?;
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
